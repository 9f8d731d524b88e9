//! Simulation results: VTK and Gmsh.

use super::Format;

pub const FORMATS: &[Format] = &[];
