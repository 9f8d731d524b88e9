//! ESRI's ASCII grid: a header of keys and numbers, then the rows from north to south.

use std::collections::HashMap;

use glam::{DAffine2, DVec2};
use rayon::prelude::*;

use super::grid::{Footprint, Grid, NO_DATA_MAGNITUDE};
use super::voids::mask_voids;
use crate::base::number_text::with_decimal_points;
use crate::base::{Error, Progress, Result};
use crate::formats::images::georeference::crs_beside;
use crate::formats::text::{Scanner, quoted};
use crate::formats::{ReadContext, Source};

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
/// A header is far shorter than this.
const HEADER_BYTES: u64 = 1 << 14;

struct Header {
    footprint: Footprint,
    no_data: f64,
    /// The offset of the first height.
    end: usize,
}

pub fn is_grid(text: &[u8]) -> bool {
    header_start(text).is_some()
}

pub fn footprint(source: &Source, context: &ReadContext) -> Result<Footprint> {
    let bytes = source.read_range(0, source.len().min(HEADER_BYTES))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    Ok(Header::read(&with_decimal_points(text.as_bytes()), source, context)?.footprint)
}

/// `text` is all of `source`, in UTF-8.
pub fn read(text: &[u8], source: &Source, context: &ReadContext) -> Result<Grid> {
    // ArcGIS writes decimal commas where the system's language has them.
    let text = with_decimal_points(text);
    let Header { mut footprint, no_data, end } = Header::read(&text, source, context)?;
    let (mut heights, [columns, rows]) = (read_heights(&text, end, no_data, &context.progress)?, footprint.size);
    if heights.len() != columns * rows {
        let cause = format!("there are {} heights, but the header says {columns} by {rows}", heights.len());
        return Err(Error::in_text(&text, text.trim_ascii_end().len(), cause));
    }
    footprint.warnings.extend(mask_voids(&mut heights));
    Ok(Grid::raster(footprint, heights.into()))
}

impl Header {
    fn read(text: &[u8], source: &Source, context: &ReadContext) -> Result<Self> {
        let mut scanner = Scanner::new(text);
        scanner.bytes(header_start(text).ok_or("it is not an ESRI grid")?);
        let header = read_header(&mut scanner)?;
        let get = |key: &str| header.get(key).copied();
        let need = |key: &str| get(key).ok_or_else(|| scanner.fault(format!("the header ends without {key}")));
        let (columns, rows) = (need("ncols")? as usize, need("nrows")? as usize);
        let side = |key: &str| get(key).map_or_else(|| need("cellsize"), Ok);
        let size = DVec2::new(side("dx")?, side("dy")?);
        let center =
            |center, corner, size: f64| get(center).map_or_else(|| need(corner).map(|edge| edge + size / 2.0), Ok);
        let south_west =
            DVec2::new(center("xllcenter", "xllcorner", size.x)?, center("yllcenter", "yllcorner", size.y)?);
        let north_west = south_west + DVec2::Y * size * (rows as f64 - 1.0);
        let map_from_grid = DAffine2::from_scale_angle_translation(size.with_y(-size.y), 0.0, north_west);
        Ok(Self {
            footprint: Footprint::new([columns, rows], map_from_grid, crs_beside(source.path(), context))?,
            no_data: get("nodata_value").or(get("nodata")).unwrap_or(-9999.0),
            end: scanner.offset(),
        })
    }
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
