//! A smooth map of the plane as a table, which is many times quicker than the projection that fills it.

use glam::{DVec2, UVec2};
use rayon::prelude::*;

use crate::data::Bounds;

#[derive(Debug)]
pub struct Warp {
    corner: DVec2,
    steps_per_unit: DVec2,
    steps: UVec2,
    /// Row by row, with one more along each side than there are steps.
    places: Vec<DVec2>,
}

impl Warp {
    /// `map` over the x and y of `extent`, unless it fails somewhere.
    pub fn new(extent: Bounds, steps: UVec2, map: impl Fn(DVec2) -> Option<DVec2> + Sync) -> Option<Self> {
        let (corner, size) = (extent.min.truncate(), extent.size().truncate().max(DVec2::splat(1e-9)));
        let place = |index: u32| {
            let at = UVec2::new(index % (steps.x + 1), index / (steps.x + 1));
            map(corner + size * at.as_dvec2() / steps.as_dvec2())
        };
        let places = (0..(steps + 1).element_product()).into_par_iter().map(place).collect::<Option<_>>()?;
        Some(Self { corner, steps_per_unit: steps.as_dvec2() / size, steps, places })
    }

    #[inline]
    pub fn apply(&self, point: DVec2) -> DVec2 {
        let at = (point - self.corner) * self.steps_per_unit;
        let step = at.as_uvec2().min(self.steps - 1);
        let (share, width) = (at - step.as_dvec2(), self.steps.x as usize + 1);
        let along = |first: usize| self.places[first].lerp(self.places[first + 1], share.x);
        let first = step.y as usize * width + step.x as usize;
        along(first).lerp(along(first + width), share.y)
    }

    /// The box around all that it gives, at z = 0.
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.places.iter().map(|place| place.extend(0.0)))
    }
}
