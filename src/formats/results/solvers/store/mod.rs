//! Arrays of numbers that stay in their files until they are wanted.

pub mod hdf5;
pub mod netcdf;

use std::fmt::Display;
use std::io::{BufRead, Read};
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::budget::Budget;
use crate::base::{Error, Result};
use crate::data::Numbers;
use crate::formats::Source;
use crate::formats::results::numbers::{self, Binary, Scalar, Value};

/// What one thread reads and converts at a time. It stays in the processor's cache.
const RUN_BYTES: usize = 1 << 18;

/// An array, or a part of one, whose last index runs fastest.
#[derive(Clone)]
pub struct Stored {
    name: String,
    shape: Vec<usize>,
    binary: Binary,
    source: Source,
    body: Body,
}

#[derive(Clone)]
enum Body {
    /// The rows lie one after another, or `row_stride` bytes apart.
    Plain { offset: u64, row_stride: Option<u64> },
    /// `fixed` has the indices of the leading dimensions that were taken off.
    Hdf5 { dataset: Arc<hdf5_reader::Dataset>, fixed: Vec<u64>, first_row: u64 },
}

impl Stored {
    /// Numbers that lie one after another from `offset`. `name` stands for them in messages.
    pub fn plain(name: &str, source: &Source, offset: u64, binary: Binary, shape: Vec<usize>) -> Self {
        let body = Body::Plain { offset, row_stride: None };
        Self { name: name.to_owned(), shape, binary, source: source.clone(), body }
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// How many numbers there are.
    pub fn len(&self) -> usize {
        product(&self.shape)
    }

    /// The size of the first dimension.
    pub fn row_count(&self) -> usize {
        self.shape.first().copied().unwrap_or(1)
    }

    /// How many numbers a row has.
    pub fn row_len(&self) -> usize {
        product(self.shape.get(1..).unwrap_or_default())
    }

    /// `count` rows from `first`.
    pub fn rows(&self, first: usize, count: usize) -> Result<Self> {
        let end = first.saturating_add(count);
        if end > self.row_count() {
            return Err(self.fault(format_args!("it has {} rows, but {end} are needed", self.row_count())));
        }
        let mut part = self.clone();
        part.shape.iter_mut().take(1).for_each(|rows| *rows = count);
        match &mut part.body {
            Body::Plain { offset, row_stride } => {
                let stride = row_stride.unwrap_or(self.bytes_of(self.row_len()));
                *offset = offset.saturating_add(stride.saturating_mul(first as u64));
            }
            Body::Hdf5 { first_row, .. } => *first_row += first as u64,
        }
        Ok(part)
    }

    /// One row, as an array with one dimension less.
    pub fn at(&self, row: usize) -> Result<Self> {
        let mut part = self.rows(row, 1)?;
        if !part.shape.is_empty() {
            part.shape.remove(0);
            match &mut part.body {
                Body::Plain { row_stride, .. } => *row_stride = None,
                Body::Hdf5 { fixed, first_row, .. } => fixed.push(std::mem::take(first_row)),
            }
        }
        Ok(part)
    }

    /// Refuses an array that its file is too short for.
    pub fn check_length(&self) -> Result<()> {
        let Body::Plain { offset, row_stride } = self.body else { return Ok(()) };
        let before_last_row = row_stride.map(|stride| stride.saturating_mul(self.row_count().saturating_sub(1) as u64));
        let bytes = match before_last_row {
            Some(before) => before.saturating_add(self.bytes_of(self.row_len())),
            None => self.bytes_of(self.len()),
        };
        let end = offset.saturating_add(bytes);
        if self.len() == 0 || end <= self.source.len() {
            return Ok(());
        }
        let cause = format!("the file ends early: {} runs to byte {end}", self.name);
        Err(Error::at_byte(self.source.len(), cause).in_file(self.source.path()))
    }

    pub fn read<T: Value>(&self, budget: &Budget) -> Result<Vec<T>> {
        self.check_length()?;
        budget.admit(&self.source);
        budget.spend(self.len(), size_of::<T>()).map_err(|fault| self.own(fault))?;
        let mut values = numbers::zeroed(self.len())?;
        if values.is_empty() {
            return Ok(values);
        }
        let width = self.binary.scalar.width();
        match &self.body {
            &Body::Plain { offset, row_stride } => {
                let run_len = if row_stride.is_some() { self.row_len() } else { RUN_BYTES / width };
                let stride = row_stride.unwrap_or(RUN_BYTES as u64);
                values.par_chunks_mut(run_len).enumerate().try_for_each_init(Vec::new, |bytes, (run, values)| {
                    budget.progress.check()?;
                    bytes.resize(values.len() * width, 0);
                    self.source.read_at(offset + run as u64 * stride, bytes)?;
                    self.binary.decode(bytes, values);
                    Ok(())
                })
            }
            Body::Hdf5 { dataset, fixed, first_row } => {
                let runs = self.hdf5_runs(dataset, fixed.len(), *first_row);
                let mut rest = &mut values[..];
                let take = |rows: Range<u64>| {
                    Some((rest.split_off_mut(..(rows.end - rows.start) as usize * self.row_len())?, rows))
                };
                runs.filter_map(take).collect::<Vec<_>>().into_par_iter().try_for_each(|(values, rows)| {
                    budget.progress.check()?;
                    hdf5::read_rows(dataset, fixed, rows, self.binary, values)
                })
            }
        }
        .map_err(|fault| self.own(fault))?;
        Ok(values)
    }

    /// The rows in runs that share no chunk, so that none is unpacked twice.
    fn hdf5_runs(&self, dataset: &hdf5_reader::Dataset, axis: usize, first: u64) -> impl Iterator<Item = Range<u64>> {
        let chunk_rows = dataset.chunks().and_then(|chunk| chunk.get(axis).copied()).unwrap_or(1).max(1);
        let rows = (RUN_BYTES as u64 / self.bytes_of(self.row_len())).max(1).next_multiple_of(chunk_rows.into());
        let end = first + self.row_count() as u64;
        (first / rows..end.div_ceil(rows))
            .map(move |run| (run * rows).max(first)..(run + 1).saturating_mul(rows).min(end))
    }

    /// The numbers at the width that holds them.
    pub fn numbers(&self, budget: &Budget) -> Result<Numbers> {
        Ok(if self.binary.scalar.fits_f32() {
            self.read::<f32>(budget)?.into()
        } else {
            self.read::<f64>(budget)?.into()
        })
    }

    /// The solver's own numbers for nodes or elements.
    pub fn labels(&self, budget: &Budget) -> Result<Vec<i64>> {
        Ok(bytemuck::cast_vec(self.read::<u64>(budget)?))
    }

    /// An array of characters with a text in each row, which ends at the first NUL.
    pub fn texts(&self, budget: &Budget) -> Result<Vec<String>> {
        let bytes = Self { binary: Binary { scalar: Scalar::U8, ..self.binary }, ..self.clone() };
        if self.binary.scalar.width() != 1 || self.len() == 0 {
            return Ok(Vec::new());
        }
        budget.spend(self.row_count(), size_of::<String>())?;
        Ok(bytes.read::<u8>(budget)?.chunks(self.row_len()).map(padded_text).collect())
    }

    pub fn fault(&self, cause: impl Display) -> Error {
        self.own(Error::new(cause))
    }

    /// Names this array and its file in a fault.
    pub fn own(&self, fault: Error) -> Error {
        fault.during(&self.name).in_file(self.source.path())
    }

    fn bytes_of(&self, count: usize) -> u64 {
        (count as u64).saturating_mul(self.binary.scalar.width() as u64)
    }
}

/// The product, or the greatest number if it overflows.
pub fn product(sizes: &[usize]) -> usize {
    sizes.iter().fold(1, |product, &size| product.saturating_mul(size))
}

/// Text that is padded with spaces or ended by a NUL.
pub fn padded_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())].trim_ascii()).into_owned()
}

/// A fault at a byte of a text file, whose line is counted only now.
#[cold]
pub fn fault_on_line(source: &Source, offset: u64, cause: impl Display) -> Error {
    let (mut before, mut line) = (source.reader().take(offset), 1);
    while let Ok(bytes @ [_, ..]) = before.fill_buf() {
        line += memchr::memchr_iter(b'\n', bytes).count() as u64;
        let len = bytes.len();
        before.consume(len);
    }
    Error::at_line(line, cause)
}
