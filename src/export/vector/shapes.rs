//! What a vector figure is made of, in pixels from its top left.

use glam::DVec2;
use image::RgbaImage;

use crate::analysis::Rgb8;
use crate::export::Options;
use crate::figure::{Mark, Typeface};

/// The width of the stroke that closes the seams between filled shapes.
pub const OVERLAP: f32 = 0.8;

/// Polylines. Those of a filled shape end where they begin, and follow the nonzero rule.
pub type Path = Vec<Vec<DVec2>>;

/// From back to front.
pub struct VectorFigure {
    pub options: Options,
    pub title: Option<String>,
    pub background: Option<Rgb8>,
    /// It fills the figure.
    pub bitmap: Option<RgbaImage>,
    pub panes: Vec<PaneShapes>,
    pub marks: Vec<Mark>,
    /// Left out: the built-in font.
    pub typeface: Option<Typeface>,
}

impl VectorFigure {
    /// From the middle of a row of text to its baseline, for each point of the font's size.
    pub fn baseline(&self) -> f32 {
        self.typeface.as_ref().map_or(0.35, |typeface| typeface.baseline)
    }
}

#[derive(Default)]
pub struct PaneShapes {
    /// They do not overlap.
    pub fills: Vec<(Rgb8, Path)>,
    /// Layers of black, each with its opacity.
    pub shades: Vec<(f32, Path)>,
    pub strokes: Vec<Strokes>,
}

pub struct Strokes {
    /// What they show, for someone who edits the file.
    pub class: &'static str,
    pub color: Rgb8,
    pub width: f32,
    /// Their ends are round, and not cut square.
    pub is_round: bool,
    pub path: Path,
}

/// `text` without what neither format can write: control characters, and two that XML forbids.
pub fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || "\u{fffe}\u{ffff}".contains(letter), " ")
}
