//! What each VTK cell type is made of. Node numbers follow VTK's cell classes.

use std::ops::Range;

use crate::data::cells::Elements;
use crate::data::cells::cell_type::{POLY_VERTEX, QUADRATIC_POLYGON};

/// How a cell's nodes make faces.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    Empty,
    /// Points and lines.
    Wire,
    Strip,
    Polygon,
    /// The corners, and then the mid-side nodes.
    QuadraticPolygon,
    Polyhedron,
    Fixed(Shape),
    /// A cell of high order that has not been subdivided, of which only the corners are used.
    Corners(Shape),
    Unknown,
}

/// A cell with a fixed number of nodes: its corners, then its mid-side nodes, then the centres of its first faces.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub(super) outline: &'static Outline,
    pub(super) mid_sides: u8,
    pub(super) centres: u8,
}

#[derive(Debug)]
pub(super) struct Outline {
    pub corners: u8,
    /// Rings of corners, all wound the same way.
    pub faces: &'static [&'static [u8]],
    /// In the order of their mid-side nodes.
    pub edges: &'static [[u8; 2]],
}

const TRIANGLE: Outline = Outline { corners: 3, faces: &[&[0, 1, 2]], edges: &[[0, 1], [1, 2], [2, 0]] };
const PIXEL: Outline = Outline { corners: 4, faces: &[&[0, 1, 3, 2]], edges: &[] };
const QUAD: Outline = Outline { corners: 4, faces: &[&[0, 1, 2, 3]], edges: &[[0, 1], [1, 2], [2, 3], [3, 0]] };
const QUAD_LINEAR_ONE_WAY: Outline = Outline { edges: &[[0, 1], [2, 3]], ..QUAD };

pub(super) const TETRAHEDRON: Outline = Outline {
    corners: 4,
    faces: &[&[0, 1, 3], &[1, 2, 3], &[2, 0, 3], &[0, 2, 1]],
    edges: &[[0, 1], [1, 2], [2, 0], [0, 3], [1, 3], [2, 3]],
};

/// In a grid, the faces look down and up the first, second and third axis.
pub(super) const HEXAHEDRON: Outline = Outline {
    corners: 8,
    faces: &[&[0, 4, 7, 3], &[1, 2, 6, 5], &[0, 1, 5, 4], &[3, 7, 6, 2], &[0, 3, 2, 1], &[4, 5, 6, 7]],
    edges: &[[0, 1], [1, 2], [2, 3], [3, 0], [4, 5], [5, 6], [6, 7], [7, 4], [0, 4], [1, 5], [2, 6], [3, 7]],
};

const VOXEL: Outline = Outline {
    corners: 8,
    faces: &[&[0, 4, 6, 2], &[1, 3, 7, 5], &[0, 1, 5, 4], &[2, 6, 7, 3], &[0, 2, 3, 1], &[4, 5, 7, 6]],
    edges: &[],
};

const WEDGE: Outline = Outline {
    corners: 6,
    faces: &[&[0, 1, 4, 3], &[1, 2, 5, 4], &[2, 0, 3, 5], &[0, 2, 1], &[3, 4, 5]],
    edges: &[[0, 1], [1, 2], [2, 0], [3, 4], [4, 5], [5, 3], [0, 3], [1, 4], [2, 5]],
};

const PYRAMID: Outline = Outline {
    corners: 5,
    faces: &[&[0, 3, 2, 1], &[0, 1, 4], &[1, 2, 4], &[2, 3, 4], &[3, 0, 4]],
    edges: &[[0, 1], [1, 2], [2, 3], [3, 0], [0, 4], [1, 4], [2, 4], [3, 4]],
};

#[rustfmt::skip]
const PENTAGONAL_PRISM: Outline = Outline {
    corners: 10,
    faces: &[
        &[0, 4, 3, 2, 1], &[5, 6, 7, 8, 9],
        &[0, 1, 6, 5], &[1, 2, 7, 6], &[2, 3, 8, 7], &[3, 4, 9, 8], &[4, 0, 5, 9],
    ],
    edges: &[],
};

#[rustfmt::skip]
const HEXAGONAL_PRISM: Outline = Outline {
    corners: 12,
    faces: &[
        &[0, 5, 4, 3, 2, 1], &[6, 7, 8, 9, 10, 11],
        &[0, 1, 7, 6], &[1, 2, 8, 7], &[2, 3, 9, 8], &[3, 4, 10, 9], &[4, 5, 11, 10], &[5, 0, 6, 11],
    ],
    edges: &[],
};

impl Form {
    #[inline]
    pub fn of(cell_type: u8, node_count: usize) -> Self {
        let fixed = |outline, mid_sides, centres| Self::Fixed(Shape { outline, mid_sides, centres });
        let corners = |outline: &'static Outline| {
            let shape = Shape { outline, mid_sides: 0, centres: 0 };
            if node_count > shape.node_count() { Self::Corners(shape) } else { Self::Fixed(shape) }
        };
        // Lagrange cells (68 to 74) of second order are numbered like the quadratic ones. Bézier cells (75 to 81) are
        // not drawn so, because their other nodes do not lie on the cell.
        match (cell_type, node_count) {
            (0, _) => Self::Empty,
            (1..=4 | 21 | 35 | 68 | 75, _) => Self::Wire,
            (5, _) => fixed(&TRIANGLE, 0, 0),
            (6, _) => Self::Strip,
            (7, _) => Self::Polygon,
            (8, _) => fixed(&PIXEL, 0, 0),
            (9, _) => fixed(&QUAD, 0, 0),
            (10, _) => fixed(&TETRAHEDRON, 0, 0),
            (11, _) => fixed(&VOXEL, 0, 0),
            (12, _) => fixed(&HEXAHEDRON, 0, 0),
            (13, _) => fixed(&WEDGE, 0, 0),
            (14, _) => fixed(&PYRAMID, 0, 0),
            (15, _) => fixed(&PENTAGONAL_PRISM, 0, 0),
            (16, _) => fixed(&HEXAGONAL_PRISM, 0, 0),
            (22, _) | (69, 6) => fixed(&TRIANGLE, 3, 0),
            (23, _) => fixed(&QUAD, 4, 0),
            (24, _) | (71, 10) => fixed(&TETRAHEDRON, 6, 0),
            (25, _) => fixed(&HEXAHEDRON, 12, 0),
            (26, _) => fixed(&WEDGE, 9, 0),
            // Gmsh has a pyramid with a node in the middle of its base, which VTK lacks.
            (27, 14) => fixed(&PYRAMID, 8, 1),
            (27, _) => fixed(&PYRAMID, 8, 0),
            (28, _) | (70, 9) => fixed(&QUAD, 4, 1),
            (29, _) | (72, 27) => fixed(&HEXAHEDRON, 12, 6),
            (30, _) => fixed(&QUAD_LINEAR_ONE_WAY, 2, 0),
            (31, _) => fixed(&WEDGE, 6, 0),
            (32, _) | (73, 18) => fixed(&WEDGE, 9, 3),
            (33, _) => fixed(&HEXAHEDRON, 12, 4),
            (34, _) | (69, 7) => fixed(&TRIANGLE, 3, 1),
            (QUADRATIC_POLYGON, _) => Self::QuadraticPolygon,
            (37, _) => fixed(&PYRAMID, 8, 5),
            (42, _) => Self::Polyhedron,
            (69 | 76, _) => corners(&TRIANGLE),
            (70 | 77, _) => corners(&QUAD),
            (71 | 78, _) => corners(&TETRAHEDRON),
            (72 | 79, _) => corners(&HEXAHEDRON),
            (73 | 80, _) => corners(&WEDGE),
            (74 | 81, _) => corners(&PYRAMID),
            _ => Self::Unknown,
        }
    }

    /// 0 for points, up to 3 for solids. Empty and unknown cells have none.
    #[inline]
    pub fn dimension(cell_type: u8) -> Option<usize> {
        match Self::of(cell_type, 0) {
            Self::Empty | Self::Unknown => None,
            Self::Wire => Some(usize::from(cell_type > POLY_VERTEX)),
            form => Some(if form.is_volume() { 3 } else { 2 }),
        }
    }

    /// [`Form::dimension`] of each type, for loops over many cells.
    pub fn dimensions() -> [Option<usize>; 256] {
        std::array::from_fn(|cell_type| Self::dimension(cell_type as u8))
    }

    /// The runs of cells with one type and node count, which most meshes have few of.
    pub fn runs(elements: &Elements) -> impl Iterator<Item = (Range<usize>, Self)> {
        let sizes = elements.offsets.array_windows().map(|[start, end]| end - start);
        let mut kinds = elements.types.iter().zip(sizes).enumerate().peekable();
        std::iter::from_fn(move || {
            let (start, kind) = kinds.next()?;
            let len = 1 + std::iter::from_fn(|| kinds.next_if(|&(_, next)| next == kind)).count();
            Some((start..start + len, Self::of(*kind.0, kind.1 as usize)))
        })
    }

    #[inline]
    pub fn shape(self) -> Option<Shape> {
        match self {
            Self::Fixed(shape) | Self::Corners(shape) => Some(shape),
            _ => None,
        }
    }

    #[inline]
    pub fn is_volume(self) -> bool {
        matches!(self, Self::Polyhedron) || self.shape().is_some_and(|shape| shape.outline.faces.len() > 1)
    }

    #[inline]
    pub fn is_surface(self) -> bool {
        !self.is_volume() && !matches!(self, Self::Empty | Self::Wire | Self::Unknown)
    }
}

impl Shape {
    /// How many nodes the faces use.
    pub fn node_count(self) -> usize {
        usize::from(self.outline.corners + self.mid_sides + self.centres)
    }

    /// The node halfway between two corners.
    pub(super) fn mid_side(self, a: u8, b: u8) -> Option<usize> {
        let edges = &self.outline.edges[..usize::from(self.mid_sides)];
        Some(usize::from(self.outline.corners) + edges.iter().position(|&edge| edge == [a, b] || edge == [b, a])?)
    }

    pub(super) fn centre(self, face: usize) -> Option<usize> {
        (face < usize::from(self.centres)).then(|| usize::from(self.outline.corners + self.mid_sides) + face)
    }
}
