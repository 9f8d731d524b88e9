//! The steps that explain one texture unit: its sample, and its environment.

use glam::{DVec2, Vec4, Vec4Swizzles};

use super::chain::{Combining, Texturing};
use super::step::{Entry, OPAQUE, Step, alpha, fixed};
use crate::base::{Choice, to_digits};
use crate::data::Filter;
use crate::scene::{CombineFunction, CombineSource, Environment, Interpolation};

pub const TITLES: [&str; 4] = ["Texture", "Texture 2", "Texture 3", "Texture 4"];
const ENVIRONMENT_TITLES: [&str; 4] = ["Environment", "Environment 2", "Environment 3", "Environment 4"];
const MIX_NOTE: &str = "mix(a, b, t) is a × (1 − t) + b × t.";

pub fn sampling<'a>(title: &'static str, texture: &'a Texturing) -> Step<'a> {
    let [width, height] = texture.size;
    // Enough decimals to tell one texel from the next.
    let pair =
        |uv: DVec2| uv.to_array().map(|part| fixed(part, (width.max(height).ilog10() as usize + 2).max(4))).join(", ");
    let mut entries = Vec::from_iter(texture.tex_gen.map(|mode| Entry::Fact("Generated", mode.label().to_lowercase())));
    entries.push(Entry::Fact("uv", pair(texture.uv)));
    if texture.interpolation == Interpolation::Affine {
        entries
            .push(Entry::Note("uv is interpolated evenly on the screen, with no correction for perspective.".into()));
    }
    if !texture.placed_uv.abs_diff_eq(texture.uv, 1e-12) {
        entries.push(Entry::Fact("Placed", pair(texture.placed_uv)));
    }
    let texel = texture.texel.map_or("the border".into(), |[x, y]| format!("{x}, {y} of {width}×{height}"));
    let scale = match texture.lod - texture.lod_bias {
        lod if lod > 0.0 => format!("{lod:.2}, minified {}×", to_digits(lod.exp2().into(), 3)),
        lod if lod > -20.0 => format!("{}, magnified {}×", fixed(lod.into(), 2), to_digits((-lod).exp2().into(), 3)),
        _ => "none: uv does not change".into(),
    };
    let filter = match (texture.filter, texture.levels.len()) {
        (Filter::Nearest, 1) => "the nearest texel",
        (Filter::Nearest, _) => "nearest, in two levels",
        (Filter::Linear, 1) => "bilinear",
        (Filter::Linear, _) => "trilinear",
    };
    entries.extend([
        Entry::Fact("Wrapped", pair(texture.wrapped_uv)),
        Entry::Fact("Texel", texel),
        Entry::Fact("LOD", scale),
    ]);
    if texture.lod_bias != 0.0 {
        let [bias, lod] = [texture.lod_bias, texture.lod].map(|figure| fixed(figure.into(), 2));
        entries.push(Entry::Fact("Biased", format!("by {bias} to {lod}")));
    }
    entries.extend([Entry::Fact("Filter", filter.into()), Entry::Texels(&texture.levels)]);
    entries.extend(
        texture.is_converted.then(|| Entry::Fact("Base format", format!("GL_{}", texture.format.key().to_uppercase()))),
    );
    if texture.samples > 1 {
        let count = texture.samples;
        entries.push(Entry::Note(format!("Anisotropic filtering averages {count} such samples along the pixel.")));
    }
    entries.push(Entry::Total("Sample", texture.sample.xyz()));
    entries.extend(alpha(texture.sample));
    Step { title, detail: texture.picture.clone(), color: Some(texture.sample), entries }
}

/// The formulas only name the figures. Each result is the shader's. `lit` is the colour that the unit is given, and
/// `name` says where that comes from.
pub fn environment(texture: &Texturing, name: &str, lit: Vec4) -> Step<'static> {
    if let Some(overlay) = &texture.overlay {
        return overlay.step(texture, lit);
    }
    let Texturing { sample, env, env_color, result, .. } = *texture;
    let step = |entries| Step {
        title: ENVIRONMENT_TITLES[texture.unit],
        detail: env.key().to_owned(),
        color: Some(result),
        entries,
    };
    if let Some(combiner) = texture.combiner {
        return step(combining(combiner, result));
    }
    let formula = |lit: &str, sample: &str, constant: &str, alpha: &str| match env {
        Environment::Replace => sample.to_owned(),
        Environment::Modulate => format!("{lit} × {sample}"),
        Environment::Decal => format!("mix({lit}, {sample}, {alpha})"),
        Environment::Blend => format!("mix({lit}, {constant}, {sample})"),
        Environment::Add | Environment::Combine => format!("min({lit} + {sample}, 1)"),
    };
    let figure = |value: f32| format!("{value:.3}");
    let mut entries = vec![Entry::Working(format!("  {}", formula(name, "sample", "colour", "alpha")))];
    for (k, channel) in ["R", "G", "B"].into_iter().enumerate() {
        let filled = formula(&figure(lit[k]), &figure(sample[k]), &figure(env_color[k]), &figure(sample.w));
        entries.push(Entry::Working(format!("{channel} {filled} = {:.3}", result[k])));
    }
    if lit.w.min(sample.w) < OPAQUE {
        let filled = match env {
            Environment::Replace if texture.has_alpha => "the sample's".to_owned(),
            Environment::Replace | Environment::Decal => "unchanged".to_owned(),
            _ => format!("{:.3} × {:.3}", lit.w, sample.w),
        };
        entries.push(Entry::Working(format!("A {filled} = {:.3}", result.w)));
    }
    if matches!(env, Environment::Decal | Environment::Blend) {
        entries.push(Entry::Note(MIX_NOTE.into()));
    }
    step(entries)
}

/// Each channel of a combiner, in names and then in figures.
fn combining(Combining { settings, arguments }: Combining, result: Vec4) -> Vec<Entry<'static>> {
    let formula = |function: CombineFunction, scale: f64, arguments: [String; 3]| {
        let formula = function.formula(arguments.each_ref().map(String::as_str));
        if scale == 1.0 { formula } else { format!("{scale} × ({formula})") }
    };
    let names = |sources: [CombineSource; 3]| {
        sources.map(|source| match source.one_minus {
            true => format!("(1 − {})", CombineSource { one_minus: false, ..source }),
            false => source.to_string(),
        })
    };
    let figures = |channel: usize| arguments.map(|argument| format!("{:.3}", argument[channel]));
    let mut lines = vec![format!("  {}", formula(settings.rgb, settings.rgb_scale, names(settings.rgb_sources)))];
    if settings.rgb == CombineFunction::Dot3Rgb {
        let vector = |argument: Vec4| format!("({:.3}, {:.3}, {:.3})", argument.x, argument.y, argument.z);
        lines.extend([format!("a {}", vector(arguments[0])), format!("b {}", vector(arguments[1]))]);
        let letters = ["a", "b", "c"].map(String::from);
        lines.push(format!("RGB {} = {:.3}", formula(settings.rgb, settings.rgb_scale, letters), result.x));
    } else {
        let line =
            |(k, name)| format!("{name} {} = {:.3}", formula(settings.rgb, settings.rgb_scale, figures(k)), result[k]);
        lines.extend(["R", "G", "B"].into_iter().enumerate().map(line));
    }
    lines.push(format!("  {}", formula(settings.alpha, settings.alpha_scale, names(settings.alpha_sources))));
    lines.push(format!("A {} = {:.3}", formula(settings.alpha, settings.alpha_scale, figures(3)), result.w));
    let mixes = [settings.rgb, settings.alpha].contains(&CombineFunction::Interpolate);
    let notes = [
        mixes.then_some(MIX_NOTE),
        (result.cmpeq(Vec4::ZERO) | result.with_w(0.5).cmpeq(Vec4::ONE))
            .any()
            .then_some("Each result is clamped to 0..1."),
    ];
    lines
        .into_iter()
        .map(Entry::Working)
        .chain(notes.into_iter().flatten().map(|note| Entry::Note(note.into())))
        .collect()
}
