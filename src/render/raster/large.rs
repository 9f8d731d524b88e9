//! Drawing a triangle that is many pixels across. It goes by rows, so that a sliver costs its length and not its box.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f64x4, i32x8, u32x8};
use glam::{DVec2, I64Vec2, Vec4, Vec4Swizzles};

use super::coverage::{Coverage, STAMP, Stamp};
use super::lanes::LANES;
use super::projection::SUBPIXELS;
use super::scan::MeshInView;
use crate::base::set_bits;
use crate::gl::Face;

const STEP: i64 = SUBPIXELS as i64;
/// Within this many pixels, the figures of a [`Limit`] stay below 2^51, where its quotient is exact.
const FURTHEST: f64 = 1e5;

/// What an edge leaves of each row: a column, times the edge's height, is at most a whole number that is linear in the row.
struct Limit {
    /// Such an edge limits the column's negative.
    is_left: bool,
    /// With a half added, so that rounding cannot take a quotient past a whole number.
    in_first_row: f64,
    per_row: f64,
    per_height: f64,
}

impl Limit {
    #[inline(always)]
    fn new(from: I64Vec2, to: I64Vec2, origin: I64Vec2) -> Self {
        let side = to - from;
        let owns_ties = side.y < 0 || (side.y == 0 && side.x > 0);
        let in_first_row = (edge(from, to, origin) - i64::from(!owns_ties)).div_euclid(STEP) as f64 + 0.5;
        // A level edge leaves all of a row or none of it.
        let per_height = (side.y.abs() as f64).max(1e-9).recip();
        Self { is_left: side.y < 0, in_first_row, per_row: side.x as f64, per_height }
    }

    #[inline(always)]
    fn columns<S: Simd>(&self, rows: f64x4<S>) -> f64x4<S> {
        ((rows * self.per_row + self.in_first_row) * self.per_height).floor()
    }
}

/// Twice the area of the three points, which is positive where `point` is to the left.
#[inline(always)]
fn edge(from: I64Vec2, to: I64Vec2, point: I64Vec2) -> i64 {
    (to - from).perp_dot(point - from)
}

/// It is kept out of the loop over small triangles, which it would slow.
#[inline(never)]
pub fn draw<S: Simd>(simd: S, coverage: &mut Coverage, mesh: &MeshInView<'_>, index: u32) {
    simd.vectorize(
        #[inline(always)]
        || draw_rows(simd, coverage, mesh, index),
    );
}

#[inline(always)]
fn draw_rows<S: Simd>(simd: S, coverage: &mut Coverage, mesh: &MeshInView<'_>, index: u32) {
    let MeshInView { positions, triangles, renumbering, projection, cull, .. } = *mesh;
    let corners = triangles[index as usize].map(|vertex| projection.corner(positions[vertex as usize]));
    let furthest = DVec2::splat(FURTHEST);
    let in_subpixels = |corner: Vec4| (corner.xy().as_dvec2().clamp(-furthest, furthest) * STEP as f64).as_i64vec2();
    let ([a, mut b, mut c], mut rises) =
        (corners.map(in_subpixels), [1, 2].map(|k| f64::from(corners[k].z - corners[0].z)));
    let area = edge(a, b, c);
    if area == 0 || cull == Some(if area > 0 { Face::Front } else { Face::Back }) {
        return;
    }
    let tag = u32x8::splat(simd, index.wrapping_add(renumbering) << 1 | u32::from(area < 0));
    if area < 0 {
        (b, c, rises) = (c, b, [rises[1], rises[0]]);
    }
    let lowest = (a.y.min(b.y).min(c.y) + STEP - 1).div_euclid(STEP).max(coverage.rows.start as i64);
    let highest = a.y.max(b.y).max(c.y).div_euclid(STEP).min(coverage.rows.end as i64 - 1);
    // Rows count from that of the first stamp.
    let first_row = lowest - lowest % i64::from(STAMP.y);
    let (origin, last_row) = (I64Vec2::new(0, first_row * STEP), (highest - first_row) as i32);
    let limits = [Limit::new(a, b, origin), Limit::new(b, c, origin), Limit::new(c, a, origin)];
    let rise_at =
        |at: I64Vec2| (edge(c, a, at) as f64 * rises[0] + edge(a, b, at) as f64 * rises[1]) / area.abs() as f64;
    let (per_column, per_row) = (rise_at(a + I64Vec2::X * STEP), rise_at(a + I64Vec2::Y * STEP));
    let (four, lanes) = (f64x4::from_fn(simd, |lane| lane as f64), i32x8::from_fn(simd, |lane| lane as i32));
    let first_depths = four * per_column + (f64::from(corners[0].z) + rise_at(origin));
    let (columns, is_upper) =
        (i32x8::load_array(simd, Stamp::COLUMNS), i32x8::load_array(simd, Stamp::ROWS).simd_eq(1));

    for start in (0..=last_row).step_by(LANES) {
        let rows = four + f64::from(start);
        let (mut from, mut to) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, (coverage.width - 1) as f32));
        for limit in &limits {
            let bound = limit.columns(rows).narrow(limit.columns(rows + 4.0));
            if limit.is_left {
                from = from.max(-bound);
            } else {
                to = to.min(bound);
            }
        }
        let has_pixels = from.simd_le(to) & lanes.simd_le(last_row - start);
        let from = has_pixels.select(from.to_int(), i32x8::splat(simd, i32::MAX)).to_array();
        let to = has_pixels.select(to.to_int(), i32x8::splat(simd, -1)).to_array();
        // A stamp has two rows.
        let bits = has_pixels.to_bitmask();
        for lane in set_bits((bits | bits >> 1) & 0b0101_0101) {
            let (lower, upper, row) = (lane % LANES, (lane + 1) % LANES, start + lane as i32);
            let lefts = is_upper.select(i32x8::splat(simd, from[upper]), i32x8::splat(simd, from[lower])) - columns;
            let rights = is_upper.select(i32x8::splat(simd, to[upper]), i32x8::splat(simd, to[lower])) - columns;
            let (mut column, last) = (from[lower].min(from[upper]) & -(STAMP.x as i32), to[lower].max(to[upper]));
            while column <= last {
                let depths = first_depths + (per_row * f64::from(row) + per_column * f64::from(column));
                let stamp = coverage.stamp_mut(column as usize, first_row as usize + row as usize);
                stamp.draw(lefts.simd_le(column) & rights.simd_ge(column), depths.narrow(depths + per_row), tag);
                column += STAMP.x as i32;
            }
        }
    }
}
