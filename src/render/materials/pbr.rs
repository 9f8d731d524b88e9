//! Physically based shading as switches and uniforms. Goes with pbr.glsl and brdf.glsl.

use glam::{Vec3, Vec4};

use super::environment;
use crate::base::color::to_linear;
use crate::data::{MapKind, PbrFactors};
use crate::gl::Program;
use crate::render::batch::Batch;
use crate::render::pane_view::PaneView;
use crate::render::shaders::{Switch, Variant};
use crate::scene::{Diagnostic, Environment};
use crate::workspace::{MapSlot, ResolvedPbr, TextureSlot};

/// A switch has four bits for each unit, so there can be no more. The maps that matter least give way.
pub const MAX_UNITS: usize = 8;

/// The batch's physically based material, if that is how it is drawn.
///
/// Bands must match their legend, so they keep classic shading. So does all that is lit at vertices.
pub fn of<'a>(view: &PaneView<'_>, batch: &Batch<'a>) -> Option<&'a ResolvedPbr> {
    let (pbr, lighting) = (batch.resolved.pbr.as_ref()?, &view.pane.lighting);
    let is_per_pixel = !(lighting.enabled && lighting.shading.is_at_vertices()) || pbr.shown.is_some();
    (batch.is_triangles() && batch.plot().is_none() && batch.diagnostic(view) == Diagnostic::None && is_per_pixel)
        .then_some(pbr)
}

/// The map that shows in place of the shaded surface. Without light, a black surface shows its emissive map.
pub fn shown_map(view: &PaneView<'_>, batch: &Batch<'_>, pbr: &ResolvedPbr) -> Option<MapKind> {
    let is_black = batch.material(view).diffuse.truncate() == Vec3::ZERO && batch.units().next().is_none();
    pbr.shown.or(pbr.map(MapKind::Emissive).filter(|_| is_black && !batch.is_lit(view)).map(|map| map.kind))
}

/// The maps that are sampled, each with its texture unit. Those that sample one picture alike share a unit.
pub fn maps<'a>(view: &PaneView<'_>, batch: &Batch<'a>) -> Vec<(usize, &'a MapSlot)> {
    let Some(pbr) = of(view, batch) else { return Vec::new() };
    let shown = shown_map(view, batch, pbr);
    let matters = |map: &&MapSlot| match shown {
        Some(kind) => kind == map.kind,
        None => batch.is_lit(view) && (map.kind != MapKind::Normal || batch.mesh().tangents.is_some()),
    };
    let (mut maps, mut next) = (Vec::<(usize, &MapSlot)>::new(), batch.units().count());
    for map in pbr.maps.iter().filter(matters) {
        let alike = maps.iter().find(|(_, it)| it.slot == map.slot && it.uses_second_uvs == map.uses_second_uvs);
        let unit = alike.map_or(next, |&(unit, _)| unit);
        if unit < MAX_UNITS {
            next = next.max(unit + 1);
            maps.push((unit, map));
        }
    }
    maps
}

/// Every texture unit that is on, in order: the layers and then the maps. Each says whether it takes the second uv.
pub fn all_units<'a>(view: &PaneView<'_>, batch: &Batch<'a>) -> Vec<(&'a TextureSlot, bool)> {
    let mut units: Vec<_> = batch.units().map(|slot| (slot, false)).collect();
    for (unit, map) in maps(view, batch) {
        units.extend((unit == units.len()).then_some((&map.slot, map.uses_second_uvs)));
    }
    units
}

/// Whether the base colour is more than a factor times one picture.
pub fn is_layered(batch: &Batch<'_>) -> bool {
    let modulates =
        |slot: &TextureSlot| slot.texturing.env == Environment::Modulate && !environment::uses_combiner(slot);
    batch.resolved.units().any(|(number, slot, _)| number > 0 || !modulates(slot) || slot.texturing.tex_gen.is_some())
}

/// Whether the scene's lights add to the environment.
pub fn has_lights(view: &PaneView<'_>, pbr: &ResolvedPbr) -> bool {
    view.pane.lighting.environment.with_lights.unwrap_or(pbr.environment.is_none())
}

pub fn specialize(view: &PaneView<'_>, batch: &Batch<'_>, pbr: &ResolvedPbr, variant: &mut Variant) {
    let (maps, shown) = (maps(view, batch), shown_map(view, batch, pbr));
    variant.set(Switch::Pbr, true);
    variant.set(Switch::Layered, is_layered(batch));
    variant.set(Switch::Glossiness, pbr.factors.is_glossiness);
    variant.set(Switch::ShownMap, shown.map_or(0, |kind| kind as u32 + 1));
    variant.set(Switch::MapUnits, (all_units(view, batch).len() - batch.units().count()) as u32);
    for (unit, map) in maps {
        variant.set_for_unit(Switch::MapUnit, map.kind as usize, unit as u32 + 1);
    }
    if batch.is_lit(view) && shown.is_none() {
        if has_lights(view, pbr) {
            view.lights.specialize(true, variant);
        }
        variant.set(Switch::Lit, true);
        variant.set(Switch::LocalViewer, view.is_perspective());
    }
}

pub fn bind(program: &Program, view: &PaneView<'_>, batch: &Batch<'_>, pbr: &ResolvedPbr) {
    let PbrFactors { metallic, roughness, emission, normal_scale, occlusion_strength, .. } = pbr.factors;
    view.lights.in_linear_light().bind(program, None);
    program.set("u_base_color", to_linear(batch.material(view).diffuse));
    program.set("u_finish", Vec3::new(metallic, roughness, occlusion_strength));
    program.set("u_emission", emission);
    let head_on = pbr.factors.specular_color * PbrFactors::DIELECTRIC_REFLECTANCE;
    program.set("u_reflectance", head_on.extend(pbr.factors.specular_weight));
    program.set("u_normal_matrix", Vec4::from(pbr.normal_turn.to_cols_array()) * normal_scale.clamp(-1e6, 1e6));
    // A facet's normal follows its winding, which a mirror reverses too.
    let is_mirrored = batch.has_normals(view) && batch.drawable.world_from_object.matrix3.determinant() < 0.0;
    program.set("u_handedness", if is_mirrored { -1.0_f32 } else { 1.0 });
}
