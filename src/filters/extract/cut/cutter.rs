//! Cutting cells one after another.

use glam::{DVec3, Vec3A};

use super::curved::CurvedCell;
use super::piece::Piece;
use super::rings::{Cases, FaceCutter};
use super::{Edge, Level, Rim, crossing, key_of, share};
use crate::base::mix_bits;
use crate::data::{Blend, Cells, triangulate_polygon};
use crate::filters::extract::cell::{Element, LoadedCell, dimension, each_flat_piece, load_batch};
use crate::filters::skin::face::sides;

pub struct Cutter<'a, L> {
    cells: &'a Cells,
    level: &'a L,
    rim: Option<&'a Rim>,
    point_count: usize,
    /// The points, lines and triangles, which come from beams, shells and solids.
    pub pieces: [Piece; 3],
    faces: FaceCutter,
    ring: Vec<u32>,
}

impl<'a, L: Level> Cutter<'a, L> {
    /// With a `rim`, only solids are cut.
    pub fn new(cells: &'a Cells, level: &'a L, rim: Option<&'a Rim>, cell_count: usize) -> Self {
        let pieces = [Piece::default(), Piece::default(), Piece::with_capacity(cell_count)];
        Self {
            cells,
            level,
            rim,
            point_count: cells.point_count(),
            pieces,
            faces: FaceCutter::default(),
            ring: Vec::new(),
        }
    }

    pub fn cut(&mut self, candidates: &[u32]) {
        const BATCH: usize = 64;
        let (mut batch, mut heights, mut mirrored) =
            ([LoadedCell::default(); BATCH], [[0.0; 8]; BATCH], [false; BATCH]);
        for numbers in candidates.chunks(BATCH) {
            let batch = load_batch(self.cells, numbers, &mut batch);
            // The points are read in loops of their own too, with no branch on what they hold.
            for (loaded, heights) in batch.iter().zip(&mut heights) {
                let count = Cases::of(loaded.cell_type).map_or(0, |cases| cases.node_count);
                for (height, &node) in heights.iter_mut().zip(&loaded.nodes).take(count) {
                    *height = self.level.height(self.cells, node);
                }
            }
            if self.level.plane().is_none() {
                for (loaded, is_mirrored) in batch.iter().zip(&mut mirrored) {
                    *is_mirrored =
                        Cases::of(loaded.cell_type).is_some_and(|it| it.is_mirrored(self.cells, &loaded.nodes));
                }
            }
            for ((loaded, heights), &is_mirrored) in batch.iter().zip(&heights).zip(&mirrored) {
                match Cases::of(loaded.cell_type) {
                    Some(cases) => self.cut_by_cases(loaded.cell as usize, &loaded.nodes, heights, is_mirrored, cases),
                    None => self.cut_by_faces(loaded.cell as usize),
                }
            }
        }
    }

    #[inline]
    fn cut_by_cases(&mut self, cell: usize, nodes: &[u32; 8], heights: &[f64; 8], is_mirrored: bool, cases: &Cases) {
        let used = &heights[..cases.node_count];
        let below = used.iter().rev().fold(0, |bits, &height| bits << 1 | usize::from(height < 0.0));
        if below == 0 || below == (1 << used.len()) - 1 || !used.iter().sum::<f64>().is_finite() {
            return;
        }
        if self.rim.is_some_and(|rim| nodes[..cases.node_count].iter().any(|node| rim.is_beside(*node))) {
            return self.cut_by_faces(cell);
        }
        for ring in cases.rings(below) {
            let places = ring.iter().map(|edge| edge.map(|place| usize::from(place & 7)));
            self.add_polygon(cell, places.map(|[a, b]| ([nodes[a], nodes[b]], [heights[a], heights[b]])), is_mirrored);
        }
    }

    fn cut_by_faces(&mut self, cell: usize) {
        let (cells, level, rim) = (self.cells, self.level, self.rim);
        // A patch is cut with the solid beneath it.
        let is_wanted = |&dimension: &usize| {
            dimension == 3 || (rim.is_none() && cells.carrier(cell).is_none_or(|solid| cells.is_hidden(solid)))
        };
        let Some(dimension) = dimension(cells, cell).filter(is_wanted) else { return };
        let (nodes, height) = (cells.nodes(cell), |point: u32| level.height(cells, point));
        let below = nodes.iter().filter(|&&node| height(node) < 0.0).count();
        if below == 0 || below == nodes.len() || nodes.iter().any(|&node| !height(node).is_finite()) {
            return;
        }
        let element = Element::of(cells.cell_type(cell), nodes.len());
        let curved = element.filter(|element| !element.is_linear);
        let mut curved = curved.map(|element| CurvedCell::new(cells, cell, element, level, rim));
        let mut faces = std::mem::take(&mut self.faces);
        faces.cut_faces(cells, cell, height, |edge| rim.is_some_and(|rim| rim.has(key_of(edge, [-1.0, 1.0]))));
        if dimension == 3 {
            faces.each_ring(cells, level.plane().map(|(normal, _)| normal), |ring| match &mut curved {
                Some(curved) => curved.add_polygon(ring, &mut self.pieces[2]),
                None => self.add_polygon(cell, ring.iter().map(|&edge| (edge, edge.map(height))), false),
            });
        } else {
            let mut crossed = Vec::new();
            let mut add_piece = |places: &[usize]| match *places {
                [a, b] if (height(nodes[a]) < 0.0) != (height(nodes[b]) < 0.0) => {
                    crossed.push(if height(nodes[a]) < 0.0 { [nodes[a], nodes[b]] } else { [nodes[b], nodes[a]] });
                }
                [a, b, c] => faces.cut_patch(cells, &[a, b, c].map(|k| nodes[k]), height, |_| false),
                _ => {}
            };
            match (element, dimension) {
                (Some(element), 1) => {
                    let along: Vec<_> = [0].into_iter().chain(2..element.nodes.len()).chain([1]).collect();
                    along.windows(2).for_each(add_piece);
                }
                _ if dimension == 1 || cells.cell_type(cell) == crate::data::cells::cell_type::STRIP => {
                    each_flat_piece(cells, cell, &mut add_piece);
                }
                _ => {}
            }
            for edge in crossed {
                match &mut curved {
                    Some(curved) => curved.add_point(edge, &mut self.pieces[0]),
                    None => self.add_simplex(cell, [edge]),
                }
            }
            for &ends in &faces.segments {
                match &mut curved {
                    Some(curved) => curved.add_segment(ends, &mut self.pieces[1]),
                    None => self.add_simplex(cell, ends),
                }
            }
        }
        self.faces = faces;
    }

    /// The vertex on an edge of a linear cell.
    #[inline(always)]
    fn vertex(&mut self, piece: usize, edge @ [from, to]: Edge, heights: [f64; 2]) -> u32 {
        self.pieces[piece].vertex(key_of(edge, heights), |blends| {
            if heights[1] == 0.0 {
                return (self.cells.point(to as usize), to);
            }
            blends.push(Blend { from, to, t: share(heights) });
            (crossing(self.cells, edge, heights), (self.point_count + blends.len() - 1) as u32)
        })
    }

    /// Adds a point or a segment.
    fn add_simplex<const N: usize>(&mut self, cell: usize, edges: [Edge; N]) {
        let corners =
            edges.map(|edge| self.vertex(N - 1, edge, edge.map(|point| self.level.height(self.cells, point))));
        if N == 1 || corners[0] != corners[N - 1] {
            self.pieces[N - 1].push(corners, 0, cell);
        }
    }

    /// Unless the level is flat, `is_reversed` tells whether the ring faces downhill.
    #[inline(always)]
    fn add_polygon(&mut self, cell: usize, crossings: impl Iterator<Item = (Edge, [f64; 2])>, is_reversed: bool) {
        self.ring.clear();
        for (edge, heights) in crossings {
            let vertex = self.vertex(2, edge, heights);
            if self.ring.last() != Some(&vertex) {
                self.ring.push(vertex);
            }
        }
        let first = self.ring[0];
        self.ring.pop_if(|last| *last == first);
        let (ring, piece) = (&mut self.ring, &mut self.pieces[2]);
        let mut area = piece.area(ring);
        if ring.len() < 3 {
            return;
        }
        if self.level.plane().map_or(is_reversed, |(normal, _)| area.dot(normal.as_vec3a()) < 0.0) {
            ring.reverse();
            area = -area;
        }
        piece.surround(ring, area);
        match ring[..] {
            [a, b, c] => piece.push([a, b, c], 0, cell),
            [a, b, c, d] => {
                // The diagonal must not run outside a concave quadrilateral.
                let is_inside = piece.area(&[a, b, c]).dot(area) >= 0.0 && piece.area(&[a, c, d]).dot(area) >= 0.0;
                let [a, b, c, d] = if is_inside { [a, b, c, d] } else { [b, c, d, a] };
                piece.push([a, b, c], 0b100, cell);
                piece.push([a, c, d], 0b001, cell);
            }
            _ => self.add_large_polygon(cell, area),
        }
    }

    /// A fan from the middle contours a many-sided cut more evenly than slivers between its corners would.
    fn add_large_polygon(&mut self, cell: usize, area: Vec3A) {
        /// Bounds the chain of blends that makes the middle.
        const MAX_FAN: usize = 64;
        let (ring, piece, is_flat) = (&self.ring, &mut self.pieces[2], self.level.plane().is_some());
        if !is_flat && ring.len() <= 6 {
            let diagonals = |k: usize| u8::from(k > 2) | u8::from(k + 1 < ring.len()) << 2;
            return (2..ring.len()).for_each(|k| piece.push([ring[0], ring[k - 1], ring[k]], diagonals(k), cell));
        }
        let at = |vertex: u32| piece.position(vertex).as_dvec3();
        let middle = ring.iter().map(|&vertex| at(vertex)).sum::<DVec3>() / ring.len() as f64;
        let faces_middle = |(a, b): (u32, u32)| (at(a) - middle).cross(at(b) - middle).dot(area.as_dvec3()) >= 0.0;
        if ring.len() > MAX_FAN || (is_flat && !sides(ring).all(faces_middle)) {
            let mut triangles = Vec::new();
            triangulate_polygon(ring, |vertex| piece.position(vertex), |corners, bits| triangles.push((corners, bits)));
            return triangles.into_iter().for_each(|(corners, diagonals)| piece.push(corners, diagonals, cell));
        }
        let first = piece.vertices[ring[0] as usize];
        let mut mean = first.point;
        for (index, &vertex) in ring.iter().enumerate().skip(1) {
            piece.blends.push(Blend {
                from: mean,
                to: piece.vertices[vertex as usize].point,
                t: 1.0 / (index + 1) as f64,
            });
            mean = (self.point_count + piece.blends.len() - 1) as u32;
        }
        let hub = piece.vertex(mix_bits(first.key ^ mix_bits(cell as u64)), |_| (middle.as_vec3(), mean));
        piece.surround(&[hub], area);
        sides(ring).for_each(|(a, b)| piece.push([a, b, hub], 0b110, cell));
    }
}
