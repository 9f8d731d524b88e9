//! Looking inside a result: the handles of extracts, and true numbers.

use egui::{Key, KeyboardShortcut, Modifiers, Ui};

use super::{Context, Menu, Pane, PaneKind, Place, Tool};

pub const PANE: PaneKind = PaneKind {
    name: "Measure",
    menu: Menu::Tools,
    shortcut: Some(KeyboardShortcut::new(Modifiers::NONE, Key::M)),
    place: Place::Beside,
    new: || Box::new(Measure),
};

struct Measure;

impl Pane for Measure {
    fn show(&mut self, _: &mut Ui, _: &mut Context<'_>) {}
}

#[derive(Default)]
pub struct Handles {}

impl Tool for Handles {}
