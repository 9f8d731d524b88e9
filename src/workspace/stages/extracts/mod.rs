//! Slices, isosurfaces, streamlines and arrows, as models that are then shaped and coloured like the skin.

mod make;
mod measurement;
mod samples;
mod tasks;

pub use make::{Extracted, Inputs, extract};
pub use measurement::{Measurement, Region, figures};
pub use samples::{Place, Sample, history, samples};
pub use tasks::missed;
