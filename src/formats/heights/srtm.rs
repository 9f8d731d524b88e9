//! SRTM's `.hgt`: a square degree of big-endian 16-bit heights, named after its south-west corner.

use glam::{DAffine2, DVec2};
use rayon::prelude::*;

use super::grid::{Footprint, Grid};
use crate::base::{CHUNK, Error, Result};
use crate::data::Crs;
use crate::formats::{ReadContext, Source};

const VOID: i16 = -32768;

/// The outer rows and columns lie on whole degrees, and neighbouring tiles repeat them.
pub fn footprint(source: &Source) -> Result<Footprint> {
    let name = source.path().file_name().unwrap_or_default().to_string_lossy().to_ascii_uppercase();
    let south_west = (0..name.len()).find_map(|start| corner(name.get(start..start + 7)?));
    let south_west = south_west.ok_or("the name must give the tile's south-west corner, as N46E007.hgt does")?;
    let count = (source.len() / 2) as usize;
    let size = match count.isqrt() {
        side if (2 * side * side) as u64 == source.len() => [side; 2],
        // Far from the equator, some tiles have half as many columns.
        _ if source.len() == 2 * 1801 * 3601 => [1801, 3601],
        _ => return Err(Error::new(format!("{} bytes are no square of 16-bit heights", source.len()))),
    };
    let cell = DVec2::new(1.0, -1.0) / DVec2::from(size.map(|count| count as f64 - 1.0));
    Footprint::new(
        size,
        DAffine2::from_scale_angle_translation(cell, 0.0, south_west + DVec2::Y),
        Ok(Some(Crs::wgs84())),
    )
}

/// The longitude and latitude of a name such as `S04W073`.
fn corner(name: &str) -> Option<DVec2> {
    let angle = |text: &str, signs: [char; 2]| {
        let digits = text.strip_prefix(signs).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?;
        Some(digits.parse::<f64>().ok()? * if text.starts_with(signs[0]) { 1.0 } else { -1.0 })
    };
    let (latitude, longitude) = name.split_at_checked(3)?;
    Some(DVec2::new(angle(longitude, ['E', 'W'])?, angle(latitude, ['N', 'S'])?))
}

pub fn read(source: &Source, context: &ReadContext) -> Result<Grid> {
    let (footprint, bytes) = (footprint(source)?, source.read_all_unless_cancelled(&context.progress)?);
    let samples = bytes.as_chunks().0.par_iter().with_min_len(CHUNK).map(|&sample| i16::from_be_bytes(sample));
    let heights: Vec<f32> = samples.map(|sample| if sample == VOID { f32::NAN } else { sample.into() }).collect();
    if heights.len() != footprint.size[0] * footprint.size[1] {
        return Err(Error::new("the file changed while it was read"));
    }
    Ok(Grid::raster(footprint, heights.into()))
}
