//! Pictures, animations, surfaces and code, made from a stage.

pub mod band_table;
pub mod line_table;
