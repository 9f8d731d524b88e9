//! Fewer triangles that look the same, for frames drawn while the camera moves.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use glam::{Vec2, Vec3, Vec3A};
use meshopt::{SimplifyOptions, SimplifyVertex, VertexDataAdapter};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::buckets::Buckets;
use super::order::spatial_order;
use super::weld::{border, first_of_each_position};
use crate::base::{Progress, Result};
use crate::data::{Mesh, Part};

/// Triangles in a patch, which is simplified on its own with its border held still. This many fit in the cache.
const PATCH: usize = 1 << 14;
/// How many times their share of the target the patches keep, so that the pass over the whole can favour detail.
const HEADROOM: f64 = 2.5;

// What an error of 1 in each attribute weighs against an error in position.
const NORMAL_WEIGHT: f32 = 0.5;
const UV_WEIGHT: f32 = 12.0;
const VALUE_WEIGHT: f32 = 4.0;
const COLOR_WEIGHT: f32 = 1.0;

/// Other triangles over a mesh's own vertices.
#[derive(Clone, Debug, PartialEq)]
pub struct Simplified {
    /// Each part's are in an order that suits the vertex cache.
    pub triangles: Vec<[u32; 3]>,
    /// Where each part's triangles are. A tiny part may have none left.
    pub part_ranges: Vec<Range<usize>>,
}

/// About `target_triangles` triangles that keep the mesh's shape, normals, uv, colours and borders between parts.
/// `values` has each vertex's contour value, from 0 to 1.
pub fn simplified(
    mesh: &Mesh,
    parts: &[Part],
    values: Option<&[f32]>,
    target_triangles: usize,
    progress: &Progress,
) -> Result<Simplified> {
    progress.report(0.0)?;
    let faces_of = |(part, index): (&Part, u32)| {
        mesh.triangles[part.triangles.clone()].iter().map(move |&vertices| Face { vertices, part: index })
    };
    let mut faces: Vec<Face> = parts.iter().zip(0..).flat_map(faces_of).collect();

    let share = HEADROOM * target_triangles as f64 / faces.len() as f64;
    if share < 0.8 && faces.len() > PATCH {
        let centre = |face: &Face| Vec3A::from(mesh.corners(face.vertices).iter().sum::<Vec3>());
        let order = spatial_order(faces.iter().map(centre));
        let done = AtomicUsize::new(0);
        let reduce_patch = |patch: &[u32]| {
            progress.report(0.7 * done.fetch_add(patch.len(), Relaxed) as f32 / faces.len() as f32)?;
            let piece = Piece::new(mesh, values, patch.iter().map(|&index| faces[index as usize]));
            // Each vertex that is held still costs a triangle, which must not be taken from the patch's middle.
            let target = (patch.len() as f64 * share) as usize + piece.border_length();
            let indices = piece.reduced(target, SimplifyOptions::LockBorder);
            Ok(piece.faces(&indices).collect())
        };
        faces = order.par_chunks(PATCH).map(reduce_patch).collect::<Result<Vec<Vec<Face>>>>()?.concat();
    }

    progress.report(0.7)?;
    let whole = Piece::new(mesh, values, faces.into_iter());
    let mut indices = whole.reduced(target_triangles, SimplifyOptions::None);
    meshopt::optimize_vertex_cache_in_place(&mut indices, whole.positions.len());
    progress.report(1.0)?;

    let by_part = Buckets::new(parts.len(), whole.faces(&indices).map(|face| (face.part, face.vertices)));
    Ok(Simplified { part_ranges: by_part.ranges().collect(), triangles: by_part.into_items() })
}

#[derive(Clone, Copy)]
struct Face {
    vertices: [u32; 3],
    part: u32,
}

/// Some faces over vertices of their own. Vertices that look alike are merged, and no two parts share one.
#[derive(Default)]
struct Piece {
    indices: Vec<u32>,
    positions: Vec<Vec3>,
    /// Already weighted, and equally many for each vertex.
    attributes: Vec<f32>,
    sources: Vec<Source>,
    /// For each vertex, the first at its position.
    firsts: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Source {
    vertex: u32,
    part: u32,
    uv: Vec2,
}

impl Piece {
    fn new(mesh: &Mesh, values: Option<&[f32]>, faces: impl Iterator<Item = Face>) -> Self {
        let mut piece = Self::default();
        let (mut by_number, mut by_look) = (FxHashMap::default(), FxHashMap::default());
        for Face { vertices, part } in faces {
            for vertex in vertices {
                let index = *by_number.entry((vertex, part)).or_insert_with(|| {
                    let (position, attributes) = (mesh.positions[vertex as usize], attributes(mesh, values, vertex));
                    let look = (part, position.to_array().map(f32::to_bits), attributes.map(|a| a.map(f32::to_bits)));
                    *by_look.entry(look).or_insert_with(|| {
                        let uv = mesh.uvs.as_ref().map_or(Vec2::ZERO, |uvs| uvs[vertex as usize]);
                        piece.positions.push(position);
                        piece.attributes.extend(attributes.iter().flatten());
                        piece.sources.push(Source { vertex, part, uv });
                        piece.sources.len() as u32 - 1
                    })
                });
                piece.indices.push(index);
            }
        }
        piece.firsts = first_of_each_position(&piece.positions);
        piece
    }

    /// How many positions lie on an open border.
    fn border_length(&self) -> usize {
        let triangles = self.indices.as_chunks::<3>().0.iter();
        border(self.positions.len(), triangles.map(|triangle| triangle.map(|index| self.firsts[index as usize]))).len()
    }

    fn reduced(&self, target_triangles: usize, options: SimplifyOptions) -> Vec<u32> {
        if self.indices.len() / 3 <= target_triangles {
            return self.indices.clone();
        }
        let positions = VertexDataAdapter::new(bytemuck::cast_slice(&self.positions), size_of::<Vec3>(), 0)
            .expect("the positions are whole vertices");
        let width = self.attributes.len() / self.positions.len();
        meshopt::simplify_with_attributes_and_locks(
            &self.indices,
            &positions,
            &self.attributes,
            &vec![1.0; width],
            width * size_of::<f32>(),
            &self.seams(),
            3 * target_triangles,
            f32::MAX,
            // Without this, a mesh with a normal or a value for each face could lose nothing.
            options | SimplifyOptions::Permissive,
            None,
        )
    }

    /// Marks where parts or pieces of the picture meet, since no triangle may reach across there.
    fn seams(&self) -> Vec<SimplifyVertex> {
        let flag = |(source, &first): (&Source, &u32)| {
            let other = self.sources[first as usize];
            if (source.part, source.uv) == (other.part, other.uv) {
                SimplifyVertex::None
            } else {
                SimplifyVertex::Protect
            }
        };
        self.sources.iter().zip(&self.firsts).map(flag).collect()
    }

    fn faces(&self, indices: &[u32]) -> impl Iterator<Item = Face> + Clone {
        indices.as_chunks::<3>().0.iter().map(|triangle| {
            let sources = triangle.map(|index| self.sources[index as usize]);
            Face { vertices: sources.map(|source| source.vertex), part: sources[0].part }
        })
    }
}

/// A vertex's weighted normal, uv, colour and value, as far as the mesh has them.
fn attributes(mesh: &Mesh, values: Option<&[f32]>, vertex: u32) -> [Option<f32>; 10] {
    let vertex = vertex as usize;
    let normal = mesh.normals.as_ref().map(|normals| normals[vertex].normalize_or_zero() * NORMAL_WEIGHT);
    let uv = mesh.uvs.as_ref().map(|uvs| uvs[vertex] * UV_WEIGHT);
    let color = mesh.colors.as_ref().map(|colors| colors[vertex].map(|byte| f32::from(byte) / 255.0 * COLOR_WEIGHT));
    // Far past the range all values look alike, and a missing one looks like none of them.
    let value = values.map(|values| if values[vertex].is_nan() { -2.0 } else { values[vertex].clamp(-1.0, 2.0) });
    std::array::from_fn(|k| match k {
        0..3 => normal.map(|normal| normal[k]),
        3..5 => uv.map(|uv| if uv.is_finite() { uv[k - 3] } else { 0.0 }),
        5..9 => color.map(|color| color[k - 5]),
        _ => value.map(|value| value * VALUE_WEIGHT),
    })
}
