//! The triangles, lines or points of one drawable that share a material.

use std::collections::BTreeMap;

use glam::{DAffine3, DMat3, DVec3, Mat3, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::palette::Palette;
use crate::analysis::Rgb8;
use crate::base::{Progress, Result};
use crate::data::{Mesh, Primitive};
use crate::export::banding::for_each_stretch;
use crate::workspace::Drawable;

pub struct Piece {
    pub primitive: Primitive,
    /// Positions are offsets from here.
    pub origin: DVec3,
    pub vertices: Vec<Vertex>,
    /// Three for each triangle, two for each segment, or one for each point.
    pub indices: Vec<u32>,
    pub has_normals: bool,
    pub has_colors: bool,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// With the texture's transform applied. v = 0 is the bottom row.
    pub uv: Vec2,
    pub color: [u8; 4],
}

impl Piece {
    /// Some of a drawable's triangles, cut along the edges of its bands if it has a `palette`.
    /// Otherwise `uv_of` gives each vertex its uv.
    pub fn of_triangles(
        drawable: &Drawable,
        file_from_world: DMat3,
        uv_of: &dyn Fn(&Mesh, usize) -> Vec2,
        triangles: impl Iterator<Item = usize>,
        palette: Option<&Palette>,
        progress: &Progress,
    ) -> Result<Self> {
        let mut builder = PieceBuilder::new(drawable, file_from_world);
        let (mesh, mut index_of_vertex) = (builder.mesh, FxHashMap::default());
        for corners in triangles.map(|triangle| mesh.triangles[triangle].map(|vertex| vertex as usize)) {
            progress.check()?;
            match palette.zip(drawable.values.as_ref()) {
                Some((palette, values)) => {
                    let polygons = palette.polygons(corners.map(|at| values.exact[at]));
                    polygons.for_each(|polygon| builder.add_polygon(corners, &polygon));
                }
                None => {
                    let ring = corners.map(|at| {
                        let add = || builder.index_of(builder.vertex([at; 3], DVec3::X, uv_of(mesh, at)));
                        *index_of_vertex.entry(at as u32).or_insert_with(add)
                    });
                    builder.add_ring(&ring);
                }
            }
        }
        Ok(builder.piece)
    }

    /// A drawable's lines or points, as one piece for each band's colour. Few programs put a texture on them.
    pub fn by_color(
        drawable: &Drawable,
        file_from_world: DMat3,
        progress: &Progress,
    ) -> Result<Vec<(Option<Rgb8>, Self)>> {
        let mut builders = BTreeMap::new();
        for_each_stretch(drawable, progress, |[from, to], shares, color| {
            let builder = builders.entry(color).or_insert_with(|| PieceBuilder::new(drawable, file_from_world));
            let [start, end] =
                shares.map(|share| builder.vertex([from, to, to], DVec3::X.lerp(DVec3::Y, share), Vec2::ZERO));
            if drawable.primitive() == Primitive::Lines {
                let ends = [start, end].map(|vertex| builder.index_of(vertex));
                builder.piece.indices.extend(ends);
            } else {
                builder.piece.indices.push(builder.piece.vertices.len() as u32);
                builder.piece.vertices.push(start);
            }
        })?;
        Ok(builders.into_iter().map(|(color, builder)| (color, builder.piece)).collect())
    }
}

pub struct PieceBuilder<'a> {
    mesh: &'a Mesh,
    linear: DMat3,
    normal_matrix: Mat3,
    known: FxHashMap<[u32; 9], u32>,
    pub piece: Piece,
}

impl<'a> PieceBuilder<'a> {
    pub fn new(drawable: &'a Drawable, file_from_world: DMat3) -> Self {
        let mesh = &drawable.surface.model.mesh;
        let file_from_object = DAffine3::from_mat3(file_from_world) * drawable.world_from_object;
        let piece = Piece {
            primitive: mesh.primitive,
            origin: file_from_object.transform_point3(mesh.origin),
            vertices: Vec::new(),
            indices: Vec::new(),
            has_normals: mesh.normals.is_some(),
            // Other programs would multiply the bands by them.
            has_colors: mesh.colors.is_some() && drawable.plot.is_none(),
        };
        let linear = file_from_object.matrix3;
        Self { mesh, linear, normal_matrix: linear.inverse().transpose().as_mat3(), known: FxHashMap::default(), piece }
    }

    /// The vertex that has these `weights` of three of the mesh's.
    fn vertex(&self, corners: [usize; 3], weights: DVec3, uv: Vec2) -> Vertex {
        let shares = || corners.into_iter().zip(weights.to_array());
        let position: DVec3 = shares().map(|(at, share)| self.mesh.positions[at].as_dvec3() * share).sum();
        let normal = self.mesh.normals.as_ref().map_or(Vec3::Z, |normals| {
            self.normal_matrix * shares().map(|(at, share)| normals[at] * share as f32).sum::<Vec3>()
        });
        let color = self.mesh.colors.as_ref().filter(|_| self.piece.has_colors).map_or(Vec4::splat(255.0), |colors| {
            shares().map(|(at, share)| Vec4::from(colors[at].map(f32::from)) * share as f32).sum()
        });
        Vertex {
            position: (self.linear * position).as_vec3(),
            normal: normal.normalize_or(Vec3::Z),
            uv,
            color: color.round().as_u8vec4().to_array(),
        }
    }

    fn index_of(&mut self, vertex: Vertex) -> u32 {
        *self.known.entry(bytemuck::cast(vertex)).or_insert_with(|| {
            self.piece.vertices.push(vertex);
            self.piece.vertices.len() as u32 - 1
        })
    }

    pub fn add_polygon(&mut self, corners: [usize; 3], polygon: &[(DVec3, Vec2)]) {
        let ring: Vec<_> =
            polygon.iter().map(|&(weights, uv)| self.index_of(self.vertex(corners, weights, uv))).collect();
        self.add_ring(&ring);
    }

    fn add_ring(&mut self, ring: &[u32]) {
        // A mirror would turn the faces inside out.
        let [second, third] = if self.linear.determinant() < 0.0 { [1, 0] } else { [0, 1] };
        self.piece.indices.extend(ring[1..].windows(2).flat_map(|side| [ring[0], side[second], side[third]]));
    }
}
