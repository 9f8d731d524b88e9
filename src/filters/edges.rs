//! Sets of lines over a mesh's vertices. Vertices at one position count as one, and each edge comes once.

use glam::Vec3A;
use rayon::prelude::*;

use super::buckets::Buckets;
use super::normals::{face_normal, least_cosine};
use super::thread_ranges;
use super::weld::first_of_each_position;
use crate::data::Mesh;

/// The wireframe.
pub fn triangle_edges(mesh: &Mesh) -> Vec<[u32; 2]> {
    edges_where(mesh, |_| true)
}

/// The edges of polygons and elements, without the diagonals that cut them into triangles.
pub fn element_edges(mesh: &Mesh) -> Vec<[u32; 2]> {
    let Some(diagonals) = &mesh.diagonals else { return triangle_edges(mesh) };
    edges_where(mesh, |sides| sides.iter().any(|side| diagonals[side.triangle()] >> (side.corner % 3) & 1 == 0))
}

/// The edges that only one face has.
pub fn border_edges(mesh: &Mesh) -> Vec<[u32; 2]> {
    edges_where(mesh, |sides| sides.len() == 1)
}

/// Open borders, creases sharper than `degrees`, and edges where more than two faces meet.
pub fn feature_edges(mesh: &Mesh, degrees: f32) -> Vec<[u32; 2]> {
    let least_cosine = least_cosine(degrees);
    let normals: Vec<Vec3A> = mesh.triangles.par_iter().map(|&triangle| face_normal(mesh.corners(triangle))).collect();
    edges_where(mesh, |sides| {
        let [a, b] = sides else { return true };
        let (first, second) = (normals[a.triangle()], normals[b.triangle()]);
        // Neighbours that are wound alike run along their edge in opposite directions.
        let cosine = if a.is_reversed == b.is_reversed { -first.dot(second) } else { first.dot(second) };
        cosine < least_cosine && first != Vec3A::ZERO && second != Vec3A::ZERO
    })
}

/// Edges whose two sides lie at different places in the picture.
pub fn uv_seams(mesh: &Mesh) -> Vec<[u32; 2]> {
    let Some(uvs) = &mesh.uvs else { return Vec::new() };
    let in_picture = |side: &Side| side.ends(mesh).map(|vertex| uvs[vertex as usize]);
    edges_where(mesh, |sides| sides[1..].iter().any(|side| in_picture(side) != in_picture(&sides[0])))
}

/// One triangle's side of an edge.
#[derive(Clone, Copy, Default)]
struct Side {
    /// The higher of the vertices that stand for the positions of the edge's ends.
    high_end: u32,
    /// Where it starts, counted three to a triangle.
    corner: u32,
    /// It runs from the high end to the low.
    is_reversed: bool,
}

impl Side {
    fn triangle(&self) -> usize {
        self.corner as usize / 3
    }

    /// The triangle's own vertices, at the low end and the high.
    fn ends(&self, mesh: &Mesh) -> [u32; 2] {
        let (triangle, k) = (mesh.triangles[self.triangle()], self.corner as usize % 3);
        let (from, to) = (triangle[k], triangle[(k + 1) % 3]);
        if self.is_reversed { [to, from] } else { [from, to] }
    }
}

fn edges_where(mesh: &Mesh, is_wanted: impl Fn(&[Side]) -> bool + Sync) -> Vec<[u32; 2]> {
    let count = mesh.positions.len();
    let first = first_of_each_position(&mesh.positions);
    let welded = mesh.triangles.iter().map(|triangle| triangle.map(|vertex| first[vertex as usize]));
    let sides =
        welded.zip(0u32..).filter(|&([a, b, c], _)| a != b && b != c && c != a).flat_map(|([a, b, c], index)| {
            let side = |from: u32, to: u32, k: u32| {
                (from.min(to), Side { high_end: from.max(to), corner: 3 * index + k, is_reversed: from > to })
            };
            [side(a, b, 0), side(b, c, 1), side(c, a, 2)]
        });
    let shares = thread_ranges(count).into_par_iter().map(|range| {
        let owned = sides.clone().filter(|(low_end, _)| range.contains(low_end));
        let mut by_low_end = Buckets::new(range.len(), owned.map(|(low_end, side)| (low_end - range.start, side)));
        by_low_end.sort_each_by_key(|side| side.high_end);
        let edges = by_low_end.iter().flat_map(|sides| sides.chunk_by(|a, b| a.high_end == b.high_end));
        edges.filter(|sides| is_wanted(sides)).map(|sides| sides[0].ends(mesh)).collect::<Vec<_>>()
    });
    shares.collect::<Vec<_>>().concat()
}
