//! The body of a binary PLY file.

use super::header::{Element, Encoding, Header};
use super::rows::{Column, Rows, Sink, ends_early, list_length};
use crate::base::{Error, Progress, Result};
use crate::formats::Source;
use crate::formats::meshes::blocks::{BLOCK_BYTES, parse_in_order, report};
use crate::formats::results::Scalar;

/// Whole records of one element.
struct Block {
    element: usize,
    offset: u64,
    bytes: Vec<u8>,
    starts: Vec<usize>,
}

/// Gives every record to `sink`, and tells whether the file goes on after them.
pub fn read(source: &Source, header: &Header, progress: &Progress, mut sink: impl Sink) -> Result<bool> {
    let mut cutter = Cutter { source, header, offset: header.body_offset, element: 0, done: 0 };
    let blocks = std::iter::from_fn(|| report(progress, source, cutter.offset).and(cutter.next_block()).transpose());
    parse_in_order(
        blocks,
        |block| Ok((decode(&block, header), block.offset, block.starts)),
        |(rows, offset, starts)| sink(&rows).map_err(|bad| Error::at_byte(offset + starts[bad.row] as u64, bad.cause)),
    )?;
    // Some exporters end the file with a line end.
    Ok(source.len() - cutter.offset > 2)
}

/// Cuts the body into blocks, which takes a walk over the lengths of its lists.
struct Cutter<'a> {
    source: &'a Source,
    header: &'a Header,
    offset: u64,
    element: usize,
    done: usize,
}

impl Cutter<'_> {
    fn next_block(&mut self) -> Result<Option<Block>> {
        let element = loop {
            match self.header.elements.get(self.element) {
                None => return Ok(None),
                Some(element) if self.done < element.count && !element.properties.is_empty() => break element,
                Some(_) => (self.element, self.done) = (self.element + 1, 0),
            }
        };
        let (offset, left) = (self.offset, self.source.len() - self.offset);
        let mut length = left.min(BLOCK_BYTES as u64);
        loop {
            let bytes = self.source.read_range(offset, length)?;
            let (starts, end) = self.whole_records(element, &bytes)?;
            if !starts.is_empty() {
                self.offset += end as u64;
                self.done += starts.len();
                return Ok(Some(Block { element: self.element, offset, bytes, starts }));
            }
            if end as u64 > left {
                return Err(Error::at_byte(offset, ends_early(element, self.done)));
            }
            length = left.min(2 * end as u64);
        }
    }

    /// Where the records in `bytes` start, and where the last ends. With none, the least length that one would need.
    fn whole_records(&self, element: &Element, bytes: &[u8]) -> Result<(Vec<usize>, usize)> {
        let (mut starts, mut start) = (Vec::new(), 0);
        let wanted = element.count - self.done;
        let mut lengths = Vec::new();
        while starts.len() < wanted {
            lengths.clear();
            let size = self
                .measure(element, &bytes[start..], &mut lengths)
                .map_err(|cause| Error::at_byte(self.offset + start as u64, cause))?;
            let Some(first) = bytes[start..].get(..size) else {
                return Ok(if starts.is_empty() { (starts, size) } else { (starts, start) });
            };
            // Most records have the same list lengths as the one before, which is quicker to confirm than to read.
            let records = bytes[start..].chunks_exact(size).take(wanted - starts.len());
            let alike = records.take_while(|record| lengths.iter().all(|&at| record[at] == first[at])).count();
            starts.extend((0..alike).map(|record| start + record * size));
            start += alike * size;
        }
        Ok((starts, start))
    }

    /// The size of the record that `bytes` begins with, as far as they tell. `lengths` gets the bytes that it rests on.
    fn measure(&self, element: &Element, bytes: &[u8], lengths: &mut Vec<usize>) -> Result<usize> {
        let mut size = 0;
        for property in &element.properties {
            let mut count = 1.0;
            if let Some(scalar) = property.length {
                let start = size;
                size += scalar.width();
                let Some(length) = bytes.get(start..size) else { break };
                for_each_value(scalar, self.header.encoding, [length], |value| count = value);
                lengths.extend(start..size);
            }
            size += list_length(count)? * property.scalar.width();
        }
        Ok(size)
    }
}

/// Runs `$decode!` with the Rust type of a scalar, so that the type is matched once, outside the loops.
macro_rules! with_type {
    ($scalar:expr, $decode:ident) => {
        match $scalar {
            Scalar::I8 => $decode!(i8),
            Scalar::U8 => $decode!(u8),
            Scalar::I16 => $decode!(i16),
            Scalar::U16 => $decode!(u16),
            Scalar::I32 => $decode!(i32),
            Scalar::U32 => $decode!(u32),
            Scalar::I64 => $decode!(i64),
            Scalar::U64 => $decode!(u64),
            Scalar::F32 => $decode!(f32),
            Scalar::F64 => $decode!(f64),
        }
    };
}

macro_rules! number {
    ($type:ty, $encoding:expr, $bytes:expr) => {
        (if $encoding == Encoding::BigEndian { <$type>::from_be_bytes($bytes) } else { <$type>::from_le_bytes($bytes) })
            as f64
    };
}

/// Decodes runs of packed numbers.
#[inline]
fn for_each_value<'a>(
    scalar: Scalar,
    encoding: Encoding,
    runs: impl IntoIterator<Item = &'a [u8]>,
    mut take: impl FnMut(f64),
) {
    macro_rules! decode {
        ($type:ty) => {
            for run in runs {
                for &bytes in run.as_chunks().0 {
                    take(number!($type, encoding, bytes));
                }
            }
        };
    }
    with_type!(scalar, decode)
}

/// The number at byte `at` of each record, where all are `stride` long.
fn strided(scalar: Scalar, encoding: Encoding, records: &[u8], at: usize, stride: usize) -> Vec<f64> {
    macro_rules! decode {
        ($type:ty) => {
            records.chunks_exact(stride).map(|record| number!($type, encoding, record[at..].as_chunks().0[0])).collect()
        };
    }
    with_type!(scalar, decode)
}

/// Decodes a property at a time, with a cursor in each record.
fn decode(block: &Block, header: &Header) -> Rows {
    let (properties, count) = (&header.elements[block.element].properties, block.starts.len());
    if properties.iter().all(|property| property.length.is_none()) {
        let (stride, mut at) = (properties.iter().map(|property| property.scalar.width()).sum(), 0);
        let columns = properties.iter().map(|property| {
            let values = strided(property.scalar, header.encoding, &block.bytes[..count * stride], at, stride);
            at += property.scalar.width();
            Column { values, lengths: Vec::new() }
        });
        return Rows { element: block.element, count, columns: columns.collect() };
    }
    let mut cursors = block.starts.clone();
    let advance = |cursor: &mut usize, size: usize| {
        *cursor += size;
        &block.bytes[*cursor - size..*cursor]
    };
    let columns = properties.iter().map(|property| {
        let (mut column, size) = (Column::default(), property.scalar.width());
        if let Some(scalar) = property.length {
            column.lengths.reserve(cursors.len());
            let runs = cursors.iter_mut().map(|cursor| advance(cursor, scalar.width()));
            for_each_value(scalar, header.encoding, runs, |length| column.lengths.push(length as u32));
        }
        let lengths =
            || (0..block.starts.len()).map(|row| column.lengths.get(row).map_or(1, |&length| length as usize));
        let mut values = Vec::with_capacity(lengths().sum());
        let runs = cursors.iter_mut().zip(lengths()).map(|(cursor, length)| advance(cursor, length * size));
        for_each_value(property.scalar, header.encoding, runs, |value| values.push(value));
        Column { values, ..column }
    });
    Rows { element: block.element, count, columns: columns.collect() }
}
