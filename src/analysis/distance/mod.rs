//! The signed distance from points to a surface.
//!
//! The sign is that of the angle-weighted pseudonormal at the closest point (Bærentzen and Aanæs, 2005), which is right
//! at edges and corners too.

mod tree;

use glam::{DAffine3, DMat3, DVec3, Vec3, Vec3A};
use rayon::prelude::*;
use tree::Tree;

use super::Scalars;
use super::sites::point_finder;
use crate::base::{CHUNK, Progress, Result};
use crate::data::{Location, Mesh, Model, Primitive};
use crate::filters::buckets::Buckets;
use crate::filters::order::spatial_order;
use crate::filters::weld::first_of_each_position;

/// How many points are put in order and measured at a time, which bounds the memory that the order takes.
const BATCH: usize = 64 * CHUNK;
/// How many points follow each other on one thread, each starting from the triangle of the one before.
const RUN: usize = 256;

/// A model's triangles, or if it has none its lines or points, ready to give their distance from anywhere.
pub struct DistanceIndex {
    /// From the model's own coordinates to those of `positions`, in which it is turned and stretched as in the world.
    index_from_model: DAffine3,
    positions: Vec<DVec3>,
    /// Vertices at one position are one vertex. A segment or a point repeats its last.
    triangles: Vec<[u32; 3]>,
    tree: Tree,
    /// Lines and points have no sides.
    sides: Option<Sides>,
}

struct Sides {
    triangles_at: Buckets<u32>,
    vertex_normals: Vec<Vec3>,
    /// -1 where the model is mirrored, which turns its winding round.
    winding: f64,
}

impl DistanceIndex {
    /// `stretch` is the linear part of the model's place in the world.
    pub fn new(model: &Model, stretch: DMat3, progress: &Progress) -> Result<Self> {
        let mut meshes = model.geometries().map(|(mesh, _)| mesh);
        let mesh = meshes.find(|mesh| mesh.primitive_count() > 0).ok_or("it has nothing to measure to")?;
        if !stretch.determinant().is_normal() {
            return Err("its scale is zero".into());
        }
        let index_from_model = DAffine3::from_mat3(stretch) * DAffine3::from_translation(-mesh.bounds().center());
        let placed = |vertex: u32| index_from_model.transform_point3(mesh.point(vertex));
        let positions: Vec<_> = (0..mesh.positions.len() as u32).into_par_iter().map(placed).collect();
        let corners = |triangle: &[u32; 3]| triangle.map(|vertex| positions[vertex as usize]);
        let mut triangles = welded(mesh);
        progress.check()?;
        triangles.retain(|triangle| corners(triangle).iter().all(|corner| corner.is_finite()));
        // A triangle with no area lies along its neighbours' edges, and has no normal to give a sign by.
        let has_area = |triangle: &[u32; 3]| area_vector(corners(triangle)) != DVec3::ZERO;
        let has_sides = triangles.iter().any(has_area);
        triangles.retain(|triangle| !has_sides || has_area(triangle));
        if triangles.is_empty() {
            return Err("it has nothing to measure to".into());
        }
        let bounds = |triangle: &[u32; 3]| {
            let [a, b, c] = corners(triangle);
            [a.min(b).min(c).as_vec3(), a.max(b).max(c).as_vec3()]
        };
        let tree = Tree::new(&mut triangles, bounds, progress)?;
        let sides = has_sides.then(|| Sides::new(&positions, &triangles, stretch.determinant().signum()));
        progress.check().map(|()| Self { index_from_model, positions, triangles, tree, sides })
    }

    /// The distance of each of `model`'s points, times `scale` plus `offset`. `indexed_from_model` leads from its
    /// coordinates to those of the indexed model.
    pub fn of_points(
        &self,
        model: &Model,
        indexed_from_model: DAffine3,
        [scale, offset]: [f64; 2],
        title: String,
        progress: &Progress,
    ) -> Result<Scalars> {
        let (position, place) = (point_finder(model), self.index_from_model * indexed_from_model);
        let count = model.links.point_count;
        let mut values = vec![f64::NAN; count];
        let measure_batch = |(batch, values): (usize, &mut [f64])| {
            let point = |index: u32| place.transform_point3(position(batch * BATCH + index as usize));
            let rounded: Vec<Vec3A> = (0..values.len() as u32).map(|index| point(index).as_vec3a()).collect();
            let order = spatial_order(rounded.iter().copied());
            let measure_run = |run: &[u32]| {
                let mut hint = 0;
                progress.check().map(|()| run.iter().map(|&index| self.distance(point(index), &mut hint)).collect())
            };
            let runs: Vec<Vec<f64>> = order.par_chunks(RUN).map(measure_run).collect::<Result<_>>()?;
            for (&index, distance) in order.iter().zip(runs.into_iter().flatten()) {
                values[index as usize] = distance * scale + offset;
            }
            Ok(())
        };
        values
            .par_chunks_mut(BATCH)
            .enumerate()
            .try_for_each(measure_batch)
            .map(|()| Scalars::new(title, Location::Point, values.into()))
    }

    fn corners(&self, triangle: usize) -> [DVec3; 3] {
        self.triangles[triangle].map(|vertex| self.positions[vertex as usize])
    }

    /// `nearest` is a triangle to try first, and then the one that was nearest.
    fn distance(&self, point: DVec3, nearest: &mut usize) -> f64 {
        if !point.as_vec3().is_finite() {
            return f64::NAN;
        }
        let from_point = |triangle: usize| self.corners(triangle).map(|corner| corner - point);
        let measure = |corners: [DVec3; 3]| {
            let weights = nearest_to_zero(corners);
            (weights, blend(corners, weights))
        };
        // The boxes and the point are rounded to f32, which must never hide a nearer triangle.
        let size = point.abs().max_element();
        let reach = |way: DVec3| (way.length() + 1e-6 * (way.length() + size)) as f32;
        let (first, (mut weights, mut way)) = (*nearest, measure(from_point(*nearest)));
        let mut limit = reach(way);
        self.tree.search(point.as_vec3(), limit, &mut |triangle| {
            let corners = from_point(triangle);
            if let Some(found) = (triangle != first && !lies_beyond(corners, way)).then(|| measure(corners))
                && found.1.length_squared() < way.length_squared()
            {
                ((weights, way), *nearest, limit) = (found, triangle, reach(found.1));
            }
            limit
        });
        let is_behind = |sides: &Sides| sides.winding * self.pseudonormal(sides, *nearest, weights).dot(way) > 0.0;
        if self.sides.as_ref().is_some_and(is_behind) { -way.length() } else { way.length() }
    }

    /// At the point of `triangle` that has `weights`, which are exactly zero on its edges.
    fn pseudonormal(&self, sides: &Sides, triangle: usize, weights: DVec3) -> DVec3 {
        let mut used = (0..3).filter(|&corner| weights[corner] != 0.0).map(|corner| self.triangles[triangle][corner]);
        match [used.next(), used.next(), used.next()] {
            [Some(vertex), None, _] => sides.vertex_normals[vertex as usize].as_dvec3(),
            [Some(from), Some(to), None] => {
                let [a, b] = [from, to].map(|vertex| sides.triangles_at.get(vertex as usize));
                let (fan, end) = if a.len() < b.len() { (a, to) } else { (b, from) };
                let beside = fan.iter().map(|&other| other as usize).filter(|&it| self.triangles[it].contains(&end));
                beside.map(|other| area_vector(self.corners(other)).normalize_or_zero()).sum()
            }
            _ => area_vector(self.corners(triangle)),
        }
    }
}

impl Sides {
    fn new(positions: &[DVec3], triangles: &[[u32; 3]], winding: f64) -> Self {
        let uses = triangles.iter().zip(0..).flat_map(|(triangle, index)| triangle.map(|vertex| (vertex, index)));
        let triangles_at: Buckets<u32> = Buckets::new(positions.len(), uses);
        let normal = |vertex: usize| {
            let weighted = |&index: &u32| {
                let triangle = triangles[index as usize];
                let first = triangle.iter().position(|&corner| corner as usize == vertex).unwrap_or_default();
                let [a, b, c] = [0, 1, 2].map(|step| positions[triangle[(first + step) % 3] as usize]);
                let across = area_vector([a, b, c]);
                across.normalize_or_zero() * across.length().atan2((b - a).dot(c - a))
            };
            triangles_at.get(vertex).iter().map(weighted).sum::<DVec3>().as_vec3()
        };
        let vertex_normals = (0..positions.len()).into_par_iter().with_min_len(CHUNK).map(normal).collect();
        Self { triangles_at, vertex_normals, winding }
    }
}

/// The mesh's primitives, joined where a file gives each its own vertices.
fn welded(mesh: &Mesh) -> Vec<[u32; 3]> {
    let primitives = (0..mesh.primitive_count()).into_par_iter().map(|primitive| three_vertices(mesh, primitive));
    if mesh.primitive != Primitive::Triangles {
        return primitives.collect();
    }
    let first = first_of_each_position(&mesh.positions);
    primitives.map(|triangle| triangle.map(|vertex| first[vertex as usize])).collect()
}

/// A quick test that may prove all of a triangle to be further from the origin than `point` is.
///
/// No part of it is nearer than its least extent toward one corner. From afar, that is much tighter than its box.
fn lies_beyond([a, b, c]: [DVec3; 3], point: DVec3) -> bool {
    let least = a.dot(a).min(a.dot(b)).min(a.dot(c)).max(0.0);
    least * least > point.length_squared() * a.dot(a)
}

fn area_vector([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}

/// A segment or a point repeats its last vertex.
pub fn three_vertices(mesh: &Mesh, primitive: usize) -> [u32; 3] {
    let vertices = mesh.vertices(primitive);
    [0, 1, 2].map(|corner| vertices[corner.min(vertices.len() - 1)])
}

#[inline]
pub fn blend([a, b, c]: [DVec3; 3], weights: DVec3) -> DVec3 {
    a * weights.x + b * weights.y + c * weights.z
}

/// The weights of the triangle's point that is nearest to the origin.
#[inline]
pub fn nearest_to_zero(corners @ [a, b, c]: [DVec3; 3]) -> DVec3 {
    // Products of the sides, and not of the corners, keep their digits for a small triangle that is far away.
    let (first, second) = (b - a, c - a);
    let normal = first.cross(second);
    let (area, y, z) = (normal.length_squared(), second.cross(a).dot(normal), a.cross(first).dot(normal));
    let shares = DVec3::new(area - y - z, y, z);
    if shares.min_element() >= 0.0 && area.is_normal() {
        return shares / area;
    }
    // Only a side that has the origin beyond it can hold the nearest point.
    let mut best = (f64::INFINITY, DVec3::X);
    for (from, to, opposite) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
        if shares[opposite] < 0.0 || !area.is_normal() {
            let side = corners[to] - corners[from];
            let share = (-corners[from].dot(side) / side.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            let distance = (corners[from] + side * share).length_squared();
            if distance < best.0 {
                best = (distance, DVec3::AXES[from] * (1.0 - share) + DVec3::AXES[to] * share);
            }
        }
    }
    best.1
}
