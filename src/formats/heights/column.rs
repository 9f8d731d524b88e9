//! Columns of a table as fields of a mesh from another file.

use rustc_hash::FxHashMap;

use super::table::Table;
use crate::base::{Error, Progress, Result, suggestion};
use crate::data::{Field, Location, Model, Shared};
use crate::formats::Source;

const POINT_WORDS: [&str; 5] = ["node", "nodeid", "point", "pointid", "vertex"];
const CELL_WORDS: [&str; 7] = ["cell", "cellid", "element", "elementid", "elem", "face", "triangle"];

/// The named column, or else every column of numbers, as fields of `model`. A column of ids gives the mesh file's own
/// labels of nodes or elements, or else their places from 0 or 1. Without one, the rows are in the mesh's order.
pub fn read_column(source: &Source, column: Option<&str>, model: &Model) -> Result<Vec<Field>> {
    let bytes = source.read_all()?;
    let table = Table::parse(encoding_rs::UTF_8.decode(&bytes).0.as_bytes(), &Progress::default())?;
    let all = || 0..table.columns.len();
    let ids = || all().filter(|&index| table.columns[index].is_numeric() && holds_ids(&table, index));
    // pandas writes its own row numbers before the column of labels.
    let id =
        ids().find(|&id| named_location(&table, id).is_some()).or_else(|| ids().find(|&id| !counts_rows(&table, id)));
    let id = id.or_else(|| ids().next());
    let (location, count) = location(&table, id, model)?;
    let labels = labels(model, location).filter(|_| id.is_some_and(|id| !counts_rows(&table, id)));
    let order = id.map(|id| rows_in_order(&table, id, count, labels)).transpose()?;

    let wanted: Vec<usize> = match column {
        None => all().filter(|&index| table.columns[index].is_numeric() && !holds_ids(&table, index)).collect(),
        Some(name) => {
            let names: Vec<_> = all().map(|index| table.name(index)).collect();
            let exact = names.iter().position(|known| known == name);
            vec![exact.or_else(|| names.iter().position(|known| known.eq_ignore_ascii_case(name))).ok_or_else(
                || {
                    let hint = suggestion(name, names.iter().map(String::as_str));
                    Error::new(format!("there is no column \"{name}\"{hint}; the columns are {}", names.join(", ")))
                },
            )?]
        }
    };
    if wanted.is_empty() {
        return Err(Error::new("there is no column of values beside the ids"));
    }
    let field = |index: usize| {
        table.columns[index].require_numbers()?;
        let values = table.column(index);
        let values = order
            .as_ref()
            .map(|rows| rows.iter().map(|row| row.map_or(f64::NAN, |row| values[row])).collect())
            .unwrap_or(values);
        Ok(Field::new(table.name(index), location, 1, values))
    };
    wanted.into_iter().map(field).collect()
}

/// "Node" and "Element number" hold ids, but "Element stress" and "Material id" do not.
fn holds_ids(table: &Table, index: usize) -> bool {
    let name = table.columns[index].name.to_lowercase();
    let is_id_word = |word: &str| {
        let numbering = ["", "id", "index", "number", "label", "no", "nr", "rownames"];
        numbering.contains(&word) || POINT_WORDS.contains(&word) || CELL_WORDS.contains(&word)
    };
    // pandas and R leave the column of row numbers without a name.
    let is_row_numbers = table.has_header && index == 0;
    if name.is_empty() { is_row_numbers } else { name.split(|c: char| !c.is_alphanumeric()).all(is_id_word) }
}

/// Whether a column of ids is a program's row numbers, which are never labels.
fn counts_rows(table: &Table, id: usize) -> bool {
    ["", "index", "rownames"].contains(&table.columns[id].name.to_lowercase().as_str())
}

fn named_location(table: &Table, id: usize) -> Option<Location> {
    let name = table.columns[id].name.to_lowercase();
    let has = |words: &[&str]| name.split(|c: char| !c.is_alphanumeric()).any(|word| words.contains(&word));
    if has(&POINT_WORDS) { Some(Location::Point) } else { has(&CELL_WORDS).then_some(Location::Cell) }
}

fn labels(model: &Model, location: Location) -> Option<&Shared<i64>> {
    if location == Location::Point { model.labels.points.as_ref() } else { model.labels.cells.as_ref() }
}

fn cell_count(model: &Model) -> usize {
    let cell_field = model.fields.iter().find(|field| field.location == Location::Cell);
    let drawn = || {
        let others = model.lines.iter().chain(&model.points).map(|geometry| (&geometry.mesh, &geometry.links));
        let all = std::iter::once((&model.mesh, &model.links)).chain(others);
        let ends = all.filter_map(|(mesh, links)| (0..mesh.primitive_count()).map(|index| links.cell(index) + 1).max());
        // Lines beside faces have no cells of their own in an OBJ or glTF file.
        { ends }.next().unwrap_or(0)
    };
    let of_field = || Some(cell_field?.read(&Progress::default()).ok()?.tuple_count());
    model.cells.as_ref().map(|cells| cells.len()).or_else(of_field).unwrap_or_else(drawn)
}

/// What the rows stand for, and how many of those the model has. Rows with labels need not cover them all.
fn location(table: &Table, id: Option<usize>, model: &Model) -> Result<(Location, usize)> {
    let (rows, points, cells) = (table.row_count(), model.links.point_count, cell_count(model));
    let named = id.and_then(|id| named_location(table, id));
    let choices = [(Location::Point, points), (Location::Cell, cells)];
    let is_named = |&(location, count): &(Location, usize)| {
        named == Some(location) && (rows == count || labels(model, location).is_some())
    };
    let choice = choices.into_iter().find(is_named).or_else(|| choices.into_iter().find(|&(_, count)| count == rows));
    choice.ok_or_else(|| {
        Error::new(format!("it has {rows} rows of numbers, but the mesh has {points} points and {cells} cells"))
    })
}

/// The row, if any, of each of `count` points or cells.
fn rows_in_order(table: &Table, id: usize, count: usize, labels: Option<&Shared<i64>>) -> Result<Vec<Option<usize>>> {
    table.columns[id].require_no_gaps("an id")?;
    let (ids, name) = (table.column(id), table.name(id));
    match labels.map(|labels| rows_by_label(&ids, &name, &labels[..count.min(labels.len())])) {
        Some(Ok(mut rows)) => {
            rows.resize(count, None);
            Ok(rows)
        }
        // Ids that are not the labels, and simply count the whole mesh, are places in it.
        Some(Err(fault)) => rows_by_place(&ids, &name).ok().filter(|rows| rows.len() == count).ok_or(fault),
        None => rows_by_place(&ids, &name),
    }
}

fn rows_by_label(ids: &[f64], name: &str, labels: &[i64]) -> Result<Vec<Option<usize>>> {
    let mut row_of_label = FxHashMap::default();
    for (row, &id) in ids.iter().enumerate() {
        if id.fract() != 0.0 || row_of_label.insert(id as i64, row).is_some() {
            return Err(Error::new(format!("{name} must hold whole numbers, each once, and {id} is not one")));
        }
    }
    let rows: Vec<_> = labels.iter().map(|label| row_of_label.get(label).copied()).collect();
    let mut is_used = vec![false; ids.len()];
    rows.iter().flatten().for_each(|&row| is_used[row] = true);
    match is_used.iter().position(|is_used| !is_used) {
        Some(row) => Err(Error::new(format!("{name} has {}, which is no label in the mesh's file", ids[row]))),
        None => Ok(rows),
    }
}

fn rows_by_place(ids: &[f64], name: &str) -> Result<Vec<Option<usize>>> {
    let mut rows: Vec<usize> = (0..ids.len()).collect();
    rows.sort_by(|&a, &b| ids[a].total_cmp(&ids[b]));
    let first = if ids.contains(&0.0) { 0.0 } else { 1.0 };
    match rows.iter().enumerate().find(|&(place, &row)| ids[row] != first + place as f64) {
        None => Ok(rows.into_iter().map(Some).collect()),
        Some((place, &row)) => Err(Error::new(format!(
            "{name} must hold each number from {first} once, but has {} where {} should come",
            ids[row],
            first + place as f64
        ))),
    }
}
