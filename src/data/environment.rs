//! The light that surrounds a scene, in the form that physically based shading looks it up.

use glam::{Vec2, Vec3, Vec3Swizzles};

/// A colour for each direction, on an octahedron that is unfolded into a square with +z in its middle.
///
/// The outer samples lie on the square's edges, where both sides of a fold agree, so interpolation shows no seam.
#[derive(Clone, Debug)]
pub struct OctahedralMap {
    pub side: usize,
    /// Row by row.
    pub samples: Vec<Vec3>,
}

impl OctahedralMap {
    /// Where sample `index` of a map of `side` lies on the octahedron. It is not of unit length.
    pub fn point(side: usize, index: usize) -> Vec3 {
        let place = Vec2::new((index % side) as f32, (index / side) as f32) * (2.0 / (side - 1) as f32) - 1.0;
        let z = 1.0 - place.abs().element_sum();
        (if z < 0.0 { (1.0 - place.extend(0.0).yx().abs()).copysign(place) } else { place }).extend(z)
    }

    /// Interpolates at a place on the square, whose sides run from 0 to 1.
    pub fn at(&self, place: Vec2) -> Vec3 {
        let place = place * (self.side - 1) as f32;
        let corner = place.floor().min(Vec2::splat((self.side - 2) as f32));
        let (first, share) = (corner.y as usize * self.side + corner.x as usize, place - corner);
        let along = |first: usize| self.samples[first].lerp(self.samples[first + 1], share.x);
        along(first).lerp(along(first + self.side), share.y)
    }
}

/// Linear radiance, with y up.
#[derive(Debug)]
pub struct EnvironmentMap {
    /// What a mirror shows.
    pub sharp: OctahedralMap,
    /// What surfaces of roughness 0.2, 0.4 and so on up to 1 reflect. The last weighs the light by its cosine alone,
    /// so it is also what a white matte surface gives back.
    pub blurred: [OctahedralMap; 5],
}
