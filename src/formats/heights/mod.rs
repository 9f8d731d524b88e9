//! Height grids and tables.

mod cell;
mod cloud;
mod column;
mod esri;
mod geotiff;
mod grid;
mod layout;
mod matrix;
mod points;
mod relief;
mod scattered;
mod sort;
mod srtm;
mod table;
#[cfg(test)]
mod tests;
mod tiles;
mod voids;

pub use column::read_column;
pub use geotiff::{is_height_tiff, read_values};
use grid::Grid;
pub use relief::suggested_exaggeration;
use table::Table;
pub use tiles::{group_tiles, read_tiles};

use super::images::georeference::crs_beside;
use super::{Format, ReadContext, Source};
use crate::base::Result;
use crate::data::{Model, Warning};

pub const FORMATS: &[Format] = &[
    Format { extensions: &["asc"], read: read_text },
    Format { extensions: &["csv", "tsv", "txt", "xyz", "pts"], read: read_text },
    Format {
        extensions: &["tif", "tiff", "cog"],
        read: |source, context| geotiff::read(source, context)?.into_model(context),
    },
    Format { extensions: &["hgt"], read: |source, context| srtm::read(source, context)?.into_model(context) },
];

/// Text goes by its content, since ArcGIS saves grids as .txt and scanners save tables as .asc.
fn read_text(source: &Source, context: &ReadContext) -> Result<Model> {
    let bytes = source.read_all_unless_cancelled(&context.progress)?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    if esri::is_grid(text.as_bytes()) {
        let grid = esri::read(text.as_bytes(), source, context)?;
        drop(bytes);
        return grid.into_model(context);
    }
    let table = Table::parse(text.as_bytes(), &context.progress)?;
    drop(bytes);
    let mut warnings = table.warnings.clone();
    let crs = crs_beside(source.path(), context).map_err(|error| warnings.push(Warning::new(error.to_string())));
    let crs = crs.unwrap_or_default();
    let is_list_file = ["xyz", "pts"].contains(&super::extension(source.path()).as_str());
    let mut model = match points::Roles::of(&table, is_list_file, context.table) {
        Some(roles) => points::read(&table, roles, crs, context)?,
        None => Grid { crs, ..matrix::read(table, &mut warnings)? }.into_model(context)?,
    };
    model.warnings.append(&mut warnings);
    Ok(model)
}

/// Cuts text into runs for parallel work, each ending just after a byte that `is_break`. They come with their offsets.
fn runs(text: &[u8], start: usize, is_break: impl Fn(u8) -> bool) -> Vec<(usize, &[u8])> {
    const RUN: usize = 1 << 20;
    let (mut runs, mut rest) = (Vec::new(), &text[start..]);
    while !rest.is_empty() {
        let past_run = rest.get(RUN..).and_then(|tail| tail.iter().position(|&byte| is_break(byte)));
        let (run, after) = rest.split_at(past_run.map_or(rest.len(), |extra| RUN + extra + 1));
        runs.push((text.len() - rest.len(), run));
        rest = after;
    }
    runs
}
