//! What the rasteriser reads of a batch.

use std::ops::Range;

use glam::{DMat3, IVec2, Mat3A, Vec2, Vec3, Vec4};

use super::coverage::Projection;
use crate::filters::normal_matrix;
use crate::render::batch::Batch;
use crate::render::lines::edges;
use crate::render::pane_view::PaneView;

/// A batch's arrays, and how they fall on the view.
pub struct Source<'a> {
    /// The numbers of its triangles among those of all batches.
    pub numbers: Range<u32>,
    pub projection: Projection,
    pub positions: &'a [Vec3],
    pub triangles: &'a [[u32; 3]],
    pub normals: Option<&'a [Vec3]>,
    pub uvs: Option<&'a [Vec2]>,
    pub colors: Option<&'a [[u8; 4]]>,
    pub values: Option<&'a [f32]>,
    pub missing: Option<&'a [u8]>,
    pub eye_from_normal: Mat3A,
    /// -1 where the transform mirrors, which turns a facet's winding.
    pub handedness: f32,
    pub eye_z: Vec4,
    pub is_two_sided: bool,
    /// As [`crate::gl::State::push_back`].
    pub push_back: Option<f32>,
}

impl<'a> Source<'a> {
    /// `origin` is the first pixel that is rasterised, and `first` the number of its first triangle.
    pub fn new(view: &PaneView<'_>, batch: &Batch<'a>, origin: IVec2, first: u32) -> Self {
        let (mesh, eye_from_mesh) = (batch.mesh(), view.eye_from_mesh(batch.drawable));
        let (values, linear) = (batch.plot().map(|(_, values)| values), DMat3::from_mat4(eye_from_mesh));
        Self {
            numbers: first..first + batch.range.len() as u32,
            projection: Projection::new(view.clip_from_eye * eye_from_mesh, view.size, origin),
            positions: &mesh.positions,
            triangles: &batch.triangles[batch.range.clone()],
            normals: mesh.normals.as_ref().filter(|_| batch.has_normals(view)).map(|normals| &normals[..]),
            uvs: mesh.uvs.as_ref().filter(|_| batch.units().next().is_some()).map(|uvs| &uvs[..]),
            colors: batch.colors().map(|colors| &colors[..]),
            values: values.map(|values| &values.packed[..]),
            missing: values.and_then(|values| values.missing.as_ref()).map(|missing| &missing[..]),
            eye_from_normal: normal_matrix(linear).as_mat3().into(),
            handedness: linear.determinant().signum() as f32,
            eye_z: eye_from_mesh.row(2).as_vec4(),
            is_two_sided: view.pane.lighting.two_sided,
            push_back: edges::lie_on(batch.drawable).then_some(view.line_scale),
        }
    }
}
