//! Several looks at one scene.

use serde::{Deserialize, Serialize};

use super::check::{self, Checked, under, within};
use super::{Diagnostic, Fog, Light, Lighting, Object, Scene, ranges};
use crate::base::choice;

choice! {
    /// Several looks in one picture.
    pub enum Layout {
        #[default]
        Single = "single",
        Split = "split",
        Environments = "environments",
        Filters = "filters",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Compare {
    pub layout: Layout,
    /// Where the split layout changes from A to B, as a share of the width.
    pub divider: f64,
    /// Look A. The scene itself is B.
    pub pinned: Option<Pinned>,
}

impl Default for Compare {
    fn default() -> Self {
        Self { layout: Layout::Single, divider: 0.5, pinned: None }
    }
}

/// A copy of all that makes a scene's look, apart from the camera.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pinned {
    pub diagnostic: Diagnostic,
    pub lighting: Lighting,
    pub fog: Option<Fog>,
    #[serde(default = "Light::default_rig")]
    pub lights: Vec<Light>,
    pub objects: Vec<Object>,
}

impl Compare {
    pub(super) fn check(&self) -> Checked {
        under("pinned", self.pinned.as_ref().map_or(Ok(()), Pinned::check))?;
        within(self.divider, ranges::FRACTION, "divider")
    }
}

impl Pinned {
    pub(super) fn check(&self) -> Checked {
        check::look(self.fog.as_ref(), &self.lights, &self.objects)
    }
}

impl Scene {
    /// A copy of the present look, to compare later edits with.
    pub fn pin(&self) -> Pinned {
        let (lights, objects) = (self.lights.clone(), self.objects.clone());
        Pinned { diagnostic: self.display.diagnostic, lighting: self.lighting, fog: self.fog, lights, objects }
    }
}
