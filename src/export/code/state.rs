//! The OpenGL 1.x calls that give a surface its look. The Code pane shows them, and an exported program runs them.
//!
//! They start from OpenGL's defaults, and leave out switches that stay as they are.

use glam::{DVec3, Mat4, Vec2, Vec3, Vec4};

use super::Line;
use super::line::call;
use crate::base::Choice;
use crate::data::{Channels, Wrap};
use crate::render::unit_sampler;
use crate::scene::{Cull, Environment, Light, Shading, Space, Spot, Style, Texturing};
use crate::workspace::{Drawable, Pane, ResolvedMaterial, Stage};

/// OpenGL's name for a setting. Scene files use the same words.
fn constant(choice: impl Choice) -> String {
    format!("GL_{}", choice.key().to_uppercase())
}

fn opaque(color: Vec3) -> [f32; 4] {
    color.extend(1.0).to_array()
}

/// Needs the camera's matrix as `eye_from_world`, if a light is fixed to the world.
pub fn lights(pane: &Pane) -> Vec<Line> {
    let lighting = &pane.lighting;
    if !lighting.enabled {
        return vec![Line::comment("Lighting is off")];
    }
    let mut lines = vec![Line::comment("Lighting")];
    if lighting.shading != Shading::Vertex {
        lines.push(Line::comment("Drape lights each pixel here; these calls light each vertex"));
    }
    lines.extend([
        call!(glEnable, "GL_NORMALIZE"),
        call!(glLightModelfv, "GL_LIGHT_MODEL_AMBIENT", opaque(lighting.ambient.rgb())),
        call!(glLightModeli, "GL_LIGHT_MODEL_TWO_SIDE", if lighting.two_sided { "GL_TRUE" } else { "GL_FALSE" }),
    ]);
    lines.extend(pane.lights.iter().enumerate().flat_map(|(index, it)| light(index, it)));
    lines
}

fn light(index: usize, light: &Light) -> Vec<Line> {
    let (name, intensity) = (format!("GL_LIGHT{index}"), light.intensity as f32);
    let (whose, matrix) = match light.space {
        Space::Eye => ("the eye", call!(glLoadIdentity)),
        Space::World => ("the world", call!(glLoadMatrixf, "eye_from_world")),
    };
    let position = if light.is_directional() { light.position } else { light.position / light.position.w };
    let mut lines = vec![
        Line::default(),
        Line::comment(&format!("Light {}, fixed to {whose}", index + 1)),
        call!(glEnable, name),
        matrix,
        call!(glLightfv, name, "GL_POSITION", position.as_vec4().to_array()),
        call!(glLightfv, name, "GL_AMBIENT", opaque(light.ambient.rgb())),
        call!(glLightfv, name, "GL_DIFFUSE", rounded((light.diffuse.rgb() * intensity).extend(1.0))),
        call!(glLightfv, name, "GL_SPECULAR", rounded((light.specular.rgb() * intensity).extend(1.0))),
    ];
    if !light.is_directional() && light.attenuation != DVec3::X {
        let terms = ["CONSTANT", "LINEAR", "QUADRATIC"].into_iter().zip(light.attenuation.to_array());
        lines.extend(terms.map(|(term, value)| call!(glLightf, name, format!("GL_{term}_ATTENUATION"), value)));
    }
    if let Some(spot) = light.spot.filter(|spot| spot.cutoff != Spot::NO_CONE) {
        lines.extend([
            call!(glLightfv, name, "GL_SPOT_DIRECTION", spot.direction.as_vec3().to_array()),
            call!(glLightf, name, "GL_SPOT_CUTOFF", spot.cutoff),
            call!(glLightf, name, "GL_SPOT_EXPONENT", spot.exponent),
        ]);
    }
    lines
}

/// To four decimals, which is far finer than a pixel can show.
fn rounded(color: Vec4) -> [f32; 4] {
    ((color * 1e4).round() / 1e4).to_array()
}

pub fn material(pane: &Pane, drawable: &Drawable, resolved: &ResolvedMaterial) -> Vec<Line> {
    let (material, both) = (&resolved.material, "GL_FRONT_AND_BACK");
    let mut lines = vec![Line::comment(format!("Material {}", material.name).trim_end())];
    if pane.lighting.enabled && !material.unlit {
        let color = |name: &str, color: Vec4| call!(glMaterialfv, both, name, rounded(color));
        lines.extend([
            call!(glEnable, "GL_LIGHTING"),
            color("GL_AMBIENT", material.ambient.extend(1.0)),
            color("GL_DIFFUSE", material.diffuse),
            color("GL_SPECULAR", material.specular.extend(1.0)),
            color("GL_EMISSION", material.emission.extend(1.0)),
            call!(glMaterialf, both, "GL_SHININESS", material.shininess),
        ]);
    } else {
        lines.extend([call!(glDisable, "GL_LIGHTING"), call!(glColor4fv, rounded(material.diffuse))]);
    }
    lines.extend(culling(drawable));
    lines.extend((drawable.style == Style::Wireframe).then(|| call!(glPolygonMode, both, "GL_LINE")));
    lines
}

pub fn culling(drawable: &Drawable) -> Vec<Line> {
    match drawable.cull {
        Cull::None => Vec::new(),
        face => vec![call!(glEnable, "GL_CULL_FACE"), call!(glCullFace, constant(face))],
    }
}

/// The format of a picture's bytes.
pub fn format_of(channels: Channels) -> &'static str {
    match channels {
        Channels::Luminance => "GL_LUMINANCE",
        Channels::LuminanceAlpha => "GL_LUMINANCE_ALPHA",
        Channels::Rgb => "GL_RGB",
        Channels::Rgba => "GL_RGBA",
    }
}

/// The format to keep a picture in. OpenGL leaves decal undefined for luminance, which Drape treats as colour there.
pub fn internal_channels(channels: Channels, env: Environment) -> Channels {
    match (env, channels.has_alpha()) {
        (Environment::Decal, true) => Channels::Rgba,
        (Environment::Decal, false) => Channels::Rgb,
        _ => channels,
    }
}

/// `name` is the program's name for the texture object that holds the look's picture.
pub fn texture(stage: &Stage, resolved: &ResolvedMaterial, name: &str) -> Vec<Line> {
    let (Some(picture), texturing) = (&resolved.base.picture, &resolved.base.texturing) else { return Vec::new() };
    let (sampler, target, [width, height]) = (unit_sampler(&resolved.base, stage), "GL_TEXTURE_2D", picture.size());
    let file = texturing.source.as_ref().and_then(|source| source.name().file_name()).unwrap_or_default();
    let format = format_of(internal_channels(picture.channels(), texturing.env));
    let mut lines = vec![
        Line::default(),
        Line::comment(&format!("Texture {}: {width}×{height}, {format}", file.display())),
        call!(glEnable, target),
        call!(glBindTexture, target, name),
        call!(glTexParameteri, target, "GL_TEXTURE_MAG_FILTER", constant(sampler.mag_filter)),
        call!(glTexParameteri, target, "GL_TEXTURE_MIN_FILTER", constant(sampler.min_filter)),
        call!(glTexParameteri, target, "GL_TEXTURE_WRAP_S", constant(sampler.wrap[0])),
        call!(glTexParameteri, target, "GL_TEXTURE_WRAP_T", constant(sampler.wrap[1])),
    ];
    if sampler.wrap.contains(&Wrap::ClampToBorder) {
        let border = texturing.border_color.rgba();
        let is_grey = matches!(picture.channels(), Channels::Luminance | Channels::LuminanceAlpha);
        let border = if is_grey { Vec3::splat(border.x).extend(border.w) } else { border };
        lines.push(call!(glTexParameterfv, target, "GL_TEXTURE_BORDER_COLOR", rounded(border)));
    }
    if texturing.anisotropy >= 2.0 {
        lines.push(call!(glTexParameterf, target, "GL_TEXTURE_MAX_ANISOTROPY_EXT", texturing.anisotropy.floor()));
    }
    lines.push(call!(glTexEnvi, "GL_TEXTURE_ENV", "GL_TEXTURE_ENV_MODE", constant(texturing.env)));
    if texturing.env == Environment::Blend {
        lines.push(call!(glTexEnvfv, "GL_TEXTURE_ENV", "GL_TEXTURE_ENV_COLOR", rounded(texturing.env_color.rgba())));
    }
    lines.extend(texture_matrix(texturing));
    lines
}

fn texture_matrix(texturing: &Texturing) -> Vec<Line> {
    let (linear, offset) = (texturing.placement.matrix2, texturing.placement.translation);
    let mut moves = Vec::new();
    moves.extend((offset != Vec2::ZERO).then(|| call!(glTranslatef, offset.x, offset.y, 0.0)));
    if linear.x_axis.y != 0.0 || linear.y_axis.x != 0.0 {
        moves.push(call!(glMultMatrixf, Mat4::from_mat3(glam::Mat3::from_mat2(linear)).to_cols_array()));
    } else if linear != glam::Mat2::IDENTITY {
        moves.push(call!(glScalef, linear.x_axis.x, linear.y_axis.y, 1.0));
    }
    let [x, y] = texturing.flip.map(|is_flipped| if is_flipped { -1.0 } else { 1.0 });
    let about_middle = [
        texturing.flip.contains(&true).then(|| call!(glScalef, x, y, 1.0)),
        (texturing.rotation != 0.0).then(|| call!(glRotatef, -texturing.rotation, 0.0, 0.0, 1.0)),
    ];
    if about_middle.iter().any(Option::is_some) {
        moves.push(call!(glTranslatef, 0.5, 0.5, 0.0));
        moves.extend(about_middle.into_iter().flatten());
        moves.push(call!(glTranslatef, -0.5, -0.5, 0.0));
    }
    if !moves.is_empty() {
        moves.splice(..0, [call!(glMatrixMode, "GL_TEXTURE"), call!(glLoadIdentity)]);
        moves.push(call!(glMatrixMode, "GL_MODELVIEW"));
    }
    moves
}

/// `name` is the program's name for the texture object that holds the bands' colours.
pub fn contours(drawable: &Drawable, name: &str) -> Vec<Line> {
    let Some((plot, values)) = drawable.plot.as_ref().zip(drawable.values.as_ref()) else { return Vec::new() };
    let (target, count) = ("GL_TEXTURE_2D", plot.bands.colors.len());
    vec![
        Line::default(),
        Line::comment(&format!("Contours of {}: {count} bands in a row of texels", values.scalars.title)),
        call!(glActiveTexture, "GL_TEXTURE1"),
        call!(glEnable, target),
        call!(glBindTexture, target, name),
        call!(glTexParameteri, target, "GL_TEXTURE_MAG_FILTER", "GL_NEAREST"),
        call!(glTexParameteri, target, "GL_TEXTURE_MIN_FILTER", "GL_NEAREST"),
        call!(glTexParameteri, target, "GL_TEXTURE_WRAP_S", "GL_CLAMP_TO_EDGE"),
        call!(glTexEnvi, "GL_TEXTURE_ENV", "GL_TEXTURE_ENV_MODE", "GL_MODULATE"),
        call!(glActiveTexture, "GL_TEXTURE0"),
    ]
}
