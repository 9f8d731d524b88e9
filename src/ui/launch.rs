//! Starting the window.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use egui::{IconData, ViewportBuilder};

use super::App;
use super::opening::{self, Intent};
use super::status::Task;
use crate::assets::{EXAMPLES, ICON};
use crate::base::Result;
use crate::image_cache::Purpose;
use crate::scene::Assignment;
use crate::workspace::Workspace;

/// Names the folder of settings, and matches the desktop entry.
const APP_ID: &str = "drape";

/// The first files, which are read while the window is being made.
pub struct Launch {
    pub(super) workspace: Workspace,
    pub(super) opening: Task,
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

/// Opens the window on `inputs`, and returns when it is closed.
pub fn run(inputs: Vec<PathBuf>, assignments: Vec<Assignment>) -> Result<()> {
    let launch = Launch::start(inputs, assignments);
    let icon = eframe::icon_data::from_png_bytes(ICON).unwrap_or_else(|_| IconData::default());
    let options = eframe::NativeOptions {
        viewport: ViewportBuilder::default()
            .with_title("Drape")
            .with_app_id(APP_ID)
            .with_icon(icon)
            .with_inner_size([1360.0, 820.0])
            .with_min_inner_size([720.0, 480.0]),
        // Dithering would make a legend's swatches differ from the bands.
        dithering: false,
        system_font_fallback: false,
        ..eframe::NativeOptions::default()
    };
    eframe::run_native(APP_ID, options, Box::new(|creation| Ok(Box::new(App::new(creation, launch)?))))
        .map_err(|error| explain(error).into())
}

fn explain(error: eframe::Error) -> String {
    match error {
        eframe::Error::Winit(_) | eframe::Error::WinitEventLoop(_) => {
            "there is no display to open the window on. Run Drape in a desktop session (or over `ssh -X`), \
             or make a picture without one: drape render INPUT -o picture.png"
                .to_owned()
        }
        eframe::Error::AppCreation(cause) => cause.to_string(),
        _ => format!(
            "the window needs OpenGL 3.3, which this display lacks ({error}). Update the graphics driver, or on \
             Debian and Ubuntu install Mesa: sudo apt install libgl1 libglx-mesa0 libgl1-mesa-dri"
        ),
    }
}
