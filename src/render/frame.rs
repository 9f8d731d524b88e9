//! The size, part and quality of a picture that is asked for.

use glam::UVec2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quality {
    /// For motion: one sample a pixel, simplified meshes where they are ready, and re-shading where it serves.
    Draft,
    Final,
}

/// How a stage is to be drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// Of the whole picture.
    pub size: UVec2,
    /// The part to draw, as its origin from the top left and its size. `None`: all.
    pub region: Option<[UVec2; 2]>,
    /// Multiplies the width of lines, and the size of points and of a flow texture's streaks.
    pub scale: f32,
    /// Leaves the background clear.
    pub transparent: bool,
    pub quality: Quality,
}

impl Frame {
    /// A whole, opaque, final picture.
    pub fn of_size(size: UVec2) -> Self {
        Self { size, region: None, scale: 1.0, transparent: false, quality: Quality::Final }
    }

    pub(super) fn region(&self) -> [UVec2; 2] {
        self.region.unwrap_or([UVec2::ZERO, self.size.max(UVec2::ONE)])
    }
}
