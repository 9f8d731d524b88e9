//! The elements of a simulation result.

use std::ops::{Deref, Range};
use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};

use super::{Boundary, Shared};

/// VTK's numbers for the cell types that are named in code.
pub mod cell_type {
    /// Also stands for blanked and ghost cells.
    pub const EMPTY: u8 = 0;
    pub const VERTEX: u8 = 1;
    pub const POLY_VERTEX: u8 = 2;
    pub const LINE: u8 = 3;
    pub const POLY_LINE: u8 = 4;
    pub const TRIANGLE: u8 = 5;
    pub const STRIP: u8 = 6;
    pub const POLYGON: u8 = 7;
    pub const QUAD: u8 = 9;
    pub const TETRAHEDRON: u8 = 10;
    pub const HEXAHEDRON: u8 = 12;
    pub const WEDGE: u8 = 13;
    pub const PYRAMID: u8 = 14;
    pub const QUADRATIC_POLYGON: u8 = 36;
    pub const POLYHEDRON: u8 = 42;
    pub const LAGRANGE_HEXAHEDRON: u8 = 72;
}

/// The whole mesh of a result, interior included, with VTK's cell types and node order.
///
/// Grids are held implicitly, so read it through its methods.
#[derive(Clone, Debug)]
pub struct Cells {
    /// Points are offsets from here. It equals the skin's [`super::Mesh::origin`].
    pub origin: DVec3,
    pub points: Points,
    pub topology: Topology,
    /// For each cell, whether a selection leaves it out. Only [`Cells::cell_type`] knows this, and not the topology.
    pub hidden: Option<Shared<bool>>,
    /// Where elements of high order were subdivided: for each corner, a bit for each face of its element that it lies
    /// on, or for each side if the element is a surface.
    pub element_sides: Option<Shared<u8>>,
    /// The format promises that each face that only one volume cell has carries a surface cell with the same nodes.
    pub is_covered: bool,
    boundary: Option<Arc<Boundary>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Points {
    Listed(Shared<Vec3>),
    Lattice(Arc<Lattice>),
}

/// A point at every combination of three axes' coordinates, the first axis running fastest.
#[derive(Clone, Debug, PartialEq)]
pub struct Lattice {
    pub axes: [Vec<f64>; 3],
    pub point_from_axes: DAffine3,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Topology {
    Listed(Arc<Elements>),
    Grid(Grid),
}

/// Cells that each name their nodes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Elements {
    /// A VTK cell type for each cell.
    pub types: Vec<u8>,
    /// Cell `i` has the nodes `connectivity[offsets[i]..offsets[i + 1]]`.
    pub offsets: Vec<u32>,
    pub connectivity: Vec<u32>,
    /// Sorted by cell.
    pub polyhedra: Vec<Polyhedron>,
}

/// A cell and its faces: for each face, its number of points and then the points.
pub type Polyhedron = (u32, Box<[u32]>);

/// The hexahedra of a structured grid, or its quadrilaterals where it is one point thick.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    /// Points along each axis, the first running fastest. None is 0.
    pub size: [usize; 3],
    /// For each cell, whether it is blanked.
    pub hidden: Option<Shared<bool>>,
}

/// A cell's nodes, as a slice.
#[derive(Clone, Copy, Debug)]
pub enum Nodes<'a> {
    Listed(&'a [u32]),
    Computed { nodes: [u32; 8], count: usize },
}

impl Deref for Nodes<'_> {
    type Target = [u32];

    #[inline]
    fn deref(&self) -> &[u32] {
        match self {
            Self::Listed(nodes) => nodes,
            Self::Computed { nodes, count } => &nodes[..*count],
        }
    }
}

impl Cells {
    pub fn new(origin: DVec3, points: Points, topology: Topology) -> Self {
        Self { origin, points, topology, hidden: None, element_sides: None, is_covered: false, boundary: None }
    }

    /// Known once the skin has been found.
    pub fn boundary(&self) -> Option<&Arc<Boundary>> {
        self.boundary.as_ref()
    }

    pub fn with_boundary(self, boundary: Arc<Boundary>) -> Self {
        Self { boundary: Some(boundary), ..self }
    }

    pub fn with_hidden(&self, hidden: Option<Shared<bool>>) -> Self {
        Self { hidden, ..self.clone() }
    }

    /// Whether a selection leaves the cell out.
    #[inline]
    pub fn is_hidden(&self, cell: usize) -> bool {
        self.hidden.as_ref().is_some_and(|hidden| hidden[cell])
    }

    pub fn len(&self) -> usize {
        self.topology.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn point_count(&self) -> usize {
        match &self.points {
            Points::Listed(points) => points.len(),
            Points::Lattice(lattice) => lattice.size().iter().product(),
        }
    }

    /// A point's offset from the origin.
    #[inline]
    pub fn point(&self, point: usize) -> Vec3 {
        match &self.points {
            Points::Listed(points) => points[point],
            Points::Lattice(lattice) => (lattice.point(point) - self.origin).as_vec3(),
        }
    }

    /// The same cells with their points moved.
    pub fn with_points(&self, points: Vec<Vec3>) -> Self {
        Self { points: Points::Listed(points.into()), ..self.clone() }
    }

    /// [`cell_type::EMPTY`] for a hidden cell, so that every filter skips it.
    #[inline]
    pub fn cell_type(&self, cell: usize) -> u8 {
        if self.is_hidden(cell) { cell_type::EMPTY } else { self.topology.cell_type(cell) }
    }

    #[inline]
    pub fn nodes(&self, cell: usize) -> Nodes<'_> {
        self.topology.nodes(cell)
    }

    /// The tuples of a corner field that belong to a cell's nodes.
    #[inline]
    pub fn corners(&self, cell: usize) -> Range<usize> {
        match &self.topology {
            Topology::Listed(elements) => elements.corners(cell),
            Topology::Grid(grid) => cell << grid.dimension()..(cell + 1) << grid.dimension(),
        }
    }
}

impl Lattice {
    pub fn size(&self) -> [usize; 3] {
        self.axes.each_ref().map(Vec::len)
    }

    /// A point in the file's own coordinates.
    pub fn point(&self, point: usize) -> DVec3 {
        let [i, j, k] = unflatten(point, self.size());
        self.point_from_axes.transform_point3(DVec3::new(self.axes[0][i], self.axes[1][j], self.axes[2][k]))
    }
}

impl Topology {
    pub fn len(&self) -> usize {
        match self {
            Self::Listed(elements) => elements.types.len(),
            Self::Grid(grid) => grid.cell_size().iter().product(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many tuples a corner field has.
    pub fn corner_count(&self) -> usize {
        match self {
            Self::Listed(elements) => elements.connectivity.len(),
            Self::Grid(grid) => self.len() << grid.dimension(),
        }
    }

    #[inline]
    pub fn cell_type(&self, cell: usize) -> u8 {
        use cell_type::{EMPTY, HEXAHEDRON, POLY_LINE, POLY_VERTEX, QUAD};
        match self {
            Self::Listed(elements) => elements.types[cell],
            Self::Grid(grid) if grid.is_hidden(cell) => EMPTY,
            Self::Grid(grid) => [POLY_VERTEX, POLY_LINE, QUAD, HEXAHEDRON][grid.dimension()],
        }
    }

    #[inline]
    pub fn nodes(&self, cell: usize) -> Nodes<'_> {
        match self {
            Self::Listed(elements) => Nodes::Listed(elements.nodes(cell)),
            Self::Grid(grid) => grid.nodes(cell),
        }
    }
}

impl Default for Elements {
    fn default() -> Self {
        Self { types: Vec::new(), offsets: vec![0], connectivity: Vec::new(), polyhedra: Vec::new() }
    }
}

impl Elements {
    #[inline]
    pub fn push(&mut self, cell_type: u8, nodes: impl IntoIterator<Item = u32>) {
        self.types.push(cell_type);
        self.connectivity.extend(nodes);
        self.offsets.push(self.connectivity.len() as u32);
    }

    /// Where a cell's nodes are in `connectivity`.
    #[inline]
    pub fn corners(&self, cell: usize) -> Range<usize> {
        self.offsets[cell] as usize..self.offsets[cell + 1] as usize
    }

    #[inline]
    pub fn nodes(&self, cell: usize) -> &[u32] {
        &self.connectivity[self.corners(cell)]
    }

    /// A polyhedron's faces, as rings of points. Other cells have none.
    pub fn polyhedron_faces(&self, cell: usize) -> impl Iterator<Item = &[u32]> {
        let found = self.polyhedra.binary_search_by_key(&(cell as u32), |(cell, _)| *cell);
        let mut rest = found.map_or(&[][..], |index| &self.polyhedra[index].1);
        std::iter::from_fn(move || {
            let count = *rest.split_off_first()?;
            rest.split_off(..count as usize)
        })
    }
}

impl Grid {
    /// Cells along each axis.
    pub fn cell_size(&self) -> [usize; 3] {
        self.size.map(|points| (points - 1).max(1))
    }

    /// How many axes have more than one point.
    pub fn dimension(&self) -> usize {
        self.size.iter().filter(|&&points| points > 1).count()
    }

    #[inline]
    pub fn is_hidden(&self, cell: usize) -> bool {
        self.hidden.as_ref().is_some_and(|hidden| hidden[cell])
    }

    fn nodes(&self, cell: usize) -> Nodes<'static> {
        let first = flatten(unflatten(cell, self.cell_size()), self.size) as u32;
        let strides = [1, self.size[0], self.size[0] * self.size[1]];
        let mut steps = (0..3).filter(|&axis| self.size[axis] > 1).map(|axis| strides[axis] as u32);
        let [u, v, w] = std::array::from_fn(|_| steps.next().unwrap_or(0));
        let nodes = [0, u, u + v, v, w, u + w, u + v + w, v + w].map(|step| first + step);
        Nodes::Computed { nodes, count: 1 << self.dimension() }
    }
}

/// The index of a place in a box of `size` whose first axis runs fastest.
#[inline]
pub fn flatten([i, j, k]: [usize; 3], size: [usize; 3]) -> usize {
    i + size[0] * (j + size[1] * k)
}

/// The inverse of [`flatten`].
#[inline]
pub fn unflatten(index: usize, size: [usize; 3]) -> [usize; 3] {
    // Indices fit 32 bits, where division is quicker.
    let [index, columns, rows] = [index, size[0], size[1]].map(|number| number as u32);
    [index % columns, index / columns % rows, index / columns / rows].map(|number| number as usize)
}
