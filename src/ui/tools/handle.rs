//! What the tools share: things to grab, their look, and the way from the world to the window.

use egui::{
    Color32, CursorIcon, Frame, Id, Painter, PointerButton, Pos2, Rect, Response, Role, Sense, Stroke, Ui, Vec2,
    WidgetInfo,
};
use glam::{DVec2, DVec3};

use crate::scene::View;
use crate::ui::Viewport;
use crate::workspace::{PaneArea, Stage};

/// Handles lie on pictures of any colour, so they keep this one in both themes, and have a dark casing.
pub const ACCENT: Color32 = Color32::from_rgb(0x6c, 0xb0, 0xff);
pub const CASING: Color32 = Color32::from_black_alpha(150);
/// Between the viewport's border and the cards on it.
pub const MARGIN: f32 = 10.0;

/// A place in the viewport that takes its own clicks and drags.
pub struct Grab<'a> {
    /// For screen readers.
    pub name: &'a str,
    pub tip: &'a str,
    pub cursor: CursorIcon,
}

impl Grab<'_> {
    pub fn at(self, ui: &Ui, id: Id, rect: Rect) -> Response {
        let response = ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, self.name));
        let response = response.on_hover_and_drag_cursor(self.cursor);
        if self.tip.is_empty() || response.dragged() { response } else { response.on_hover_text(self.tip) }
    }
}

/// Where the left button went down on `response`, and where the pointer is now, while it is dragged.
pub fn drag_of(response: &Response) -> Option<[Pos2; 2]> {
    // The last move may come in the frame of the release, by when egui has forgotten the press.
    let (egui, id) = (&response.ctx, Id::unique("drag origin"));
    if response.dragged_by(PointerButton::Primary) {
        let from = egui.input(|input| input.pointer.press_origin())?;
        egui.data_mut(|data| data.insert_temp(id, from));
    } else if !response.drag_stopped_by(PointerButton::Primary) {
        return None;
    }
    Some([egui.data(|data| data.get_temp(id))?, response.interact_pointer_pos()?])
}

pub fn is_lit(response: &Response) -> bool {
    response.hovered() || response.dragged()
}

pub fn around(center: Pos2, radius: f32) -> Rect {
    Rect::from_center_size(center, Vec2::splat(2.0 * radius))
}

pub fn cased_line(painter: &Painter, points: Vec<Pos2>, width: f32, color: Color32) {
    painter.line(points.clone(), Stroke::new(width + 2.0, CASING));
    painter.line(points, Stroke::new(width, color));
}

pub fn cased_ring(painter: &Painter, center: Pos2, radius: f32, color: Color32) {
    painter.circle_stroke(center, radius - 1.0, Stroke::new(4.0, CASING));
    painter.circle_stroke(center, radius, Stroke::new(2.0, color));
}

/// The backing of widgets that lie over the scene.
pub fn card(ui: &Ui) -> Frame {
    let visuals = ui.visuals();
    Frame::new().fill(visuals.panel_fill).stroke(visuals.window_stroke).corner_radius(6).inner_margin(3)
}

/// One pane's camera, in the window's points.
#[derive(Clone, Copy)]
pub struct Lens<'a> {
    pub viewport: &'a Viewport,
    pub view: View,
    pub area: PaneArea,
}

impl<'a> Lens<'a> {
    /// For [`Stage::main_pane`].
    pub fn new(viewport: &'a Viewport, stage: &Stage) -> Self {
        Self::of_pane(viewport, stage, stage.main_index())
    }

    pub fn of_pane(viewport: &'a Viewport, stage: &Stage, pane: usize) -> Self {
        Self { viewport, view: stage.view(viewport.size), area: stage.areas(viewport.size)[pane] }
    }

    pub fn position(&self, point: DVec3) -> Option<Pos2> {
        Some(self.viewport.to_position(self.area.to_pixel(self.view.project(point, self.area.aspect())?)))
    }

    pub fn device(&self, position: Pos2) -> DVec2 {
        self.area.to_device(self.viewport.to_pixel(position))
    }

    /// The part of the viewport in which the pane shows.
    pub fn rect(&self) -> Rect {
        let ([left, right], top) = (self.area.columns, self.area.origin.y);
        let corner = |x: u32, y: u32| self.viewport.to_position(DVec2::new(x.into(), y.into()));
        Rect::from_min_max(corner(left, top), corner(right, top + self.area.size.y))
    }
}

/// A direction across the view, whose y points up, in the window, whose y points down.
pub fn on_screen(seen: glam::DVec2) -> egui::Vec2 {
    egui::vec2(seen.x as f32, -seen.y as f32)
}
