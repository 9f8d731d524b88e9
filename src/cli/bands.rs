//! `drape bands`: the area in each band of a contour plot.

use std::path::PathBuf;

use super::load::{Loaded, Settings, Size};
use super::{Failure, output};
use crate::export::band_table::BandTable;
use crate::image_cache::Purpose;
use crate::workspace::Sight;

#[derive(clap::Args)]
pub struct Arguments {
    /// A result, grid, mesh or scene file. In a scene, the first contoured object is measured
    input: PathBuf,
    /// Print JSON
    #[arg(long, conflicts_with = "csv")]
    json: bool,
    /// Print CSV
    #[arg(long)]
    csv: bool,
    #[command(flatten)]
    size: Size,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let stage =
        Loaded::from(std::slice::from_ref(&arguments.input), &arguments.settings.assignments, None, Purpose::OneShot)?
            .stage;
    let sight = Sight::of(&stage, arguments.size.pixels);
    let table = stage.main_pane().items.iter().find_map(|item| BandTable::of(item, Some(&sight))).ok_or_else(|| {
        format!(
            "{}: nothing in it is contoured; choose a field, as in --set objects.0.contour.field=z",
            arguments.input.display()
        )
    })?;
    match (arguments.json, arguments.csv) {
        (true, _) => output::print(&table, true),
        (_, true) => output::write(table.csv().as_bytes()),
        _ => output::write(table.to_string().as_bytes()),
    }
}
