//! The geometry that one task makes of its cells, and the joining of such pieces.

use glam::{Vec3, Vec3A};
use rustc_hash::FxHashMap;

use crate::base::mix_bits;
use crate::data::{Blend, Cells, Geometry, Links, Mesh, Primitive};
use crate::filters::skin::face::sides;

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    /// A point of the cells, or one of the piece's blends.
    pub point: u32,
    /// The same in every piece that has this vertex.
    pub key: u64,
    /// Zero once polygons go all the way around it, so that no other piece can have it.
    gap: u32,
    /// Of any length: the sum of the polygons' area vectors, or the gradient in a cell of second order.
    pub normal: Vec3,
}

/// Primitives of one kind, with their vertices welded.
#[derive(Default)]
pub struct Piece {
    pub vertices: Vec<Vertex>,
    pub blends: Vec<Blend>,
    /// One, two or three for each primitive.
    corners: Vec<u32>,
    diagonals: Vec<u8>,
    cells: Vec<u32>,
    vertex_of_key: FxHashMap<u64, u32>,
}

impl Piece {
    /// With room for the cuts through about so many cells.
    pub fn with_capacity(cells: usize) -> Self {
        Self {
            vertices: Vec::with_capacity(cells),
            blends: Vec::with_capacity(cells),
            corners: Vec::with_capacity(6 * cells),
            diagonals: Vec::with_capacity(2 * cells),
            cells: Vec::with_capacity(2 * cells),
            vertex_of_key: FxHashMap::with_capacity_and_hasher(cells * 3 / 4, Default::default()),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// The vertex with this key. If there is none yet, `make` gives its position and its point.
    #[inline]
    pub fn vertex(&mut self, key: u64, make: impl FnOnce(&mut Vec<Blend>) -> (Vec3, u32)) -> u32 {
        *self.vertex_of_key.entry(key).or_insert_with(|| {
            let (position, point) = make(&mut self.blends);
            self.vertices.push(Vertex { position, point, key, gap: 0, normal: Vec3::ZERO });
            self.vertices.len() as u32 - 1
        })
    }

    #[inline]
    pub fn position(&self, vertex: u32) -> Vec3 {
        self.vertices[vertex as usize].position
    }

    /// Twice the area vector of a polygon.
    #[inline]
    pub fn area(&self, ring: &[u32]) -> Vec3A {
        let at = |k: usize| Vec3A::from(self.position(ring[k]));
        match ring.len() {
            0..=2 => Vec3A::ZERO,
            4 => (at(2) - at(0)).cross(at(3) - at(1)),
            count => (2..count).map(|k| (at(k - 1) - at(0)).cross(at(k) - at(0))).sum(),
        }
    }

    /// Tells a polygon's vertices that it lies around them.
    #[inline]
    pub fn surround(&mut self, ring: &[u32], area: Vec3A) {
        let scrambled = |vertex: u32| mix_bits(vertex.into()) as u32;
        let (mut before, mut here) = (scrambled(ring[ring.len() - 1]), scrambled(ring[0]));
        for (number, next) in sides(ring) {
            let (vertex, after) = (&mut self.vertices[number as usize], scrambled(next));
            // Around a closed fan, each neighbour comes once after the vertex and once before it.
            vertex.gap = vertex.gap.wrapping_add(after).wrapping_sub(before);
            vertex.normal += Vec3::from(area);
            (before, here) = (here, after);
        }
    }

    #[inline]
    pub fn push<const N: usize>(&mut self, corners: [u32; N], diagonals: u8, cell: usize) {
        self.corners.extend(corners);
        self.diagonals.push(diagonals);
        self.cells.push(cell as u32);
    }
}

/// Pieces joined into one mesh.
#[derive(Default)]
pub struct Assembly {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    points: Vec<u32>,
    blends: Vec<Blend>,
    corners: Vec<u32>,
    diagonals: Vec<u8>,
    cells: Vec<u32>,
}

impl Assembly {
    /// Adds the pieces of one cut. Only the few vertices on their borders are looked up by key.
    pub fn add(&mut self, pieces: &[&Piece], primitive: Primitive, point_count: usize, is_reversed: bool) {
        let total = |count: fn(&Piece) -> usize| pieces.iter().map(|piece| count(piece)).sum::<usize>();
        let (vertex_count, primitive_count) = (total(|piece| piece.vertices.len()), total(|piece| piece.cells.len()));
        self.positions.reserve(vertex_count);
        self.normals.reserve(vertex_count);
        self.points.reserve(vertex_count);
        self.blends.reserve(total(|piece| piece.blends.len()));
        self.corners.reserve(total(|piece| piece.corners.len()));
        self.diagonals.reserve(primitive_count);
        self.cells.reserve(primitive_count);
        let (first_vertex, first_primitive) = (self.positions.len(), self.cells.len());
        let mut on_borders = FxHashMap::with_capacity_and_hasher(vertex_count / 8, Default::default());
        let mut numbers = Vec::new();
        for piece in pieces {
            let shift = self.blends.len() as u32;
            let moved = |point: u32| if point as usize >= point_count { point + shift } else { point };
            let blends = piece.blends.iter();
            self.blends.extend(blends.map(|&Blend { from, to, t }| Blend { from: moved(from), to: moved(to), t }));
            numbers.clear();
            numbers.extend(piece.vertices.iter().map(|vertex| {
                let next = self.positions.len() as u32;
                let is_inner = vertex.gap == 0 && primitive == Primitive::Triangles;
                let number = if is_inner { next } else { *on_borders.entry(vertex.key).or_insert(next) };
                if number == next {
                    self.positions.push(vertex.position);
                    self.normals.push(vertex.normal);
                    self.points.push(moved(vertex.point));
                } else {
                    self.normals[number as usize] += vertex.normal;
                }
                number
            }));
            self.corners.extend(piece.corners.iter().map(|&corner| numbers[corner as usize]));
            self.diagonals.extend(&piece.diagonals);
            self.cells.extend(&piece.cells);
        }
        if is_reversed && primitive == Primitive::Triangles {
            self.normals[first_vertex..].iter_mut().for_each(|normal| *normal = -*normal);
            self.corners[3 * first_primitive..].chunks_mut(3).for_each(|corners| corners.swap(1, 2));
            self.diagonals[first_primitive..].iter_mut().for_each(|bits| *bits = bits.reverse_bits() >> 5);
        }
    }

    /// `normal` is that of a flat cut. There is no geometry if there are no primitives.
    pub fn finish(mut self, cells: &Cells, primitive: Primitive, normal: Option<Vec3>) -> Option<Geometry> {
        self.cells.first()?;
        let mut mesh = Mesh { origin: cells.origin, primitive, ..Mesh::default() };
        match primitive {
            Primitive::Triangles => {
                // Scaling first keeps the squares of very small or large areas in range.
                let unit = |sum: Vec3| (sum * sum.abs().max_element().recip()).normalize_or(Vec3::Z);
                self.normals.iter_mut().for_each(|sum| *sum = normal.unwrap_or_else(|| unit(*sum)));
                mesh.triangles = self.corners.as_chunks().0.to_vec().into();
                (mesh.normals, mesh.diagonals) = (Some(self.normals.into()), Some(self.diagonals.into()));
            }
            Primitive::Lines => mesh.segments = self.corners.as_chunks().0.to_vec().into(),
            Primitive::Points => {
                self.positions = self.corners.iter().map(|&vertex| self.positions[vertex as usize]).collect();
                self.points = self.corners.iter().map(|&vertex| self.points[vertex as usize]).collect();
            }
        }
        let links = Links {
            point_count: cells.point_count(),
            point_of_vertex: Some(self.points.into()),
            blends: self.blends.into(),
            cell_of_primitive: Some(self.cells.into()),
        };
        Some(Geometry { mesh: Mesh { positions: self.positions.into(), ..mesh }, links })
    }
}
