//! A mesh's triangles as they lie in uv.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::{DAffine2, DVec2, DVec3, UVec2, Vec2, Vec3};
use image::RgbaImage;
use rayon::prelude::*;

use super::faults::Faults;
use crate::analysis::Picker;
use crate::data::{Bounds, Mesh};
use crate::filters;

/// The pixels of line that one set of edges may draw. Past that the view is solid with ink, and a sample serves.
const MOST_PIXELS: f64 = 2e7;
/// Edges fade out between these lengths in pixels, so that a fine mesh does not hide its picture.
const FADING: Range<f64> = 2.0..16.0;
const EDGE_OPACITY: f64 = 0.5;
/// Outlines lose their casing and grow thin as the share of the layout that lines of one pixel would cover rises
/// through this range. Past it they fade, so that they never hide more of the picture than that.
const CROWDING: Range<f64> = 0.015..0.05;
const LEAST_OUTLINE_OPACITY: f64 = 0.1;
const OUTLINE_COLOR: Vec3 = Vec3::new(255.0, 150.0, 40.0);

pub struct UvLayout {
    /// The surface's vertices, and the triangles that are laid out.
    mesh: Mesh,
    /// The same with uv for positions.
    flat: Mesh,
    /// It is not needed until the pointer comes.
    picker: OnceLock<Picker>,
    bounds: Bounds,
    edges: Vec<[u32; 2]>,
    /// The borders of the islands.
    outlines: Vec<[u32; 2]>,
    /// In uv. Outlines that lie on each other count once.
    outline_length: f64,
    pub faults: Faults,
}

impl UvLayout {
    pub fn new(whole: &Mesh, ranges: &[Range<usize>]) -> Self {
        let uvs = whole.uvs.clone().unwrap_or_default();
        let has_uvs = |triangle: &&[u32; 3]| {
            triangle.iter().all(|&vertex| uvs.get(vertex as usize).is_some_and(|uv: &Vec2| uv.is_finite()))
        };
        let triangles = ranges.iter().flat_map(|range| &whole.triangles[range.clone()]).filter(has_uvs);
        let mesh = Mesh { triangles: Arc::new(triangles.copied().collect()), ..whole.clone() };
        let in_uv = |height: fn(Vec3) -> f32| {
            let positions = uvs.par_iter().zip(whole.positions.par_iter()).map(|(uv, &at)| uv.extend(height(at)));
            Mesh { positions: Arc::new(positions.collect()), triangles: mesh.triangles.clone(), ..Mesh::default() }
        };
        // A height from the place on the surface keeps islands apart that lie on each other, as mirrored halves do.
        let (flat, apart) = (in_uv(|_| 0.0), in_uv(|at| at.dot(Vec3::new(0.8191, 0.5437, 0.1829))));
        let (edges, mut outlines) = (filters::triangle_edges(&flat), filters::border_edges(&apart));
        let ends = |edge: &[u32; 2]| edge.map(|vertex| uvs[vertex as usize]);
        let key = |edge: &[u32; 2]| {
            let [from, to] = ends(edge).map(|uv| uv.to_array().map(f32::to_bits));
            [from.min(to), from.max(to)]
        };
        outlines.sort_unstable_by_key(key);
        outlines.dedup_by_key(|edge| key(edge));
        let outline_length = outlines.iter().map(ends).map(|[from, to]| f64::from(from.distance(to))).sum();
        let (bounds, faults) = (flat.bounds(), Faults::of(&mesh));
        Self { picker: OnceLock::new(), bounds, mesh, flat, edges, outlines, outline_length, faults }
    }

    /// Of the box around it, in uv.
    pub(super) fn corners(&self) -> impl Iterator<Item = DVec2> {
        self.bounds.corners().into_iter().map(DVec3::truncate).filter(|_| !self.bounds.is_empty())
    }

    /// The points of the surface that have this uv, in the object's own coordinates.
    pub fn points_at(&self, uv: DVec2) -> Vec<DVec3> {
        let point = |hit: &crate::analysis::Hit| {
            let corners = self.mesh.triangles[hit.triangle].into_iter().zip(hit.weights);
            corners.map(|(vertex, weight)| self.mesh.point(vertex) * weight).sum()
        };
        let picker = self.picker.get_or_init(|| Picker::new(&self.flat));
        picker.hits(&self.flat, uv.extend(1.0), DVec3::NEG_Z).iter().map(point).collect()
    }

    /// Edges are dark on light texels and light on dark ones. Outlines have a colour of their own, in a dark casing.
    pub(super) fn draw(&self, image: &mut RgbaImage, pixel_from_uv: DAffine2, line_width: f32) {
        let (size, width) = (UVec2::from(image.dimensions()), f64::from(line_width));
        let fading = |length: f64| ((length / width - FADING.start) / (FADING.end - FADING.start)).min(1.0);
        let cover = self.outline_cover(pixel_from_uv) * width;
        let room = ((CROWDING.end - cover) / (CROWDING.end - CROWDING.start)).clamp(0.0, 1.0);
        let opacity = (CROWDING.end / cover).clamp(LEAST_OUTLINE_OPACITY, 1.0);
        let outlines = |width: f64, opacity: f64| self.ink(&self.outlines, pixel_from_uv, size, width, |_| opacity);
        let (edges, (casings, outlines)) = rayon::join(
            || self.ink(&self.edges, pixel_from_uv, size, width, |length| EDGE_OPACITY * fading(length)),
            || (outlines(3.2 * width, room), outlines((1.0 + 0.5 * room) * width, opacity)),
        );
        for (((pixel, edge), casing), outline) in image.pixels_mut().zip(edges).zip(casings).zip(outlines) {
            if edge > 0 || casing > 0 || outline > 0 {
                let under = Vec3::from_array([0, 1, 2].map(|channel| f32::from(pixel[channel])));
                let ink = if under.dot(Vec3::new(0.3, 0.59, 0.11)) > 120.0 { 0.0 } else { 255.0 };
                let inked = under.lerp(Vec3::splat(ink), f32::from(edge) / 255.0);
                let color =
                    (inked * (1.0 - 0.6 * f32::from(casing) / 255.0)).lerp(OUTLINE_COLOR, f32::from(outline) / 255.0);
                pixel.0 = color.round().extend(255.0).as_u8vec4().to_array();
            }
        }
    }

    /// The share of the box around the layout that its outlines would cover if they were one pixel wide.
    fn outline_cover(&self, pixel_from_uv: DAffine2) -> f64 {
        let area = (self.bounds.max - self.bounds.min).truncate().element_product();
        let cover = self.outline_length / (area * pixel_from_uv.matrix2.determinant().abs().sqrt());
        if cover.is_finite() { cover } else { 0.0 }
    }

    /// How much `edges` cover each pixel. `opacity` is given an edge's length in pixels.
    fn ink(
        &self,
        edges: &[[u32; 2]],
        pixel_from_uv: DAffine2,
        size: UVec2,
        width: f64,
        opacity: impl Fn(f64) -> f64 + Sync,
    ) -> Vec<u8> {
        let line = |ends: &[u32; 2]| {
            let uv = |vertex: u32| self.flat.positions[vertex as usize].truncate().as_dvec2();
            let ends @ [from, to] = ends.map(|vertex| pixel_from_uv.transform_point2(uv(vertex)));
            let may_show =
                from.max(to).cmpge(DVec2::splat(-width)).all() && from.min(to).cmple(size.as_dvec2() + width).all();
            may_show.then(|| (ends, opacity(from.distance(to)))).filter(|&(_, opacity)| opacity > 0.0)
        };
        let lines: Vec<_> = edges.par_iter().with_min_len(1 << 14).filter_map(line).collect();
        let length =
            |([from, to], _): &([DVec2; 2], f64)| from.distance(*to).clamp(width, size.max_element().max(16).into());
        let stride = (lines.iter().map(length).sum::<f64>() / MOST_PIXELS).ceil().max(1.0);
        let mut ink = vec![0; size.x as usize * size.y as usize];
        for &(ends, opacity) in lines.iter().step_by(stride as usize) {
            stroke(&mut ink, size, ends, width.min(16.0), opacity);
        }
        ink
    }
}

/// Steps along the line's longer axis, and covers the pixels across it by their distance from the line.
fn stroke(ink: &mut [u8], size: UVec2, [from, to]: [DVec2; 2], width: f64, opacity: f64) {
    let side = to - from;
    let along = side.abs().max_position();
    let across = 1 - along;
    let slope = if side[along] == 0.0 { 0.0 } else { side[across] / side[along] };
    let (reach, lean) = (0.5 * width + 0.5, (1.0 + slope * slope).sqrt());
    let pixels = |low: f64, high: f64, axis: usize| low as u32..((high + 1.0) as u32).min(size[axis]);
    for step in pixels(from[along].min(to[along]), from[along].max(to[along]), along) {
        let middle = from[across] + slope * (f64::from(step) + 0.5 - from[along]);
        for other in pixels(middle - reach * lean, middle + reach * lean, across) {
            let cover = (reach - (f64::from(other) + 0.5 - middle).abs() / lean).min(1.0);
            let [x, y] = if along == 0 { [step, other] } else { [other, step] };
            let pixel = &mut ink[y as usize * size.x as usize + x as usize];
            *pixel = (*pixel).max((255.0 * cover * opacity) as u8);
        }
    }
}
