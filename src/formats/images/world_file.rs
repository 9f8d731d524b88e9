//! ESRI's world files, which place a raster on a map.

use std::path::{Path, PathBuf};

use glam::DAffine2;

use crate::base::number_text::with_decimal_points;
use crate::base::{Error, Result};
use crate::formats::side_files::SideFiles;
use crate::formats::text::Scanner;
use crate::formats::{ReadContext, extension};

/// Six numbers need far less.
const MAX_BYTES: u64 = 4096;

/// The world file of a raster: for `a.tif`, `a.tfw`, `a.tifw` or `a.wld` beside it, in any letter case.
pub fn find(raster: &Path) -> Option<PathBuf> {
    let own = extension(raster);
    let short = format!("{}{}w", own.chars().next()?, own.chars().last()?);
    let context = ReadContext::default();
    let mut files = SideFiles::new(raster, &context);
    let find = |extension: &str| files.beside(raster.with_extension(extension).file_name()?);
    [&short, &format!("{own}w"), "wld"].into_iter().find_map(find)
}

/// Takes a column and row, which are whole at the centres of pixels, to map coordinates.
pub fn read(path: &Path, context: &ReadContext) -> Result<DAffine2> {
    let source = context.open(path)?;
    let parse = || -> Result<_, Error> {
        let bytes = source.read_range(0, source.len().min(MAX_BYTES))?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let text = with_decimal_points(text.as_bytes());
        let (mut scanner, mut numbers) = (Scanner::new(&text), [0.0; 6]);
        for number in &mut numbers {
            *number = scanner.real().ok_or_else(|| scanner.expected("a world file's six numbers"))?;
        }
        Ok(DAffine2::from_cols_array(&numbers))
    };
    parse().map_err(|fault| fault.in_file(path))
}
