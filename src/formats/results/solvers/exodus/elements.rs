//! Exodus's element types: their nodes in VTK's order, and their sides.

use crate::data::cells::cell_type::{HEXAHEDRON, POLY_VERTEX, QUAD, TETRAHEDRON, TRIANGLE};
use crate::formats::results::solvers::assemble::{HEXAHEDRON_20, WEDGE_15};

const LINE: u8 = 3;
const QUADRATIC_LINE: u8 = 21;

/// The middle of the cell comes first of the last seven nodes, and then the faces towards -z, +z, -x, +x, -y and +y.
const HEXAHEDRON_27: &[u8] =
    &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 16, 17, 18, 19, 12, 13, 14, 15, 23, 24, 25, 26, 21, 22, 20];

/// Each side's corners, mid-side nodes and middle, by their places in VTK's order.
type Sides = &'static [&'static [u8]];

const HEXAHEDRON_SIDES: Sides = &[
    &[0, 1, 5, 4, 8, 17, 12, 16, 22],
    &[1, 2, 6, 5, 9, 18, 13, 17, 21],
    &[2, 3, 7, 6, 10, 19, 14, 18, 23],
    &[0, 4, 7, 3, 16, 15, 19, 11, 20],
    &[0, 3, 2, 1, 11, 10, 9, 8, 24],
    &[4, 5, 6, 7, 12, 13, 14, 15, 25],
];
const TETRAHEDRON_SIDES: Sides = &[&[0, 1, 3, 4, 8, 7], &[1, 2, 3, 5, 9, 8], &[0, 3, 2, 7, 9, 6], &[0, 2, 1, 6, 5, 4]];
const WEDGE_SIDES: Sides = &[
    &[0, 1, 4, 3, 6, 13, 9, 12, 15],
    &[1, 2, 5, 4, 7, 14, 10, 13, 16],
    &[0, 3, 5, 2, 12, 11, 14, 8, 17],
    &[0, 2, 1, 8, 7, 6],
    &[3, 4, 5, 9, 10, 11],
];
const PYRAMID_SIDES: Sides = &[
    &[0, 1, 4, 5, 10, 9],
    &[1, 2, 4, 6, 11, 10],
    &[2, 3, 4, 7, 12, 11],
    &[0, 4, 3, 9, 12, 8],
    &[0, 3, 2, 1, 8, 7, 6, 5],
];
const QUAD_SIDES: Sides = &[&[0, 1, 4], &[1, 2, 5], &[2, 3, 6], &[3, 0, 7]];
const TRIANGLE_SIDES: Sides = &[&[0, 1, 3], &[1, 2, 4], &[2, 0, 5]];

#[derive(Clone, Copy)]
pub struct Kind {
    pub cell_type: u8,
    /// How many of the element's nodes the cell has. The others are left out.
    pub nodes: usize,
    pub order: &'static [u8],
    sides: Sides,
    /// Its first two sides are its faces, and its edges follow.
    is_shell: bool,
}

/// What a side set names.
pub enum Side {
    /// A face of a shell, or an end of a beam.
    Whole,
    /// A cell's type, and the places of its nodes among the element's.
    Part(u8, Vec<u8>),
}

impl Kind {
    /// The element that `name` and a number of nodes stand for. Only the name's first three letters are agreed on.
    pub fn of(name: &str, nodes: usize, is_flat: bool) -> Option<Self> {
        let name = name.to_uppercase();
        let (cell_type, nodes, order, sides): (_, _, &[u8], Sides) = match (name.get(..3)?, nodes) {
            ("HEX", 27) => (29, 27, HEXAHEDRON_27, HEXAHEDRON_SIDES),
            ("HEX", 20 | 21) => (25, 20, HEXAHEDRON_20, HEXAHEDRON_SIDES),
            ("HEX", 8..) => (HEXAHEDRON, 8, &[], HEXAHEDRON_SIDES),
            ("TET", 10 | 11 | 14 | 15) => (24, 10, &[], TETRAHEDRON_SIDES),
            ("TET", 4..) => (TETRAHEDRON, 4, &[], TETRAHEDRON_SIDES),
            ("WED" | "PRI", 18) => (32, 18, WEDGE_15, WEDGE_SIDES),
            ("WED" | "PRI", 15 | 16 | 20 | 21) => (26, 15, WEDGE_15, WEDGE_SIDES),
            ("WED" | "PRI", 6..) => (13, 6, &[], WEDGE_SIDES),
            ("PYR", 13 | 14 | 18 | 19) => (27, 13, &[], PYRAMID_SIDES),
            ("PYR", 5..) => (14, 5, &[], PYRAMID_SIDES),
            ("QUA" | "SHE", 9) => (28, 9, &[], QUAD_SIDES),
            ("QUA" | "SHE", 8) => (23, 8, &[], QUAD_SIDES),
            ("TRI", 7) => (34, 7, &[], TRIANGLE_SIDES),
            ("TRI" | "SHE", 6) => (22, 6, &[], TRIANGLE_SIDES),
            ("QUA" | "SHE", 4..) => (QUAD, 4, &[], QUAD_SIDES),
            ("BAR" | "BEA" | "TRU" | "EDG" | "LIN" | "ROD", 3) => (QUADRATIC_LINE, 3, &[], &[]),
            ("SHE", 3) if is_flat => (QUADRATIC_LINE, 3, &[], &[]),
            ("TRI" | "SHE", 3..) => (TRIANGLE, 3, &[], TRIANGLE_SIDES),
            ("BAR" | "BEA" | "TRU" | "EDG" | "LIN" | "ROD" | "SHE" | "SPR" | "STR", 2..) => (LINE, 2, &[], &[]),
            ("SPH" | "CIR" | "POI" | "NOD" | "PAR" | "VER" | "SUP", 1..) => (POLY_VERTEX, nodes, &[], &[]),
            _ => return None,
        };
        // Exodus takes a triangle in space for a shell. libMesh gives flat meshes a third coordinate, and does not.
        let is_shell = name.contains("SHE") || name.starts_with("TRI") && !is_flat;
        Some(Self { cell_type, nodes, order, sides, is_shell })
    }

    /// A side, counted from 1.
    pub fn side(self, number: u32) -> Option<Side> {
        let faces = if self.is_shell { 2 } else { 0 };
        if self.sides.is_empty() || (1..=faces).contains(&number) {
            return Some(Side::Whole);
        }
        let all = self.sides.get(number.checked_sub(faces + 1)? as usize)?;
        let places: Vec<_> = all.iter().copied().filter(|&place| usize::from(place) < self.nodes).collect();
        let cell_type = match (all.len(), places.len()) {
            (3, 2) => LINE,
            (3, _) => QUADRATIC_LINE,
            (_, 3) => TRIANGLE,
            (_, 4) => QUAD,
            (_, 6) => 22,
            (_, 8) => 23,
            _ => 28,
        };
        Some(Side::Part(cell_type, places))
    }
}
