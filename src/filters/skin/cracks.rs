//! The faces of cracks and contacts, which are buried until a deformation parts them.

use std::sync::Arc;

use glam::{DVec3, Vec2};

use super::face::{outward_area, with_ring};
use crate::base::{Progress, Result};
use crate::data::{CellFace, Geometry, Links, Mesh, Model, Shared};
use crate::filters::in_runs;

/// The gap at which faces count as apart, for their size.
const MIN_GAP: f64 = 1e-3;

/// The model with the faces of each seam that opens when its points move by `shift`. They end its last part.
pub fn with_open_cracks(model: &Model, shift: impl Fn(usize) -> DVec3 + Sync, progress: &Progress) -> Result<Model> {
    let Some((cells, boundary)) = model.cells.as_ref().and_then(|cells| Some((cells, cells.boundary()?))) else {
        return Ok(model.clone());
    };
    let is_buried = |seam: &&[CellFace; 2]| seam.iter().all(|face| !cells.is_hidden(face.cell as usize));
    let opens = |&&[small, large]: &&[CellFace; 2]| {
        let least = MIN_GAP * MIN_GAP * outward_area(cells, small).length();
        let parts = |a: usize, b: usize| {
            f64::from(cells.point(a).distance_squared(cells.point(b))) <= least
                && shift(a).distance_squared(shift(b)) > least
        };
        with_ring(cells, small, |own| {
            with_ring(cells, large, |other| own.iter().any(|&a| other.iter().any(|&b| parts(a as usize, b as usize))))
        })
    };
    let opened = |run: std::ops::Range<usize>| {
        boundary.seams[run].iter().filter(is_buried).filter(opens).map(|seam| seam[1]).collect::<Vec<_>>()
    };
    let mut faces = in_runs(boundary.seams.len(), progress, opened)?.concat();
    if faces.is_empty() {
        return Ok(model.clone());
    }
    // All the smaller faces on a face open with it, though only some of them reach its corners.
    faces.sort_unstable();
    let on_opened = boundary.seams.iter().filter(is_buried).filter(|seam| faces.binary_search(&seam[1]).is_ok());
    faces.extend(on_opened.map(|seam| seam[0]).collect::<Vec<_>>());
    faces.sort_unstable();
    faces.dedup();
    Ok(appended(model, &super::surface(cells, &faces, progress)?))
}

fn appended(model: &Model, more: &Geometry) -> Model {
    fn padded<T: Copy>(values: &[T], len: usize, filler: T) -> Shared<T> {
        Shared::new(values.iter().copied().chain(std::iter::repeat(filler)).take(len).collect())
    }
    let both = [(&model.mesh, &model.links), (&more.mesh, &more.links)];
    let (first, positions) = (model.mesh.positions.len() as u32, both.map(|(mesh, _)| &mesh.positions[..]).concat());
    let added = more.mesh.triangles.iter().map(|triangle| triangle.map(|vertex| vertex + first));
    let (mut points, mut cells, mut diagonals) = (Vec::new(), Vec::new(), Vec::new());
    for (mesh, links) in both {
        points.extend((0..mesh.positions.len()).map(|vertex| links.point(vertex) as u32));
        cells.extend((0..mesh.triangles.len()).map(|triangle| links.cell(triangle) as u32));
        diagonals.extend(mesh.diagonals.iter().flat_map(|bits| bits.iter()));
        diagonals.resize(cells.len(), 0);
    }
    let mut parts = model.parts.to_vec();
    parts.last_mut().into_iter().for_each(|part| part.triangles.end = cells.len());
    let mesh = Mesh {
        triangles: Shared::new(model.mesh.triangles.iter().copied().chain(added).collect()),
        normals: None,
        uvs: model.mesh.uvs.as_ref().map(|uvs| padded(uvs, positions.len(), Vec2::ZERO)),
        colors: model.mesh.colors.as_ref().map(|colors| padded(colors, positions.len(), [255; 4])),
        diagonals: Some(diagonals.into()),
        positions: positions.into(),
        ..model.mesh.clone()
    };
    let links =
        Links { point_of_vertex: Some(points.into()), cell_of_primitive: Some(cells.into()), ..model.links.clone() };
    Model { mesh, links, parts: Arc::new(parts), ..model.clone() }
}
