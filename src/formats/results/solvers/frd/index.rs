//! Where the blocks of an frd file are, found without reading their records.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{BufRead, BufReader, Read};
use std::ops::Range;
use std::str::FromStr;

use crate::base::{Error, Result};
use crate::formats::results::solvers::budget::Budget;
use crate::formats::results::solvers::store::{fault_on_line, padded_text};
use crate::formats::text::quoted;
use crate::formats::{Cursor, Source};

/// No heading is longer, so a file without line ends is not read whole.
const MAX_LINE: u64 = 4096;
/// The nodes of each element type, from type 1.
pub const NODE_COUNTS: [usize; 12] = [8, 6, 4, 20, 15, 10, 3, 6, 4, 8, 2, 3];

#[derive(Default)]
pub struct Index {
    pub nodes: Vec<Records>,
    pub elements: Vec<Records>,
    pub results: Vec<ResultBlock>,
    pub materials: HashMap<i32, String>,
    /// Why the last block is incomplete, if it is.
    pub cut: Option<Error>,
}

/// The records of one block.
#[derive(Clone)]
pub struct Records {
    pub bytes: Range<u64>,
    pub encoding: Encoding,
    /// How many its heading promises. Flow results leave that blank.
    pub count: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    /// Labels have this many columns.
    Text(usize),
    Single,
    Double,
}

#[derive(Clone)]
pub struct ResultBlock {
    pub name: String,
    /// Those that are stored.
    pub components: Vec<String>,
    /// A time, a frequency or a buckling factor.
    pub value: f64,
    pub analysis: u32,
    /// What the blocks of one step have in common.
    pub step: Option<i64>,
    /// The `*STEP` of the input deck.
    pub deck_step: Option<u32>,
    pub mode: Option<u32>,
    pub records: Records,
}

/// Some columns of a line, counted from 0 and trimmed.
#[inline]
pub fn columns(line: &[u8], range: Range<usize>) -> &[u8] {
    line.get(range.start..range.end.min(line.len())).unwrap_or_default().trim_ascii()
}

fn number<T: FromStr>(line: &[u8], range: Range<usize>) -> Option<T> {
    str::from_utf8(columns(line, range)).ok()?.parse().ok()
}

struct Walk<'a> {
    source: &'a Source,
    budget: &'a Budget,
    reader: BufReader<Cursor>,
    line: Vec<u8>,
    line_start: u64,
    offset: u64,
    is_binary: bool,
    has_run_out: bool,
}

impl Index {
    pub fn read(source: &Source, budget: &Budget) -> Result<Self> {
        // Headings are short, and what follows them is skipped.
        let reader = BufReader::with_capacity(1 << 11, source.reader().into_inner());
        let line = Vec::new();
        let mut walk =
            Walk { source, budget, reader, line, line_start: 0, offset: 0, is_binary: false, has_run_out: false };
        let mut index = Self::default();
        match walk.fill(&mut index) {
            Err(fault @ Error::Failed(_)) if walk.has_run_out => index.cut = Some(fault),
            outcome => outcome?,
        }
        if index.cut.is_none() && index.nodes.is_empty() {
            return Err("there is no block of nodes (2C); CalculiX writes one with the first result".into());
        }
        Ok(index)
    }
}

impl Walk<'_> {
    fn fill(&mut self, index: &mut Index) -> Result<()> {
        let (mut deck_step, mut mode, mut is_in_heading) = (None, None, false);
        while self.next_line()? {
            let line = self.line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&self.line);
            match columns(line, 0..6) {
                b"9999" => return Ok(()),
                _ if !line.ends_with(b"\n") && self.offset == self.source.len() && !line.trim_ascii().is_empty() => {
                    // The beginning of the last line, " 9999", takes nothing away from the results.
                    return if line.trim_ascii().starts_with(b"9") { Ok(()) } else { Err(self.ends_in("a heading")) };
                }
                b"1U" if columns(line, 6..9) == b"MAT" => {
                    let name = padded_text(columns(line, 14..line.len()));
                    index.materials.extend(number(line, 9..14).map(|material| (material, name)));
                }
                b"1P" => {
                    is_in_heading = true;
                    match columns(line, 6..24) {
                        b"STEP" => (deck_step, mode) = (number(line, 48..60), None),
                        b"MODE" => mode = number(line, 24..36),
                        _ => {}
                    }
                }
                b"2C" => {
                    let records = self.records()?;
                    index.nodes.push(self.skip_values(records, 3, "the nodes")?);
                }
                b"3C" => {
                    let records = self.records()?;
                    index.elements.push(self.skip_elements(records)?);
                }
                b"100C" => {
                    self.result(deck_step, mode.take(), &mut index.results)?;
                    is_in_heading = false;
                }
                b"" | b"1C" | b"1U" | b"-3" => {}
                _ => return Err(self.fault(format_args!("expected a block's heading, found {}", quoted(line)))),
            }
        }
        // A solver that still runs, or has failed, leaves no last line.
        if is_in_heading { Err(self.ends_in("a heading")) } else { Ok(()) }
    }

    /// Adds a result block as soon as its step is known, so that a step that is cut short is listed too.
    fn result(&mut self, deck_step: Option<u32>, mode: Option<u32>, results: &mut Vec<ResultBlock>) -> Result<()> {
        let value = number(&self.line, 12..24).filter(|value: &f64| value.is_finite());
        results.push(ResultBlock {
            name: String::new(),
            components: Vec::new(),
            value: value.ok_or_else(|| self.fault("expected a time or a frequency in columns 13 to 24"))?,
            analysis: number(&self.line, 56..58).unwrap_or(0),
            step: number(&self.line, 58..63),
            deck_step,
            mode,
            records: self.records()?,
        });
        let last = results.len() - 1;
        let block = &mut results[last];
        self.heading(b"-4")?;
        block.name = padded_text(columns(&self.line, 5..13));
        let count: u32 = number(&self.line, 13..18).ok_or_else(|| self.fault("expected a number of components"))?;
        if number(&self.line, 18..23).is_some_and(|kind: u32| kind != 1) {
            return Err(self.fault("only results with one value for each node and component can be read"));
        }
        for _ in 0..count {
            self.heading(b"-5")?;
            // Such a component, as ALL is, is left for the viewer to work out.
            if number(&self.line, 33..38) != Some(1) {
                block.components.push(padded_text(columns(&self.line, 5..13)));
            }
        }
        block.records = self.skip_values(block.records.clone(), block.components.len(), &block.name)?;
        Ok(())
    }

    fn heading(&mut self, key: &[u8]) -> Result<()> {
        if !self.next_line()? || self.offset == self.source.len() {
            return Err(self.ends_in("a heading"));
        }
        match columns(&self.line, 0..3) {
            found if found == key => Ok(()),
            found => Err(self.fault(format_args!("expected {}, found {}", quoted(key), quoted(found)))),
        }
    }

    /// What the heading on this line says of its records.
    fn records(&mut self) -> Result<Records> {
        let encoding = match columns(&self.line, 73..75) {
            b"" | b"0" => Encoding::Text(5),
            b"1" => Encoding::Text(10),
            b"2" => Encoding::Single,
            b"3" => Encoding::Double,
            other => return Err(self.fault(format_args!("the block's format is {}, not 0 to 3", quoted(other)))),
        };
        self.is_binary |= !matches!(encoding, Encoding::Text(_));
        Ok(Records { bytes: 0..0, encoding, count: number(&self.line, 24..36) })
    }

    fn skip_values(&mut self, records: Records, components: usize, what: &str) -> Result<Records> {
        let (start, count) = (self.offset, records.count.unwrap_or(0) as u64);
        let end = match records.encoding {
            Encoding::Text(_) => self.skip_text(count, components.div_ceil(6).max(1), what)?,
            binary => {
                let width = if binary == Encoding::Single { 4 } else { 8 };
                self.skip(count.saturating_mul(4 + width * components as u64), what)?
            }
        };
        Ok(Records { bytes: start..end, ..records })
    }

    fn skip_elements(&mut self, records: Records) -> Result<Records> {
        let start = self.offset;
        if matches!(records.encoding, Encoding::Text(_)) {
            let end = self.skip_text(0, 1, "the elements")?;
            return Ok(Records { bytes: start..end, ..records });
        }
        let (mut reader, mut len) = (self.source.reader(), 0);
        reader.seek_relative(start as i64)?;
        for element in 0.. {
            self.budget.progress.check()?;
            let mut head = [0; 16];
            let kind = reader.read_exact(&mut head).map(|()| u32::from_le_bytes([head[4], head[5], head[6], head[7]]));
            let nodes = match kind.map(|kind| (kind, NODE_COUNTS.get((kind as usize).wrapping_sub(1)))) {
                Ok((_, Some(nodes))) => nodes,
                // The layers of composite shells are not counted, so the block runs on until text follows.
                _ if element >= records.count.unwrap_or(0) => break,
                Ok((kind, None)) => {
                    return Err(Error::at_byte(start + len, format!("there is no element type {kind}")));
                }
                Err(_) => return Err(self.ends_in("the elements")),
            };
            reader.seek_relative(4 * *nodes as i64)?;
            len += 16 + 4 * *nodes as u64;
        }
        Ok(Records { bytes: start..self.skip(len, "the elements")?, ..records })
    }

    /// Moves past the line that ends a block of text, and gives where that line begins.
    fn skip_text(&mut self, count: u64, lines_each: usize, what: &str) -> Result<u64> {
        const END: &[u8] = b"\n -3";
        let start = self.offset;
        for _ in 0..lines_each {
            if self.next_line()? && columns(&self.line, 0..3) == b"-3" {
                return Ok(self.line_start);
            }
        }
        // Records are nearly always of one length, which tells where the last one ends.
        let guess = start.saturating_add(count.saturating_mul(self.offset - start));
        let is_right = count > 0 && self.source.read_range(guess - 1, END.len() as u64).is_ok_and(|bytes| bytes == END);
        let mut end = is_right.then_some(guess);
        let (mut from, mut bytes) = (start - 1, Vec::new());
        while end.is_none() && from + END.len() as u64 <= self.source.len() {
            self.budget.progress.check()?;
            bytes.resize((2 * bytes.len() as u64).clamp(1 << 12, 1 << 18).min(self.source.len() - from) as usize, 0);
            self.source.read_at(from, &mut bytes)?;
            end = memchr::memmem::find(&bytes, END).map(|at| from + at as u64 + 1);
            from += (bytes.len() + 1 - END.len()) as u64;
        }
        let end = end.ok_or_else(|| self.ends_in(what))?;
        self.reader.seek_relative(end as i64 - self.offset as i64)?;
        self.offset = end;
        self.next_line()?;
        Ok(end)
    }

    fn skip(&mut self, len: u64, what: &str) -> Result<u64> {
        if len > self.source.len().saturating_sub(self.offset) {
            return Err(self.ends_in(what));
        }
        self.reader.seek_relative(len as i64)?;
        self.offset += len;
        Ok(self.offset)
    }

    fn next_line(&mut self) -> Result<bool> {
        self.budget.progress.check()?;
        self.line.clear();
        self.line_start = self.offset;
        // What a solver adds to the file from now on is left for the next reading.
        let limit = MAX_LINE.min(self.source.len().saturating_sub(self.offset));
        self.offset += self.reader.by_ref().take(limit).read_until(b'\n', &mut self.line)? as u64;
        Ok(!self.line.is_empty())
    }

    fn ends_in(&mut self, what: &str) -> Error {
        (self.has_run_out, self.line_start) = (true, self.source.len());
        self.fault(format_args!("the file ends in the middle of {what}"))
    }

    fn fault(&self, cause: impl Display) -> Error {
        if self.is_binary {
            Error::at_byte(self.line_start, cause)
        } else {
            fault_on_line(self.source, self.line_start, cause)
        }
    }
}
