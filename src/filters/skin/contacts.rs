//! Faces that lie on each other without sharing nodes, as between pieces or where each cell has its own.

use glam::{U64Vec3, Vec3};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::face::{outward_area, with_ring};
use crate::base::{Progress, Result, mix_bits};
use crate::data::{Boundary, CellFace, Cells, Cover};
use crate::filters::{in_runs, tabulated};

/// Where a face lies, and which way it looks.
#[derive(Clone, Copy)]
pub struct PlacedFace {
    /// A hash of the places of its corners, in any order.
    print: u64,
    /// A number for the place of each of its first corners. Places may share one, which only costs a test.
    pub places: [u32; 4],
    pub normal: Vec3,
}

pub const NO_PLACE: u32 = u32::MAX;

/// Tells which points of a mesh are at one place.
struct Places<'a> {
    cells: &'a Cells,
    /// How many steps make a unit of length. A step is far below f32's precision except near zero, where it makes
    /// 1e-17 and 0 the same.
    steps: f64,
}

impl<'a> Places<'a> {
    fn new(cells: &'a Cells, faces: &[CellFace]) -> Self {
        let reach = |&face| with_ring(cells, face, |ring| cells.point(ring[0] as usize).abs().max_element());
        let reach = faces.iter().step_by(1 + faces.len() / 1000).map(reach).fold(f32::MIN_POSITIVE, f32::max);
        Self { cells, steps: f64::from(1 << 30) / f64::from(reach) }
    }

    /// A hash of a point's place.
    #[inline]
    fn print(&self, point: u32) -> u64 {
        // Truncating toward zero puts no border between steps at zero.
        let steps = (self.cells.point(point as usize).as_dvec3() * self.steps).as_i64vec3().as_u64vec3();
        // Each axis has its own odd factor, so that neither swapping nor mirroring coordinates gives the same sum.
        let [x, y, z] = steps
            .wrapping_mul(U64Vec3::new(0x9e37_79b9_7f4a_7c15, 0xc2b2_ae3d_27d4_eb4f, 0x1656_67b1_9e37_79f9))
            .to_array();
        mix_bits(x.wrapping_add(y).wrapping_add(z))
    }

    /// `None` if the face has collapsed.
    fn place(&self, face: CellFace) -> Option<PlacedFace> {
        let (mut places, mut print, mut corners) = ([NO_PLACE; 4], 0_u64, 0);
        with_ring(self.cells, face, |ring| {
            let mut last = self.print(*ring.last()?);
            for (corner, own) in ring.iter().map(|&point| self.print(point)).enumerate() {
                places.get_mut(corner).into_iter().for_each(|place| *place = (own >> 33) as u32);
                if std::mem::replace(&mut last, own) != own {
                    (print, corners) = (print.wrapping_add(own), corners + 1);
                }
            }
            (corners >= 3).then_some(())
        })?;
        Some(PlacedFace { print, places, normal: outward_area(self.cells, face).normalize_or_zero().as_vec3() })
    }
}

pub fn cover(cells: &Cells, surface: CellFace, carrier: CellFace) -> Cover {
    let is_reversed = outward_area(cells, surface).dot(outward_area(cells, carrier)) < 0.0;
    Cover { surface: CellFace { is_reversed, ..surface }, carrier }
}

/// Turns outer faces that meet into seams, and finds the faces that `surfaces` cover. Returns where the rest lie.
pub fn match_by_position(
    cells: &Cells,
    surfaces: &[CellFace],
    boundary: &mut Boundary,
    progress: &Progress,
) -> Result<Vec<PlacedFace>> {
    let (places, solids) = (Places::new(cells, &boundary.outer), std::mem::take(&mut boundary.outer));
    let face = |index: usize| solids.get(index).copied().unwrap_or_else(|| surfaces[index - solids.len()]);
    // A face that has collapsed has no place, and is dropped.
    let mut placed = tabulated(solids.len() + surfaces.len(), progress, |index| places.place(face(index)))?;

    // Each face that shares its print, after the first face that has it.
    let (mut firsts, mut twins) = (FxHashMap::with_capacity_and_hasher(placed.len(), FxBuildHasher), Vec::new());
    for (index, placed) in placed.iter().enumerate() {
        progress.check()?;
        let first = placed.map_or(index, |placed| *firsts.entry(placed.print).or_insert(index));
        twins.extend((first != index).then_some((first, index)));
    }
    twins.par_sort_unstable();
    let groups: Vec<_> = twins.chunk_by(|a, b| a.0 == b.0).collect();
    let found = in_runs(groups.len(), progress, |run| {
        let (mut seams, mut covers) = (Vec::new(), Vec::new());
        for same in &groups[run] {
            let (solid, surface) = same.split_at(same.partition_point(|&(_, index)| index < solids.len()));
            let Some(first) = Some(same[0].0).filter(|&first| first < solids.len()) else { continue };
            // Faces that look the same way belong to copies of one body, which hide nothing of each other.
            let area = outward_area(cells, face(first));
            let is_opposite = |&index: &usize| {
                face(index).cell != face(first).cell && outward_area(cells, face(index)).dot(area) < 0.0
            };
            let others = solid.iter().map(|&(_, index)| index);
            let opposite = others.clone().find(is_opposite);
            if let Some(opposite) = opposite {
                seams.push([first, opposite]);
                let partner = |index| if is_opposite(&index) { first } else { opposite };
                seams.extend(others.filter(|&index| index != opposite).map(|index| [index, partner(index)]));
            }
            for carrier in [first].into_iter().chain(opposite) {
                covers.extend(surface.iter().map(|&(_, index)| cover(cells, face(index), face(carrier))));
            }
        }
        (seams, covers)
    })?;
    for (seams, covers) in found {
        seams.as_flattened().iter().for_each(|&index| placed[index] = None);
        boundary.seams.extend(seams.into_iter().map(|seam| seam.map(face)));
        boundary.covers.extend(covers);
    }
    let outer = solids.iter().zip(placed).filter_map(|(&face, placed)| Some((face, placed?)));
    let (faces, placed) = outer.unzip();
    boundary.outer = faces;
    Ok(placed)
}
