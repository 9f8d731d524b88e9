//! The values along a line, through the material or drawn on a surface.

use glam::{DMat3, DVec3};
use rayon::prelude::*;

use super::Scalars;
use super::volume::{Sampler, evenly_spaced};
use crate::base::{Progress, Result};
use crate::data::Mesh;

/// One point of a line plot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LinePoint {
    /// Along the straight line, from its start.
    pub distance: f64,
    pub value: f64,
    /// In the file's own coordinates.
    pub position: DVec3,
}

/// A surface on which a line may be drawn, with a value at each vertex.
#[derive(Clone, Copy)]
pub struct Surface<'a> {
    pub mesh: &'a Mesh,
    pub values: &'a [f64],
    /// Points to the side from which the line was drawn.
    pub toward_viewer: DVec3,
}

/// The values between two points, as runs that a gap or a missing value breaks.
///
/// With a `surface`, the line is laid on it, unless an end is off the surface or the whole line is in the material.
/// Otherwise it is straight, and has the elements' own values. `sampler` and `surface` must be deformed alike.
pub fn line_profile(
    sampler: &Sampler,
    scalars: &Scalars,
    [from, to]: [DVec3; 2],
    surface: Option<Surface>,
    progress: &Progress,
) -> Result<Vec<Vec<LinePoint>>> {
    let straight = straight_profile(sampler, scalars, from, to, progress)?;
    let Some(Surface { mesh, values, toward_viewer }) = surface else { return Ok(straight) };
    let reach = 1e-3 * sampler.diagonal();
    let spans = |runs: &[Vec<LinePoint>]| {
        let ends = runs.first().and_then(|run| run.first()).zip(runs.last().and_then(|run| run.last()));
        ends.is_some_and(|(first, last)| first.position.distance(from).max(last.position.distance(to)) <= reach)
    };
    if straight.len() == 1 && spans(&straight) {
        return Ok(straight);
    }
    let draped = values_along_line(mesh, values, from, to, toward_viewer);
    let is_buried = [from, to].iter().any(|&end| sampler.is_in_volume(end)) && !spans(&draped);
    Ok(if is_buried || draped.is_empty() { straight } else { draped })
}

/// Samples evenly, and then finds where the line leaves and enters the mesh by bisection.
fn straight_profile(
    sampler: &Sampler,
    scalars: &Scalars,
    from: DVec3,
    to: DVec3,
    progress: &Progress,
) -> Result<Vec<Vec<LinePoint>>> {
    let positions = evenly_spaced(from, to, 1025);
    let values = sampler.values(scalars, &positions, progress)?;
    let point = |position: DVec3, value: f64| LinePoint { distance: from.distance(position), value, position };
    let border = |inside: usize, outside: usize, value: f64| {
        let (mut found, mut beyond) = (point(positions[inside], value), positions[outside]);
        for _ in 0..16 {
            let middle = found.position.midpoint(beyond);
            match sampler.value_within(scalars, middle, 0.0) {
                Some(value) => found = point(middle, value),
                None => beyond = middle,
            }
        }
        found
    };
    let mut runs = vec![Vec::new()];
    for (index, value) in values.iter().enumerate().filter_map(|(index, value)| Some((index, (*value)?))) {
        let mut run = runs.pop().unwrap_or_default();
        run.extend((index > 0 && values[index - 1].is_none()).then(|| border(index, index - 1, value)));
        run.push(point(positions[index], value));
        let is_last = values.get(index + 1) == Some(&None);
        run.extend(is_last.then(|| border(index, index + 1, value)));
        runs.push(run);
        runs.extend(is_last.then(Vec::new));
    }
    runs.iter_mut().for_each(Vec::dedup);
    runs.retain(|run| !run.is_empty());
    Ok(runs)
}

/// A triangle's part of the section, with its ends in order of distance.
type Piece = [LinePoint; 2];

/// Lays the straight line between two points (in the file's own coordinates) on the surface, and gives the exact
/// values under it. The line drops at right angles to itself from the side that `toward_viewer` points to, and lands on
/// the first surface that it meets. Each run is unbroken: a hole or a missing value starts a new one.
pub fn values_along_line(
    mesh: &Mesh,
    values: &[f64],
    from: DVec3,
    to: DVec3,
    toward_viewer: DVec3,
) -> Vec<Vec<LinePoint>> {
    let Some(along) = (to - from).try_normalize() else { return Vec::new() };
    let across = along.cross(toward_viewer).try_normalize().unwrap_or_else(|| along.any_orthonormal_vector());
    let (up, length) = (across.cross(along), from.distance(to));
    let pieces = section(mesh, values, from, DMat3::from_cols(along, across, up), length);

    let stop = |end: &LinePoint| end.distance.clamp(0.0, length) + 0.0;
    let mut stops: Vec<f64> = pieces.as_flattened().iter().map(stop).collect();
    stops.sort_unstable_by(f64::total_cmp);
    stops.dedup();
    let mut topmost: Vec<Option<(f64, &Piece)>> = vec![None; stops.len().saturating_sub(1)];
    for piece in &pieces {
        let [first, last] = piece.map(|end| stops.partition_point(|&other| other < stop(&end)));
        for span in first..last {
            let height = (at(piece, stops[span].midpoint(stops[span + 1])).position - from).dot(up);
            if topmost[span].is_none_or(|(highest, _)| height > highest) {
                topmost[span] = Some((height, piece));
            }
        }
    }

    let mut runs = vec![Vec::new()];
    for (span, top) in stops.windows(2).zip(topmost) {
        let ends = top.map(|(_, piece)| [at(piece, span[0]), at(piece, span[1])]);
        match ends.filter(|ends| ends.iter().all(|end| end.value.is_finite())) {
            Some(ends) => runs.last_mut().expect("there is always a run").extend(ends),
            None => runs.push(Vec::new()),
        }
    }
    runs.iter_mut().for_each(Vec::dedup);
    runs.retain(|run| !run.is_empty());
    runs
}

/// The pieces in the plane of the `frame`'s first and last axes that reach between the line's ends.
fn section(mesh: &Mesh, values: &[f64], from: DVec3, frame: DMat3, length: f64) -> Vec<Piece> {
    // A line drawn along a border must not miss it by a rounding error.
    let slack = (length + from.distance(mesh.origin)) * f64::from(f32::EPSILON);
    let offset = |vertex: u32| Some((mesh.point(vertex) - from).dot(frame.y_axis)).filter(|far| far.abs() > slack);
    let point = |vertex: u32| {
        let position = mesh.point(vertex);
        LinePoint { distance: (position - from).dot(frame.x_axis), value: values[vertex as usize], position }
    };
    let piece = |&[a, b, c]: &[u32; 3]| {
        let crossing = |(start, end): (u32, u32)| match (offset(start), offset(end)) {
            (None, _) => Some(point(start)),
            (Some(near), Some(far)) if near < 0.0 && far > 0.0 => {
                Some(mix(point(start), point(end), near / (near - far)))
            }
            (Some(far), Some(near)) if near < 0.0 && far > 0.0 => {
                Some(mix(point(end), point(start), near / (near - far)))
            }
            _ => None,
        };
        let mut crossings = [(a, b), (b, c), (c, a)].into_iter().filter_map(crossing);
        let mut ends = [crossings.next()?, crossings.next()?];
        ends.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        if [a, b, c].iter().any(|&vertex| values[vertex as usize].is_nan()) {
            ends[0].value = f64::NAN;
            ends[1].value = f64::NAN;
        }
        (ends[1].distance > 0.0 && ends[0].distance < length).then_some(ends)
    };
    mesh.triangles.par_iter().with_min_len(1 << 14).filter_map(piece).collect()
}

fn at(&[start, end]: &Piece, distance: f64) -> LinePoint {
    if distance == end.distance {
        return end;
    }
    LinePoint { distance, ..mix(start, end, (distance - start.distance) / (end.distance - start.distance)) }
}

fn mix(from: LinePoint, to: LinePoint, share: f64) -> LinePoint {
    LinePoint {
        distance: from.distance + (to.distance - from.distance) * share,
        value: from.value + (to.value - from.value) * share,
        position: from.position + (to.position - from.position) * share,
    }
}
