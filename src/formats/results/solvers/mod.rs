//! Results in the solvers' own formats.

use crate::formats::Format;

pub const FORMATS: &[Format] = &[];
