//! The notes, scale bar and axes of a figure.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::ObjectRef;
use super::check::{Checked, each, require, under};

/// Text that is pinned to a point of a model, or else to the frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Note {
    pub text: String,
    /// In its object's file coordinates, so that it follows the object and its deformation.
    pub at: Option<DVec3>,
    /// Left out: the first that shows.
    pub object: Option<ObjectRef>,
    /// From the point to the middle of the text, in heights of that text, with y down. Left out: a free place nearby.
    pub offset: Option<DVec2>,
    /// Without a point: from 0 (left, top) to 1 (right, bottom) of the scene. Left out: a free corner.
    pub position: Option<DVec2>,
    /// The only pane that has it, counted from 0.
    pub pane: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ScaleBar {
    pub visible: bool,
    /// In the world's units. Left out: a round length that suits the view.
    pub length: Option<f64>,
    pub unit: Option<String>,
    /// As a note's. Left out: under the scene.
    pub position: Option<DVec2>,
}

impl Default for ScaleBar {
    fn default() -> Self {
        Self { visible: true, length: None, unit: None, position: None }
    }
}

/// Axes with ticks, along the box around the scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Axes {
    pub visible: bool,
    pub titles: [String; 3],
    pub unit: Option<String>,
}

impl Default for Axes {
    fn default() -> Self {
        Self { visible: true, titles: ["x", "y", "z"].map(String::from), unit: None }
    }
}

fn check_position(position: Option<DVec2>) -> Checked {
    let is_inside = position.is_none_or(|at| at.min_element() >= 0.0 && at.max_element() <= 1.0);
    require(is_inside, "position", "both numbers must be from 0 to 1")
}

pub(super) fn check_notes(notes: &[Note], scale_bar: Option<&ScaleBar>) -> Checked {
    each("notes", notes, |note| check_position(note.position))?;
    let Some(bar) = scale_bar else { return Ok(()) };
    require(bar.length.is_none_or(|length| length > 0.0), "scale_bar.length", "must be above 0")?;
    under("scale_bar", check_position(bar.position))
}
