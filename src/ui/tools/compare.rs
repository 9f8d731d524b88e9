//! Comparing looks: pinning one, dragging the divider, and the grids.

use egui::{CursorIcon, Id, Rect, Ui, pos2, vec2};

use super::handle::{ACCENT, Grab, around, cased_ring, drag_of, is_lit};
use crate::scene::{Compare, Layout};
use crate::ui::{Context, Tool, Viewport};
use crate::workspace::pane_grid;

/// It stops this many points short of the viewport's sides, where it could not be grabbed again.
const LEAST_SIDE: f32 = 14.0;
const KNOB: f32 = 12.0;

pub fn pin(context: &mut Context<'_>) {
    context.scene.compare.pinned = Some(context.scene.pin());
    lay_out(context, Layout::Split);
    context.notify("Pinned as A, at the left. Your next changes show as B, at the right.");
}

pub fn stop(context: &mut Context<'_>) {
    lay_out(context, Layout::Single);
    context.scene.compare = Compare::default();
}

pub fn toggle_grid(context: &mut Context<'_>, grid: Layout) {
    let Compare { layout, pinned, .. } = &context.scene.compare;
    let without = if pinned.is_some() { Layout::Split } else { Layout::Single };
    lay_out(context, if *layout == grid { without } else { grid });
}

/// A grid's panes are narrower than the viewport, so the camera backs away to keep the sides in sight.
fn lay_out(context: &mut Context<'_>, layout: Layout) {
    let size = context.viewport_size;
    context.scene.compare.clear_grid();
    let narrowing = |layout| match layout {
        Layout::Single | Layout::Split => 1.0,
        // Five panes take the same room each as six.
        Layout::Environments | Layout::Filters => {
            let grid = pane_grid(size, 6).as_dvec2();
            (grid.y / grid.x).min(1.0)
        }
    };
    let factor = narrowing(layout) / narrowing(std::mem::replace(&mut context.scene.compare.layout, layout));
    if factor != 1.0 && context.scene.camera.eye.is_some() {
        let mut view = context.stage.view(size);
        view.zoom(factor, view.target);
        context.scene.camera = view.into();
    }
}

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
                let area = context.stage.areas(viewport.size)[0];
                let [left, width] = [area.origin.x, area.size.x].map(|it| it as f32 / viewport.pixels_per_point);
                let x = (to.x - whole.left() - left).min(width - LEAST_SIDE).max(LEAST_SIDE);
                context.scene.compare.divider = f64::from(x / width).min(1.0);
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
