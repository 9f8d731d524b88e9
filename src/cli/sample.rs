//! `drape sample`: the contoured value at a point, along a line, or over time.

use std::path::{Path, PathBuf};

use glam::DVec3;
use serde::Serialize;

use super::load::{Loaded, Settings};
use super::{Failure, output};
use crate::analysis::volume::evenly_spaced;
use crate::base::{Error, Progress, Result, format_value};
use crate::data::Transformer;
use crate::image_cache::Purpose;
use crate::workspace::Item;
use crate::workspace::extracts::{Place, Sample, history, samples};

/// Degrees are printed to a millimetre, which hides the round-off of converting them there and back.
const DEGREE_PARTS: f64 = 1e8;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("start").required(true), group = clap::ArgGroup::new("end"))]
pub struct Arguments {
    /// A result, grid, mesh or scene file. In a scene, the first contoured object is sampled
    input: PathBuf,
    /// The point, in the file's undeformed coordinates
    #[arg(long, value_name = "X,Y,Z", group = "start", allow_hyphen_values = true, value_parser = parse_position)]
    at: Option<DVec3>,
    /// A node's label, in place of --at
    #[arg(long, value_name = "LABEL", group = "start", allow_negative_numbers = true)]
    node: Option<i64>,
    /// The other end of a straight line
    #[arg(long, value_name = "X,Y,Z", group = "end", allow_hyphen_values = true, value_parser = parse_position)]
    to: Option<DVec3>,
    /// A node's label, in place of --to
    #[arg(long, value_name = "LABEL", group = "end", allow_negative_numbers = true)]
    to_node: Option<i64>,
    /// How many points the line has, both ends included
    #[arg(long, value_name = "N", default_value_t = 101, requires = "end", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// Sample every step
    #[arg(long)]
    all_steps: bool,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    settings: Settings,
}

#[derive(clap::Args)]
pub struct Format {
    /// Print JSON
    #[arg(long, conflicts_with = "csv")]
    pub json: bool,
    /// Print CSV
    #[arg(long)]
    pub csv: bool,
}

/// A missing z is 0, which suits a 2D result.
fn parse_position(text: &str) -> Result<DVec3> {
    let words = text.trim().trim_matches(['[', ']', '(', ')']).split(',');
    let numbers: Option<Vec<f64>> =
        words.map(|word| word.trim().parse().ok().filter(|it: &f64| it.is_finite())).collect();
    match numbers.as_deref() {
        Some(&[x, y, z]) => Ok(DVec3::new(x, y, z)),
        Some(&[x, y]) => Ok(DVec3::new(x, y, 0.0)),
        _ => Err("expected three numbers, as in 0.5,-1,2e-3".into()),
    }
}

#[derive(Serialize)]
struct Report {
    quantity: Option<String>,
    samples: Vec<Sample>,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let Arguments { input, at, node, to, to_node, count, format, .. } = arguments;
    let Loaded { stage, .. } =
        Loaded::from(std::slice::from_ref(input), &arguments.settings.assignments, None, Purpose::OneShot)?;
    let item = contoured(&stage.main_pane().items).ok_or_else(|| nothing_contoured(input))?;
    let (content, progress) = (&item.content, Progress::default());
    // A terrain that is drawn in metres is sampled in the degrees that its file has.
    let systems = content.source.file_crs.as_ref().zip(content.source.model.crs.as_ref());
    let to_metres = systems.map(|(in_file, drawn)| in_file.to(drawn));
    let convert = |transformer: Option<&Transformer>, at: DVec3| {
        transformer.and_then(|it| it.apply(at.truncate())).map_or(at, |place| place.extend(at.z))
    };
    let place = |position: &Option<DVec3>, label: &Option<i64>| {
        position.map(|at| Place::At(convert(to_metres.as_ref(), at))).or(label.map(Place::Node))
    };
    let mut places: Vec<_> = place(at, node).into_iter().collect();
    if let (Some(&start), Some(end)) = (places.first(), place(to, to_node)) {
        let [from, to] =
            [start, end].map(|end| end.position(&content.source.model).map_err(|error| error.in_file(input)));
        places = evenly_spaced(from?, to?, *count as usize).into_iter().map(Place::At).collect();
    }
    let found = match arguments.all_steps {
        true => history(content, &places, &progress).map(|steps| steps.concat()),
        false => samples(content, &places, &progress),
    };
    let mut samples = found.map_err(|error| error.in_file(input))?;
    if let Some(to_degrees) = to_metres.filter(|it| !it.is_identity()).map(|it| it.inverse()) {
        for Sample { position, .. } in &mut samples {
            let place = convert(Some(&to_degrees), *position).truncate();
            *position = ((place * DEGREE_PARTS).round() / DEGREE_PARTS).extend(position.z);
        }
    }
    if format.json {
        let quantity = content.scalars.as_ref().map(|scalars| scalars.title.clone());
        return output::print(&Report { quantity, samples }, true);
    }
    let number = |value: Option<f64>| number_text(value, format.csv);
    let row = |&Sample { position, time, value }: &Sample| {
        [Some(position.x), Some(position.y), Some(position.z), time, value].map(number).to_vec()
    };
    print_table(&["x", "y", "z", "time", "value"], samples.iter().map(row).collect(), format.csv)
}

/// The first item that has a contoured value.
pub fn contoured(items: &[Item]) -> Option<&Item> {
    items.iter().find(|item| item.content.scalars.is_some())
}

fn nothing_contoured(input: &Path) -> String {
    format!("{}: nothing in it is contoured; choose a field, as in --set objects.0.contour.field=z", input.display())
}

/// CSV has every digit, and leaves a missing number's cell empty.
pub fn number_text(value: Option<f64>, is_csv: bool) -> String {
    match value {
        Some(value) if is_csv => format!("{value:?}"),
        Some(value) => format_value(value),
        None => if is_csv { "" } else { "-" }.into(),
    }
}

/// Prints CSV, or aligned columns for people.
pub fn print_table(headings: &[&str], mut rows: Vec<Vec<String>>, is_csv: bool) -> Result<(), Failure> {
    rows.insert(0, headings.iter().map(|&heading| heading.to_owned()).collect());
    if is_csv {
        let mut writer = csv::Writer::from_writer(Vec::new());
        rows.iter().try_for_each(|row| writer.write_record(row)).map_err(Error::new)?;
        return output::write(&writer.into_inner().map_err(Error::new)?);
    }
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..headings.len()).map(width).collect();
    let line = |row: &Vec<String>| {
        row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:>width$}")).collect::<Vec<_>>().join("  ") + "\n"
    };
    output::write(rows.iter().map(line).collect::<String>().as_bytes())
}
