//! `glFog`.

use serde::{Deserialize, Serialize};

use super::Color;
use super::check::{Checked, require};
use crate::base::choice;

choice! {
    /// `GL_FOG_MODE`.
    pub enum FogMode { #[default] Linear = "linear", Exp = "exp", Exp2 = "exp2" }
}

/// The distance is |z| in eye space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Fog {
    pub mode: FogMode,
    /// Left out: the background.
    pub color: Option<Color>,
    pub start: f64,
    pub end: f64,
    pub density: f64,
}

impl Default for Fog {
    fn default() -> Self {
        Self { mode: FogMode::Linear, color: None, start: 0.0, end: 1.0, density: 1.0 }
    }
}

impl Fog {
    pub(super) fn check(&self) -> Checked {
        require(self.density >= 0.0, "density", "must not be negative")
    }
}
