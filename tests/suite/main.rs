//! The integration tests, linked as one binary to keep builds quick.

mod classic;
mod classic_blending;
mod classic_reference;
mod classic_scenes;
mod code;
mod command_line;
mod common;
mod diagnostics;
mod examples;
mod export;
mod export_support;
mod export_svg;
mod extracts;
mod figures;
#[cfg(target_os = "linux")]
mod forward_compatible;
mod frames;
mod heights;
mod incremental;
mod inside;
mod maps;
mod materials;
mod meshes;
mod overlay;
mod panels;
mod panels_contours;
mod panels_driver;
mod probe;
mod probe_scenes;
mod results;
mod results_files;
mod run_files;
mod scene_file;
mod solvers;
mod steps;
mod texture_view;
mod tiles;
mod tools;
mod tools_pictures;
mod window;
mod window_files;
mod window_harness;
#[cfg(target_os = "linux")]
mod window_on_display;
mod window_outliner;
