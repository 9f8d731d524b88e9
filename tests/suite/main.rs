//! The integration tests, linked as one binary to keep builds quick.

mod command_line;
mod frames;
mod heights;
mod meshes;
mod results;
mod results_files;
mod tiles;
mod tools;
mod tools_pictures;
mod window;
mod window_harness;
