//! What surface.frag would write into the G-buffer, worked out for the triangle that shows in each pixel.

use std::ops::Range;

use glam::{Mat3A, U8Vec4, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4};

use super::coverage::{Coverage, Fragment};
use super::source::Source;

/// How many pixels have their vertices fetched before any is worked out, so that the cache misses overlap.
const BATCH: usize = 128;

/// Which of the optional arrays of a [`Strip`] are wanted.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub coordinates: bool,
    pub values: bool,
    pub extras: bool,
    pub colors: bool,
}

/// Some rows of pixels, in the formats that reshade.frag and texel.frag read.
pub struct Strip {
    pub rows: Range<usize>,
    pub depths: Vec<f32>,
    pub normals: Vec<[u16; 4]>,
    pub coordinates: Vec<[u32; 4]>,
    pub values: Vec<f32>,
    pub extras: Vec<Vec4>,
    pub colors: Vec<[u8; 4]>,
}

impl Strip {
    pub fn new(coverage: &Coverage, sources: &[Source<'_>], rows: Range<usize>, wanted: Wanted) -> Self {
        let width = coverage.within.size.x as usize;
        let count = |is_wanted: bool| if is_wanted { width * rows.len() } else { 0 };
        let mut strip = Self {
            rows: rows.clone(),
            depths: vec![1.0; count(true)],
            normals: vec![[0; 4]; count(true)],
            coordinates: vec![[0; 4]; count(wanted.coordinates)],
            values: vec![0.0; count(wanted.values)],
            extras: vec![Vec4::ZERO; count(wanted.extras)],
            colors: vec![[255; 4]; count(wanted.colors)],
        };
        let mut shown = Vec::with_capacity(width * rows.len());
        for (row, start) in rows.zip((0..).step_by(width)) {
            for (column, Fragment { depth, triangle, is_back }) in
                coverage.row(row).enumerate().filter_map(|(at, it)| Some((at, it?)))
            {
                strip.depths[start + column] = depth;
                shown.push(Shown {
                    pixel: start + column,
                    center: Vec2::new(column as f32, row as f32),
                    number: triangle,
                    is_back,
                });
            }
        }
        let mut rest = &shown[..];
        while let Some(first) = rest.first() {
            let index = sources.partition_point(|source| source.numbers.end <= first.number);
            let count = rest.iter().take(BATCH).take_while(|it| sources[index].numbers.contains(&it.number)).count();
            strip.set(rest.split_off(..count).unwrap_or_default(), index, &sources[index]);
        }
        strip
    }

    /// Fills in at most a [`BATCH`] of pixels, which show one source. `row` is its place in the table of materials.
    fn set(&mut self, shown: &[Shown], row: usize, source: &Source<'_>) {
        let triangles: Vec<_> =
            shown.iter().map(|it| source.triangles[(it.number - source.numbers.start) as usize]).collect();
        let positions = gather(Some(source.positions), &triangles);
        let (normals, values) = (gather(source.normals, &triangles), gather(source.values, &triangles));
        let (uvs, colors) = (gather(source.uvs, &triangles), gather(source.colors, &triangles));
        let place = |(it, corners): (&Shown, &[Vec3; 3])| Place::new(source, corners, it.center);
        // A plain facet looks the same all over.
        let varies = normals.len() + values.len() + uvs.len() + colors.len() + self.extras.len() > 0
            || source.push_back.is_some();
        let places: Vec<_> = if varies { shown.iter().zip(&positions).map(place).collect() } else { Vec::new() };
        let each = || shown.iter().map(|it| it.pixel).zip(&places);

        for (index, &Shown { pixel, is_back, .. }) in shown.iter().enumerate() {
            let normal = normals.get(index).map_or_else(
                || facet_normal(source, &positions[index]),
                |&[a, b, c]| {
                    let in_eye = |normal: Vec3| source.eye_from_normal * Vec3A::from(normal);
                    let normals = Mat3A::from_cols(in_eye(a), in_eye(b), in_eye(c));
                    let lanes = normals.transpose();
                    let squares =
                        lanes.x_axis * lanes.x_axis + lanes.y_axis * lanes.y_axis + lanes.z_axis * lanes.z_axis;
                    normals * (places[index].weights / squares.max(Vec3A::splat(1e-36)).sqrt())
                },
            );
            // It is turned as `lit_normal` in interpolated.glsl turns it, and reshade.frag gives it unit length.
            let normal = normal.min(Vec3A::ONE).max(Vec3A::NEG_ONE)
                * if source.is_two_sided & is_back { -32767.5 } else { 32767.5 };
            // The sum leaves each whole number in the lowest bits of its float.
            let [x, y, z] = (normal + 32767.5 + (1 << 23) as f32).to_array();
            self.normals[pixel] = [x.to_bits() as u16, y.to_bits() as u16, z.to_bits() as u16, 0];
        }
        for (it, [a, b, c]) in shown.iter().zip(gather(source.missing, &triangles)) {
            self.normals[it.pixel][3] = if a | b | c == 0 { 0 } else { u16::MAX };
        }
        for ((pixel, place), &corners) in each().zip(&values) {
            // Differences from one corner keep a plateau exactly level, even where it lies on a band's edge.
            let corners = Vec3A::from(corners);
            let value = corners.x + place.weights.dot(corners - corners.x);
            self.values[pixel] = value.max(corners.min_element()).min(corners.max_element());
        }
        for ((pixel, place), &[a, b, c]) in each().zip(&uvs) {
            let (change, [across, up]) = (|by: Vec3A| (b - a) * by.y + (c - a) * by.z, place.weight_steps());
            let uv = a + change(place.weights);
            self.coordinates[pixel] = [uv.x.to_bits(), uv.y.to_bits(), packed(change(across)), packed(change(up))];
        }
        for ((pixel, Place { weights, .. }), &[a, b, c]) in each().zip(&colors) {
            let color = |bytes: [u8; 4]| U8Vec4::from(bytes).as_vec4();
            self.colors[pixel] =
                (color(a) * weights.x + color(b) * weights.y + color(c) * weights.z + 0.5).as_u8vec4().into();
        }
        for (index, (pixel, place)) in each().enumerate().take(self.extras.len()) {
            let ([a, b, c], [across, up]) = (positions[index], place.weight_steps());
            let position = a * place.weights.x + b * place.weights.y + c * place.weights.z;
            let rises = values.get(index).map_or(Vec3A::ZERO, |&corners| Vec3A::from(corners) - corners[0]);
            let slope = Vec2::new(across.dot(rises), up.dot(rises)).length();
            self.extras[pixel] = Vec4::new(source.eye_z.dot(position.extend(1.0)), slope, row as f32, 0.0);
        }
        let Some(pixels) = source.push_back else { return };
        for (pixel, Place { depths, area_steps: [across, up], area, .. }) in each() {
            let (rises, depth) = (*depths - depths.x, self.depths[pixel]);
            let slope = across.dot(rises).abs().max(up.dot(rises).abs()) / area;
            self.depths[pixel] = (depth + pixels * slope + 4.0 * (depth.next_up() - depth)).min(1.0_f32.next_down());
        }
    }
}

/// A pixel of a strip, and the triangle that it shows.
struct Shown {
    pixel: usize,
    center: Vec2,
    number: u32,
    is_back: bool,
}

/// Where a pixel's centre lies in its triangle. Each corner has a lane.
struct Place {
    /// Corrected for perspective.
    weights: Vec3A,
    /// Twice the triangle's area in pixels.
    area: f32,
    /// How the area that lies opposite each corner changes to the next pixel along each axis.
    area_steps: [Vec3A; 2],
    /// From such an area to a weight.
    scales: Vec3A,
    depths: Vec3A,
}

impl Place {
    #[inline(always)]
    fn new(source: &Source<'_>, &[a, b, c]: &[Vec3; 3], center: Vec2) -> Self {
        let corner = |position: Vec3| source.projection.corner(position);
        let lanes = glam::Mat4::from_cols(corner(a), corner(b), corner(c), Vec4::ZERO).transpose();
        let (x, y) = (Vec3A::from_vec4(lanes.x_axis) - center.x, Vec3A::from_vec4(lanes.y_axis) - center.y);
        let (areas, per_w) = (x.cross(y), Vec3A::from_vec4(lanes.w_axis));
        // Rounding may leave nothing of a long sliver's area, and then any of its points will do.
        let areas = if areas.dot(per_w) == 0.0 { Vec3A::ONE } else { areas };
        let scales = per_w / areas.dot(per_w);
        let (area_steps, depths) = ([y.yzx() - y.zxy(), x.zxy() - x.yzx()], Vec3A::from_vec4(lanes.z_axis));
        Self { weights: areas * scales, area: areas.element_sum().abs(), area_steps, scales, depths }
    }

    #[inline(always)]
    fn weight_steps(&self) -> [Vec3A; 2] {
        let step = |areas: Vec3A| areas * self.scales - self.weights * areas.dot(self.scales);
        [step(self.area_steps[0]), step(self.area_steps[1])]
    }
}

/// What an array holds for each corner, or nothing if there is no array.
fn gather<T: Copy>(array: Option<&[T]>, triangles: &[[u32; 3]]) -> Vec<[T; 3]> {
    let Some(array) = array else { return Vec::new() };
    triangles.iter().map(|&[a, b, c]| [array[a as usize], array[b as usize], array[c as usize]]).collect()
}

#[inline(always)]
fn facet_normal(source: &Source<'_>, &[a, b, c]: &[Vec3; 3]) -> Vec3A {
    // The sides are scaled first, or the product underflows for a tiny model.
    let (u, v) = (Vec3A::from(b - a), Vec3A::from(c - a));
    let scale = u.abs().max(v.abs()).max_element().recip();
    let normal = source.eye_from_normal * (u * scale).cross(v * scale);
    normal * (source.handedness / normal.abs().max_element().max(f32::MIN_POSITIVE))
}

/// The upper halves of two floats, which is precise enough for a mip level. Together they make a normal float, which no
/// driver flushes to zero.
#[inline(always)]
fn packed(step: Vec2) -> u32 {
    let upper = |value: f32| (value.to_bits().wrapping_add(0x8000)) >> 16;
    upper(step.x.abs().max(1e-30).copysign(step.x)) << 16 | upper(step.y)
}
