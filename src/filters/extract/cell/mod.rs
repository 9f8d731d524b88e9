//! What goes on within one cell: its shape functions, values at a point, and integrals.

mod batch;
mod domain;
mod element;
mod pieces;
mod point;
mod shares;

pub use batch::{LoadedCell, load_batch, prefetch_cells, prefetch_points};
pub use domain::Domain;
pub use element::{Element, Mapping};
pub use pieces::each_flat_piece;
pub use point::{CellPoint, Values, is_vector};
use rayon::prelude::*;
pub use shares::Shares;

use crate::base::CHUNK;
use crate::data::Cells;
use crate::data::cells::cell_type;
use crate::filters::skin::face::form;

/// 3 for a solid, 2 for a shell, 1 for a beam and 0 for points. A hidden cell has none.
#[inline]
pub fn dimension(cells: &Cells, cell: usize) -> Option<usize> {
    match cells.cell_type(cell) {
        cell_type::EMPTY => None,
        cell_type::TETRAHEDRON | cell_type::HEXAHEDRON => Some(3),
        1 | cell_type::POLY_VERTEX => Some(0),
        _ if form(cells, cell).is_volume() => Some(3),
        _ if form(cells, cell).is_surface() => Some(2),
        _ => Some(1),
    }
}

/// The greatest dimension among the cells that are shown.
pub fn greatest_dimension(cells: &Cells) -> Option<usize> {
    // Most results begin with a solid, which spares waking other threads.
    if (0..cells.len().min(CHUNK)).any(|cell| dimension(cells, cell) == Some(3)) {
        return Some(3);
    }
    let dimensions = (0..cells.len()).into_par_iter().with_min_len(CHUNK).map(|cell| dimension(cells, cell));
    dimensions
        .map(|found| if found == Some(3) { Err(()) } else { Ok(found) })
        .try_reduce(|| None, |a, b| Ok(a.max(b)))
        .unwrap_or(Some(3))
}
