//! Charts of values along a line or over the steps.

mod draw;
mod place;
mod table;

pub(super) use place::{place_in_corner, place_in_rows, rows_height};
pub use table::{Chart, Curve, LineSample};
