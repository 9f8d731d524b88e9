//! What a solver calls its cells and points.

use std::ops::Range;

use super::{Location, Shared};

/// A block, patch, set, zone or physical group. The window and the scene file call them all parts. They may overlap.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedSet {
    /// No two of a model's sets share a name.
    pub name: String,
    pub kind: SetKind,
    pub members: Members,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SetKind {
    /// A block, piece or physical group: one of those into which the file divides its cells.
    Block,
    /// Surface cells that lie on the volume's faces.
    Patch,
    /// A selection over the blocks, such as an element set, a node set or a zone.
    Selection,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Members {
    /// Ascending runs that do not overlap.
    Cells(Vec<Range<u32>>),
    /// Ascending.
    Points(Vec<u32>),
}

impl Members {
    /// The cells of a list in any order, which may repeat.
    pub fn of_cells(mut cells: Vec<u32>) -> Self {
        cells.sort_unstable();
        Self::Cells(cells.chunk_by(|a, b| b - a <= 1).map(|run| run[0]..run[run.len() - 1] + 1).collect())
    }
}

/// The solver's own numbers for points and cells. `None`: they are counted from 0.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    pub points: Option<Shared<i64>>,
    pub cells: Option<Shared<i64>>,
}

impl Labels {
    /// Those of the points, or else of the cells.
    pub fn at(&self, location: Location) -> Option<&Shared<i64>> {
        if location == Location::Point { self.points.as_ref() } else { self.cells.as_ref() }
    }

    pub fn point(&self, point: usize) -> i64 {
        label(self.points.as_ref(), point)
    }

    pub fn cell(&self, cell: usize) -> i64 {
        label(self.cells.as_ref(), cell)
    }
}

fn label(labels: Option<&Shared<i64>>, index: usize) -> i64 {
    labels.and_then(|labels| labels.get(index).copied()).unwrap_or(index as i64)
}
