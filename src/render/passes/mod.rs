//! The passes that put one pane's batches together into its picture.

mod g_buffer;
mod painter;
mod peel;
mod plan;
mod target;

pub use g_buffer::{Key as GBufferKey, RasterizedGBuffer};
pub use plan::{Plan, Stratum};
pub use target::PaneTarget;
