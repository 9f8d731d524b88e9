//! The settings of a figure that the renderer never sees.

use super::Problem;
use crate::scene::{self, Axes, Note, Object, ObjectId, ScaleBar, Scene};

/// A scene's font, caption, notes, scale bar and axes. What is switched off is left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lettering {
    pub font: Option<String>,
    pub caption: Option<String>,
    /// Each with the objects that it may be pinned to, if it names one.
    pub notes: Vec<(Note, Option<Vec<ObjectId>>)>,
    pub scale_bar: Option<ScaleBar>,
    pub axes: Option<Axes>,
    /// The label that the user gave each pane. It is empty unless the panes are those of `[[panes]]`.
    pub pane_labels: Vec<Option<String>>,
    pub pane_columns: Option<u32>,
}

impl Lettering {
    /// A note whose object cannot be found adds to `problems`.
    pub(super) fn of(scene: &Scene, problems: &mut Vec<Problem>) -> Self {
        let pinned = |(index, note): (usize, &Note)| {
            let found = note.object.as_ref().map(|reference| match reference.find(&scene.objects, None) {
                Ok(object) => scene::walk(std::slice::from_ref(object)).map(Object::id).collect(),
                Err(error) => {
                    problems.push(Problem::warning(format!("notes.{index}.object: {error}")));
                    Vec::new()
                }
            });
            (note.clone(), found)
        };
        let panes = scene.panes.iter().filter(|_| scene.is_side_by_side());
        Self {
            font: scene.font.clone().filter(|name| !name.trim().is_empty()),
            caption: scene.caption.clone(),
            notes: scene.notes.iter().enumerate().map(pinned).collect(),
            scale_bar: scene.scale_bar.clone().filter(|bar| bar.visible),
            axes: scene.axes.clone().filter(|axes| axes.visible),
            pane_labels: panes.map(|pane| pane.label.clone()).collect(),
            pane_columns: scene.pane_columns,
        }
    }
}
