//! What is drawn from the inside of a result: slices, isosurfaces, streamlines and arrows.
//!
//! Each is made from the undeformed cells, with links to their points. So the code that colours, deforms and clips the
//! skin serves them too.

mod arrows;
pub mod cell;
pub(super) mod cut;
mod index;
mod isosurface;
mod locate;
mod seeds;
mod slice;
mod source;
mod spread;
mod streamlines;
#[cfg(test)]
mod tests;
mod trace;
mod volume;

pub use arrows::{ArrowStyle, arrows};
pub use index::{CellIndex, ValueIndex};
pub use isosurface::isosurfaces;
pub use locate::Locator;
pub use seeds::Seeds;
pub use slice::{Planes, slices};
pub use source::{cells_of, point_values};
pub use streamlines::{Direction, Tracing, streamlines};
pub use volume::Volume;
