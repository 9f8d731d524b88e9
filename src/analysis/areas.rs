//! The exact part of a surface in each band.

use std::ops::Range;

use glam::{DMat3, DVec3};
use rayon::prelude::*;

use super::Class;
use crate::base::CHUNK;
use crate::data::{Mesh, Primitive};

/// How much of a mesh has each class of value: the area of triangles, the length of lines or the count of points.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BandAreas {
    pub bands: Vec<f64>,
    pub below: f64,
    pub above: f64,
    pub missing: f64,
}

impl BandAreas {
    fn of_class(&mut self, class: Class) -> &mut f64 {
        match class {
            Class::Below => &mut self.below,
            Class::Band(band) => &mut self.bands[band],
            Class::Above => &mut self.above,
            Class::Missing => &mut self.missing,
        }
    }

    /// The sum of two with the same bands.
    pub fn plus(mut self, other: &Self) -> Self {
        self.bands.iter_mut().zip(&other.bands).for_each(|(sum, area)| *sum += area);
        Self {
            below: self.below + other.below,
            above: self.above + other.above,
            missing: self.missing + other.missing,
            ..self
        }
    }
}

/// The areas, exact for `values` interpolated linearly from the vertices. A triangle with a missing corner is missing.
/// `edges` increase, and `transform` is the linear part of the mesh's placement.
pub fn band_areas(mesh: &Mesh, values: &[f64], edges: &[f64], transform: DMat3) -> BandAreas {
    let surface = Surface::new(mesh, values, transform);
    if mesh.primitive != Primitive::Triangles {
        return band_lengths(&surface, edges);
    }
    // Slot k holds `limits[k] <= value < limits[k + 1]`: below, each band, then above. One more slot is for missing.
    let mut limits = [&[f64::NEG_INFINITY], edges, &[f64::INFINITY]].concat();
    limits[edges.len()] = limits[edges.len()].next_up();
    let (above, missing) = (edges.len(), edges.len() + 1);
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
    let chunks: Vec<_> = surface.chunks().map(chunk_areas).collect();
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
    crate::data::Mesh::clip_polygon(
        polygon,
        |(_, value)| (value - level) * side,
        |from, to, share| (from.0.lerp(to.0, share), level),
    )
}

impl Class {
    /// Cuts a segment with these end values at the `edges`, and visits each stretch with the shares of the way at which
    /// it begins and ends.
    pub fn along([start, end]: [f64; 2], edges: &[f64], mut visit: impl FnMut(Self, [f64; 2])) {
        if !(start.is_finite() && end.is_finite()) {
            return visit(Self::Missing, [0.0, 1.0]);
        } else if start == end {
            return visit(Self::of(start, edges), [0.0, 1.0]);
        }
        let (mut floor, top) = (start.min(end), start.max(end));
        let crossed = edges[edges.partition_point(|&edge| edge <= floor)..].iter().take_while(|&&edge| edge < top);
        for &level in crossed.chain([&top]) {
            let [a, b] = [floor, level].map(|value| (value - start) / (end - start));
            visit(Self::of(floor.next_up(), edges), [a.min(b), a.max(b)]);
            floor = level;
        }
    }
}

/// The length of a mesh's lines in each class, or the count of its points.
fn band_lengths(surface: &Surface<'_>, edges: &[f64]) -> BandAreas {
    let empty = || BandAreas { bands: vec![0.0; edges.len() - 1], ..BandAreas::default() };
    let of_chunk = |chunk| {
        let mut sums = empty();
        for Facet { area, values: [start, end, _] } in surface.facets(chunk) {
            Class::along([start, end], edges, |class, [from, to]| *sums.of_class(class) += area * (to - from));
        }
        sums
    };
    surface.chunks().map(of_chunk).collect::<Vec<_>>().iter().fold(empty(), BandAreas::plus)
}

/// A placed mesh with a value at each vertex.
pub(super) struct Surface<'a> {
    mesh: &'a Mesh,
    values: &'a [f64],
    transform: DMat3,
    /// The transform's cofactors, which carry a cross product through it. `None` for the identity.
    cofactors: Option<DMat3>,
}

/// A triangle, or a segment or a point whose last value is repeated.
pub(super) struct Facet {
    /// A segment has its length here, and a point 1.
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
        Self { mesh, values, transform, cofactors }
    }

    /// Its primitives in runs of a fixed length. Summed in order, they give the same last digit on any number of cores.
    pub fn chunks(&self) -> impl IndexedParallelIterator<Item = Range<usize>> {
        let count = self.mesh.primitive_count();
        (0..count).into_par_iter().step_by(CHUNK).map(move |start| start..count.min(start + CHUNK))
    }

    pub fn facets(&self, primitives: Range<usize>) -> impl Iterator<Item = Facet> {
        let (mesh, positions, values) = (self.mesh, self.mesh.positions.as_slice(), self.values);
        let side = |from: usize, to: usize| positions[to].as_dvec3() - positions[from].as_dvec3();
        primitives.map(move |index| match mesh.primitive {
            Primitive::Triangles => {
                let [a, b, c] = mesh.triangles[index];
                let [a, b, c] = [a as usize, b as usize, c as usize];
                let normal = side(a, b).cross(side(a, c));
                let area = self.cofactors.map_or(normal, |cofactors| cofactors * normal).length() / 2.0;
                Facet { area, values: [values[a], values[b], values[c]] }
            }
            Primitive::Lines => {
                let [a, b] = mesh.segments[index].map(|end| end as usize);
                Facet { area: (self.transform * side(a, b)).length(), values: [values[a], values[b], values[b]] }
            }
            Primitive::Points => Facet { area: 1.0, values: [values[index]; 3] },
        })
    }
}
