//! What to export, apart from the scene.

use std::path::Path;

use glam::UVec2;

use super::Motion;
use crate::base::{Choice, Result, choice};
use crate::formats;

/// Pixels a side of a picture, which is as many as JPEG can count.
pub const MAX_SIDE: u32 = 65_535;
/// Pixels a side of a GIF or APNG, whose frames are held whole.
const MAX_ANIMATED_SIDE: u32 = 8192;
pub const MAX_FRAMES: u32 = 10_000;
/// Past this, a letter no longer fits in the font's atlas.
const MAX_SCALE: f32 = 70.0;

choice! {
    /// A kind of file, by its extension.
    pub enum Format { #[default] Png = "png", Jpeg = "jpg", Svg = "svg", Gif = "gif", Apng = "apng", Obj = "obj", Glb = "glb", C = "c" }
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        let extension = formats::extension(path).replace("jpeg", "jpg");
        Self::ALL.iter().copied().find(|format| format.key() == extension).ok_or_else(|| {
            let known: Vec<_> = Self::ALL.iter().map(|format| format.key()).collect();
            format!("{}: the extension is not one that Drape writes ({})", path.display(), known.join(", ")).into()
        })
    }

    pub fn name(self) -> String {
        self.key().replace("jpg", "jpeg").to_uppercase()
    }

    /// What a file of it holds, in a word or two.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Png | Self::Jpeg => "picture",
            Self::Svg => "vector figure",
            Self::Gif | Self::Apng => "animation",
            Self::Obj | Self::Glb => "surface",
            Self::C => "program",
        }
    }

    pub fn is_surface(self) -> bool {
        matches!(self, Self::Obj | Self::Glb)
    }

    /// Whether one file holds all the frames.
    pub fn is_animated(self) -> bool {
        matches!(self, Self::Gif | Self::Apng)
    }

    pub fn needs_opengl(self) -> bool {
        !self.is_surface() && !matches!(self, Self::Svg | Self::C)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    pub size: UVec2,
    /// Pixels to a point of text and lines. Left out, it follows the size.
    pub scale: Option<f32>,
    /// Left out: the scene's own.
    pub time: Option<f64>,
    /// Leaves out the grid and the overlay.
    pub bare: bool,
    pub transparent: bool,
    /// Left out: a turntable if `frames` is given, and otherwise whatever moves in the scene.
    pub motion: Option<Motion>,
    pub frames: Option<u32>,
    pub frames_per_second: Option<f64>,
}

impl Options {
    /// A still picture with its overlay.
    pub fn of_size(size: UVec2) -> Self {
        let (scale, time, motion, frames, frames_per_second) = Default::default();
        Self { size, scale, time, bare: false, transparent: false, motion, frames, frames_per_second }
    }

    /// A larger picture is 1280×720 magnified. In a smaller one, text shrinks less, so that it can still be read.
    pub fn scale(&self) -> f32 {
        let proportion = (self.size.as_vec2().element_product() / (1280.0 * 720.0)).sqrt();
        let proportion = proportion.min(self.size.min_element() as f32 / 400.0);
        self.scale.unwrap_or((20.0 * proportion.max(proportion.sqrt()).max(0.7)).round() / 20.0)
    }

    /// Multiplies the width of the scene's lines, which would break up if they were thinner than a pixel.
    pub fn line_scale(&self) -> f32 {
        self.scale().max(1.0)
    }

    pub(super) fn is_moving(&self, format: Format) -> bool {
        format.is_animated() || self.motion.is_some() || self.frames.is_some()
    }

    /// Whether `format` can be written this way.
    pub fn check(&self, format: Format) -> Result<()> {
        let (name, side) = (format.name(), if format.is_animated() { MAX_ANIMATED_SIDE } else { MAX_SIDE });
        let fault = if self.size.min_element() == 0 || self.size.max_element() > side {
            format!("{name} export takes 1 to {side} pixels a side")
        } else if !(0.25..=MAX_SCALE).contains(&self.scale()) {
            format!("the scale must be from 0.25 to {MAX_SCALE}")
        } else if self.time.is_some_and(|time| !time.is_finite()) {
            "the time must be a finite number".into()
        } else if self.frames.is_some_and(|frames| !(1..=MAX_FRAMES).contains(&frames)) {
            format!("an animation has 1 to {MAX_FRAMES} frames")
        } else if self.frames_per_second.is_some_and(|rate| !(0.1..=240.0).contains(&rate)) {
            "the frame rate must be from 0.1 to 240".into()
        } else if self.transparent && format == Format::Jpeg {
            "JPEG cannot be transparent; write a PNG".into()
        } else if self.transparent && format == Format::C {
            "a C program draws its background; write a PNG".into()
        } else if (format.is_surface() || format == Format::C) && self.is_moving(format) {
            format!("{name} holds one moment, not frames")
        } else {
            return Ok(());
        };
        Err(fault.into())
    }
}
