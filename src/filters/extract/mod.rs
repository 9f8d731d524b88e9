//! What is drawn from the inside of a result: slices, isosurfaces, streamlines and arrows.

pub mod cell;
mod index;
mod locate;
mod source;

pub use index::{CellIndex, ValueIndex};
pub use locate::Locator;
pub use source::{cells_of, point_values, same_mesh};
