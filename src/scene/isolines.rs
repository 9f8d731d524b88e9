//! Isolines as a map has them: without coloured bands, and with every few drawn heavier.

use super::Contour;
use crate::analysis::Bands;

/// Which band edges are index lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IndexLines {
    pub first: usize,
    pub every: usize,
}

impl IndexLines {
    /// How many times as wide as the others they are.
    pub const WEIGHT: f32 = 2.0;

    pub fn has(self, edge: usize) -> bool {
        edge % self.every == self.first
    }
}

impl Contour {
    /// Without a fill there is nothing else to show.
    pub fn has_isolines(&self) -> bool {
        self.isolines || !self.fill
    }

    /// With lines every 20 m and an index of 5, they are those at whole hundreds, wherever the range begins.
    pub fn index_lines(&self, edges: &[f64]) -> Option<IndexLines> {
        let (every, middle) = (Some(self.index_every).filter(|&every| every > 1)?, edges.len().checked_sub(2)? / 2);
        let steps = edges[middle] / (edges[middle + 1] - edges[middle]);
        let is_round = (steps - steps.round()).abs() < 1e-6;
        let first = if is_round { (middle as f64 - steps.round()).rem_euclid(every as f64) as usize } else { 0 };
        Some(IndexLines { first, every })
    }

    /// `bands` as they colour the surface. White leaves it as it is.
    pub fn drawn_bands(&self, bands: &Bands) -> Bands {
        let (white, bands) = ([u8::MAX; 3], bands.clone());
        let blank = || Bands {
            colors: vec![white; bands.colors.len()],
            below: white,
            above: white,
            missing: white,
            ..bands.clone()
        };
        if self.fill { bands } else { blank() }
    }
}
