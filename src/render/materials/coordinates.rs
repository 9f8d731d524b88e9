//! Where a texture unit's coordinates come from. Goes with coordinates.glsl.

use glam::{Affine2, DMat4, Vec2};

use super::overlay;
use crate::gl::Program;
use crate::render::pane_view::PaneView;
use crate::render::shaders::{Switch, Variant};
use crate::scene::{Interpolation, TexGen};
use crate::workspace::{Drawable, TextureSlot};

/// Rows are uploaded as they are stored, top first, so t runs against v.
pub fn st_from_uv(slot: &TextureSlot) -> Affine2 {
    Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y) * slot.texturing.picture_from_uv()
}

pub fn specialize(unit: usize, slot: &TextureSlot, has_normals: bool, variant: &mut Variant) {
    let mode: u32 = match slot.texturing.tex_gen {
        None => 0,
        Some(TexGen::ObjectLinear | TexGen::EyeLinear) => 1,
        Some(TexGen::SphereMap) if has_normals => 2,
        Some(TexGen::SphereMap) => 3,
        Some(TexGen::Map | TexGen::Decal) => overlay::mode(slot),
    };
    if slot.texturing.overlay.is_some() {
        variant.set(Switch::Overlaid, true);
    }
    variant.set_for_unit(Switch::TexGen, unit, mode);
    variant.set_for_unit(Switch::Affine, unit, slot.texturing.interpolation == Interpolation::Affine);
}

pub fn bind(program: &Program, unit: usize, slot: &TextureSlot, view: &PaneView<'_>, drawable: &Drawable) {
    program.set_at("u_st_from_uv", unit, glam::Mat3::from(st_from_uv(slot)));
    let planes_from_mesh = match slot.texturing.tex_gen {
        Some(TexGen::ObjectLinear) => DMat4::from_translation(drawable.surface.model.mesh.origin),
        Some(TexGen::EyeLinear) => view.eye_from_mesh(drawable),
        Some(TexGen::Map | TexGen::Decal) => return overlay::bind(program, unit, slot, view, drawable),
        Some(TexGen::SphereMap) | None => return,
    };
    let [s, t] = slot.texturing.planes.map(|plane| (planes_from_mesh.transpose() * plane).as_vec4());
    program.set_at("u_s_plane", unit, s);
    program.set_at("u_t_plane", unit, t);
}
