//! Drawing triangles. Goes with surface.vert.

mod culler;
pub mod finest_level;

use glam::UVec2;
use rayon::prelude::*;

use self::culler::TriangleCuller;
use super::batch::{Batch, Pass};
use super::gpu::Gpu;
use super::pane_view::PaneView;
use super::pause::STEP_SIZE;
use super::shaders::{Switch, Variant};
use super::threads;
use super::vertices::{Subset, Vertices};
use crate::base::Result;
use crate::gl::{Buffer, Primitive};
use crate::scene::Style;

/// A software driver would hold the window up to copy more vertices than this, so it gets those of each step in turn.
const MOST_KEPT_VERTICES: usize = 400_000;
/// A simplified draft names vertices from all over its mesh, so keeping them is worth a longer wait.
const MOST_KEPT_FOR_DRAFTS: usize = 1_200_000;

pub fn variant(view: &PaneView<'_>, batch: &Batch<'_>) -> Variant {
    let mut variant = Variant::new("surface.vert", "surface.frag");
    variant.set(Switch::HasNormals, batch.has_normals(view));
    variant.set(Switch::Wireframe, batch.drawable.style == Style::Wireframe);
    variant.set(Switch::Graticule, batch.has_graticule(view));
    variant.set(Switch::Ghost, batch.drawable.is_ghost);
    variant
}

/// Draws the batch into a framebuffer of `size`, which may have one sample at each pixel's centre.
///
/// A software rasteriser gets only the triangles that may show.
pub fn submit(
    gpu: &mut Gpu,
    view: &PaneView<'_>,
    batch: &Batch<'_>,
    pass: Pass<'_>,
    (size, samples_centers): (UVec2, bool),
) -> Result<()> {
    gpu.triangles += batch.range.len();
    let keeps_vertices =
        batch.mesh().positions.len() <= batch.draft.map_or(MOST_KEPT_VERTICES, |_| MOST_KEPT_FOR_DRAFTS);
    let is_small = batch.range.len() < culler::FEWEST_TRIANGLES && keeps_vertices;
    if !gpu.is_software || batch.drawable.style == Style::Wireframe || is_small {
        let (vertices, indices) = (Vertices::of(gpu, view, batch, pass, &Subset::All)?, gpu.buffer(batch.triangles)?);
        gpu.draw(Primitive::Triangles, &vertices.attributes(), &indices, batch.range.clone());
        return Ok(());
    }
    let (surface, mesh) = (&batch.drawable.surface, batch.mesh());
    let clip_from_mesh = (view.clip_from_eye * view.eye_from_mesh(batch.drawable)).as_mat4();
    let reach = surface.bounds.center().distance(mesh.origin) + surface.radius;
    let culler = TriangleCuller::new(clip_from_mesh, size.as_vec2(), reach as f32, batch.cull, samples_centers);
    let (triangles, keep) =
        (&batch.triangles[batch.range.clone()], |some: &[_]| culler.keep_visible(&mesh.positions, some));
    // Smaller batches come one after another, while the driver's threads are busy with the last.
    let mut kept = match triangles.len() > STEP_SIZE {
        true => threads::run(|| triangles.par_chunks(STEP_SIZE).map(keep).collect::<Vec<_>>()).concat(),
        false => keep(triangles),
    };
    let subset = if keeps_vertices { Subset::All } else { Subset::used_by(&mut kept) };
    let vertices = Vertices::of(gpu, view, batch, pass, &subset)?;
    gpu.draw(Primitive::Triangles, &vertices.attributes(), &Buffer::new(&gpu.gl, &kept)?, 0..kept.len());
    Ok(())
}
