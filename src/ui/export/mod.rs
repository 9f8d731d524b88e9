//! Exporting from the window.

mod dialog;
mod frame_renderer;
mod preview;
mod start;

pub use dialog::ExportDialog;
pub use frame_renderer::WindowPainter;
pub use start::{copy_picture, save, save_picture};
