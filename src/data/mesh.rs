//! Triangles, lines or points over an array of vertices.

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3, Vec3A, Vec4};
use rayon::prelude::*;

use super::Bounds;
use super::cells::Nodes;
use crate::base::CHUNK;

/// An immutable array. Derived meshes share the arrays that they leave alone, and the renderer uploads each one once.
pub type Shared<T> = Arc<Vec<T>>;

/// What a mesh is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Primitive {
    #[default]
    Triangles,
    Lines,
    /// Each vertex is a point.
    Points,
}

/// Primitives of one kind. Every per-vertex array is as long as `positions`.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// Positions are offsets from here, so that coordinates in the millions keep their millimetres.
    pub origin: DVec3,
    pub positions: Shared<Vec3>,
    pub primitive: Primitive,
    /// Counter-clockwise from the front. Empty unless the mesh is of triangles.
    pub triangles: Shared<[u32; 3]>,
    /// Empty unless the mesh is of lines.
    pub segments: Shared<[u32; 2]>,
    pub normals: Option<Shared<Vec3>>,
    /// v = 0 is a picture's bottom row.
    pub uvs: Option<Shared<Vec2>>,
    /// For the maps of a material that do not share the uv of its base colour.
    pub second_uvs: Option<Shared<Vec2>>,
    /// The way that u grows, for a normal map. v grows along the normal crossed with it, times w. w is 0 where a vertex
    /// has none.
    pub tangents: Option<Shared<Vec4>>,
    /// Straight RGBA, which multiplies the material's ambient and diffuse colours.
    pub colors: Option<Shared<[u8; 4]>>,
    /// For each triangle, bit k is set where the side from corner k to the next lies inside a polygon or an element's
    /// face and so is no edge of it. `None`: every side is an edge.
    pub diagonals: Option<Shared<u8>>,
}

impl Mesh {
    /// A mesh of bare triangles. The origin is zero unless the points lie far from it for their spread.
    pub fn from_points(points: &[DVec3], triangles: Vec<[u32; 3]>) -> Self {
        let origin = Self::origin_for(Bounds::of(points.iter().copied()));
        let positions = points.par_iter().map(|&point| (point - origin).as_vec3()).collect();
        Self { origin, positions: Arc::new(positions), triangles: Arc::new(triangles), ..Self::default() }
    }

    /// The origin that suits points within `bounds`. It is zero where that loses nothing, so that f32 data stays exact.
    pub fn origin_for(bounds: Bounds) -> DVec3 {
        if bounds.center().length() > 4.0 * bounds.diagonal() { bounds.center() } else { DVec3::ZERO }
    }

    /// A vertex in the file's own coordinates.
    pub fn point(&self, vertex: u32) -> DVec3 {
        self.origin + self.positions[vertex as usize].as_dvec3()
    }

    /// A triangle's corners, as offsets from the origin.
    #[inline]
    pub fn corners(&self, [a, b, c]: [u32; 3]) -> [Vec3; 3] {
        [self.positions[a as usize], self.positions[b as usize], self.positions[c as usize]]
    }

    #[inline]
    pub fn triangle_area(&self, triangle: [u32; 3]) -> f64 {
        let [a, b, c] = self.corners(triangle);
        let a = a.as_dvec3();
        (b.as_dvec3() - a).cross(c.as_dvec3() - a).length() / 2.0
    }

    pub fn area(&self) -> f64 {
        // Fixed chunks, summed in order, give the same last digit on any number of cores.
        let chunk_area = |chunk: &[[u32; 3]]| chunk.iter().map(|&triangle| self.triangle_area(triangle)).sum::<f64>();
        self.triangles
            .par_chunks(1 << 14)
            .map(chunk_area)
            .collect::<Vec<_>>()
            .iter()
            .fold(0.0, |total, area| total + area)
    }

    /// How many triangles, segments or points there are.
    pub fn primitive_count(&self) -> usize {
        match self.primitive {
            Primitive::Triangles => self.triangles.len(),
            Primitive::Lines => self.segments.len(),
            Primitive::Points => self.positions.len(),
        }
    }

    /// The vertices of one triangle, segment or point.
    #[inline]
    pub fn vertices(&self, primitive: usize) -> Nodes<'_> {
        match self.primitive {
            Primitive::Triangles => Nodes::Listed(&self.triangles[primitive]),
            Primitive::Lines => Nodes::Listed(&self.segments[primitive]),
            Primitive::Points => Nodes::Computed { nodes: [primitive as u32; 8], count: 1 },
        }
    }

    /// The box around the vertices that its primitives use, in the file's own coordinates.
    pub fn bounds(&self) -> Bounds {
        let used = |vertices: &[u32]| self.bounds_of(vertices.iter().map(|&vertex| self.positions[vertex as usize]));
        let boxes: Vec<_> = match self.primitive {
            Primitive::Triangles => self.triangles.as_flattened().par_chunks(3 * CHUNK).map(used).collect(),
            Primitive::Lines => self.segments.as_flattened().par_chunks(2 * CHUNK).map(used).collect(),
            Primitive::Points => {
                self.positions.par_chunks(CHUNK).map(|run| self.bounds_of(run.iter().copied())).collect()
            }
        };
        boxes.into_iter().fold(Bounds::EMPTY, Bounds::union)
    }

    fn bounds_of(&self, offsets: impl Iterator<Item = Vec3>) -> Bounds {
        let empty = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        let (min, max) = offsets.map(Vec3A::from).fold(empty, |(min, max), point| (min.min(point), max.max(point)));
        Bounds { min: self.origin + min.as_dvec3(), max: self.origin + max.as_dvec3() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distant_points_keep_their_millimetres() {
        let corner = DVec3::new(5_400_000.001, 620_000.002, 31.003);
        let mesh = Mesh::from_points(&[corner, corner + DVec3::X * 3.0, corner + DVec3::Y * 4.0], vec![[0, 1, 2]]);
        assert!(mesh.point(0).distance(corner) < 1e-6);
        assert!((mesh.area() - 6.0).abs() < 1e-6);
        assert!((mesh.bounds().diagonal() - 5.0).abs() < 1e-6);
    }
}
