//! Contour bands as a texture, which is how fixed-function OpenGL interpolates a value and not its colour.

use crate::analysis::Bands;
use crate::data::{Channels, Filter, Image};

/// Enough for uneven bands to land within a pixel or so, and few enough for any driver.
const FINE_TEXELS: usize = 2046;

/// The bottom row has a texel for values below the range, the bands, and one for values above. If any values are
/// missing, a row above it has their colour.
pub struct BandTexture<'a> {
    bands: &'a Bands,
    /// Across the range.
    texels: usize,
    range: [f64; 2],
}

impl<'a> BandTexture<'a> {
    pub fn new(bands: &'a Bands) -> Self {
        let (count, range) = (bands.colors.len(), [bands.edges[0], bands.edges[bands.colors.len()]]);
        let is_plain = are_even(bands) && bands.filter == Filter::Nearest;
        Self { bands, texels: if is_plain { count } else { FINE_TEXELS / count * count }, range }
    }

    /// NaN where the value is missing.
    pub fn coordinate(&self, value: f64) -> f32 {
        let ([low, high], texels) = (self.range, self.texels as f64);
        let along = (value - low) / (high - low) * texels;
        // Drivers place a sample only to 1/256 of a texel, and a value at an end of the range must stay within it.
        let along = if (low..=high).contains(&value) { along.clamp(0.004, texels - 0.004) } else { along };
        ((1.0 + along) / (texels + 2.0)) as f32
    }

    pub fn image(&self, has_missing: bool) -> Image {
        let (bands, [low, high], width) = (self.bands, self.range, self.texels + 2);
        let texel = |value: f64| {
            let [r, g, b] = bands.color(value);
            [r, g, b, if bands.is_hidden(bands.classify(value)) { 0 } else { 255 }]
        };
        let values = (0..width).map(|column| low + (high - low) * (column as f64 - 0.5) / self.texels as f64);
        let pixels =
            std::iter::repeat_n(f64::NAN, if has_missing { width } else { 0 }).chain(values).flat_map(texel).collect();
        Image { width: width as u32, height: 1 + u32::from(has_missing), channels: Channels::Rgba, pixels }
    }
}

pub fn are_even(bands: &Bands) -> bool {
    let width = (bands.edges[bands.colors.len()] - bands.edges[0]) / bands.colors.len() as f64;
    bands.edges.windows(2).all(|pair| (pair[1] - pair[0] - width).abs() <= 1e-6 * width)
}
