//! What to export, apart from the scene.

use std::path::Path;

use glam::{DVec2, UVec2};

use super::Motion;
use crate::base::{Choice, Result, choice};
use crate::figure::BODY_TEXT_SIZE;
use crate::formats;

/// Pixels a side of a picture, which is as many as JPEG can count.
pub const MAX_SIDE: u32 = 65_535;
/// Pixels a side of an animation, whose frames are held whole.
const MAX_ANIMATED_SIDE: u32 = 8192;
pub const MAX_FRAMES: u32 = 10_000;
/// Past this, a letter no longer fits in the font's atlas.
const MAX_SCALE: f32 = 70.0;
const MM_PER_INCH: f64 = 25.4;
const POINTS_PER_INCH: f64 = 72.0;

/// Usual sizes of a printed figure, in millimetres.
pub const PRINT_SIZES: [(&str, [f64; 2]); 3] =
    [("Column", [85.0, 65.0]), ("Page", [170.0, 110.0]), ("Slide", [160.0, 90.0])];

choice! {
    /// A kind of file, by its extension.
    pub enum Format { #[default] Png = "png", Jpeg = "jpg", Svg = "svg", Pdf = "pdf", Gif = "gif", Apng = "apng", Mp4 = "mp4", Obj = "obj", Glb = "glb", C = "c" }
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
            Self::Svg | Self::Pdf => "vector figure",
            Self::Gif | Self::Apng => "animation",
            Self::Mp4 => "video",
            Self::Obj | Self::Glb => "surface",
            Self::C => "program",
        }
    }

    pub fn is_surface(self) -> bool {
        matches!(self, Self::Obj | Self::Glb)
    }

    /// Whether one file holds all the frames.
    pub fn is_animated(self) -> bool {
        matches!(self, Self::Gif | Self::Apng | Self::Mp4)
    }

    /// Whether it always does. A vector figure needs it only for what vectors cannot show.
    pub fn needs_opengl(self) -> bool {
        !self.is_surface() && !self.is_vector() && self != Self::C
    }

    pub fn is_vector(self) -> bool {
        matches!(self, Self::Svg | Self::Pdf)
    }

    pub fn can_be_transparent(self) -> bool {
        !matches!(self, Self::Jpeg | Self::Mp4 | Self::C)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    pub size: UVec2,
    /// Pixels to a point of text and lines. Left out, it follows the size.
    pub scale: Option<f32>,
    /// Pixels to an inch. With it, the picture is a figure for print: its text and lines have their sizes in points,
    /// and its legend has room of its own.
    pub dpi: Option<f64>,
    /// The size of a legend's numbers in print. Other text is in proportion.
    pub text_points: f32,
    /// The width of a mesh's edges in print. Other lines of the scene are in proportion.
    pub line_points: f32,
    /// Below 1 in a preview, whose `size` is this share of the export's.
    pub reduction: f32,
    /// It is a picture of the viewport, in which a wide legend gets room even from a camera that was set by hand.
    pub is_of_window: bool,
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
        let (scale, dpi, time, bare, transparent, motion, frames, frames_per_second) = Default::default();
        let (text_points, line_points, reduction) = (8.0, 0.3, 1.0);
        Self {
            size,
            scale,
            dpi,
            text_points,
            line_points,
            reduction,
            is_of_window: false,
            time,
            bare,
            transparent,
            motion,
            frames,
            frames_per_second,
        }
    }

    /// A still figure for print.
    pub fn for_print(millimetres: DVec2, dpi: f64) -> Self {
        Self { dpi: Some(dpi), ..Self::of_size((millimetres / MM_PER_INCH * dpi).round().as_uvec2()) }
    }

    /// The size in print.
    pub fn millimetres(&self) -> Option<DVec2> {
        self.dpi.map(|dpi| self.size.as_dvec2() / dpi * MM_PER_INCH)
    }

    /// The same still picture, with no side longer than `side` pixels.
    pub fn preview(&self, side: u32) -> Self {
        let reduction = (side as f32 / self.size.max_element() as f32).min(1.0);
        let size = (self.size.as_vec2() * reduction).round().as_uvec2().max(UVec2::ONE);
        Self { size, reduction, motion: None, frames: None, ..*self }
    }

    /// Pixels to a unit of the figure's layout.
    ///
    /// A larger picture is 1280×720 magnified. In a smaller one, text shrinks less, so that it can still be read.
    pub fn scale(&self) -> f32 {
        let size = self.size.as_vec2() / self.reduction;
        let proportion = (size.element_product() / (1280.0 * 720.0)).sqrt().min(size.min_element() / 400.0);
        let usual = (20.0 * proportion.max(proportion.sqrt()).max(0.7)).round() / 20.0;
        self.reduction * self.scale.or(self.in_pixels(self.text_points / BODY_TEXT_SIZE)).unwrap_or(usual)
    }

    /// Multiplies the width of the scene's lines, which would break up if they were thinner than a pixel.
    pub fn line_scale(&self) -> f32 {
        self.exact_line_scale().max(1.0)
    }

    /// [`Options::line_scale`] for vectors, which can be as thin as is asked.
    pub(super) fn exact_line_scale(&self) -> f32 {
        self.in_pixels(self.line_points).map_or(self.scale().max(1.0), |width| width * self.reduction)
    }

    fn in_pixels(&self, points: f32) -> Option<f32> {
        self.dpi.map(|dpi| points * (dpi / POINTS_PER_INCH) as f32)
    }

    pub(super) fn is_moving(&self, format: Format) -> bool {
        format.is_animated() || self.motion.is_some() || self.frames.is_some()
    }

    /// Whether `format` can be written this way.
    pub fn check(&self, format: Format) -> Result<()> {
        let (name, side) = (format.name(), if format.is_animated() { MAX_ANIMATED_SIDE } else { MAX_SIDE });
        let fault = if self.dpi.is_some_and(|dpi| !(30.0..=4800.0).contains(&dpi)) {
            "the resolution must be from 30 to 4800 dpi".into()
        } else if !(3.0..=72.0).contains(&self.text_points) {
            "the text size must be from 3 to 72 points".into()
        } else if !(0.01..=10.0).contains(&self.line_points) {
            "the line width must be from 0.01 to 10 points".into()
        } else if self.size.min_element() == 0 || self.size.max_element() > side {
            format!("{name} export takes 1 to {side} pixels a side")
        } else if self.dpi.is_some() && self.scale.is_none() && self.scale() > MAX_SCALE {
            "text of that size is too many pixels tall; lower the dpi".into()
        } else if self.scale.is_some_and(|scale| !(0.25..=MAX_SCALE).contains(&scale)) || self.scale() > MAX_SCALE {
            format!("the scale must be from 0.25 to {MAX_SCALE}")
        } else if self.time.is_some_and(|time| !time.is_finite()) {
            "the time must be a finite number".into()
        } else if self.frames.is_some_and(|frames| !(1..=MAX_FRAMES).contains(&frames)) {
            format!("an animation has 1 to {MAX_FRAMES} frames")
        } else if self.frames_per_second.is_some_and(|rate| !(0.1..=240.0).contains(&rate)) {
            "the frame rate must be from 0.1 to 240".into()
        } else if self.transparent && !format.can_be_transparent() {
            format!("{name} export cannot be transparent; write a PNG or an APNG")
        } else if (format.is_surface() || format == Format::C) && self.is_moving(format) {
            format!("{name} holds one moment, not frames")
        } else {
            return Ok(());
        };
        Err(fault.into())
    }
}
