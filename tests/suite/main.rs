//! The integration tests, linked as one binary to keep builds quick.

mod heights;
mod meshes;
mod results;
mod results_files;
mod window;
mod window_harness;
