//! Lines of one colour: a wireframe over a solid, edges, normals and the grid.

use glam::{DAffine3, DVec3, Vec3};

use super::Shot;
use super::batch::Batch;
use super::gpu::Gpu;
use super::shaders::Variant;
use crate::base::Result;
use crate::gl::{Attribute, Buffer, DepthTest, Primitive, State};
use crate::scene::{Color, Style};
use crate::workspace::{Drawable, LineKind, Lines};

/// Whether lines run along the item's surface, so that it must give way to them.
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
pub fn draw_wireframe(gpu: &mut Gpu, shot: &Shot<'_>, batch: &Batch<'_>) -> Result<()> {
    let (drawable, mesh) = (batch.drawable, &batch.drawable.surface.model.mesh);
    begin(gpu, shot, drawable.world_from_object, mesh.origin, color_of(LineKind::Edges, shot.stage.background))?;
    gpu.gl.set(&State { wireframe: true, cull: batch.cull, ..state(shot) });
    let (positions, indices) = (gpu.buffer(&mesh.positions)?, gpu.buffer(batch.triangles)?);
    gpu.vertices.draw(Primitive::Triangles, &[Some(Attribute::Floats(&positions, 3))], &indices, batch.range.clone());
    Ok(())
}

/// Draws `range` of the segments of `lines`, which belong to `item`.
pub fn draw(
    gpu: &mut Gpu,
    shot: &Shot<'_>,
    drawable: &Drawable,
    lines: &Lines,
    range: std::ops::Range<usize>,
) -> Result<()> {
    begin(gpu, shot, drawable.world_from_object, lines.origin, color_of(lines.kind, shot.stage.background))?;
    if lines.kind == LineKind::Seams {
        gpu.gl.set(&State { line_width: Some(2.0 * shot.line_scale), ..state(shot) });
    }
    let (positions, indices) = (gpu.buffer(&lines.positions)?, gpu.buffer(&lines.segments)?);
    gpu.vertices.draw(Primitive::Lines, &[Some(Attribute::Floats(&positions, 3))], &indices, range);
    Ok(())
}

pub fn draw_grid(gpu: &mut Gpu, shot: &Shot<'_>) -> Result<()> {
    let Some(grid) = shot.grid else { return Ok(()) };
    let background = shot.stage.background;
    begin(
        gpu,
        shot,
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

fn begin(gpu: &mut Gpu, shot: &Shot<'_>, world_from_object: DAffine3, origin: DVec3, color: Vec3) -> Result<()> {
    let program = gpu.program(Variant::new("line.vert", "line.frag"))?;
    program.set("u_clip_from_mesh", (shot.clip_from_eye * shot.eye_from_mesh(world_from_object, origin)).as_mat4());
    program.set("u_color", color);
    gpu.gl.set(&state(shot));
    Ok(())
}

fn state(shot: &Shot<'_>) -> State {
    State { depth: DepthTest::LessOrEqual, line_width: Some(shot.line_scale), ..State::default() }
}
