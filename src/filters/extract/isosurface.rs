//! Where a field has one value.

use glam::DVec3;

use super::cut::{Cuts, Level};
use super::{ValueIndex, Volume};
use crate::base::{Progress, Result};
use crate::data::{Cells, Geometry, Numbers};

struct Isovalue<'a, T> {
    values: &'a [T],
    level: f64,
    sign: f64,
}

impl<T: Copy + Into<f64> + Sync> Level for Isovalue<'_, T> {
    #[inline]
    fn height(&self, _: &Cells, point: u32) -> f64 {
        (self.values[point as usize].into() - self.level) * self.sign
    }

    #[inline]
    fn plane(&self) -> Option<(DVec3, f64)> {
        None
    }

    fn reversed(&self) -> Self {
        Self { sign: -self.sign, ..*self }
    }
}

/// Where a point field has any of `levels`: surfaces in solids, which face the greater values, and lines on shells.
pub fn isosurfaces(volume: &Volume, field: &ValueIndex, levels: &[f64], progress: &Progress) -> Result<Vec<Geometry>> {
    let mut cuts = Cuts::new(&volume.cells);
    for &level in levels {
        let candidates = field.near_level(&volume.index, level);
        match field.values() {
            Numbers::F32(values) => cuts.add(&Isovalue { values, level, sign: 1.0 }, &candidates, progress)?,
            Numbers::F64(values) => cuts.add(&Isovalue { values, level, sign: 1.0 }, &candidates, progress)?,
        }
    }
    Ok(cuts.finish())
}
