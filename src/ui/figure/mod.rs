//! Making a figure in the window: its text, scale bar and axes, panes side by side, and copying a look.

mod handles;
mod look;
mod offer;
mod panel;
mod panes;
mod text;

use egui::Ui;
pub use handles::FigureHandles;
pub use look::{copy_look, paste_look};
pub use offer::Earlier;
pub use panel::{entry_heading, in_scope};
pub use panes::toggle_side_by_side;

use super::Context;
use super::selection::Mode;
use super::widgets::Section;
use crate::figure::Part;

/// The View panel's sections, which stay folded until they are in use.
pub fn sections(ui: &mut Ui, context: &mut Context<'_>) {
    let scene = &*context.scene;
    let has_text = scene.font.is_some() || scene.caption.is_some() || !scene.notes.is_empty();
    let (is_used, has_panes) = (has_text || scene.scale_bar.is_some() || scene.axes.is_some(), !scene.panes.is_empty());
    Section::open_if("Figure", is_used).show(ui, |ui| panel::show(ui, context));
    Section::open_if("Side by side", has_panes).show(ui, |ui| panes::show(ui, context));
}

pub fn add_title(context: &mut Context<'_>) {
    *context.mode = Mode::Write(Some(Part::Title));
}

pub fn add_note(context: &mut Context<'_>) {
    *context.mode = Mode::Write(None);
    context.notify("Click the model to pin a note to that point, or the background to pin it to the frame");
}

pub fn add_scale_bar(context: &mut Context<'_>) {
    context.scene.scale_bar.get_or_insert_default().visible = true;
    context.notify("Double-click the scale bar to give it a length and a unit");
}

pub fn add_axes(context: &mut Context<'_>) {
    context.scene.axes.get_or_insert_default().visible = true;
    context.notify("Double-click an axis's title to change it, or to give a unit as in x [mm]");
}
