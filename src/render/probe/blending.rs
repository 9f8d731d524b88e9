//! `glBlendFunc` applied to a pixel's layers (OpenGL 2.1, table 4.2).

use glam::{Vec3, Vec4, Vec4Swizzles};

use super::chain::Layer;
use super::step::{Entry, term};
use crate::base::Choice;
use crate::scene::{BlendFactor, BlendFunction};

/// What `source` and the colour behind it are multiplied by.
fn weights(function: BlendFunction, source: Vec4) -> [Vec3; 2] {
    function.factors().map(|factor| match factor {
        BlendFactor::Zero => Vec3::ZERO,
        BlendFactor::One => Vec3::ONE,
        BlendFactor::SrcAlpha => Vec3::splat(source.w),
        BlendFactor::OneMinusSrcAlpha => Vec3::splat(1.0 - source.w),
        BlendFactor::SrcColor => source.xyz(),
        BlendFactor::OneMinusSrcColor => 1.0 - source.xyz(),
    })
}

fn blend(behind: Vec3, (function, source): (BlendFunction, Vec4)) -> Vec3 {
    let [own, kept] = weights(function, source);
    (source.xyz() * own + behind * kept).saturate()
}

/// The last of `layers` is drawn first.
pub fn composite(layers: impl DoubleEndedIterator<Item = (BlendFunction, Vec4)>, background: Vec3) -> Vec3 {
    layers.rfold(background, blend)
}

pub fn set_shares(layers: &mut [Layer]) {
    let mut showing = Vec3::ONE;
    for layer in layers {
        let [own, kept] = weights(layer.blend, layer.color);
        layer.share = (showing * own).element_sum() / 3.0;
        showing *= kept;
    }
}

/// The working, from the back to the front.
pub fn entries(layers: &[Layer], background: Vec3) -> Vec<Entry<'static>> {
    let (mut entries, mut behind) = (vec![Entry::Total("Background", background)], background);
    for layer in layers.iter().rev() {
        let name = layer.name().to_owned();
        let [own, kept] = weights(layer.blend, layer.color);
        if layer.blend == BlendFunction::Off {
            entries = vec![Entry::Group(name, "opaque".into())];
        } else {
            let factors = layer.blend.factors().map(|factor| format!("GL_{}", factor.key().to_uppercase()));
            entries.extend([Entry::Group(name, layer.blend.key().to_owned()), Entry::Working(factors.join(", "))]);
            entries.extend([term("Source", layer.color.xyz() * own), term("+ destination", behind * kept)]);
        }
        behind = blend(behind, (layer.blend, layer.color));
        entries.push(Entry::Total("Result", behind));
    }
    entries
}
