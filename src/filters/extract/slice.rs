//! Flat cuts through a result.

use glam::DVec3;

use super::Volume;
use super::cut::{Cuts, Plane};
use crate::base::{Progress, Result};
use crate::data::Geometry;

/// One plane, or a stack of parallel ones, in the file's own coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Planes {
    /// On the plane, or in the middle of the stack.
    pub point: DVec3,
    pub normal: DVec3,
    pub count: usize,
    /// Between neighbours.
    pub spacing: f64,
}

/// The slices through the cells that are shown: triangles through solids, lines through shells and points on beams.
pub fn slices(volume: &Volume, planes: &Planes, progress: &Progress) -> Result<Vec<Geometry>> {
    let (cells, bounds) = (&volume.cells, volume.index.bounds);
    let normal = planes.normal.try_normalize().ok_or("the slice's normal is zero")?;
    let mut cuts = Cuts::new(cells);
    for number in 0..planes.count {
        let point =
            planes.point - cells.origin + normal * planes.spacing * (number as f64 - (planes.count - 1) as f64 / 2.0);
        let plane =
            Plane::new(point, normal, bounds.min.abs().max(bounds.max.abs())).ok_or("the slice has no place")?;
        cuts.add(&plane, &plane.candidates(cells, Some(&volume.index), progress)?, progress)?;
    }
    Ok(cuts.finish())
}
