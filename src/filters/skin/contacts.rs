//! Faces that lie on each other without sharing nodes, as between pieces or where each cell has its own.

use glam::U64Vec3;

use super::boundary::sorted_by_print;
use super::face::{outward_area, with_ring};
use crate::base::{Progress, Result, mix_bits};
use crate::data::{Boundary, CellFace, Cells, Cover};
use crate::filters::in_runs;

/// Tells which points of a mesh are at one place.
pub struct Places<'a> {
    pub cells: &'a Cells,
    /// How many steps make a unit of length. A step is far below f32's precision except near zero, where it makes
    /// 1e-17 and 0 the same.
    steps: f64,
}

impl<'a> Places<'a> {
    pub fn new(cells: &'a Cells, faces: &[CellFace]) -> Self {
        let reach = |&face| with_ring(cells, face, |ring| cells.point(ring[0] as usize).abs().max_element());
        let reach = faces.iter().step_by(1 + faces.len() / 1000).map(reach).fold(f32::MIN_POSITIVE, f32::max);
        Self { cells, steps: f64::from(1 << 30) / f64::from(reach) }
    }

    /// A hash of a point's place.
    #[inline]
    pub fn print(&self, point: u32) -> u64 {
        // Truncating toward zero puts no border between steps at zero.
        let steps = (self.cells.point(point as usize).as_dvec3() * self.steps).as_i64vec3().as_u64vec3();
        // Each axis has its own odd factor, so that neither swapping nor mirroring coordinates gives the same sum.
        let [x, y, z] = steps
            .wrapping_mul(U64Vec3::new(0x9e37_79b9_7f4a_7c15, 0xc2b2_ae3d_27d4_eb4f, 0x1656_67b1_9e37_79f9))
            .to_array();
        mix_bits(x.wrapping_add(y).wrapping_add(z))
    }

    /// A hash of the places of a face's corners in any order, unless it has collapsed.
    fn face_print(&self, face: CellFace) -> Option<u64> {
        with_ring(self.cells, face, |ring| {
            let (mut last, mut sum, mut corners) = (self.print(*ring.last()?), 0_u64, 0);
            for print in ring.iter().map(|&point| self.print(point)) {
                if std::mem::replace(&mut last, print) != print {
                    (sum, corners) = (sum.wrapping_add(print), corners + 1);
                }
            }
            (corners >= 3).then_some(sum)
        })
    }
}

pub fn cover(cells: &Cells, surface: CellFace, carrier: CellFace) -> Cover {
    let is_reversed = outward_area(cells, surface).dot(outward_area(cells, carrier)) < 0.0;
    Cover { surface: CellFace { is_reversed, ..surface }, carrier }
}

/// Turns outer faces that meet into seams, and finds the faces that `surfaces` cover.
pub fn match_by_position(
    places: &Places,
    surfaces: &[CellFace],
    boundary: &mut Boundary,
    progress: &Progress,
) -> Result<()> {
    let (cells, solids) = (places.cells, std::mem::take(&mut boundary.outer));
    let face = |index: usize| solids.get(index).copied().unwrap_or_else(|| surfaces[index - solids.len()]);
    let runs = in_runs(solids.len() + surfaces.len(), progress, |run| {
        run.filter_map(|index| Some((places.face_print(face(index))?, index))).collect::<Vec<_>>()
    })?;
    let prints = sorted_by_print(&runs.concat());
    drop(runs);

    // A face that has collapsed has no print, and is dropped.
    let mut is_outer = vec![false; solids.len() + surfaces.len()];
    prints.iter().for_each(|&(_, index)| is_outer[index] = true);
    let groups: Vec<_> = prints.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() > 1).collect();
    let found = in_runs(groups.len(), progress, |run| {
        let (mut seams, mut covers) = (Vec::new(), Vec::new());
        for same in &groups[run] {
            let (solid, surface) = same.split_at(same.partition_point(|&(_, index)| index < solids.len()));
            let Some(&(_, first)) = solid.first() else { continue };
            // Faces that look the same way belong to copies of one body, which hide nothing of each other.
            let area = outward_area(cells, face(first));
            let is_opposite = |&index: &usize| {
                face(index).cell != face(first).cell && outward_area(cells, face(index)).dot(area) < 0.0
            };
            let others = solid[1..].iter().map(|&(_, index)| index);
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
        seams.as_flattened().iter().for_each(|&index| is_outer[index] = false);
        boundary.seams.extend(seams.into_iter().map(|seam| seam.map(face)));
        boundary.covers.extend(covers);
    }
    boundary.outer = solids.iter().zip(is_outer).filter_map(|(&face, is_outer)| is_outer.then_some(face)).collect();
    Ok(())
}
