//! The exact part of a surface in each band.

use glam::{DMat3, DVec3};
use rayon::prelude::*;

use super::Class;
use crate::data::Mesh;

/// Fixed chunks, summed in order, give the same last digit on any number of cores.
pub(super) const CHUNK: usize = 1 << 14;

/// How much of a surface has each class of value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BandAreas {
    pub bands: Vec<f64>,
    pub below: f64,
    pub above: f64,
    pub missing: f64,
}

/// The areas, exact for `values` interpolated linearly from the vertices. A triangle with a missing corner is missing.
/// `edges` increase, and `transform` is the linear part of the mesh's placement.
pub fn band_areas(mesh: &Mesh, values: &[f64], edges: &[f64], transform: DMat3) -> BandAreas {
    // Slot k holds `limits[k] <= value < limits[k + 1]`: below, each band, then above. One more slot is for missing.
    let mut limits = [&[f64::NEG_INFINITY], edges, &[f64::INFINITY]].concat();
    limits[edges.len()] = limits[edges.len()].next_up();
    let (above, missing) = (edges.len(), edges.len() + 1);
    let surface = Surface::new(mesh, values, transform);
    let chunk_areas = |chunk| {
        let (mut areas, mut slot) = (vec![0.0; limits.len()], 0);
        for facet in surface.facets(chunk) {
            if facet.is_missing() {
                areas[missing] += facet.area;
                continue;
            }
            // Neighbours mostly lie within one band, which saves the search.
            if facet.values.iter().all(|value| (limits[slot]..limits[slot + 1]).contains(value)) {
                areas[slot] += facet.area;
                continue;
            }
            let [a, b, c] = facet.values;
            let sorted = [a.min(b).min(c), a.min(b).max(a.max(b).min(c)), a.max(b).max(c)];
            slot = limits.partition_point(|&limit| limit <= sorted[0]) - 1;
            let mut counted = 0.0;
            while limits[slot + 1] <= sorted[2] {
                let share = share_below(sorted, edges[slot]);
                areas[slot] += (share - counted) * facet.area;
                (counted, slot) = (share, slot + 1);
            }
            areas[slot] += (1.0 - counted) * facet.area;
        }
        areas
    };
    let chunks: Vec<_> = mesh.triangles.par_chunks(CHUNK).map(chunk_areas).collect();
    let total = |slot: usize| chunks.iter().fold(0.0, |sum, areas| sum + areas[slot]);
    BandAreas { bands: (1..above).map(total).collect(), below: total(0), above: total(above), missing: total(missing) }
}

/// The share of a triangle with these corner values that lies below `level`.
fn share_below([low, middle, high]: [f64; 3], level: f64) -> f64 {
    if level <= low {
        0.0
    } else if level <= middle {
        (level - low) / (middle - low) * ((level - low) / (high - low))
    } else {
        1.0 - (high - level) / (high - middle) * ((high - level) / (high - low))
    }
}

/// A triangle with these corner values, cut at the `edges` into a convex polygon for each class that it reaches.
/// The polygons' corners are barycentric weights, and wind as the triangle does.
pub fn band_polygons(values: [f64; 3], edges: &[f64]) -> Vec<(Class, Vec<DVec3>)> {
    let (corners, mut polygons) = (DVec3::from(values), Vec::new());
    if !corners.is_finite() {
        return vec![(Class::Missing, DVec3::AXES.to_vec())];
    }
    let (mut floor, top) = (corners.min_element(), corners.max_element());
    let class_above = |floor: f64| Class::of(if floor < top { floor.next_up() } else { floor }, edges);
    let mut rest: Vec<_> = DVec3::AXES.into_iter().zip(values).collect();
    let weights = |polygon: Vec<(DVec3, f64)>| polygon.into_iter().map(|(weights, _)| weights).collect();
    for &level in edges[edges.partition_point(|&edge| edge <= floor)..].iter().take_while(|&&edge| edge < top) {
        polygons.push((class_above(floor), weights(clip(&rest, level, -1.0))));
        (rest, floor) = (clip(&rest, level, 1.0), level);
    }
    polygons.push((class_above(floor), weights(rest)));
    polygons
}

/// The part of a polygon whose values are above `level` (`side` 1) or below it (-1).
fn clip(polygon: &[(DVec3, f64)], level: f64, side: f64) -> Vec<(DVec3, f64)> {
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (&(from, from_value), &(to, to_value)) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        if (from_value - level) * side >= 0.0 {
            kept.push((from, from_value));
        }
        if from_value.min(to_value) < level && level < from_value.max(to_value) {
            kept.push((from.lerp(to, (level - from_value) / (to_value - from_value)), level));
        }
    }
    kept
}

/// A placed mesh with a value at each vertex.
pub(super) struct Surface<'a> {
    mesh: &'a Mesh,
    values: &'a [f64],
    /// The transform's cofactors, which carry a cross product through it. `None` for the identity.
    cofactors: Option<DMat3>,
}

pub(super) struct Facet {
    pub area: f64,
    pub values: [f64; 3],
}

impl Facet {
    pub fn is_missing(&self) -> bool {
        !self.values.iter().all(|value| value.is_finite())
    }
}

impl<'a> Surface<'a> {
    pub fn new(mesh: &'a Mesh, values: &'a [f64], transform: DMat3) -> Self {
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = transform;
        let cofactors = (transform != DMat3::IDENTITY).then(|| DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)));
        Self { mesh, values, cofactors }
    }

    pub fn facets(&self, triangles: &'a [[u32; 3]]) -> impl Iterator<Item = Facet> {
        let (positions, values) = (self.mesh.positions.as_slice(), self.values);
        triangles.iter().map(move |&[a, b, c]| {
            let [a, b, c] = [a as usize, b as usize, c as usize];
            let first = positions[a].as_dvec3();
            let normal = (positions[b].as_dvec3() - first).cross(positions[c].as_dvec3() - first);
            let area = self.cofactors.map_or(normal, |cofactors| cofactors * normal).length() / 2.0;
            Facet { area, values: [values[a], values[b], values[c]] }
        })
    }
}
