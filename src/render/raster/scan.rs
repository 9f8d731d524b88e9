//! Finding the pixels whose centres lie in triangles. Eight triangles are set up at a time, and a stamp's eight pixels
//! are tested at a time.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, mask32x8, u32x8};
use glam::Vec3;

use super::coverage::{Coverage, STAMP, Stamp};
use super::lanes::{LANES, Triple, gather};
use super::large;
use super::projection::{Corners, Projection, SUBPIXELS};
use crate::base::set_bits;
use crate::filters::{Cluster, Clusters};
use crate::gl::Face;

/// For a triangle no more pixels across than this, the edge functions fit an `i32`.
const SMALL: f32 = 64.0;
const GROUPS: usize = Cluster::MAX_TRIANGLES / LANES;
/// Room for a cluster's vertices. A power of two needs no check of bounds.
const BLOCKS: usize = (3 * GROUPS).next_power_of_two();
/// When this many stamps wait, they are drawn.
const MOST_WAITING: usize = 512;

/// At most a cluster of a mesh's triangles.
pub struct Piece<'a> {
    pub mesh: &'a MeshInView<'a>,
    /// Among those of the clusters.
    pub triangles: Range<usize>,
    /// As [`Cluster::vertices`].
    pub vertices: Range<usize>,
}

pub struct MeshInView<'a> {
    pub positions: &'a [Vec3],
    pub triangles: &'a [[u32; 3]],
    pub clusters: &'a Clusters,
    /// A triangle's index and this make its number, wrapping around.
    pub renumbering: u32,
    pub projection: Projection,
    pub cull: Option<Face>,
}

/// One number for each triangle of a piece.
type Column<T> = [[T; LANES]; GROUPS];

/// One thread's means of drawing into a [`Coverage`].
///
/// How many stamps a small triangle reaches is unpredictable, so they are listed first and then drawn with no branch.
pub struct Scanner {
    /// The x, y and depth of a packed cluster's vertices.
    projected: [[[f32; LANES]; BLOCKS]; 3],
    /// Each edge's function as its factors of a pixel's column and row, and its constant. It is negative outside.
    edges: [[Column<i32>; 3]; 3],
    /// The first corner's depth, and its factors of the functions of the edges that face the other two.
    depths: [Column<f32>; 3],
    tags: Column<u32>,
    /// For each stamp that waits, its triangle, and its first pixel with the row in the upper half.
    triangles: [u32; MOST_WAITING + LANES],
    pixels: [i32; MOST_WAITING + LANES],
    waiting: usize,
}

impl Default for Scanner {
    fn default() -> Self {
        let (edges, depths, tags, waiting) = Default::default();
        Self { projected: [[[0.0; _]; _]; _], edges, depths, tags, triangles: [0; _], pixels: [0; _], waiting }
    }
}

impl Scanner {
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, coverage: &mut Coverage, piece: Piece<'_>) {
        let MeshInView { positions, triangles, clusters, renumbering, ref projection, cull } = *piece.mesh;
        if let Some(packing) = &clusters.packing {
            for (block, &[x, y, z]) in (0..BLOCKS).zip(&packing.vertices[piece.vertices]) {
                let at = Triple([f32x8::load_array(simd, x), f32x8::load_array(simd, y), f32x8::load_array(simd, z)]);
                let Corners { x, y, depth, .. } = projection.corners(at);
                (self.projected[0][block], self.projected[1][block], self.projected[2][block]) = (*x, *y, *depth);
            }
        }
        let (front, back) = (cull != Some(Face::Front), cull != Some(Face::Back));
        let (front, back, lanes) =
            (mask32x8::splat(simd, front), mask32x8::splat(simd, back), u32x8::from_fn(simd, |lane| lane as u32));
        let (last_column, first_row, last_row) =
            ((coverage.width - 1) as f32, coverage.rows.start as f32, (coverage.rows.end - 1) as f32);
        for (group, start) in (0..GROUPS).zip(piece.triangles.clone().step_by(LANES)) {
            let (indices, [x, y, depths]) = match &clusters.packing {
                Some(packing) => {
                    let (mut padded, [x, y, depth]) = (None, &self.projected);
                    let corners = eight_from(&packing.corners, start, &mut padded);
                    let on_screen = [of_own(simd, x, corners), of_own(simd, y, corners), of_own(simd, depth, corners)];
                    (u32x8::load_array(simd, *eight_from(&packing.indices, start, &mut None)), on_screen)
                }
                None => {
                    let mut padded = None;
                    let eight = eight_from(triangles, start, &mut padded);
                    let a = projection.corners(gather(simd, positions, eight, 0));
                    let b = projection.corners(gather(simd, positions, eight, 1));
                    let c = projection.corners(gather(simd, positions, eight, 2));
                    (
                        lanes + start as u32,
                        [Triple([a.x, b.x, c.x]), Triple([a.y, b.y, c.y]), Triple([a.depth, b.depth, c.depth])],
                    )
                }
            };
            let (left, right, bottom, top) = (x.least(), x.greatest(), y.least(), y.greatest());
            let is_small = (right - left).max(top - bottom).simd_le(SMALL);
            let (left, right) = (left.ceil().max(0.0), right.floor().min(last_column));
            let (bottom, top) = (bottom.ceil().max(first_row), top.floor().min(last_row));
            let is_triangle = !depths.sum().is_nan() & lanes.simd_lt((piece.triangles.end - start) as u32);
            let holds_center = left.simd_le(right) & bottom.simd_le(top) & is_triangle;
            for lane in set_bits((holds_center & !is_small).to_bitmask()) {
                large::draw(simd, coverage, piece.mesh, indices.to_array()[lane % LANES]);
            }
            let (x @ [ax, bx, cx], y @ [ay, by, cy]) = (in_subpixels(x), in_subpixels(y));
            let area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
            let kept = holds_center & is_small & (front & area.simd_gt(0) | back & area.simd_lt(0));
            if kept.any_true() {
                self.tags[group] = *((indices + renumbering) << 1 | area.cast_unsigned() >> 31);
                let centers @ [left, bottom, right, top] =
                    [left.to_int(), bottom.to_int(), right.to_int(), top.to_int()];
                let holds_first = self.set_up(group, [x, y], depths, area, [left, bottom]);
                let kept = kept & (holds_first | left.simd_ne(right) | bottom.simd_ne(top));
                self.list_stamps(coverage, lanes + (group * LANES) as u32, kept, centers);
            }
        }
        self.draw_waiting(simd, coverage);
    }

    /// Says which triangles hold the centre of the given pixel.
    ///
    /// The constants wrap around, which the sums at pixels near the triangle undo.
    #[inline(always)]
    fn set_up<S: Simd>(
        &mut self,
        group: usize,
        [xs, ys]: [[i32x8<S>; 3]; 2],
        Triple([a, b, c]): Triple<S>,
        area: i32x8<S>,
        [column, row]: [i32x8<S>; 2],
    ) -> mask32x8<S> {
        let (is_back, mut at_pixel) = (area.simd_lt(0), i32x8::splat(area.token(), 0));
        for (index, columns) in self.edges.iter_mut().enumerate() {
            let (x, y, to_x, to_y) = (xs[index], ys[index], xs[(index + 1) % 3], ys[(index + 1) % 3]);
            let (across, up) = (is_back.select(to_y - y, y - to_y), is_back.select(x - to_x, to_x - x));
            // Of two triangles that share an edge, the one to its right or above it has the centres that lie on it.
            let yields_ties = ((across << 16) + up).simd_lt(0);
            let constant = yields_ties.to_vector() - across * x - up * y;
            let (across, up) = (across << (SUBPIXELS as u32).ilog2(), up << (SUBPIXELS as u32).ilog2());
            (columns[0][group], columns[1][group], columns[2][group]) = (*across, *up, *constant);
            at_pixel |= across * column + up * row + constant;
        }
        let share = area.abs().to_float::<f32x8<S>>().recip();
        self.depths[0][group] = *a;
        self.depths[1][group] = *((b - a) * share);
        self.depths[2][group] = *((c - a) * share);
        at_pixel.simd_ge(0)
    }

    /// Each lane goes through the stamps that hold its triangle's centres, row by row.
    #[inline(always)]
    fn list_stamps<S: Simd>(
        &mut self,
        coverage: &mut Coverage,
        indices: u32x8<S>,
        mut is_left: mask32x8<S>,
        [left, bottom, right, top]: [i32x8<S>; 4],
    ) {
        let [width, height] = STAMP.as_ivec2().to_array();
        let (left, right, bottom, top) = (left & -width, right & -width, bottom & -height, top & -height);
        let (mut pixel, last) = (bottom << 16 | left, top << 16 | right);
        let (across, back) = (i32x8::splat(left.token(), width), left - right + (height << 16));
        while is_left.any_true() {
            let room = self.waiting..self.waiting + LANES;
            indices.compress(is_left).store_slice(&mut self.triangles[room.clone()]);
            pixel.compress(is_left).store_slice(&mut self.pixels[room]);
            self.waiting += is_left.to_bitmask().count_ones() as usize;
            if self.waiting >= MOST_WAITING {
                self.draw_waiting(left.token(), coverage);
            }
            is_left &= pixel.simd_ne(last);
            pixel += (pixel & 0xffff).simd_eq(right).select(back, across);
        }
    }

    #[inline(always)]
    fn draw_waiting<S: Simd>(&mut self, simd: S, coverage: &mut Coverage) {
        let count = std::mem::take(&mut self.waiting);
        let (columns, rows) = (i32x8::load_array(simd, Stamp::COLUMNS), i32x8::load_array(simd, Stamp::ROWS));
        for (&triangle, &pixel) in self.triangles[..count].iter().zip(&self.pixels) {
            let (index, column, row) = (triangle as usize % Cluster::MAX_TRIANGLES, pixel & 0xffff, pixel >> 16);
            let (x, y) = (columns + i32x8::load_array(simd, [column; _]), rows + i32x8::load_array(simd, [row; _]));
            let mut values = [x; 3];
            for (value, [across, up, constant]) in values.iter_mut().zip(&self.edges) {
                *value = x * i32x8::load_array(simd, copies(across, index))
                    + y * i32x8::load_array(simd, copies(up, index))
                    + i32x8::load_array(simd, copies(constant, index));
            }
            let ([ab, bc, ca], [own, to_b, to_c]) = (values, &self.depths);
            let rise = ca.to_float::<f32x8<S>>() * f32x8::load_array(simd, copies(to_b, index))
                + ab.to_float::<f32x8<S>>() * f32x8::load_array(simd, copies(to_c, index));
            let (covered, tag) = ((ab | bc | ca).simd_ge(0), u32x8::load_array(simd, copies(&self.tags, index)));
            coverage.stamp_mut(column as usize, row as usize).draw(
                covered,
                rise + f32x8::load_array(simd, copies(own, index)),
                tag,
            );
        }
    }
}

/// One triangle's number in every lane.
#[inline(always)]
fn copies<T: Copy>(column: &Column<T>, index: usize) -> [T; LANES] {
    [column.as_flattened()[index]; LANES]
}

/// If there are fewer, they are put in `padded` with the last repeated.
#[inline(always)]
fn eight_from<'a, T: Copy>(items: &'a [T], start: usize, padded: &'a mut Option<[T; LANES]>) -> &'a [T; LANES] {
    match items[start..].first_chunk() {
        Some(eight) => eight,
        None => padded.insert(std::array::from_fn(|lane| items[(start + lane).min(items.len() - 1)])),
    }
}

/// The `numbers` of the `corners`, which are among a cluster's own vertices.
#[inline(always)]
fn of_own<S: Simd>(simd: S, numbers: &[[f32; LANES]; BLOCKS], corners: &[[u16; 3]; LANES]) -> Triple<S> {
    Triple::of_corners(simd, corners, |vertex| numbers.as_flattened()[vertex % (BLOCKS * LANES)])
}

#[inline(always)]
fn in_subpixels<S: Simd>(Triple([a, b, c]): Triple<S>) -> [i32x8<S>; 3] {
    [(a * SUBPIXELS).to_int(), (b * SUBPIXELS).to_int(), (c * SUBPIXELS).to_int()]
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use glam::{DMat4, IVec2, UVec2, Vec2};

    use super::*;

    const SIZE: UVec2 = UVec2::new(190, 163);

    /// The depth in each pixel that is covered, and whether a back shows there. The picture is drawn in two bands.
    fn draw(positions: &[Vec3], triangles: &[[u32; 3]], cull: Option<Face>) -> Vec<Option<(f32, bool)>> {
        let (projection, mut pixels) = (Projection::new(DMat4::IDENTITY, SIZE, IVec2::ZERO), Vec::new());
        let clusters = &Clusters::in_order(positions, triangles);
        let mesh = &MeshInView { positions, triangles, clusters, renumbering: 0, projection, cull };
        for rows in [0..24, 24..SIZE.y as usize] {
            let mut coverage = Coverage::new(SIZE.x as usize, rows.clone());
            let piece = Piece { mesh, triangles: 0..triangles.len(), vertices: 0..0 };
            dispatch!(Level::new(), simd => Scanner::default().draw(simd, &mut coverage, piece));
            for (column, row) in rows.flat_map(|row| (0..SIZE.x as usize).map(move |column| (column, row))) {
                let (Stamp { depths, tags }, lane) = (coverage.stamp(column, row), column % 4 + row % 2 * 4);
                pixels.push((depths[lane] < 1.0).then_some((depths[lane], tags[lane] == 1)));
            }
        }
        pixels
    }

    #[test]
    fn the_triangles_of_a_sheet_cover_each_pixel_once_at_its_own_depth() {
        let mut random = fastrand::Rng::with_seed(1);
        let depth_at = |at: Vec2| 0.3 * at.x - 0.2 * at.y;
        // Corners on half pixels put many centres exactly on edges, and uneven steps mix small triangles with large.
        let mut stops = |size: u32| -> Vec<f32> {
            let steps =
                std::iter::successors(Some(-9), |at| Some(at + random.choice([2, 2, 3, 4, 15, 20, 128, 129]).unwrap()));
            steps.take_while(|&at| at < 2 * size as i32 + 135).map(|at| at as f32 / size as f32 - 1.0).collect()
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
            for (pixel, (depth, is_back)) in (0..).zip(drawn).filter_map(|(pixel, it)| Some((pixel, it?))) {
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
