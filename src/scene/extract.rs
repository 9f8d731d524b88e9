//! What is drawn from inside a result.

use serde::{Deserialize, Serialize};

use super::check::Checked;
use crate::base::choice;

choice! {
    pub enum ExtractKind {
        #[default]
        Slice = "slice",
        Isosurface = "isosurface",
        Streamlines = "streamlines",
        Arrows = "arrows",
    }
}

/// It is coloured by the object's contour, under its legend.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Extract {
    pub kind: ExtractKind,
    pub visible: bool,
}

impl Default for Extract {
    fn default() -> Self {
        Self { kind: ExtractKind::Slice, visible: true }
    }
}

impl Extract {
    /// Its name in the outliner and in messages.
    pub fn label(&self) -> String {
        crate::base::Choice::label(self.kind)
    }

    /// Whether it lies within the volume, where a solid skin would hide it.
    pub fn is_inside(&self) -> bool {
        self.visible
    }

    pub(super) fn check(&self) -> Checked {
        Ok(())
    }
}
