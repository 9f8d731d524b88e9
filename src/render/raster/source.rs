//! What the rasteriser reads of a batch.

use std::ops::Range;

use glam::{DMat3, IVec2, Mat3, Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::projection::Projection;
use super::scan::{MeshInView, Piece};
use crate::filters::{Cluster, normal_matrix};
use crate::render::batch::{BATCHES_PER_TASK, Batch};
use crate::render::lines::edges;
use crate::render::pane_view::PaneView;

/// Each batch's triangles are numbered from a multiple of this, so that a table can tell a triangle's batch.
const BLOCK: usize = 64;

/// How many numbers a batch takes.
pub fn numbers_taken(batch: &Batch<'_>) -> usize {
    batch.range.len().next_multiple_of(BLOCK)
}

/// One for each batch.
pub struct Sources<'a> {
    pub all: Vec<Source<'a>>,
    index_of_block: Vec<u16>,
}

impl<'a> Sources<'a> {
    /// `origin` is the first pixel that is rasterised.
    pub fn new(view: &PaneView<'_>, batches: &[Batch<'a>], origin: IVec2) -> Self {
        let (mut firsts, mut index_of_block) = (Vec::with_capacity(batches.len()), Vec::new());
        for (index, batch) in (0..).zip(batches) {
            firsts.push((index_of_block.len() * BLOCK) as u32);
            index_of_block.extend(std::iter::repeat_n(index, numbers_taken(batch) / BLOCK));
        }
        let numbered = batches.par_iter().zip(firsts).with_min_len(BATCHES_PER_TASK);
        let all = numbered.map(|(batch, first)| Source::new(view, batch, origin, first)).collect();
        Self { all, index_of_block }
    }

    /// Of the source that has the triangle with `number`.
    #[inline(always)]
    pub fn index_of(&self, number: u32) -> usize {
        self.index_of_block[number as usize / BLOCK].into()
    }
}

/// A batch's arrays, and how they fall on the view.
pub struct Source<'a> {
    pub mesh: MeshInView<'a>,
    /// Its own among the mesh's triangles, and the clusters that have some of those.
    triangles: Range<usize>,
    pub clusters: Range<usize>,
    pub normals: Option<&'a [Vec3]>,
    pub uvs: Option<&'a [Vec2]>,
    pub tangents: Option<&'a [Vec4]>,
    pub colors: Option<&'a [[u8; 4]]>,
    pub values: Option<&'a [f32]>,
    pub missing: Option<&'a [u8]>,
    pub eye_from_normal: Mat3,
    pub eye_from_tangent: Mat3,
    /// -1 where the transform mirrors, which turns a facet's winding.
    pub handedness: f32,
    pub eye_z: Vec4,
    /// As [`crate::gl::State::push_back`].
    pub push_back: Option<f32>,
}

impl<'a> Source<'a> {
    fn new(view: &PaneView<'_>, batch: &Batch<'a>, origin: IVec2, first: u32) -> Self {
        let (mesh, eye_from_mesh) = (batch.mesh(), view.eye_from_mesh(batch.drawable));
        let (values, linear) = (batch.plot().map(|(_, values)| values), DMat3::from_mat4(eye_from_mesh));
        let (clusters, Range { start, end }) = (batch.drawable.surface.clusters(batch.draft), batch.range.clone());
        Self {
            mesh: MeshInView {
                positions: &mesh.positions,
                triangles: batch.triangles,
                clusters,
                renumbering: first.wrapping_sub(start as u32),
                projection: Projection::new(view.clip_from_eye * eye_from_mesh, view.size, origin),
                cull: batch.cull,
            },
            triangles: start..end,
            clusters: clusters.list.partition_point(|it| it.triangles.end as usize <= start)
                ..clusters.list.partition_point(|it| (it.triangles.start as usize) < end),
            normals: mesh.normals.as_ref().filter(|_| batch.has_normals(view)).map(|normals| &normals[..]),
            uvs: mesh.uvs.as_ref().filter(|_| batch.uses_uvs(view)).map(|uvs| &uvs[..]),
            tangents: batch.tangents(view).map(|tangents| &tangents[..]),
            colors: batch.colors().map(|colors| &colors[..]),
            values: values.map(|values| &values.packed[..]),
            missing: values.and_then(|values| values.missing.as_ref()).map(|missing| &missing[..]),
            eye_from_normal: normal_matrix(linear).as_mat3(),
            eye_from_tangent: linear.as_mat3(),
            handedness: linear.determinant().signum() as f32,
            eye_z: eye_from_mesh.row(2).as_vec4(),
            push_back: edges::lie_on(batch.drawable).then_some(view.line_scale),
        }
    }

    /// What it has of one of its mesh's clusters.
    pub fn piece(&self, cluster: u32) -> Piece<'_> {
        let Cluster { triangles, vertices, .. } = &self.mesh.clusters.list[cluster as usize];
        Piece {
            mesh: &self.mesh,
            triangles: self.triangles.start.max(triangles.start as usize)
                ..self.triangles.end.min(triangles.end as usize),
            vertices: vertices.start as usize..vertices.end as usize,
        }
    }

    /// Its triangles, and the number of the first among those of all batches.
    #[inline(always)]
    pub fn numbered_triangles(&self) -> (&'a [[u32; 3]], u32) {
        (&self.mesh.triangles[self.triangles.clone()], self.mesh.renumbering.wrapping_add(self.triangles.start as u32))
    }
}
