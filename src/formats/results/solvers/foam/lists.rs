//! Lists of numbers: `3(1 2 3)`, `3{0}`, lists of tuples, and the same with raw bytes between the brackets.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use rayon::prelude::*;

use super::parser::Parser;
use crate::base::{Result, set_bits};
use crate::formats::results::numbers::{self, Binary, Scalar, Value};
use crate::formats::results::solvers::assemble::Lists;
use crate::formats::text::Scanner;

const RUN_BYTES: usize = 1 << 16;
/// Up to here are white space and round brackets, with a few signs between them that no number holds.
const LAST_GAP: u8 = b')';

/// The components of `scalar`, `Vector` and the like.
pub fn components(kind: &str) -> Option<usize> {
    Some(match kind.to_lowercase().as_str() {
        "scalar" | "sphericaltensor" => 1,
        "vector2d" | "complex" => 2,
        "vector" => 3,
        "symmtensor" => 6,
        "tensor" => 9,
        _ => return None,
    })
}

/// A type that a list's numbers are kept in.
pub trait Number: Value {
    /// The number at the start of `text`, and its length.
    fn parse(text: &[u8]) -> Option<(Self, usize)>;
}

impl Number for f64 {
    #[inline]
    fn parse(text: &[u8]) -> Option<(Self, usize)> {
        fast_float2::parse_partial(text).ok()
    }
}

impl Number for u32 {
    #[inline(always)]
    fn parse(text: &[u8]) -> Option<(Self, usize)> {
        let mut scanner = Scanner::new(text);
        scanner.leading_integer().map(|label| (Self::from_integer(label), scanner.offset()))
    }
}

impl Parser<'_> {
    pub fn labels(&mut self) -> Result<Vec<u32>> {
        self.list(self.encoding.label, 1)
    }

    pub fn reals(&mut self, components: usize) -> Result<Vec<f64>> {
        self.list(self.encoding.scalar, components)
    }

    /// A list whose items have `components` numbers, which a binary file stores as `scalar`.
    pub fn list<T: Number>(&mut self, scalar: Scalar, components: usize) -> Result<Vec<T>> {
        let (start, count) = (*self, self.count());
        let len = count.map(|count| count.saturating_mul(components));
        let values = match (count, self.peek()) {
            (Some(count), Some(b'{')) => {
                self.at += 1;
                let tuple = self.words_until(b'}')?;
                self.budget.spend(count, tuple.len() * size_of::<T>())?;
                tuple.repeat(count)
            }
            (Some(0), next) if next != Some(b'(') => Vec::new(),
            (Some(count), _) if self.encoding.is_binary => {
                self.require(b'(')?;
                let bytes = self.bytes(count.saturating_mul(components * scalar.width()), "the list")?;
                self.require(b')')?;
                Binary { scalar, is_big_endian: self.encoding.is_big_endian }.decode_all(bytes)?
            }
            _ => self.text_list(count, |values| len == Some(values.len()))?,
        };
        match count {
            Some(count) if len != Some(values.len()) => {
                let found = values.len() as f64 / components as f64;
                Err(start.fault(format_args!("the list should have {count} items, but has {found}")))
            }
            _ if !values.len().is_multiple_of(components) => {
                Err(start.fault(format_args!("the list's items should have {components} numbers each")))
            }
            _ => Ok(values),
        }
    }

    /// The rings of points of a `faceList`, or of a `faceCompactList`.
    pub fn faces(&mut self, is_compact: bool) -> Result<Lists> {
        let start = *self;
        if is_compact {
            let mut offsets = self.labels()?;
            offsets.resize(offsets.len().max(1), 0);
            return Lists::new(offsets, self.labels()?).map_err(|fault| start.fault(fault));
        }
        let count = self.count();
        let mut stream = Vec::new();
        if self.encoding.is_binary {
            self.require(b'(')?;
            while !self.eat(b')') {
                let ring = self.labels()?;
                stream.push(ring.len() as u32);
                stream.extend(ring);
            }
        } else {
            stream = self.text_list(count, |_| true)?;
        }
        rings(stream, count).map_err(|fault| start.fault(fault))
    }

    /// Every number up to the bracket that closes the list, whatever brackets lie between.
    fn text_list<T: Number>(&mut self, count: Option<usize>, is_right: impl Fn(&[T]) -> bool) -> Result<Vec<T>> {
        self.require(b'(')?;
        let mut ahead = *self;
        ahead.count();
        let inner = if ahead.peek() == Some(b'(') { count } else { Some(0) };
        if let Some(inner) = inner
            && let Some((values, len)) = parse_runs(self.rest(), inner.saturating_add(1), self)?
            && is_right(&values)
        {
            self.at += len;
            return Ok(values);
        }
        // Going word by word allows comments, and tells what is wrong.
        self.words_until(b')')
    }

    fn words_until<T: Number>(&mut self, close: u8) -> Result<Vec<T>> {
        let (mut values, mut depth) = (Vec::new(), 0_usize);
        loop {
            self.budget.progress.check()?;
            match self.peek() {
                Some(byte) if byte == close && depth == 0 => break,
                Some(b'(') => (self.at, depth) = (self.at + 1, depth + 1),
                Some(b')') if depth > 0 => (self.at, depth) = (self.at + 1, depth - 1),
                _ => {
                    values.push(T::from_real(self.number().ok_or_else(|| self.expected("a number or the list's end"))?))
                }
            }
        }
        self.at += 1;
        Ok(values)
    }
}

/// Faces from a stream that has each one's number of points and then the points.
pub fn rings(mut stream: Vec<u32>, count: Option<usize>) -> Result<Lists> {
    // Each face's count is squeezed out where it stands, since a copy would double the memory.
    let mut offsets = Vec::with_capacity(1 + count.unwrap_or(0).min(stream.len()));
    offsets.push(0);
    let (mut from, mut to) = (0, 0);
    while let Some(&size) = stream.get(from) {
        let end = from + 1 + size as usize;
        if end > stream.len() || to + size as usize >= u32::MAX as usize {
            return Err(format!("face {} has fewer points than it says", offsets.len() - 1).into());
        }
        // A size that is known when compiling needs no call.
        if size == 4 {
            stream.copy_within(from + 1..from + 5, to)
        } else {
            stream.copy_within(from + 1..end, to)
        }
        (from, to) = (end, to + size as usize);
        offsets.push(to as u32);
    }
    stream.truncate(to);
    stream.shrink_to_fit();
    match count.filter(|&count| count + 1 != offsets.len()) {
        Some(count) => Err(format!("there should be {count} faces, but there are {}", offsets.len() - 1).into()),
        None => Lists::new(offsets, stream),
    }
}

#[inline]
fn is_gap(byte: u8) -> bool {
    byte <= LAST_GAP
}

/// The numbers before the `closers`th closing bracket, and the length of text that they and it take.
///
/// Counting words is many times quicker than parsing them, and tells each run of text where its numbers go.
fn parse_runs<T: Number>(text: &[u8], mut closers: usize, parser: &Parser) -> Result<Option<(Vec<T>, usize)>> {
    let (mut runs, mut rest) = (Vec::new(), text);
    while closers > 0 {
        let least = RUN_BYTES.min(rest.len());
        let mut run = &rest[..least + rest[least..].iter().take_while(|&&byte| !is_gap(byte)).count()];
        let brackets = || memchr::memchr_iter(b')', run);
        match if closers == 1 { brackets().take(1).count() } else { brackets().count() } {
            _ if run.is_empty() => return Ok(None),
            found if found < closers => closers -= found,
            _ => (run, closers) = (&run[..=brackets().nth(closers - 1).unwrap_or(0)], 0),
        }
        runs.push(run);
        rest = &rest[run.len()..];
    }
    let counts: Vec<_> = runs.par_iter().map(|run| count_words(run)).collect();
    let mut values = numbers::zeroed(counts.iter().sum())?;
    let mut unfilled = &mut values[..];
    let parts: Vec<_> = counts.iter().filter_map(|&count| unfilled.split_off_mut(..count)).collect();
    let is_read = |(run, values): (_, &mut [T])| {
        let mut places = values.iter_mut();
        !parser.budget.progress.is_cancelled()
            && parse_words(run, |number| places.next().into_iter().for_each(|place| *place = number)).is_some()
    };
    Ok(runs.into_par_iter().zip(parts).all(is_read).then_some((values, text.len() - rest.len())))
}

/// `run` is not empty.
fn count_words(run: &[u8]) -> usize {
    // Sums of bytes let the compiler compare many at once.
    let starts = |(before, bytes): (&[u8], &[u8])| {
        before.iter().zip(bytes).fold(0_u8, |sum, (&before, &byte)| sum + u8::from(is_gap(before) & !is_gap(byte)))
    };
    usize::from(!is_gap(run[0])) + run.chunks(256).zip(run[1..].chunks(256)).map(starts).map(usize::from).sum::<usize>()
}

/// Visits the number in each word, and gives nothing if a word is not one.
///
/// The words' starts are found first, so that parsing one need not wait for the length of the one before.
pub fn parse_words<T: Number>(text: &[u8], visit: impl FnMut(T)) -> Option<()> {
    dispatch!(Level::new(), simd => parse_blocks(simd, text, visit))
}

#[inline(always)]
fn parse_blocks<S: Simd, T: Number>(simd: S, text: &[u8], mut visit: impl FnMut(T)) -> Option<()> {
    let ((blocks, rest), mut last) = (text.as_chunks::<64>(), [b' '; 64]);
    last[..rest.len()].copy_from_slice(rest);
    let mut follows_gap = 1;
    for index in 0..=blocks.len() {
        let gaps = u8x64::load_array(simd, *blocks.get(index).unwrap_or(&last)).simd_le(LAST_GAP).to_bitmask();
        let starts = !gaps & (gaps << 1 | std::mem::replace(&mut follows_gap, gaps >> 63));
        for start in set_bits(starts) {
            let word = &text[64 * index + start..];
            let (number, len) = T::parse(word)?;
            word.get(len).is_none_or(|&next| is_gap(next)).then(|| visit(number))?;
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_found_wherever_the_blocks_end() {
        let mut random = fastrand::Rng::with_seed(2);
        for count in 0..200 {
            let labels: Vec<u32> = (0..count).map(|_| random.u32(..) >> random.u32(..32)).collect();
            let gaps = [" ", "(", ")\r\n"];
            let text: String = labels.iter().map(|label| format!("{}{label}", gaps[random.usize(..3)])).collect();
            let mut found = Vec::new();
            assert_eq!(parse_words(text.as_bytes(), |label: u32| found.push(label)), Some(()));
            assert_eq!(found, labels);
            assert_eq!(parse_words::<u32>(format!("{text};").as_bytes(), drop), None);
        }
    }

    #[test]
    fn labels_of_every_length_are_read_as_the_standard_library_reads_them() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..10_000 {
            let label = random.u32(..) >> random.u32(..32);
            let after = random.choice([" 12345678", ")\n4(1 2 3", "\u{ff}\u{ff}\u{ff}\u{ff}", ":1234567", ""]).unwrap();
            assert_eq!(
                <u32 as Number>::parse(format!("{label}{after}").as_bytes()),
                Some((label, label.to_string().len()))
            );
        }
    }
}
