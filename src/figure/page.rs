//! The picture that a figure is laid out for.

use egui::epaint::{Pos2, Rect, vec2};
use glam::{DVec2, UVec2};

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

    /// From the picture's pixels to its points.
    pub(super) fn to_point(self, pixel: DVec2) -> Pos2 {
        Pos2::new(pixel.x as f32, pixel.y as f32) / self.scale
    }

    /// The pixels that have this top left and size, in points.
    pub(super) fn rect_of(&self, [origin, size]: [UVec2; 2]) -> Rect {
        Rect::from_min_max(self.to_point(origin.as_dvec2()), self.to_point((origin + size).as_dvec2()))
    }

    /// What the strips leave for the panes.
    pub(super) fn scene_rect(&self) -> Rect {
        self.rect_of(self.stage.scene_area(self.size))
    }

    /// Each pane with its gutters.
    pub(super) fn cells(&self) -> Vec<Rect> {
        self.stage.cells(self.size).into_iter().map(|cell| self.rect_of(cell)).collect()
    }
}
