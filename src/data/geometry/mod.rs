//! Making and reshaping meshes.

mod buckets;
mod deform;
mod edges;
mod normals;
mod order;
mod pick;
mod prepare;
mod projection;
mod sets;
mod shape;
mod simplify;
mod solid;
mod split;
mod surfaces;
#[cfg(test)]
mod tests;
mod uv_layout;
mod uv_quality;
mod weld;

use std::ops::Range;

pub use deform::{Deformation, automatic_deformation_scale};
pub use edges::{border_edges, element_edges, feature_edges, triangle_edges, uv_seams};
pub use normals::{NormalMode, normal_matrix};
pub use pick::{Hit, Picker};
pub use prepare::{Recipe, prepare};
pub use projection::UvProjection;
pub use shape::{Shape, ShapeKind};
pub use simplify::{Simplified, simplified};
pub use solid::is_solid;
pub use uv_quality::{
    PictureSize, Summary, UvReport, flipped_uvs, overlapping_uvs, summarize, texel_density, uv_report, uv_stretch,
};

/// How many vertices or triangles are worth handing to another thread.
const CHUNK: usize = 1 << 14;

/// How many vertices a thread owns. Each thread reads every triangle and writes only to its own vertices,
/// which needs no atomics and gives the same sums on any number of cores.
fn vertices_per_thread(count: usize) -> usize {
    count.div_ceil(rayon::current_num_threads().min(8)).max(CHUNK)
}

fn thread_ranges(count: usize) -> Vec<Range<u32>> {
    let length = vertices_per_thread(count);
    (0..count).step_by(length).map(|start| start as u32..(start + length).min(count) as u32).collect()
}
