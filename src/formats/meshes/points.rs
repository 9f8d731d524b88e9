//! Collecting coordinates without losing the digits of distant ones.

use glam::{DVec3, Vec3};

use crate::data::{Bounds, Mesh};

pub const NOT_FINITE: &str = "a coordinate is infinite, too large or not a number";

/// Whether a point can be drawn.
pub fn is_finite(point: DVec3) -> bool {
    point.abs().cmple(DVec3::splat(f32::MAX.into())).all()
}

/// Points, kept in double precision only for as long as they need an origin of their own.
pub struct Points {
    near: Vec<Vec3>,
    far: Vec<DVec3>,
    far_bounds: Bounds,
}

impl Default for Points {
    fn default() -> Self {
        Self { near: Vec::new(), far: Vec::new(), far_bounds: Bounds::EMPTY }
    }
}

impl Points {
    /// [`Points::finish`] for points that are all at hand.
    pub fn rebase<T: Copy>(stored: &[T], point: impl Fn(T) -> DVec3 + Clone) -> (DVec3, Vec<Vec3>) {
        let mut points = Self::default();
        stored.chunks(1 << 12).for_each(|chunk| points.extend(chunk.iter().copied().map(point.clone())));
        points.finish()
    }

    /// Makes room for `count` points, which spares copying them as they grow.
    pub fn with_capacity(count: usize) -> Self {
        Self { near: Vec::with_capacity(count), ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.near.len() + self.far.len()
    }

    pub fn extend(&mut self, points: impl Iterator<Item = DVec3> + Clone) {
        if self.near.is_empty() {
            self.far_bounds = self.far_bounds.union(Bounds::of(points.clone()));
            if Mesh::origin_for(self.far_bounds) != DVec3::ZERO {
                return self.far.extend(points);
            }
            self.near.extend(std::mem::take(&mut self.far).iter().map(|point| point.as_vec3()));
        }
        self.near.extend(points.map(|point| point.as_vec3()));
    }

    /// An origin, and the points' offsets from it.
    pub fn finish(self) -> (DVec3, Vec<Vec3>) {
        let origin = Mesh::origin_for(self.far_bounds);
        let offsets = self.far.iter().map(|&point| (point - origin).as_vec3());
        (origin, if self.far.is_empty() { self.near } else { offsets.collect() })
    }
}
