//! Cells without shape functions, as points, segments, triangles and tetrahedra.

use glam::DVec3;

use crate::data::cells::cell_type;
use crate::data::{Cells, triangulate_polygon};
use crate::filters::skin::face::{each_ring, sides};

/// Visits the pieces of a cell that is no volume, as the places of their 1 to 3 corners among its nodes.
pub fn each_flat_piece(cells: &Cells, cell: usize, mut visit: impl FnMut(&[usize])) {
    let nodes = cells.nodes(cell);
    let count = nodes.len();
    let ring: Vec<_> = match cells.cell_type(cell) {
        1 | cell_type::POLY_VERTEX => return (0..count).for_each(|k| visit(&[k])),
        cell_type::POLY_LINE => return (1..count).for_each(|k| visit(&[k - 1, k])),
        cell_type::STRIP => return (2..count).for_each(|k| visit(&[k - 2 + k % 2, k - 1 - k % 2, k])),
        cell_type::POLYGON => (0..count).collect(),
        cell_type::QUADRATIC_POLYGON => (0..count / 2).flat_map(|k| [k, count / 2 + k]).collect(),
        _ => return,
    };
    triangulate_polygon(&ring, |k| cells.point(nodes[k] as usize), |corners, _| visit(&corners));
}

/// A tetrahedron between the middle of a cell, the middle of a face and one side of that face.
pub struct Sector<'a> {
    pub face: usize,
    pub ring: &'a [u32],
    pub side: [u32; 2],
    /// The cell's middle, the face's middle and the side's ends.
    pub corners: [DVec3; 4],
}

impl Sector<'_> {
    /// Positive if the face is wound counter-clockwise as seen from the side away from the cell's middle.
    pub fn volume(&self) -> f64 {
        let [apex, a, b, c] = self.corners;
        (a - apex).cross(b - apex).dot(c - apex) / 6.0
    }

    /// The weights of the corners at a position. They are not finite if it is flat.
    pub fn barycentric(&self, position: DVec3) -> [f64; 4] {
        let [a, b, c, to] =
            [self.corners[1], self.corners[2], self.corners[3], position].map(|at| at - self.corners[0]);
        let weights = DVec3::new(b.cross(c).dot(to), c.cross(a).dot(to), a.cross(b).dot(to)) / a.cross(b).dot(c);
        [1.0 - weights.element_sum(), weights.x, weights.y, weights.z]
    }

    /// Adds the last three corners' `amounts` to the nodes that they stand for.
    pub fn spread(&self, nodes: &[u32], amounts: [f64; 4], weights: &mut [f64]) {
        let of_ring = self.ring.iter().map(|&point| (point, amounts[1] / self.ring.len() as f64));
        for (point, amount) in of_ring.chain([(self.side[0], amounts[2]), (self.side[1], amounts[3])]) {
            if let Some(place) = nodes.iter().position(|&node| node == point) {
                weights[place] += amount;
            }
        }
    }
}

/// Visits the sectors of a volume cell. A middle is the mean of the nodes, so a linear field is linear in each sector.
pub fn each_sector(cells: &Cells, cell: usize, mut visit: impl FnMut(&Sector)) {
    let position = |point: u32| cells.point(point as usize).as_dvec3();
    let mean = |points: &[u32]| points.iter().map(|&point| position(point)).sum::<DVec3>() / points.len() as f64;
    let apex = mean(&cells.nodes(cell));
    each_ring(cells, cell, |face, ring| {
        let middle = mean(ring);
        for (a, b) in sides(ring) {
            visit(&Sector { face, ring, side: [a, b], corners: [apex, middle, position(a), position(b)] });
        }
    });
}
