//! The panes that are open beside, below or over the viewport.

use std::collections::HashMap;

use egui::{Frame, Id, Modal, Panel, Sides, Ui};

use super::icons::{self, Icon};
use super::registry::PANES;
use super::{Command, Context, Pane, PaneKind, Place, theme};

/// A pane beside the viewport leaves it this many points, where the window has the room.
pub const LEAST_VIEWPORT: f32 = 400.0;
pub const LEAST_PANE: f32 = 260.0;

/// Every pane that has been opened, by name.
#[derive(Default)]
pub struct Panes(HashMap<&'static str, Box<dyn Pane>>);

pub fn open_in(context: &Context<'_>, place: Place) -> Option<&'static PaneKind> {
    PANES.iter().find(|kind| kind.place == place && context.is_open(kind.name))
}

impl Panes {
    pub fn show_below(&mut self, ui: &mut Ui, context: &mut Context<'_>, frame: Frame) {
        let (Some(kind), room) = (open_in(context, Place::Below), ui.available_height()) else { return };
        let panel = Panel::bottom("below").resizable(true).default_size(0.35 * room);
        panel.size_range(0.15 * room..=0.75 * room).frame(frame).show(ui, |ui| self.docked(ui, context, kind));
    }

    pub fn show_beside(&mut self, ui: &mut Ui, context: &mut Context<'_>, frame: Frame) {
        let (Some(kind), room) = (open_in(context, Place::Beside), ui.available_width()) else { return };
        let width = self.get(kind).width(room);
        let least = width.min(LEAST_PANE);
        let panel = Panel::right(kind.name).default_size(width).size_range(least..=(room - LEAST_VIEWPORT).max(least));
        panel.frame(frame).show(ui, |ui| self.docked(ui, context, kind));
    }

    pub fn show_dialog(&mut self, egui: &egui::Context, context: &mut Context<'_>) {
        let Some(kind) = open_in(context, Place::Dialog) else { return };
        let shown = Modal::new(Id::unique(kind.name)).frame(theme::dialog_frame(egui)).show(egui, |ui| {
            theme::dialog_title(ui, kind.name);
            self.get(kind).show(ui, context);
        });
        if shown.should_close() {
            context.run(Command::Toggle(kind.name));
        }
    }

    fn docked(&mut self, ui: &mut Ui, context: &mut Context<'_>, kind: &'static PaneKind) {
        ui.take_available_space();
        let title = |ui: &mut Ui| ui.strong(kind.name);
        let close = |ui: &mut Ui| icons::button(ui, Icon::Close, &format!("Close {}", kind.name)).clicked();
        if Sides::new().show(ui, title, close).1 {
            context.run(Command::Toggle(kind.name));
        }
        self.get(kind).show(ui, context);
    }

    fn get(&mut self, kind: &'static PaneKind) -> &mut Box<dyn Pane> {
        self.0.entry(kind.name).or_insert_with(kind.new)
    }
}
