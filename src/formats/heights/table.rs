//! A table of numbers, from separated text.

use rayon::prelude::*;

use super::cell::Cell;
use super::layout::{TableLayout, for_each_row, stem};
use crate::base::number_text::DecimalMark;
use crate::base::{Error, Progress, Result};
use crate::data::Warning;
use crate::formats::text::quoted;

const SUMMARIES: [&str; 6] = ["total", "totals", "sum", "mean", "average", "count"];
const ID_NAMES: [&str; 9] = ["id", "index", "idx", "rownames", "unnamed", "no", "nr", "fid", "objectid"];

pub struct Table {
    pub columns: Vec<Column>,
    /// Row after row, with NaN for whatever is not a number.
    pub values: Vec<f64>,
    pub has_header: bool,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Default)]
pub struct Column {
    /// Empty where the file gives none.
    pub name: String,
    pub numbers: usize,
    pub texts: usize,
    /// The first cell that is text or infinite, and the first that is missing.
    pub first_text: Option<Blemish>,
    pub first_gap: Option<Blemish>,
}

#[derive(Clone)]
pub struct Blemish {
    pub row: usize,
    /// Until the table is finished, this is an offset.
    line: usize,
    text: String,
}

impl Blemish {
    pub fn fault(&self, wanted: &str) -> Error {
        Error::at_line(self.line as u64, format!("expected {wanted}, found {}", self.text))
    }
}

impl Column {
    pub fn is_numeric(&self) -> bool {
        self.numbers > 0 && self.numbers >= self.texts
    }

    /// Whether its name says that it only numbers the rows.
    pub fn is_id(&self) -> bool {
        let name = self.name.to_lowercase();
        ID_NAMES.contains(&stem(&name).as_str()) || name.ends_with("_id") || name.ends_with(" id")
    }

    pub fn require_numbers(&self) -> Result<()> {
        self.first_text.as_ref().map_or(Ok(()), |text| Err(text.fault("a number")))
    }

    pub fn require_no_gaps(&self, wanted: &str) -> Result<()> {
        self.first_text.as_ref().or(self.first_gap.as_ref()).map_or(Ok(()), |cell| Err(cell.fault(wanted)))
    }
}

/// The rows of one run of the text.
struct Part {
    columns: Vec<Column>,
    values: Vec<f64>,
    /// The offset and first cell of the first row without numbers, and how many rows came before it.
    note: Option<(usize, String, usize)>,
}

impl Table {
    pub fn parse(text: &[u8], progress: &Progress) -> Result<Self> {
        if let Some(offset) = memchr::memchr(0, text) {
            return Err(Error::at_byte(offset as u64, "it is not text; save it as CSV in UTF-8"));
        }
        let layout = TableLayout::of(text)?;
        let has_quotes = memchr::memchr(b'"', &text[layout.start..]).is_some();
        let mark = decimal_mark(text, &layout, has_quotes, progress)?;
        // A line end within quotes ends no row, so quoted text is read in one piece.
        let runs = super::runs(text, layout.start, |byte| byte == b'\n' && !has_quotes);
        let read = |(offset, run): (usize, &[u8])| {
            progress.report(progress.fraction() + 0.6 * run.len() as f32 / text.len() as f32)?;
            let part = read_part(run, offset, &layout, mark, progress);
            progress.check()?;
            part.map_err(|(offset, cause)| Error::in_text(text, offset, cause))
        };
        let parts: Vec<_> = runs.into_par_iter().map(read).collect();
        Self::join(parts.into_iter().collect::<Result<_, _>>()?, &layout, text, progress)
    }

    fn join(parts: Vec<Part>, layout: &TableLayout, text: &[u8], progress: &Progress) -> Result<Self> {
        let mut columns = vec![Column::default(); layout.width];
        columns.iter_mut().zip(&layout.names).for_each(|(column, name)| column.name.clone_from(name));
        let (mut values, mut note) = (Vec::with_capacity(parts.iter().map(|part| part.values.len()).sum()), None);
        for part in parts {
            progress.check()?;
            let before = values.len() / layout.width;
            let placed = |blemish: Option<Blemish>| blemish.map(|found| Blemish { row: found.row + before, ..found });
            for (column, more) in columns.iter_mut().zip(part.columns) {
                column.numbers += more.numbers;
                column.texts += more.texts;
                column.first_text = column.first_text.take().or(placed(more.first_text));
                column.first_gap = column.first_gap.take().or(placed(more.first_gap));
            }
            note = note.or(part.note.map(|(offset, words, rows)| (offset, words, rows + before)));
            values.extend(part.values);
        }
        number_lines(&mut columns, text);
        let mut table = Self { columns, values, has_header: !layout.names.is_empty(), warnings: Vec::new() };
        if let Some((offset, words, rows_before)) = note {
            if rows_before < table.row_count() {
                return Err(Error::in_text(text, offset, format!("expected a row of numbers, found {words}")));
            }
            let notice = Error::in_text(text, offset, format!("{words} and what follows it were left out"));
            table.warnings.push(Warning::new(notice.to_string()));
        }
        Ok(table)
    }

    pub fn row_count(&self) -> usize {
        self.values.len() / self.columns.len()
    }

    pub fn column(&self, column: usize) -> Vec<f64> {
        self.values.iter().skip(column).step_by(self.columns.len()).copied().collect()
    }

    /// A column's name, or its place if it has none.
    pub fn name(&self, column: usize) -> String {
        let name = &self.columns[column].name;
        if name.is_empty() { format!("column {}", column + 1) } else { name.clone() }
    }
}

/// Whether numbers run 0, 1, 2 or 1, 2, 3 and so on.
pub fn counts_up(numbers: &[f64]) -> bool {
    matches!(numbers.first(), Some(0.0 | 1.0)) && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
}

/// Turns the blemishes' offsets into lines, in one pass over the text.
fn number_lines(columns: &mut [Column], text: &[u8]) {
    let blemishes = columns.iter_mut().flat_map(|column| column.first_text.iter_mut().chain(&mut column.first_gap));
    let mut blemishes: Vec<_> = blemishes.collect();
    blemishes.sort_by_key(|blemish| blemish.line);
    let (mut offset, mut line) = (0, 1);
    for blemish in blemishes {
        line += memchr::memchr_iter(b'\n', &text[offset..blemish.line]).count();
        offset = std::mem::replace(&mut blemish.line, line);
    }
}

/// The first cell that is a number with only one of the marks settles it.
fn decimal_mark(text: &[u8], layout: &TableLayout, has_quotes: bool, progress: &Progress) -> Result<DecimalMark> {
    let body = &text[layout.start..];
    if (layout.separator == b',' && !has_quotes) || memchr::memchr(b',', body).is_none() {
        return Ok(DecimalMark::Point);
    }
    let (mut mark, mut doubt) = (None, None);
    for_each_row(body, layout.separator, |offset, cells| {
        for cell in cells.iter().filter(|cell| cell.contains(&b',') || cell.contains(&b'.')) {
            match [DecimalMark::Point, DecimalMark::Comma].map(|mark| Cell::parse(cell, mark).is_number()) {
                [true, false] => mark = mark.or(Some(DecimalMark::Point)),
                [false, true] => mark = mark.or(Some(DecimalMark::Comma)),
                [true, true] if cell.contains(&b',') && doubt.is_none() => doubt = Some((offset, quoted(cell))),
                _ => {}
            }
        }
        mark.is_none() && !progress.is_cancelled()
    });
    progress.check()?;
    match (mark, doubt, layout.separator) {
        (Some(mark), ..) => Ok(mark),
        (None, None, _) => Ok(DecimalMark::Point),
        // Spreadsheets choose semicolons because the comma is their decimal mark.
        (None, Some(_), b';') if layout.width > 1 => Ok(DecimalMark::Comma),
        (None, Some((offset, cell)), _) => {
            let cause = format!("the comma in {cell} may mark decimals or thousands; save the numbers without commas");
            Err(Error::in_text(text, layout.start + offset, cause))
        }
    }
}

/// A fault is an offset and a cause. It stops short once it is cancelled.
fn read_part(
    run: &[u8],
    start: usize,
    layout: &TableLayout,
    mark: DecimalMark,
    progress: &Progress,
) -> Result<Part, (usize, String)> {
    let mut part = Part { columns: vec![Column::default(); layout.width], values: Vec::new(), note: None };
    let (mut fault, mut parsed) = (None, Vec::new());
    for_each_row(run, layout.separator, |offset, cells| {
        let (offset, row) = (start + offset, part.values.len() / layout.width);
        if cells.last().is_some_and(|last| last.trim_ascii().contains(&b'\n') && run.ends_with(last)) {
            fault = Some((offset, "a quotation mark is never closed".into()));
            return false;
        }
        parsed.clear();
        parsed.extend(cells.iter().map(|cell| Cell::parse(cell, mark)));
        let first_text = parsed.iter().position(|&cell| cell == Cell::Text).map(|at| cells[at].trim_ascii());
        let is_summary =
            parsed[0] == Cell::Text && SUMMARIES.contains(&stem(&String::from_utf8_lossy(cells[0])).as_str());
        if let Some(words) = first_text.filter(|_| is_summary || !parsed.iter().any(|cell| cell.is_number())) {
            // Files that were joined end to end repeat their header.
            if !layout.names.iter().any(|name| name.as_bytes() == words) {
                part.note.get_or_insert_with(|| (offset, quoted(words), row));
            }
            return true;
        }
        // Rows may leave out empty cells at their end, but not so many that a small file could fill the memory.
        let is_short = cells.len() < layout.least_width.max(layout.width / 4);
        if is_short || cells.iter().skip(layout.width).any(|cell| !cell.trim_ascii().is_empty()) {
            fault = Some((offset, format!("this row has {} cells, but the others have {}", cells.len(), layout.width)));
            return false;
        }
        parsed.resize(layout.width, Cell::Missing);
        for (index, (cell, column)) in parsed.iter().zip(&mut part.columns).enumerate() {
            let blemish = || Blemish { row, line: offset, text: quoted(cells.get(index).copied().unwrap_or_default()) };
            part.values.push(match *cell {
                Cell::Number(number) if number.is_finite() => {
                    column.numbers += 1;
                    number
                }
                Cell::Missing => {
                    column.first_gap.get_or_insert_with(blemish);
                    f64::NAN
                }
                _ => {
                    column.texts += 1;
                    column.first_text.get_or_insert_with(blemish);
                    f64::NAN
                }
            });
        }
        !progress.is_cancelled()
    });
    fault.map_or(Ok(part), Err)
}
