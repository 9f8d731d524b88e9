//! One texture unit: its sampling, environment and coordinates.

use glam::{Mat2, Vec2};

use super::constant;
use crate::data::Wrap;
use crate::export::code::Line;
use crate::export::code::line::{call, color};
use crate::render::unit_sampler;
use crate::scene::{BaseFormat, Combine, CombineInput, Environment, Interpolation, TexGen, Texturing};
use crate::workspace::{Drawable, ResolvedMaterial, Stage, TextureSlot};

const ENV: &str = "GL_TEXTURE_ENV";

/// The calls for the unit `number`, whose texture object the program calls `name`.
pub fn unit(stage: &Stage, drawable: &Drawable, resolved: &ResolvedMaterial, number: usize, name: &str) -> Vec<Line> {
    let Some((_, slot, picture)) = resolved.units().find(|unit| unit.0 == number) else { return Vec::new() };
    let (texturing, target, [width, height]) = (&slot.texturing, "GL_TEXTURE_2D", picture.size());
    let sampler = unit_sampler(slot, stage);
    let file = texturing.source.as_ref().and_then(|source| source.name().file_name()).unwrap_or_default();
    let mut lines =
        vec![Line::comment(&format!("Texture {}: {width}×{height}, {}", file.display(), constant(slot.format())))];
    lines.extend((!resolved.layers.is_empty()).then(|| call!(glActiveTexture, format!("GL_TEXTURE{number}"))));
    lines.extend([
        call!(glEnable, target),
        call!(glBindTexture, target, name),
        call!(glTexParameteri, target, "GL_TEXTURE_MAG_FILTER", constant(sampler.mag_filter)),
        call!(glTexParameteri, target, "GL_TEXTURE_MIN_FILTER", constant(sampler.min_filter)),
        call!(glTexParameteri, target, "GL_TEXTURE_WRAP_S", constant(sampler.wrap[0])),
        call!(glTexParameteri, target, "GL_TEXTURE_WRAP_T", constant(sampler.wrap[1])),
    ]);
    if sampler.wrap.contains(&Wrap::ClampToBorder) {
        lines.push(call!(glTexParameterfv, target, "GL_TEXTURE_BORDER_COLOR", color(texturing.border_color.rgba())));
    }
    if texturing.lod_bias != 0.0 {
        lines.push(call!(glTexParameterf, target, "GL_TEXTURE_LOD_BIAS", texturing.lod_bias));
    }
    if texturing.anisotropy >= 2.0 {
        lines.push(call!(glTexParameterf, target, "GL_TEXTURE_MAX_ANISOTROPY_EXT", texturing.anisotropy.floor()));
    }
    lines.extend(environment(slot));
    lines.extend(generation(texturing, drawable));
    if texturing.interpolation == Interpolation::Affine {
        lines.extend([
            call!(glHint, "GL_PERSPECTIVE_CORRECTION_HINT", "GL_FASTEST"),
            Line::comment("Today's drivers ignore that hint, so the program undoes the correction itself"),
            call!(interpolate_affinely, format!("GL_TEXTURE{number}")),
        ]);
    }
    lines.extend(texture_matrix(texturing));
    lines
}

fn environment(slot: &TextureSlot) -> Vec<Line> {
    let (env, combiner) = (slot.texturing.env, slot.combiner());
    let is_undefined = env == Environment::Decal && !matches!(slot.format(), BaseFormat::Rgb | BaseFormat::Rgba);
    let mode = if is_undefined { Environment::Combine } else { env };
    let mut lines: Vec<_> = is_undefined
        .then(|| Line::comment("GL_DECAL is undefined for this format, so a combiner does its work"))
        .into_iter()
        .collect();
    lines.push(call!(glTexEnvi, ENV, "GL_TEXTURE_ENV_MODE", constant(mode)));
    if mode == Environment::Combine {
        lines.extend(combine(&combiner));
    }
    if combiner.reads(CombineInput::Constant) {
        lines.push(call!(glTexEnvfv, ENV, "GL_TEXTURE_ENV_COLOR", color(slot.texturing.env_color.rgba())));
    }
    lines
}

fn combine(combine: &Combine) -> Vec<Line> {
    let halves = [
        ("RGB", combine.rgb, combine.rgb_sources, combine.rgb_scale),
        ("ALPHA", combine.alpha, combine.alpha_sources, combine.alpha_scale),
    ];
    let mut lines = Vec::new();
    for (part, function, sources, scale) in halves {
        lines.push(call!(glTexEnvi, ENV, format!("GL_COMBINE_{part}"), constant(function)));
        for (index, source) in sources.into_iter().enumerate().take(function.argument_count()) {
            let input =
                if source.input == CombineInput::Primary { "GL_PRIMARY_COLOR".into() } else { constant(source.input) };
            let before = if source.one_minus { "ONE_MINUS_" } else { "" };
            let channel = if source.alpha || part == "ALPHA" { "ALPHA" } else { "COLOR" };
            lines.push(call!(glTexEnvi, ENV, format!("GL_SRC{index}_{part}"), input));
            lines.push(call!(glTexEnvi, ENV, format!("GL_OPERAND{index}_{part}"), format!("GL_{before}SRC_{channel}")));
        }
        lines.extend((scale != 1.0).then(|| call!(glTexEnvf, ENV, format!("GL_{part}_SCALE"), scale)));
    }
    lines
}

fn generation(texturing: &Texturing, drawable: &Drawable) -> Vec<Line> {
    let Some(mode) = texturing.tex_gen else { return Vec::new() };
    let (axes, origin) = (["S", "T"], drawable.surface.model.mesh.origin.extend(1.0));
    let mut lines = Vec::new();
    for axis in axes {
        lines.push(call!(glEnable, format!("GL_TEXTURE_GEN_{axis}")));
        lines.push(call!(glTexGeni, format!("GL_{axis}"), "GL_TEXTURE_GEN_MODE", constant(mode)));
    }
    let planes = |name: &'static str, planes: [glam::DVec4; 2]| {
        axes.into_iter()
            .zip(planes)
            .map(move |(axis, plane)| call!(glTexGenfv, format!("GL_{axis}"), name, plane.as_vec4()))
    };
    match mode {
        // The program's vertices are offsets from the mesh's origin.
        TexGen::ObjectLinear => {
            lines.extend(planes("GL_OBJECT_PLANE", texturing.planes.map(|it| it.with_w(it.dot(origin)))))
        }
        TexGen::EyeLinear => {
            lines.extend([call!(glPushMatrix), call!(glLoadIdentity)]);
            lines.extend(planes("GL_EYE_PLANE", texturing.planes));
            lines.push(call!(glPopMatrix));
        }
        TexGen::SphereMap | TexGen::Map | TexGen::Decal => {}
    }
    lines
}

/// Any linear map as a turn, a scaling and another turn, from left to right. The angles are in degrees.
fn turn_scale_turn(linear: Mat2) -> (f32, Vec2, f32) {
    let ([a, c], [b, d]) = (linear.x_axis.to_array(), linear.y_axis.to_array());
    if b == 0.0 && c == 0.0 {
        return (0.0, Vec2::new(a, d), 0.0);
    }
    // It is the sum of a turn and a reflection, each with a scale of its own.
    let (turning, reflecting) = (Vec2::new(a + d, c - b) / 2.0, Vec2::new(a - d, c + b) / 2.0);
    let [sum, difference] = [turning.to_angle(), reflecting.to_angle()].map(f32::to_degrees);
    let scale = Vec2::new(turning.length() + reflecting.length(), turning.length() - reflecting.length());
    ((sum + difference) / 2.0, scale, (sum - difference) / 2.0)
}

fn texture_matrix(texturing: &Texturing) -> Vec<Line> {
    let turn = |degrees: f32| (degrees != 0.0).then(|| call!(glRotatef, degrees, 0.0, 0.0, 1.0));
    let stretch = |scale: Vec2| (scale != Vec2::ONE).then(|| call!(glScalef, scale.x, scale.y, 1.0));
    let slide = |step: Vec2| (step != Vec2::ZERO).then(|| call!(glTranslatef, step.x, step.y, 0.0));
    let (last, scale, first) = turn_scale_turn(texturing.placement.matrix2);
    let mut moves = vec![slide(texturing.placement.translation), turn(last), stretch(scale), turn(first)];
    let mirror = stretch(texturing.flip.map(|is_flipped| if is_flipped { -1.0 } else { 1.0 }).into());
    let rotation = turn(-texturing.rotation as f32);
    if mirror.is_some() || rotation.is_some() {
        moves.extend([slide(Vec2::splat(0.5)), mirror, rotation, slide(Vec2::splat(-0.5))]);
    }
    let mut moves: Vec<_> = moves.into_iter().flatten().collect();
    if !moves.is_empty() {
        moves.splice(..0, [call!(glMatrixMode, "GL_TEXTURE"), call!(glLoadIdentity)]);
        moves.push(call!(glMatrixMode, "GL_MODELVIEW"));
    }
    moves
}

/// The unit after the pictures. `name` is the program's name for the texture object that holds the bands' colours.
pub fn contours(drawable: &Drawable, resolved: &ResolvedMaterial, name: &str) -> Vec<Line> {
    let Some((plot, values)) = drawable.plot.as_ref().zip(drawable.values.as_ref()) else { return Vec::new() };
    // The colour of missing values takes a second row.
    let target = if values.missing.is_some() { "GL_TEXTURE_2D" } else { "GL_TEXTURE_1D" };
    let unit = format!("GL_TEXTURE{}", resolved.units().last().map_or(0, |unit| unit.0 + 1));
    vec![
        Line::comment(&format!(
            "Contours of {}: {} bands in a row of texels",
            values.scalars.title,
            plot.bands.colors.len()
        )),
        call!(glActiveTexture, unit),
        call!(glEnable, target),
        call!(glBindTexture, target, name),
        call!(glTexParameteri, target, "GL_TEXTURE_MAG_FILTER", "GL_NEAREST"),
        call!(glTexParameteri, target, "GL_TEXTURE_MIN_FILTER", "GL_NEAREST"),
        call!(glTexParameteri, target, "GL_TEXTURE_WRAP_S", "GL_CLAMP_TO_EDGE"),
        call!(glTexEnvi, ENV, "GL_TEXTURE_ENV_MODE", "GL_MODULATE"),
        Line::comment("Each vertex gives its value as this unit's coordinate"),
        call!(send_values_to, unit),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_and_a_scaling_make_up_any_texture_transform() {
        let mut rng = fastrand::Rng::with_seed(4);
        for _ in 0..100 {
            let linear = Mat2::from_cols_array(&[(); 4].map(|()| 4.0 * rng.f32() - 2.0));
            let (last, scale, first) = turn_scale_turn(linear);
            let made = Mat2::from_scale_angle(scale, last.to_radians()) * Mat2::from_angle(first.to_radians());
            assert!(made.abs_diff_eq(linear, 1e-5), "{linear} {made}");
        }
    }
}
