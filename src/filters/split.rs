//! Giving triangles vertices of their own, without losing track of fields.

use std::sync::Arc;

use rayon::prelude::*;

use crate::base::{CHUNK, Progress, Result};
use crate::data::{Links, Mesh, Model, Primitive, Shared};

/// The same triangles in the same order over new vertices: the first `kept` of the old ones, then `copies` of any.
pub fn with_copies(model: &Model, kept: usize, copies: &[u32], triangles: Vec<[u32; 3]>) -> Model {
    let (mesh, links) = (&model.mesh, &model.links);
    Model {
        mesh: Mesh {
            positions: copied(&mesh.positions, kept, copies),
            triangles: Arc::new(triangles),
            normals: mesh.normals.as_ref().map(|normals| copied(normals, kept, copies)),
            uvs: mesh.uvs.as_ref().map(|uvs| copied(uvs, kept, copies)),
            second_uvs: mesh.second_uvs.as_ref().map(|uvs| copied(uvs, kept, copies)),
            tangents: mesh.tangents.as_ref().map(|tangents| copied(tangents, kept, copies)),
            colors: mesh.colors.as_ref().map(|colors| copied(colors, kept, copies)),
            ..mesh.clone()
        },
        links: Links {
            point_of_vertex: Some(match &links.point_of_vertex {
                Some(points) => copied(points, kept, copies),
                None => Arc::new((0..kept as u32).chain(copies.iter().copied()).collect()),
            }),
            ..links.clone()
        },
        ..model.clone()
    }
}

/// The `values` at `indices`.
pub fn gathered<T: Copy + Send + Sync>(values: &[T], indices: &[u32]) -> Shared<T> {
    copied(values, 0, indices)
}

fn copied<T: Copy + Send + Sync>(values: &[T], kept: usize, copies: &[u32]) -> Shared<T> {
    let mut all = Vec::with_capacity(kept + copies.len());
    all.extend_from_slice(&values[..kept]);
    all.par_extend(copies.par_iter().with_min_len(CHUNK).map(|&vertex| values[vertex as usize]));
    Arc::new(all)
}

/// Triangle `i` gets the vertices `3i`, `3i + 1` and `3i + 2`.
pub fn unwelded(model: &Model) -> Model {
    let corners = model.mesh.triangles.as_flattened();
    if corners.len() == model.mesh.positions.len() && corners.iter().zip(0..).all(|(&vertex, i)| vertex == i) {
        return model.clone();
    }
    let triangles = (0..model.mesh.triangles.len() as u32).into_par_iter().map(|i| [3 * i, 3 * i + 1, 3 * i + 2]);
    with_copies(model, 0, corners, triangles.collect())
}

/// Each vertex belongs to the primitives of one cell.
pub fn cells_separated(model: &Model, progress: &Progress) -> Result<Model> {
    let cells = match (model.mesh.primitive, &model.links.cell_of_primitive) {
        (Primitive::Points, _) => return Ok(model.clone()),
        (Primitive::Lines, _) => {
            let mut separate = with_copies(model, 0, model.mesh.segments.as_flattened(), Vec::new());
            separate.mesh.segments =
                Arc::new((0..model.mesh.segments.len() as u32).map(|k| [2 * k, 2 * k + 1]).collect());
            return Ok(separate);
        }
        (Primitive::Triangles, None) => return Ok(unwelded(model)),
        (Primitive::Triangles, Some(cells)) => cells,
    };
    let mut triangles = model.mesh.triangles.to_vec();
    let runs = triangles.par_chunks_mut(CHUNK).zip(cells.par_chunks(CHUNK));
    let copies: Vec<Vec<u32>> = runs.map(|run| progress.check().map(|()| separate(run))).collect::<Result<_>>()?;
    let mut first = 0;
    for (chunk, copies) in triangles.chunks_mut(CHUNK).zip(&copies) {
        chunk.as_flattened_mut().iter_mut().for_each(|vertex| *vertex += first);
        first += copies.len() as u32;
    }
    progress.check()?;
    Ok(with_copies(model, 0, &copies.concat(), triangles))
}

/// Renumbers `triangles` from 0, so that only a run with one cell shares vertices, and returns the old numbers.
fn separate((triangles, cells): (&mut [[u32; 3]], &[u32])) -> Vec<u32> {
    // Enough for any face of an element. Looking no further back keeps a huge polygon linear.
    const RECENT: usize = 32;
    let mut copies = Vec::new();
    let mut run_start = 0;
    for (index, triangle) in triangles.iter_mut().enumerate() {
        if index > 0 && cells[index] != cells[index - 1] {
            run_start = copies.len();
        }
        for vertex in triangle {
            let mut recent = (run_start..copies.len()).rev().take(RECENT);
            *vertex = recent.find(|&copy| copies[copy] == *vertex).unwrap_or_else(|| {
                copies.push(*vertex);
                copies.len() - 1
            }) as u32;
        }
    }
    copies
}
