//! Cells from faces that each know the cells on their two sides.

use glam::{UVec4, Vec4Swizzles};

use crate::base::{CHUNK, Progress, Result, make_in_order};
use crate::data::cells::{Elements, cell_type};
use crate::formats::results::dataset;
use crate::formats::results::solvers::assemble::{self, Lists};

/// Marks a face that points into its cell.
const INWARD: u32 = 1 << 31;

/// Which faces and cells meet. A face points out of its owner and into its neighbour, and the inner faces come first.
pub struct Sides {
    pub owner: Vec<u32>,
    pub inner_count: usize,
    faces_of_cells: Lists,
}

impl Sides {
    pub fn new(owner: Vec<u32>, mut neighbour: Vec<u32>) -> Result<Self> {
        // Early versions gave boundary faces the neighbour -1.
        neighbour.truncate(neighbour.iter().rposition(|&cell| cell != u32::MAX).map_or(0, |last| last + 1));
        let count = dataset::count_named_by(&owner).max(dataset::count_named_by(&neighbour));
        if count > owner.len() || owner.len().max(neighbour.len()) >= INWARD as usize {
            return Err(format!("a face belongs to a cell that {} faces cannot have", owner.len()).into());
        }
        Ok(Self { faces_of_cells: faces_of_cells(count, &owner, &neighbour)?, inner_count: neighbour.len(), owner })
    }
}

/// Hexahedra, wedges, pyramids and tetrahedra where the cells are such, and polyhedra elsewhere.
///
/// There is a face for each owner, and an owner for each neighbour.
pub fn build(faces: &Lists, sides: &Sides, progress: &Progress) -> Result<Elements> {
    let (faces_of, count) = (&sides.faces_of_cells, sides.faces_of_cells.len());
    let build_run = |number: usize| -> Result<Elements> {
        progress.check()?;
        let (mut run, cells) = (Elements::default(), number * CHUNK..count.min((number + 1) * CHUNK));
        run.connectivity.reserve(8 * cells.len());
        run.offsets.reserve(cells.len());
        for cell in cells {
            let cell = Cell { faces, own: faces_of.at(cell), number: cell };
            match cell.standard() {
                Some((cell_type, nodes, count)) => run.push(cell_type, nodes[..count].iter().copied()),
                None => assemble::push_polyhedron(&mut run, cell.face_stream()?),
            }
        }
        Ok(run)
    };
    let mut all = Elements::default();
    // No standard cell has more nodes than four thirds of its faces. The surface cells are added later.
    let outer_count = sides.owner.len() - sides.inner_count;
    all.connectivity.reserve(faces_of.items().len() * 4 / 3 + 4 * outer_count);
    all.offsets.reserve(count + outer_count);
    // A few runs at a time keep the cells from being held twice.
    make_in_order(count.div_ceil(CHUNK), 4, build_run, |run| dataset::append(&mut all, run, 0))?;
    Ok(all)
}

fn faces_of_cells(count: usize, owner: &[u32], neighbour: &[u32]) -> Result<Lists> {
    let mut sizes = vec![0; count];
    owner.iter().chain(neighbour).for_each(|&cell| sizes[cell as usize] += 1);
    let offsets = assemble::offsets_of(&sizes)?;
    let (mut next, mut faces) = (sizes, vec![0; owner.len() + neighbour.len()]);
    next.copy_from_slice(&offsets[..count]);
    for (cells, side) in [(owner, 0), (neighbour, INWARD)] {
        for (&cell, face) in cells.iter().zip(0..) {
            faces[next[cell as usize] as usize] = face | side;
            next[cell as usize] += 1;
        }
    }
    Lists::new(offsets, faces)
}

struct Cell<'a> {
    faces: &'a Lists,
    own: &'a [u32],
    number: usize,
}

impl Cell<'_> {
    #[inline]
    fn ring(&self, face: u32) -> &[u32] {
        self.faces.at((face & !INWARD) as usize)
    }

    /// Its type, nodes and their number, if it is one of VTK's four linear solids.
    fn standard(&self) -> Option<(u8, [u32; 8], usize)> {
        let mut padded = [[0; 4]; 6];
        let rings = padded.get_mut(..self.own.len())?;
        for (ring, &face) in rings.iter_mut().zip(self.own) {
            let [a, b, c, d] = match *self.ring(face) {
                [a, b, c, d] => [a, b, c, d],
                [a, b, c] => [a, b, c, a],
                _ => return None,
            };
            *ring = if face & INWARD == 0 { [a, b, c, d] } else { [d, c, b, a] };
        }
        match (rings.len(), rings.iter().filter(|ring| side_count(ring) == 3).count()) {
            (6, 0) => prism::<4>(&padded).map(|nodes| (cell_type::HEXAHEDRON, nodes, 8)),
            (5, 2) => prism::<3>(&padded).map(|nodes| (cell_type::WEDGE, nodes, 6)),
            (5, 4) => cone::<4>(rings).map(|nodes| (cell_type::PYRAMID, nodes, 5)),
            (4, 4) => cone::<3>(rings).map(|nodes| (cell_type::TETRAHEDRON, nodes, 4)),
            _ => None,
        }
    }

    /// Its faces, each wound outward and after its number of points.
    fn face_stream(&self) -> Result<Vec<u32>> {
        if self.own.is_empty() {
            return Err(format!("cell {} has no faces", self.number).into());
        }
        let mut stream = Vec::with_capacity(self.own.iter().map(|&face| 1 + self.ring(face).len()).sum());
        for &face in self.own {
            let ring = self.ring(face);
            stream.push(ring.len() as u32);
            if face & INWARD == 0 { stream.extend(ring) } else { stream.extend(ring.iter().rev()) }
        }
        Ok(stream)
    }
}

/// A face's points as seen from outside its cell. A triangle ends with its first point again.
type Ring = [u32; 4];

#[inline]
fn side_count(ring: &Ring) -> usize {
    if ring[0] == ring[3] { 3 } else { 4 }
}

/// The first face with `SIDES` points, wound to look into the cell.
#[inline]
fn base<const SIDES: usize>(rings: &[Ring]) -> Option<[u32; SIDES]> {
    let ring = rings.iter().find(|ring| side_count(ring) == SIDES)?;
    Some(std::array::from_fn(|k| ring[SIDES - 1 - k]))
}

/// The points of the face that runs from `first` to `second`, beginning with those, if it has `SIDES` of them.
#[inline(always)]
fn ring_from<const SIDES: usize>(rings: &[Ring; 6], first: u32, second: u32) -> Option<[u32; SIDES]> {
    let starts = |&ring: &Ring| {
        let points = UVec4::from(ring);
        (points.cmpeq(UVec4::splat(first)) & points.yzwx().cmpeq(UVec4::splat(second))).bitmask()
    };
    let mut sides = 0;
    for (index, ring) in rings.iter().enumerate() {
        sides |= starts(ring) << (4 * index);
    }
    let side = sides.trailing_zeros() as usize;
    let ring = rings.get(side / 4).filter(|ring| side_count(ring) == SIDES)?;
    Some(std::array::from_fn(|k| ring[(side % 4 + k) % SIDES]))
}

/// A base, and above each of its points the other end of the edge that leaves it. A wedge's sixth ring is zeros.
#[inline]
fn prism<const SIDES: usize>(rings: &[Ring; 6]) -> Option<[u32; 8]> {
    let base = base::<SIDES>(rings)?;
    // One side runs along the base's first edge and back along the lid's, which tells how the lid is turned.
    let [_, _, second, first] = ring_from(rings, base[0], base[1])?;
    let top: [u32; SIDES] = ring_from(rings, first, second)?;
    let mut nodes = [0; 8];
    nodes[..SIDES].copy_from_slice(&base);
    nodes[SIDES..2 * SIDES].copy_from_slice(&top);
    // Each corner is in three faces. In any other cell with such faces, some corner is in two.
    let sum = |points: &[u32]| points.iter().map(|&point| u64::from(point)).sum::<u64>();
    let on_faces = rings.iter().map(|ring| sum(&ring[..3]) + if side_count(ring) == 4 { ring[3].into() } else { 0 });
    let is_prism = on_faces.sum::<u64>() == 3 * sum(&nodes);
    (is_prism && !base.contains(&top[2]) && !base.contains(&top[SIDES - 1])).then_some(nodes)
}

/// A base and the one point that is not on it.
fn cone<const SIDES: usize>(rings: &[Ring]) -> Option<[u32; 8]> {
    let base = base::<SIDES>(rings)?;
    let mut others = rings.as_flattened().iter().filter(|point| !base.contains(point));
    let mut nodes = [*others.next()?; 8];
    nodes[..SIDES].copy_from_slice(&base);
    others.all(|&point| point == nodes[SIDES]).then_some(nodes)
}
