//! The lines and arrays of a geometry or variable file: as text, as C writes them, or as Fortran does.

use std::fmt::Display;
use std::ops::Range;

use crate::base::{Error, Result};
use crate::data::Numbers;
use crate::formats::Source;
use crate::formats::results::input::without_mark;
use crate::formats::results::numbers::{self, Binary, Scalar, Value};
use crate::formats::results::solvers::budget::Budget;
use crate::formats::results::solvers::store::{Stored, fault_on_line, padded_text};
use crate::formats::text::{Scanner, quoted};

const LINE_BYTES: u64 = 80;
const BEGIN: &[u8] = b"BEGIN TIME STEP";

/// How a geometry file is written, and with it the variable files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Encoding {
    is_binary: bool,
    /// The bytes before and after each of Fortran's records.
    marker: u64,
    /// Unknown until the first part's number tells it.
    is_big_endian: Option<bool>,
}

impl Encoding {
    pub fn of(geometry: &Source) -> Result<Self> {
        let start = geometry.read_range(0, geometry.len().min(LINE_BYTES))?.to_ascii_lowercase();
        Ok(match start.get(4..) {
            Some(rest) if rest.starts_with(b"fortran binary") => {
                Self { is_binary: true, marker: 4, is_big_endian: Some(start[0] == 0) }
            }
            _ => Self { is_binary: start.starts_with(b"c binary"), marker: 0, is_big_endian: None },
        })
    }
}

/// A position in one step of a file.
pub struct Records<'a> {
    source: Source,
    pub encoding: Encoding,
    pub budget: &'a Budget,
    /// Where the step is in the file.
    bytes: Range<u64>,
    /// The step, if it is text.
    text: Vec<u8>,
    /// From the step's start.
    at: u64,
    /// Where what was read last began.
    last: u64,
}

impl<'a> Records<'a> {
    /// Moves past the lines that announce a binary file and one of several steps.
    pub fn open(source: Source, step: Option<usize>, encoding: Encoding, budget: &'a Budget) -> Result<Self> {
        budget.admit(&source);
        let bytes = match step {
            Some(step) => step_bytes(&source, step, encoding.marker, budget)?,
            None => 0..source.len(),
        };
        let text =
            if encoding.is_binary { Vec::new() } else { source.read_range(bytes.start, bytes.end - bytes.start)? };
        let at = (text.len() - without_mark(&text).len()) as u64;
        let mut records = Self { source, encoding, budget, bytes, text, at, last: 0 };
        for start in ["c binary", "fortran binary", "begin time step"] {
            records.accept(start)?;
        }
        Ok(records)
    }

    /// The next line, or none where the step ends.
    pub fn line(&mut self) -> Result<Option<String>> {
        self.budget.progress.check()?;
        self.last = self.at;
        if !self.encoding.is_binary {
            let mut scanner = self.scanner();
            let line = (!scanner.rest().is_empty()).then(|| padded_text(scanner.line()));
            self.at += scanner.offset() as u64;
            return Ok(line);
        }
        if self.bytes.start + self.at == self.bytes.end {
            return Ok(None);
        }
        let offset = self.take(LINE_BYTES, "a line")?;
        Ok(Some(padded_text(&self.source.read_range(offset, LINE_BYTES)?)))
    }

    /// The next line that is not blank, in lower case, or none where the step ends.
    pub fn keyword(&mut self) -> Result<Option<String>> {
        loop {
            match self.line()?.map(|line| line.to_lowercase()) {
                Some(line) if line.is_empty() => {}
                line => return Ok(line.filter(|line| !line.starts_with("end time step"))),
            }
        }
    }

    /// Takes the next line if it begins so.
    pub fn accept(&mut self, start: &str) -> Result<bool> {
        let before = self.at;
        let is_next = self.line()?.is_some_and(|line| line.to_lowercase().starts_with(start));
        if !is_next {
            self.at = before;
        }
        Ok(is_next)
    }

    pub fn require_line(&mut self, what: &str) -> Result<String> {
        self.line()?.ok_or_else(|| self.fault(format_args!("expected {what}, but the file ends")))
    }

    /// A part's number, which is small, and so tells a binary file's byte order.
    pub fn part_number(&mut self) -> Result<usize> {
        if self.encoding.is_binary && self.encoding.is_big_endian.is_none() {
            let bytes = self.source.read_range(self.bytes.start + self.at, 4)?;
            self.encoding.is_big_endian = Some(bytes.iter().lt(bytes.iter().rev()));
        }
        self.count("a part's number")
    }

    pub fn count(&mut self, what: &str) -> Result<usize> {
        match self.integers(1, what)?[0] {
            u32::MAX => Err(self.fault(format_args!("{what} is negative or not a whole number"))),
            count => Ok(count as usize),
        }
    }

    /// What is negative becomes the greatest number.
    pub fn integers(&mut self, count: usize, what: &str) -> Result<Vec<u32>> {
        self.array(Scalar::I32, count, what)
    }

    pub fn reals(&mut self, count: usize, what: &str) -> Result<Numbers> {
        Ok(match self.encoding.is_binary {
            true => self.array::<f32>(Scalar::F32, count, what)?.into(),
            false => self.array::<f64>(Scalar::F32, count, what)?.into(),
        })
    }

    /// Moves past numbers that are of no use.
    pub fn skip(&mut self, count: usize, what: &str) -> Result<()> {
        if self.encoding.is_binary {
            self.take(4 * count as u64, what).map(drop)
        } else {
            self.reals(count, what).map(drop)
        }
    }

    fn array<T: Value>(&mut self, scalar: Scalar, count: usize, what: &str) -> Result<Vec<T>> {
        self.last = self.at;
        if self.encoding.is_binary {
            let offset = self.take((count as u64).saturating_mul(4), what)?;
            let binary = Binary { scalar, is_big_endian: self.encoding.is_big_endian == Some(true) };
            return Stored::plain(what, &self.source, offset, binary, vec![count]).read(self.budget);
        }
        let mut scanner = self.scanner();
        let values = numbers::scan(&mut scanner, count, what).or_else(|_| {
            scanner = self.scanner();
            touching(&mut scanner, count)
        });
        if count > 0 && values.is_ok() {
            scanner.line();
        }
        self.at += scanner.offset() as u64;
        values.map_err(|_| {
            self.last = self.at;
            match self.scanner().word() {
                Some(word) => {
                    self.fault(format_args!("expected {count} numbers in {what}, but found {}", quoted(word)))
                }
                None => self.fault(format_args!("the file ends in the middle of {what}")),
            }
        })
    }

    /// Moves past a record of a binary file, and gives where its content is.
    fn take(&mut self, len: u64, what: &str) -> Result<u64> {
        let (start, marker) = (self.bytes.start + self.at, self.encoding.marker);
        // Fortran programs differ in whether they write a record for an empty list.
        let is_absent =
            len == 0 && marker > 0 && self.source.read_range(start, 8).ok().is_none_or(|markers| markers != [0; 8]);
        let (whole, left) = (if is_absent { 0 } else { len.saturating_add(2 * marker) }, self.bytes.end - start);
        if whole > left {
            return Err(Error::at_byte(start, format!("{what} needs {whole} bytes, but the file ends after {left}")));
        }
        self.at += whole;
        Ok(start + marker)
    }

    fn scanner(&self) -> Scanner<'_> {
        Scanner::new(&self.text[self.at as usize..])
    }

    /// A fault in what was read last.
    #[cold]
    pub fn fault(&self, cause: impl Display) -> Error {
        let offset = self.bytes.start + self.last;
        if self.encoding.is_binary { Error::at_byte(offset, cause) } else { fault_on_line(&self.source, offset, cause) }
    }
}

/// Numbers in columns, where a minus sign may be all that parts one from the one before.
fn touching<T: Value>(scanner: &mut Scanner, count: usize) -> Result<Vec<T>> {
    let number = |_| {
        scanner.at_end();
        let (value, len) = fast_float2::parse_partial(scanner.rest()).map_err(Error::new)?;
        scanner.bytes(len);
        Ok(T::from_real(value))
    };
    (0..count).map(number).collect()
}

/// Where one of a file's steps is.
fn step_bytes(source: &Source, step: usize, marker: u64, budget: &Budget) -> Result<Range<u64>> {
    const RUN: u64 = 1 << 20;
    let (mut starts, len) = (Vec::new(), source.len());
    let begins_at =
        |offset: u64| source.read_range(offset + marker, BEGIN.len() as u64).is_ok_and(|bytes| bytes == BEGIN);
    for from in (0..len).step_by(RUN as usize) {
        budget.progress.check()?;
        let bytes = source.read_range(from, (RUN + BEGIN.len() as u64 - 1).min(len - from))?;
        starts.extend(memchr::memmem::find_iter(&bytes, BEGIN).map(|at| (from + at as u64).saturating_sub(marker)));
        if let Some(&[start, end]) = starts.get(step..step.saturating_add(2)) {
            return Ok(start..end);
        }
        // The steps of a mesh that does not change are all as long, so the others need not be read.
        if let [first, second, ..] = starts[..]
            && (len - first).is_multiple_of(second - first)
            && (step as u64) < (len - first) / (second - first)
            && let start = first + step as u64 * (second - first)
            && begins_at(start)
            && begins_at(len - (second - first))
        {
            return Ok(start..start + (second - first));
        }
    }
    match starts.get(step) {
        Some(&start) => Ok(start..len),
        None if step == 0 => Ok(0..len),
        None => {
            Err(Error::at_byte(len, format!("the file ends after {} steps, before step {}", starts.len(), step + 1)))
        }
    }
}
