//! Drawing triangles. Goes with surface.vert.

mod culler;
pub mod finest_level;

use self::culler::TriangleCuller;
use super::batch::{Batch, Pass};
use super::gpu::Gpu;
use super::pane_view::PaneView;
use super::shaders::{Switch, Variant};
use super::vertices::Vertices;
use crate::base::Result;
use crate::gl::{Buffer, Primitive};
use crate::scene::Style;

pub fn variant(view: &PaneView<'_>, batch: &Batch<'_>) -> Variant {
    let mut variant = Variant::new("surface.vert", "surface.frag");
    variant.set(Switch::HasNormals, batch.has_normals(view));
    variant.set(Switch::Wireframe, batch.drawable.style == Style::Wireframe);
    variant.set(Switch::Graticule, batch.has_graticule(view));
    variant.set(Switch::Ghost, batch.drawable.is_ghost);
    variant
}

/// Draws the batch into a framebuffer of the view's size. A software rasteriser gets only the triangles that may show.
pub fn submit(gpu: &mut Gpu, view: &PaneView<'_>, batch: &Batch<'_>, pass: Pass<'_>) -> Result<()> {
    if !gpu.is_software || batch.drawable.style == Style::Wireframe || batch.range.len() < culler::FEWEST_TRIANGLES {
        return submit_all(gpu, view, batch, pass);
    }
    let (surface, mesh) = (&batch.drawable.surface, batch.mesh());
    let clip_from_mesh = (view.clip_from_eye * view.eye_from_mesh(batch.drawable)).as_mat4();
    let reach = surface.bounds.center().distance(mesh.origin) + surface.radius;
    let samples_centers = !view.is_antialiased || view.supersampling > 1;
    let culler = TriangleCuller::new(clip_from_mesh, view.size.as_vec2(), reach as f32, batch.cull, samples_centers);
    let kept = culler.keep_visible(&mesh.positions, &batch.triangles[batch.range.clone()]);
    let (vertices, indices) = (Vertices::of(gpu, view, batch, pass)?, Buffer::new(&gpu.gl, &kept)?);
    gpu.vertices.draw(Primitive::Triangles, &vertices.attributes(), &indices, 0..kept.len());
    gpu.triangles += batch.range.len();
    Ok(())
}

/// Draws every triangle of the batch, into a framebuffer of any size.
pub fn submit_all(gpu: &mut Gpu, view: &PaneView<'_>, batch: &Batch<'_>, pass: Pass<'_>) -> Result<()> {
    let (vertices, indices) = (Vertices::of(gpu, view, batch, pass)?, gpu.buffer(batch.triangles)?);
    gpu.vertices.draw(Primitive::Triangles, &vertices.attributes(), &indices, batch.range.clone());
    gpu.triangles += batch.range.len();
    Ok(())
}
