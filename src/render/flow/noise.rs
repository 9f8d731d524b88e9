//! The noise that the flow smears into streaks.

use std::sync::LazyLock;

use rayon::prelude::*;

use crate::base::mix_bits;

/// Texels along each side. It repeats without a seam.
pub const SIDE: usize = 512;
/// The standard deviation of its texels, where they run from 0 to 1.
pub const SPREAD: f32 = 0.15;

/// Noise of one grain: white noise under a narrow blur, less the same under a wide one. White noise itself would give
/// broad light and dark patches, which hide the bands, and specks too fine for a pixel.
pub static TEXELS: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let white: Vec<f32> = (0..(SIDE * SIDE) as u64).map(|index| (mix_bits(index) >> 48) as f32 / 65535.0).collect();
    let [fine, broad] = [1.1, 2.2].map(|sigma| blur_and_transpose(&blur_and_transpose(&white, sigma), sigma));
    let grain: Vec<f32> = fine.iter().zip(broad).map(|(fine, broad)| fine - broad).collect();
    let spread = (grain.iter().map(|value| value * value).sum::<f32>() / grain.len() as f32).sqrt();
    grain.iter().map(|value| ((0.5 + SPREAD * value / spread) * 255.0).round() as u8).collect()
});

/// A Gaussian blur along the rows.
fn blur_and_transpose(texels: &[f32], sigma: f32) -> Vec<f32> {
    let reach = (3.0 * sigma).ceil() as usize;
    let weights: Vec<f32> =
        (0..=2 * reach).map(|tap| (-0.5 * ((tap as f32 - reach as f32) / sigma).powi(2)).exp()).collect();
    let total: f32 = weights.iter().sum();
    let blurred = |index: usize| {
        let (row, first) = (&texels[index % SIDE * SIDE..][..SIDE], index / SIDE + SIDE - reach);
        weights.iter().enumerate().map(|(tap, weight)| weight * row[(first + tap) % SIDE]).sum::<f32>() / total
    };
    (0..SIDE * SIDE).into_par_iter().map(blurred).collect()
}
