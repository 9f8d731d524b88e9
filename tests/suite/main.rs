//! The integration tests, linked as one binary to keep builds quick.

mod heights;

mod meshes;
