//! Drawing one batch. Goes with surface.vert and surface.frag.

use std::ops::Range;
use std::sync::Arc;

use glam::{DMat3, Vec2, Vec3};

use super::bands::BandTables;
use super::batch::{self, Batch, Opacity};
use super::gpu::Gpu;
use super::shaders::Variant;
use super::sieve::{self, Sieve};
use super::textures::Textures;
use super::{Shot, diagnostic, lights, lines};
use crate::base::Result;
use crate::filters::{ShapeKind, normal_matrix};
use crate::gl::{Attribute, Blend, Buffer, DepthTest, Face, Primitive, Program, Rect, State, Texture};
use crate::scene::{Diagnostic, Shading, Style};

/// The least alpha that rounds to 255.
const OPAQUE_ALPHA: f32 = 254.5 / 255.0;
const GRATICULE_DEGREES: f32 = 15.0;

/// What a batch is drawn for.
#[derive(Clone, Copy)]
pub enum Pass<'a> {
    /// Its opaque fragments, shaded.
    Opaque,
    /// Its opaque fragments, as per-pixel data to shade later. `look` is its row in the table of looks.
    Keep { resolved: usize },
    /// Its translucent fragments, blended over what is there.
    Blend,
    /// Its nearest translucent fragments behind the depths of the layer before.
    Peel { behind: &'a Texture, within: Rect },
}

pub fn draw(gpu: &mut Gpu, shot: &Shot<'_>, batch: &Batch<'_>, pass: Pass<'_>) -> Result<()> {
    let program = gpu.program(variant(shot, batch, pass))?;
    bind(gpu, &program, shot, batch, pass)?;
    let state = state(shot, batch, pass);
    gpu.gl.set(&state);
    if !gpu.is_software || state.wireframe || batch.range.len() < sieve::FEWEST_TRIANGLES {
        return submit(gpu, shot, batch);
    }
    let surface = &batch.drawable.surface;
    let mesh = &surface.model.mesh;
    let clip_from_mesh = shot.clip_from_eye * shot.eye_from_mesh(batch.drawable.world_from_object, mesh.origin);
    let reach = surface.bounds.center().distance(mesh.origin) + surface.radius;
    let samples_centers = !shot.is_antialiased || shot.supersampling > 1;
    let sieve = Sieve::new(clip_from_mesh.as_mat4(), shot.size.as_vec2(), reach as f32, state.cull, samples_centers);
    let kept = sieve.sift(&mesh.positions, &batch.triangles[batch.range.clone()]);
    let indices = Buffer::new(&gpu.gl, &kept)?;
    submit_indices(gpu, shot, batch, &indices, 0..kept.len())
}

pub fn variant(shot: &Shot<'_>, batch: &Batch<'_>, pass: Pass<'_>) -> Variant {
    let Batch { drawable, resolved, .. } = batch;
    let lighting = &shot.pane.lighting;
    let mut variant = Variant::new("surface.vert", "surface.frag");
    // Kept pixels are lit later, so that changing the lights compiles nothing for them.
    if lighting.enabled && !resolved.material.unlit && !matches!(pass, Pass::Keep { .. }) {
        shot.rig.specialize(lights::is_shiny(resolved), &mut variant);
        variant.set("EMISSIVE", resolved.material.emission != Vec3::ZERO);
        variant.set("LIT_AT_VERTICES", lighting.shading == Shading::Vertex);
    }
    // With back faces culled, this only spares the shader a test.
    variant.set("TWO_SIDED", lighting.two_sided && batch.cull != Some(Face::Back));
    variant.set("HAS_NORMALS", has_normals(shot, batch));
    variant.set("HAS_COLORS", batch.colors().is_some());
    variant.set("WIREFRAME", drawable.style == Style::Wireframe);
    variant.set("GRATICULE", has_graticule(shot, batch));
    variant.set("ENVIRONMENT", lights::environment_number(resolved));
    Textures::specialize(resolved, shot, &mut variant);
    variant.set("LEVEL_PER_QUAD", shot.is_draft && !matches!(pass, Pass::Keep { .. }));
    if let Some((plot, values)) = batch.plot() {
        BandTables::specialize(plot, values, shot, &mut variant);
    }
    diagnostic::specialize(shot, batch, &mut variant);
    variant.set("DISCARDS", kept_alpha(batch, pass).is_some());
    variant.set("BLENDS", matches!(pass, Pass::Blend | Pass::Peel { .. }));
    variant.set("PEELS", matches!(pass, Pass::Peel { .. }));
    variant.set("KEEPS_PIXELS", matches!(pass, Pass::Keep { .. }));
    variant
}

/// Sets every uniform and texture of the bound `program`.
pub fn bind(gpu: &mut Gpu, program: &Program, shot: &Shot<'_>, batch: &Batch<'_>, pass: Pass<'_>) -> Result<()> {
    let Batch { drawable, resolved, .. } = batch;
    let eye_from_mesh = shot.eye_from_mesh(drawable.world_from_object, drawable.surface.model.mesh.origin);
    program.set("u_clip_from_mesh", (shot.clip_from_eye * eye_from_mesh).as_mat4());
    program.set("u_eye_from_mesh", eye_from_mesh.as_mat4());
    program.set("u_eye_from_normal", normal_matrix(DMat3::from_mat4(eye_from_mesh)).as_mat3());
    program.set("u_supersampling", shot.supersampling as f32);
    program.set("u_graticule", Vec3::new(GRATICULE_DEGREES / 360.0, GRATICULE_DEGREES / 180.0, shot.line_scale));
    program.set("u_kept_alpha", kept_alpha(batch, pass).unwrap_or_default());
    shot.rig.bind(program, Some(&resolved.material));
    lights::bind_material(program, resolved);
    gpu.textures.bind(&gpu.gl, program, resolved, shot)?;
    if let Some((plot, values)) = batch.plot() {
        gpu.band_tables.bind(&gpu.gl, program, plot, values, shot)?;
    }
    diagnostic::bind(gpu, program, shot, batch)?;
    match pass {
        Pass::Keep { resolved } => program.set("u_look_index", resolved as f32),
        Pass::Peel { behind, .. } => program.set_texture("u_peeled_depth", behind),
        Pass::Opaque | Pass::Blend => {}
    }
    Ok(())
}

pub fn state(shot: &Shot<'_>, batch: &Batch<'_>, pass: Pass<'_>) -> State {
    let drawable = batch.drawable;
    State {
        depth: if matches!(pass, Pass::Blend) { DepthTest::InFront } else { DepthTest::Less },
        blend: if matches!(pass, Pass::Blend) { Blend::Over } else { Blend::Replace },
        cull: batch.cull,
        scissor: if let Pass::Peel { within, .. } = pass { Some(within) } else { None },
        wireframe: drawable.style == Style::Wireframe,
        line_width: Some(shot.line_scale),
        push_back: lines::lie_on(drawable).then_some(shot.line_scale),
    }
}

/// Draws the batch's triangles with whatever program and state are set.
pub fn submit(gpu: &mut Gpu, shot: &Shot<'_>, batch: &Batch<'_>) -> Result<()> {
    let indices = gpu.buffer(batch.triangles)?;
    submit_indices(gpu, shot, batch, &indices, batch.range.clone())
}

fn submit_indices(
    gpu: &mut Gpu,
    shot: &Shot<'_>,
    batch: &Batch<'_>,
    indices: &Buffer,
    range: Range<usize>,
) -> Result<()> {
    let mesh = &batch.drawable.surface.model.mesh;
    let values = batch.plot().map(|(_, values)| values);
    let uses_uvs = batch.resolved.base.picture.is_some()
        || has_graticule(shot, batch)
        || shot.pane.diagnostic == Diagnostic::Checker;
    let positions = gpu.buffer(&mesh.positions)?;
    let normals =
        mesh.normals.as_ref().filter(|_| has_normals(shot, batch)).map(|array| gpu.buffer(array)).transpose()?;
    let uvs = mesh.uvs.as_ref().filter(|_| uses_uvs).map(|array| gpu.buffer(array)).transpose()?;
    let colors = batch.colors().map(|array| gpu.buffer(array)).transpose()?;
    let packed = values.map(|values| gpu.buffer(&values.packed)).transpose()?;
    let missing = values.and_then(|values| values.missing.as_ref()).map(|array| gpu.buffer(array)).transpose()?;
    fn floats(buffer: &Option<Arc<Buffer>>, count: i32) -> Option<Attribute<'_>> {
        buffer.as_deref().map(|buffer| Attribute::Floats(buffer, count))
    }
    let attributes = [
        Some(Attribute::Floats(&positions, 3)),
        floats(&normals, 3),
        floats(&uvs, 2),
        colors.as_deref().map(|buffer| Attribute::Bytes(buffer, 4)),
        floats(&packed, 1),
        missing.as_deref().map(|buffer| Attribute::Bytes(buffer, 1)),
    ];
    gpu.vertices.draw(Primitive::Triangles, &attributes, indices, range);
    gpu.triangles += batch.range.len();
    Ok(())
}

fn has_normals(shot: &Shot<'_>, batch: &Batch<'_>) -> bool {
    let is_flat = shot.pane.lighting.shading == Shading::Flat && batch.drawable.style != Style::Wireframe;
    batch.drawable.surface.model.mesh.normals.is_some() && !is_flat
}

pub fn has_graticule(shot: &Shot<'_>, batch: &Batch<'_>) -> bool {
    shot.stage.display.graticule && batch.drawable.shape == Some(ShapeKind::Sphere)
}

/// The alphas that this pass draws, unless it draws all. A hidden band's alpha is negative.
fn kept_alpha(batch: &Batch<'_>, pass: Pass<'_>) -> Option<Vec2> {
    let is_opaque_pass = matches!(pass, Pass::Opaque | Pass::Keep { .. });
    let (visible, any) = (0.5 / 255.0, 2.0);
    match batch.opacity() {
        Opacity::Opaque => batch::hides_bands(batch.drawable).then_some(Vec2::new(0.0, any)),
        Opacity::Cut(cutoff) => Some(Vec2::new(cutoff.max(0.0), any)),
        Opacity::Mixed if is_opaque_pass => Some(Vec2::new(OPAQUE_ALPHA, any)),
        Opacity::Mixed => Some(Vec2::new(visible, OPAQUE_ALPHA.next_down())),
        Opacity::Translucent => Some(Vec2::new(visible, any)),
    }
}
