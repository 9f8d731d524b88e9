//! From data to numbers: plotted values, bands, areas, samples, picking and uv quality.

mod areas;
mod bands;
mod color_map;
mod component;
mod difference;
pub mod distance;
mod first;
mod histogram;
mod isolines;
mod measure;
mod number_list;
mod pick;
mod profile;
mod quantity;
mod sites;
mod spacing;
#[cfg(test)]
mod tests;
mod uv_layout;
mod uv_quality;
mod values;
pub mod volume;

pub use areas::{BandAreas, band_areas, band_polygons};
pub use bands::{Bands, Class, MAX_BANDS};
pub use color_map::{ColorMap, Rgb8, band_positions, blend_along};
pub use component::Component;
pub use difference::difference;
pub use first::first_quantity;
pub use histogram::Histogram;
pub use isolines::isolines;
pub use measure::Measure;
pub use number_list::parse_edges;
pub use pick::{Hit, Picker};
pub use profile::{LinePoint, values_along_line};
pub use quantity::Quantity;
pub use spacing::{Spacing, band_edges};
pub use uv_quality::{
    PictureSize, UvReport, flipped_uvs, overlapping_uvs, summarize, texel_density, uv_report, uv_stretch,
};
pub use values::{Extreme, Scalars, Site};
