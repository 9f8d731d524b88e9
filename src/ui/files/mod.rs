//! The document's dealings with the disk.

pub mod browsing;
pub mod dropping;
pub mod locating;
pub mod opening;
pub mod recovery;
pub mod reloading;
pub mod saving;
