//! Columns of a table as fields of a mesh from another file.

use super::layout::stem;
use super::table::Table;
use crate::base::{Error, Progress, Result, suggestion};
use crate::data::{Field, Location, Model};
use crate::formats::Source;

const POINT_WORDS: [&str; 5] = ["node", "nodeid", "point", "pointid", "vertex"];
const CELL_WORDS: [&str; 7] = ["cell", "cellid", "element", "elementid", "elem", "face", "triangle"];

/// The named column, or else every column of numbers, as fields of `model`. The table needs a row for each point or for
/// each cell, in the mesh's order unless a column of ids, counted from 0 or 1, gives another.
pub fn read_column(source: &Source, column: Option<&str>, model: &Model) -> Result<Vec<Field>> {
    let bytes = source.read_all()?;
    let table = Table::parse(encoding_rs::UTF_8.decode(&bytes).0.as_bytes(), &Progress::default())?;
    let all = || 0..table.columns.len();
    let id = all().find(|&index| table.columns[index].is_numeric() && holds_ids(&table, index));
    let location = location(&table, id, model)?;
    let order = id.map(|id| rows_in_order(&table, id)).transpose()?;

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
        let values = order.as_ref().map(|rows| rows.iter().map(|&row| values[row]).collect()).unwrap_or(values);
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

fn location(table: &Table, id: Option<usize>, model: &Model) -> Result<Location> {
    let cell_field = model.fields.iter().find(|field| field.location == Location::Cell);
    let faces = || (0..model.mesh.triangles.len()).map(|triangle| model.links.cell(triangle) + 1).max().unwrap_or(0);
    let cells = model
        .cells
        .as_ref()
        .map(|cells| cells.len())
        .or(cell_field.and_then(|field| Some(field.read(&Progress::default()).ok()?.tuple_count())))
        .unwrap_or_else(faces);
    let (rows, points) = (table.row_count(), model.links.point_count);
    let names_cells = id.is_some_and(|id| CELL_WORDS.contains(&stem(&table.columns[id].name).as_str()));
    if rows == points && !(rows == cells && names_cells) {
        Ok(Location::Point)
    } else if rows == cells {
        Ok(Location::Cell)
    } else {
        Err(Error::new(format!("it has {rows} rows of numbers, but the mesh has {points} points and {cells} cells")))
    }
}

/// The row of each id.
fn rows_in_order(table: &Table, id: usize) -> Result<Vec<usize>> {
    table.columns[id].require_no_gaps("an id")?;
    let ids = table.column(id);
    let mut rows: Vec<usize> = (0..ids.len()).collect();
    rows.sort_by(|&a, &b| ids[a].total_cmp(&ids[b]));
    let first = if ids.contains(&0.0) { 0.0 } else { 1.0 };
    match rows.iter().enumerate().find(|&(place, &row)| ids[row] != first + place as f64) {
        None => Ok(rows),
        Some((place, &row)) => Err(Error::new(format!(
            "{} must hold each number from {first} once, but has {} where {} should come",
            table.name(id),
            ids[row],
            first + place as f64
        ))),
    }
}
