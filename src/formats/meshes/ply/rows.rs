//! Records of one element, whichever way they were encoded.

use super::header::Element;
use crate::base::Result;
use crate::formats::text::quoted;

/// One property of some records.
#[derive(Clone, Default)]
pub struct Column {
    pub values: Vec<f64>,
    /// Of each record's list. It is empty for a plain property.
    pub lengths: Vec<u32>,
}

impl Column {
    pub fn lists(&self) -> impl Iterator<Item = &[f64]> {
        let mut rest = &self.values[..];
        self.lengths.iter().map_while(move |&length| rest.split_off(..length as usize))
    }
}

/// Consecutive records.
pub struct Rows {
    /// Into the header's elements.
    pub element: usize,
    pub count: usize,
    pub columns: Vec<Column>,
}

impl Rows {
    /// The records that are marked.
    pub fn only(&self, is_kept: &[bool]) -> Self {
        fn kept<T>(items: impl Iterator<Item = T>, is_kept: &[bool]) -> impl Iterator<Item = T> {
            items.zip(is_kept).filter_map(|(item, &is_kept)| is_kept.then_some(item))
        }
        let column = |column: &Column| Column {
            values: if column.lengths.is_empty() {
                kept(column.values.iter().copied(), is_kept).collect()
            } else {
                kept(column.lists(), is_kept).flatten().copied().collect()
            },
            lengths: kept(column.lengths.iter().copied(), is_kept).collect(),
        };
        let count = kept(0..self.count, is_kept).count();
        Self { element: self.element, count, columns: self.columns.iter().map(column).collect() }
    }
}

/// The number in record `row` of one of `count` vertices.
pub fn vertex_index(value: f64, count: usize, row: usize) -> Result<u32, BadRow> {
    if f64::from(value as u32) == value && (value as usize) < count {
        return Ok(value as u32);
    }
    Err(BadRow { row, cause: format!("vertex index {value} is out of range: there are {count}, counted from 0") })
}

/// What is wrong with one of some [`Rows`].
pub struct BadRow {
    pub row: usize,
    pub cause: String,
}

/// Takes the records of a file, in order.
pub trait Sink: FnMut(&Rows) -> Result<(), BadRow> + Send {}

impl<T: FnMut(&Rows) -> Result<(), BadRow> + Send> Sink for T {}

/// A list's length, which must be a whole number.
pub fn list_length(value: f64) -> Result<usize> {
    let length = value as u32;
    if f64::from(length) == value {
        Ok(length as usize)
    } else {
        Err(format!("a list cannot have {value} entries").into())
    }
}

pub fn ends_early(element: &Element, done: usize) -> String {
    format!("the file ends after {done} of the {} records of {}", element.count, quoted(element.name.as_bytes()))
}
