//! How every element of one basis is subdivided.

use std::collections::HashMap;

use super::basis::Basis;
use crate::base::{Progress, Result, mix_bits};

pub struct Pattern {
    pub samples: Vec<Sample>,
    /// Each linear cell's type and samples.
    pub pieces: Vec<(u8, Vec<usize>)>,
    pub is_solid: bool,
}

/// A corner of the linear cells.
pub struct Sample {
    /// The nodes that have any weight here, the heaviest first.
    pub weights: Vec<(usize, f64)>,
    /// The element's corners that have any weight here, with that as a whole number.
    corner_shares: Vec<(usize, u64)>,
    /// See [`crate::data::Cells::element_sides`].
    pub sides: u8,
}

impl Sample {
    /// The same number from every element that has this place on a common face or edge.
    pub fn print(&self, nodes: &[u32]) -> u64 {
        let prints = self.corner_shares.iter().map(|&(corner, share)| mix_bits(u64::from(nodes[corner]) << 32 | share));
        prints.fold(0, u64::wrapping_add)
    }
}

impl Pattern {
    pub fn new(basis: Basis, steps: i32, progress: &Progress) -> Result<Self> {
        let (shape, nodes, lattice) = (basis.shape, basis.nodes(), basis.shape.lattice(steps));
        let sample = |&place: &[i32; 3]| {
            progress.check()?;
            let at = place.map(|step| f64::from(step) / f64::from(steps));
            let mut weights: Vec<_> = basis.weights(&nodes, at).into_iter().enumerate().collect();
            weights.retain(|(_, weight)| weight.abs() > 1e-11);
            weights.sort_by(|a, b| b.1.total_cmp(&a.1));
            let shares =
                shape.corner_weights(at).into_iter().map(|weight| (weight * f64::from(steps).powi(3)).round() as u64);
            let sides =
                shape.clearances(place, steps).into_iter().zip(0..).map(|(clearance, k)| u8::from(clearance == 0) << k);
            Ok(Sample {
                weights,
                corner_shares: shares.enumerate().filter(|&(_, share)| share > 0).collect(),
                sides: sides.sum(),
            })
        };
        let index_of: HashMap<_, _> = lattice.iter().zip(0..).collect();
        let piece = |(piece, corners): (super::Shape, Vec<_>)| {
            (piece.linear_type(), corners.iter().map(|corner| index_of[corner]).collect())
        };
        Ok(Self {
            samples: lattice.iter().map(sample).collect::<Result<_>>()?,
            pieces: shape.pieces(steps).into_iter().map(piece).collect(),
            is_solid: shape.dimension() == 3,
        })
    }
}
