//! What all vertices of one terrain share.

use glam::{DVec2, DVec3, Vec2, Vec3};

use crate::base::{Error, Result};
use crate::data::{Bounds, Mesh};

/// Areas are squares of lengths, and must fit in f32.
const MAX_COORDINATE: f64 = 1e18;

/// The origin of a terrain's positions, and the extent that its uv spans.
#[derive(Clone, Copy, Debug)]
pub struct MapFrame {
    pub origin: DVec3,
    /// The least height.
    floor: f64,
    uv_corner: DVec2,
    uv_per_length: DVec2,
}

impl MapFrame {
    /// For heights within `range`, with uv across the box around `extent`.
    pub fn new(extent: &[DVec2], range: Option<[f64; 2]>) -> Result<Self> {
        let [floor, top] = range.ok_or(Error::new("every height is missing"))?;
        let bounds = Bounds::of(extent.iter().flat_map(|corner| [corner.extend(floor), corner.extend(top)]));
        if !bounds.corners().iter().all(|corner| corner.abs().cmplt(DVec3::splat(MAX_COORDINATE)).all()) {
            return Err(Error::new(format!("a coordinate or height is over the limit of {MAX_COORDINATE:e}")));
        }
        if bounds.size().truncate().min_element() == 0.0 {
            return Err(Error::new("the heights have no extent along x or y"));
        }
        let (uv_corner, uv_per_length) = (bounds.min.truncate(), bounds.size().truncate().recip());
        Ok(Self { origin: Self::origin_for(bounds), floor, uv_corner, uv_per_length })
    }

    /// Each axis has an origin of its own: fractions of a degree must not be lost beside thousands of metres.
    pub fn origin_for(bounds: Bounds) -> DVec3 {
        let origin_along = |axis| Mesh::origin_for(Bounds { min: bounds.min * axis, max: bounds.max * axis });
        DVec3::AXES.into_iter().map(origin_along).sum()
    }

    /// The same heights and uv over another x and y.
    pub(super) fn around(&self, bounds: Bounds) -> Self {
        Self { origin: Self::origin_for(bounds).with_z(self.origin.z), ..*self }
    }

    /// A vertex's offset from the origin. One without a height lies on the floor.
    #[inline]
    pub fn position(&self, place: DVec2, height: f64) -> Vec3 {
        (place.extend(height.max(self.floor)) - self.origin).as_vec3()
    }

    /// `on_map` is in the file's own coordinates.
    #[inline]
    pub fn uv(&self, on_map: DVec2) -> Vec2 {
        ((on_map - self.uv_corner) * self.uv_per_length).as_vec2()
    }
}
