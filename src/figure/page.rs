//! The picture that a figure is laid out for.

use egui::epaint::{Pos2, Rect, vec2};
use glam::UVec2;

use crate::base::Patience;
use crate::workspace::{Stage, Workspace};

/// Points between the picture's border and what is placed along it.
pub const MARGIN: f32 = 10.0;

#[derive(Clone, Copy)]
pub struct Page<'a> {
    pub workspace: &'a Workspace,
    pub stage: &'a Stage,
    /// In pixels.
    pub size: UVec2,
    /// Pixels to a point.
    pub scale: f32,
    /// How long to wait for markers and labels. The workspace's waker is called when late ones are ready.
    pub patience: Patience,
}

impl Page<'_> {
    /// The whole picture, in points.
    pub(super) fn rect(&self) -> Rect {
        Rect::from_min_size(Pos2::ZERO, vec2(self.size.x as f32, self.size.y as f32) / self.scale)
    }
}
