//! `GL_COMBINE`, and the older environment modes written in its terms.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{BaseFormat, Environment};
use crate::base::{Choice, choice};
use crate::scene::check::{Checked, require};

/// The values of `GL_RGB_SCALE` and `GL_ALPHA_SCALE`.
pub const COMBINE_SCALES: [f64; 3] = [1.0, 2.0, 4.0];

choice! {
    /// `GL_COMBINE_RGB` and `GL_COMBINE_ALPHA`.
    pub enum CombineFunction {
        Replace = "replace",
        #[default]
        Modulate = "modulate",
        Add = "add",
        AddSigned = "add_signed",
        Interpolate = "interpolate",
        Subtract = "subtract",
        /// Only for the colour.
        Dot3Rgb = "dot3_rgb",
    }
}

impl CombineFunction {
    /// How many of the three sources it reads.
    pub fn argument_count(self) -> usize {
        match self {
            Self::Replace => 1,
            Self::Interpolate => 3,
            _ => 2,
        }
    }

    /// OpenGL 2.1, table 3.24, with `a`, `b` and `c` written in.
    pub fn formula(self, [a, b, c]: [&str; 3]) -> String {
        match self {
            Self::Replace => a.to_owned(),
            Self::Modulate => format!("{a} × {b}"),
            Self::Add => format!("{a} + {b}"),
            Self::AddSigned => format!("{a} + {b} − 0.5"),
            Self::Interpolate => format!("mix({b}, {a}, {c})"),
            Self::Subtract => format!("{a} − {b}"),
            Self::Dot3Rgb => format!("4 × dot({a} − 0.5, {b} − 0.5)"),
        }
    }
}

choice! {
    /// `GL_SRCn_RGB` and `GL_SRCn_ALPHA`.
    pub enum CombineInput {
        #[default]
        Texture = "texture",
        /// The result of the layer before, or the lit colour in the first.
        Previous = "previous",
        /// The lit colour.
        Primary = "primary",
        /// The environment colour.
        Constant = "constant",
    }
}

/// One argument of a combiner, written `[1-]NAME[.alpha]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CombineSource {
    pub input: CombineInput,
    /// Takes the input's alpha for all channels. The alpha function does so in any case.
    pub alpha: bool,
    pub one_minus: bool,
}

impl CombineSource {
    const TEXTURE: Self = Self::of(CombineInput::Texture);
    const PREVIOUS: Self = Self::of(CombineInput::Previous);
    const CONSTANT: Self = Self::of(CombineInput::Constant);
    const DEFAULTS: [Self; 3] = [Self::TEXTURE, Self::PREVIOUS, Self { alpha: true, ..Self::CONSTANT }];

    const fn of(input: CombineInput) -> Self {
        Self { input, alpha: false, one_minus: false }
    }
}

impl fmt::Display for CombineSource {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (before, after) = (if self.one_minus { "1-" } else { "" }, if self.alpha { ".alpha" } else { "" });
        write!(out, "{before}{}{after}", self.input.key())
    }
}

impl FromStr for CombineSource {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let rest = text.strip_prefix("1-").unwrap_or(text);
        let name = rest.strip_suffix(".alpha").unwrap_or(rest);
        let input = CombineInput::ALL.iter().find(|input| input.key() == name).ok_or_else(|| {
            format!("`{text}` is not [1-]NAME[.alpha], where NAME is texture, previous, primary or constant")
        })?;
        Ok(Self { input: *input, alpha: name != rest, one_minus: rest != text })
    }
}

impl Serialize for CombineSource {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A list of fewer than three sources keeps OpenGL's defaults for the rest.
fn padded<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[CombineSource; 3], D::Error> {
    let (texts, mut sources) = (Vec::<String>::deserialize(deserializer)?, CombineSource::DEFAULTS);
    if texts.len() > sources.len() {
        return Err(de::Error::custom("a combiner has at most three sources"));
    }
    for (source, text) in sources.iter_mut().zip(texts) {
        *source = text.parse().map_err(de::Error::custom)?;
    }
    Ok(sources)
}

/// The settings of `GL_COMBINE`. Each function's result is scaled and then clamped to 0..1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Combine {
    pub rgb: CombineFunction,
    #[serde(deserialize_with = "padded")]
    pub rgb_sources: [CombineSource; 3],
    pub rgb_scale: f64,
    pub alpha: CombineFunction,
    #[serde(deserialize_with = "padded")]
    pub alpha_sources: [CombineSource; 3],
    pub alpha_scale: f64,
}

impl Default for Combine {
    fn default() -> Self {
        let (function, sources) = (CombineFunction::Modulate, CombineSource::DEFAULTS);
        Self {
            rgb: function,
            rgb_sources: sources,
            rgb_scale: 1.0,
            alpha: function,
            alpha_sources: sources,
            alpha_scale: 1.0,
        }
    }
}

impl Combine {
    /// The combiner that does what `env` does to a texture of `format` (OpenGL 2.1, tables 3.22 and 3.23), which is
    /// `self` for combine. OpenGL defines decal only for RGB and RGBA, and the other formats are treated as those.
    pub fn equivalent_to(self, env: Environment, format: BaseFormat) -> Self {
        use CombineFunction::{Add, Interpolate, Modulate, Replace};
        let [texture, previous, constant] = [CombineSource::TEXTURE, CombineSource::PREVIOUS, CombineSource::CONSTANT];
        let (both, kept) = (CombineSource::DEFAULTS, (Replace, [previous; 3]));
        let blended = (Interpolate, [constant, previous, texture]);
        let color = match env {
            Environment::Combine => return self,
            _ if format == BaseFormat::Alpha => kept,
            Environment::Replace => (Replace, both),
            Environment::Modulate => (Modulate, both),
            Environment::Decal => (Interpolate, [texture, previous, CombineSource { alpha: true, ..texture }]),
            Environment::Blend => blended,
            Environment::Add => (Add, both),
        };
        let opacity = match (env, format) {
            _ if env == Environment::Decal || !format.has_alpha() => kept,
            (Environment::Replace, _) => (Replace, both),
            (Environment::Blend, BaseFormat::Intensity) => blended,
            (Environment::Add, BaseFormat::Intensity) => (Add, both),
            _ => (Modulate, both),
        };
        let ((rgb, rgb_sources), (alpha, alpha_sources)) = (color, opacity);
        Self { rgb, rgb_sources, alpha, alpha_sources, ..Self::default() }
    }

    /// Whether the colour or the alpha depends on `input`.
    pub fn reads(&self, input: CombineInput) -> bool {
        let used = [&self.rgb_sources[..self.rgb.argument_count()], &self.alpha_sources[..self.alpha.argument_count()]];
        used.into_iter().flatten().any(|source| source.input == input)
    }

    pub(super) fn check(&self) -> Checked {
        require(COMBINE_SCALES.contains(&self.rgb_scale), "rgb_scale", "must be 1, 2 or 4")?;
        require(COMBINE_SCALES.contains(&self.alpha_scale), "alpha_scale", "must be 1, 2 or 4")?;
        require(self.alpha != CombineFunction::Dot3Rgb, "alpha", "dot3_rgb is only for the colour")
    }
}

#[cfg(test)]
mod tests {
    use crate::scene::Scene;

    fn parsed(combine: &str) -> Result<super::Combine, String> {
        let scene = Scene::parse(&format!("version = 1\n[[objects]]\nlayers = [{{ combine = {{ {combine} }} }}]"));
        scene.map(|scene| scene.objects[0].layers[0].combine.unwrap()).map_err(|error| error.to_string())
    }

    #[test]
    fn sources_are_padded_with_the_defaults_and_mistakes_are_named() {
        let sources = parsed("rgb_sources = ['1-primary.alpha']").unwrap().rgb_sources;
        assert_eq!(sources.map(|source| source.to_string()), ["1-primary.alpha", "previous", "constant.alpha"]);
        assert!(parsed("rgb_sources = ['textur']").unwrap_err().contains("`textur` is not"));
        assert!(parsed("rgb_scale = 3").unwrap_err().contains("layers.0.combine.rgb_scale: must be 1, 2 or 4"));
        assert!(parsed("alpha = 'dot3_rgb'").is_err());
    }
}
