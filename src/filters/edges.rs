//! Sets of lines over a mesh's vertices. Vertices at one position count as one, and each edge comes once.

use glam::Vec3A;
use rayon::prelude::*;

use super::buckets::Buckets;
use super::normals::{face_normal, least_cosine};
use super::weld::first_of_each_position;
use super::{tabulated, thread_ranges};
use crate::base::{CHUNK, Progress, Result};
use crate::data::Mesh;

/// Which of a mesh's edges are wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EdgeKind {
    /// The wireframe.
    Triangles,
    /// Those of polygons and elements, without the diagonals that cut them into triangles.
    Elements,
    /// Those that only one face has.
    Borders,
    /// Open borders, creases sharper than `degrees`, and edges where more than two faces meet.
    Features { degrees: f32 },
    /// Those whose two sides lie at different places in the picture.
    UvSeams,
}

pub fn edges(mesh: &Mesh, kind: EdgeKind, progress: &Progress) -> Result<Vec<[u32; 2]>> {
    match (kind, &mesh.diagonals, &mesh.uvs) {
        (EdgeKind::Triangles, ..) | (EdgeKind::Elements, None, _) => edges_where(mesh, progress, |_| true),
        (EdgeKind::Elements, Some(diagonals), _) => edges_where(mesh, progress, |sides| {
            sides.iter().any(|side| diagonals[side.triangle()] >> (side.corner % 3) & 1 == 0)
        }),
        (EdgeKind::Borders, ..) => edges_where(mesh, progress, |sides| sides.len() == 1),
        (EdgeKind::Features { degrees }, ..) => features(mesh, least_cosine(degrees), progress),
        (EdgeKind::UvSeams, _, None) => Ok(Vec::new()),
        (EdgeKind::UvSeams, _, Some(uvs)) => {
            let in_picture = |side: &Side| side.ends(mesh).map(|vertex| uvs[vertex as usize]);
            edges_where(mesh, progress, |sides| sides[1..].iter().any(|side| in_picture(side) != in_picture(&sides[0])))
        }
    }
}

/// [`edges`] for work that is never cancelled, which is the only way that they fail.
fn all_edges(mesh: &Mesh, kind: EdgeKind) -> Vec<[u32; 2]> {
    edges(mesh, kind, &Progress::default()).unwrap_or_default()
}

pub fn triangle_edges(mesh: &Mesh) -> Vec<[u32; 2]> {
    all_edges(mesh, EdgeKind::Triangles)
}

pub fn border_edges(mesh: &Mesh) -> Vec<[u32; 2]> {
    all_edges(mesh, EdgeKind::Borders)
}

fn features(mesh: &Mesh, least_cosine: f32, progress: &Progress) -> Result<Vec<[u32; 2]>> {
    let normals = tabulated(mesh.triangles.len(), progress, |index| face_normal(mesh.corners(mesh.triangles[index])))?;
    edges_where(mesh, progress, |sides| {
        let [a, b] = sides else { return true };
        let (first, second) = (normals[a.triangle()], normals[b.triangle()]);
        // Neighbours that are wound alike run along their edge in opposite directions.
        let cosine = if a.is_reversed == b.is_reversed { -first.dot(second) } else { first.dot(second) };
        cosine < least_cosine && first != Vec3A::ZERO && second != Vec3A::ZERO
    })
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

fn edges_where(mesh: &Mesh, progress: &Progress, is_wanted: impl Fn(&[Side]) -> bool + Sync) -> Result<Vec<[u32; 2]>> {
    let count = mesh.positions.len();
    let first = first_of_each_position(&mesh.positions);
    // Once it is cancelled the second pass over the sides ends no later than the first, and nothing is kept.
    let triangles = mesh.triangles.chunks(CHUNK).take_while(|_| !progress.is_cancelled()).flatten();
    let welded = triangles.map(|triangle| triangle.map(|vertex| first[vertex as usize]));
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
        let mut edges = Vec::new();
        for bucket in 0..range.len() {
            progress.check()?;
            let sides = by_low_end.get_mut(bucket);
            sides.sort_unstable_by_key(|side| side.high_end);
            let wanted = sides.chunk_by(|a, b| a.high_end == b.high_end).filter(|sides| is_wanted(sides));
            edges.extend(wanted.map(|sides| sides[0].ends(mesh)));
        }
        Ok(edges)
    });
    Ok(shares.collect::<Result<Vec<_>>>()?.concat())
}
