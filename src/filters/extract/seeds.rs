//! Where streamlines start.

use std::ops::Range;

use glam::{DVec3, dvec3};

use super::Volume;
use super::cell::dimension;
use super::spread::{scattered_in, thinned};
use crate::base::mix_bits;

/// Positions are in the file's own coordinates.
#[derive(Clone, Debug, PartialEq)]
pub enum Seeds {
    Listed(Vec<DVec3>),
    Line {
        ends: [DVec3; 2],
        count: usize,
    },
    Ball {
        center: DVec3,
        radius: f64,
        count: usize,
    },
    /// Evenly over some cells, such as an inlet's. They count even if they are hidden.
    Cells {
        runs: Vec<Range<u32>>,
        count: usize,
    },
    /// Up to so many, wherever no other line passes.
    Automatic(usize),
}

impl Seeds {
    /// As offsets from the cells' origin. Automatic seeds give many more, from which to choose.
    pub(super) fn positions(&self, volume: &Volume, flow_dimension: usize) -> Vec<DVec3> {
        let (cells, bounds) = (&volume.cells, volume.index.bounds);
        match *self {
            Self::Listed(ref seeds) => seeds.iter().map(|&seed| seed - cells.origin).collect(),
            Self::Line { ends: [from, to], count } => {
                let share = |k: usize| if count == 1 { 0.5 } else { k as f64 / (count - 1) as f64 };
                (0..count).map(|k| from.lerp(to, share(k)) - cells.origin).collect()
            }
            Self::Ball { center, radius, count } => {
                // In a mesh that is much thinner than the ball, it becomes a disc.
                let is_thin = bounds.size().cmplt(DVec3::splat(0.5 * radius));
                let inside = (1..).map(evenly_in_cube).filter(|offset| offset.length_squared() <= 1.0).take(count);
                inside
                    .map(|offset| DVec3::select(is_thin, bounds.center(), center - cells.origin + offset * radius))
                    .collect()
            }
            Self::Cells { ref runs, count } => {
                let members: Vec<_> = runs.iter().cloned().flatten().map(|cell| cell as usize).collect();
                let whole = Volume { cells: cells.with_hidden(None), ..volume.clone() };
                let candidates = scattered_in(&whole, &some_of(members.len(), |k| Some(members[k])), 20 * count);
                thinned(&candidates, count).0.into_iter().map(|index| candidates[index]).collect()
            }
            Self::Automatic(count) => {
                let in_flow = |cell| (dimension(cells, cell) == Some(flow_dimension)).then_some(cell);
                scattered_in(volume, &some_of(cells.len(), in_flow), 40 * count)
            }
        }
    }
}

/// Up to some thousands of the cells that `cell` gives for the numbers below `count`, from all over.
fn some_of(count: usize, cell: impl Fn(usize) -> Option<usize>) -> Vec<usize> {
    const MOST: usize = 8192;
    if count <= MOST {
        return (0..count).filter_map(cell).collect();
    }
    let tries = (0..count.min(64 * MOST) as u64).map(|k| (mix_bits(k) % count as u64) as usize);
    tries.filter_map(cell).take(MOST).collect()
}

/// A point of Roberts's low-discrepancy sequence, from -1 to 1 along each axis.
fn evenly_in_cube(number: u32) -> DVec3 {
    /// The positive root of x⁴ = x + 1.
    const ROOT: f64 = 1.220_744_084_605_759_6;
    (0.5 + f64::from(number - 1) / dvec3(ROOT, ROOT.powi(2), ROOT.powi(3))).fract() * 2.0 - 1.0
}
