//! The triangles of one object that share a material.

use glam::{DVec3, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::palette::Palette;
use crate::workspace::{Drawable, ResolvedMaterial};

pub struct Piece {
    /// Positions are offsets from here, in the world.
    pub origin: DVec3,
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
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
    pub fn new(
        drawable: &Drawable,
        resolved: &ResolvedMaterial,
        triangles: impl Iterator<Item = usize>,
        palette: Option<&Palette>,
    ) -> Self {
        let (mesh, linear) = (&drawable.surface.model.mesh, drawable.world_from_object.matrix3);
        let (normal_matrix, picture_from_uv) =
            (linear.inverse().transpose().as_mat3(), resolved.base.texturing.picture_from_uv());
        let mut piece = Self {
            origin: drawable.world_from_object.transform_point3(mesh.origin),
            vertices: Vec::new(),
            triangles: Vec::new(),
            has_normals: mesh.normals.is_some(),
            has_colors: mesh.colors.is_some(),
        };
        let mut known: FxHashMap<[u32; 9], u32> = FxHashMap::default();
        let mut add = |corners: [usize; 3], polygon: &[(DVec3, Vec2)]| {
            let mut index_of = |&(weights, uv): &(DVec3, Vec2)| {
                let shares = || corners.into_iter().zip(weights.to_array());
                let position: DVec3 = shares().map(|(at, share)| mesh.positions[at].as_dvec3() * share).sum();
                let normal = mesh.normals.as_ref().map_or(Vec3::Z, |normals| {
                    normal_matrix * shares().map(|(at, share)| normals[at] * share as f32).sum::<Vec3>()
                });
                let color = mesh.colors.as_ref().map_or(Vec4::splat(255.0), |colors| {
                    shares().map(|(at, share)| Vec4::from(colors[at].map(f32::from)) * share as f32).sum()
                });
                let vertex = Vertex {
                    position: (linear * position).as_vec3(),
                    normal: normal.normalize_or(Vec3::Z),
                    uv,
                    color: color.round().as_u8vec4().to_array(),
                };
                *known.entry(bytemuck::cast(vertex)).or_insert_with(|| {
                    piece.vertices.push(vertex);
                    piece.vertices.len() as u32 - 1
                })
            };
            let ring: Vec<u32> = polygon.iter().map(&mut index_of).collect();
            // A mirror would turn the faces inside out.
            let [second, third] = if linear.determinant() < 0.0 { [1, 0] } else { [0, 1] };
            piece.triangles.extend(ring[1..].windows(2).map(|side| [ring[0], side[second], side[third]]));
        };
        for corners in triangles.map(|triangle| mesh.triangles[triangle].map(|vertex| vertex as usize)) {
            match palette.zip(drawable.values.as_ref()) {
                Some((palette, values)) => {
                    palette.polygons(corners.map(|at| values.exact[at])).for_each(|polygon| add(corners, &polygon));
                }
                None => {
                    let uv = |at: usize| {
                        mesh.uvs.as_ref().map_or(Vec2::ZERO, |uvs| picture_from_uv.transform_point2(uvs[at]))
                    };
                    add(corners, &[0, 1, 2].map(|k| (DVec3::AXES[k], uv(corners[k]))));
                }
            }
        }
        piece
    }
}
