//! When each command can run, and whether what it switches is on.

use super::files::browsing;
use super::session::Session;
use super::steps::Stepped;
use super::{Command, edits};
use crate::scene::Projection;

pub fn is_enabled(session: &Session, command: &Command) -> bool {
    let (document, selection) = (&session.document, session.selection.as_ref());
    let object = selection.and_then(|selection| document.scene.object(selection.object));
    match command {
        Command::Undo => document.history.can_undo(),
        Command::Redo => document.history.can_redo(),
        Command::NextFile | Command::PreviousFile => browsing::origin(session).is_some(),
        Command::OpenPicture => object.is_some_and(|object| !object.is_group()),
        Command::Hide | Command::Deselect | Command::FitSelection => object.is_some(),
        Command::Rename | Command::Duplicate => {
            selection.is_some_and(|it| it.is_whole_object() || it.extract().is_some())
        }
        Command::Delete => selection.is_some_and(|it| it.part.is_none() && it.sets().is_empty()),
        Command::Isolate => selection.is_some_and(|it| !it.sets().is_empty()),
        Command::ShowAllParts => !session.shown().targets(edits::has_hidden_parts).is_empty(),
        Command::NextStep | Command::PreviousStep | Command::GoToStep(_) => Stepped::of(session.shown()).is_some(),
        Command::Tool(tool) => tool.is_enabled(session.shown()),
        Command::GoToView(index) => *index < document.scene.views.len(),
        _ => true,
    }
}

/// What `command` lacks when it is not enabled.
pub fn need(command: &Command) -> &'static str {
    match command {
        Command::Undo => "needs a change to take back",
        Command::Redo => "needs a change that was undone",
        Command::NextFile | Command::PreviousFile => "needs a file that was opened from a folder",
        Command::Isolate => "needs selected parts of a result",
        Command::ShowAllParts => "needs a hidden part",
        Command::NextStep | Command::PreviousStep | Command::GoToStep(_) => "needs a result with steps",
        Command::Tool(tool) => tool.need(),
        _ => "needs a selected object",
    }
}

/// Whether what `command` switches is on, if it is a switch.
pub fn is_on(session: &Session, command: &Command) -> Option<bool> {
    let scene = &session.document.scene;
    Some(match command {
        Command::Orthographic => scene.camera.projection == Projection::Orthographic,
        Command::SetUp(up) => up.axis()? == session.view().up,
        Command::Legend => scene.legend.visible,
        Command::Diagnose(view) => scene.display.diagnostic == *view,
        Command::Grid => scene.display.grid,
        Command::Axes => scene.display.axes,
        Command::Outliner => session.preferences.shows_outliner,
        Command::Settings => session.preferences.shows_settings,
        Command::Statistics => session.preferences.shows_statistics,
        Command::Theme(theme) => session.egui.options(|options| options.theme_preference == *theme),
        Command::Tool(tool) => tool.is_on(session.shown())?,
        Command::Toggle(name) => session.open_panes.contains(*name),
        _ => return None,
    })
}
