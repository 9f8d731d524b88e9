//! Finding the triangles under a ray, or at a point of the picture.

use glam::{DVec2, DVec3, Vec3A};
use rayon::prelude::*;

use crate::base::CHUNK;
use crate::data::Mesh;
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

/// An index of one mesh's triangles, for casting rays.
#[derive(Debug)]
pub struct Picker {
    /// One for each run of triangles. Small trees are built in parallel and within the cache, and a ray visits all.
    trees: Vec<Tree>,
}

impl Picker {
    pub fn new(mesh: &Mesh) -> Self {
        let length = mesh.triangles.len().div_ceil(32).max(CHUNK);
        let runs = mesh.triangles.par_chunks(length).enumerate();
        Self { trees: runs.map(|(index, run)| Tree::new(mesh, run, index * length)).collect() }
    }

    /// Every hit at or after `origin`, nearest first. The ray is in the file's coordinates, and `mesh` is the one
    /// that the picker was made from. A ray through an edge or a vertex hits once.
    pub fn hits(&self, mesh: &Mesh, origin: DVec3, direction: DVec3) -> Vec<Hit> {
        let mut hits = Vec::new();
        if origin.is_finite() && direction.length_squared().is_normal() {
            let ray = Ray::new(origin - mesh.origin, direction);
            for tree in &self.trees {
                tree.visit(&ray, tree.levels.len() - 1, 0, &mut |triangle| hits.extend(ray.hit(mesh, triangle)));
            }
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

/// Boxes around runs of triangles in spatial order, then boxes around runs of those, up to a single one.
#[derive(Debug)]
struct Tree {
    triangles: Vec<u32>,
    levels: Vec<Vec<Extent>>,
}

impl Tree {
    const LEAF: usize = 8;
    const BRANCHES: usize = 4;

    fn new(mesh: &Mesh, triangles: &[[u32; 3]], first: usize) -> Self {
        let extent = |&triangle: &[u32; 3]| {
            let [a, b, c] = mesh.corners(triangle).map(Vec3A::from);
            Extent { min: a.min(b).min(c), max: a.max(b).max(c) }
        };
        let extents: Vec<_> = triangles.iter().map(extent).collect();
        let mut order = spatial_order(extents.iter().map(|extent| extent.min + extent.max));
        let leaves = order.chunks(Self::LEAF).map(|leaf| Extent::around(leaf.iter().map(|&i| extents[i as usize])));
        let parents = |level: &Vec<Extent>| {
            (level.len() > 1)
                .then(|| level.chunks(Self::BRANCHES).map(|run| Extent::around(run.iter().copied())).collect())
        };
        let levels = std::iter::successors(Some(leaves.collect()), parents).collect();
        order.iter_mut().for_each(|triangle| *triangle += first as u32);
        Self { triangles: order, levels }
    }

    fn visit(&self, ray: &Ray, level: usize, node: usize, found: &mut impl FnMut(usize)) {
        if !self.levels[level].get(node).is_some_and(|extent| ray.may_cross(extent)) {
            return;
        }
        match level.checked_sub(1) {
            Some(below) => (0..Self::BRANCHES).for_each(|k| self.visit(ray, below, node * Self::BRANCHES + k, found)),
            None => self.triangles[node * Self::LEAF..].iter().take(Self::LEAF).for_each(|&i| found(i as usize)),
        }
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
