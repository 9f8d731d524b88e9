//! The values that stand for no data where a file does not declare them.

use rayon::prelude::*;

use super::grid::NO_DATA_MAGNITUDE;
use crate::base::{CHUNK, format_value};
use crate::data::Warning;

/// SRTM writes -32768, and other models -32767. The rest are customs of GIS programs.
const STAND_INS: [f64; 4] = [-9999.0, -99999.0, -32767.0, -32768.0];

/// Makes holes of such heights, and says so. One is a real depth if other heights are nearly as deep.
pub fn mask_voids<T: Copy + Into<f64> + From<f32> + Send + Sync>(heights: &mut [T]) -> Option<Warning> {
    let values = || heights.par_iter().with_min_len(CHUNK).map(|&height| -> f64 { height.into() });
    let is_huge = |height: f64| height.abs() >= NO_DATA_MAGNITUDE;
    let is_stand_in = |height: f64| is_huge(height) || STAND_INS.contains(&height);
    // Going through a whole chunk without a branch lets the compiler use vector instructions.
    let is_extreme = |&height: &T| (height.into() <= STAND_INS[0]) | (height.into() >= NO_DATA_MAGNITUDE);
    if !heights.par_chunks(CHUNK).any(|chunk| chunk.iter().fold(false, |any, height| any | is_extreme(height))) {
        return None;
    }
    let deepest = values().filter(|&height| !is_stand_in(height)).reduce(|| 0.0, f64::min);
    let is_void = |height: f64| is_huge(height) || is_stand_in(height) && deepest > 0.9 * height;
    let example = values().find_first(|&height| is_void(height))?;
    heights.par_iter_mut().filter(|height| is_void((**height).into())).for_each(|height| *height = f32::NAN.into());
    Some(Warning::new(format!("heights of {} were taken to mean no data", format_value(example))))
}
