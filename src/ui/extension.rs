//! What a pane, an action or a viewport tool must provide to join the window.

use egui::{KeyboardShortcut, Ui};

use super::{Context, Menu, Viewport};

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
