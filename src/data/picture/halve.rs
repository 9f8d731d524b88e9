//! From one mip level to the next, as Mesa's `glGenerateMipmap` does it.

use rayon::prelude::*;

use crate::data::Image;

/// The two texels of a row of `size` that texel `index` of the next level blends, and the second's weight in 256.
fn taps(index: u32, size: u32) -> (usize, usize, u32) {
    let half = u64::from((size / 2).max(1));
    let position = (2 * u64::from(index) + 1) * u64::from(size) * 128 / half - 128;
    let first = (position >> 8) as usize;
    (first, (first + 1).min(size as usize - 1), position as u32 & 255)
}

/// A bilinear sample of `image` at the centre of each texel of the next level.
pub fn halve(image: &Image) -> Image {
    let (width, height, step) = ((image.width / 2).max(1), (image.height / 2).max(1), image.channels.count());
    let mut pixels = vec![0; width as usize * height as usize * step];
    let row = |y: usize| &image.pixels[y * image.width as usize * step..];
    pixels.par_chunks_mut(width as usize * step).enumerate().for_each(|(y, out)| {
        let (upper, lower, down) = taps(y as u32, image.height);
        for (x, texel) in out.chunks_exact_mut(step).enumerate() {
            let (left, right, across) = taps(x as u32, image.width);
            for (k, value) in texel.iter_mut().enumerate() {
                let mix = |row: &[u8]| {
                    u32::from(row[left * step + k]) * (256 - across) + u32::from(row[right * step + k]) * across
                };
                *value = ((mix(row(upper)) * (256 - down) + mix(row(lower)) * down + (1 << 15)) >> 16) as u8;
            }
        }
    });
    Image { width, height, channels: image.channels, pixels }
}
