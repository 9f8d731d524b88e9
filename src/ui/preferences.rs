//! The settings of the window itself.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::assets;

const MAX_RECENT: usize = 10;

/// What is remembered from run to run. egui itself remembers the theme and the sizes of panels.
#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// Newest first.
    pub recent: Vec<PathBuf>,
    pub shows_outliner: bool,
    pub shows_settings: bool,
    pub shows_statistics: bool,
    pub open_panes: BTreeSet<String>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            recent: Vec::new(),
            shows_outliner: true,
            shows_settings: true,
            shows_statistics: false,
            open_panes: BTreeSet::new(),
        }
    }
}

impl Preferences {
    /// Puts `path` first among the recent files.
    pub fn remember(&mut self, path: &Path) {
        if assets::name_of(path).is_none() && path.to_str().is_some() {
            self.recent.retain(|other| other != path);
            self.recent.insert(0, path.to_owned());
            self.recent.truncate(MAX_RECENT);
        }
    }
}
