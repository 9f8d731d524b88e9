//! Opening the system's window.

use std::path::PathBuf;

use eframe::{EventLoopBuilder, UserEvent};
use egui::{IconData, Vec2, ViewportBuilder, ViewportCommand, vec2};

use super::App;
use super::launch::{APP_ID, Launch};
use crate::assets::ICON;
use crate::base::{Error, Result};
use crate::scene::Assignment;

const FIRST_SIZE: Vec2 = vec2(1360.0, 820.0);
/// What a title bar and a task bar or dock may take of the screen.
const BARS: Vec2 = vec2(70.0, 100.0);

/// Opens the window on `inputs`, and returns when it is closed.
pub fn run(inputs: Vec<PathBuf>, assignments: Vec<Assignment>) -> Result<()> {
    let launch = Launch::start(inputs, assignments);
    let icon = eframe::icon_data::from_png_bytes(ICON).unwrap_or_else(|_| IconData::default());
    let options = eframe::NativeOptions {
        viewport: ViewportBuilder::default()
            .with_title("Drape")
            .with_app_id(APP_ID)
            .with_icon(icon)
            .with_inner_size(FIRST_SIZE)
            .with_clamp_size_to_monitor_size(true)
            .with_min_inner_size([720.0, 480.0]),
        // Dithering would make a legend's swatches differ from the bands.
        dithering: false,
        system_font_fallback: false,
        event_loop_builder: Some(Box::new(set_up_events)),
        ..eframe::NativeOptions::default()
    };
    let start = |creation: &eframe::CreationContext<'_>| {
        fit_first_window(creation);
        Ok(Box::new(App::new(creation, launch)?) as _)
    };
    eframe::run_native(APP_ID, options, Box::new(start)).map_err(explain)
}

/// eframe limits the size to the screen's, which leaves no room for the title bar and a task bar. A window that is
/// maximised fits exactly. Later ones have the size that the user left.
fn fit_first_window(creation: &eframe::CreationContext<'_>) {
    let is_first = creation.storage.is_none_or(|storage| storage.get_string(eframe::APP_KEY).is_none());
    let screen = creation.egui_ctx.input(|input| input.viewport().monitor_size);
    if is_first && screen.is_some_and(|screen| (screen - FIRST_SIZE - BARS).min_elem() < 0.0) {
        creation.egui_ctx.send_viewport_cmd(ViewportCommand::Maximized(true));
    }
}

/// The menu that macOS is given by default ends the process on Cmd+Q. Without it, the key reaches Drape's own Quit,
/// which asks about unsaved work.
#[cfg(target_os = "macos")]
fn set_up_events(events: &mut EventLoopBuilder<UserEvent>) {
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(events, false);
}

/// winit reports no dropped files under Wayland, so XWayland is used where the session has it.
#[cfg(target_os = "linux")]
fn set_up_events(events: &mut EventLoopBuilder<UserEvent>) {
    if std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty()) {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(events);
    }
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn set_up_events(_: &mut EventLoopBuilder<UserEvent>) {}

fn explain(error: eframe::Error) -> Error {
    Error::new(match error {
        eframe::Error::Winit(_) | eframe::Error::WinitEventLoop(_) => {
            "there is no display to open the window on. Run Drape in a desktop session (or over `ssh -X`), \
             or make a picture without one: drape render INPUT -o picture.png"
                .to_owned()
        }
        eframe::Error::AppCreation(cause) => cause.to_string(),
        _ if cfg!(any(windows, target_os = "macos")) => {
            format!("the window needs OpenGL 3.3, which this display lacks ({error}). Update the graphics driver.")
        }
        _ => format!(
            "the window needs OpenGL 3.3, which this display lacks ({error}). Update the graphics driver, or on \
             Debian and Ubuntu install Mesa: sudo apt install libgl1 libglx-mesa0 libgl1-mesa-dri"
        ),
    })
}
