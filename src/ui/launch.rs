//! What the window starts from.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::files::opening::{self, Intent};
use super::session::Session;
use super::tasks::Task;
use crate::assets::EXAMPLES;
use crate::image_cache::Purpose;
use crate::scene::Assignment;
use crate::workspace::Workspace;

/// Names the folder of settings, and matches the desktop entry.
pub(super) const APP_ID: &str = "drape";

/// The first files, which are read while the window is being made.
pub struct Launch {
    pub(super) workspace: Workspace,
    pub(super) opening: Task<Session>,
    /// Filled in once there is a window to wake.
    pub(super) egui: Arc<OnceLock<egui::Context>>,
    /// Where copies of unsaved work are kept.
    pub recovery_folder: Option<PathBuf>,
    /// False uses the built-in file chooser even where the system has one.
    pub uses_system_dialogs: bool,
}

impl Launch {
    /// With no inputs, the first example opens.
    pub fn start(mut inputs: Vec<PathBuf>, assignments: Vec<Assignment>) -> Self {
        let egui = Arc::new(OnceLock::new());
        let window = egui.clone();
        let waker = move || window.get().into_iter().for_each(egui::Context::request_repaint);
        let workspace = Workspace::new(Purpose::Window, Arc::new(waker));
        if inputs.is_empty() {
            inputs.push(EXAMPLES[0].path());
        }
        Self {
            opening: opening::read(&workspace, inputs, Intent::Launch(assignments)),
            workspace,
            egui,
            recovery_folder: eframe::storage_dir(APP_ID).map(|folder| folder.join("recovery")),
            uses_system_dialogs: true,
        }
    }
}
