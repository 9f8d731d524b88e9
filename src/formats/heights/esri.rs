//! ESRI's ASCII grid: a header of keys and numbers, then the rows from north to south.

use std::collections::HashMap;

use glam::{DAffine2, DVec2};
use rayon::prelude::*;

use super::grid::{Grid, NO_DATA_MAGNITUDE, check_size};
use super::voids::mask_voids;
use crate::base::number_text::with_decimal_points;
use crate::base::{Error, Progress, Result};
use crate::formats::text::{Scanner, quoted};

/// GDAL writes `dx` and `dy` for cells that are not square.
const KEYS: [&str; 11] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
    "nodata",
];
const MAX_TITLE_LINES: usize = 20;

/// `None` if the text is not such a grid.
pub fn read(text: &[u8], progress: &Progress) -> Result<Option<Grid>> {
    let Some(start) = header_start(text) else { return Ok(None) };
    // ArcGIS writes decimal commas where the system's language has them.
    let text = with_decimal_points(text);
    let mut scanner = Scanner::new(&text);
    scanner.bytes(start);
    let header = read_header(&mut scanner)?;
    let get = |key: &str| header.get(key).copied();
    let need = |key: &str| get(key).ok_or_else(|| scanner.fault(format!("the header ends without {key}")));
    let (columns, rows) = (need("ncols")? as usize, need("nrows")? as usize);
    let size =
        DVec2::new(get("dx").map_or_else(|| need("cellsize"), Ok)?, get("dy").map_or_else(|| need("cellsize"), Ok)?);
    let center = |center, corner, size: f64| get(center).map_or_else(|| need(corner).map(|edge| edge + size / 2.0), Ok);
    let south_west = DVec2::new(center("xllcenter", "xllcorner", size.x)?, center("yllcenter", "yllcorner", size.y)?);
    check_size(columns, rows)?;

    let no_data = get("nodata_value").or(get("nodata")).unwrap_or(-9999.0);
    let mut heights = read_heights(&text, scanner.offset(), no_data, progress)?;
    if heights.len() != columns * rows {
        let cause = format!("there are {} heights, but the header says {columns} by {rows}", heights.len());
        return Err(Error::in_text(&text, text.trim_ascii_end().len(), cause));
    }
    let north_west = south_west + DVec2::Y * size * (rows - 1) as f64;
    let map_from_grid = DAffine2::from_scale_angle_translation(size.with_y(-size.y), 0.0, north_west);
    let warnings = mask_voids(&mut heights).into_iter().collect();
    Ok(Some(Grid { warnings, ..Grid::raster(columns, heights.into(), map_from_grid) }))
}

fn key_at(scanner: &mut Scanner) -> Option<&'static str> {
    let word = scanner.word()?;
    KEYS.into_iter().find(|key| key.as_bytes().eq_ignore_ascii_case(word))
}

fn header_start(text: &[u8]) -> Option<usize> {
    let mut scanner = Scanner::new(text);
    for _ in 0..MAX_TITLE_LINES {
        scanner.at_end();
        let start = scanner.offset();
        // A table's columns may well be called dx and dy.
        if key_at(&mut Scanner::new(scanner.line()))
            .is_some_and(|key| !key.starts_with(['d']) && !key.starts_with("no"))
        {
            return Some(start);
        }
    }
    None
}

fn read_header(scanner: &mut Scanner) -> Result<HashMap<&'static str, f64>> {
    let mut header = HashMap::new();
    loop {
        let mut ahead = *scanner;
        let Some(key) = key_at(&mut ahead) else { return Ok(header) };
        *scanner = ahead;
        let (wanted, is_sound): (_, fn(f64) -> bool) = match key {
            "ncols" | "nrows" => ("a whole number", |value| value >= 0.0 && value.fract() == 0.0),
            "cellsize" | "dx" | "dy" => ("a positive number", |value| value > 0.0 && value.is_finite()),
            "nodata_value" | "nodata" => ("a number", |_| true),
            _ => ("a finite number", f64::is_finite),
        };
        let value = if ahead.at_line_end() { None } else { ahead.real().filter(|&value| is_sound(value)) };
        let value = value.ok_or_else(|| scanner.expected(format!("{wanted} for {key}")))?;
        if header.insert(key, value).is_some() {
            return Err(scanner.fault(format!("{key} is given twice")));
        }
        *scanner = ahead;
    }
}

fn read_heights(text: &[u8], start: usize, no_data: f64, progress: &Progress) -> Result<Vec<f64>> {
    // The header and the body may spell one f32 to different lengths.
    let is_no_data = |height: f64| height as f32 == no_data as f32 || height.abs() >= NO_DATA_MAGNITUDE;
    let read_run = |(offset, run): (usize, &[u8])| {
        progress.report(progress.fraction() + 0.6 * run.len() as f32 / text.len() as f32)?;
        let (mut scanner, mut heights) = (Scanner::new(run), Vec::new());
        while !scanner.at_end() {
            let at = scanner.offset();
            let Some(height) = scanner.real().filter(|&height| !height.is_infinite() || height == no_data) else {
                let word = quoted(Scanner::new(&run[at..]).word().unwrap_or_default());
                return Err(Error::in_text(text, offset + at, format!("expected a height, found {word}")));
            };
            heights.push(if is_no_data(height) { f64::NAN } else { height });
        }
        Ok(heights)
    };
    let runs: Vec<_> = super::runs(text, start, |byte| byte <= b' ').into_par_iter().map(read_run).collect();
    Ok(runs.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
}
