//! MikkTSpace tangents, which glTF asks for where a file has none, and against which normal maps are baked.

use std::sync::Arc;

use bevy_mikktspace::{Geometry, TangentSpace};
use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::buckets::Buckets;
use super::split::with_copies;
use crate::base::{Progress, Result};
use crate::data::{MapKind, Mesh, Model, Part};

/// About this many triangles are worked on at once.
const BLOCK: usize = 1 << 13;

/// A triangle that lacks tangents.
#[derive(Clone, Copy, Default)]
struct Face {
    triangle: u32,
    uses_second_uvs: bool,
}

/// `model` with a tangent at every vertex that has uv. The file's own are kept.
pub fn with_tangents(model: &Model, progress: &Progress) -> Result<Model> {
    let (mesh, faces) = (&model.mesh, lacking(model));
    if faces.is_empty() {
        return Ok(model.clone());
    }
    // A vertex's tangent depends only on the triangles around its position. So space is cut into blocks, each of which
    // takes every triangle that touches it and answers for its own vertices.
    let (bounds, side) = (mesh.bounds(), (faces.len() / BLOCK).isqrt() + 1);
    let (corner, scale) = ((bounds.min - mesh.origin).as_vec3(), side as f32 / bounds.size().max_element() as f32);
    let block_of = |vertex: u32| {
        let place = ((mesh.positions[vertex as usize] - corner) * scale).as_uvec3().min([side as u32 - 1; 3].into());
        (place.x * side as u32 + place.y) * side as u32 + place.z
    };
    let touched = faces.iter().flat_map(|&face| {
        let [a, b, c] = mesh.triangles[face.triangle as usize].map(block_of);
        [Some(a), (b != a).then_some(b), (c != a && c != b).then_some(c)]
            .into_iter()
            .flatten()
            .map(move |it| (it, face))
    });
    let blocks = Buckets::new(side.pow(3), touched);
    let solve = |block: usize| {
        progress.check()?;
        let faces = blocks.get(block);
        let mut patch = Patch { mesh, faces, tangents: vec![[Vec4::ZERO; 3]; faces.len()] };
        if !faces.is_empty() {
            bevy_mikktspace::generate_tangents(&mut patch).map_err(|_| "its tangents cannot be worked out")?;
        }
        Ok(patch.tangents)
    };
    let solved: Vec<_> = (0..side.pow(3)).into_par_iter().map(solve).collect::<Result<_>>()?;

    let count = mesh.positions.len();
    let mut tangents = mesh.tangents.as_ref().map_or_else(|| vec![Vec4::ZERO; count], |given| given.to_vec());
    let (mut triangles, mut copies, mut copy_with) = (mesh.triangles.to_vec(), Vec::new(), FxHashMap::default());
    for (block, (faces, solved)) in blocks.iter().zip(solved).enumerate() {
        progress.check()?;
        for (face, corners) in faces.iter().map(|face| face.triangle as usize).zip(solved) {
            for (index, (vertex, tangent)) in mesh.triangles[face].into_iter().zip(corners).enumerate() {
                let known = &mut tangents[vertex as usize];
                if block_of(vertex) as usize != block || *known == tangent {
                    continue;
                }
                if known.w == 0.0 {
                    *known = tangent;
                    continue;
                }
                // Where a mirrored island meets its other half, one vertex has two tangents.
                triangles[face][index] =
                    *copy_with.entry((vertex, tangent.to_array().map(f32::to_bits))).or_insert_with(|| {
                        copies.push(vertex);
                        tangents.push(tangent);
                        tangents.len() as u32 - 1
                    });
            }
        }
    }
    let mut result = if copies.is_empty() { model.clone() } else { with_copies(model, count, &copies, triangles) };
    result.mesh.tangents = Some(Arc::new(tangents));
    Ok(result)
}

fn lacking(model: &Model) -> Vec<Face> {
    let mesh = &model.mesh;
    let lacks = |&triangle: &usize| {
        let is_bare = |tangents: &[Vec4]| mesh.triangles[triangle].iter().any(|&it| tangents[it as usize].w == 0.0);
        mesh.tangents.as_ref().is_none_or(|tangents| is_bare(tangents))
    };
    let faces_of = |part: &Part| {
        let map = part.material.and_then(|index| model.materials[index].pbr.as_ref()?.map(MapKind::Normal));
        let uses_second_uvs = map.is_some_and(|map| map.uses_second_uvs);
        part.triangles.clone().filter(lacks).map(move |triangle| Face { triangle: triangle as u32, uses_second_uvs })
    };
    model.parts.iter().filter(|part| part.has_uvs).flat_map(faces_of).collect()
}

/// Some faces, as the library reads them.
struct Patch<'a> {
    mesh: &'a Mesh,
    faces: &'a [Face],
    tangents: Vec<[Vec4; 3]>,
}

impl Patch<'_> {
    fn vertices(&self, face: usize) -> [u32; 3] {
        self.mesh.triangles[self.faces[face].triangle as usize]
    }
}

impl Geometry for Patch<'_> {
    fn num_faces(&self) -> usize {
        self.faces.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions[self.vertices(face)[corner] as usize].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        let flat = || {
            let [a, b, c] = self.mesh.corners(self.vertices(face)).map(Vec3::as_dvec3);
            (b - a).cross(c - a).normalize_or_zero().as_vec3()
        };
        let own = self.mesh.normals.as_ref().map(|normals| normals[self.vertices(face)[corner] as usize]);
        own.unwrap_or_else(flat).normalize_or(Vec3::Z).into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let uvs = if self.faces[face].uses_second_uvs { &self.mesh.second_uvs } else { &self.mesh.uvs };
        uvs.as_ref().map_or(Vec2::ZERO, |uvs| uvs[self.vertices(face)[corner] as usize]).into()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let tangent = Vec4::from(space.unwrap_or_default().tangent_encoded());
        self.tangents[face][corner] = if tangent.is_finite() { tangent } else { Vec4::X + Vec4::W };
    }
}
