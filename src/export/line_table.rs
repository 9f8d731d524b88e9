//! The values along a plotted line.

use super::band_table::spreadsheet_text;
use crate::figure::{profile, title_of};
use crate::workspace::Item;

/// A row for each point at which the item's line crosses an edge, with every digit, and how many those are.
/// `run` goes up after each hole or missing value. It takes a pass over the whole surface.
pub fn csv(item: &Item) -> Option<(String, usize)> {
    let runs = profile(&(item.main.values.clone()?, item.line_plot?))?.runs;
    let points = || (1..).zip(&runs).flat_map(|(number, run): (usize, _)| run.iter().map(move |point| (number, point)));
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["distance", &spreadsheet_text(&title_of(item)?), "x", "y", "z", "run"]).ok()?;
    for (run, point) in points() {
        writer.serialize((point.distance, point.value, point.position.to_array(), run)).ok()?;
    }
    Some((String::from_utf8(writer.into_inner().ok()?).ok()?, points().count()))
}
