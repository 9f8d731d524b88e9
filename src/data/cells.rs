//! The elements of a simulation result.

use glam::{DVec3, Vec3};

use super::Shared;

/// The whole mesh of a result, interior included, with VTK's cell types and node order.
#[derive(Clone, Debug, Default)]
pub struct Cells {
    /// `points` are offsets from here. It equals the skin's [`super::Mesh::origin`].
    pub origin: DVec3,
    pub points: Shared<Vec3>,
    /// A VTK cell type for each cell.
    pub types: Shared<u8>,
    /// Cell `i` has the nodes `connectivity[offsets[i]..offsets[i + 1]]`.
    pub offsets: Shared<u32>,
    pub connectivity: Shared<u32>,
    /// The faces of each polyhedron, as rings of points, sorted by cell.
    pub polyhedra: Shared<(u32, Vec<Vec<u32>>)>,
}

impl Cells {
    pub fn len(&self) -> usize {
        self.types.len()
    }

    pub fn is_empty(&self) -> bool {
        self.types.is_empty()
    }

    /// Where a cell's nodes are in `connectivity`.
    pub fn corners(&self, cell: usize) -> std::ops::Range<usize> {
        self.offsets[cell] as usize..self.offsets[cell + 1] as usize
    }

    pub fn nodes(&self, cell: usize) -> &[u32] {
        &self.connectivity[self.corners(cell)]
    }
}
