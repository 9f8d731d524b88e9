//! Bands as a small texture.
//!
//! The mesh is cut along the band edges, and each part looks up the middle of its own cell. A ramp with the value as
//! its coordinate would need no cuts, but would round uneven edges to texels and blur under a viewer's filtering.

use glam::{DVec3, Vec2};

use crate::analysis::{Bands, Class, band_polygons, blend_along};
use crate::data::{Channels, Filter, Image, MinFilter, Sampler, Wrap};

/// Texels a side. It is odd, so that a cell's middle is a texel's.
const CELL: usize = 9;

/// A cell for each band, and then for below, above and missing.
pub struct Palette {
    bands: Bands,
    /// The values at which triangles are cut: the edges, and for a blend the bands' centres too.
    cuts: Vec<f64>,
}

impl Palette {
    pub fn new(bands: &Bands) -> Self {
        let centers = bands.edges.windows(2).map(|band| band[0].midpoint(band[1]));
        let mut cuts: Vec<_> = centers.filter(|_| bands.filter == Filter::Linear).chain(bands.edges.clone()).collect();
        cuts.sort_by(f64::total_cmp);
        Self { bands: bands.clone(), cuts }
    }

    pub fn sampler(&self) -> Sampler {
        let min_filter = if self.bands.filter == Filter::Nearest { MinFilter::Nearest } else { MinFilter::Linear };
        Sampler { mag_filter: self.bands.filter, min_filter, wrap: [Wrap::ClampToEdge; 2] }
    }

    pub fn image(&self) -> Image {
        let (bands, count) = (&self.bands, self.bands.colors.len());
        let texel = |x: usize| match (x / CELL).checked_sub(count) {
            Some(other) => bands.flat_color([Class::Below, Class::Above, Class::Missing][other]),
            None if bands.filter == Filter::Nearest => bands.colors[x / CELL],
            None => blend_along(&bands.colors, ((x as f64 + 0.5) / CELL as f64 - 0.5).clamp(0.0, count as f64 - 1.0)),
        };
        let row: Vec<u8> = (0..(count + 3) * CELL).flat_map(texel).collect();
        Image { width: (row.len() / 3) as u32, height: CELL as u32, channels: Channels::Rgb, pixels: row.repeat(CELL) }
    }

    /// The drawn parts of a triangle with these corner values, as each corner's weights and uv.
    pub fn polygons(&self, values: [f64; 3]) -> impl Iterator<Item = Vec<(DVec3, Vec2)>> {
        let (bands, count) = (&self.bands, self.bands.colors.len());
        let center = |band: usize| bands.edges[band].midpoint(bands.edges[band + 1]);
        band_polygons(values, &self.cuts).into_iter().filter_map(move |(class, polygon)| {
            let (cell, next) = match class {
                Class::Band(band) if bands.filter == Filter::Nearest => (band, None),
                Class::Band(half) if half % 2 == 0 => (half / 2, (half / 2).checked_sub(1)),
                Class::Band(half) => (half / 2, Some(half / 2 + 1).filter(|&next| next < count)),
                Class::Below => (count, None),
                Class::Above => (count + 1, None),
                Class::Missing => (count + 2, None),
            };
            let corner = |weights: DVec3| {
                let share = |next: usize| (weights.dot(values.into()) - center(cell)) / (center(next) - center(cell));
                let shift = next.map_or(0.0, |next| share(next) * (next as f64 - cell as f64));
                (weights, Vec2::new(((cell as f64 + shift + 0.5) / (count + 3) as f64) as f32, 0.5))
            };
            let class = if cell < count { Class::Band(cell) } else { class };
            (!bands.is_hidden(class)).then(|| polygon.into_iter().map(corner).collect())
        })
    }
}
