//! Height grids and tables.

use super::Format;

pub const FORMATS: &[Format] = &[];
