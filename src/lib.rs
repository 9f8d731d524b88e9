//! Drape puts images and data on 3D surfaces.

pub mod assets;
pub mod cli;
pub mod data;
pub mod export;
pub mod formats;
pub mod gl;
pub mod pictures;
pub mod render;
pub mod scene;
pub mod ui;
pub mod workspace;
