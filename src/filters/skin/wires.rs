//! The cells that are lines or points.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::face::{each_ring, sides};
use super::{Form, at_points, vertices};
use crate::base::{CHUNK, Progress, Result};
use crate::data::cells::cell_type;
use crate::data::{Boundary, Cells, Geometry, Mesh, Primitive};
use crate::filters::in_runs;

fn dimension(cells: &Cells, cell: usize) -> Option<usize> {
    Form::dimension(cells.cell_type(cell))
}

/// Visits the segments of a line cell. One of higher order lists its ends first.
fn each_segment(cells: &Cells, cell: usize, mut visit: impl FnMut([u32; 2])) {
    match (cells.cell_type(cell), &cells.nodes(cell)[..]) {
        (cell_type::LINE | cell_type::POLY_LINE, nodes) => nodes.array_windows().copied().for_each(visit),
        (_, &[mut from, last, ref between @ ..]) => {
            between.iter().chain([&last]).for_each(|&to| visit([std::mem::replace(&mut from, to), to]));
        }
        _ => {}
    }
}

/// The shown line cells, but for those in `skipped`, which is in order.
pub fn lines(cells: &Cells, boundary: &Boundary, skipped: &[u32], progress: &Progress) -> Result<Option<Geometry>> {
    let runs = in_runs(if boundary.dimensions[1] { cells.len() } else { 0 }, progress, |run| {
        let mut found = Vec::new();
        for cell in run.filter(|&cell| is_drawn(cells, cell, 1, skipped)) {
            each_segment(cells, cell, |segment| found.push((segment, cell as u32)));
        }
        found
    })?;
    let (mut segments, cell_of_segment): (Vec<_>, Vec<_>) = runs.into_iter().flatten().unzip();
    if segments.is_empty() {
        return Ok(None);
    }
    let Geometry { mesh, links } = vertices(cells, segments.as_flattened_mut(), cell_of_segment);
    Ok(Some(Geometry { mesh: Mesh { primitive: Primitive::Lines, segments: segments.into(), ..mesh }, links }))
}

/// The shown point cells, but for those in `skipped`, and then the points in `marked`.
pub fn points(
    cells: &Cells,
    boundary: &Boundary,
    skipped: &[u32],
    marked: &[u32],
    progress: &Progress,
) -> Result<Option<Geometry>> {
    let (mut points, mut cell_of_point) = (Vec::new(), Vec::new());
    for cell in
        (0..if boundary.dimensions[0] { cells.len() } else { 0 }).filter(|&cell| is_drawn(cells, cell, 0, skipped))
    {
        progress.check()?;
        points.extend_from_slice(&cells.nodes(cell));
        cell_of_point.resize(points.len(), cell as u32);
    }
    if !marked.is_empty() {
        let mut any_cell = vec![u32::MAX; cells.point_count()];
        for cell in (0..cells.len()).rev() {
            progress.check()?;
            cells.nodes(cell).iter().for_each(|&point| any_cell[point as usize] = cell as u32);
        }
        points.extend(marked);
        cell_of_point.extend(marked.iter().map(|&point| any_cell[point as usize]));
    }
    if points.is_empty() {
        return Ok(None);
    }
    let counts_up = |numbers: &[u32]| numbers.par_iter().enumerate().with_min_len(CHUNK).all(|(k, &n)| n as usize == k);
    let (is_all, is_cell_each) = (points.len() == cells.point_count() && counts_up(&points), counts_up(&cell_of_point));
    let Geometry { mesh, mut links } = at_points(cells, (!is_all).then_some(points), cell_of_point);
    links.cell_of_primitive.take_if(|_| is_cell_each);
    Ok(Some(Geometry { mesh: Mesh { primitive: Primitive::Points, ..mesh }, links }))
}

fn is_drawn(cells: &Cells, cell: usize, wanted: usize, skipped: &[u32]) -> bool {
    dimension(cells, cell) == Some(wanted) && skipped.binary_search(&(cell as u32)).is_err()
}

/// See [`Boundary::attached`]. Where any line stands free the lines are beams, and those along edges are drawn too.
pub fn attached(cells: &Cells, dimensions: [bool; 4], progress: &Progress) -> Result<Vec<u32>> {
    let of_dimension = |wanted| (0..cells.len()).filter(move |&cell| dimension(cells, cell) == Some(wanted));
    let mut attached = Vec::new();
    if dimensions[0] && dimensions[1..].contains(&true) {
        let mut is_node = vec![false; cells.point_count()];
        for cell in (0..cells.len()).filter(|&cell| dimension(cells, cell) > Some(0)) {
            progress.check()?;
            cells.nodes(cell).iter().for_each(|&point| is_node[point as usize] = true);
        }
        attached.extend(of_dimension(0).filter(|&cell| cells.nodes(cell).iter().all(|&point| is_node[point as usize])));
    }
    if dimensions[1] && dimensions[2..].contains(&true) && are_edges(cells, of_dimension(1), progress)? {
        attached.extend(of_dimension(1));
    }
    attached.sort_unstable();
    Ok(attached.into_iter().map(|cell| cell as u32).collect())
}

/// Whether each of the `lines` runs along edges of surface or volume cells.
fn are_edges(cells: &Cells, lines: impl Iterator<Item = usize>, progress: &Progress) -> Result<bool> {
    let undirected = |a: u32, b: u32| [a.min(b), a.max(b)];
    let (mut unmatched, mut is_end) = (FxHashSet::default(), vec![false; cells.point_count()]);
    for cell in lines {
        progress.check()?;
        let nodes = cells.nodes(cell);
        let ends = if cells.cell_type(cell) == cell_type::POLY_LINE { &nodes } else { &nodes[..nodes.len().min(2)] };
        unmatched.extend(ends.array_windows().filter(|[a, b]| a != b).map(|&[a, b]| undirected(a, b)));
        ends.iter().for_each(|&point| is_end[point as usize] = true);
    }
    let matched = in_runs(cells.len(), progress, |run| {
        let mut matched = Vec::new();
        for cell in run.filter(|&cell| cells.nodes(cell).iter().any(|&point| is_end[point as usize])) {
            each_ring(cells, cell, |_, ring| {
                matched.extend(sides(ring).map(|(a, b)| undirected(a, b)).filter(|edge| unmatched.contains(edge)));
            });
        }
        matched
    })?;
    for edge in matched.iter().flatten() {
        unmatched.remove(edge);
    }
    Ok(unmatched.is_empty())
}
