//! `glLight`, `glLightModel` and `glFog`.

use glam::DVec3;

use super::{constant, spaced};
use crate::export::code::Line;
use crate::export::code::line::{call, color};
use crate::scene::{FogMode, Light, Shading, Space, Spot};
use crate::workspace::Pane;

/// They run while the modelview matrix is the camera's. The program's world has its zero at `origin`.
pub fn lights(pane: &Pane, origin: DVec3) -> Vec<Line> {
    let lighting = &pane.lighting;
    let mut model = vec![
        Line::comment(if lighting.enabled { "Lighting" } else { "Lighting is off" }),
        call!(glEnable, "GL_NORMALIZE"),
    ];
    model.extend((lighting.shading == Shading::LastVertex).then(|| call!(glShadeModel, "GL_FLAT")));
    if !lighting.enabled {
        return model;
    }
    if !lighting.shading.is_at_vertices() {
        model.push(Line::comment("Drape lights each pixel here; these calls light each vertex"));
    }
    model.push(call!(glLightModelfv, "GL_LIGHT_MODEL_AMBIENT", color(lighting.ambient.rgb().extend(1.0))));
    let switches = [
        (lighting.two_sided, "GL_LIGHT_MODEL_TWO_SIDE", "GL_TRUE"),
        (lighting.local_viewer, "GL_LIGHT_MODEL_LOCAL_VIEWER", "GL_TRUE"),
        (lighting.separate_specular, "GL_LIGHT_MODEL_COLOR_CONTROL", "GL_SEPARATE_SPECULAR_COLOR"),
    ];
    model.extend(
        switches.into_iter().filter(|switch| switch.0).map(|(_, name, value)| call!(glLightModeli, name, value)),
    );
    spaced([model].into_iter().chain(pane.lights.iter().enumerate().map(|(index, it)| light(index, it, origin))))
}

fn light(index: usize, light: &Light, origin: DVec3) -> Vec<Line> {
    let (name, intensity) = (format!("GL_LIGHT{index}"), light.intensity as f32);
    let (whose, origin) = if light.space == Space::Eye { ("eye", DVec3::ZERO) } else { ("world", origin) };
    let heading = Line::comment(&format!("Light {}, fixed to the {whose}", index + 1));
    if !light.enabled {
        return vec![heading, call!(glDisable, name)];
    }
    let position =
        if light.is_directional() { light.position } else { light.position / light.position.w - origin.extend(0.0) };
    let spot = light.spot.filter(|spot| spot.cutoff != Spot::NO_CONE);
    // OpenGL transforms these two by the modelview matrix of the moment.
    let mut placed = vec![call!(glLightfv, name, "GL_POSITION", position.as_vec4())];
    placed.extend(spot.map(|spot| call!(glLightfv, name, "GL_SPOT_DIRECTION", spot.direction.as_vec3().extend(0.0))));
    if light.space == Space::Eye {
        placed = [vec![call!(glPushMatrix), call!(glLoadIdentity)], placed, vec![call!(glPopMatrix)]].concat();
    }
    let mut lines = [vec![heading, call!(glEnable, name)], placed].concat();
    lines.extend([
        call!(glLightfv, name, "GL_AMBIENT", color(light.ambient.rgb().extend(1.0))),
        call!(glLightfv, name, "GL_DIFFUSE", color((light.diffuse.rgb() * intensity).extend(1.0))),
        call!(glLightfv, name, "GL_SPECULAR", color((light.specular.rgb() * intensity).extend(1.0))),
    ]);
    if !light.is_directional() && light.attenuation != DVec3::X {
        let terms = ["CONSTANT", "LINEAR", "QUADRATIC"].into_iter().zip(light.attenuation.to_array());
        lines.extend(terms.map(|(term, value)| call!(glLightf, name, format!("GL_{term}_ATTENUATION"), value)));
    }
    if let Some(Spot { cutoff, exponent, .. }) = spot {
        lines.extend([
            call!(glLightf, name, "GL_SPOT_CUTOFF", cutoff),
            call!(glLightf, name, "GL_SPOT_EXPONENT", exponent),
        ]);
    }
    lines
}

pub fn fog(pane: &Pane) -> Vec<Line> {
    let Some(fog) = pane.fog else { return Vec::new() };
    let mut lines =
        vec![Line::comment("Fog"), call!(glEnable, "GL_FOG"), call!(glFogi, "GL_FOG_MODE", constant(fog.mode))];
    lines.extend(fog.color.map(|it| call!(glFogfv, "GL_FOG_COLOR", color(it.rgba()))));
    match fog.mode {
        FogMode::Linear => {
            lines.extend([call!(glFogf, "GL_FOG_START", fog.start), call!(glFogf, "GL_FOG_END", fog.end)])
        }
        FogMode::Exp | FogMode::Exp2 => lines.push(call!(glFogf, "GL_FOG_DENSITY", fog.density)),
    }
    lines
}
