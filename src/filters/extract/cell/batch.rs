//! Reading several cells at once.

use crate::data::Cells;

/// A cell with a copy of its first nodes, which are all that a linear solid has.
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
    for (loaded, &cell) in batch.iter_mut().zip(numbers) {
        let nodes = cells.nodes(cell as usize);
        (loaded.cell, loaded.cell_type) = (cell, cells.cell_type(cell as usize));
        match (nodes.first_chunk::<8>(), nodes.first_chunk::<4>()) {
            (Some(eight), _) => loaded.nodes = *eight,
            (_, Some(four)) if nodes.len() == 4 => loaded.nodes[..4].copy_from_slice(four),
            _ => loaded.nodes[..nodes.len()].copy_from_slice(&nodes),
        }
    }
    &batch[..numbers.len().min(batch.len())]
}
