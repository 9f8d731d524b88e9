//! Cells from faces that each know the cells on their two sides.

use rayon::prelude::*;

use crate::base::{CHUNK, Progress, Result};
use crate::data::cells::{Elements, cell_type};
use crate::formats::results::dataset;
use crate::formats::results::solvers::assemble::{self, Lists};

const WEDGE: u8 = 13;
const PYRAMID: u8 = 14;
/// Marks a face that points into its cell.
const INWARD: u32 = 1 << 31;

/// Hexahedra, wedges, pyramids and tetrahedra where the cells are such, and polyhedra elsewhere.
///
/// A face points out of its owner and into its neighbour. There is a face for each owner.
pub fn build(faces: &Lists, owner: &[u32], neighbour: &[u32], progress: &Progress) -> Result<Elements> {
    let count = owner.par_iter().chain(neighbour).max().map_or(0, |&last| last as usize + 1);
    if count > owner.len() || owner.len() >= INWARD as usize {
        return Err(format!("a face belongs to a cell that {} faces cannot have", owner.len()).into());
    }
    let faces_of = faces_of_cells(count, owner, neighbour)?;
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
        let mut sizes = [0; 5];
        for &face in self.own {
            *sizes.get_mut(self.ring(face).len())? += 1;
        }
        match sizes {
            [0, 0, 0, 0, 6] => self.prism::<4>().map(|nodes| (cell_type::HEXAHEDRON, nodes, 8)),
            [0, 0, 0, 2, 3] => self.prism::<3>().map(|nodes| (WEDGE, nodes, 6)),
            [0, 0, 0, 4, 1] => self.cone::<4>().map(|nodes| (PYRAMID, nodes, 5)),
            [0, 0, 0, 4, 0] => self.cone::<3>().map(|nodes| (cell_type::TETRAHEDRON, nodes, 4)),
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
        let (mut nodes, mut lid) = ([u32::MAX; 8], &[][..]);
        nodes[..SIDES].copy_from_slice(&base);
        for &face in self.own.iter().filter(|&&face| face != base_face) {
            let ring = self.ring(face);
            let Ok(side) = <[u32; 4]>::try_from(ring) else {
                lid = ring;
                continue;
            };
            let places = side.map(|point| base.iter().position(|&corner| corner == point));
            if places == [None; 4] {
                lid = ring;
            }
            // Seen from outside, each side climbs from the base along one of its edges, and no other side along that one.
            let step = if face & INWARD == 0 { 1 } else { 3 };
            for from in 0..4 {
                if let (Some(corner), None) = (places[from], places[(from + step) % 4]) {
                    nodes[SIDES + corner] = side[(from + step) % 4];
                }
            }
        }
        let top = &nodes[SIDES..2 * SIDES];
        (lid.len() == SIDES && lid.iter().all(|point| top.contains(point)) && !top.contains(&u32::MAX)).then_some(nodes)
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
