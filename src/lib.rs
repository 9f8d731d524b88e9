//! Drape puts images and data on 3D surfaces. This is the library behind the `drape` program.
//!
//! A [`scene::Scene`] holds settings and paths. A [`workspace::Workspace`] reads its files and joins them with it as a
//! [`workspace::Stage`], which a [`render::Renderer`] draws.
//!
//! ```
//! use drape::export::band_table::BandTable;
//! use drape::gl::{Headless, Profile};
//! use drape::pictures::Purpose;
//! use drape::render::{Frame, Renderer};
//! use drape::scene::Contour;
//! use drape::workspace::{Patience, Workspace};
//!
//! # fn main() -> Result<(), String> {
//! // Load a result. Any path will do; this file is built in.
//! let mut workspace = Workspace::headless(Purpose::OneShot);
//! let mut scene = workspace.open(&["example:/plate.vtu".into()])?;
//!
//! // Contour it in two bands, either side of x = 0.
//! scene.objects[0].contour = Some(Contour { edges: Some(vec![-1e3, 0.0, 1e3]), ..Contour::of("x") });
//! let stage = workspace.stage(&scene, 0.0, Patience::Forever);
//! let table = BandTable::of(&stage.main_pane().items[0], None).ok_or("nothing is contoured")?;
//! assert!((table.bands[0].area / table.total() - 0.5).abs() < 1e-3);
//!
//! // Render it, with no display.
//! let context = Headless::new(Profile::Core)?;
//! let mut renderer = Renderer::new(context.gl().clone())?;
//! renderer.draw(&stage, &Frame::of_size(glam::uvec2(320, 200)))?;
//! let picture = renderer.read();
//! assert_ne!(picture[(120, 100)], picture[(200, 100)]);
//! # Ok(())
//! # }
//! ```
//!
//! [`workspace::Workspace::open_model`] shows a [`data::Model`] that was built in memory, and [`export::save`] writes any
//! format in one call; `examples/in_memory.rs` has both. Without the default features, `window` and `cli`, only the library is built.

// What only the window and the commands use is unused in a build without them.
#![cfg_attr(not(feature = "window"), allow(dead_code, unused_imports))]

pub mod data;
pub mod export;
pub mod gl;
pub mod render;
pub mod scene;
pub mod workspace;

#[cfg(feature = "cli")]
mod cli;

#[cfg(feature = "internals")]
pub mod analysis;
#[cfg(not(feature = "internals"))]
mod analysis;
#[cfg(feature = "internals")]
pub mod assets;
#[cfg(not(feature = "internals"))]
mod assets;
#[cfg(feature = "internals")]
pub mod base;
#[cfg(not(feature = "internals"))]
mod base;
#[cfg(feature = "internals")]
pub mod figure;
#[cfg(not(feature = "internals"))]
mod figure;
#[cfg(feature = "internals")]
pub mod filters;
#[cfg(not(feature = "internals"))]
mod filters;
#[cfg(feature = "internals")]
pub mod formats;
#[cfg(not(feature = "internals"))]
mod formats;
#[cfg(feature = "internals")]
pub mod image_cache;
#[cfg(not(feature = "internals"))]
mod image_cache;
#[cfg(all(feature = "window", feature = "internals"))]
pub mod ui;
#[cfg(all(feature = "window", not(feature = "internals")))]
mod ui;

pub use base::{Error, Failure, Handle, Place, Progress, Result};
#[cfg(feature = "cli")]
pub use cli::run as run_command_line;
/// The vectors and matrices of the API.
pub use glam;

/// How pictures are opened.
pub mod pictures {
    pub use crate::image_cache::Purpose;
}
