//! True numbers from the inside of a result: values at points, and integrals over cells and extracts.

mod figures;
mod geometry;
mod sample;
mod terrain;

pub use figures::{Figures, Measured, of_model, of_set, total_volume};
pub use geometry::{Fit, of_geometry};
pub use sample::{Sampler, evenly_spaced};
pub use terrain::Size;

pub use super::profile::{Surface, line_profile};
