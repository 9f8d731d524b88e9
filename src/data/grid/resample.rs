//! One grid's values at the heights of another.

use glam::DVec2;
use rayon::prelude::*;

use super::HeightGrid;
use crate::base::{Progress, Result};
use crate::data::Numbers;

/// A place that is within this share of a cell from a column or a row is on it. Headers round their numbers.
const ON_THE_LINE: f64 = 1e-3;

impl HeightGrid {
    /// `values`, which are those of `other`'s heights, at each of this grid's places on the map. They are interpolated
    /// over `other`'s triangles, and NaN where it does not reach.
    pub fn resampled(&self, other: &Self, values: &Numbers, progress: &Progress) -> Result<Vec<f64>> {
        let (other_from_map, mut found) = (other.map_from_grid.inverse(), vec![f64::NAN; self.heights.len()]);
        found.par_chunks_mut(self.xs.len()).enumerate().try_for_each(|(row, found)| {
            for (column, value) in found.iter_mut().enumerate() {
                let place = other_from_map.transform_point2(self.on_map(column, row));
                *value = other.interpolated(values, place).unwrap_or(f64::NAN);
            }
            progress.check()
        })?;
        Ok(found)
    }

    /// `place` is among `xs` and `ys`.
    fn interpolated(&self, values: &Numbers, place: DVec2) -> Option<f64> {
        let ((column, across), (row, down)) = (locate(&self.xs, place.x)?, locate(&self.ys, place.y)?);
        let (columns, first) = (self.xs.len(), row * self.xs.len() + column);
        let (side, most, least) = if across > down { (1, across, down) } else { (columns, down, across) };
        let corners = [(first, 1.0 - most), (first + side, most - least), (first + columns + 1, least)];
        // A corner that does not count may be missing.
        Some(corners.iter().filter(|(_, weight)| *weight > 0.0).map(|&(at, weight)| values.get(at) * weight).sum())
    }
}

/// The step between two of `stops`, which rise or fall, that holds `place`, and the share of the way along it.
fn locate(stops: &[f64], place: f64) -> Option<(usize, f64)> {
    let (first, steps) = (stops[0], stops.len() - 1);
    let share_of = |step: usize| (place - stops[step]) / (stops[step + 1] - stops[step]);
    let is_within = |share: f64| (-ON_THE_LINE..=1.0 + ON_THE_LINE).contains(&share);
    // Most grids are even, which saves the search.
    let even = (((place - first) / (stops[steps] - first) * steps as f64) as usize).min(steps - 1);
    let search = || stops[1..steps].partition_point(|&stop| (stop < place) == (first < stops[steps]));
    let step = if is_within(share_of(even)) { even } else { search() };
    let share = Some(share_of(step)).filter(|&share| is_within(share))?;
    Some((step, if (share - share.round()).abs() <= ON_THE_LINE { share.round() } else { share }))
}
