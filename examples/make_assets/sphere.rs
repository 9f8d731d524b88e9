//! Places and noise on a sphere. Noise is taken in space, so a map has no seam and no pinch at the poles.

use drape::assets::paint::{fade, hash};
use glam::{FloatExt, Vec2, Vec3, vec2, vec3};

/// A point of a map.
#[derive(Clone, Copy)]
pub struct Place {
    /// Degrees east and north.
    pub degrees: Vec2,
    /// On the unit sphere, with y to the north.
    pub point: Vec3,
}

impl Place {
    pub fn new(degrees: Vec2) -> Self {
        let [around, up] = degrees.to_array().map(|angle| Vec2::from_angle(angle.to_radians()));
        Self { degrees, point: vec3(around.x * up.x, up.y, -around.y * up.x) }
    }

    pub fn from_uv(uv: Vec2) -> Self {
        Self::new((uv - 0.5) * vec2(360.0, 180.0))
    }

    pub fn latitude(self) -> f32 {
        self.degrees.y
    }

    /// Degrees east and north of `centre`, the short way round.
    pub fn offset(self, centre: Vec2) -> Vec2 {
        let offset = self.degrees - centre;
        vec2((offset.x + 180.0).rem_euclid(360.0) - 180.0, offset.y)
    }

    /// How deep it lies in any of the soft ellipses `[east, north, half width, half height]`, from 0 to 1.
    pub fn within(self, regions: &[[f32; 4]]) -> f32 {
        let outside = |&[east, north, width, height]: &[f32; 4]| {
            fade(0.45, 1.4, (self.offset(vec2(east, north)) / vec2(width, height)).length())
        };
        1.0 - regions.iter().map(outside).product::<f32>()
    }

    /// Moved by up to about `degrees`, to roughen the outlines of regions.
    pub fn jittered(self, degrees: f32, frequency: f32) -> Self {
        Self::new(self.degrees + degrees * vec2(self.noise(frequency, 5), self.noise(-frequency, 5)))
    }

    /// Turned about `centre`, by `radians` there and less and less out to the edge of the ellipse `radii`.
    pub fn swirled(self, centre: Vec2, radii: Vec2, radians: f32) -> Self {
        let offset = self.offset(centre) / radii;
        let turned = Vec2::from_angle(radians * fade(1.0, 0.0, offset.length())).rotate(offset);
        Self::new(centre + turned * radii)
    }

    pub fn noise(self, frequency: f32, octaves: u32) -> f32 {
        fractal(self.point * frequency, octaves)
    }
}

/// Gradient noise from about -1 to 1, with `octaves` of ever finer detail.
pub fn fractal(at: Vec3, octaves: u32) -> f32 {
    let octave = |at: Vec3| {
        let (cell, within) = (at.floor().as_ivec3(), at - at.floor());
        let corner = |x: i32, y: i32, z: i32| {
            let [a, b, c, _] = hash(hash(cell.x + x, cell.y + y) as i32, cell.z + z).to_be_bytes();
            Vec3::from([a, b, c].map(|byte| f32::from(byte as i8))).dot(within - vec3(x as f32, y as f32, z as f32))
        };
        let weight = within * within * (3.0 - 2.0 * within);
        let row = |y, z| corner(0, y, z).lerp(corner(1, y, z), weight.x);
        let face = |z| row(0, z).lerp(row(1, z), weight.y);
        face(0).lerp(face(1), weight.z) / 80.0
    };
    (0..octaves as i32)
        .map(|level| octave(at * 2.03f32.powi(level) + 7.7 * (level + 1) as f32) * 0.55f32.powi(level))
        .sum()
}
