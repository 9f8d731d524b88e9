//! Pictures, animations, surfaces and code, made from a stage.

pub mod band_table;
