//! Reading several cells at once.

use crate::base::interleave::prefetch;
use crate::data::Cells;
use crate::data::cells::cell_type::TETRAHEDRON;
use crate::data::cells::{Elements, Points, Topology};

/// A cell with a copy of its first nodes, which are all that a linear solid has. Any places after its own mean nothing.
#[derive(Clone, Copy, Default)]
pub struct LoadedCell {
    pub cell: u32,
    pub cell_type: u8,
    pub nodes: [u32; 8],
}

/// Loads as many of `numbers` as fit into `batch`.
///
/// Cells that are neighbours in space lie far apart in memory, so most of the time goes in waiting for them. A loop that
/// only loads lets those waits overlap.
#[inline]
pub fn load_batch<'a>(cells: &Cells, numbers: &[u32], batch: &'a mut [LoadedCell]) -> &'a [LoadedCell] {
    let listed = if let Topology::Listed(elements) = &cells.topology { Some(&**elements) } else { None };
    let usual_size = listed.map_or(0, usual_size);
    for (loaded, &cell) in batch.iter_mut().zip(numbers) {
        (loaded.cell, loaded.cell_type) = (cell, cells.cell_type(cell as usize));
        let guess = cell as usize * usual_size;
        if let Some(elements) = listed
            && let Some(&eight) = elements.connectivity.get(guess..).and_then(<[u32]>::first_chunk)
        {
            loaded.nodes = eight;
            if elements.offsets[cell as usize] as usize == guess {
                continue;
            }
        }
        match &*cells.nodes(cell as usize) {
            nodes if nodes.len() >= 8 => loaded.nodes.copy_from_slice(&nodes[..8]),
            nodes => loaded.nodes[..nodes.len()].copy_from_slice(nodes),
        }
    }
    &batch[..numbers.len().min(batch.len())]
}

/// Most meshes begin with cells of one size. Guessing from it where a cell's nodes are spares the wait for its offset.
#[inline]
fn usual_size(elements: &Elements) -> usize {
    elements.offsets.get(1).map_or(0, |&size| size as usize)
}

/// Asks for what [`load_batch`] reads.
#[inline]
pub fn prefetch_cells(cells: &Cells, numbers: &[u32]) {
    let Topology::Listed(elements) = &cells.topology else { return };
    for cell in numbers.iter().map(|&cell| cell as usize) {
        let guess = cell * usual_size(elements);
        prefetch(&elements.types, cell);
        prefetch(&elements.offsets, cell);
        prefetch(&elements.connectivity, guess);
        prefetch(&elements.connectivity, guess + 7);
    }
}

/// Asks for the points of the nodes that were loaded.
#[inline]
pub fn prefetch_points(cells: &Cells, batch: &[LoadedCell]) {
    let Points::Listed(points) = &cells.points else { return };
    for LoadedCell { cell_type, nodes, .. } in batch {
        let own = if *cell_type == TETRAHEDRON { &nodes[..4] } else { nodes };
        own.iter().for_each(|&node| prefetch(points, node as usize));
    }
}
