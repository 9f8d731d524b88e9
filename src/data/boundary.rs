//! How the cells of a result meet each other.

use std::sync::OnceLock;

/// One face of a cell. A surface cell has only the face 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct CellFace {
    pub cell: u32,
    pub face: u32,
    /// Its nodes run clockwise as seen from outside.
    pub is_reversed: bool,
}

impl CellFace {
    pub fn new(cell: usize, face: usize) -> Self {
        Self { cell: cell as u32, face: face as u32, is_reversed: false }
    }
}

/// A surface cell that lies on a face of a volume cell, its carrier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cover {
    /// Turned to face away from the carrier.
    pub surface: CellFace,
    pub carrier: CellFace,
}

/// What is found once for a mesh, with every cell shown and nothing deformed.
#[derive(Debug, Default)]
pub struct Boundary {
    /// Whether there are point, line, surface and volume cells.
    pub dimensions: [bool; 4],
    /// The faces of volume cells that touch no other, in order.
    pub outer: Vec<CellFace>,
    /// Faces that touch without sharing their nodes. At hanging nodes, the larger face comes second.
    pub seams: Vec<[CellFace; 2]>,
    /// In order. A surface cell between two volume cells comes twice.
    pub covers: Vec<Cover>,
    /// The point and line cells that only mark nodes and edges of other cells, in order.
    pub attached: Vec<u32>,
    /// Found when cells are first hidden.
    pub neighbours: OnceLock<Neighbours>,
}

impl Boundary {
    /// The covers of each surface cell.
    pub fn covers_by_surface(&self) -> impl Iterator<Item = &[Cover]> {
        self.covers.chunk_by(|a, b| a.surface.cell == b.surface.cell)
    }
}

/// For each face of each volume cell, the cell that shares its nodes, or else the cell itself.
#[derive(Debug)]
pub struct Neighbours {
    /// Where each cell's faces begin, and then where the last one's end.
    pub starts: Vec<usize>,
    pub cells: Vec<u32>,
}

impl Neighbours {
    #[inline]
    pub fn of(&self, cell: usize) -> &[u32] {
        &self.cells[self.starts[cell]..self.starts[cell + 1]]
    }
}
