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
    /// The share of its own colour that a fragment keeps at `distance` (OpenGL 2.1, section 3.10).
    pub fn factor(&self, distance: f64) -> f64 {
        let factor = match self.mode {
            FogMode::Linear => (self.end - distance) / (self.end - self.start),
            FogMode::Exp => (-self.density * distance).exp(),
            FogMode::Exp2 => (-(self.density * distance).powi(2)).exp(),
        };
        factor.clamp(0.0, 1.0)
    }

    pub(super) fn check(&self) -> Checked {
        require(self.mode != FogMode::Linear || self.start != self.end, "end", "must differ from the start")?;
        require(self.density >= 0.0, "density", "must not be negative")
    }
}
