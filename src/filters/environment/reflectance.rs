//! How much of an even white environment glTF's BRDF (glTF 2.0, appendix B) reflects.

use std::f32::consts::TAU;

use glam::Vec3;
use rayon::prelude::*;

const SAMPLES: u32 = 256;

/// A square table, with the cosine of the view from 0 to 1 along a row and the roughness from 0 to 1 down the rows.
///
/// The specular lobe reflects x times its reflectance head-on, plus y times that at a grazing angle. z is the mean of
/// Schlick's weight over the light that reaches the diffuse lobe.
pub fn reflectance_table(side: usize) -> Vec<Vec3> {
    // Hammersley's points, each as a share of a distribution and a way round the normal.
    let point = |index: u32| {
        ((index as f32 + 0.5) / SAMPLES as f32, (index.reverse_bits() as f32 / 2_f32.powi(32) * TAU).sin_cos())
    };
    let points: Vec<_> = (0..SAMPLES).map(point).collect();
    let entry = |index: usize| {
        let [facing, roughness] = [index % side, index / side].map(|at| at as f32 / (side - 1) as f32);
        let (facing, alpha_squared) = (facing.max(0.01), roughness.powi(4));
        let view = Vec3::new((1.0 - facing * facing).sqrt(), 0.0, facing);
        let masking =
            |cosine: f32| 2.0 * cosine / (cosine + (alpha_squared + (1.0 - alpha_squared) * cosine * cosine).sqrt());
        let schlick = |halfway: Vec3| (1.0 - view.dot(halfway)).powi(5);
        let sample = |&(share, (sine, cosine)): &(f32, (f32, f32))| {
            let at_height = |squared: f32| {
                Vec3::new(cosine, sine, 0.0) * (1.0 - squared).max(0.0).sqrt() + Vec3::Z * squared.sqrt()
            };
            // The half vector is drawn from the distribution of microfacets, which then cancels.
            let halfway = at_height((1.0 - share) / (1.0 + (alpha_squared - 1.0) * share));
            let light = (-view).reflect(halfway).z.max(0.0);
            let reflected = if light > 0.0 {
                masking(light) * masking(facing) * view.dot(halfway) / (halfway.z * facing)
            } else {
                0.0
            };
            let grazing = reflected * schlick(halfway);
            Vec3::new(reflected - grazing, grazing, schlick((view + at_height(1.0 - share)).normalize()))
        };
        points.iter().map(sample).sum::<Vec3>() / SAMPLES as f32
    };
    (0..side * side).into_par_iter().map(entry).collect()
}
