//! Fog as uniforms. Goes with fog.glsl.

use glam::DVec3;

use crate::gl::Program;
use crate::render::pane_view::PaneView;
use crate::render::shaders::{Switch, Variant};
use crate::scene::FogMode;

pub fn specialize(view: &PaneView<'_>, variant: &mut Variant) {
    let number = view.fog().map_or(0u32, |fog| match fog.mode {
        FogMode::Linear => 1,
        FogMode::Exp => 2,
        FogMode::Exp2 => 3,
    });
    variant.set(Switch::Fog, number);
}

pub fn bind(program: &Program, view: &PaneView<'_>) {
    let Some(fog) = view.fog() else { return };
    program.set("u_fog_color", fog.color.unwrap_or(view.stage.background).rgb().saturate());
    program.set("u_fog", DVec3::new(fog.end, (fog.end - fog.start).recip(), fog.density).as_vec3());
}
