//! From fields to the numbers, bands and lines of a contour plot.

mod areas;
mod bands;
mod color_map;
mod formula;
mod histogram;
mod measure;
mod quantity;
mod sites;
mod spacing;
mod values;

pub use areas::{BandAreas, band_areas};
pub use bands::{Bands, Class, MAX_BANDS};
pub use color_map::{ColorMap, Rgb8, band_positions, blend_along};
pub use formula::{Formula, suggestion};
pub use histogram::Histogram;
pub use measure::Measure;
pub use quantity::Quantity;
pub use spacing::{Spacing, band_edges};
pub use values::{Extreme, Scalars, Site};
