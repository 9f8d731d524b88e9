//! Cells from faces that each know the cells on their two sides.

use rayon::prelude::*;

use crate::base::{CHUNK, Progress, Result};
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
    let build_run = |first: usize| {
        progress.check()?;
        let (mut run, cells) = (Elements::default(), first..count.min(first + CHUNK));
        run.connectivity.reserve(8 * cells.len());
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
    let batch = 2 * CHUNK * rayon::current_num_threads();
    for first in (0..count).step_by(batch) {
        let firsts = (first..count.min(first + batch)).into_par_iter().step_by(CHUNK);
        firsts
            .map(&build_run)
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .try_for_each(|run| dataset::append(&mut all, run, 0))?;
    }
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
        let mut sizes = 0_u32;
        for &face in Some(self.own).filter(|faces| faces.len() <= 6)? {
            sizes += 1 << (8 * (self.ring(face).len().clamp(2, 5) - 2));
        }
        // The counts of smaller faces, triangles, quadrilaterals and larger faces.
        match sizes.to_le_bytes() {
            [0, 0, 6, 0] => self.prism::<4>().map(|nodes| (cell_type::HEXAHEDRON, nodes, 8)),
            [0, 2, 3, 0] => self.prism::<3>().map(|nodes| (cell_type::WEDGE, nodes, 6)),
            [0, 4, 1, 0] => self.cone::<4>().map(|nodes| (cell_type::PYRAMID, nodes, 5)),
            [0, 4, 0, 0] => self.cone::<3>().map(|nodes| (cell_type::TETRAHEDRON, nodes, 4)),
            _ => None,
        }
    }

    /// Its first face with `SIDES` points, and those points wound to look into the cell.
    fn base<const SIDES: usize>(&self) -> Option<(u32, [u32; SIDES])> {
        let &face = self.own.iter().find(|&&face| self.ring(face).len() == SIDES)?;
        let mut ring: [u32; SIDES] = self.ring(face).try_into().ok()?;
        if face & INWARD == 0 {
            ring.reverse();
        }
        Some((face, ring))
    }

    /// A base, and above each of its points the other end of the edge that leaves it.
    fn prism<const SIDES: usize>(&self) -> Option<[u32; 8]> {
        let (base_face, base) = self.base::<SIDES>()?;
        let others = || self.own.iter().copied().filter(move |&face| face != base_face);
        // One side runs along the base's first edge and back along the lid's, which tells how the lid is turned.
        let [_, _, second, first] = others().find_map(|face| self.ring_from(face, base[0], base[1]))?;
        let top: [u32; SIDES] = others().find_map(|face| self.ring_from(face, first, second))?;
        let mut nodes = [0; 8];
        nodes[..SIDES].copy_from_slice(&base);
        nodes[SIDES..2 * SIDES].copy_from_slice(&top);
        // Each corner is in three faces. In any other cell with such faces, some corner is in two.
        let sum = |points: &[u32]| points.iter().map(|&point| u64::from(point)).sum::<u64>();
        let on_faces = self.own.iter().map(|&face| sum(self.ring(face))).sum::<u64>();
        (on_faces == 3 * sum(&nodes) && !base.contains(&top[2]) && !base.contains(&top[SIDES - 1])).then_some(nodes)
    }

    /// A face's points as seen from outside, if it has `SIDES` of them and can begin with `first` and `second`.
    #[inline]
    fn ring_from<const SIDES: usize>(&self, face: u32, first: u32, second: u32) -> Option<[u32; SIDES]> {
        let ring: &[u32; SIDES] = self.ring(face).try_into().ok()?;
        let (start, step) =
            (ring.iter().position(|&point| point == first)?, if face & INWARD == 0 { 1 } else { SIDES - 1 });
        let point = |k: usize| ring[(start + k * step) % SIDES];
        (point(1) == second).then(|| std::array::from_fn(point))
    }

    /// A base and the one point that is not on it.
    fn cone<const SIDES: usize>(&self) -> Option<[u32; 8]> {
        let (_, base) = self.base::<SIDES>()?;
        let mut others = self.own.iter().flat_map(|&face| self.ring(face)).filter(|point| !base.contains(point));
        let mut nodes = [*others.next()?; 8];
        nodes[..SIDES].copy_from_slice(&base);
        others.all(|&point| point == nodes[SIDES]).then_some(nodes)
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
