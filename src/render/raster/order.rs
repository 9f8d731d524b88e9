//! The clusters that are in sight, with the nearest first, so that those which they hide need not be drawn.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::{BVec3, U16Vec2, UVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::lanes::Triple;
use super::source::Source;
use crate::filters::Cluster;
use crate::filters::buckets::Buckets;

const CLUSTERS_PER_TASK: usize = 1 << 10;
/// The order is only by so many slabs of depth. Within one it stays the mesh's own, which suits the cache.
const SLABS: usize = 16;
/// Rounding may put a fragment this far outside its cluster's box, in pixels and in depth.
const PIXEL_SLACK: f32 = 0.5;
const DEPTH_SLACK: f32 = 1e-5;

/// A cluster as the view has it.
#[derive(Clone, Copy, Default)]
pub struct Sighted {
    /// Into the sources, and into the list of that source's clusters.
    pub source: u16,
    pub cluster: u32,
    /// Of triangles.
    pub count: u16,
    /// The first and the last pixel that it may cover.
    pub pixels: [U16Vec2; 2],
    /// None of it is nearer.
    pub depth: f32,
}

/// The clusters of `sources` that may cover a pixel of a rectangle of `size`.
pub fn nearest_first(sources: &[Source<'_>], size: UVec2) -> Vec<Sighted> {
    let tasks: Vec<_> = (0..)
        .zip(sources)
        .flat_map(|(index, source)| {
            source.clusters.clone().step_by(CLUSTERS_PER_TASK).map(move |at| (index, source, at))
        })
        .collect();
    let (level, last) = (Level::new(), size.as_vec2() - 1.0);
    let sight = |&(index, source, at)| dispatch!(level, simd => sighted(simd, (index, source), at, last));
    let found: Vec<Vec<Sighted>> = tasks.par_iter().map(sight).collect();
    let all = found.iter().flatten();
    let (near, far) = all.clone().fold((1.0_f32, 0.0_f32), |(near, far), it| (near.min(it.depth), far.max(it.depth)));
    let scale = (SLABS - 1) as f32 / (far - near).max(DEPTH_SLACK);
    Buckets::new(SLABS, all.map(|it| (((it.depth - near) * scale) as u32, *it))).into_items()
}

#[inline(always)]
fn sighted<S: Simd>(simd: S, (index, source): (u16, &Source<'_>), first: usize, last: Vec2) -> Vec<Sighted> {
    let clusters = &source.mesh.clusters.list[first..source.clusters.end.min(first + CLUSTERS_PER_TASK)];
    let mut found = Vec::with_capacity(clusters.len());
    for (cluster, Cluster { triangles, min, max, .. }) in (first as u32..).zip(clusters) {
        let mut corners = [*min; 8];
        for (bits, corner) in corners.iter_mut().enumerate() {
            *corner = Vec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), *max, *min);
        }
        let on_screen = source.mesh.projection.corners(Triple::of_vectors(simd, corners));
        let (x, y, depth) = (on_screen.x, on_screen.y, on_screen.depth);
        let (low, high, depth) = match (x + y + depth).is_finite().all_true() {
            true => (
                (Vec2::new(x.reduce_min(), y.reduce_min()) + (1.0 - PIXEL_SLACK)).max(Vec2::ZERO),
                (Vec2::new(x.reduce_max(), y.reduce_max()) + PIXEL_SLACK).min(last),
                (depth.reduce_min() - DEPTH_SLACK).clamp(0.0, 1.0),
            ),
            false => (Vec2::ZERO, last, 0.0),
        };
        let pixels = [low.as_u16vec2(), high.as_u16vec2()];
        if high.cmpge(Vec2::ZERO).all() && pixels[0].cmple(pixels[1]).all() {
            found.push(Sighted { source: index, cluster, count: triangles.len() as u16, pixels, depth });
        }
    }
    found
}
