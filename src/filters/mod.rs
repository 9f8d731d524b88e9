//! From data to data: making, selecting, cutting and reshaping meshes.

mod angles;
pub(crate) mod buckets;
mod clip;
mod clusters;
mod deform;
mod edges;
pub mod environment;
pub mod extract;
pub(crate) mod normals;
pub(crate) mod order;
pub mod overlay;
mod prepare;
mod projection;
mod select;
mod sets;
mod shape;
mod simplify;
pub mod skin;
mod solid;
mod split;
mod surfaces;
mod tangents;
pub mod terrain;
#[cfg(test)]
mod tests;
pub(crate) mod weld;

use std::ops::Range;

pub use angles::{Angles, cut_at_north};
pub use clip::clipped;
pub use clusters::{Cluster, Clusters};
pub use deform::{Deformation, automatic_deformation_scale};
pub use edges::{EdgeKind, border_edges, edges, triangle_edges};
pub use normals::{NormalMode, normal_matrix};
pub use prepare::{Recipe, prepare};
pub use projection::UvProjection;
use rayon::prelude::*;
pub use select::{Selection, Threshold, selected};
pub use shape::{Shape, ShapeKind};
pub use simplify::{Simplified, simplified};
pub use solid::is_solid;

use crate::base::{CHUNK, Progress, Result};

/// Does `work` on runs of the numbers below `count`, side by side, and stops soon once it is cancelled.
pub(crate) fn in_runs<T: Send>(
    count: usize,
    progress: &Progress,
    work: impl Fn(Range<usize>) -> T + Sync,
) -> Result<Vec<T>> {
    let starts = (0..count).into_par_iter().step_by(CHUNK);
    starts.map(|start| progress.check().map(|()| work(start..count.min(start + CHUNK)))).collect()
}

/// `value` of each number below `count`, worked out side by side. It stops soon once it is cancelled.
pub(crate) fn tabulated<T: Send>(
    count: usize,
    progress: &Progress,
    value: impl Fn(usize) -> T + Sync,
) -> Result<Vec<T>> {
    const BATCH: usize = 16 * CHUNK;
    let mut values = Vec::with_capacity(count);
    for start in (0..count).step_by(BATCH) {
        progress.check()?;
        values.par_extend((start..count.min(start + BATCH)).into_par_iter().with_min_len(CHUNK / 4).map(&value));
    }
    Ok(values)
}

/// How many vertices a thread owns. Each thread reads every triangle and writes only to its own vertices,
/// which needs no atomics and gives the same sums on any number of cores.
fn vertices_per_thread(count: usize) -> usize {
    count.div_ceil(rayon::current_num_threads().min(8)).max(CHUNK)
}

fn thread_ranges(count: usize) -> Vec<Range<u32>> {
    let length = vertices_per_thread(count);
    (0..count).step_by(length).map(|start| start as u32..(start + length).min(count) as u32).collect()
}
