//! Axis-aligned boxes.

use glam::{DAffine3, DVec3};

/// An axis-aligned box. [`Bounds::EMPTY`] holds no point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn is_empty(&self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    pub fn center(&self) -> DVec3 {
        if self.is_empty() { DVec3::ZERO } else { self.min / 2.0 + self.max / 2.0 }
    }

    pub fn size(&self) -> DVec3 {
        (self.max - self.min).max(DVec3::ZERO)
    }

    pub fn diagonal(&self) -> f64 {
        self.size().length()
    }

    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|bits| {
            DVec3::select([bits & 1 != 0, bits & 2 != 0, bits & 4 != 0].into(), self.max, self.min)
        })
    }

    /// The box around this one once it is transformed.
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        if self.is_empty() {
            return *self;
        }
        // Each axis adds its own least and greatest term, so no corner need be visited (Arvo, Graphics Gems).
        let ends = |axis: usize| [self.min[axis], self.max[axis]].map(|end| transform.matrix3.col(axis) * end);
        let ([x, y, z], shift) = ([ends(0), ends(1), ends(2)], transform.translation);
        Self {
            min: x[0].min(x[1]) + y[0].min(y[1]) + z[0].min(z[1]) + shift,
            max: x[0].max(x[1]) + y[0].max(y[1]) + z[0].max(z[1]) + shift,
        }
    }
}
