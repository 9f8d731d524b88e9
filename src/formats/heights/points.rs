//! A table with one point in each row.

use glam::DVec2;
use rayon::prelude::*;
use spade::{DelaunayTriangulation, HasPosition, Point2, Triangulation};

use super::cell::Cell;
use super::grid::{degrees_warning, height_model, lattice_triangles, vertices};
use super::layout::stem;
use super::table::{Table, counts_up, mask_no_data};
use crate::base::{Error, Progress, Result};
use crate::data::{Field, Location, Mesh, Model, Numbers, Warning};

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
    pub fn of(table: &Table, is_xyz_file: bool) -> Option<Self> {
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
            let is_tall = numeric.len() <= MAX_POINT_COLUMNS && table.row_count() > 4 * numeric.len();
            let has_axes = !table.has_header
                && table.values.first().is_some_and(|corner| corner.is_nan())
                && columns[0].numbers + 1 == table.row_count();
            let is_list = is_xyz_file
                || numeric.len() == 3
                || if table.has_header { !has_serial_names(table, &numeric) } else { is_tall };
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
        Some(Self { axes: [x, y, z], is_guess: is_guess && !numeric.is_empty(), extras: numeric })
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

/// Each row becomes a vertex, in order, so that more columns can be attached later.
pub fn read(table: &Table, roles: &Roles, progress: &Progress) -> Result<Model> {
    let [x, y, z] = roles.axes;
    table.columns[x].require_no_gaps("a number for x")?;
    table.columns[y].require_no_gaps("a number for y")?;
    table.columns[z].require_numbers()?;
    let [xs, ys, mut heights] = roles.axes.map(|column| table.column(column));
    let mut warnings: Vec<_> = mask_no_data(&mut heights).into_iter().collect();
    if roles.is_guess {
        let [x, y, z] = roles.axes.map(|column| table.name(column));
        warnings
            .push(Warning::new(format!("no columns are named x and y, so {x}, {y} and {z} were taken as x, y and z")));
    }
    warnings.extend(stem(&table.columns[y].name).starts_with("lat").then(degrees_warning));

    let is_spoilt = |&column: &usize| table.columns[column].numbers > 0 && !table.columns[column].is_numeric();
    let spoilt = (0..table.columns.len()).filter(is_spoilt).map(|column| table.name(column));
    warnings.extend(spoilt.map(|name| Warning::new(format!("{name} is mostly text, and was left out"))));

    let places: Vec<DVec2> = xs.iter().zip(&ys).map(|(&x, &y)| DVec2::new(x, y)).collect();
    let heights = Numbers::from(heights);
    let mesh = vertices(&places, |row| places[row], &heights)?;
    let (kept, conflicts) = distinct(&places, &heights);
    if conflicts > 0 {
        warnings.push(Warning::new(format!(
            "{conflicts} points repeat an earlier x and y with another height, and were left out"
        )));
    }
    progress.report(0.7)?;
    let (triangles, diagonals) = match on_lattice(&places, &kept, &heights) {
        Some((triangles, diagonals)) => (triangles, Some(diagonals.into())),
        None => (delaunay(&places, &kept, &heights)?, None),
    };
    if triangles.is_empty() {
        return Err(Error::new("the points make no surface; it takes three with heights that are not in one line"));
    }

    let mut model = height_model(Mesh { triangles: triangles.into(), diagonals, ..mesh }, heights);
    for &column in &roles.extras {
        let mut name = table.name(column);
        if let Err(fault) = table.columns[column].require_numbers() {
            warnings.push(Warning::new(format!("{fault}; such cells of {name} count as missing")));
        }
        if name == "height" || table.columns[..column].iter().any(|other| other.name == name) {
            name = format!("{name} (column {})", column + 1);
        }
        model.fields.push(Field::new(name, Location::Point, 1, table.column(column)));
    }
    Ok(Model { warnings, ..model })
}

/// The first row at each place, in order of y and then x, and how many later ones disagree with it.
fn distinct(places: &[DVec2], heights: &Numbers) -> (Vec<u32>, usize) {
    let mut rows: Vec<u32> = (0..places.len() as u32).collect();
    let key = |row: u32| places[row as usize] + DVec2::ZERO;
    rows.par_sort_by(|&a, &b| key(a).y.total_cmp(&key(b).y).then(key(a).x.total_cmp(&key(b).x)));
    let mut conflicts = 0;
    rows.dedup_by(|later, first| {
        let is_repeat = key(*later) == key(*first);
        conflicts +=
            usize::from(is_repeat && heights.get(*later as usize).total_cmp(&heights.get(*first as usize)).is_ne());
        is_repeat
    });
    (rows, conflicts)
}

/// The triangles of points that fill a lattice, or whole regions of one. Places that are not listed stay open.
fn on_lattice(places: &[DVec2], rows: &[u32], heights: &Numbers) -> Option<(Vec<[u32; 3]>, Vec<u8>)> {
    let [xs, ys] = [0, 1].map(|axis| {
        let mut stops: Vec<f64> = rows.iter().map(|&row| places[row as usize][axis]).collect();
        stops.par_sort_unstable_by(f64::total_cmp);
        stops.dedup();
        stops
    });
    if xs.len() < 2 || ys.len() < 2 || xs.len().saturating_mul(ys.len()) > 8 * rows.len() {
        return None;
    }
    let mut lattice = vec![None; xs.len() * ys.len()];
    for &row in rows {
        let DVec2 { x, y } = places[row as usize];
        lattice[ys.partition_point(|&stop| stop < y) * xs.len() + xs.partition_point(|&stop| stop < x)] = Some(row);
    }
    // Scattered points with whole coordinates also lie on a lattice, but few of them have all their neighbours.
    let is_whole =
        |at: usize| [1, xs.len(), xs.len() + 1].iter().all(|step| lattice.get(at + step).is_some_and(Option::is_some));
    let whole_cells = (0..lattice.len()).filter(|&at| lattice[at].is_some() && is_whole(at)).count();
    let vertex = |at: usize| lattice[at].filter(|&row| !heights.get(row as usize).is_nan());
    let is_lattice = rows.len() == lattice.len() || whole_cells * 10 >= rows.len() * 7;
    is_lattice.then(|| lattice_triangles(xs.len(), ys.len(), false, vertex))
}

struct Sample {
    place: Point2<f64>,
    row: u32,
}

impl HasPosition for Sample {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        self.place
    }
}

/// Points without a height take part, and then leave a hole.
fn delaunay(places: &[DVec2], rows: &[u32], heights: &Numbers) -> Result<Vec<[u32; 3]>> {
    let sample = |&row: &u32| Sample { place: spade::mitigate_underflow(places[row as usize].to_array().into()), row };
    let triangulation =
        DelaunayTriangulation::<Sample>::bulk_load(rows.iter().map(sample).collect()).map_err(Error::new)?;
    let triangles = triangulation.inner_faces().map(|face| face.vertices().map(|vertex| vertex.data().row));
    Ok(triangles.filter(|triangle| triangle.iter().all(|&row| !heights.get(row as usize).is_nan())).collect())
}
