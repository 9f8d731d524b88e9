//! The way that a plotted line takes between its ends.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::sampled::{Located, SampledModel, ValuedMesh};
use crate::analysis::volume::{self, line_profile};
use crate::analysis::{LinePoint, values_along_line};
use crate::base::{Progress, Result};
use crate::data::{ModelKind, Primitive};
use crate::scene::LinePath;

/// The cosine of the sharpest turn that a path over a smooth surface takes, which is about 40°.
const SMOOTH: f64 = 0.76;
/// Ends whose normals have a lower cosine than this are on opposite sides of the material.
const OPPOSED: f64 = -0.7;
/// A line over a cloud has at most this many points.
const CLOUD_POINTS: usize = 256;

type Runs = Vec<Vec<LinePoint>>;

/// The values between two points of a model, as unbroken runs, and the line's length.
pub fn values_between(
    model: &SampledModel,
    ends: &[Located<'_>; 2],
    path: LinePath,
    progress: &Progress,
) -> Result<(Runs, f64)> {
    let [from, mut to] = ends.map(|end| end.position);
    let are_on = |primitive| ends.iter().all(|end| !end.is_inside && end.nearest.0.mesh.primitive == primitive);
    let own = ends[0].nearest.0;
    if are_on(Primitive::Lines)
        && path != LinePath::Straight
        && let Some(run) = along_lines(own, ends, progress)?
    {
        let length = run.last().map_or(0.0, |last| last.distance);
        return Ok((vec![run], length));
    } else if are_on(Primitive::Points) {
        return Ok((vec![through_cloud(own, from, to, progress)?], from.distance(to)));
    }
    let [first, second] = ends.map(|end| end.nearest.1.normal(&end.nearest.0.mesh));
    let mut toward_viewer = first + second;
    // Over terrain, distance is measured on the map.
    if model.model.kind == ModelKind::Heights {
        (to.z, toward_viewer) = (from.z, DVec3::Z);
    }
    let skin = model.mesh_of(Primitive::Triangles);
    let draped =
        || skin.map_or(Vec::new(), |skin| values_along_line(&skin.mesh, &skin.values, from, to, toward_viewer));
    let Some((sampler, scalars)) = model.elements().filter(|_| path != LinePath::Surface) else {
        return Ok((draped(), from.distance(to)));
    };
    let has_volume = ends.iter().any(|end| sampler.is_in_volume(end.position));
    let is_on_skin =
        path == LinePath::Automatic && are_on(Primitive::Triangles) && !(has_volume && first.dot(second) < OPPOSED);
    let runs = match is_on_skin.then(draped) {
        // The chord of a convex surface lies in the material, but is not what was drawn.
        Some(runs) if is_smooth_arc(&runs, [from, to], model.diagonal) => runs,
        _ => {
            let skin = skin.filter(|_| is_on_skin);
            let surface = skin.map(|skin| volume::Surface { mesh: &skin.mesh, values: &skin.values, toward_viewer });
            line_profile(sampler, scalars, [from, to], surface, progress)?
        }
    };
    Ok((runs, from.distance(to)))
}

/// Whether `runs` curve from one end to the other without a break or a corner.
fn is_smooth_arc(runs: &Runs, [from, to]: [DVec3; 2], diagonal: f64) -> bool {
    let ([run], slack) = (&runs[..], 1e-4 * diagonal) else { return false };
    let mut points: Vec<_> = [from].into_iter().chain(run.iter().map(|point| point.position)).chain([to]).collect();
    points.dedup_by(|a, b| a.distance(*b) < slack);
    let is_gentle = |three: &[DVec3]| (three[1] - three[0]).normalize().dot((three[2] - three[1]).normalize()) > SMOOTH;
    points.iter().any(|point| (point - from).reject_from(to - from).length() > slack)
        && points.windows(3).all(is_gentle)
}

/// The shortest way along beams, by Dijkstra's method, if they join the ends.
fn along_lines(lines: &ValuedMesh, ends: &[Located<'_>; 2], progress: &Progress) -> Result<Option<Vec<LinePoint>>> {
    let ValuedMesh { mesh, values } = lines;
    let [start, finish] = ends.map(|end| end.nearest.1);
    // Segments are joined by position, since each has its own vertices under cell data.
    let joint = |vertex: u32| (mesh.positions[vertex as usize] + glam::Vec3::ZERO).to_array().map(f32::to_bits);
    let mut leaving: FxHashMap<_, Vec<[u32; 2]>> = FxHashMap::default();
    for &[a, b] in mesh.segments.iter() {
        progress.check()?;
        [[a, b], [b, a]].into_iter().for_each(|way| leaving.entry(joint(way[0])).or_default().push(way));
    }
    // The bits of a positive number sort as it does. Each entry is a vertex, and the one that it was reached from.
    let entry = |length: f64, vertex: u32, from: Option<u32>| Reverse((length.to_bits(), vertex, from));
    let first = |vertex: u32| entry(mesh.point(vertex).distance(ends[0].position), vertex, None);
    let mut waiting: BinaryHeap<_> = mesh.segments[start.primitive].map(first).into();
    let mut reached = FxHashMap::default();
    while let Some(Reverse((bits, vertex, from))) = waiting.pop() {
        progress.check()?;
        if reached.contains_key(&joint(vertex)) {
            continue;
        }
        let length = f64::from_bits(bits);
        reached.insert(joint(vertex), (length, vertex, from));
        for &[near, far] in &leaving[&joint(vertex)] {
            waiting.push(entry(length + mesh.point(near).distance(mesh.point(far)), far, Some(near)));
        }
    }
    let total =
        |vertex: u32| Some((reached.get(&joint(vertex))?.0 + mesh.point(vertex).distance(ends[1].position), vertex));
    let Some((_, last)) =
        mesh.segments[finish.primitive].into_iter().filter_map(total).min_by(|a, b| a.0.total_cmp(&b.0))
    else {
        return Ok(None);
    };
    let (mut vertices, mut next) = (Vec::new(), Some(last).filter(|_| start.primitive != finish.primitive));
    while let Some(vertex) = next {
        let (_, arrival, from) = reached[&joint(vertex)];
        vertices.extend([vertex, arrival]);
        next = from;
    }
    let between = vertices.into_iter().rev().map(|vertex| (mesh.point(vertex), values[vertex as usize]));
    let [head, tail] = ends.map(|end| (end.position, end.nearest.1.value(mesh, values)));
    let (mut distance, mut before) = (0.0, head.0);
    let measured = |(position, value): (DVec3, f64)| {
        distance += std::mem::replace(&mut before, position).distance(position);
        LinePoint { distance, value, position }
    };
    let mut run: Vec<_> = [head].into_iter().chain(between).chain([tail]).map(measured).collect();
    run.dedup();
    Ok(Some(run))
}

/// The point of a cloud that is nearest to each stretch of the line, if it is about as near as points are to each other.
fn through_cloud(cloud: &ValuedMesh, from: DVec3, to: DVec3, progress: &Progress) -> Result<Vec<LinePoint>> {
    let (along, length) = ((to - from).normalize_or_zero(), from.distance(to));
    let reach = (0.5 * cloud.mesh.bounds().diagonal() / (cloud.values.len() as f64).sqrt()).max(0.01 * length);
    let mut nearest: Vec<Option<(f64, LinePoint)>> = vec![None; CLOUD_POINTS + 1];
    for (vertex, &value) in cloud.values.iter().enumerate() {
        progress.check()?;
        let position = cloud.mesh.point(vertex as u32);
        let distance = (position - from).dot(along).clamp(0.0, length);
        let (miss, best) =
            (position.distance(from + along * distance), (distance / length * CLOUD_POINTS as f64) as usize);
        if miss < nearest[best].map_or(reach, |(least, _)| least) {
            nearest[best] = Some((miss, LinePoint { distance, value, position }));
        }
    }
    Ok(nearest.into_iter().flatten().map(|(_, point)| point).collect())
}
