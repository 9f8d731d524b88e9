//! What is drawn of a result's cells: their surface, lines and points.

mod boundary;
mod contacts;
mod cracks;
pub(crate) mod face;
mod hanging;
mod neighbours;
mod shape;
pub(crate) mod subset;
#[cfg(test)]
mod tests;
mod visible;
mod wires;

use rayon::prelude::*;
pub use shape::Form;

pub(super) use self::boundary::with_boundary;
pub(super) use self::cracks::with_open_cracks;
use self::face::Face;
use self::subset::Subset;
pub(super) use self::visible::visible_faces;
pub(super) use self::wires::{lines, points};
use super::in_runs;
use crate::base::{CHUNK, Progress, Result};
use crate::data::cells::Points;
use crate::data::{CellFace, Cells, Geometry, Links, Mesh, Model, ModelKind, Shared};

/// A result with no fields that draws `cells`, each of which must have the nodes that its [`Form`] needs.
///
/// Its surface is wound outward. A surface cell that lies on a volume cell's face is drawn in place of that face.
pub fn model_of(cells: Cells, progress: &Progress) -> Result<Model> {
    let (cells, boundary) = with_boundary(cells, progress)?;
    let Geometry { mesh, links } = surface(&cells, &visible_faces(&cells, &boundary, &[], progress)?, progress)?;
    Ok(Model {
        links,
        lines: lines(&cells, &boundary, &boundary.attached, progress)?,
        points: points(&cells, &boundary, &boundary.attached, &[], progress)?,
        cells: Some(cells),
        ..Model::from_mesh(ModelKind::Result, mesh)
    })
}

/// Whether any of the cells, shown or not, is a solid.
pub fn has_volume(cells: &Cells) -> bool {
    cells.boundary().map_or_else(|| boundary::dimensions(cells), |boundary| boundary.dimensions)[3]
}

pub(super) fn surface(cells: &Cells, faces: &[CellFace], progress: &Progress) -> Result<Geometry> {
    let runs = in_runs(faces.len(), progress, |run| triangulate(cells, &faces[run]))?;
    let Triangles { mut corners, diagonals, cells: cell_of_primitive } = Triangles::concat(runs);
    progress.check()?;
    let Geometry { mesh, links } = vertices(cells, corners.as_flattened_mut(), cell_of_primitive);
    let diagonals = diagonals.iter().any(|&bits| bits != 0).then(|| diagonals.into());
    Ok(Geometry { mesh: Mesh { triangles: corners.into(), diagonals, ..mesh }, links })
}

/// A vertex for each of the points that `corners` name, which then name the vertices.
fn vertices(cells: &Cells, corners: &mut [u32], cell_of_primitive: Vec<u32>) -> Geometry {
    let used = Subset::new(cells.point_count(), corners);
    if used.len() == cells.point_count() {
        return at_points(cells, None, cell_of_primitive);
    }
    corners.par_iter_mut().with_min_len(CHUNK).for_each(|point| *point = used.rank(*point));
    at_points(cells, Some(used.members()), cell_of_primitive)
}

/// Vertices at some of the cells' points, or at all of them.
fn at_points(cells: &Cells, points: Option<Vec<u32>>, cell_of_primitive: Vec<u32>) -> Geometry {
    let positions = match (&points, &cells.points) {
        (None, Points::Listed(all)) => all.clone(),
        (None, _) => Shared::new((0..cells.point_count()).into_par_iter().map(|point| cells.point(point)).collect()),
        (Some(points), _) => {
            Shared::new(points.par_iter().with_min_len(CHUNK).map(|&point| cells.point(point as usize)).collect())
        }
    };
    let links = Links {
        point_count: cells.point_count(),
        point_of_vertex: points.map(Shared::new),
        cell_of_primitive: Some(cell_of_primitive.into()),
        ..Links::default()
    };
    Geometry { mesh: Mesh { origin: cells.origin, positions, ..Mesh::default() }, links }
}

/// Triangles, each with its [`Mesh::diagonals`] bits and its cell.
#[derive(Default)]
pub(crate) struct Triangles {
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

fn triangulate(cells: &Cells, faces: &[CellFace]) -> Triangles {
    let mut triangles = Triangles::with_capacity(2 * faces.len());
    let mut face = Face::default();
    for &id in faces {
        let cell = id.cell as usize;
        let add = if id.is_reversed { Triangles::push_reversed } else { Triangles::push };
        if matches!(face::form(cells, cell), Form::Strip) {
            for (index, &[a, b, c]) in cells.nodes(cell).array_windows().enumerate() {
                triangles.push(if index % 2 == 0 { [a, b, c] } else { [b, a, c] }, 0, id.cell);
            }
            continue;
        }
        face::with_ring(cells, id, |corners| face.load(cells, cell, id.face as usize, corners));
        face.triangulate(cells, |corners, diagonals| {
            add(&mut triangles, corners, diagonals | sides_inside_element(cells, cell, corners), id.cell);
        });
    }
    triangles
}

/// The [`Mesh::diagonals`] bits of a triangle's sides that only subdividing an element made.
#[inline]
fn sides_inside_element(cells: &Cells, cell: usize, triangle: [u32; 3]) -> u8 {
    let Some(element_sides) = &cells.element_sides else { return 0 };
    let (nodes, sides) = (cells.nodes(cell), &element_sides[cells.corners(cell)]);
    let sides = triangle.map(|point| nodes.iter().position(|&node| node == point).map_or(u8::MAX, |node| sides[node]));
    // An edge of a solid is where two of its faces meet.
    let needed = if face::form(cells, cell).is_volume() { 2 } else { 1 };
    (0..3).map(|k| u8::from((sides[k] & sides[(k + 1) % 3]).count_ones() < needed) << k).sum()
}
