//! Gmsh's element types, as VTK cells. Numbers and node orders are from the Gmsh manual and `GmshDefines.h`.

use super::super::high_order::{Basis, GMSH_COMPLETE, GMSH_INCOMPLETE, Shape, gmsh_nodes};
use crate::filters::skin::Form;

#[derive(Clone, Copy)]
pub struct Kind {
    pub node_count: usize,
    pub cell_type: u8,
    pub dimension: u32,
    /// For each node of the cell, which of the element's it is, as far as they differ.
    order: &'static [usize],
}

const IN_ORDER: &[usize] = &[];
const TETRAHEDRON: &[usize] = &[0, 1, 2, 3, 4, 5, 6, 7, 9, 8];
const HEXAHEDRON: &[usize] =
    &[0, 1, 2, 3, 4, 5, 6, 7, 8, 11, 13, 9, 16, 18, 19, 17, 10, 12, 14, 15, 22, 23, 21, 24, 20, 25, 26];
const PRISM: &[usize] = &[0, 1, 2, 3, 4, 5, 6, 9, 7, 12, 14, 13, 8, 10, 11, 15, 17, 16];
const PYRAMID: &[usize] = &[0, 1, 2, 3, 4, 5, 8, 10, 6, 7, 9, 11, 12, 13];

/// Elements of the first and second order: the Gmsh type, the VTK type, the node count and the order.
const EXACT: [(u32, u8, usize, &[usize]); 19] = [
    (1, 3, 2, IN_ORDER),
    (2, 5, 3, IN_ORDER),
    (3, 9, 4, IN_ORDER),
    (4, 10, 4, IN_ORDER),
    (5, 12, 8, IN_ORDER),
    (6, 13, 6, IN_ORDER),
    (7, 14, 5, IN_ORDER),
    (8, 21, 3, IN_ORDER),
    (9, 22, 6, IN_ORDER),
    (10, 28, 9, IN_ORDER),
    (11, 24, 10, TETRAHEDRON),
    (12, 29, 27, HEXAHEDRON),
    (13, 32, 18, PRISM),
    (14, 27, 14, PYRAMID),
    (15, 1, 1, IN_ORDER),
    (16, 23, 8, IN_ORDER),
    (17, 25, 20, HEXAHEDRON),
    (18, 26, 15, PRISM),
    (19, 27, 13, PYRAMID),
];

/// Runs of higher-order types: the first of them, the linear type of their shape, and their node counts.
const HIGH_ORDER: [(u32, u32, &[usize]); 16] = [
    (20, 2, &[9, 10, 12, 15, 15, 21]),
    (26, 1, &[4, 5, 6]),
    (29, 4, &[20, 35, 56, 22, 28]),
    (36, 3, &[16, 25, 36, 12, 16, 20]),
    (42, 2, &[28, 36, 45, 55, 66]),
    (47, 3, &[49, 64, 81, 100, 121]),
    (52, 2, &[18, 21, 24, 27, 30]),
    (57, 3, &[24, 28, 32, 36, 40]),
    (62, 1, &[7, 8, 9, 10, 11]),
    (71, 4, &[84, 120, 165, 220, 286]),
    (79, 4, &[34, 40, 46, 52, 58]),
    (90, 6, &[40, 75]),
    (92, 5, &[64, 125, 216, 343, 512, 729, 1000, 32, 44, 56, 68, 80, 92, 104]),
    (106, 6, &[126, 196, 288, 405, 550, 24, 33, 42, 51, 60, 69, 78]),
    (118, 7, &[30, 55, 91, 140, 204, 285, 385, 21, 29, 37, 45, 53, 61, 69]),
    (137, 4, &[16]),
];

/// The shapes of the linear types 1 to 7 are those of [`Shape::ALL`].
fn shape(linear_type: u32) -> Shape {
    Shape::ALL[linear_type as usize - 1]
}

impl Kind {
    pub fn of(element_type: u32) -> Option<Self> {
        if let Some(&(_, cell_type, node_count, order)) = EXACT.iter().find(|row| row.0 == element_type) {
            return Some(Self { node_count, cell_type, order, dimension: Form::dimension(cell_type)? as u32 });
        }
        let is_incomplete = matches!(
            element_type,
            20 | 22 | 24 | 32 | 33 | 39..=41 | 52..=61 | 79..=83 | 99..=105 | 111..=117 | 125..=131 | 137
        );
        HIGH_ORDER.iter().find_map(|&(first, linear, counts)| {
            let node_count = *counts.get(element_type.checked_sub(first)? as usize)?;
            let cell_type = if is_incomplete { GMSH_INCOMPLETE } else { GMSH_COMPLETE } + shape(linear) as u8;
            Some(Self { node_count, cell_type, order: IN_ORDER, dimension: shape(linear).dimension() as u32 })
        })
    }

    /// Which of the element's nodes is at each place in the cell.
    pub fn nodes(self) -> impl Iterator<Item = usize> {
        (0..self.node_count).map(move |place| self.order.get(place).copied().unwrap_or(place))
    }

    /// The weights of the corners at each of the element's nodes.
    pub fn corner_weights(self) -> Option<Vec<Vec<f64>>> {
        let (shape, is_complete) = match self.cell_type {
            21 => (Shape::Line, true),
            22 => (Shape::Triangle, true),
            23 | 28 => (Shape::Quad, self.node_count == 9),
            24 => (Shape::Tetrahedron, true),
            25 | 29 => (Shape::Hexahedron, self.node_count == 27),
            26 | 32 => (Shape::Wedge, self.node_count == 18),
            27 => (Shape::Pyramid, self.node_count == 14),
            kind => (Basis::family(kind)?.0, kind < GMSH_INCOMPLETE),
        };
        let basis =
            Basis::of(if is_complete { GMSH_COMPLETE } else { GMSH_INCOMPLETE } + shape as u8, self.node_count, None)?;
        let weights =
            |node: [i32; 3]| shape.corner_weights(node.map(|step| f64::from(step) / f64::from(basis.order())));
        Some(gmsh_nodes(shape, basis.order()).into_iter().take(self.node_count).map(weights).collect())
    }
}
