//! The surface of a volume mesh.

mod boundary;
pub(super) mod face;
mod shape;
pub(super) mod subset;
#[cfg(test)]
mod tests;

use rayon::prelude::*;
pub use shape::{Form, Shape};

use self::boundary::FaceId;
use self::face::Face;
use self::subset::Subset;
use crate::data::cells::Points;
use crate::data::{Cells, Links, Mesh, Shared};

/// The outer faces of the volume cells, wound outward, with the surface cells that lie on no volume cell.
///
/// Faces are matched by their corner nodes. Where the cells come in several pieces of one mesh, `piece_starts` has each
/// piece's first cell, and faces of different pieces are also matched by position. Every cell must have the nodes that
/// its [`Form`] needs.
pub fn extract(cells: &Cells, piece_starts: &[u32]) -> (Mesh, Links) {
    let faces = boundary::visible_faces(cells, piece_starts);
    let runs: Vec<_> = faces.par_chunks(1 << 13).map(|faces| triangulate(cells, faces)).collect();
    drop(faces);
    let Triangles { mut corners, diagonals, cells: cell_of_primitive } = Triangles::concat(runs);

    let used = Subset::new(cells.point_count(), corners.as_flattened());
    let (positions, point_of_vertex) = match &cells.points {
        Points::Listed(points) if used.len() == points.len() => (points.clone(), None),
        _ => {
            corners.as_flattened_mut().par_iter_mut().for_each(|point| *point = used.rank(*point));
            let points = used.members();
            (Shared::new(points.par_iter().map(|&point| cells.point(point as usize)).collect()), Some(points.into()))
        }
    };
    let diagonals = diagonals.iter().any(|&bits| bits != 0).then(|| diagonals.into());
    let mesh = Mesh { origin: cells.origin, positions, triangles: corners.into(), diagonals, ..Mesh::default() };
    let cell_of_primitive = Some(cell_of_primitive.into());
    (mesh, Links { point_count: cells.point_count(), point_of_vertex, cell_of_primitive, ..Links::default() })
}

/// Triangles, each with its [`Mesh::diagonals`] bits and its cell.
#[derive(Default)]
pub(super) struct Triangles {
    pub corners: Vec<[u32; 3]>,
    pub diagonals: Vec<u8>,
    pub cells: Vec<u32>,
}

impl Triangles {
    pub fn with_capacity(count: usize) -> Self {
        Self {
            corners: Vec::with_capacity(count),
            diagonals: Vec::with_capacity(count),
            cells: Vec::with_capacity(count),
        }
    }

    #[inline]
    pub fn push(&mut self, corners: [u32; 3], diagonals: u8, cell: u32) {
        self.corners.push(corners);
        self.diagonals.push(diagonals);
        self.cells.push(cell);
    }

    pub fn push_reversed(&mut self, [a, b, c]: [u32; 3], diagonals: u8, cell: u32) {
        self.push([a, c, b], diagonals.reverse_bits() >> 5, cell);
    }

    pub fn append(&mut self, other: Self) {
        self.corners.extend(other.corners);
        self.diagonals.extend(other.diagonals);
        self.cells.extend(other.cells);
    }

    pub fn concat(runs: Vec<Self>) -> Self {
        let mut all = Self::with_capacity(runs.iter().map(|run| run.corners.len()).sum());
        runs.into_iter().for_each(|run| all.append(run));
        all
    }
}

fn triangulate(cells: &Cells, faces: &[FaceId]) -> Triangles {
    let mut triangles = Triangles::default();
    let (mut face, mut inward) = (Face::default(), Vec::new());
    for ids in faces.chunk_by(|a, b| a.cell == b.cell) {
        let cell = ids[0].cell as usize;
        let form = face::form(cells, cell);
        if matches!(form, Form::Strip) {
            for (index, &[a, b, c]) in cells.nodes(cell).array_windows().enumerate() {
                triangles.push(if index % 2 == 0 { [a, b, c] } else { [b, a, c] }, 0, cell as u32);
            }
        } else if form.is_volume() {
            face::find_inward_faces(cells, cell, &mut inward);
        }
        face::each_ring(cells, cell, |index, corners| {
            if ids.binary_search_by_key(&(index as u32), |id| id.face).is_ok() {
                let add = if form.is_volume() && inward[index] { Triangles::push_reversed } else { Triangles::push };
                face.load(cells, cell, index, corners);
                face.triangulate(cells, |corners, diagonals| add(&mut triangles, corners, diagonals, cell as u32));
            }
        });
    }
    triangles
}
