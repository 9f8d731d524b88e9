//! From a batch's material and the pane's state to the switches and uniforms of its shaders.

pub mod bands;
pub mod coordinates;
pub mod diagnostic;
pub mod environment;
pub mod fog;
pub mod overlay;
pub mod pbr;
pub mod streaks;
mod surroundings;
pub mod textures;

use glam::{DMat3, Vec3};

use self::bands::BandTables;
use self::surroundings::Surroundings;
use self::textures::Textures;
use super::batch::{Batch, Pass};
use super::lights;
use super::pane_view::PaneView;
use super::shaders::{Switch, Variant};
use crate::base::Result;
use crate::filters::normal_matrix;
use crate::gl::{Face, Gl, Program, Texture};
use crate::scene::{BlendFunction, ColorMaterial, Diagnostic, Shading};

const GRATICULE_DEGREES: f32 = 15.0;

/// What materials keep on the GPU.
#[derive(Default)]
pub struct Materials {
    pub textures: Textures,
    pub band_tables: BandTables,
    surroundings: Surroundings,
    /// The labels of the checker, once it has been drawn.
    glyphs: Option<Texture>,
}

pub fn specialize(view: &PaneView<'_>, batch: &Batch<'_>, pass: Pass<'_>, variant: &mut Variant) {
    let (lighting, is_shaded) = (&view.pane.lighting, matches!(pass, Pass::Opaque | Pass::Blend | Pass::Peel { .. }));
    // A diagnostic view lights itself, from normals that are not turned toward the eye.
    let is_plain = batch.diagnostic(view) == Diagnostic::None;
    let physical = pbr::of(view, batch);
    // The G-buffer is lit later, so that changing the lights compiles nothing for it.
    if let Some(physical) = physical {
        pbr::specialize(view, batch, physical, variant);
    } else if batch.is_lit(view) && is_shaded {
        let material = batch.material(view);
        view.lights.specialize(lights::is_shiny(&material), variant);
        variant.set(Switch::Emissive, material.emission != Vec3::ZERO);
        variant.set(Switch::LitAtVertices, lighting.shading.is_at_vertices() && batch.is_triangles() && is_plain);
        variant.set(Switch::SeparateSpecular, lighting.separate_specular && is_plain);
    }
    variant.set(Switch::FlatColors, lighting.shading == Shading::LastVertex && batch.is_triangles());
    // With back faces culled, this only spares the shader a test.
    variant.set(Switch::TwoSided, lighting.two_sided && batch.cull != Some(Face::Back) && is_plain);
    variant.set(Switch::Tints, tinted_terms(batch.color_material(view)));
    for (unit, (slot, uses_second_uvs)) in pbr::all_units(view, batch).into_iter().enumerate() {
        variant.set_for_unit(Switch::SecondUv, unit, uses_second_uvs);
        textures::specialize(unit, slot, view, variant);
        coordinates::specialize(unit, slot, batch.has_normals(view), variant);
        variant.set_for_unit(Switch::Environment, unit, environment::number(slot));
    }
    variant.set(Switch::LevelPerQuad, view.is_draft && is_shaded);
    if let Some((plot, values)) = batch.plot() {
        BandTables::specialize(plot, values, view, batch.is_triangles(), variant);
    }
    diagnostic::specialize(view, batch, variant);
    if is_shaded {
        variant.set(Switch::Streaked, batch.has_flow_texture(view));
        fog::specialize(view, variant);
    }
    variant.set(Switch::Discards, batch.kept_alpha(pass).is_some());
    if matches!(pass, Pass::Blend | Pass::Peel { .. }) {
        variant.set(Switch::Blends, output_form(batch.blend_function()));
    }
    variant.set(Switch::Peels, matches!(pass, Pass::Peel { .. }));
    variant.set(Switch::GBuffer, matches!(pass, Pass::GBuffer { .. }));
    variant.set(Switch::FlowDirections, matches!(pass, Pass::FlowDirections { .. }));
}

/// The bits of `TINTS` in lighting.glsl.
pub fn tinted_terms(mode: ColorMaterial) -> u32 {
    match mode {
        ColorMaterial::Off => 0,
        ColorMaterial::Ambient => 1,
        ColorMaterial::Diffuse => 2,
        ColorMaterial::Multiply | ColorMaterial::AmbientAndDiffuse => 3,
        ColorMaterial::Specular => 4,
        ColorMaterial::Emission => 8,
    }
}

/// The value of `BLENDS` in output.glsl.
fn output_form(function: BlendFunction) -> u32 {
    match function {
        BlendFunction::Alpha | BlendFunction::Off => 1,
        BlendFunction::Premultiplied => 2,
        BlendFunction::Additive => 3,
        BlendFunction::Add | BlendFunction::Multiply | BlendFunction::Screen => 4,
    }
}

impl Materials {
    /// Frees the copies of what the workspace has let go of.
    pub fn sweep(&mut self) {
        self.textures.sweep();
        self.surroundings.0.sweep();
    }

    /// Sets every uniform and texture of the bound `program` that the batch and the pass decide.
    pub fn bind(
        &mut self,
        gl: &Gl,
        program: &Program,
        view: &PaneView<'_>,
        batch: &Batch<'_>,
        pass: Pass<'_>,
    ) -> Result<()> {
        bind_matrices(program, view, batch);
        program.set("u_graticule", Vec3::new(GRATICULE_DEGREES / 360.0, GRATICULE_DEGREES / 180.0, view.line_scale));
        program.set("u_kept_alpha", batch.kept_alpha(pass).unwrap_or_default());
        match pbr::of(view, batch) {
            Some(physical) => {
                pbr::bind(program, view, batch, physical);
                self.surroundings.bind(gl, program, view, physical)?;
            }
            None => {
                view.lights.bind(program, Some(&batch.material(view)));
                overlay::bind_lights(program, view, batch);
            }
        }
        let units = pbr::all_units(view, batch);
        for (unit, &(slot, _)) in units.iter().enumerate() {
            let copy = units[..unit].iter().filter(|(earlier, _)| earlier.picture == slot.picture).count();
            self.textures.bind(gl, program, [unit, copy], slot, view)?;
            coordinates::bind(program, unit, slot, view, batch.drawable);
            environment::bind(program, unit, slot);
        }
        if let Some((plot, values)) = batch.plot() {
            self.band_tables.bind(gl, program, plot, values, view)?;
        }
        diagnostic::bind(gl, &mut self.glyphs, program, view, batch)?;
        fog::bind(program, view);
        let flow = batch.drawable.flow_texture.as_ref();
        program.set("u_streak_contrast", flow.map_or(0.0, |flow| flow.contrast as f32));
        match pass {
            Pass::GBuffer { row } => program.set("u_material_index", row as f32),
            Pass::Peel { behind, .. } => program.set_texture("u_peeled_depth", behind),
            Pass::FlowDirections { longest } => {
                program.set("u_streak_share", flow.map_or(0.0, |flow| (flow.length / longest) as f32));
                program.set("u_perspective", f32::from(view.is_perspective()));
            }
            Pass::Opaque | Pass::Blend => {}
        }
        Ok(())
    }
}

pub fn bind_matrices(program: &Program, view: &PaneView<'_>, batch: &Batch<'_>) {
    let eye_from_mesh = view.eye_from_mesh(batch.drawable);
    program.set("u_clip_from_mesh", (view.clip_from_eye * eye_from_mesh).as_mat4());
    program.set("u_eye_from_mesh", eye_from_mesh.as_mat4());
    program.set("u_eye_from_normal", normal_matrix(DMat3::from_mat4(eye_from_mesh)).as_mat3());
    program.set("u_supersampling", view.supersampling as f32);
}
