//! The nearest surface at each point of a fine grid over a pane.

use glam::{DVec2, DVec3, DVec4, IVec2, Vec4Swizzles};
use rayon::prelude::*;

use super::hiding::{Facet, lifted};
use crate::analysis::Rgb8;
use crate::workspace::PaneArea;

/// A pane has two samples along a pixel's side, unless that makes more than this.
const MOST_SAMPLES: f64 = (1 << 23) as f64;

#[derive(Clone, Copy)]
pub struct Sample {
    /// Infinite where there is no surface.
    pub depth: f32,
    pub light: f32,
    pub value: f64,
    /// Into the pane's drawables.
    pub drawable: u32,
    pub tint: Rgb8,
}

impl Sample {
    pub fn is_covered(&self) -> bool {
        self.depth.is_finite()
    }
}

pub struct Samples {
    /// The pixel at which the first lies.
    first: DVec2,
    /// Along a pixel's side.
    pub per_pixel: f64,
    pub size: IVec2,
    /// Row by row. Those along the border lie outside the pane, and stay empty.
    pub all: Vec<Sample>,
}

impl Samples {
    pub fn new(area: &PaneArea) -> Self {
        let per_pixel = (MOST_SAMPLES / area.size.as_dvec2().element_product()).sqrt().min(2.0);
        let size = (area.size.as_dvec2() * per_pixel).ceil().as_ivec2() + 2;
        let empty = Sample { depth: f32::INFINITY, light: 0.0, value: 0.0, drawable: 0, tint: [0; 3] };
        let all = vec![empty; size.element_product() as usize];
        Self { first: area.origin.as_dvec2() - 0.5 / per_pixel, per_pixel, size, all }
    }

    /// The pixel at a column and row of samples.
    pub fn pixel(&self, at: DVec2) -> DVec2 {
        self.first + at / self.per_pixel
    }

    /// Keeps what `facets` have nearer than what is there.
    pub fn draw(&mut self, facets: &[Facet]) {
        let (first, per_pixel, size) = (self.first, self.per_pixel, self.size);
        let rows = (size.y as usize).div_ceil(rayon::current_num_threads());
        self.all.par_chunks_mut(rows * size.x as usize).enumerate().for_each(|(band, samples)| {
            let top = (band * rows) as i32;
            let (least, greatest) =
                (IVec2::new(1, top.max(1)), (size - 2).min(IVec2::new(size.x, top + rows as i32 - 1)));
            for Facet { corners, drawable, tint } in facets {
                let [a, b, c] = corners.map(|corner| (corner.pixel() - first) * per_pixel);
                let from = a.min(b).min(c).ceil().as_ivec2().max(least);
                let to = a.max(b).max(c).floor().as_ivec2().min(greatest);
                for (x, y) in (from.y..=to.y).flat_map(|y| (from.x..=to.x).map(move |x| (x, y))) {
                    let [a, b, c] = [a, b, c].map(|corner| corner - IVec2::new(x, y).as_dvec2());
                    let areas = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
                    // Dividing by w makes the weights those of the surface, and not of the picture.
                    let weights = areas / DVec3::from(corners.map(|corner| corner.clip.w));
                    let depth = weights.dot(corners.map(|corner| corner.clip.z).into()) / areas.element_sum();
                    let sample = &mut samples[((y - top) * size.x + x) as usize];
                    if areas.min_element() >= 0.0 && (depth as f32) < sample.depth {
                        let share = weights / weights.element_sum();
                        // Written so that a constant comes back exactly.
                        let blend = |[a, b, c]: [f64; 3]| a + share.y * (b - a) + share.z * (c - a);
                        let (light, value) = (blend(corners.map(|it| it.light)), blend(corners.map(|it| it.value)));
                        *sample = Sample {
                            depth: depth as f32,
                            light: light as f32,
                            value,
                            drawable: *drawable,
                            tint: *tint,
                        };
                    }
                }
            }
        });
    }

    /// The stretches of a segment that are in sight and inside `window`.
    pub fn visible_stretches(&self, ends: [DVec4; 2], window: &[DVec4]) -> Vec<[DVec4; 2]> {
        let Some([from, to]) = lifted(ends, window) else { return Vec::new() };
        let place = |clip: DVec4| (clip.xy() / clip.w - self.first) * self.per_pixel;
        let count = place(from).distance(place(to)).ceil().max(1.0);
        // Steps that are even in the picture are not even in space.
        let at = |step: f64| (from / from.w).lerp(to / to.w, step / count);
        let is_seen = |step: &usize| {
            let middle = at(*step as f64 + 0.5);
            let corner = place(middle).as_ivec2().clamp(IVec2::ZERO, self.size - 2);
            // The surface that it lies on is no nearer than the furthest of the samples around it.
            let around = [0, 1, self.size.x, self.size.x + 1].map(|step| corner.y * self.size.x + corner.x + step);
            around.into_iter().any(|index| middle.z as f32 <= self.all[index as usize].depth)
        };
        let seen: Vec<_> = (0..count as usize).filter(is_seen).collect();
        let stretch = |run: &[usize]| {
            [run[0], run[run.len() - 1] + 1].map(|step| {
                let share = step as f64 / count;
                from.lerp(to, share * from.w / (share * from.w + (1.0 - share) * to.w))
            })
        };
        seen.chunk_by(|a, b| a + 1 == *b).map(stretch).collect()
    }
}
