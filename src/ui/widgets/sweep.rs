//! A right-click on a control asks to compare its values.

use egui::{Id, Rect, Ui};

use crate::scene::MAX_VARIANTS;

/// A control that takes each of its values in turn, one a frame.
#[derive(Clone)]
pub struct Sweep {
    row: Id,
    /// One for each value.
    pub labels: Vec<String>,
    /// The value that the control takes in this frame.
    pub step: usize,
}

impl Sweep {
    fn id() -> Id {
        Id::unique("sweep")
    }

    pub fn current(egui: &egui::Context) -> Option<Self> {
        egui.data(|data| data.get_temp(Self::id()))
    }

    /// Moves on to the next value, and says whether there is one.
    pub fn advance(mut self, egui: &egui::Context) -> bool {
        self.step += 1;
        let goes_on = self.step < self.labels.len();
        egui.data_mut(
            |data| if goes_on { _ = data.insert_temp(Self::id(), self) } else { data.remove::<Self>(Self::id()) },
        );
        egui.request_repaint();
        goes_on
    }

    /// For the control at `rect` in the row `ui`: which of its values it is to take in this frame, if any.
    pub(super) fn choice(ui: &Ui, rect: Rect, labels: impl FnOnce() -> Vec<String>) -> Option<usize> {
        let row = ui.scope_id();
        if let Some(sweep) = Self::current(ui.ctx()) {
            return (sweep.row == row).then_some(sweep.step);
        }
        let is_clicked = ui.is_enabled() && ui.input(|input| input.pointer.secondary_clicked());
        if is_clicked && ui.rect_contains_pointer(rect.with_min_x(ui.max_rect().left())) {
            let labels: Vec<_> = labels().into_iter().take(MAX_VARIANTS).collect();
            if labels.len() > 1 {
                ui.data_mut(|data| data.insert_temp(Self::id(), Self { row, labels, step: 0 }));
                ui.ctx().request_repaint();
            }
        }
        None
    }
}
