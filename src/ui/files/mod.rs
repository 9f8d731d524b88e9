//! The document's dealings with the disk.

pub mod browsing;
mod draping;
pub mod dropping;
pub mod locating;
pub mod opening;
pub mod recovery;
pub mod reloading;
pub mod saving;
