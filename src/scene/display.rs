//! Settings for the picture as a whole.

use serde::{Deserialize, Serialize};

use crate::base::choice;

choice! {
    /// A view that shows one property of the surface in place of its usual look.
    pub enum Diagnostic {
        #[default]
        None = "none",
        Checker = "checker",
        MipLevel = "mip_level",
        Density = "density",
        Stretch = "stretch",
        Seams = "seams",
        UvFaults = "uv_faults",
        BackFaces = "back_faces",
        Normals = "normals",
    }
}

/// What is drawn besides the objects.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Display {
    pub axes: bool,
    pub grid: bool,
    /// Lines of latitude and longitude on spheres.
    pub graticule: bool,
    pub diagnostic: Diagnostic,
}

impl Default for Display {
    fn default() -> Self {
        Self { axes: true, grid: false, graticule: false, diagnostic: Diagnostic::None }
    }
}

/// The clock that spins, swings and time steps follow.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Animation {
    /// Seconds.
    pub time: f64,
    pub playing: bool,
    pub speed: f64,
    pub steps_per_second: f64,
}

impl Default for Animation {
    fn default() -> Self {
        Self { time: 0.0, playing: true, speed: 1.0, steps_per_second: 4.0 }
    }
}

impl Animation {
    /// Which of `count` time steps shows at `time`. They repeat.
    pub fn step_at(&self, time: f64, count: usize) -> usize {
        // The margin keeps a time computed from a step number on that step.
        (time * self.steps_per_second + 1e-6).floor().rem_euclid(count as f64) as usize
    }
}

/// How large pictures are cut into cells.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tiles {
    pub cell_size: u32,
    pub mipmaps: bool,
    /// Shows the cells and their levels.
    pub overlay: bool,
    /// GPU memory for cells.
    pub budget_mb: u32,
    /// Tiles even the pictures that would fit whole.
    pub force: bool,
}

impl Default for Tiles {
    fn default() -> Self {
        Self { cell_size: 256, mipmaps: true, overlay: false, budget_mb: 128, force: false }
    }
}

impl Tiles {
    /// The allowed size nearest to `cell_size`.
    pub fn snapped_cell_size(&self) -> u32 {
        crate::data::picture::CellGrid::snap(self.cell_size)
    }
}

choice! {
    /// What the texture view shows of each texel.
    pub enum Channel {
        #[default]
        All = "all",
        /// Red, green and blue as if the texel were opaque.
        Color = "color",
        Red = "red",
        Green = "green",
        Blue = "blue",
        Alpha = "alpha",
    }
}

/// A picture laid flat beside the scene. Like the camera, it is saved but is no step of undo.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TextureView {
    pub visible: bool,
    /// The object's name. Left out: the first that has a picture.
    pub object: Option<String>,
    /// Which of the object's pictures, counted from 0.
    pub picture: usize,
    pub level: u32,
    pub channel: Channel,
    /// Draws the triangles over the picture.
    pub layout: bool,
    /// Marks the triangles whose uv is flipped, overlapping or collapsed. Left out: unless it is a built-in shape.
    pub faults: Option<bool>,
}

impl Default for TextureView {
    fn default() -> Self {
        Self { visible: false, object: None, picture: 0, level: 0, channel: Channel::All, layout: true, faults: None }
    }
}
