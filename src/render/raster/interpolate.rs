//! What surface.frag would write into the G-buffer, worked out for the triangle that shows in each pixel.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, i32x8, u32x8};
use glam::{Mat3, Vec3};

use super::coverage::{Coverage, STAMP, Stamp};
use super::lanes::{LANES, Triple, gather};
use super::source::{Source, Sources};
use crate::base::set_bits;

/// How many groups have their triangles fetched before any is worked out, so that the cache misses overlap.
const BATCH: usize = 32;

/// Which of the optional arrays of a [`Strip`] are wanted.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub uvs: bool,
    pub tangents: bool,
    pub values: bool,
    pub extras: bool,
    /// Only with `extras`.
    pub z_changes: bool,
    pub colors: bool,
    pub materials: bool,
    /// The normals of back faces are to be reversed.
    pub is_two_sided: bool,
}

/// Some rows of pixels, in the formats of kept.glsl.
pub struct Strip {
    pub rows: Range<usize>,
    /// Nothing shows outside these.
    pub columns: Range<usize>,
    pub depths: Vec<f32>,
    /// Four numbers of sixteen bits.
    pub normals: Vec<[[u16; 2]; 2]>,
    pub uvs: Vec<[f32; 2]>,
    pub uv_changes: Vec<[u32; 2]>,
    pub tangents: Vec<[i16; 4]>,
    pub values: Vec<f32>,
    pub extras: Vec<[f32; 2]>,
    pub z_changes: Vec<[f32; 2]>,
    pub colors: Vec<[u8; 4]>,
    pub materials: Vec<f32>,
}

/// The pixels of a stamp that show one source.
struct Group<'a> {
    stamp: &'a Stamp,
    column: usize,
    row: usize,
    /// A bit for each of them.
    lanes: u32,
    source: usize,
    /// The other lanes have a triangle of the same source, and what is worked out for them is dropped.
    triangles: [[u32; 3]; LANES],
}

impl Strip {
    /// `None` if nothing shows in it.
    pub fn new(coverage: &Coverage, sources: &Sources<'_>, rows: Range<usize>, wanted: Wanted) -> Option<Self> {
        let columns = Some(coverage.covered_columns(rows.clone())).filter(|columns| !columns.is_empty())?;
        let count = |is_wanted: bool| if is_wanted { columns.len() * rows.len() } else { 0 };
        let mut strip = Self {
            depths: vec![1.0; count(true)],
            normals: vec![[[0; 2]; 2]; count(true)],
            uvs: vec![[0.0; 2]; count(wanted.uvs)],
            uv_changes: vec![[0; 2]; count(wanted.uvs)],
            tangents: vec![[0; 4]; count(wanted.tangents)],
            values: vec![0.0; count(wanted.values)],
            extras: vec![[0.0; 2]; count(wanted.extras)],
            z_changes: vec![[0.0; 2]; count(wanted.z_changes)],
            colors: vec![[255; 4]; count(wanted.colors)],
            materials: vec![0.0; count(wanted.materials)],
            rows,
            columns,
        };
        dispatch!(Level::new(), simd => strip.fill(simd, coverage, sources, wanted.is_two_sided));
        Some(strip)
    }

    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, coverage: &Coverage, sources: &Sources<'_>, is_two_sided: bool) {
        let (columns, rows, mut groups) = (self.columns.clone(), self.rows.clone(), Vec::with_capacity(2 * BATCH));
        let (across, up) = (i32x8::load_array(simd, Stamp::COLUMNS), i32x8::load_array(simd, Stamp::ROWS));
        // Column by column, the pixels of one triangle come close together.
        for column in columns.clone().step_by(STAMP.x as usize) {
            for row in rows.clone().step_by(STAMP.y as usize) {
                let stamp = coverage.stamp(column, row);
                let numbers = u32x8::load_array(simd, stamp.tags) >> 1;
                // A stamp may reach past the last column or row.
                let is_inside = across.simd_lt((columns.end - column) as i32) & up.simd_lt((rows.end - row) as i32);
                let mut is_left = is_inside & f32x8::load_array(simd, stamp.depths).simd_lt(1.0);
                while is_left.any_true() {
                    let number = numbers[is_left.to_bitmask().trailing_zeros() as usize % LANES];
                    let (source, mut triangles) = (sources.index_of(number), [[0; 3]; LANES]);
                    let (own, first) = sources.all[source].numbered_triangles();
                    let is_own = is_left & (numbers - first).simd_lt(own.len() as u32);
                    let indices = is_own.select(numbers, u32x8::splat(simd, number)) - first;
                    for (triangle, index) in triangles.iter_mut().zip(*indices) {
                        *triangle = own[index as usize];
                    }
                    groups.push(Group { stamp, column, row, lanes: is_own.to_bitmask() as u32, source, triangles });
                    is_left &= !is_own;
                }
            }
            if groups.len() >= BATCH || column + STAMP.x as usize >= columns.end {
                for group in &groups {
                    self.set(simd, group, &sources.all[group.source], is_two_sided);
                }
                groups.clear();
            }
        }
    }

    #[inline(always)]
    fn set<S: Simd>(&mut self, simd: S, group: &Group<'_>, source: &Source<'_>, is_two_sided: bool) {
        let Group { stamp, column, row, lanes, ref triangles, .. } = *group;
        let width = self.columns.len();
        let pixels = Pixels { first: (row - self.rows.start) * width + column - self.columns.start, width, lanes };
        let positions = of_each_corner(simd, source.mesh.positions, triangles);
        let backs = u32x8::load_array(simd, stamp.tags) & 1;
        // A normal is turned as `lit_normal` in interpolated.glsl turns it.
        let side =
            (backs & u32::from(is_two_sided)).simd_eq(1).select(f32x8::splat(simd, -1.0), f32x8::splat(simd, 1.0));
        let flags = match source.missing {
            Some(missing) => {
                let count = Triple::of_corners(simd, triangles, |vertex| missing[vertex].into()).sum();
                (whole(count, 1.0) * 0xfffe) | backs
            }
            None => backs,
        };
        pixels.write(&mut self.depths, |lane| stamp.depths[lane]);
        pixels.write(&mut self.materials, |_| group.source as f32);
        let has_more = source.values.is_some() || source.uvs.is_some() || source.colors.is_some();
        // A plain facet looks the same all over.
        if !(source.normals.is_some() || has_more || source.push_back.is_some() || !self.extras.is_empty()) {
            return self.set_normals(pixels, facet_normal(source, positions) * side, flags);
        }

        let place = Place::new(source, positions, column, row);
        let weights @ Triple([of_a, of_b, of_c]) = place.weights;
        let normal = match source.normals {
            Some(normals) => blended_units(of_each_corner(simd, normals, triangles), weights, &source.eye_from_normal),
            None => facet_normal(source, positions),
        };
        self.set_normals(pixels, normal * side, flags);
        let mut rises = Triple([f32x8::splat(simd, 0.0); 3]);
        if let Some(values) = source.values {
            // Differences from one corner keep a plateau exactly level, even where it lies on a band's edge.
            let corners = Triple::of_corners(simd, triangles, |vertex| values[vertex]);
            rises = corners - corners.0[0];
            let value = (corners.0[0] + weights.dot(rises)).max(corners.least()).min(corners.greatest());
            pixels.write(&mut self.values, |lane| value[lane]);
        }
        if let Some(uvs) = source.uvs {
            let u = Triple::of_corners(simd, triangles, |vertex| uvs[vertex].x);
            let v = Triple::of_corners(simd, triangles, |vertex| uvs[vertex].y);
            let (to_u, to_v, [across, up]) = (u - u.0[0], v - v.0[0], place.weight_steps());
            let (across, up) = (packed(across.dot(to_u), across.dot(to_v)), packed(up.dot(to_u), up.dot(to_v)));
            let (u, v) = (u.0[0] + weights.dot(to_u), v.0[0] + weights.dot(to_v));
            pixels.write(&mut self.uvs, |lane| [u[lane], v[lane]]);
            pixels.write(&mut self.uv_changes, |lane| [across[lane], up[lane]]);
        }
        if let Some(tangents) = source.tangents {
            let part = |part: usize| Triple::of_corners(simd, triangles, |vertex| tangents[vertex][part]);
            let (x, y, z, sign) = (part(0).0, part(1).0, part(2).0, weights.dot(part(3)) * source.handedness);
            let corners = [Triple([x[0], y[0], z[0]]), Triple([x[1], y[1], z[1]]), Triple([x[2], y[2], z[2]])];
            let Triple([x, y, z]) = blended_units(corners, weights, &source.eye_from_tangent);
            pixels.write(&mut self.tangents, |lane| {
                [x[lane], y[lane], z[lane], sign[lane]].map(|part| (part * f32::from(i16::MAX)) as i16)
            });
        }
        if let Some(colors) = source.colors {
            let mut color = u32x8::splat(simd, 0);
            for shift in (0..u32::BITS).step_by(8) {
                let corners = Triple::of_corners(simd, triangles, |vertex| {
                    ((u32::from_le_bytes(colors[vertex]) >> shift) as u8).into()
                });
                color |= whole(weights.dot(corners), 255.0) << shift;
            }
            pixels.write(&mut self.colors, |lane| color[lane].to_le_bytes());
        }
        if !self.extras.is_empty() {
            let ([a, b, c], [across, up]) = (positions, place.weight_steps());
            let eye_z = (a * of_a + b * of_b + c * of_c).affine(&source.eye_z);
            let (along_z, zero) = (source.eye_z.with_w(0.0), f32x8::splat(simd, 0.0));
            let z_rises = Triple([zero, (b - a).affine(&along_z), (c - a).affine(&along_z)]);
            let (z_across, z_up) = (across.dot(z_rises), up.dot(z_rises));
            let (across, up) = (across.dot(rises), up.dot(rises));
            let slope = (across * across + up * up).sqrt();
            pixels.write(&mut self.extras, |lane| [eye_z[lane], slope[lane]]);
            pixels.write(&mut self.z_changes, |lane| [z_across[lane], z_up[lane]]);
        }
        if let Some(push_back) = source.push_back {
            let (rises, [across, up]) = (place.depths - place.depths.0[0], area_steps(place.snapped));
            let slope = across.dot(rises).abs().max(up.dot(rises).abs()) / place.areas.sum().abs();
            pixels.write(&mut self.depths, |lane| {
                let depth = stamp.depths[lane];
                (depth + push_back * slope[lane] + 4.0 * (depth.next_up() - depth)).min(1.0_f32.next_down())
            });
        }
    }

    /// The shader gives them unit length. `flags` are their alpha.
    #[inline(always)]
    fn set_normals<S: Simd>(&mut self, pixels: Pixels, normal: Triple<S>, flags: u32x8<S>) {
        let (most, half) = (f32::from(u16::MAX), f32x8::splat(flags.token(), f32::from(u16::MAX) / 2.0));
        let Triple([x, y, z]) = normal * half + half;
        let halves = |pair: u32| [pair as u16, (pair >> 16) as u16];
        let (low, high) = (whole(x, most) | whole(y, most) << 16, whole(z, most) | flags << 16);
        pixels.write(&mut self.normals, |lane| [halves(low[lane]), halves(high[lane])]);
    }
}

/// Where a group lies in its strip.
#[derive(Clone, Copy)]
struct Pixels {
    first: usize,
    width: usize,
    lanes: u32,
}

impl Pixels {
    /// An array that is not wanted is empty, and stays so.
    #[inline(always)]
    fn write<T>(self, array: &mut [T], value: impl Fn(usize) -> T) {
        const ACROSS: usize = STAMP.x as usize;
        if array.is_empty() {
            return;
        } else if self.lanes == (1 << LANES) - 1 {
            for row in 0..STAMP.y as usize {
                let pixels = array[self.first + row * self.width..][..ACROSS].iter_mut().enumerate();
                pixels.for_each(|(column, pixel)| *pixel = value(row * ACROSS + column));
            }
            return;
        }
        for place in set_bits(self.lanes.into()) {
            let lane = place % LANES;
            array[self.first + lane / ACROSS * self.width + lane % ACROSS] = value(lane);
        }
    }
}

/// Where each pixel's centre lies in its triangle.
struct Place<S: Simd> {
    /// The x and y of the corners on the screen, before snapping, which would put a small triangle's slopes out.
    unsnapped: [Triple<S>; 2],
    snapped: [Triple<S>; 2],
    depths: Triple<S>,
    /// Corrected for perspective.
    weights: Triple<S>,
    /// Twice the area in pixels that lies opposite each corner.
    areas: Triple<S>,
    /// From such an area to a weight.
    scales: Triple<S>,
}

impl<S: Simd> Place<S> {
    /// For the stamp that begins at `column` and `row`.
    #[inline(always)]
    fn new(source: &Source<'_>, [a, b, c]: [Triple<S>; 3], column: usize, row: usize) -> Self {
        let (simd, projection) = (a.0[0].token(), &source.mesh.projection);
        let (a, b, c) = (projection.unsnapped(a), projection.unsnapped(b), projection.unsnapped(c));
        let unsnapped = [Triple([a.x, b.x, c.x]), Triple([a.y, b.y, c.y])];
        let (a, b, c) = (a.snapped(), b.snapped(), c.snapped());
        let (x, y, per_w) = (Triple([a.x, b.x, c.x]), Triple([a.y, b.y, c.y]), Triple([a.per_w, b.per_w, c.per_w]));
        let columns: f32x8<S> = (i32x8::load_array(simd, Stamp::COLUMNS) + column as i32).to_float();
        let rows: f32x8<S> = (i32x8::load_array(simd, Stamp::ROWS) + row as i32).to_float();
        let Triple([of_a, of_b, of_c]) = (x - columns).cross(y - rows);
        // Rounding may leave nothing of a long sliver's area, and then any of its points will do.
        let (is_lost, one) = (Triple([of_a, of_b, of_c]).dot(per_w).simd_eq(0.0), f32x8::splat(simd, 1.0));
        let areas = Triple([is_lost.select(one, of_a), is_lost.select(one, of_b), is_lost.select(one, of_c)]);
        let scales = per_w * areas.dot(per_w).recip();
        Self {
            unsnapped,
            snapped: [x, y],
            depths: Triple([a.depth, b.depth, c.depth]),
            weights: areas * scales,
            areas,
            scales,
        }
    }

    /// How each weight changes to the next pixel along each axis.
    #[inline(always)]
    fn weight_steps(&self) -> [Triple<S>; 2] {
        let ([x, y], [across, up]) = (self.unsnapped, area_steps(self.unsnapped));
        // A triangle that is seen on edge may have had no area before snapping.
        let growth = self.areas.sum() / (x - x.0[0]).cross(y - y.0[0]).sum();
        let scales = self.scales * growth.abs().max_precise(1.0 / 16.0).min(16.0);
        [across * scales - self.weights * across.dot(scales), up * scales - self.weights * up.dot(scales)]
    }
}

/// How the area that lies opposite each corner changes to the next pixel along each axis.
#[inline(always)]
fn area_steps<S: Simd>([x, y]: [Triple<S>; 2]) -> [Triple<S>; 2] {
    [y.next() - y.next().next(), x.next().next() - x.next()]
}

#[inline(always)]
fn of_each_corner<S: Simd>(simd: S, vectors: &[Vec3], triangles: &[[u32; 3]; LANES]) -> [Triple<S>; 3] {
    [gather(simd, vectors, triangles, 0), gather(simd, vectors, triangles, 1), gather(simd, vectors, triangles, 2)]
}

/// The weighted sum of the corners' directions, each of which is first transformed and given unit length.
#[inline(always)]
fn blended_units<S: Simd>([a, b, c]: [Triple<S>; 3], Triple(weights): Triple<S>, matrix: &Mat3) -> Triple<S> {
    unit(a.transformed(matrix)) * weights[0]
        + unit(b.transformed(matrix)) * weights[1]
        + unit(c.transformed(matrix)) * weights[2]
}

#[inline(always)]
fn unit<S: Simd>(vector: Triple<S>) -> Triple<S> {
    vector * vector.dot(vector).max(1e-36).sqrt().recip()
}

/// In eye space, with 1 as its longest part.
#[inline(always)]
fn facet_normal<S: Simd>(source: &Source<'_>, [a, b, c]: [Triple<S>; 3]) -> Triple<S> {
    // The sides are scaled first, or the product underflows for a tiny model.
    let (u, v) = (b - a, c - a);
    let scale = u.greatest_size().max(v.greatest_size()).recip();
    let normal = (u * scale).cross(v * scale).transformed(&source.eye_from_normal);
    normal * (normal.greatest_size().max(f32::MIN_POSITIVE).recip() * source.handedness)
}

/// The nearest whole numbers from 0 to `most`.
#[inline(always)]
fn whole<S: Simd>(numbers: f32x8<S>, most: f32) -> u32x8<S> {
    (numbers + 0.5).max_precise(0.0).min(most).to_int::<i32x8<S>>().cast_unsigned()
}

/// The upper halves of two floats, which is precise enough for a mip level. Together they make a normal float, which no
/// driver flushes to zero.
#[inline(always)]
fn packed<S: Simd>(x: f32x8<S>, y: f32x8<S>) -> u32x8<S> {
    (x.abs().max_precise(1e-30).copysign(x).to_bits() + 0x8000) & 0xffff_0000 | (y.to_bits() + 0x8000) >> 16
}
