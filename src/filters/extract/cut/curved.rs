//! The cut through a cell of second order, with every vertex found by the cell's own shape functions.
//!
//! The cut is laid out in the element's domain. Each vertex then slides along the edges that it comes from until it is
//! on the level. That keeps a vertex of a face within the face, so both cells of the face agree on it.

use glam::{DVec3, Vec3};

use super::piece::Piece;
use super::{Edge, Level, Rim, key_of, share};
use crate::base::mix_bits;
use crate::data::Cells;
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
    heights: Mapping<'static>,
    point: CellPoint,
    /// Into how many parts each line between corners is divided.
    parts: usize,
}

impl<'a, L: Level> CurvedCell<'a, L> {
    pub fn new(cells: &'a Cells, cell: usize, element: &'static Element, level: &'a L, rim: Option<&'a Rim>) -> Self {
        let nodes = cells.nodes(cell);
        let heights = element.mapping(|k| DVec3::X * level.height(cells, nodes[k]));
        // A coarse mesh needs fine cuts and can afford them. This keeps a cut at some tens of thousands of triangles.
        let parts = (70.0 / (cells.len() as f64).cbrt()).clamp(1.0, 6.0) as usize;
        Self { cells, level, rim, element, heights, point: CellPoint { cell, weights: Vec::new() }, parts }
    }

    /// Adds a ring that faces uphill, as a fan of finely divided triangles.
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
        let parts = self.parts;
        for (a, b) in sides(&corners) {
            let mut vertex = |i: usize, j: usize| self.vertex(&[(a, i), (b, j), (hub, parts - i - j)], piece);
            let rows: Vec<Vec<u32>> = (0..=parts).map(|row| (0..=row).map(|j| vertex(row - j, j)).collect()).collect();
            for (row, [inner, outer]) in rows.array_windows().enumerate() {
                let diagonals = if row + 1 == parts { 0b110 } else { 0b111 };
                let outward = (0..=row).map(|j| ([outer[j], outer[j + 1], inner[j]], diagonals));
                let inward = (0..row).map(|j| ([inner[j], outer[j + 1], inner[j + 1]], 0b111));
                // The skin does not divide its own side, so triangles without area close the seam between the two.
                let meets_skin = row + 1 == parts && a.pinned.is_some() && b.pinned.is_some();
                let seam = (1..parts).filter(|_| meets_skin).map(|j| ([outer[0], outer[j + 1], outer[j]], 0b111));
                for (triangle, diagonals) in outward.chain(inward).chain(seam) {
                    piece.surround(&triangle, piece.area(&triangle));
                    piece.push(triangle, diagonals, self.point.cell);
                }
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
        piece.vertex(whole.map_or_else(mixed_key, |corner| corner.key), |blends| {
            let mean =
                |of: fn(&Corner) -> DVec3| used().map(|(corner, count)| of(corner) * *count as f64).sum::<DVec3>();
            let at = self.slide(mean(|corner| corner.at) / parts as f64, mean(|corner| corner.uphill) / parts as f64);
            self.element.weights(at, &mut self.point.weights);
            let mut position = self.point.position(self.cells);
            if let Some((normal, offset)) = self.level.plane() {
                position -= normal * (normal.dot(position) - offset);
            }
            let pins = used().map(|&(corner, count)| Some(corner.pinned?.as_dvec3() * count as f64));
            let position = pins.sum::<Option<DVec3>>().map_or(position, |sum| sum / parts as f64);
            (position.as_vec3(), self.point.link(self.cells, self.cells.point_count(), blends))
        })
    }

    /// The place nearest to the level that Newton's method finds along `uphill`.
    fn slide(&self, mut at: DVec3, uphill: DVec3) -> DVec3 {
        let mut best = (f64::INFINITY, at);
        for _ in 0..8 {
            let (height, slopes) = self.heights.at(at);
            if height.x.abs() < best.0 {
                best = (height.x.abs(), at);
            }
            let step = -height.x / (slopes * uphill).x;
            if !step.is_finite() || step.abs() < 1e-10 {
                break;
            }
            at = self.element.domain.clamp(at + uphill * step.clamp(-0.5, 0.5));
        }
        best.1
    }
}
