//! Scene and data to pixels.

pub mod overlay;
