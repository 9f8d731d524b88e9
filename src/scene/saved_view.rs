//! Views that the user kept.

use serde::{Deserialize, Serialize};

use super::check::{self, Checked, under};
use super::{Camera, Pinned};

/// A camera that the user kept, and perhaps the whole look with it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SavedView {
    pub name: String,
    pub camera: Camera,
    pub look: Option<Pinned>,
}

impl SavedView {
    /// Every list of objects that it holds.
    pub(super) fn object_lists(&mut self) -> impl Iterator<Item = &mut Vec<super::Object>> {
        self.look.iter_mut().map(|look| &mut look.objects)
    }

    pub(super) fn check(&self) -> Checked {
        under("camera", check::camera(&self.camera))?;
        under("look", self.look.as_ref().map_or(Ok(()), Pinned::check))
    }
}
