//! How large a cloud's points are drawn.

use glam::Vec3;

use crate::base::mix_bits;
use crate::data::Bounds;

/// Enough to measure a cloud's spread, and few enough to sort in a few milliseconds.
const SAMPLE_SIZE: usize = 1 << 16;
const GRID_BITS: u32 = 21;
/// With fewer points to a cell, many cells that the surface crosses would be empty.
const POINTS_PER_CELL: usize = 6;
/// A plane at any angle crosses about this many cells for each face's worth of its area.
const CELLS_PER_FACE: f64 = 1.5;

/// The radius of a cloud's discs. It is a length in the world, held between two lengths on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointSize {
    pub in_world: f64,
    /// In points.
    pub least: f64,
    pub greatest: f64,
}

impl PointSize {
    /// `diameter` is in points.
    pub fn fixed(diameter: f64) -> Self {
        Self { in_world: 0.0, least: diameter / 2.0, greatest: diameter / 2.0 }
    }

    /// Discs three spacings wide leave a thousandth of a random cloud open. A few points make no surface, and stay dots.
    pub(super) fn closing(spacing: f64, count: usize) -> Self {
        let greatest = ((count as f64).sqrt() / 5.0).clamp(4.0, 14.0);
        Self { in_world: 1.5 * spacing, least: if count < 100 { greatest } else { 1.0 }, greatest }
    }

    /// The radius in pixels, where a unit of the world spans `pixels_per_unit` and a point `pixels_per_point`.
    pub fn radius(&self, pixels_per_unit: f64, pixels_per_point: f64) -> f64 {
        (self.in_world * pixels_per_unit).max(self.least * pixels_per_point).min(self.greatest * pixels_per_point)
    }
}

/// The mean distance between neighbouring points, taking them to lie on a surface. The surface's area is found by
/// counting the cells of a grid that a sample of them occupies, which strays far from the rest do not upset.
pub(super) fn spacing(positions: &[Vec3]) -> f64 {
    let stride = positions.len().div_ceil(SAMPLE_SIZE).max(1);
    let taken = |run: usize| positions[run * stride + mix_bits(run as u64) as usize % stride].as_dvec3();
    let sample: Vec<_> = (0..positions.len() / stride).map(taken).filter(|point| point.is_finite()).collect();
    let bounds = Bounds::of(sample.iter().copied());
    let side = bounds.size().max_element();
    if sample.is_empty() || side == 0.0 {
        return 0.0;
    }
    let morton_code = |point: &glam::DVec3| {
        let cell = ((*point - bounds.min) / side * f64::from((1 << GRID_BITS) - 1)).as_u64vec3();
        (0..GRID_BITS).map(|bit| ((cell >> bit & 1) * glam::u64vec3(1, 2, 4)).element_sum() << (3 * bit)).sum::<u64>()
    };
    let mut codes: Vec<_> = sample.iter().map(morton_code).collect();
    codes.sort_unstable();
    codes.dedup();
    let occupied = |level: u32| codes.chunk_by(|a, b| (a ^ b) >> (3 * (GRID_BITS - level)) == 0).count();
    let level = (1..=GRID_BITS).take_while(|&level| occupied(level) * POINTS_PER_CELL <= codes.len()).count() as u32;
    let area = occupied(level) as f64 * (side / f64::from(1 << level)).powi(2) / CELLS_PER_FACE;
    // Points that coincide cover no more than one does.
    (area / (codes.len() * stride) as f64).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spacing_on_a_sphere_is_that_of_its_area_even_with_a_stray() {
        for count in [3_000, 200_000] {
            let mut rng = fastrand::Rng::with_seed(3);
            let mut points: Vec<_> = (0..count)
                .map(|_| {
                    let z = 2.0 * rng.f32() - 1.0;
                    (glam::Vec2::from_angle(std::f32::consts::TAU * rng.f32()) * (1.0 - z * z).sqrt()).extend(z)
                })
                .collect();
            points[0] = Vec3::splat(300.0);
            let ratio = spacing(&points) / (4.0 * std::f64::consts::PI / f64::from(count)).sqrt();
            assert!((0.8..1.15).contains(&ratio), "{ratio} for {count}");
        }
    }
}
