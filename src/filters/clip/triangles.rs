//! What a plane leaves of triangles.

use std::ops::Range;

use rayon::prelude::*;

use super::vertices::{Side, Vertices};
use crate::base::{CHUNK, Progress, Result};
use crate::data::{Cells, Model, Part};
use crate::filters::skin::Triangles;
use crate::filters::skin::face::{form, sides};

/// What is left of each of `parts`, whose ranges are changed to tell where that is.
pub fn cut(
    model: &Model,
    vertices: &mut Vertices,
    parts: &mut [Part],
    is_filled: bool,
    progress: &Progress,
) -> Result<Triangles> {
    let sort_part = |Part { triangles, .. }: &Part| -> Result<Vec<_>> {
        let runs =
            triangles.clone().into_par_iter().step_by(CHUNK).map(|start| start..triangles.end.min(start + CHUNK));
        runs.map(|run| progress.check().map(|()| sort_out(model, vertices, run, is_filled))).collect()
    };
    let sorted: Vec<_> = parts.par_iter().map(sort_part).collect::<Result<_>>()?;
    let most = sorted.iter().flatten().map(|(whole, crossed)| whole.corners.len() + 2 * crossed.len()).sum();
    let mut triangles = Triangles::with_capacity(most);
    for (part, runs) in parts.iter_mut().zip(sorted) {
        let start = triangles.corners.len();
        for (whole, crossed) in runs {
            progress.check()?;
            triangles.append(whole);
            crossed.into_iter().for_each(|triangle| cut_triangle(model, vertices, triangle, &mut triangles));
        }
        part.triangles = start..triangles.corners.len();
    }
    Ok(triangles)
}

fn diagonals(model: &Model, triangle: usize) -> u8 {
    model.mesh.diagonals.as_ref().map_or(0, |diagonals| diagonals[triangle])
}

/// The triangles that are kept whole, and those that the plane crosses.
fn sort_out(model: &Model, vertices: &Vertices, run: Range<usize>, is_filled: bool) -> (Triangles, Vec<usize>) {
    let (mut whole, mut crossed) = (Triangles::default(), Vec::new());
    for triangle in run {
        let corners = model.mesh.triangles[triangle];
        let [a, b, c] = corners.map(|vertex| vertices.side(vertex));
        let cell = model.links.cell(triangle);
        let bounds_a_solid = |cells: &Cells| form(cells, cell).is_volume() || cells.carrier(cell).is_some();
        let is_whole = match (a.min(b).min(c), a.max(b).max(c)) {
            (Side::Kept, Side::Removed) => {
                crossed.push(triangle);
                false
            }
            (Side::Kept, _) => true,
            // A solid's face in the plane goes with its cell, or comes back as the filling.
            (_, Side::On) => !(is_filled && model.cells.as_ref().is_some_and(bounds_a_solid)),
            _ => false,
        };
        if is_whole {
            whole.push(corners.map(|vertex| vertices.number(vertex)), diagonals(model, triangle), cell as u32);
        }
    }
    (whole, crossed)
}

fn cut_triangle(model: &Model, vertices: &mut Vertices, triangle: usize, triangles: &mut Triangles) {
    // Each corner that is left, with whether the side that starts there is a diagonal.
    let mut ring = Vec::with_capacity(4);
    for (index, (from, to)) in sides(&model.mesh.triangles[triangle]).enumerate() {
        let is_diagonal = diagonals(model, triangle) >> index & 1;
        let ends = (vertices.side(from), vertices.side(to));
        if ends.0 != Side::Removed {
            ring.push((vertices.number(from), if ends == (Side::On, Side::Removed) { 0 } else { is_diagonal }));
        }
        match ends {
            (Side::Kept, Side::Removed) => ring.push((vertices.crossing([from, to]), 0)),
            (Side::Removed, Side::Kept) => ring.push((vertices.crossing([to, from]), is_diagonal)),
            _ => {}
        }
    }
    let mut add = |corners: [(u32, u8); 3], diagonals: u8| {
        let inherited = corners[0].1 | corners[1].1 << 1 | corners[2].1 << 2;
        triangles.push(corners.map(|(vertex, _)| vertex), inherited | diagonals, model.links.cell(triangle) as u32);
    };
    add([ring[0], ring[1], ring[2]], if ring.len() == 4 { 0b100 } else { 0 });
    if ring.len() == 4 {
        add([ring[0], ring[2], ring[3]], 0b001);
    }
}
