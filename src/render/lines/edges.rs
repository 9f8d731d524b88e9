//! Thin lines of one colour: a wireframe over a solid, edges, outlines, normals and the grid. Goes with edge.vert.

use glam::{DAffine3, DVec3, Vec3};

use crate::base::Result;
use crate::gl::{Attribute, Buffer, DepthTest, Primitive, State};
use crate::render::batch::Batch;
use crate::render::gpu::Gpu;
use crate::render::materials::fog;
use crate::render::pane_view::PaneView;
use crate::render::shaders::Variant;
use crate::scene::{Color, Style};
use crate::workspace::{Drawable, LineKind, Lines};

/// Whether lines run along the drawable's surface, so that it must give way to them.
pub fn lie_on(drawable: &Drawable) -> bool {
    drawable.style == Style::WireframeOverSolid || drawable.lines.iter().any(|lines| lines.kind != LineKind::Normals)
}

/// The colour of lines of `kind` in a picture with this `background`.
pub fn color_of(kind: LineKind, background: Color) -> Vec3 {
    match kind {
        LineKind::Edges => Vec3::splat(0.08),
        LineKind::Outline => Vec3::splat(if background.is_light() { 0.35 } else { 0.75 }),
        LineKind::Normals => Vec3::new(1.0, 0.6, 0.1),
        LineKind::Seams => Color::from_rgb8(crate::workspace::diagnostic_colors::SEAM_COLOR).rgb(),
    }
}

/// Draws the outlines of the batch's triangles.
pub fn draw_wireframe(gpu: &mut Gpu, view: &PaneView<'_>, batch: &Batch<'_>) -> Result<()> {
    let (drawable, mesh) = (batch.drawable, &batch.drawable.surface.model.mesh);
    begin(gpu, view, drawable.world_from_object, mesh.origin, color_of(LineKind::Edges, view.stage.background))?;
    gpu.gl.set(&State { wireframe: true, cull: batch.cull, ..state(view) });
    let (positions, indices) = (gpu.buffer(&mesh.positions)?, gpu.buffer(batch.triangles)?);
    gpu.vertices.draw(Primitive::Triangles, &[Some(Attribute::Floats(&positions, 3))], &indices, batch.range.clone());
    Ok(())
}

/// Draws `range` of the segments of `lines`, which belong to `drawable`.
pub fn draw(
    gpu: &mut Gpu,
    view: &PaneView<'_>,
    drawable: &Drawable,
    lines: &Lines,
    range: std::ops::Range<usize>,
) -> Result<()> {
    begin(gpu, view, drawable.world_from_object, lines.origin, color_of(lines.kind, view.stage.background))?;
    if lines.kind == LineKind::Seams {
        gpu.gl.set(&State { line_width: Some(2.0 * view.line_scale), ..state(view) });
    }
    let (positions, indices) = (gpu.buffer(&lines.positions)?, gpu.buffer(&lines.segments)?);
    gpu.vertices.draw(Primitive::Lines, &[Some(Attribute::Floats(&positions, 3))], &indices, range);
    Ok(())
}

pub fn draw_grid(gpu: &mut Gpu, view: &PaneView<'_>) -> Result<()> {
    let Some(grid) = view.grid else { return Ok(()) };
    let background = view.stage.background;
    begin(
        gpu,
        view,
        DAffine3::IDENTITY,
        grid.center,
        background.rgb().lerp(color_of(LineKind::Outline, background), 0.3),
    )?;
    let ends = grid.ends();
    let indices: Vec<u32> = (0..ends.len() as u32).collect();
    let (positions, indices) = (Buffer::new(&gpu.gl, &ends)?, Buffer::new(&gpu.gl, &indices)?);
    gpu.vertices.draw(Primitive::Lines, &[Some(Attribute::Floats(&positions, 3))], &indices, 0..ends.len() / 2);
    Ok(())
}

fn begin(gpu: &mut Gpu, view: &PaneView<'_>, world_from_object: DAffine3, origin: DVec3, color: Vec3) -> Result<()> {
    let (mut variant, eye_from_mesh) =
        (Variant::new("edge.vert", "edge.frag"), view.eye_from_offsets(world_from_object, origin));
    fog::specialize(view, &mut variant);
    let program = gpu.program(variant)?;
    fog::bind(&program, view);
    program.set("u_clip_from_mesh", (view.clip_from_eye * eye_from_mesh).as_mat4());
    program.set("u_eye_from_mesh", eye_from_mesh.as_mat4());
    program.set("u_color", color);
    gpu.gl.set(&state(view));
    Ok(())
}

fn state(view: &PaneView<'_>) -> State {
    State { depth: DepthTest::LessOrEqual, line_width: Some(view.line_scale), ..State::default() }
}
