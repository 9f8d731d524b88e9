//! Dragging and turning the legend.

use egui::{CursorIcon, Id, Rect, Stroke, StrokeKind, Ui, UiBuilder, Vec2, vec2};

use super::handle::{ACCENT, Grab, card, drag_of, is_lit};
use super::{ToolCommand, toolbar};
use crate::base::Choice;
use crate::scene::Legend;
use crate::ui::{Context, Tool, Viewport};

#[derive(Default)]
pub struct LegendHandle {
    /// From the legend's top left to where it was grabbed.
    held_at: Vec2,
    is_lit: bool,
    is_dragged: bool,
    /// Where the button that turns it was last shown.
    button: Option<Rect>,
}

/// A place that suits an upright legend would put a flat one across the model, so it goes to its usual place.
pub fn turn(legend: &mut Legend) {
    (legend.orientation, legend.position) = (legend.orientation.next(), None);
}

impl Tool for LegendHandle {
    fn interact(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) -> bool {
        let (Some(place), origin) = (viewport.sheet.legend, viewport.rect.min.to_vec2()) else { return false };
        let (rect, tip) = (place.rect.translate(origin), "Drag to move the legend. Double-click to turn it.");
        let response = Grab { name: "Legend handle", tip, cursor: CursorIcon::Move }.at(ui, Id::unique("legend"), rect);
        if let Some([from, to]) = drag_of(&response) {
            if response.drag_started() {
                self.held_at = from - rect.min;
            }
            context.scene.legend.position = Some(place.position_at(to - self.held_at - origin));
        } else if response.double_clicked() {
            turn(&mut context.scene.legend);
        }
        let is_near_button = self.button.is_some_and(|button| ui.rect_contains_pointer(button.expand(8.0)));
        (self.is_lit, self.is_dragged) = (is_lit(&response) || is_near_button, response.dragged());
        false
    }

    fn paint(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) {
        self.button = None;
        let Some(place) = viewport.sheet.legend.filter(|_| self.is_lit) else { return };
        let rect = place.rect.translate(viewport.rect.min.to_vec2());
        ui.painter().rect_stroke(rect, 5.0, Stroke::new(1.0, ACCENT), StrokeKind::Inside);
        if !self.is_dragged {
            let size = Vec2::splat(toolbar::BUTTON) + card(ui).total_margin().sum();
            let has_room_above = rect.top() - size.y > viewport.rect.top();
            let top = if has_room_above { rect.top() - size.y - 2.0 } else { rect.bottom() + 2.0 };
            let button = Rect::from_min_size(rect.right_top() + vec2(-size.x, top - rect.top()), size);
            let mut ui = ui.new_child(UiBuilder::new().id_salt("turn legend").max_rect(button));
            card(&ui).show(&mut ui, |ui| toolbar::button(ui, context, ToolCommand::TurnLegend));
            self.button = Some(button);
        }
    }
}
