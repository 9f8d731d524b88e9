//! From fields to the numbers, bands and lines of a contour plot.

mod areas;
mod bands;
mod color_map;
mod formula;
mod histogram;
mod isolines;
mod labels;
mod measure;
mod number_list;
mod profile;
mod quantity;
mod sites;
mod spacing;
#[cfg(test)]
mod tests;
mod values;

pub use areas::{BandAreas, band_areas, band_polygons};
pub use bands::{Bands, Class, MAX_BANDS};
pub use color_map::{ColorMap, Rgb8, band_positions, blend_along};
pub use formula::{Formula, suggestion};
pub use histogram::Histogram;
pub use isolines::isolines;
pub use labels::{NumberFormat, edge_labels, format_value, to_digits};
pub use measure::Measure;
pub use number_list::parse_edges;
pub use profile::{LinePoint, values_along_line};
pub use quantity::Quantity;
pub use spacing::{Spacing, band_edges};
pub use values::{Extreme, Scalars, Site};
