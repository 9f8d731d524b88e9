//! Polygon models: OBJ, PLY, STL and glTF.

use super::Format;

pub const FORMATS: &[Format] = &[];
