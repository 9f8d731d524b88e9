//! The records of a block, read in runs on all cores.

use std::ops::Range;

use rayon::prelude::*;

use super::index::{Encoding, NODE_COUNTS, Records, columns};
use crate::base::{Error, Result};
use crate::data::cells::Elements;
use crate::formats::Source;
use crate::formats::results::numbers::{Binary, Scalar, Value};
use crate::formats::results::solvers::assemble::{HEXAHEDRON_20, WEDGE_15, reorder};
use crate::formats::results::solvers::budget::Budget;
use crate::formats::results::solvers::store::fault_on_line;
use crate::formats::text::{Scanner, quoted};

const RUN_BYTES: u64 = 1 << 19;
const VALUE_COLUMNS: usize = 12;
/// VTK's number for each element type, from type 1.
const CELL_TYPES: [u8; 12] = [12, 13, 10, 25, 26, 24, 5, 22, 9, 23, 3, 21];

/// Coordinates or results at some nodes.
pub struct ValueRun<T> {
    pub labels: Vec<u32>,
    pub values: Vec<T>,
}

#[derive(Default)]
pub struct ElementRun {
    pub labels: Vec<u32>,
    pub materials: Vec<i32>,
    /// Their nodes are labels.
    pub cells: Elements,
}

/// What is wrong with a run of text, and how far into it.
type TextFault = (usize, String);

pub fn read_values<T: Value>(
    source: &Source,
    records: &Records,
    components: usize,
    budget: &Budget,
) -> Result<Vec<ValueRun<T>>> {
    let scalar = match records.encoding {
        Encoding::Text(width) => {
            let runs = read_text(source, records, budget, |text| parse_values(text, width, components))?;
            let found = runs.iter().map(|run| run.labels.len()).sum();
            return check_count(source, records, found, |count| found == count).map(|()| runs);
        }
        Encoding::Single => Scalar::F32,
        Encoding::Double => Scalar::F64,
    };
    let (binary, record_len) = (Binary { scalar, is_big_endian: false }, 4 + components * scalar.width());
    let (Range { start, end }, run_bytes) = (records.bytes.clone(), RUN_BYTES.next_multiple_of(record_len as u64));
    let read_run = |run: u64| {
        budget.progress.check()?;
        let start = start + run * run_bytes;
        let bytes = source.read_range(start, run_bytes.min(end - start))?;
        let labels: Vec<_> = bytes.chunks_exact(record_len).map(|record| word(record, 0)).collect();
        let mut values = vec![T::zeroed(); labels.len() * components];
        let pairs = bytes.chunks_exact(record_len).zip(values.chunks_exact_mut(components));
        pairs.for_each(|(record, tuple)| binary.decode(&record[4..], tuple));
        Ok(ValueRun { labels, values })
    };
    (0..(end - start).div_ceil(run_bytes)).into_par_iter().map(read_run).collect()
}

pub fn read_elements(source: &Source, records: &Records, budget: &Budget) -> Result<Vec<ElementRun>> {
    if let Encoding::Text(width) = records.encoding {
        let runs = read_text(source, records, budget, |text| parse_elements(text, width))?;
        // A composite shell counts once, and is written as a solid for each layer.
        let found = runs.iter().map(|run| run.labels.len()).sum();
        return check_count(source, records, found, |count| found >= count).map(|()| runs);
    }
    let bytes = source.read_range(records.bytes.start, records.bytes.end - records.bytes.start)?;
    let (mut run, mut rest) = (ElementRun::default(), &bytes[..]);
    while let Some(head) = rest.split_off(..16) {
        let kind = (word(head, 1) as usize).wrapping_sub(1);
        let nodes = NODE_COUNTS.get(kind).and_then(|count| rest.split_off(..4 * count));
        let nodes =
            nodes.ok_or_else(|| Error::at_byte(records.bytes.start, "the elements changed while being read"))?;
        run.cells.connectivity.extend(nodes.as_chunks().0.iter().map(|&node| u32::from_le_bytes(node)));
        run.close(word(head, 0), kind, word(head, 3) as i32);
    }
    Ok(vec![run])
}

impl ElementRun {
    /// Makes an element of the nodes that were added last.
    fn close(&mut self, label: u32, kind: usize, material: i32) {
        let start = self.cells.connectivity.len() - NODE_COUNTS[kind];
        match NODE_COUNTS[kind] {
            20 => reorder(&mut self.cells.connectivity[start..], HEXAHEDRON_20),
            15 => reorder(&mut self.cells.connectivity[start..], WEDGE_15),
            _ => {}
        }
        self.cells.push(CELL_TYPES[kind], []);
        self.labels.push(label);
        self.materials.push(material);
    }
}

fn word(bytes: &[u8], index: usize) -> u32 {
    u32::from_le_bytes(bytes.as_chunks().0[index])
}

fn check_count(source: &Source, records: &Records, found: usize, fits: impl Fn(usize) -> bool) -> Result<()> {
    match records.count {
        Some(count) if count > 0 && !fits(count) => {
            Err(fault_on_line(source, records.bytes.end, format!("the block has {found} records, not {count}")))
        }
        _ => Ok(()),
    }
}

/// Parses a block of text in runs that each begin with a record.
fn read_text<T: Send>(
    source: &Source,
    records: &Records,
    budget: &Budget,
    parse: impl Fn(&[u8]) -> Result<T, TextFault> + Sync,
) -> Result<Vec<T>> {
    let Range { start, end } = records.bytes;
    let mut starts = vec![start];
    for near in (start..end).step_by(RUN_BYTES as usize).skip(1) {
        let ahead = source.read_range(near, (end - near).min(1 << 12))?;
        starts.extend(memchr::memmem::find(&ahead, b"\n -1").map(|at| near + at as u64 + 1));
    }
    starts.push(end);
    let read_run = |text: &mut Vec<u8>, ends: &[u64]| {
        budget.progress.check()?;
        text.resize((ends[1] - ends[0]) as usize, 0);
        source.read_at(ends[0], text)?;
        Ok(parse(text).map_err(|(at, cause)| (ends[0] + at as u64, cause)))
    };
    let runs = starts.par_windows(2).map_init(Vec::new, read_run).collect::<Result<Vec<_>>>()?;
    runs.into_iter().map(|run| run.map_err(|(offset, cause)| fault_on_line(source, offset, cause))).collect()
}

/// The lines that are not blank, without their ends, and where each begins.
fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut start = 0;
    let line = move |end: usize| {
        let at = std::mem::replace(&mut start, end + 1);
        (at, text[at..end].trim_ascii_end())
    };
    memchr::memchr_iter(b'\n', text).map(line).filter(|(_, line)| !line.is_empty())
}

#[inline]
fn label(line: &[u8], range: Range<usize>) -> Option<u32> {
    Scanner::new(columns(line, range)).integer()
}

fn parse_values<T: Value>(text: &[u8], width: usize, components: usize) -> Result<ValueRun<T>, TextFault> {
    let records = text.len() / (4 + width + VALUE_COLUMNS * components);
    let mut run = ValueRun { labels: Vec::with_capacity(records), values: Vec::with_capacity(records * components) };
    let mut last = 0;
    let check = |run: &ValueRun<T>, at: usize| match run.values.len() == run.labels.len() * components {
        true => Ok(()),
        false => Err((at, format!("expected a node with {components} values"))),
    };
    for (at, line) in lines(text) {
        if line.starts_with(b" -1") {
            check(&run, std::mem::replace(&mut last, at))?;
            run.labels.push(label(line, 3..3 + width).ok_or_else(|| (at, "expected a node's number".to_owned()))?);
        } else if !line.starts_with(b" -2") {
            return Err((at, format!("expected a record, found {}", quoted(line))));
        }
        let mut rest = line.get(3 + width..).unwrap_or_default();
        while !rest.is_empty() {
            // Builds for Windows write three digits of the exponent, which makes a negative number one column wider.
            let is_wide = matches!(rest, [b'-', _, _, _, _, _, _, _, b'E', _, _, _, b'0'..=b'9', ..]);
            let (number, after) = rest.split_at((VALUE_COLUMNS + usize::from(is_wide)).min(rest.len()));
            let value = fast_float2::parse(number.trim_ascii());
            run.values
                .push(T::from_real(value.map_err(|_| (at, format!("expected a number, found {}", quoted(number))))?));
            rest = after;
        }
    }
    check(&run, last).map(|()| run)
}

fn parse_elements(text: &[u8], width: usize) -> Result<ElementRun, TextFault> {
    let (mut run, mut lines) = (ElementRun::default(), lines(text));
    while let Some((at, line)) = lines.next() {
        let kind = label(line, 3 + width..8 + width).filter(|kind| (1..=12).contains(kind) && line.starts_with(b" -1"));
        let (Some(element), Some(kind)) = (label(line, 3..3 + width), kind.map(|kind| kind as usize - 1)) else {
            return Err((at, format!("expected an element's number and a type from 1 to 12, found {}", quoted(line))));
        };
        let nodes = &mut run.cells.connectivity;
        let end = nodes.len() + NODE_COUNTS[kind];
        let wrong = || (at, format!("element {element} should have {} nodes", NODE_COUNTS[kind]));
        while nodes.len() < end {
            let numbers = lines.next().and_then(|(_, line)| line.strip_prefix(b" -2")).ok_or_else(wrong)?;
            for number in numbers.chunks(width) {
                nodes.push(label(number, 0..width).filter(|_| nodes.len() < end).ok_or_else(wrong)?);
            }
        }
        // Flow results have the material's name here.
        run.close(element, kind, label(line, 13 + width..18 + width).unwrap_or(0) as i32);
    }
    Ok(run)
}
