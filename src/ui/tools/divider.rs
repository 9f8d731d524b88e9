//! Dragging the divider between looks A and B.

use egui::{CursorIcon, Id, Rect, Ui, pos2, vec2};

use super::handle::{ACCENT, Grab, around, cased_ring, drag_of, is_lit};
use crate::ui::{Context, Tool, Viewport};

/// It stops this many points short of the viewport's sides, where it could not be grabbed again.
const LEAST_SIDE: f32 = 14.0;
const KNOB: f32 = 12.0;

pub struct Divider;

fn ids() -> [Id; 2] {
    ["line", "knob"].map(|part| Id::unique(("divider", part)))
}

impl Tool for Divider {
    fn interact(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) -> bool {
        let (Some(x), whole) = (viewport.sheet.divider, viewport.rect) else { return false };
        let middle = pos2(whole.left() + x, whole.center().y);
        let parts = [
            ("Divider line", "", Rect::from_center_size(middle, vec2(8.0, whole.height()))),
            ("Divider between A and B", "Drag to compare A with B. Double-click for the middle.", around(middle, KNOB)),
        ];
        for ((name, tip, rect), id) in parts.into_iter().zip(ids()) {
            let response = Grab { name, tip, cursor: CursorIcon::ResizeHorizontal }.at(ui, id, rect);
            if let Some([_, to]) = drag_of(&response) {
                let x = (to.x - whole.left()).min(whole.width() - LEAST_SIDE).max(LEAST_SIDE);
                context.scene.compare.divider = f64::from(x / whole.width()).min(1.0);
            } else if response.double_clicked() {
                context.scene.compare.divider = 0.5;
            }
        }
        false
    }

    fn paint(&mut self, ui: &mut Ui, viewport: &Viewport, _: &mut Context<'_>) {
        let is_grabbed = ids().into_iter().filter_map(|id| ui.ctx().read_response(id)).any(|it| is_lit(&it));
        if let Some(x) = viewport.sheet.divider.filter(|_| is_grabbed) {
            cased_ring(ui.painter(), pos2(viewport.rect.left() + x, viewport.rect.center().y), KNOB - 1.0, ACCENT);
        }
    }
}
