//! Depth shading, after eye-dome lighting (Boucheny, 2009): a point is darker the further it lies behind its neighbours
//! on the screen. It needs no normals.

use glam::{IVec2, Vec2};

use super::splat::Splat;

/// Toward the light, on the screen. Neighbours on that side count for more, so opposite slopes differ.
const LIGHT: Vec2 = Vec2::new(-0.36, 0.48);
const STRENGTH: f32 = 0.5;
/// No neighbour counts as steeper than this, so that an edge far in front casts only a soft line.
const STEEPEST: f32 = 7.0;

pub struct DepthShading {
    /// Each neighbour's offset in the array of splats, one over its distance in pixels, and its weight.
    neighbors: [(isize, f32, f32); 8],
}

impl DepthShading {
    /// For splats in rows of `width`.
    pub fn new(reach: u32, width: usize) -> Self {
        let neighbor = |index: usize| {
            let direction = Vec2::from_angle(index as f32 * std::f32::consts::FRAC_PI_4);
            let step @ IVec2 { x, y } = (direction * reach as f32).round().as_ivec2();
            let weight = STRENGTH * (1.0 + direction.dot(LIGHT)) / 8.0;
            (y as isize * width as isize + x as isize, step.as_vec2().length_recip(), weight)
        };
        Self { neighbors: std::array::from_fn(neighbor) }
    }

    /// The brightness of the splat at `index`, which lies at least the reach from every side. There a pixel spans
    /// `pixel_length`.
    pub fn brightness(&self, splats: &[Splat], index: usize, pixel_length: f32) -> f32 {
        let (own, pixels_per_unit) = (splats[index].distance(), pixel_length.recip());
        let cover = |&(offset, per_pixel, weight): &(isize, f32, f32)| {
            let slope = (own - splats[index.wrapping_add_signed(offset)].distance()) * pixels_per_unit * per_pixel;
            weight * slope.clamp(0.0, STEEPEST)
        };
        1.0 / (1.0 + self.neighbors.iter().map(cover).sum::<f32>())
    }
}
