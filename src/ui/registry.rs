//! The tables through which panes, actions and viewport tools join the window.

use egui::{Key, KeyboardShortcut, Modifiers};

use super::export::{self, ExportDialog};
use super::{Action, Command, Menu, PaneKind, Place, Tool};
use crate::scene::Scene;

/// Each is listed in its menu and in the palette, and [`super::Command::Toggle`] opens and closes it.
pub const PANES: &[PaneKind] = &[
    super::explain::PANE,
    super::texture_view::PANE,
    super::code::PANE,
    super::inside::PANE,
    super::charts::PANE,
    super::about::PANE,
    PaneKind {
        name: ExportDialog::NAME,
        menu: Menu::File,
        shortcut: Some(KeyboardShortcut::new(Modifiers::COMMAND, Key::E)),
        place: Place::Dialog,
        new: || Box::new(ExportDialog::default()),
    },
];

/// Each is listed in its menu and in the palette, and [`super::Command::Act`] runs it.
pub const ACTIONS: &[Action] = &[
    Action {
        name: "Save a picture…",
        menu: Menu::File,
        shortcut: Some(KeyboardShortcut::new(Modifiers::NONE, Key::F12)),
        run: export::save_picture,
    },
    Action {
        name: "Copy the picture",
        menu: Menu::File,
        shortcut: Some(KeyboardShortcut::new(Modifiers::SHIFT, Key::F12)),
        run: export::copy_picture,
    },
    Action { name: "Save this look as a slide", menu: Menu::View, shortcut: None, run: super::slides::add },
    Action { name: "Side by side", menu: Menu::View, shortcut: None, run: super::figure::toggle_side_by_side },
    Action { name: "Copy the look", menu: Menu::Edit, shortcut: None, run: super::figure::copy_look },
    Action { name: "Paste the look", menu: Menu::Edit, shortcut: None, run: super::figure::paste_look },
    Action { name: "Title", menu: Menu::Add, shortcut: None, run: super::figure::add_title },
    Action { name: "Note", menu: Menu::Add, shortcut: None, run: super::figure::add_note },
    Action { name: "Scale bar", menu: Menu::Add, shortcut: None, run: super::figure::add_scale_bar },
    Action { name: "Axes with ticks", menu: Menu::Add, shortcut: None, run: super::figure::add_axes },
];

/// The first has the first claim on the pointer, and is painted on top.
pub fn tools() -> Vec<Box<dyn Tool>> {
    let mut tools = super::tools::all();
    tools.insert(0, Box::<super::texture_view::Marker>::default());
    tools
}

pub fn pane(name: &str) -> Option<&'static PaneKind> {
    PANES.iter().find(|kind| kind.name == name)
}

pub fn action(name: &str) -> Option<&'static Action> {
    ACTIONS.iter().find(|action| action.name == name)
}

/// What a menu calls `command`.
pub fn label(command: &Command, scene: &Scene) -> String {
    match command {
        Command::Toggle(name) if pane(name).is_some_and(|kind| kind.place == Place::Dialog) => format!("{name}…"),
        _ => command.label(scene),
    }
}

/// [`Command::shortcut`], for panes and actions too.
pub fn shortcut(command: &Command) -> Option<KeyboardShortcut> {
    match command {
        Command::Toggle(name) => pane(name)?.shortcut,
        Command::Act(name) => action(name)?.shortcut,
        _ => command.shortcut(),
    }
}

/// [`Command::keys`], for panes and actions too.
pub fn keys(command: &Command, egui: &egui::Context) -> String {
    shortcut(command).map(|shortcut| egui.format_shortcut(&shortcut)).unwrap_or_default()
}
