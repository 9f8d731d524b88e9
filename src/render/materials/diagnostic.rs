//! The diagnostic views on the GPU. Goes with diagnostic.glsl.

use glam::{Mat3, UVec2, Vec2, Vec4};

use super::textures;
use crate::analysis::Rgb8;
use crate::base::Result;
use crate::data::{Channels, MinFilter, Sampler, Wrap};
use crate::gl::{Format, Gl, Program, Texture};
use crate::render::batch::Batch;
use crate::render::pane_view::PaneView;
use crate::render::shaders::{Switch, Variant};
use crate::scene::{Color, Diagnostic};
use crate::workspace::Sight;
use crate::workspace::diagnostic_colors::{BACK_COLOR, COLUMN_COLORS, FRONT_COLOR, PLAIN_COLOR};

/// Enough to show the shape, and little enough that colours are still matched with the legend.
const SHADING: f32 = 0.42;

/// A to H and 1 to 8, as strokes through points that are each an x from 0 to 4 and a y from 0 to 6.
const GLYPHS: [&[&str]; 16] = [
    &["00 26 40", "12 32"],
    &["33 44 45 36 06 00 30 41 42 33 03"],
    &["45 36 16 05 01 10 30 41"],
    &["00 06 26 44 42 20 00"],
    &["46 06 00 40", "03 33"],
    &["46 06 00", "03 33"],
    &["45 36 16 05 01 10 30 41 43 23"],
    &["00 06", "40 46", "03 43"],
    &["15 26 20", "10 30"],
    &["05 16 36 45 44 00 40"],
    &["05 16 36 45 44 33 23", "33 42 41 30 10 01"],
    &["30 36 02 42"],
    &["46 06 04 34 43 41 30 10 01"],
    &["36 26 04 01 10 30 41 42 33 03"],
    &["06 46 10"],
    &["13 04 05 16 36 45 44 33 13 02 01 10 30 41 42 33"],
];
/// A glyph's box, in the units of its points, which lie in the middle of it.
const GLYPH_BOX: UVec2 = UVec2::new(8, 10);
const TEXELS_PER_UNIT: u32 = 8;

pub fn specialize(view: &PaneView<'_>, batch: &Batch<'_>, variant: &mut Variant) {
    let number: u32 = match batch.diagnostic(view) {
        Diagnostic::None => 0,
        Diagnostic::Checker => 1,
        Diagnostic::BackFaces => 2,
        Diagnostic::Normals => 3,
        _ => 4,
    };
    variant.set(Switch::Diagnostic, number);
    variant.set(Switch::PlotsLevels, Sight::matters_to(batch.drawable));
}

/// `glyphs` keeps the checker's labels once they have been drawn.
pub fn bind(
    gl: &Gl,
    glyphs: &mut Option<Texture>,
    program: &Program,
    view: &PaneView<'_>,
    batch: &Batch<'_>,
) -> Result<()> {
    let base = &batch.resolved.base;
    program.set("u_level_filter", i32::from(textures::level_filter(base, view.stage)));
    let colors: &[Rgb8] = match batch.diagnostic(view) {
        Diagnostic::None => return Ok(()),
        Diagnostic::Checker => &COLUMN_COLORS,
        Diagnostic::BackFaces => &[FRONT_COLOR, BACK_COLOR],
        _ if batch.plot().is_some() => &[[255; 3]],
        _ => &[PLAIN_COLOR],
    };
    let colors: Vec<Vec4> = colors.iter().map(|&color| Color::from_rgb8(color).rgba()).collect();
    program.set("u_view_colors", &colors[..]);
    program.set("u_view_shading", if view.pane.lighting.enabled { SHADING } else { 0.0 });
    program.set("u_world_from_eye", view.camera.axes().as_mat3());
    if batch.diagnostic(view) == Diagnostic::Checker {
        let number = |wrap| match wrap {
            Wrap::Repeat => 0.0,
            Wrap::MirroredRepeat => 1.0,
            Wrap::ClampToEdge | Wrap::ClampToBorder => 2.0,
        };
        program.set("u_checker_wrap", Vec2::from(base.texturing.sampler.wrap.map(number)));
        program.set("u_checker_from_uv", Mat3::from(base.texturing.picture_from_uv()));
        let texture = glyphs.take().map_or_else(|| glyph_texture(gl), Ok)?;
        program.set_texture("u_glyphs", glyphs.insert(texture));
    }
    Ok(())
}

/// Each texel holds the distance to the nearest stroke, which can be magnified without blurring.
fn glyph_texture(gl: &Gl) -> Result<Texture> {
    let sides = |stroke: &&str| {
        let point = |digits: &str| Vec2::from_array([0, 1].map(|axis| f32::from(digits.as_bytes()[axis] - b'0') + 2.0));
        let points: Vec<_> = stroke.split(' ').map(point).collect();
        points.windows(2).map(|ends| (ends[0], ends[1] - ends[0])).collect::<Vec<_>>()
    };
    let glyphs = GLYPHS.map(|strokes| strokes.iter().flat_map(sides).collect::<Vec<_>>());
    let each = GLYPH_BOX * TEXELS_PER_UNIT;
    let size = each.with_x(each.x * glyphs.len() as u32);
    let texel = |index: u32| {
        let at = (UVec2::new(index % each.x, index / size.x).as_vec2() + 0.5) / TEXELS_PER_UNIT as f32;
        let distance = |&(from, side): &(Vec2, Vec2)| {
            at.distance(from + side * ((at - from).dot(side) / side.length_squared()).clamp(0.0, 1.0))
        };
        let nearest = glyphs[(index % size.x / each.x) as usize].iter().map(distance).fold(f32::MAX, f32::min);
        (nearest / 4.0 * 255.0).round() as u8
    };
    let texels: Vec<u8> = (0..size.element_product()).map(texel).collect();
    let texture = Texture::new(gl, Format::Bytes(Channels::Luminance), size, Some(&texels))?;
    texture.set_sampler(Sampler { min_filter: MinFilter::Linear, ..Sampler::default() }, Vec4::ZERO);
    Ok(texture)
}
