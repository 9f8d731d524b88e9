//! What surface.frag would write into the G-buffer, worked out for the triangle that shows in each pixel.

use std::ops::Range;

use glam::{Mat3A, Mat4, U8Vec4, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4};

use super::coverage::{Coverage, Fragment};
use super::source::Source;

/// How many pixels have their vertices fetched before any is worked out, so that the cache misses overlap.
const BATCH: usize = 256;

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
    /// Nothing shows outside these.
    pub columns: Range<usize>,
    pub depths: Vec<f32>,
    pub normals: Vec<[u16; 4]>,
    pub coordinates: Vec<[u32; 4]>,
    pub values: Vec<f32>,
    pub extras: Vec<Vec4>,
    pub colors: Vec<[u8; 4]>,
}

impl Strip {
    pub fn new(coverage: &Coverage, sources: &[Source<'_>], rows: Range<usize>, wanted: Wanted) -> Self {
        let columns = coverage.covered_columns(rows.clone());
        let width = columns.len();
        let count = |is_wanted: bool| if is_wanted { width * rows.len() } else { 0 };
        let mut strip = Self {
            rows: rows.clone(),
            columns: columns.clone(),
            depths: vec![1.0; count(true)],
            normals: vec![[0; 4]; count(true)],
            coordinates: vec![[0; 4]; count(wanted.coordinates)],
            values: vec![0.0; count(wanted.values)],
            extras: vec![Vec4::ZERO; count(wanted.extras)],
            colors: vec![[255; 4]; count(wanted.colors)],
        };
        let mut shown = Vec::with_capacity(width * rows.len());
        // Column by column, the pixels of one triangle come close together.
        for column in columns.clone() {
            for (row, pixel) in rows.clone().zip((column - columns.start..).step_by(width)) {
                let Some(Fragment { depth, triangle, is_back }) = coverage.at(column, row) else { continue };
                strip.depths[pixel] = depth;
                let center = Vec2::new(column as i32 as f32, row as i32 as f32);
                shown.push(Shown { pixel, center, number: triangle, is_back });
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
        let (numbers, slots) = distinct(shown);
        let triangles: Vec<_> =
            numbers.iter().map(|number| source.triangles[(number - source.numbers.start) as usize]).collect();
        let positions = gather(Some(source.positions), &triangles);
        let (normals, values) = (gather(source.normals, &triangles), gather(source.values, &triangles));
        let (uvs, colors) = (gather(source.uvs, &triangles), gather(source.colors, &triangles));
        // A plain facet looks the same all over.
        let varies = normals.len() + values.len() + uvs.len() + colors.len() + self.extras.len() > 0
            || source.push_back.is_some();
        let projected: Vec<_> = positions.iter().filter(|_| varies).map(|it| Projected::new(source, it)).collect();
        let places: Vec<_> = match varies {
            true => shown.iter().zip(&slots).map(|(it, &slot)| Place::new(&projected[slot], it.center)).collect(),
            false => Vec::new(),
        };
        let each = || shown.iter().zip(&slots).zip(&places).map(|((it, &slot), place)| (it.pixel, slot, place));

        let in_eye: Vec<_> = normals.iter().map(|corners| unit_normals(source, corners)).collect();
        let facets: Vec<_> =
            positions.iter().filter(|_| in_eye.is_empty()).map(|it| facet_normal(source, it)).collect();
        for (index, (&Shown { pixel, is_back, .. }, &slot)) in shown.iter().zip(&slots).enumerate() {
            let normal = in_eye.get(slot).map_or_else(|| facets[slot], |&normals| normals * places[index].weights);
            // It is turned as `lit_normal` in interpolated.glsl turns it, and reshade.frag gives it unit length.
            let normal = normal.min(Vec3A::ONE).max(Vec3A::NEG_ONE)
                * if source.is_two_sided & is_back { -32767.5 } else { 32767.5 };
            // The sum leaves each whole number in the lowest bits of its float.
            let [x, y, z] = (normal + 32767.5 + (1 << 23) as f32).to_array();
            self.normals[pixel] = [x.to_bits() as u16, y.to_bits() as u16, z.to_bits() as u16, 0];
        }
        let missing = gather(source.missing, &triangles);
        for (it, &slot) in shown.iter().zip(&slots).take_while(|_| !missing.is_empty()) {
            self.normals[it.pixel][3] = if missing[slot] == [0; 3] { 0 } else { u16::MAX };
        }
        for (pixel, slot, place) in each().take_while(|_| !values.is_empty()) {
            // Differences from one corner keep a plateau exactly level, even where it lies on a band's edge.
            let corners = Vec3A::from(values[slot]);
            let value = corners.x + place.weights.dot(corners - corners.x);
            self.values[pixel] = value.max(corners.min_element()).min(corners.max_element());
        }
        for (pixel, slot, place) in each().take_while(|_| !uvs.is_empty()) {
            let ([a, b, c], [across, up]) = (uvs[slot], place.weight_steps());
            let change = |by: Vec3A| (b - a) * by.y + (c - a) * by.z;
            let uv = a + change(place.weights);
            self.coordinates[pixel] = [uv.x.to_bits(), uv.y.to_bits(), packed(change(across)), packed(change(up))];
        }
        for (pixel, slot, Place { weights, .. }) in each().take_while(|_| !colors.is_empty()) {
            let ([a, b, c], color) = (colors[slot], |bytes: [u8; 4]| U8Vec4::from(bytes).as_vec4());
            self.colors[pixel] =
                (color(a) * weights.x + color(b) * weights.y + color(c) * weights.z + 0.5).as_u8vec4().into();
        }
        for (pixel, slot, place) in each().take(self.extras.len()) {
            let ([a, b, c], [across, up]) = (positions[slot], place.weight_steps());
            let position = a * place.weights.x + b * place.weights.y + c * place.weights.z;
            let rises = values.get(slot).map_or(Vec3A::ZERO, |&corners| Vec3A::from(corners) - corners[0]);
            let slope = Vec2::new(across.dot(rises), up.dot(rises)).length();
            self.extras[pixel] = Vec4::new(source.eye_z.dot(position.extend(1.0)), slope, row as f32, 0.0);
        }
        let Some(pixels) = source.push_back else { return };
        for (pixel, _, Place { triangle, areas, .. }) in each() {
            let (rises, depth) = (triangle.depths - triangle.depths.x, self.depths[pixel]);
            let [across, up] = triangle.area_steps();
            let slope = across.dot(rises).abs().max(up.dot(rises).abs()) / areas.element_sum().abs();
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

/// The numbers of the triangles that `shown` show, with few repeats, and each pixel's place among those.
fn distinct(shown: &[Shown]) -> (Vec<u32>, Vec<usize>) {
    let (mut numbers, mut count, mut latest) = (vec![u32::MAX; shown.len()], 0, [0; 256]);
    let slot = |&Shown { number, .. }: &Shown| {
        // Whether a triangle is new is unpredictable, so this has no branch.
        let latest = &mut latest[(number.wrapping_mul(0x9e37_79b9) >> 24) as usize];
        let is_new = numbers[*latest] != number;
        *latest = std::hint::select_unpredictable(is_new, count, *latest);
        numbers[count] = number;
        count += usize::from(is_new);
        *latest
    };
    let slots = shown.iter().map(slot).collect();
    numbers.truncate(count);
    (numbers, slots)
}

/// A triangle on the screen. Each corner has a lane.
struct Projected {
    x: Vec3A,
    y: Vec3A,
    depths: Vec3A,
    per_w: Vec3A,
}

impl Projected {
    #[inline(always)]
    fn new(source: &Source<'_>, &[a, b, c]: &[Vec3; 3]) -> Self {
        let corner = |position: Vec3| source.projection.corner(position);
        let lanes = Mat4::from_cols(corner(a), corner(b), corner(c), Vec4::ZERO).transpose();
        let lane = Vec3A::from_vec4;
        Self { x: lane(lanes.x_axis), y: lane(lanes.y_axis), depths: lane(lanes.z_axis), per_w: lane(lanes.w_axis) }
    }

    /// How the area that lies opposite each corner changes to the next pixel along each axis.
    #[inline(always)]
    fn area_steps(&self) -> [Vec3A; 2] {
        [self.y.yzx() - self.y.zxy(), self.x.zxy() - self.x.yzx()]
    }
}

/// Where a pixel's centre lies in its triangle.
struct Place<'a> {
    triangle: &'a Projected,
    /// Corrected for perspective.
    weights: Vec3A,
    /// Twice the area in pixels that lies opposite each corner.
    areas: Vec3A,
    /// From such an area to a weight.
    scales: Vec3A,
}

impl<'a> Place<'a> {
    #[inline(always)]
    fn new(triangle: &'a Projected, center: Vec2) -> Self {
        let areas = (triangle.x - center.x).cross(triangle.y - center.y);
        // Rounding may leave nothing of a long sliver's area, and then any of its points will do.
        let areas = if areas.dot(triangle.per_w) == 0.0 { Vec3A::ONE } else { areas };
        let scales = triangle.per_w / areas.dot(triangle.per_w);
        Self { triangle, weights: areas * scales, areas, scales }
    }

    #[inline(always)]
    fn weight_steps(&self) -> [Vec3A; 2] {
        let step = |areas: Vec3A| areas * self.scales - self.weights * areas.dot(self.scales);
        let [across, up] = self.triangle.area_steps();
        [step(across), step(up)]
    }
}

/// A column for each corner, in eye space.
#[inline(always)]
fn unit_normals(source: &Source<'_>, &[a, b, c]: &[Vec3; 3]) -> Mat3A {
    let in_eye = |normal: Vec3| source.eye_from_normal * Vec3A::from(normal);
    let normals = Mat3A::from_cols(in_eye(a), in_eye(b), in_eye(c));
    let lanes = normals.transpose();
    let squares = lanes.x_axis * lanes.x_axis + lanes.y_axis * lanes.y_axis + lanes.z_axis * lanes.z_axis;
    let scales = squares.max(Vec3A::splat(1e-36)).sqrt().recip();
    Mat3A::from_cols(normals.x_axis * scales.x, normals.y_axis * scales.y, normals.z_axis * scales.z)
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
