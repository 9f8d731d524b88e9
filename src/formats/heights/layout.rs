//! What the first lines of a table say about the rest: its separator, header and columns of numbers.

use csv::ByteRecord;

use super::cell::Cell;
use crate::base::{Error, Result};
use crate::formats::text::Scanner;

const SAMPLE_LINES: usize = 200;
const SAMPLE_BYTES: usize = 1 << 17;
/// Where several explain a table equally well, the first wins. A space stands for any run of white space.
const SEPARATORS: [u8; 5] = *b"\t;| ,";
const UNITS: [&str; 12] = ["m", "km", "cm", "mm", "ft", "in", "deg", "degrees", "°", "metres", "meters", "feet"];

pub struct TableLayout {
    pub separator: u8,
    /// A name for each column, or none.
    pub names: Vec<String>,
    pub width: usize,
    /// How many cells a row must have to reach its last number.
    pub least_width: usize,
    /// The offset of the first row of numbers.
    pub start: usize,
}

/// Calls `visit` with the offset and the cells of each row that is neither blank nor a comment, while it says to go on.
pub fn for_each_row(text: &[u8], separator: u8, mut visit: impl FnMut(usize, &[&[u8]]) -> bool) {
    let is_spaced = separator == b' ';
    let mut builder = csv::ReaderBuilder::new();
    let mut reader = builder.has_headers(false).flexible(true).delimiter(separator).from_reader(text);
    let mut record = ByteRecord::new();
    // With flexible rows of bytes from memory, reading cannot fail.
    while reader.read_byte_record(&mut record).unwrap_or(false) {
        let cells: Vec<&[u8]> = if is_spaced {
            record.iter().flat_map(|cell| cell.split(|&byte| byte == b'\t')).filter(|cell| !cell.is_empty()).collect()
        } else {
            record.iter().collect()
        };
        if cells.iter().all(|cell| cell.trim_ascii().is_empty()) || is_comment(cells[0]) {
            continue;
        }
        let offset = record.position().map_or(0, |position| position.byte() as usize);
        let line_ends = text[offset..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        if !visit(offset + line_ends, &cells) {
            return;
        }
    }
}

fn is_comment(start: &[u8]) -> bool {
    let start = start.trim_ascii_start();
    let is_marked = start.starts_with(b"#") || start.starts_with(b"%") || start.starts_with(b"//");
    is_marked && Cell::parse_either(start) != Cell::Missing
}

struct Row {
    offset: usize,
    texts: Vec<String>,
    cells: Vec<Cell>,
}

impl Row {
    fn numbers(&self) -> usize {
        self.cells.iter().filter(|cell| cell.is_number()).count()
    }
}

fn rows(text: &[u8], separator: u8) -> Vec<Row> {
    let mut rows = Vec::new();
    for_each_row(text, separator, |offset, cells| {
        let texts = cells.iter().map(|cell| String::from_utf8_lossy(cell).into_owned()).collect();
        rows.push(Row { offset, texts, cells: cells.iter().map(|cell| Cell::parse_either(cell)).collect() });
        rows.len() < SAMPLE_LINES && (offset < SAMPLE_BYTES || rows.len() < 5)
    });
    rows
}

/// How much of the text a separator turns into numbers that stand beside other cells.
fn explained(separator: u8, rows: &[Row]) -> usize {
    let cells = rows.iter().filter(|row| row.cells.len() > 1).flat_map(|row| row.cells.iter().zip(&row.texts));
    // Spaces and commas also turn up inside labels, such as "Point 12", so they count for less.
    let weight = if b" ,".contains(&separator) { 2 } else { 3 };
    cells.filter(|(cell, _)| cell.is_number()).map(|(_, text)| weight * (text.len() + 1)).sum()
}

impl TableLayout {
    pub fn of(text: &[u8]) -> Result<Self> {
        let head = &text[..text.len().min(SAMPLE_BYTES * 32)];
        let candidates = SEPARATORS.into_iter().map(|separator| (separator, rows(head, separator)));
        let best = candidates.min_by_key(|(separator, rows)| std::cmp::Reverse(explained(*separator, rows)));
        let (mut separator, mut sample) = best.unwrap_or_default();
        // One name above pairs such as 1,5 is one column with decimal commas.
        let is_pairs = sample.iter().all(|row| row.cells.len() <= 1 + usize::from(row.numbers() == 2));
        if separator == b',' && is_pairs && sample.first().is_some_and(|row| row.cells == [Cell::Text]) {
            (separator, sample) = (b';', rows(head, b';'));
        }

        let mut widths: Vec<_> = sample.iter().filter(|row| row.numbers() > 0).map(|row| row.cells.len()).collect();
        widths.sort_unstable();
        let usual = widths.chunk_by(|a, b| a == b).max_by_key(|same| same.len());
        let width = usual.ok_or_else(|| Error::at_line(1, "there are no rows of numbers"))?[0];
        let full_rows: Vec<_> = sample.iter().filter(|row| row.cells.len() == width && row.numbers() > 0).collect();
        let is_numeric = |&column: &usize| {
            let numbers = full_rows.iter().filter(|row| row.cells[column].is_number()).count();
            numbers > 0 && numbers >= full_rows.iter().filter(|row| row.cells[column] == Cell::Text).count()
        };
        let numeric: Vec<usize> = (0..width).filter(is_numeric).collect();
        let first = first_data_row(&sample, &numeric, width).unwrap_or(full_rows[0]);
        let names = header(&text[..first.offset], separator, width, numeric.len());
        let least_width = numeric.last().map_or(width, |last| last + 1);
        Ok(Self { separator, width: width.max(names.len()), names, least_width, start: first.offset })
    }
}

/// A row with faults in it must count, so that it is reported and not passed over as a title.
fn first_data_row<'a>(sample: &'a [Row], numeric: &[usize], width: usize) -> Option<&'a Row> {
    let mut is_below_names = false;
    sample.iter().find(|row| {
        let cells = || numeric.iter().filter_map(|&column| row.cells.get(column));
        let numbers = cells().filter(|cell| cell.is_number()).count();
        let texts = cells().filter(|&&cell| cell == Cell::Text).count();
        let is_full = row.cells.len() == width;
        // Dashes under the names are a rule, or stand for no unit.
        let is_holes = row.cells.iter().all(|&cell| cell == Cell::Missing)
            && !row.texts.iter().any(|text| text.trim().starts_with('-'));
        is_below_names |= is_full && texts == numeric.len() && !row.texts.concat().contains(char::is_numeric);
        (numbers > texts && row.cells.len() > 1)
            || (is_full && (is_holes || numbers > if is_below_names { 0 } else { texts }))
    })
}

/// The last row above the numbers that could name their columns, even in a comment. Rows of units are passed over.
fn header(preamble: &[u8], separator: u8, width: usize, numeric_count: usize) -> Vec<String> {
    let (mut scanner, mut uncommented) = (Scanner::new(preamble), Vec::new());
    while !scanner.rest().is_empty() {
        let start = scanner.rest();
        scanner.line();
        let line = &start[..start.len() - scanner.rest().len()];
        let marks = line.iter().take_while(|byte| b"#%/".contains(byte)).count();
        uncommented.extend(&line[marks..]);
    }
    let is_unit =
        |name: &String| name.is_empty() || name.starts_with(['(', '[', '-']) || UNITS.contains(&name.as_str());
    let mut found = Vec::new();
    for_each_row(&uncommented, separator, |_, cells| {
        let tidy = |cell: &&[u8]| String::from_utf8_lossy(cell).split_whitespace().collect::<Vec<_>>().join(" ");
        let mut names: Vec<_> = cells.iter().map(|cell| tidy(cell).trim_matches(['"', '\'']).to_owned()).collect();
        let named = names.iter().filter(|name| !name.is_empty()).count();
        let fits = names.len() + 1 >= width && (separator != b' ' || names.len() <= width);
        // One word is a title, unless it stands over the values beside a column of row numbers, as pandas puts it.
        let is_enough = named >= width.min(2) || matches!(&names[..], [first, _] if width == 2 && first.is_empty());
        if fits && named + 1 >= numeric_count && is_enough && !names.iter().all(is_unit) {
            // R leaves the name of its first column out. A separator that ends every row leaves the last out.
            if names.len() < width {
                names.insert(
                    if names.len() < numeric_count || separator == b' ' { 0 } else { names.len() },
                    String::new(),
                );
            }
            found = names;
        }
        true
    });
    found
}

/// The first word of a column's name in lower case, so that `X (m)`, `x_km` and `x` are alike.
pub fn stem(name: &str) -> String {
    name.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty()).unwrap_or_default().to_lowercase()
}
