//! Cutting a model with a plane.

mod triangles;
mod vertices;

use std::sync::Arc;

use glam::{DVec3, Vec3A};

use self::vertices::{Side, Vertices};
use super::extract::cut::{Cuts, Plane};
use crate::base::{Progress, Result};
use crate::data::{Geometry, Links, Mesh, Model, Primitive};

/// What lies behind the plane through `point`, whose `normal` points at what is removed. A zero normal removes nothing.
///
/// With `fill`, the cut through volume cells is filled, with triangles that end the last part. The cells themselves stay
/// whole, and so do the lines and points beside the model's mesh, which are clipped as models of their own.
pub fn clipped(model: &Model, point: DVec3, normal: DVec3, fill: bool, progress: &Progress) -> Result<Model> {
    let reach = model.mesh.positions.iter().fold(Vec3A::ZERO, |reach, position| reach.max(position.to_vec3a().abs()));
    let Some(plane) = Plane::new(point - model.mesh.origin, normal, reach.as_dvec3()) else { return Ok(model.clone()) };
    let mut vertices = Vertices::new(model, &plane, progress)?;
    let (mut mesh, mut parts) = (Mesh { origin: model.mesh.origin, ..Mesh::default() }, model.parts.to_vec());
    mesh.primitive = model.mesh.primitive;
    let cells = match mesh.primitive {
        Primitive::Points => vertices.kept().iter().map(|&vertex| model.links.cell(vertex as usize) as u32).collect(),
        Primitive::Lines => {
            let (segments, cells) = cut_segments(model, &mut vertices, progress)?;
            mesh.segments = segments.into();
            cells
        }
        Primitive::Triangles => {
            let mut triangles = triangles::cut(model, &mut vertices, &mut parts, fill, progress)?;
            if let (true, Some(cells), Some(last)) = (fill, &model.cells, parts.last_mut()) {
                let mut cuts = Cuts::new(cells);
                cuts.add_filling(&plane, &vertices.rim(), progress)?;
                for filling in cuts.finish() {
                    let Geometry { mesh, links } = &filling;
                    let first = vertices.append(&filling);
                    triangles.corners.extend(mesh.triangles.iter().map(|corners| corners.map(|vertex| first + vertex)));
                    triangles.diagonals.extend(mesh.diagonals.iter().flat_map(|bits| bits.iter()));
                    triangles.cells.extend(links.cell_of_primitive.iter().flat_map(|cells| cells.iter()));
                }
                last.triangles.end = triangles.corners.len();
            }
            (mesh.triangles, mesh.diagonals) = (triangles.corners.into(), Some(triangles.diagonals.into()));
            triangles.cells
        }
    };
    let Geometry { mesh, links } = vertices.finish(mesh);
    let links = Links { cell_of_primitive: Some(cells.into()), ..links };
    Ok(Model { mesh, links, parts: Arc::new(parts), ..model.clone() })
}

/// What is left of the segments, with their cells.
fn cut_segments(model: &Model, vertices: &mut Vertices, progress: &Progress) -> Result<(Vec<[u32; 2]>, Vec<u32>)> {
    let (mut segments, mut cells) = (Vec::new(), Vec::new());
    for (index, &[a, b]) in model.mesh.segments.iter().enumerate() {
        progress.check()?;
        segments.push(match (vertices.side(a), vertices.side(b)) {
            (Side::Kept, Side::Removed) => [vertices.number(a), vertices.crossing([a, b])],
            (Side::Removed, Side::Kept) => [vertices.crossing([b, a]), vertices.number(b)],
            (Side::Removed, _) | (_, Side::Removed) => continue,
            _ => [vertices.number(a), vertices.number(b)],
        });
        cells.push(model.links.cell(index) as u32);
    }
    Ok((segments, cells))
}
