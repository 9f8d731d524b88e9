//! Maps and decals as the nearest thing that fixed-function OpenGL has: generated coordinates and a border.

use glam::{DAffine2, DVec2, DVec4};

use crate::data::Wrap;
use crate::filters::overlay::{MapPlacement, Placement};
use crate::scene::{BaseFormat, Color, Environment, Mix, TexGen};
use crate::workspace::{ResolvedMaterial, Stage, TextureSlot};

/// `resolved` with each map and decal as an ordinary texture unit.
pub fn fixed_function(resolved: &ResolvedMaterial) -> ResolvedMaterial {
    let (mut resolved, mut is_first) = (resolved.clone(), true);
    for slot in [&mut resolved.base].into_iter().chain(&mut resolved.layers).filter(|slot| slot.picture.is_some()) {
        convert(slot, std::mem::take(&mut is_first));
    }
    resolved
}

/// Only the first picture can be lit, by modulating. The others must cover it.
fn convert(slot: &mut TextureSlot, is_first: bool) {
    let is_opaque = slot.picture.as_ref().is_some_and(|picture| !picture.is_translucent());
    let texturing = &mut slot.texturing;
    let Some((overlay, placement)) = texturing.overlay.take().and_then(|it| Some((it.clone(), it.placement?))) else {
        return;
    };
    let modulates = is_opaque && (overlay.mix == Mix::Multiply || (is_first && overlay.mix == Mix::Lit));
    (texturing.env, texturing.border_color) =
        if modulates { (Environment::Modulate, Color::WHITE) } else { (Environment::Decal, Color::CLEAR) };
    texturing.format = Some(BaseFormat::Rgba);
    texturing.sampler.wrap =
        texturing.sampler.wrap.map(|wrap| if wrap == Wrap::Repeat { wrap } else { Wrap::ClampToBorder });
    // The program's t runs up the picture.
    let upright = DAffine2::from_cols(DVec2::X, DVec2::NEG_Y, DVec2::Y);
    texturing.tex_gen = Some(TexGen::ObjectLinear);
    match &*placement {
        Placement::Map(map) if map.is_on_globe => {
            texturing.tex_gen = None;
            texturing.placement = (upright * map.st_from_ground * MapPlacement::GROUND_FROM_UV).as_affine2();
        }
        Placement::Map(map) => {
            let [x, y, shift] = (upright * map.st_from_ground).to_cols_array_2d();
            texturing.planes = [0, 1].map(|axis| DVec4::new(x[axis], y[axis], 0.0, shift[axis]));
        }
        Placement::Decal(decal) => {
            let frame = glam::DMat4::from(decal.pose.object_from_frame().inverse());
            texturing.planes = [0, 1].map(|axis| frame.row(axis) / decal.pose.size[axis] + DVec4::W / 2.0);
        }
    }
}

/// How the program's maps and decals differ from Drape's.
pub fn differences(stage: &Stage) -> impl Iterator<Item = String> {
    let materials = || stage.main_pane().drawables.iter().flat_map(|drawable| drawable.materials.iter().flatten());
    let overlays = || materials().flat_map(|it| it.units().filter_map(|(_, slot, _)| slot.texturing.overlay.as_ref()));
    let any = |has: fn(&Placement) -> bool| overlays().any(|overlay| overlay.placement.as_deref().is_some_and(has));
    let all = [
        (
            any(|_| true),
            "a map or a decal ignores its opacity, and is unlit unless it is the first picture and has no alpha",
        ),
        (
            any(
                |placement| matches!(placement, Placement::Map(map) if map.warp.is_some() || (map.period > 0.0 && !map.is_ring)),
            ),
            "glTexGen cannot change a map's projection, so such a map is in its true place only near its middle",
        ),
        (
            any(|placement| matches!(placement, Placement::Decal(_))),
            "a decal is projected with parallel rays right through its model, so it shows on the far side too",
        ),
    ];
    all.into_iter().filter(|&(applies, _)| applies).map(|(_, text)| text.to_owned())
}
