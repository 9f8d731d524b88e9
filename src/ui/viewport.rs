//! Where the scene is shown.

use egui::{Pos2, Rect, Response, Ui, vec2};
use glam::{DVec2, UVec2};

use crate::figure::FigureLayout;

/// The zoom is e to the power of this for each point scrolled.
pub(super) const ZOOM_PER_POINT: f64 = 0.005;

/// Where the scene is shown in this frame.
pub struct Viewport {
    pub rect: Rect,
    /// In physical pixels.
    pub size: UVec2,
    pub pixels_per_point: f32,
    /// Senses clicks and drags.
    pub response: Response,
    /// The legend and labels as they were last laid out, in points from the top left of `rect`.
    pub sheet: FigureLayout,
}

impl Viewport {
    /// From a place in the window to the picture's pixels, as [`crate::workspace::Workspace::pick`] counts them.
    pub fn to_pixel(&self, position: Pos2) -> DVec2 {
        pixel_of(self.rect, self.size, position)
    }

    pub fn to_position(&self, pixel: DVec2) -> Pos2 {
        self.rect.min + vec2(pixel.x as f32, pixel.y as f32) / self.pixels_per_point
    }

    /// The centre of the pixel at `position`.
    pub fn pixel_under(&self, position: Pos2) -> DVec2 {
        // A mouse reports a pixel's corner, which rounding can carry into the pixel before.
        (self.to_pixel(position) + 0.01).floor() + 0.5
    }

    /// The centre of the pixel under the pointer, unless something else is in the way.
    pub fn hovered_pixel(&self) -> Option<DVec2> {
        self.response.hover_pos().map(|position| self.pixel_under(position))
    }
}

pub(super) fn pixel_of(rect: Rect, size: UVec2, position: Pos2) -> DVec2 {
    let share = (position - rect.min) / rect.size();
    DVec2::new(share.x.into(), share.y.into()) * size.as_dvec2()
}

/// How much the wheel or a pinch magnifies in this frame, and where, if the pointer is over `response`.
pub fn wheel_zoom(ui: &Ui, response: &Response) -> Option<(f64, Pos2)> {
    let pointer = ui.ctx().pointer_hover_pos().filter(|_| response.contains_pointer())?;
    let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta().y, input.zoom_delta()));
    Some(((f64::from(scroll) * ZOOM_PER_POINT).exp() * f64::from(pinch), pointer))
}
