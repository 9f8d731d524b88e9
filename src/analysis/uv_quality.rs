//! Figures that tell why a texture looks wrong.
//!
//! The functions that give a value for each triangle give NaN where it has no uv or no area.

use glam::{DVec2, DVec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::uv_layout::{Layers, UvTriangle};
use crate::base::CHUNK;
use crate::data::{Model, Part};
use crate::filters::normals::face_normal;

/// A part's texels along one unit of u and of v: its picture's size times the texture's scale. `None`: no picture.
pub type PictureSize = Option<[f64; 2]>;

/// The state of a model's uv. Coverage and overlap are sampled, and the rest is exact.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct UvReport {
    /// The share of the picture that triangles cover, as a mean over the pictures.
    pub coverage: f64,
    /// The share of the covered uv that more than one triangle covers. Tiling a picture is no overlap.
    pub overlap: f64,
    /// Triangles that show the picture mirrored.
    pub flipped_triangles: usize,
    /// Triangles that have area, but none in the picture.
    pub collapsed_triangles: usize,
    pub texel_density: Option<Summary>,
    pub stretch: Option<Summary>,
}

/// How a value varies over the surface, leaving out collapsed triangles. Percentiles go by area.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Summary {
    pub min: f64,
    /// The 5th percentile.
    pub low: f64,
    pub median: f64,
    /// The 95th percentile.
    pub high: f64,
    pub max: f64,
    /// The 95th percentile over the 5th: 1 where the value is even.
    pub spread: f64,
}

/// `sizes` has an entry for each part. A model without uv has no report.
pub fn uv_report(model: &Model, sizes: &[PictureSize]) -> Option<UvReport> {
    model.mesh.uvs.as_ref().filter(|_| model.parts.iter().any(|part| part.has_uvs))?;
    let areas = over_layouts(model, |_, triangles, side| {
        let unwrapped = || Layers::unwrapped(triangles, side);
        let (wrapped, unwrapped) = rayon::join(|| Layers::wrapped(triangles, side), unwrapped);
        DVec3::new(wrapped.area_under(1), unwrapped.area_under(1), unwrapped.area_under(2))
    });
    let [coverage, covered, stacked] = areas.iter().sum::<DVec3>().to_array();
    let uv_areas = per_triangle(model, |_, patch| patch.uv_area());
    let count = |is_counted: fn(f32) -> bool| uv_areas.iter().filter(|&&area| is_counted(area)).count();
    Some(UvReport {
        coverage: coverage / areas.len().max(1) as f64,
        overlap: if covered > 0.0 { stacked / covered } else { 0.0 },
        flipped_triangles: count(|area| area < 0.0),
        collapsed_triangles: count(|area| area == 0.0),
        texel_density: summarize(model, &texel_density(model, sizes)),
        stretch: summarize(model, &uv_stretch(model, sizes)),
    })
}

/// Texels per unit of length on each triangle, as the geometric mean over directions. NaN without a picture,
/// unless no part has one: then the picture counts as one texel, so that the spread still shows.
pub fn texel_density(model: &Model, sizes: &[PictureSize]) -> Vec<f32> {
    let fallback = if sizes.iter().all(Option::is_none) { DVec2::ONE } else { DVec2::NAN };
    per_triangle(model, |part, patch| {
        (patch.uv_area() * size_of_part(sizes, part).unwrap_or(fallback).element_product() / patch.area()).abs().sqrt()
    })
}

/// How many times longer than wide a texel is on each triangle: 1 at best, and infinite where the uv is collapsed.
pub fn uv_stretch(model: &Model, sizes: &[PictureSize]) -> Vec<f32> {
    per_triangle(model, |part, patch| {
        let [s, t] = patch.uv_sides.map(|side| side * size_of_part(sizes, part).unwrap_or(DVec2::ONE));
        let [p, q] = patch.sides;
        // The surface's derivatives along the two axes of the picture, but for a common factor.
        let (along_u, along_v) = (p * t.y - q * s.y, q * s.x - p * t.x);
        // Half of r + 1 / r, where r is the ratio of their singular values.
        let mean = (along_u.length_squared() + along_v.length_squared()) / (2.0 * along_u.cross(along_v).length());
        if patch.uv_area() == 0.0 { f64::INFINITY } else { mean + (mean * mean - 1.0).max(0.0).sqrt() }
    })
}

/// 1 for each triangle that shows the picture mirrored from its front, and 0 for the others.
pub fn flipped_uvs(model: &Model) -> Vec<f32> {
    per_triangle(model, |_, patch| f64::from(patch.uv_area() < 0.0))
}

/// 1 for each triangle that shares some of its picture with another, and 0 for the others.
pub fn overlapping_uvs(model: &Model) -> Vec<f32> {
    let mut values = per_triangle(model, |_, _| 0.0);
    let overlapping = over_layouts(model, |indices, triangles, side| {
        let overlaps = Layers::unwrapped(triangles, side).overlaps(triangles);
        indices.iter().zip(overlaps).filter_map(|(&index, overlaps)| overlaps.then_some(index)).collect::<Vec<_>>()
    });
    overlapping.into_iter().flatten().for_each(|triangle| values[triangle] = 1.0);
    values
}

fn size_of_part(sizes: &[PictureSize], part: usize) -> Option<DVec2> {
    sizes.get(part).copied().flatten().map(DVec2::from)
}

/// A triangle on the surface and in the picture. Sides run from the first corner.
struct Patch {
    sides: [DVec3; 2],
    uvs: UvTriangle,
    uv_sides: [DVec2; 2],
}

impl Patch {
    #[inline(always)]
    fn of(model: &Model, part: &Part, triangle: usize) -> Option<Self> {
        let (mesh, triangle) = (&model.mesh, model.mesh.triangles[triangle]);
        let all_uvs = mesh.uvs.as_ref().filter(|_| part.has_uvs)?;
        let uvs @ [s, t, u] = triangle.map(|vertex| all_uvs[vertex as usize].as_dvec2());
        let corners = mesh.corners(triangle);
        let [a, b, c] = corners.map(|corner| corner.as_dvec3());
        let is_usable = (s + t + u).is_finite() && face_normal(corners).length_squared() > 0.0;
        is_usable.then_some(Self { sides: [b - a, c - a], uvs, uv_sides: [t - s, u - s] })
    }

    fn area(&self) -> f64 {
        self.sides[0].cross(self.sides[1]).length() / 2.0
    }

    /// Below zero where the picture is mirrored.
    fn uv_area(&self) -> f64 {
        self.uv_sides[0].perp_dot(self.uv_sides[1]) / 2.0
    }
}

fn per_triangle(model: &Model, value: impl Fn(usize, Patch) -> f64 + Sync) -> Vec<f32> {
    let mut values = Vec::with_capacity(model.mesh.triangles.len());
    for (index, part) in model.parts.iter().enumerate() {
        let value = |triangle| Patch::of(model, part, triangle).map_or(f32::NAN, |patch| value(index, patch) as f32);
        values.par_extend(part.triangles.clone().into_par_iter().with_min_len(CHUNK).map(value));
    }
    values
}

/// Measures each picture's layout, given its triangles' indices, their uv, and the samples it may have along a side.
/// Parts share a layout if their materials have the same picture or, having none, are the same material.
fn over_layouts<T: Send>(model: &Model, measure: impl Fn(&[usize], &[UvTriangle], usize) -> T + Sync) -> Vec<T> {
    let (mut layouts, mut layout_of_picture) = (Vec::<Vec<&Part>>::new(), FxHashMap::default());
    for part in model.parts.iter().filter(|part| part.has_uvs) {
        let texture = part.material.and_then(|material| model.materials[material].texture.as_ref());
        let layout = *layout_of_picture.entry(texture.map(|t| &t.picture).ok_or(part.material)).or_insert_with(|| {
            layouts.push(Vec::new());
            layouts.len() - 1
        });
        layouts[layout].push(part);
    }
    let side = (4096 / layouts.len().max(1).isqrt()).clamp(16, 2048);
    let measure_layout = |parts: &Vec<&Part>| {
        let all = parts.iter().flat_map(|part| part.triangles.clone().map(move |index| (part, index)));
        let (indices, triangles): (Vec<_>, Vec<_>) = all
            .filter_map(|(part, index)| Some((index, Patch::of(model, part, index)?)))
            .filter_map(|(index, patch)| (patch.uv_area() != 0.0).then_some((index, patch.uvs)))
            .unzip();
        (!indices.is_empty()).then(|| measure(&indices, &triangles, side))
    };
    layouts.par_iter().filter_map(measure_layout).collect()
}

/// Of a value for each triangle. `None` if none is finite and above 0.
pub fn summarize(model: &Model, values: &[f32]) -> Option<Summary> {
    let mut by_value: Vec<(f32, f32)> = values
        .par_iter()
        .zip(model.mesh.triangles.par_iter())
        .filter(|(value, _)| value.is_normal())
        .map(|(&value, &triangle)| (value, model.mesh.triangle_area(triangle) as f32))
        .collect();
    // Positive floats are in the order of their bits.
    by_value.par_sort_unstable_by_key(|(value, _)| value.to_bits());
    let (min, max) = (f64::from(by_value.first()?.0), f64::from(by_value.last()?.0));
    let total: f64 = by_value.iter().map(|&(_, area)| f64::from(area)).sum();
    let percentile = |share: f64| {
        let mut left = share * total;
        let reached = by_value.iter().find(|&&(_, area)| {
            left -= f64::from(area);
            left <= 0.0
        });
        reached.map_or(max, |&(value, _)| f64::from(value))
    };
    let [low, median, high] = [0.05, 0.5, 0.95].map(percentile);
    Some(Summary { min, low, median, high, max, spread: high / low })
}
