//! A cutting plane, and the cells that it meets.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::Level;
use crate::base::{CHUNK, Progress, Result};
use crate::data::Cells;
use crate::data::cells::{Grid, flatten};
use crate::filters::extract::CellIndex;
use crate::filters::extract::index::regular_lattice;

/// A plane in the offsets of one mesh.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    /// Of unit length.
    pub normal: DVec3,
    offset: f64,
    tolerance: f64,
}

impl Plane {
    /// `reach` has the greatest size of each coordinate in the mesh. A zero normal makes no plane.
    pub fn new(point: DVec3, normal: DVec3, reach: DVec3) -> Option<Self> {
        let normal = normal.try_normalize()?;
        // A layer of nodes that lies in the plane but for rounding must not be scattered to both sides of it.
        let tolerance = f64::from(f32::EPSILON) * normal.abs().dot(reach);
        Some(Self { normal, offset: normal.dot(point), tolerance }).filter(|plane| plane.offset.is_finite())
    }

    /// How far a position is in front of it, which is exactly 0 for one that lies in it.
    #[inline]
    pub fn distance(&self, position: Vec3) -> f64 {
        let distance = self.normal.dot(position.as_dvec3()) - self.offset;
        if distance.abs() <= self.tolerance { 0.0 } else { distance }
    }

    /// The cells that it may cut. Without an index, every cell is looked at unless they make a lattice.
    pub fn candidates(&self, cells: &Cells, index: Option<&CellIndex>, progress: &Progress) -> Result<Vec<u32>> {
        if let Some(found) = index.and_then(|index| index.near_plane(self.normal, self.offset, 4.0 * self.tolerance)) {
            return Ok(found);
        }
        let side = |point: usize| {
            let distance = self.distance(cells.point(point));
            u8::from(distance <= 0.0) | u8::from(distance >= 0.0) << 1
        };
        if let Some((_, grid)) = regular_lattice(cells) {
            let (mut found, size) = (Vec::new(), grid.cell_size());
            search_box(grid, [0; 3], size, &side, &mut found);
            return Ok(found);
        }
        let mut sides = vec![0; cells.point_count()];
        sides.par_chunks_mut(CHUNK).enumerate().try_for_each(|(run, sides)| {
            sides.iter_mut().zip(run * CHUNK..).for_each(|(bits, point)| *bits = side(point));
            progress.check()
        })?;
        let is_met =
            |&cell: &u32| cells.nodes(cell as usize).iter().fold(0, |bits, &node| bits | sides[node as usize]) == 3;
        let search_run = |start: usize| {
            progress.check()?;
            Ok((start as u32..cells.len().min(start + CHUNK) as u32).filter(is_met).collect())
        };
        let runs: Vec<Vec<u32>> =
            (0..cells.len()).into_par_iter().step_by(CHUNK).map(search_run).collect::<Result<_>>()?;
        Ok(runs.concat())
    }
}

impl Level for Plane {
    #[inline]
    fn height(&self, cells: &Cells, point: u32) -> f64 {
        self.distance(cells.point(point as usize))
    }

    #[inline]
    fn plane(&self) -> Option<(DVec3, f64)> {
        Some((self.normal, self.offset))
    }

    fn reversed(&self) -> Self {
        Self { normal: -self.normal, offset: -self.offset, ..*self }
    }
}

/// A box of a lattice that the plane meets has corners on both sides, so the search costs little more than the cut.
fn search_box(grid: &Grid, low: [usize; 3], high: [usize; 3], side: &impl Fn(usize) -> u8, found: &mut Vec<u32>) {
    let corner =
        |bits: usize| [0, 1, 2].map(|k| if bits >> k & 1 == 0 { low[k] } else { high[k].min(grid.size[k] - 1) });
    if !(0..8)
        .scan(0, |sides, bits| {
            *sides |= side(flatten(corner(bits), grid.size));
            Some(*sides)
        })
        .any(|sides| sides == 3)
    {
        return;
    }
    let axis = (0..3).max_by_key(|&axis| high[axis] - low[axis]).unwrap_or(0);
    if high[axis] - low[axis] == 1 {
        return found.push(flatten(low, grid.cell_size()) as u32);
    }
    let (mut upper_low, mut lower_high) = (low, high);
    upper_low[axis] = low[axis].midpoint(high[axis]);
    lower_high[axis] = upper_low[axis];
    search_box(grid, low, lower_high, side, found);
    search_box(grid, upper_low, high, side, found);
}
