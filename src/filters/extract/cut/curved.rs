//! The cut through a cell of second order, with every vertex found by the cell's own shape functions.
//!
//! The cut is laid out in the element's domain. Each vertex then slides until it is on the level.

use glam::{DMat3, DVec3, Vec3, Vec3A};

use super::piece::Piece;
use super::{Edge, Level, Rim, key_of, share};
use crate::base::mix_bits;
use crate::data::{Cells, triangulate_polygon};
use crate::filters::extract::cell::{CellPoint, Element, Mapping};
use crate::filters::skin::face::sides;

/// A place in the domain near the level, with the way to slide it.
#[derive(Clone, Copy)]
struct Corner {
    at: DVec3,
    uphill: DVec3,
    key: u64,
    /// Where the skin has it, if it is on the rim.
    pinned: Option<Vec3>,
}

pub struct CurvedCell<'a, L> {
    cells: &'a Cells,
    level: &'a L,
    rim: Option<&'a Rim>,
    element: &'static Element,
    positions: Mapping<'static>,
    heights: Mapping<'static>,
    point: CellPoint,
    /// Into how many parts each line between corners is divided.
    parts: usize,
}

impl<'a, L: Level> CurvedCell<'a, L> {
    pub fn new(cells: &'a Cells, cell: usize, element: &'static Element, level: &'a L, rim: Option<&'a Rim>) -> Self {
        let nodes = cells.nodes(cell);
        let heights = element.mapping(|k| DVec3::X * level.height(cells, nodes[k]));
        let positions = element.mapping(|k| cells.point(nodes[k] as usize).as_dvec3());
        // A coarse mesh needs fine cuts and can afford them. This keeps a cut at some tens of thousands of triangles.
        let parts = (70.0 / (cells.len() as f64).cbrt()).clamp(1.0, 6.0) as usize;
        Self { cells, level, rim, element, positions, heights, point: CellPoint { cell, weights: Vec::new() }, parts }
    }

    /// Adds a ring that faces uphill, as finely divided triangles.
    pub fn add_polygon(&mut self, ring: &[Edge], piece: &mut Piece) {
        let mut corners: Vec<_> = ring.iter().map(|&edge| self.corner(edge)).collect();
        corners.dedup_by_key(|corner| corner.key);
        let first = corners[0].key;
        corners.pop_if(|last| last.key == first);
        if corners.len() < 3 {
            return;
        }
        let hub = Corner {
            at: corners.iter().map(|corner| corner.at).sum::<DVec3>() / corners.len() as f64,
            uphill: corners.iter().map(|corner| corner.uphill).sum::<DVec3>() / corners.len() as f64,
            key: mix_bits(corners[0].key ^ mix_bits(self.point.cell as u64)),
            pinned: None,
        };
        let spokes: Vec<_> = corners.iter().map(|corner| corner.at - hub.at).collect();
        let area: DVec3 = sides(&spokes).map(|(a, b)| a.cross(b)).sum();
        if sides(&spokes).all(|(a, b)| a.cross(b).dot(area) >= 0.0) {
            sides(&corners).for_each(|(a, b)| self.add_triangle([a, b, hub], 0b110, piece));
        } else {
            let add = |triangle, diagonals| self.add_triangle(triangle, diagonals, piece);
            triangulate_polygon(&corners, |corner| corner.at.as_vec3(), add);
        }
    }

    /// Divides a triangle into `parts` rows. `diagonals` are its [`crate::data::Mesh::diagonals`] bits.
    fn add_triangle(&mut self, [a, b, c]: [Corner; 3], diagonals: u8, piece: &mut Piece) {
        let (parts, cell) = (self.parts, self.point.cell);
        let mut vertex = |row: usize, j: usize| self.vertex(&[(a, row - j), (b, j), (c, parts - row)], piece);
        let rows: Vec<Vec<u32>> = (0..=parts).map(|row| (0..=row).map(|j| vertex(row, j)).collect()).collect();
        let mut add = |triangle: [u32; 3], diagonals: u8| {
            piece.surround(&triangle, Vec3A::ZERO);
            piece.push(triangle, diagonals, cell);
        };
        for (row, [inner, outer]) in rows.array_windows().enumerate() {
            for j in 0..=row {
                let within = u8::from(row + 1 < parts) | u8::from(j < row) << 1 | u8::from(j > 0) << 2;
                add([outer[j], outer[j + 1], inner[j]], diagonals | within);
            }
            (0..row).for_each(|j| add([inner[j], outer[j + 1], inner[j + 1]], 0b111));
        }
        // The skin does not divide its own sides, so triangles without area close the seam between the two.
        for (side, (from, to)) in sides(&[a, b, c]).enumerate() {
            let along = |k: usize| [rows[parts][k], rows[parts - k][parts - k], rows[k][0]][side];
            if diagonals >> side & 1 == 0 && from.pinned.is_some() && to.pinned.is_some() {
                (1..parts).for_each(|k| add([along(0), along(k + 1), along(k)], 0b111));
            }
        }
    }

    pub fn add_segment(&mut self, ends: [Edge; 2], piece: &mut Piece) {
        let ([a, b], parts) = (ends.map(|edge| self.corner(edge)), self.parts);
        if a.key != b.key {
            let vertices: Vec<_> = (0..=parts).map(|k| self.vertex(&[(a, parts - k), (b, k)], piece)).collect();
            vertices.array_windows().for_each(|&segment: &[u32; 2]| piece.push(segment, 0, self.point.cell));
        }
    }

    pub fn add_point(&mut self, edge: Edge, piece: &mut Piece) {
        let vertex = self.vertex(&[(self.corner(edge), self.parts)], piece);
        piece.push([vertex], 0, self.point.cell);
    }

    fn corner(&self, edge: Edge) -> Corner {
        let (nodes, heights) =
            (self.cells.nodes(self.point.cell), edge.map(|point| self.level.height(self.cells, point)));
        let place = |point: u32| self.element.nodes[nodes.iter().position(|&node| node == point).unwrap_or(0)];
        let ([low, high], key) = (edge.map(place), key_of(edge, heights));
        let pinned = self.rim.filter(|rim| rim.has(key)).map(|_| super::crossing(self.cells, edge, heights));
        if heights[1] == 0.0 {
            return Corner { at: high, uphill: DVec3::ZERO, key, pinned };
        }
        // Newton's method, which halves the bracket instead wherever it would leave it.
        let (mut bracket, mut t) = ([0.0, 1.0], share(heights));
        for _ in 0..40 {
            let (height, slopes) = self.heights.at(low.lerp(high, t));
            bracket[usize::from(height.x >= 0.0)] = t;
            let next = t - height.x / (slopes * (high - low)).x;
            if (next - t).abs() < 1e-12 {
                break;
            }
            t = if bracket[0] < next && next < bracket[1] { next } else { f64::midpoint(bracket[0], bracket[1]) };
        }
        Corner { at: low.lerp(high, t), uphill: high - low, key, pinned }
    }

    /// The vertex that is a mixture of corners, each with its count of parts.
    fn vertex(&mut self, mixture: &[(Corner, usize)], piece: &mut Piece) -> u32 {
        let parts = self.parts;
        let used = || mixture.iter().filter(|&&(_, count)| count > 0);
        let whole = used().find(|&&(_, count)| count == parts).map(|&(corner, _)| corner);
        let mixed_key =
            || used().fold(0, |sum: u64, &(corner, count)| sum ^ mix_bits(mix_bits(corner.key) ^ count as u64));
        let mut normal = Vec3::ZERO;
        let vertex = piece.vertex(whole.map_or_else(mixed_key, |corner| corner.key), |blends| {
            let mean =
                |of: fn(&Corner) -> DVec3| used().map(|(corner, count)| of(corner) * *count as f64).sum::<DVec3>();
            let start = mean(|corner| corner.at) / parts as f64;
            // Sliding along the edges keeps a vertex of a face within the face, so that both of its cells have it.
            // A curved level is too far off for that, since the triangles would fold over.
            let way = if self.level.plane().is_some() {
                mean(|corner| corner.uphill) / parts as f64
            } else {
                self.steepest(start)
            };
            let at = self.slide(start, way);
            if self.level.plane().is_none() {
                normal = (self.positions.at(at).1 * self.steepest(at)).normalize_or_zero().as_vec3();
            }
            self.element.weights(at, &mut self.point.weights);
            let mut position = self.point.position(self.cells);
            if let Some((normal, offset)) = self.level.plane() {
                position -= normal * (normal.dot(position) - offset);
            }
            let pins = used().map(|&(corner, count)| Some(corner.pinned?.as_dvec3() * count as f64));
            let position = pins.sum::<Option<DVec3>>().map_or(position, |sum| sum / parts as f64);
            (position.as_vec3(), self.point.link(self.cells, self.cells.point_count(), blends))
        });
        piece.vertices[vertex as usize].normal += normal;
        vertex
    }

    /// The direction in the domain that is at right angles to the level in space.
    fn steepest(&self, at: DVec3) -> DVec3 {
        let jacobian = self.positions.at(at).1;
        let unused = DVec3::from([0, 1, 2].map(|axis| f64::from(axis >= self.element.domain.dimension())));
        let metric = jacobian.transpose() * jacobian + DMat3::from_diagonal(unused);
        (metric.inverse() * self.heights.at(at).1.row(0)).normalize_or_zero() / 2.0
    }

    /// The place nearest to the level that Newton's method finds along `uphill`.
    /// That may be just outside the cell, where the level bulges through a face between its nodes.
    fn slide(&self, start: DVec3, uphill: DVec3) -> DVec3 {
        let (mut best, mut t) = ((f64::INFINITY, start), 0.0);
        for _ in 0..8 {
            let at = start + uphill * t;
            let (height, slopes) = self.heights.at(at);
            if height.x.abs() < best.0 {
                best = (height.x.abs(), at);
            }
            let step = -height.x / (slopes * uphill).x;
            if !step.is_finite() || step.abs() < 1e-10 {
                break;
            }
            t = (t + step).clamp(-1.0, 1.0);
        }
        best.1
    }
}
