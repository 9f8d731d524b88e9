//! What is written over the picture.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::base::choice;

choice! {
    /// Which way a legend's bar runs.
    pub enum Orientation { #[default] Upright = "upright", Flat = "flat" }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Legend {
    pub visible: bool,
    pub orientation: Orientation,
    /// From 0 (left, top) to 1 (right, bottom) of the room that it has. Left out: at the right, or below if flat.
    pub position: Option<DVec2>,
}

impl Default for Legend {
    fn default() -> Self {
        Self { visible: true, orientation: Orientation::Upright, position: None }
    }
}
