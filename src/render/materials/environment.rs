//! A texture unit's environment as uniforms. Goes with environment.glsl and combine.glsl.

use glam::{Mat4, Vec3, Vec4};

use crate::gl::Program;
use crate::scene::{BaseFormat, CombineFunction, CombineInput, CombineSource, Environment};
use crate::workspace::TextureSlot;

/// Whether the unit needs the general combiner, which costs more than the shader of one older mode.
pub fn uses_combiner(slot: &TextureSlot) -> bool {
    let own_format = slot.picture.as_ref().map(|picture| BaseFormat::from(picture.channels()));
    own_format.is_some_and(|own| slot.texturing.env == Environment::Combine || slot.format() != own)
}

/// The unit's mode as environment.glsl numbers it. One without a picture modulates by white.
pub fn number(slot: &TextureSlot) -> u32 {
    match slot.texturing.env {
        _ if slot.picture.is_none() => 1,
        _ if uses_combiner(slot) => 6,
        Environment::Replace if slot.format().has_alpha() => 0,
        Environment::Modulate => 1,
        Environment::Decal => 2,
        Environment::Blend => 3,
        Environment::Add => 4,
        Environment::Replace => 5,
        Environment::Combine => 6,
    }
}

pub fn bind(program: &Program, unit: usize, slot: &TextureSlot) {
    program.set_at("u_env_color", unit, slot.texturing.env_color.rgba().saturate());
    if !uses_combiner(slot) {
        return;
    }
    let (combine, format) = (slot.combiner(), slot.format());
    program.set_at("u_combine_rgb", unit, codes(combine.rgb, combine.rgb_sources));
    program.set_at("u_combine_alpha", unit, codes(combine.alpha, combine.alpha_sources));
    program.set_at("u_combine_scale", unit, Vec3::splat(combine.rgb_scale as f32).extend(combine.alpha_scale as f32));
    let offset = format.source_color(Vec4::ZERO);
    let [red, green, blue, alpha] = Vec4::AXES.map(|channel| format.source_color(channel) - offset);
    program.set_at("u_format_matrix", unit, Mat4::from_cols(red, green, blue, alpha));
    program.set_at("u_format_offset", unit, offset);
}

fn codes(function: CombineFunction, sources: [CombineSource; 3]) -> Vec4 {
    let code = |source: CombineSource| {
        let input = match source.input {
            CombineInput::Texture => 0,
            CombineInput::Previous => 1,
            CombineInput::Primary => 2,
            CombineInput::Constant => 3,
        };
        f32::from(input + 4 * u8::from(source.alpha) + 8 * u8::from(source.one_minus))
    };
    Vec3::from(sources.map(code)).extend(match function {
        CombineFunction::Replace => 0.0,
        CombineFunction::Modulate => 1.0,
        CombineFunction::Add => 2.0,
        CombineFunction::AddSigned => 3.0,
        CombineFunction::Interpolate => 4.0,
        CombineFunction::Subtract => 5.0,
        CombineFunction::Dot3Rgb => 6.0,
    })
}
