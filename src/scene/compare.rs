//! Several looks at one scene.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use toml::Value;

use super::check::{self, Checked, each, require, under, within};
use super::{Diagnostic, Fog, Light, Lighting, Object, Scene, Variant, check_key, ranges};
use crate::base::choice;

/// More panes than this are too small to compare.
pub const MAX_VARIANTS: usize = 12;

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
    /// It gives way to a grid of `values` or `variants`.
    pub layout: Layout,
    /// Where the split layout changes from A to B, as a share of the width.
    pub divider: f64,
    /// The dotted key of a setting that has each of `values` in a pane of its own.
    pub key: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<Value>,
    /// More panes, after those of `values`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<Variant>,
    /// Look A. The scene itself is B.
    pub pinned: Option<Pinned>,
}

impl Default for Compare {
    fn default() -> Self {
        Self { layout: Layout::Single, divider: 0.5, key: None, values: Vec::new(), variants: Vec::new(), pinned: None }
    }
}

/// A copy of all that may differ from one pane to the next.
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
    /// Whether there is anything to stop comparing.
    pub fn is_on(&self) -> bool {
        self.layout != Layout::Single || self.pinned.is_some() || self.has_grid()
    }

    /// Whether it lists panes of its own.
    pub fn has_grid(&self) -> bool {
        !self.values.is_empty() || !self.variants.is_empty()
    }

    pub fn clear_grid(&mut self) {
        (self.key, self.values, self.variants) = Default::default();
    }

    /// A variant for each pane of its grid.
    pub fn grid(&self) -> Vec<Variant> {
        let by_value = self.key.iter().flat_map(|key| self.values.iter().map(|value| Variant::setting(key, value)));
        by_value.chain(self.variants.iter().cloned()).collect()
    }

    /// Visits the paths that its grid names.
    pub(super) fn for_each_grid_path(&mut self, visit: &mut impl FnMut(&mut PathBuf)) {
        if let Some(key) = &self.key {
            self.values.iter_mut().for_each(|value| super::for_each_path_in(key, value, visit));
        }
        self.variants.iter_mut().for_each(|variant| variant.for_each_path(visit));
    }

    pub(super) fn check(&self) -> Checked {
        under("pinned", self.pinned.as_ref().map_or(Ok(()), Pinned::check))?;
        require(self.key.is_some() || self.values.is_empty(), "key", "name the setting that takes the values")?;
        require(self.key.is_none() || !self.values.is_empty(), "values", "list the values to compare")?;
        self.key.iter().try_for_each(|key| check_key(key, "key"))?;
        let (count, key) =
            (self.values.len() + self.variants.len(), if self.variants.is_empty() { "values" } else { "variants" });
        require(count <= MAX_VARIANTS, key, format_args!("a grid has at most {MAX_VARIANTS} panes"))?;
        each("variants", &self.variants, Variant::check)?;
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
        Pinned { diagnostic: self.display.diagnostic, lighting: self.lighting.clone(), fog: self.fog, lights, objects }
    }
}
