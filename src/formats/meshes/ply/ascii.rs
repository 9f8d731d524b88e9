//! The body of an ASCII PLY file: a stream of numbers, however it is broken into lines.

use std::collections::VecDeque;

use super::header::{Element, Header};
use super::rows::{Column, Rows, Sink, ends_early, list_length};
use crate::base::{Error, Progress, Result};
use crate::formats::Source;
use crate::formats::meshes::blocks::{Lines, number, parse_in_order};

/// The numbers of some lines.
#[derive(Default)]
struct Block {
    numbers: Vec<f64>,
    /// How many numbers each line has.
    line_lengths: Vec<u32>,
    /// A word that is no number, which ends the block. It matters only if more numbers are due.
    stop: Option<Error>,
}

impl Block {
    fn parse(lines: Lines) -> Result<Self> {
        let mut block = Self::default();
        let outcome = lines.scan(|scanner| {
            while !scanner.rest().is_empty() {
                let before = block.numbers.len();
                block.numbers.extend(std::iter::from_fn(|| number(scanner)));
                block.line_lengths.push((block.numbers.len() - before) as u32);
                if !scanner.at_line_end() && !scanner.rest().starts_with(b"comment") && !scanner.eat(b'#') {
                    return Err(scanner.expected("a number"));
                }
                scanner.line();
            }
            Ok(())
        });
        Ok(Self { stop: outcome.err(), ..block })
    }
}

/// Numbers that are not yet part of a record.
struct Stream {
    numbers: Vec<f64>,
    /// The line of the first of them, and how many are on it and on each line after it.
    line: u64,
    line_lengths: VecDeque<u32>,
}

impl Stream {
    /// Drops the first `count` numbers.
    fn consume(&mut self, mut count: usize) {
        self.numbers.drain(..count);
        while self.line_lengths.len() > 1
            && let Some(length) = self.line_lengths.pop_front_if(|length| *length as usize <= count)
        {
            count -= length as usize;
            self.line += 1;
        }
        if let Some(length) = self.line_lengths.front_mut() {
            *length -= count as u32;
        }
    }

    fn fault_at(&mut self, number: usize, cause: impl std::fmt::Display) -> Error {
        self.consume(number);
        Error::at_line(self.line, cause)
    }

    /// Gives `sink` up to `wanted` whole records, and tells how many there were.
    fn take(&mut self, index: usize, element: &Element, wanted: usize, sink: &mut impl Sink) -> Result<usize> {
        let (mut starts, mut start) = (Vec::new(), 0);
        while starts.len() < wanted {
            match record_length(element, &self.numbers[start..]) {
                Ok(length) if start + length <= self.numbers.len() => {
                    starts.push(start);
                    start += length;
                }
                Ok(_) => break,
                Err(cause) => return Err(self.fault_at(start, cause)),
            }
        }
        let mut cursors = starts.clone();
        let columns = element.properties.iter().map(|property| {
            let mut column = Column::default();
            for cursor in &mut cursors {
                let first = self.numbers[*cursor];
                *cursor += 1;
                if property.length.is_some() {
                    column.lengths.push(first as u32);
                    column.values.extend(&self.numbers[*cursor..][..first as usize]);
                    *cursor += first as usize;
                } else {
                    column.values.push(first);
                }
            }
            column
        });
        let rows = Rows { element: index, count: starts.len(), columns: columns.collect() };
        sink(&rows).map_err(|bad| self.fault_at(starts[bad.row], bad.cause))?;
        self.consume(start);
        Ok(rows.count)
    }
}

/// How many numbers the record that `numbers` begins with has, as far as they tell.
fn record_length(element: &Element, numbers: &[f64]) -> Result<usize> {
    element.properties.iter().try_fold(0, |length, property| match (property.length, numbers.get(length)) {
        (Some(_), Some(&count)) => Ok(length + 1 + list_length(count)?),
        _ => Ok(length + 1),
    })
}

/// Gives every record to `sink`, and tells whether the file goes on after them.
pub fn read(source: &Source, header: &Header, progress: &Progress, mut sink: impl Sink) -> Result<bool> {
    let mut stream = Stream { numbers: Vec::new(), line: header.body_line, line_lengths: VecDeque::new() };
    let mut elements = header.elements.iter().enumerate().filter(|(_, element)| !element.properties.is_empty());
    let (mut current, mut done, mut goes_on) = (elements.next(), 0, false);
    parse_in_order(Lines::blocks(source, header.body_offset, header.body_line, progress), Block::parse, |block| {
        stream.numbers.extend(block.numbers);
        stream.line_lengths.extend(block.line_lengths);
        while let Some((index, element)) = current {
            done += stream.take(index, element, element.count - done, &mut sink)?;
            if done < element.count {
                return block.stop.map_or(Ok(()), Err);
            }
            (current, done) = (elements.next(), 0);
        }
        goes_on |= !stream.numbers.is_empty() || block.stop.is_some();
        stream.consume(stream.numbers.len());
        Ok(())
    })?;
    match current.into_iter().chain(elements).find(|(_, element)| element.count > 0) {
        Some((_, element)) => Err(stream.fault_at(stream.numbers.len(), ends_early(element, done))),
        None => Ok(goes_on),
    }
}
