//! Cutting one polygon into triangles, or along a line.

use std::collections::VecDeque;

use glam::{DVec2, DVec3, Vec3};

/// Cuts the polygon `ring` into exactly `ring.len() - 2` triangles that keep its winding.
///
/// It may be concave or warped, and may reach its holes along doubled edges. `emit` gets each triangle's corners and its
/// [`super::Mesh::diagonals`] bits. A ring of fewer than three corners gives nothing.
#[inline]
pub fn triangulate_polygon<T: Copy>(ring: &[T], position: impl Fn(T) -> Vec3, mut emit: impl FnMut([T; 3], u8)) {
    match *ring {
        [] | [_] | [_, _] => {}
        [a, b, c] => emit([a, b, c], 0),
        [a, b, c, d] => {
            let [to_b, to_c, to_d] = [b, c, d].map(|corner| (position(corner) - position(a)).as_dvec3());
            // The halves face opposite ways when their diagonal runs outside the quad.
            let [a, b, c, d] = if to_b.cross(to_c).dot(to_c.cross(to_d)) < 0.0 { [b, c, d, a] } else { [a, b, c, d] };
            emit([a, b, c], 0b100);
            emit([a, c, d], 0b001);
        }
        _ => {
            let points: Vec<_> = ring.iter().map(|&corner| position(corner).as_dvec3()).collect();
            Outline::new(flatten(&points)).clip_ears(|corners| {
                let is_diagonal = |k: usize| (corners[k] + 1) % ring.len() != corners[(k + 1) % 3];
                emit(corners.map(|corner| ring[corner]), (0..3).map(|k| u8::from(is_diagonal(k)) << k).sum());
            });
        }
    }
}

impl super::Mesh {
    /// The part of a convex polygon in which `side`, which is linear over it, is at least 0. `between` gives the corner that
    /// lies a share of the way from one to another. The part is empty if it would have no area.
    #[inline]
    pub fn clip_polygon<T: Copy>(
        polygon: &[T],
        side: impl Fn(&T) -> f64,
        between: impl Fn(&T, &T, f64) -> T,
    ) -> Vec<T> {
        if !polygon.iter().any(|corner| side(corner) > 0.0) {
            return Vec::new();
        }
        let mut kept = Vec::with_capacity(polygon.len() + 1);
        for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (start, end) = (side(from), side(to));
            kept.extend((start >= 0.0).then_some(*from));
            kept.extend(
                (start.min(end) < 0.0 && start.max(end) > 0.0).then(|| between(from, to, start / (start - end))),
            );
        }
        kept
    }
}

/// The polygon seen along the axis nearest its normal, counter-clockwise. Dropping an axis rounds nothing.
fn flatten(points: &[DVec3]) -> Vec<DVec2> {
    let normal: DVec3 = points.windows(2).map(|side| (side[0] - points[0]).cross(side[1] - points[0])).sum();
    let axis = normal.abs().max_position();
    let (x, y) = ((axis + 1) % 3, (axis + 2) % 3);
    let (x, y) = if normal[axis] < 0.0 { (y, x) } else { (x, y) };
    points.iter().map(|point| DVec2::new(point[x], point[y])).collect()
}

/// Twice the signed area of a triangle.
fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    (b - a).perp_dot(c - a)
}

/// What is left of a polygon as its ears are cut off.
///
/// The `earcut` crate drops corners that lie on a straight side, which would open cracks and lose their field values.
struct Outline {
    points: Vec<DVec2>,
    /// The corners before and after each corner that is left.
    links: Vec<Option<[usize; 2]>>,
    corners_left: usize,
    /// The corners that were not convex at first, sorted along x and along y. Only they can spoil an ear.
    hollows: [Vec<usize>; 2],
}

impl Outline {
    fn new(points: Vec<DVec2>) -> Self {
        let count = points.len();
        let links = (0..count).map(|corner| Some([(corner + count - 1) % count, (corner + 1) % count])).collect();
        Self { points, links, corners_left: count, hollows: Default::default() }
    }

    fn clip_ears(mut self, mut emit: impl FnMut([usize; 3])) {
        // Taking out a slit joins two corners into one that may be hollow, so it comes first.
        self.clip_while(Self::is_spike, &mut emit);
        self.hollows = [0, 1].map(|axis| {
            let mut hollows: Vec<_> = (0..self.points.len()).filter(|&corner| self.is_hollow(corner)).collect();
            hollows.sort_unstable_by(|&a, &b| self.points[a][axis].total_cmp(&self.points[b][axis]));
            hollows
        });
        self.clip_while(|outline, corner| outline.is_spike(corner) || outline.is_ear(corner), &mut emit);
        // An outline that crosses itself may have no ear.
        self.clip_while(|_, _| true, &mut emit);
    }

    /// Cutting a corner changes only its neighbours, so they alone are tried again: last, which keeps triangles small.
    fn clip_while(&mut self, can_go: impl Fn(&Self, usize) -> bool, emit: &mut impl FnMut([usize; 3])) {
        let mut untried: VecDeque<_> = self.links.iter().copied().enumerate().collect();
        while self.corners_left > 2
            && let Some((corner, links)) = untried.pop_front()
        {
            let is_current = self.links[corner] == links;
            let Some([before, after]) = links.filter(|_| is_current && can_go(self, corner)) else { continue };
            emit([before, corner, after]);
            self.corners_left -= 1;
            self.links[corner] = None;
            self.links[before] = self.links[before].map(|[earlier, _]| [earlier, after]);
            self.links[after] = self.links[after].map(|[_, later]| [before, later]);
            untried.extend([before, after].map(|neighbour| (neighbour, self.links[neighbour])));
        }
    }

    fn triangle(&self, corner: usize) -> Option<[DVec2; 3]> {
        self.links[corner].map(|[before, after]| [before, corner, after].map(|index| self.points[index]))
    }

    fn is_hollow(&self, corner: usize) -> bool {
        self.triangle(corner).is_some_and(|[a, b, c]| turn(a, b, c) <= 0.0)
    }

    /// A repeated point, or the tip of a spike or slit, covers nothing and can always go.
    fn is_spike(&self, corner: usize) -> bool {
        self.triangle(corner).is_some_and(|[a, b, c]| turn(a, b, c) == 0.0 && (b - a).dot(c - b) <= 0.0)
    }

    fn is_ear(&self, corner: usize) -> bool {
        let Some([a, b, c]) = self.triangle(corner).filter(|&[a, b, c]| turn(a, b, c) > 0.0) else { return false };
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        let [along_x, along_y] = [0, 1].map(|axis| {
            let hollows = &self.hollows[axis];
            let from_min = &hollows[hollows.partition_point(|&hollow| self.points[hollow][axis] < min[axis])..];
            &from_min[..from_min.partition_point(|&hollow| self.points[hollow][axis] <= max[axis])]
        });
        let nearby = if along_x.len() < along_y.len() { along_x } else { along_y };
        !nearby.iter().any(|&hollow| {
            let point = self.points[hollow];
            let is_inside = turn(a, b, point) >= 0.0 && turn(b, c, point) >= 0.0 && turn(c, a, point) >= 0.0;
            is_inside && ![a, b, c].contains(&point) && self.is_hollow(hollow)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks every starting corner and both windings against the shoelace formula.
    fn check(outline: &[[f32; 2]]) {
        let count = outline.len();
        let shoelace = |k: usize| glam::Vec2::from(outline[k]).perp_dot(outline[(k + 1) % count].into()) / 2.0;
        let area: f32 = (0..count).map(shoelace).sum();
        let position = |corner: usize| Vec3::new(outline[corner][1], 7.0, outline[corner][0]);
        for (start, sign) in (0..count).flat_map(|start| [(start, 1.0), (start, -1.0)]) {
            let mut ring: Vec<_> = (0..count).map(|k| (start + k) % count).collect();
            if sign < 0.0 {
                ring.reverse();
            }
            let (mut areas, mut edges) = (Vec::new(), 0);
            triangulate_polygon(&ring, position, |corners, diagonals| {
                let [a, b, c] = corners.map(position);
                areas.push(sign * (b - a).cross(c - a).y / 2.0);
                edges += 3 - diagonals.count_ones() as usize;
            });
            assert_eq!((areas.len(), edges), (count - 2, count));
            assert!(areas.iter().all(|&area| area >= -1e-6), "{ring:?}: {areas:?}");
            assert!((areas.iter().sum::<f32>() - area).abs() < 1e-4 * area);
        }
    }

    #[test]
    fn a_dart_is_cut_along_its_inner_diagonal() {
        check(&[[0., 0.], [2., 1.], [4., 0.], [2., 4.]]);
    }

    #[test]
    fn holes_reached_along_doubled_edges_stay_open() {
        check(&[[0., 0.], [4., 0.], [4., 4.], [0., 4.], [0., 0.], [1., 1.], [1., 3.], [3., 3.], [3., 1.], [1., 1.]]);
    }

    #[test]
    fn straight_corners_repeats_and_spikes_are_kept() {
        check(&[[0., 0.], [1., 0.], [2., 0.], [2., 0.], [2., 1.], [5., 1.], [2., 1.], [2., 2.], [1., 1.], [0., 2.]]);
    }

    #[test]
    fn random_stars_are_covered_once() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in 5..60 {
            let ray = |k: usize| glam::Vec2::from_angle(k as f32 / count as f32 * std::f32::consts::TAU);
            check(&(0..count).map(|k| (ray(k) * (0.1 + random.f32())).to_array()).collect::<Vec<_>>());
        }
    }

    #[test]
    fn random_mazes_with_slits_and_holes_are_covered_once() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..60 {
            let (mut ring, mut cells) =
                ([[0, 0], [1, 0], [1, 1], [0, 1]].map(glam::IVec2::from).to_vec(), vec![glam::IVec2::ZERO]);
            for _ in 0..80 {
                let side = random.usize(..ring.len());
                let (a, b) = (ring[side], ring[(side + 1) % ring.len()]);
                let outward = (a - b).perp();
                let cell = a.min(b).min(a + outward);
                if !cells.contains(&cell) {
                    cells.push(cell);
                    ring.splice(side + 1..side + 1, [a + outward, b + outward]);
                }
            }
            check(&ring.iter().map(|corner| corner.as_vec2().to_array()).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_tangle_still_gives_its_count() {
        let mut random = fastrand::Rng::with_seed(2);
        let ring: Vec<_> = (0..500).map(|_| Vec3::new(random.f32(), random.f32(), random.f32())).collect();
        let mut count = 0;
        triangulate_polygon(&ring, |point| point, |_, _| count += 1);
        assert_eq!(count, 498);
    }
}
