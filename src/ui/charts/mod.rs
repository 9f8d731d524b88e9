//! The charts of a line and of the probes' histories.

use egui::Ui;

use super::{Context, Menu, Pane, PaneKind, Place, Tool};

pub const PANE: PaneKind =
    PaneKind { name: "Charts", menu: Menu::Tools, shortcut: None, place: Place::Below, new: || Box::new(Charts) };

struct Charts;

impl Pane for Charts {
    fn show(&mut self, _: &mut Ui, _: &mut Context<'_>) {}
}

#[derive(Default)]
pub struct Marker {}

impl Tool for Marker {}
