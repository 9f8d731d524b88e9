//! Opening the system's window.

use std::path::PathBuf;

use egui::{IconData, ViewportBuilder};

use super::App;
use super::launch::{APP_ID, Launch};
use crate::assets::ICON;
use crate::base::{Error, Result};
use crate::scene::Assignment;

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
            .with_clamp_size_to_monitor_size(true)
            .with_min_inner_size([720.0, 480.0]),
        // Dithering would make a legend's swatches differ from the bands.
        dithering: false,
        system_font_fallback: false,
        ..eframe::NativeOptions::default()
    };
    eframe::run_native(APP_ID, options, Box::new(|creation| Ok(Box::new(App::new(creation, launch)?)))).map_err(explain)
}

fn explain(error: eframe::Error) -> Error {
    Error::new(match error {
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
    })
}
