//! Leaving out the triangles that cannot colour a pixel, before a software rasteriser sees them.
//!
//! It transforms and sets up triangles on one thread, at several times the cost of this test, and most triangles of a
//! dense mesh fall between the pixels' centres. The picture is the same either way.

use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::gl::Face;

/// With fewer triangles, there is less to save than a new index buffer costs.
pub const FEWEST_TRIANGLES: usize = 2048;
/// How far in pixels the rasteriser may place a corner from where it is found here. It snaps to 1/256 of a pixel.
const SNAP: f32 = 1.0 / 200.0;

pub struct TriangleCuller {
    /// To pixels before the division by w, with the pixels' centres at whole numbers.
    pixel_from_mesh: Mat4,
    last_pixel: Vec2,
    slack: f32,
    cull: Option<Face>,
    /// With several samples in a pixel, only the driver knows where they are.
    samples_centers: bool,
}

impl TriangleCuller {
    /// `reach` is the distance from the mesh's origin to its furthest vertex.
    pub fn new(clip_from_mesh: Mat4, size: Vec2, reach: f32, cull: Option<Face>, samples_centers: bool) -> Self {
        let pixel_from_clip =
            Mat4::from_translation((size / 2.0 - 0.5).extend(0.0)) * Mat4::from_scale((size / 2.0).extend(1.0));
        let pixel_from_mesh = pixel_from_clip * clip_from_mesh;
        // Rounding in the transform grows with the zoom, since large terms then cancel. This is in pixels times w.
        let terms = |row: Vec4| row.xyz().length() * reach + row.w.abs();
        let slack = 8.0
            * f32::EPSILON
            * (terms(pixel_from_mesh.row(0)).max(terms(pixel_from_mesh.row(1)))
                + size.max_element() * terms(pixel_from_mesh.row(3)));
        Self { pixel_from_mesh, last_pixel: size - 1.0, slack, cull, samples_centers }
    }

    /// Those of `triangles` that may show, in their order.
    pub fn keep_visible(&self, positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<[u32; 3]> {
        let (mut kept, mut count) = (vec![[0; 3]; triangles.len()], 0);
        let (fours, rest) = triangles.as_chunks::<4>();
        for four in fours {
            let shown = self.may_show(positions, four);
            for (lane, &triangle) in four.iter().enumerate() {
                // Written whether or not it is kept, since a branch here would be unpredictable.
                kept[count] = triangle;
                count += (shown >> lane & 1) as usize;
            }
        }
        kept.truncate(count);
        kept.extend_from_slice(rest);
        kept
    }

    /// A bit for each of four triangles, which each have a lane of the vectors.
    fn may_show(&self, positions: &[Vec3], four: &[[u32; 3]; 4]) -> u32 {
        let corner = |index: usize| {
            let clip = |lane: usize| self.pixel_from_mesh * positions[four[lane][index] as usize].extend(1.0);
            let lanes = Mat4::from_cols(clip(0), clip(1), clip(2), clip(3)).transpose();
            (lanes.x_axis / lanes.w_axis, lanes.y_axis / lanes.w_axis, lanes.w_axis)
        };
        let ((ax, ay, aw), (bx, by, bw), (cx, cy, cw)) = (corner(0), corner(1), corner(2));
        let nearest = aw.min(bw).min(cw);
        let margin = SNAP + self.slack / nearest + if self.samples_centers { 0.0 } else { 0.5 };
        let (left, right) = (ax.min(bx).min(cx) - margin, ax.max(bx).max(cx) + margin);
        let (bottom, top) = (ay.min(by).min(cy) - margin, ay.max(by).max(cy) + margin);
        let (x, y) = (whole_up(left.max(Vec4::ZERO)), whole_up(bottom.max(Vec4::ZERO)));
        let holds_no_center =
            x.cmpgt(right.min(Vec4::splat(self.last_pixel.x))) | y.cmpgt(top.min(Vec4::splat(self.last_pixel.y)));

        // Twice the signed areas that the first centre in the box makes with each side.
        let side = |px: Vec4, py: Vec4, qx: Vec4, qy: Vec4| (px - x) * (qy - y) - (py - y) * (qx - x);
        let sides = [side(ax, ay, bx, by), side(bx, by, cx, cy), side(cx, cy, ax, ay)];
        let doubt = 4.0 * (SNAP + self.slack / nearest) * (right - left + top - bottom);
        let has_one_center = (x + 1.0).cmpgt(right) & (y + 1.0).cmpgt(top);
        let is_beside =
            sides[0].min(sides[1]).min(sides[2]).cmplt(-doubt) & sides[0].max(sides[1]).max(sides[2]).cmpgt(doubt);
        let misses = if self.samples_centers { (has_one_center & is_beside).bitmask() } else { 0 };

        let area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
        let is_culled =
            self.cull.map_or(0, |face| (if face == Face::Back { -area } else { area }).cmpgt(doubt).bitmask());
        // One that reaches behind the eye has no place in the picture until it is clipped.
        !(nearest.cmpgt(Vec4::ZERO).bitmask() & (holds_no_center.bitmask() | misses | is_culled))
    }
}

/// The ceiling of numbers from 0 to a few million. Baseline x86-64 has no instruction for it, but adding 2^23 rounds.
fn whole_up(values: Vec4) -> Vec4 {
    const ROUNDS: f32 = (1 << 23) as f32;
    let nearest = values + ROUNDS - ROUNDS;
    Vec4::select(nearest.cmplt(values), nearest + 1.0, nearest)
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;

    #[test]
    fn every_triangle_that_covers_a_center_is_kept_and_most_others_are_not() {
        let mut rng = fastrand::Rng::with_seed(4);
        let mut random = |reach: f32| Vec3::new(2.0 * rng.f32() - 1.0, 2.0 * rng.f32() - 1.0, 0.0) * reach;
        let positions: Vec<_> = (0..8000)
            .flat_map(|_| {
                let middle = random(1.2);
                [middle + random(0.08), middle + random(0.08), middle + random(0.08)]
            })
            .collect();
        let triangles: Vec<_> = (0..8000).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
        let covers = |triangle: &&[u32; 3]| {
            let [a, b, c] = triangle.map(|vertex| (positions[vertex as usize].truncate().as_dvec2() + 1.0) * 8.0);
            let mut centers = (0..256).map(|pixel| DVec2::new(f64::from(pixel % 16), f64::from(pixel / 16)) + 0.5);
            centers.any(|center| {
                [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| (to - from).perp_dot(center - from) >= 0.0)
            })
        };
        let covering: Vec<_> = triangles.iter().filter(covers).collect();
        let kept = TriangleCuller::new(Mat4::IDENTITY, Vec2::splat(16.0), 2.0, Some(Face::Back), true)
            .keep_visible(&positions, &triangles);
        assert!(covering.len() > 200 && covering.iter().all(|triangle| kept.contains(triangle)));
        assert!(kept.len() < 3 * covering.len(), "{} kept for {}", kept.len(), covering.len());
    }
}
