//! Looking inside a result: the handles of extracts, and true numbers.

mod figures;
mod handles;
mod placement;
mod probes;
mod readings;
mod seeds;
mod units;

use egui::{Key, KeyboardShortcut, Modifiers, ScrollArea, Ui};
pub use figures::applied;
pub use handles::Handles;
pub use readings::Readings;
pub use units::written;

use super::widgets::{Section, note};
use super::{Context, Menu, Pane, PaneKind, Place};

pub const PANE: PaneKind = PaneKind {
    name: "Measure",
    menu: Menu::Tools,
    shortcut: Some(KeyboardShortcut::new(Modifiers::SHIFT, Key::M)),
    place: Place::Beside,
    new: || Box::<MeasurePane>::default(),
};

#[derive(Default)]
struct MeasurePane {
    figures: figures::State,
    probes: probes::State,
}

impl Pane for MeasurePane {
    fn show(&mut self, ui: &mut Ui, context: &mut Context<'_>) {
        let shown = context.shown();
        let item = shown.subject().map(|(item, _)| item).or_else(|| shown.target(|item| item.plot.is_some()));
        let Some(item) = item.and_then(|item| context.stage.item(item.id)) else {
            return note(ui, "Click an object, in the view or in the list, to measure it.");
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            self.figures.show(ui, context, item);
            Section::open("Probes").show(ui, |ui| self.probes.probes(ui, context, item));
            Section::open("Line").show(ui, |ui| self.probes.line(ui, context, item));
        });
    }

    fn width(&self, _: f32) -> f32 {
        290.0
    }
}
