//! How a mesh's area, length or points are spread over its values.

use glam::DMat3;
use rayon::prelude::*;

use super::areas::Surface;
use crate::data::{Mesh, Primitive};

const SAMPLE_COUNT: usize = 1 << 17;

/// The values at points spread evenly over a surface. Unlike fixed bins, these resolve data however skewed it is.
#[derive(Clone, Debug, Default)]
pub struct Histogram {
    /// In increasing order.
    samples: Vec<f64>,
    area_per_sample: f64,
}

impl Histogram {
    /// `values` has one for each vertex, and `transform` is the linear part of the mesh's placement.
    pub fn new(mesh: &Mesh, values: &[f64], transform: DMat3) -> Self {
        let surface = Surface::new(mesh, values, transform);
        let known = |chunk| surface.facets(chunk).filter(|facet| !facet.is_missing());
        let areas: Vec<f64> = surface.chunks().map(|chunk| known(chunk).map(|facet| facet.area).sum()).collect();
        let mut total = 0.0;
        let mut start_of = |area: &f64| {
            total += area;
            total - area
        };
        let starts: Vec<f64> = areas.iter().map(&mut start_of).collect();
        let area_per_sample = total / SAMPLE_COUNT as f64;
        if !area_per_sample.is_normal() {
            return Self::default();
        }
        let sample_chunk = |(chunk, start): (_, f64)| {
            let (mut samples, mut reach) = (Vec::new(), start / area_per_sample);
            let mut next = reach.round();
            for facet in known(chunk) {
                reach += facet.area / area_per_sample;
                while next + 0.5 < reach {
                    samples.push(sample(mesh.primitive, facet.values, next));
                    next += 1.0;
                }
            }
            samples
        };
        let mut samples: Vec<f64> = surface.chunks().zip(starts).flat_map_iter(sample_chunk).collect();
        samples.par_sort_unstable_by(f64::total_cmp);
        Self { samples, area_per_sample }
    }

    /// Roughly the area between each pair of neighbouring `edges`.
    pub fn areas(&self, edges: &[f64]) -> Vec<f64> {
        let mut counts: Vec<_> =
            edges.iter().map(|&edge| self.samples.partition_point(|&value| value < edge)).collect();
        if let (Some(count), Some(&last)) = (counts.last_mut(), edges.last()) {
            *count = self.samples.partition_point(|&value| value <= last);
        }
        counts.windows(2).map(|pair| pair[1].saturating_sub(pair[0]) as f64 * self.area_per_sample).collect()
    }

    /// The values that divide the area within `range` into `parts` equal parts, if there is any.
    pub fn quantiles(&self, [low, high]: [f64; 2], parts: usize) -> Option<Vec<f64>> {
        let from_low = &self.samples[self.samples.partition_point(|&value| value < low)..];
        let inside = &from_low[..from_low.partition_point(|&value| value <= high)];
        (!inside.is_empty()).then(|| (1..parts).map(|part| inside[inside.len() * part / parts]).collect())
    }
}

/// A primitive's value at one point of Martin Roberts's R2 sequence, which covers it evenly.
fn sample(primitive: Primitive, [a, b, c]: [f64; 3], index: f64) -> f64 {
    let [u, v] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2].map(|step: f64| (0.5 + index * step).fract());
    if primitive != Primitive::Triangles {
        return a + (b - a) * u;
    }
    let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
    a + (b - a) * u + (c - a) * v
}
