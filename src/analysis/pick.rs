//! Finding the triangles under a ray, and the segments and points near one.

use glam::{DVec2, DVec3, Vec3A};
use rayon::prelude::*;

use crate::base::{CHUNK, Progress, Result};
use crate::data::{Mesh, Primitive};
use crate::filters::order::spatial_order;

/// Where a ray meets a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub triangle: usize,
    /// The point is `origin + direction * distance`, so a transformed ray gives the same number.
    pub distance: f64,
    /// How much each corner counts at the point. They add up to 1.
    pub weights: [f64; 3],
    /// The ray sees the triangle counter-clockwise.
    pub is_front: bool,
}

/// Where a ray passes close to a segment or a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NearHit {
    /// The segment, or the vertex that is the point.
    pub primitive: usize,
    /// The ray is closest at `origin + direction * distance`.
    pub distance: f64,
    /// The closest place on a segment, from 0 at its first end to 1 at its second. It is 0 for a point.
    pub along: f64,
    /// How far off the ray is, from 0 to 1 at the edge of the tolerance.
    pub miss: f64,
}

/// An index of one mesh's primitives, for casting rays.
#[derive(Debug)]
pub struct Picker {
    /// One for each run of primitives. Small trees are built in parallel and within the cache, and a ray visits all.
    trees: Vec<Tree>,
}

impl Picker {
    pub fn new(mesh: &Mesh) -> Self {
        Self::build(mesh, &Progress::default()).expect("nobody can cancel it")
    }

    /// [`Picker::new`] that can be cancelled.
    pub fn build(mesh: &Mesh, progress: &Progress) -> Result<Self> {
        let count = mesh.primitive_count();
        let length = count.div_ceil(32).clamp(CHUNK, 32 * CHUNK);
        let tree = |run: usize| progress.check().map(|()| Tree::new(mesh, run * length..count.min((run + 1) * length)));
        Ok(Self { trees: (0..count.div_ceil(length)).into_par_iter().map(tree).collect::<Result<_>>()? })
    }

    fn visit(&self, may_hold: impl Fn(&Extent) -> bool, mut found: impl FnMut(usize)) {
        self.trees.iter().for_each(|tree| tree.visit(&may_hold, tree.levels.len() - 1, 0, &mut found));
    }

    /// Every segment or point that lies within `radius + spread * distance` of the ray, nearest first. Lengths are in
    /// the file's units. A tolerance in pixels is a `radius` in a parallel view, and a `spread` in perspective.
    pub fn near(&self, mesh: &Mesh, origin: DVec3, direction: DVec3, radius: f64, spread: f64) -> Vec<NearHit> {
        let mut hits = Vec::new();
        if mesh.primitive != Primitive::Triangles && origin.is_finite() && direction.length_squared().is_normal() {
            let cone = Cone { origin: origin - mesh.origin, direction, radius, spread };
            self.visit(|extent| cone.may_reach(extent), |primitive| hits.extend(cone.hit(mesh, primitive)));
        }
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.primitive.cmp(&b.primitive)));
        hits
    }

    /// Every hit at or after `origin`, nearest first. The ray is in the file's coordinates, and `mesh` is the one
    /// that the picker was made from. A ray through an edge or a vertex hits once.
    pub fn hits(&self, mesh: &Mesh, origin: DVec3, direction: DVec3) -> Vec<Hit> {
        let mut hits = Vec::new();
        if mesh.primitive == Primitive::Triangles && origin.is_finite() && direction.length_squared().is_normal() {
            let ray = Ray::new(origin - mesh.origin, direction);
            self.visit(|extent| ray.may_cross(extent), |triangle| hits.extend(ray.hit(mesh, triangle)));
        }
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.triangle.cmp(&b.triangle)));
        let is_on_edge = |hit: &Hit| hit.weights.contains(&0.0);
        hits.dedup_by(|b, a| is_on_edge(a) && is_on_edge(b) && b.distance - a.distance <= 1e-12 * b.distance);
        hits
    }
}

#[derive(Clone, Copy, Debug)]
struct Extent {
    min: Vec3A,
    max: Vec3A,
}

impl Extent {
    fn around(extents: impl IntoIterator<Item = Self>) -> Self {
        let empty = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };
        extents.into_iter().fold(empty, |a, b| Self { min: a.min.min(b.min), max: a.max.max(b.max) })
    }
}

/// Boxes around runs of primitives in spatial order, then boxes around runs of those, up to a single one.
#[derive(Debug)]
struct Tree {
    primitives: Vec<u32>,
    /// How many primitives the smallest boxes hold.
    leaf: usize,
    levels: Vec<Vec<Extent>>,
}

impl Tree {
    const BRANCHES: usize = 4;

    fn new(mesh: &Mesh, run: std::ops::Range<usize>) -> Self {
        let extent = |[a, b, c]: [Vec3A; 3]| Extent { min: a.min(b).min(c), max: a.max(b).max(c) };
        let around = |corners| extent(mesh.corners(corners).map(Vec3A::from));
        let first = run.start;
        let (extents, leaf): (Vec<_>, _) = match mesh.primitive {
            Primitive::Triangles => (mesh.triangles[run].iter().copied().map(around).collect(), 8),
            Primitive::Lines => (mesh.segments[run].iter().map(|&[a, b]| around([a, b, b])).collect(), 8),
            // Boxes around a few points each would take more memory than the cloud.
            Primitive::Points => (mesh.positions[run].iter().map(|&point| extent([point.into(); 3])).collect(), 64),
        };
        let mut order = spatial_order(extents.iter().map(|extent| extent.min + extent.max));
        let leaves = order.chunks(leaf).map(|run| Extent::around(run.iter().map(|&i| extents[i as usize])));
        let parents = |level: &Vec<Extent>| {
            (level.len() > 1)
                .then(|| level.chunks(Self::BRANCHES).map(|run| Extent::around(run.iter().copied())).collect())
        };
        let levels = std::iter::successors(Some(leaves.collect()), parents).collect();
        order.iter_mut().for_each(|primitive| *primitive += first as u32);
        Self { primitives: order, leaf, levels }
    }

    fn visit(&self, may_hold: &impl Fn(&Extent) -> bool, level: usize, node: usize, found: &mut impl FnMut(usize)) {
        if !self.levels[level].get(node).is_some_and(may_hold) {
            return;
        }
        match level.checked_sub(1) {
            Some(below) => {
                (0..Self::BRANCHES).for_each(|k| self.visit(may_hold, below, node * Self::BRANCHES + k, found))
            }
            None => self.primitives[node * self.leaf..].iter().take(self.leaf).for_each(|&i| found(i as usize)),
        }
    }
}

/// A ray with a tolerance that grows along it.
struct Cone {
    origin: DVec3,
    direction: DVec3,
    radius: f64,
    spread: f64,
}

impl Cone {
    /// How far along the ray a point is, and the way from the ray to it.
    fn split(&self, point: Vec3A) -> (f64, DVec3) {
        let offset = point.as_dvec3() - self.origin;
        let distance = offset.dot(self.direction) / self.direction.length_squared();
        (distance, offset - self.direction * distance)
    }

    fn reach(&self, distance: f64) -> f64 {
        self.radius + self.spread * distance
    }

    /// Tests the sphere around the box.
    fn may_reach(&self, extent: &Extent) -> bool {
        let center = extent.min / 2.0 + extent.max / 2.0;
        let [below, above] = [extent.min, extent.max].map(|corner| (corner.as_dvec3() - center.as_dvec3()).abs());
        let ((distance, aside), size) = (self.split(center), below.max(above).length());
        let farthest = distance + size / self.direction.length();
        farthest >= 0.0 && aside.length() <= (size + self.reach(farthest)) * (1.0 + 1e-9)
    }

    fn hit(&self, mesh: &Mesh, primitive: usize) -> Option<NearHit> {
        let ends = if mesh.primitive == Primitive::Lines { mesh.segments[primitive] } else { [primitive as u32; 2] };
        let [(near, from), (far, to)] = ends.map(|vertex| self.split(mesh.positions[vertex as usize].into()));
        let (step, rise) = (to - from, far - near);
        let at = |along: f64| {
            let distance = near + rise * along;
            let miss = (from + step * along).length() / self.reach(distance);
            (distance >= 0.0 && (0.0..=1.0).contains(&miss)).then_some(NearHit { primitive, distance, along, miss })
        };
        // The miss is the root of a quadratic over a linear function, so its derivative has this one zero.
        let (reach, growth) = (self.reach(near), self.spread * rise);
        let least = (growth * from.length_squared() - reach * from.dot(step))
            / (reach * step.length_squared() - growth * from.dot(step));
        let inner = (0.0..=1.0).contains(&least).then_some(least);
        // A segment may begin behind the ray, and count only from where it comes level with the origin.
        let level = (near * far < 0.0).then(|| (-near / rise + 1e-9 * rise.signum()).clamp(0.0, 1.0));
        let candidates = inner.into_iter().chain(level).chain([0.0, 1.0]).filter_map(at);
        candidates.min_by(|a, b| a.miss.total_cmp(&b.miss).then(a.distance.total_cmp(&b.distance)))
    }
}

struct Ray {
    origin: DVec3,
    direction: DVec3,
    inverse: DVec3,
    /// Two axes and then the one that the ray runs most along, in right-handed order.
    axes: [usize; 3],
}

impl Ray {
    fn new(origin: DVec3, direction: DVec3) -> Self {
        let along = direction.abs().max_position();
        Self { origin, direction, inverse: direction.recip(), axes: [(along + 1) % 3, (along + 2) % 3, along] }
    }

    fn may_cross(&self, extent: &Extent) -> bool {
        let (min, max) = (extent.min.as_dvec3() - self.origin, extent.max.as_dvec3() - self.origin);
        // The margin outweighs rounding, so that a box never hides a triangle that `hit` would accept.
        let margin = 1e-12 * min.abs().max(max.abs()).max_element();
        let (from, to) = ((min - margin) * self.inverse, (max + margin) * self.inverse);
        from.min(to).max_element().max(0.0) <= from.max(to).min_element()
    }

    /// The watertight test of Woop, Benthin and Wald (2013): shear the corners so that the ray becomes an axis.
    fn hit(&self, mesh: &Mesh, triangle: usize) -> Option<Hit> {
        let [x, y, z] = self.axes;
        let corners = mesh.corners(mesh.triangles[triangle]).map(|corner| corner.as_dvec3() - self.origin);
        let depths = corners.map(|corner| corner[z] * self.inverse[z]);
        let seen = |k: usize| {
            DVec2::new(corners[k][x] - self.direction[x] * depths[k], corners[k][y] - self.direction[y] * depths[k])
        };
        let (weights, area) = weights_at_zero([0, 1, 2].map(seen))?;
        let distance = DVec3::from(weights).dot(depths.into());
        (distance >= 0.0).then_some(Hit { triangle, distance, weights, is_front: area * self.inverse[z] < 0.0 })
    }
}

/// The corners' weights at (0, 0) and twice the signed area, if the triangle holds that point.
/// Two triangles work out exactly opposite numbers for the edge between them, so no point slips through.
fn weights_at_zero([a, b, c]: [DVec2; 3]) -> Option<([f64; 3], f64)> {
    let shares = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    let area = shares.element_sum();
    let is_inside = area.is_normal() && (shares.min_element() >= 0.0 || shares.max_element() <= 0.0);
    is_inside.then(|| ((shares / area).to_array(), area))
}
