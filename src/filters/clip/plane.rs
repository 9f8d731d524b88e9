//! A clipping plane.

use glam::{DVec3, Vec3};

use crate::data::Mesh;

/// A plane in the offsets of one mesh.
pub struct Plane {
    /// Of unit length, pointing at what is removed.
    pub normal: DVec3,
    height: f64,
    tolerance: f64,
}

/// Where a point is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Kept,
    On,
    Removed,
}

impl Plane {
    pub fn new(mesh: &Mesh, point: DVec3, normal: DVec3) -> Option<Self> {
        let normal = normal.try_normalize()?;
        let height = normal.dot(point - mesh.origin);
        // A layer of nodes that lies in the plane but for rounding must not be scattered to both sides of it.
        let reach =
            mesh.positions.iter().fold(glam::Vec3A::ZERO, |reach, position| reach.max(position.to_vec3a().abs()));
        let tolerance = f64::from(f32::EPSILON) * normal.abs().dot(reach.as_dvec3());
        height.is_finite().then_some(Self { normal, height, tolerance })
    }

    #[inline]
    fn distance(&self, position: Vec3) -> f64 {
        self.normal.dot(position.as_dvec3()) - self.height
    }

    #[inline]
    pub fn side(&self, position: Vec3) -> Side {
        match self.distance(position) {
            distance if distance < -self.tolerance => Side::Kept,
            distance if distance <= self.tolerance => Side::On,
            _ => Side::Removed,
        }
    }

    /// How far along the way from a kept point to one that is not the plane lies, and where that is.
    pub fn crossing(&self, kept: Vec3, other: Vec3) -> (f64, Vec3) {
        if self.side(other) == Side::On {
            return (1.0, other);
        }
        let t = self.distance(kept) / (self.distance(kept) - self.distance(other));
        (t, kept.as_dvec3().lerp(other.as_dvec3(), t).as_vec3())
    }
}
