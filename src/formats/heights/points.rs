//! A table with one point in each row.

use glam::DVec2;
use rustc_hash::FxHashSet;

use super::cell::Cell;
use super::grid::with_slant;
use super::layout::stem;
use super::table::{Table, counts_up};
use super::voids::mask_voids;
use super::{cloud, scattered};
use crate::base::{Error, Result, mix_bits};
use crate::data::{Crs, Field, Location, Model, ModelKind, Numbers, Warning};
use crate::formats::{ReadContext, TableAs};

/// For each axis, the names that mean it, in order of preference.
const X_NAMES: [&str; 7] = ["x", "easting", "east", "lon", "long", "longitude", "lng"];
const Y_NAMES: [&str; 5] = ["y", "northing", "north", "lat", "latitude"];
const Z_NAMES: [&str; 7] = ["z", "height", "elevation", "elev", "altitude", "alt", "h"];
/// A table without names that is this narrow and much longer lists points, and is no grid.
const MAX_POINT_COLUMNS: usize = 10;

/// Which columns hold what.
pub struct Roles {
    axes: [usize; 3],
    extras: Vec<usize>,
    is_guess: bool,
}

impl Roles {
    /// `None` if the table does not list points.
    pub fn of(table: &Table, is_xyz_file: bool, wanted: TableAs) -> Option<Self> {
        let columns = &table.columns;
        let mut numeric: Vec<usize> = (0..columns.len()).filter(|&column| columns[column].is_numeric()).collect();
        let named = |names: &[&str], axis| names.iter().find_map(|name| column_named(table, name, axis));
        let (x, y, z) = (named(&X_NAMES, 0), named(&Y_NAMES, 1), named(&Z_NAMES, 2));
        let is_index = |first: usize| columns[first].name.is_empty() && counts_up(&table.column(first));
        let has_index = numeric.len() > 3 && is_index(numeric[0]);
        numeric.drain(..usize::from(has_index));
        numeric.retain(|&column| !columns[column].is_id());

        let is_guess = x.is_none() || y.is_none();
        if is_guess {
            let is_narrow = (3..=MAX_POINT_COLUMNS).contains(&numeric.len());
            let is_tall = is_narrow && table.row_count() > 4 * numeric.len();
            let has_axes = !table.has_header
                && table.values.first().is_some_and(|corner| corner.is_nan())
                && columns[0].numbers + 1 == table.row_count();
            let is_list = is_xyz_file
                || numeric.len() == 3
                || is_narrow && wanted == TableAs::Points
                || if table.has_header { !has_serial_names(table, &numeric) } else { is_tall }
                || is_narrow && has_unlike_columns(table, &numeric);
            if numeric.len() < 3 || !is_list || (has_axes && !is_xyz_file && !is_tall) {
                return None;
            }
        }
        numeric.retain(|&column| ![x, y, z].contains(&Some(column)));
        let mut take = |after: usize| {
            let next = numeric.iter().position(|&column| column >= after).unwrap_or(0);
            (next < numeric.len()).then(|| numeric.remove(next))
        };
        let (x, y) = (x.or_else(|| take(0))?, y.or_else(|| take(0))?);
        let z = z.or_else(|| take(x.max(y)))?;
        Some(Self { axes: [x, y, z], is_guess, extras: numeric })
    }
}

/// Exact names come before those with a unit, or a prefix as in ParaView's `Points:0` and ArcGIS's `POINT_X`.
fn column_named(table: &Table, name: &str, axis: usize) -> Option<usize> {
    let find =
        |matches: &dyn Fn(&str) -> bool| table.columns.iter().position(|column| matches(&column.name.to_lowercase()));
    let is_prefixed = |text: &str| {
        let rest =
            ["points", "point", "position", "pos", "coord", "utm"].iter().find_map(|prefix| text.strip_prefix(prefix));
        rest.is_some_and(|rest| stem(rest) == name || (text.starts_with("points") && stem(rest) == axis.to_string()))
    };
    find(&|text| text == name).or_else(|| find(&|text| stem(text) == name)).or_else(|| find(&is_prefixed))
}

/// Whether the columns are named alike, as V1, V2, V3 or A, B, C are.
fn has_serial_names(table: &Table, columns: &[usize]) -> bool {
    let letters = |&column: &usize| -> String {
        let name = &table.columns[column].name;
        let is_plain = Cell::parse_either(name.as_bytes()).is_number() || name.chars().count() == 1;
        name.chars().filter(|c| c.is_alphabetic() && !is_plain).collect()
    };
    let Some((_, others)) = columns.split_first() else { return false };
    columns.len() > 2 * MAX_POINT_COLUMNS || others.windows(2).all(|pair| letters(&pair[0]) == letters(&pair[1]))
}

/// Whether the first columns hold different things, as x, y and z do. Those of a grid are like their neighbours.
fn has_unlike_columns(table: &Table, numeric: &[usize]) -> bool {
    let rows = table.row_count();
    let columns: Vec<Vec<f64>> = numeric.iter().take(4).map(|&column| table.column(column)).collect();
    let count_distinct = |of: &[Vec<f64>]| {
        let key = |row: usize| of.iter().fold(0, |key, column| mix_bits(key ^ column[row].to_bits()));
        (0..rows).map(key).collect::<FxHashSet<_>>().len()
    };
    if rows < numeric.len()
        || columns[..3].iter().flatten().any(|value| value.is_nan())
        || count_distinct(&columns[..2]) < rows
    {
        return false;
    }
    let stops = [count_distinct(&columns[..1]), count_distinct(&columns[1..2])];
    if stops.contains(&1) {
        return false;
    }
    let means: Vec<f64> = columns.iter().map(|column| column.iter().sum::<f64>() / rows as f64).collect();
    let covariance = |a: usize, b: usize| {
        columns[a].iter().zip(&columns[b]).map(|(p, q)| (p - means[a]) * (q - means[b])).sum::<f64>() / rows as f64
    };
    let spread = |column: usize| covariance(column, column).sqrt();
    let steps: Vec<f64> = means.array_windows().map(|[a, b]| b - a).collect();
    // The columns of a steep ramp are far apart too, but each by about as much as the last.
    let is_ramp = steps.array_windows().all(|[a, b]| (0.25..=4.0).contains(&(a / b)));
    let is_far_apart = |k: usize| steps[k].abs() > 10.0 * (spread(k) + spread(k + 1));
    let is_unrelated = |k: usize| covariance(k, k + 1).abs() < 0.7 * spread(k) * spread(k + 1);
    let lists_lattice = stops[0] * stops[1] == rows;
    lists_lattice
        || !is_ramp && (0..steps.len()).any(is_far_apart)
        || rows >= 2 * numeric.len() && (0..2).all(is_unrelated)
}

/// A surface if the table is a height field, and otherwise a cloud, unless the context asks for either.
pub fn read(table: &Table, mut roles: Roles, crs: Option<Crs>, context: &ReadContext) -> Result<Model> {
    let ([x, y, z], progress) = (roles.axes, &context.progress);
    table.columns[x].require_no_gaps("a number for x")?;
    table.columns[y].require_no_gaps("a number for y")?;
    table.columns[z].require_numbers()?;
    let mut heights = table.column(z);
    let mut warnings: Vec<_> = mask_voids(&mut heights).into_iter().collect();
    progress.check()?;
    let places: Vec<_> = table.values.chunks_exact(table.columns.len()).map(|row| DVec2::new(row[x], row[y])).collect();
    let heights = Numbers::from(heights);
    let is_on_earth = |place: &DVec2| place.x.abs() <= 360.0 && place.y.abs() <= 90.0;
    let has_latitudes = || stem(&table.columns[y].name).starts_with("lat") && places.iter().all(is_on_earth);
    let crs = crs.or_else(|| has_latitudes().then(Crs::wgs84));
    let is_in_degrees = crs.as_ref().is_some_and(Crs::is_geographic);
    let wants_surface = match context.table {
        TableAs::Automatic => cloud::is_height_field(&places, &heights, is_in_degrees),
        wanted => wanted == TableAs::Heights,
    };
    let surface = if wants_surface { scattered::surface(&places, &heights, progress)? } else { None };
    let mut model = match surface {
        Some(model) => model,
        None if context.table == TableAs::Heights => {
            return Err(Error::new("the points make no surface; it takes three with heights that are not in one line"));
        }
        None => cloud::read(table, &places, &heights, &mut roles.extras, progress)?,
    };

    if roles.is_guess && !roles.extras.is_empty() {
        let [x, y, z] = roles.axes.map(|column| table.name(column));
        warnings
            .push(Warning::new(format!("no columns are named x and y, so {x}, {y} and {z} were taken as x, y and z")));
    }
    let is_spoilt = |&column: &usize| table.columns[column].numbers > 0 && !table.columns[column].is_numeric();
    let spoilt = (0..table.columns.len()).filter(is_spoilt).map(|column| table.name(column));
    warnings.extend(spoilt.map(|name| Warning::new(format!("{name} is mostly text, and was left out"))));
    warnings.append(&mut model.warnings);
    for &column in &roles.extras {
        progress.check()?;
        let mut name = table.name(column);
        if let Err(fault) = table.columns[column].require_numbers() {
            warnings.push(Warning::new(format!("{fault}; such cells of {name} count as missing")));
        }
        if name == "height" || table.columns[..column].iter().any(|other| other.name == name) {
            name = format!("{name} (column {})", column + 1);
        }
        model.fields.push(Field::new(name, Location::Point, 1, table.column(column)));
    }
    let model = Model { crs, warnings, ..model };
    Ok(if model.kind == ModelKind::Heights { with_slant(model) } else { model })
}
