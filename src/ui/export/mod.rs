//! Exporting from the window.

mod dialog;
mod easel;
mod start;

pub use dialog::ExportDialog;
pub use easel::WindowPainter;
pub use start::{copy_picture, save, save_picture};
