//! Lines drawn over a surface.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::Surface;
use crate::base::{Progress, Result};
use crate::data::{Bounds, Mesh, Shared};
use crate::filters;
use crate::filters::EdgeKind;

/// What a set of lines shows, which decides their colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Edges,
    /// The undeformed shape.
    Outline,
    Normals,
    /// Where the uv is cut.
    Seams,
}

/// Segments in an object's own coordinates.
#[derive(Clone)]
pub struct Lines {
    pub kind: LineKind,
    pub origin: DVec3,
    pub positions: Shared<Vec3>,
    pub segments: Shared<[u32; 2]>,
    pub bounds: Bounds,
}

/// More than this many normals hide the surface, so only a sample of them is shown.
const MAX_NORMALS: usize = 20_000;

impl Lines {
    pub(super) fn on(mesh: &Mesh, kind: LineKind, segments: Vec<[u32; 2]>) -> Self {
        Self {
            kind,
            origin: mesh.origin,
            positions: mesh.positions.clone(),
            segments: Arc::new(segments),
            bounds: mesh.bounds(),
        }
    }

    /// The feature edges of `mesh`, or all its element edges if it is smooth and closed and so has none.
    pub(super) fn outline(mesh: &Mesh, degrees: f32, progress: &Progress) -> Result<Self> {
        let features = filters::edges(mesh, EdgeKind::Features { degrees }, progress)?;
        let edges = if features.is_empty() { filters::edges(mesh, EdgeKind::Elements, progress)? } else { features };
        Ok(Self::on(mesh, LineKind::Outline, edges))
    }

    /// A short line along each vertex's normal, or each face's where the mesh is drawn flat.
    pub(super) fn normals(surface: &Surface) -> Self {
        let mesh = &surface.model.mesh;
        let count = mesh.normals.as_ref().map_or(mesh.triangles.len(), |normals| normals.len());
        let arrow = |index: usize| match &mesh.normals {
            Some(normals) => (mesh.positions[index], normals[index]),
            None => {
                let [a, b, c] = mesh.corners(mesh.triangles[index]);
                ((a + b + c) / 3.0, (b - a).cross(c - a))
            }
        };
        let length = (surface.radius / (count.min(MAX_NORMALS) as f64).sqrt() * 2.0).min(surface.radius / 6.0) as f32;
        let arrows = (0..count).step_by(count.div_ceil(MAX_NORMALS).max(1)).map(arrow);
        let positions: Vec<_> =
            arrows.flat_map(|(foot, along)| [foot, foot + along.normalize_or_zero() * length]).collect();
        let segments = (0..positions.len() as u32).step_by(2).map(|foot| [foot, foot + 1]).collect();
        let bounds = Bounds::of(positions.iter().map(|point| mesh.origin + point.as_dvec3()));
        Self {
            kind: LineKind::Normals,
            origin: mesh.origin,
            positions: Arc::new(positions),
            segments: Arc::new(segments),
            bounds,
        }
    }
}
