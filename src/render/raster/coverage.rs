//! Finding the nearest triangle at the centre of each pixel.
//!
//! Corners are snapped to 1/256 of a pixel, as OpenGL drivers snap them. The tests of the edges are then exact, so
//! triangles that share an edge leave no gap between them.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{DMat4, DVec2, I64Vec2, IVec2, Mat4, UVec2, UVec4, Vec3, Vec4, Vec4Swizzles};

use crate::gl::{Face, Rect};

const SUBPIXELS: f32 = 256.0;
/// How many pixels from any of the framebuffer's a corner may lie, for the rounding in [`Projection::corner`] to hold.
pub const GUARD_BAND: f64 = 16_000.0;
/// For a triangle no more pixels across than this, the edge functions are exact in an `f32`.
const SMALL: f32 = 8.0;
/// Adding this to a float rounds it to a whole number, which its lowest bits then hold. Baseline x86-64 has no
/// instruction for rounding.
const ROUNDS: f32 = (3 << 22) as f32;

#[derive(Clone, Copy)]
pub struct Projection(Mat4);

impl Projection {
    /// Onto a framebuffer of `size`, with pixels counted from the centre of the one at `origin`.
    pub fn new(clip_from_mesh: DMat4, size: UVec2, origin: IVec2) -> Self {
        let half = size.as_dvec2() / 2.0;
        let to_origin = DMat4::from_translation((half - 0.5 - origin.as_dvec2()).extend(0.5));
        Self((to_origin * DMat4::from_scale(half.extend(0.5)) * clip_from_mesh).as_mat4())
    }

    /// The snapped x and y, the depth from 0 to 1, and 1 / w.
    #[inline(always)]
    pub fn corner(&self, position: Vec3) -> Vec4 {
        let (clip, snaps) =
            (self.0 * position.extend(1.0), Vec4::new(ROUNDS / SUBPIXELS, ROUNDS / SUBPIXELS, 0.0, 0.0));
        clip.with_w(1.0) / clip.wwww() + snaps - snaps
    }
}

/// One corner of four triangles, which each have a lane.
#[derive(Clone, Copy)]
struct Corners {
    x: Vec4,
    y: Vec4,
    depth: Vec4,
}

/// Room for one thread to work in.
#[derive(Default)]
pub struct Scratch {
    corners: Vec<Vec4>,
    renumbered: Vec<[u32; 3]>,
    kept: Vec<u32>,
}

/// The depth and the number of the nearest triangle so far, in each pixel of a rectangle.
pub struct Coverage {
    pub within: Rect,
    /// Depth lies above the number, so the least is the nearest, and of equals the first, as with `GL_LESS`.
    pixels: Vec<AtomicU64>,
}

#[derive(Clone, Copy)]
pub struct Fragment {
    pub depth: f32,
    pub triangle: u32,
    pub is_back: bool,
}

/// A triangle's number shares 32 bits with the side of it that shows.
pub const MAX_TRIANGLES: usize = 1 << 31;
const NOTHING: u64 = (1.0_f32.to_bits() as u64) << 32;

impl Coverage {
    pub fn new(within: Rect) -> Self {
        let count = within.size.x as usize * within.size.y as usize;
        Self { within, pixels: std::iter::repeat_with(|| AtomicU64::new(NOTHING)).take(count).collect() }
    }

    /// What shows in a pixel, which counts from the rectangle's bottom left.
    #[inline]
    pub fn at(&self, column: usize, row: usize) -> Option<Fragment> {
        let pixel = self.pixels[row * self.within.size.x as usize + column].load(Ordering::Relaxed);
        let (depth, tag) = (f32::from_bits((pixel >> 32) as u32), pixel as u32);
        (pixel != NOTHING).then_some(Fragment { depth, triangle: tag >> 1, is_back: tag & 1 == 1 })
    }

    /// From the first to the last column in which one of `rows` shows something.
    pub fn covered_columns(&self, rows: Range<usize>) -> Range<usize> {
        let (width, shows) =
            (self.within.size.x as usize, |pixel: &AtomicU64| pixel.load(Ordering::Relaxed) != NOTHING);
        let (mut first, mut end) = (width, 0);
        for row in self.pixels[rows.start * width..rows.end * width].chunks(width) {
            first = row[..first].iter().position(shows).unwrap_or(first);
            end += row[end..].iter().rposition(shows).map_or(0, |last| last + 1);
        }
        first.min(end)..end
    }

    /// Draws `triangles`, which are numbered from `first`. Several threads may do so at once.
    pub fn add(
        &self,
        (positions, triangles): (&[Vec3], &[[u32; 3]]),
        first: u32,
        projection: &Projection,
        cull: Option<Face>,
        Scratch { corners, renumbered, kept }: &mut Scratch,
    ) {
        let indices = triangles.as_flattened();
        let (low, high) = indices.iter().fold((u32::MAX, 0), |(low, high), &index| (low.min(index), high.max(index)));
        corners.clear();
        // Most files list neighbours together, so that each vertex need be projected only about once.
        let (triangles, low) = if low <= high && ((high - low) as usize) < indices.len() {
            corners.extend(positions[low as usize..=high as usize].iter().map(|&at| projection.corner(at)));
            (triangles, low)
        } else {
            corners.extend(indices.iter().map(|&index| projection.corner(positions[index as usize])));
            renumbered.extend((renumbered.len() as u32..triangles.len() as u32).map(|k| [3 * k, 3 * k + 1, 3 * k + 2]));
            (&renumbered[..triangles.len()], 0)
        };
        let piece = Piece { corners, low, triangles, first };

        // Whether a small triangle shows is unpredictable, so these loops write every item and count only some.
        let [front, back] = [Face::Front, Face::Back].map(|face| if cull == Some(face) { 0 } else { 0b1111 });
        let (mut count, last) = (0, triangles.len().saturating_sub(1) as u32);
        kept.resize(triangles.len() + 8, 0);
        for start in (0..triangles.len() as u32).step_by(4) {
            let four = [start, last.min(start + 1), last.min(start + 2), last.min(start + 3)];
            let corners @ [a, b, c] = piece.lanes(four);
            let ([left, bottom, right, top], is_small) = self.box_around(corners);
            let area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
            let holds_center = (left.cmple(right) & bottom.cmple(top)).bitmask();
            let faces_us = front & area.cmpgt(Vec4::ZERO).bitmask() | back & area.cmplt(Vec4::ZERO).bitmask();
            let (shown, places) = (holds_center & faces_us & is_small, &mut kept[count..count + 4]);
            let mut taken = 0;
            for (lane, index) in four.into_iter().enumerate() {
                places[taken & 3] = index;
                taken += (shown >> lane & 1) as usize;
            }
            count += taken;
            if holds_center & !is_small != 0 {
                let large = (0..4).filter(|lane| (holds_center & !is_small) >> lane & 1 == 1);
                large.for_each(|lane| self.add_large(piece.corners_of(four[lane]), first + four[lane], cull));
            }
        }
        // Drawing a triangle twice changes nothing.
        let filler = kept[count.saturating_sub(1)];
        kept[count..count + 3].fill(filler);
        self.add_small(&piece, kept[..count.next_multiple_of(4)].as_chunks().0);
    }

    /// The first centre in each triangle's box, the box's far corner, and a bit for each triangle that is small.
    #[inline(always)]
    fn box_around(&self, [a, b, c]: [Corners; 3]) -> ([Vec4; 4], u32) {
        let (left, right, bottom, top) =
            (a.x.min(b.x).min(c.x), a.x.max(b.x).max(c.x), a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y));
        let is_small = (right - left).max(top - bottom).cmple(Vec4::splat(SMALL)).bitmask();
        let ceiling = |snapped: Vec4| snapped.max(Vec4::ZERO) + (0.5 - 0.5 / SUBPIXELS) + ROUNDS - ROUNDS;
        let last = self.within.size.as_vec2() - 1.0;
        ([ceiling(left), ceiling(bottom), right.min(Vec4::splat(last.x)), top.min(Vec4::splat(last.y))], is_small)
    }

    fn add_small(&self, piece: &Piece<'_>, fours: &[[u32; 4]]) {
        const ROOM: usize = 1024;
        let (mut fragments, mut count, width) = ([(0, 0); ROOM], 0, self.within.size.x);
        let offer_all = |fragments: &[(u32, u64)]| fragments.iter().for_each(|&(at, it)| self.offer(at as usize, it));
        for &four in fours {
            let corners @ [a, b, c] = piece.lanes(four);
            let ([left, bottom, right, top], _) = self.box_around(corners);
            let area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
            let sign = Vec4::ONE.copysign(area);
            // An edge's function at the first centre, its steps, and the least value that is inside.
            let edge = |from: Corners, to: Corners| {
                let (across, up) = ((from.y - to.y) * sign, (to.x - from.x) * sign);
                let owns_ties = (across * (2.0 * SMALL * SUBPIXELS) + up).cmpgt(Vec4::ZERO);
                let least = Vec4::select(owns_ties, Vec4::ZERO, Vec4::splat(0.5 / (SUBPIXELS * SUBPIXELS)));
                (across * (left - from.x) + up * (bottom - from.y), across, up, least)
            };
            let (mut ab, mut bc, mut ca) = (edge(a, b), edge(b, c), edge(c, a));
            let (to_b, to_c) = ((b.depth - a.depth) / area.abs(), (c.depth - a.depth) / area.abs());
            let whole = |values: Vec4| bytemuck::cast::<_, UVec4>(values + ROUNDS) - ROUNDS.to_bits();
            let (firsts, mut y, mut row) = (whole(bottom) * width + whole(left), bottom, 0);
            let tags = (UVec4::from(four) + piece.first) << 1_u32 | bytemuck::cast::<_, UVec4>(area) >> 31_u32;
            while y.cmple(top).any() {
                let (mut sides, mut x, mut offset) = ([ab.0, bc.0, ca.0], left, row);
                while x.cmple(right).any() {
                    let is_inside = sides[0].cmpge(ab.3) & sides[1].cmpge(bc.3) & sides[2].cmpge(ca.3);
                    let shown = (is_inside & x.cmple(right) & y.cmple(top)).bitmask();
                    let depths = a.depth + (sides[2] * to_b + sides[0] * to_c);
                    for lane in 0..4 {
                        fragments[count % ROOM] = (firsts[lane] + offset, fragment(depths[lane], tags[lane]));
                        count += (shown >> lane & 1) as usize;
                    }
                    (sides, x, offset) = ([sides[0] + ab.1, sides[1] + bc.1, sides[2] + ca.1], x + 1.0, offset + 1);
                }
                (ab.0, bc.0, ca.0, y, row) = (ab.0 + ab.2, bc.0 + bc.2, ca.0 + ca.2, y + 1.0, row + width);
            }
            if count > ROOM / 2 {
                offer_all(&fragments[..std::mem::take(&mut count)]);
            }
        }
        offer_all(&fragments[..count]);
    }

    /// Goes row by row, so that a long sliver costs its length and not the area of its box.
    #[inline(never)]
    fn add_large(&self, corners: [Vec4; 3], number: u32, cull: Option<Face>) {
        let step = SUBPIXELS as i64;
        let in_subpixels = |corner: Vec4| {
            (corner.xy().as_dvec2().clamp(-DVec2::splat(1e6), DVec2::splat(1e6)) * step as f64).as_i64vec2()
        };
        let edge = |from: I64Vec2, to: I64Vec2, point: I64Vec2| (to - from).perp_dot(point - from);
        let ([a, mut b, mut c], mut rises) =
            (corners.map(in_subpixels), [1, 2].map(|k| f64::from(corners[k].z - corners[0].z)));
        let area = edge(a, b, c);
        if area == 0 || cull == Some(if area > 0 { Face::Front } else { Face::Back }) {
            return;
        }
        let tag = number << 1 | u32::from(area < 0);
        if area < 0 {
            (b, c, rises) = (c, b, [rises[1], rises[0]]);
        }
        let depth_at =
            |at: I64Vec2| (edge(c, a, at) as f64 * rises[0] + edge(a, b, at) as f64 * rises[1]) / area.abs() as f64;
        let (slope, last) = (depth_at(a + I64Vec2::X * step), self.within.size.as_i64vec2() - 1);
        for y in (a.y.min(b.y).min(c.y) + step - 1).max(0) / step..=a.y.max(b.y).max(c.y).div_euclid(step).min(last.y) {
            let (start, mut from, mut to) = (I64Vec2::new(0, y * step), 0, last.x);
            for (p, q) in [(a, b), (b, c), (c, a)] {
                let owns_ties = q.y < p.y || (q.y == p.y && q.x > p.x);
                let (margin, fall) = (edge(p, q, start) - i64::from(!owns_ties), (q.y - p.y) * step);
                match fall {
                    1.. => to = to.min(margin.div_euclid(fall)),
                    0 => to = if margin < 0 { -1 } else { to },
                    _ => from = from.max(-margin.div_euclid(-fall)),
                }
            }
            let (row, depth) = (y * (last.x + 1), f64::from(corners[0].z) + depth_at(start));
            (from..=to).for_each(|x| self.offer((row + x) as usize, fragment((depth + slope * x as f64) as f32, tag)));
        }
    }

    #[inline(always)]
    fn offer(&self, pixel: usize, fragment: u64) {
        // A load is far cheaper than an exchange.
        if fragment < self.pixels[pixel].load(Ordering::Relaxed) {
            self.pixels[pixel].fetch_min(fragment, Ordering::Relaxed);
        }
    }
}

/// Some triangles, numbered from `first`, and their projected vertices, numbered from `low`.
struct Piece<'a> {
    triangles: &'a [[u32; 3]],
    first: u32,
    corners: &'a [Vec4],
    low: u32,
}

impl Piece<'_> {
    #[inline(always)]
    fn corners_of(&self, index: u32) -> [Vec4; 3] {
        let ([a, b, c], corner) =
            (self.triangles[index as usize], |vertex: u32| self.corners[(vertex - self.low) as usize]);
        [corner(a), corner(b), corner(c)]
    }

    #[inline(always)]
    fn lanes(&self, [p, q, r, s]: [u32; 4]) -> [Corners; 3] {
        let (p, q, r, s) = (self.corners_of(p), self.corners_of(q), self.corners_of(r), self.corners_of(s));
        let corner = |k: usize| {
            let lanes = Mat4::from_cols(p[k], q[k], r[k], s[k]).transpose();
            Corners { x: lanes.x_axis, y: lanes.y_axis, depth: lanes.z_axis }
        };
        [corner(0), corner(1), corner(2)]
    }
}

/// A depth that is negative or NaN has greater bits than 1, and so never shows.
#[inline(always)]
fn fragment(depth: f32, tag: u32) -> u64 {
    u64::from(depth.to_bits()) << 32 | u64::from(tag)
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;

    const SIZE: UVec2 = UVec2::new(48, 32);

    fn draw(positions: &[Vec3], triangles: &[[u32; 3]], cull: Option<Face>) -> Vec<Option<Fragment>> {
        let (coverage, projection) =
            (Coverage::new(Rect::of_size(SIZE)), Projection::new(DMat4::IDENTITY, SIZE, IVec2::ZERO));
        coverage.add((positions, triangles), 0, &projection, cull, &mut Scratch::default());
        (0..SIZE.element_product() as usize).map(|at| coverage.at(at % SIZE.x as usize, at / SIZE.x as usize)).collect()
    }

    #[test]
    fn the_triangles_of_a_sheet_cover_each_pixel_once_at_its_own_depth() {
        let mut random = fastrand::Rng::with_seed(1);
        let depth_at = |at: Vec2| 0.3 * at.x - 0.2 * at.y;
        // Corners on half pixels put many centres exactly on edges, and uneven steps mix small triangles with large.
        let mut stops = |size: u32| -> Vec<f32> {
            let steps = std::iter::successors(Some(-9), |at| Some(at + random.choice([2, 2, 3, 4, 15, 20]).unwrap()));
            steps.take_while(|&at| at < 2 * size as i32 + 25).map(|at| at as f32 / size as f32 - 1.0).collect()
        };
        let (xs, ys) = (stops(SIZE.x), stops(SIZE.y));
        let points = ys.iter().flat_map(|&y| xs.iter().map(move |&x| Vec2::new(x, y)));
        let (positions, width) = (points.map(|at| at.extend(depth_at(at))).collect::<Vec<_>>(), xs.len() as u32);
        let quads = (0..positions.len() as u32 - width).filter(|index| index % width != width - 1);
        let halves = |k: u32| [[k, k + 1, k + width + 1], [k, k + width, k + width + 1]];
        let mut counts = vec![0; SIZE.element_product() as usize];
        for triangle in quads.flat_map(halves) {
            let drawn = draw(&positions, &[triangle], None);
            let is_front = triangle[1] == triangle[0] + 1;
            let hidden = draw(&positions, &[triangle], Some(if is_front { Face::Front } else { Face::Back }));
            assert!(hidden.iter().all(Option::is_none));
            for (pixel, Fragment { depth, is_back, .. }) in
                (0..).zip(drawn).filter_map(|(pixel, it)| Some((pixel, it?)))
            {
                let center = (UVec2::new(pixel % SIZE.x, pixel / SIZE.x).as_vec2() + 0.5) / SIZE.as_vec2() * 2.0 - 1.0;
                assert!((depth - (0.5 + 0.5 * depth_at(center))).abs() < 1e-5);
                assert_ne!(is_back, is_front);
                counts[pixel as usize] += 1;
            }
        }
        assert!(counts.iter().all(|&count| count == 1), "{counts:?}");
    }

    #[test]
    fn a_corner_that_is_not_a_number_draws_nothing() {
        let positions = [Vec3::NAN, Vec3::X, Vec3::Y];
        assert!(draw(&positions, &[[0, 1, 2]], None).iter().all(Option::is_none));
    }
}
