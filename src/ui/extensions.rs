//! The tables through which panes, actions and viewport tools join the window.

use egui::{Key, KeyboardShortcut, Modifiers, Ui};

use super::export::{self, ExportDialog, WindowPainter};
use super::{Context, Menu, Viewport};

/// Each is listed in its menu and in the palette, and [`super::Command::Toggle`] opens and closes it.
pub const PANES: &[PaneKind] = &[
    super::explain::PANE,
    super::texture_view::PANE,
    super::code::PANE,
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
];

/// The first has the first claim on the pointer, and is painted on top.
pub fn tools() -> Vec<Box<dyn Tool>> {
    let mut tools = super::tools::all();
    tools.push(Box::new(WindowPainter::default()));
    tools.insert(0, Box::<super::texture_view::Marker>::default());
    tools
}

/// A part of the window that the user opens and closes. It keeps its state while it is closed.
pub trait Pane {
    /// The window draws the title and the close button. The pane does its own scrolling.
    fn show(&mut self, ui: &mut Ui, context: &mut Context<'_>);

    /// The width that it starts with beside the viewport, given the `room` that the two share.
    fn width(&self, room: f32) -> f32 {
        0.45 * room
    }
}

pub struct PaneKind {
    pub name: &'static str,
    pub menu: Menu,
    pub shortcut: Option<KeyboardShortcut>,
    pub place: Place,
    /// Called when it is first opened.
    pub new: fn() -> Box<dyn Pane>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Right of the viewport. A pane that opens closes any other in its place.
    Beside,
    /// Under the viewport.
    Below,
    /// Over everything, until it is closed.
    Dialog,
}

/// A command that needs only the [`Context`].
pub struct Action {
    pub name: &'static str,
    pub menu: Menu,
    pub shortcut: Option<KeyboardShortcut>,
    pub run: fn(&mut Context<'_>),
}

/// Something that reads the pointer in the viewport, or draws over it.
pub trait Tool {
    /// Runs before the camera moves. Returning true keeps this frame's drag or click from later tools and the camera.
    ///
    /// A handle made with `ui.interact` lies over the viewport, and takes its own drags without that.
    fn interact(&mut self, _ui: &mut Ui, _viewport: &Viewport, _context: &mut Context<'_>) -> bool {
        false
    }

    /// As [`Tool::paint`], for what belongs to the scene and so lies under the legend and the labels.
    fn underlay(&mut self, _ui: &mut Ui, _viewport: &Viewport, _context: &mut Context<'_>) {}

    /// Runs once the camera has moved, with the stage that this frame shows.
    fn paint(&mut self, _ui: &mut Ui, _viewport: &Viewport, _context: &mut Context<'_>) {}
}
