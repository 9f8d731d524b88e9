//! Reading a file in pieces that are parsed on every core and merged in order, so that it is never held whole.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Mutex;

use rayon::prelude::*;

use crate::base::number_text::with_decimal_points;
use crate::base::{Error, Place, Progress, Result};
use crate::formats::Source;
use crate::formats::limits::MAX_LINE_BYTES;
use crate::formats::text::Scanner;

/// Small enough that a block and what is parsed from it stay in a core's cache.
pub const BLOCK_BYTES: usize = 1 << 18;

/// Parses the blocks in parallel and merges them one by one, in order. The earliest fault wins.
///
/// `merge` runs under a lock, so it must not wait for other rayon jobs.
pub fn parse_in_order<Block: Send, Parsed: Send>(
    blocks: impl Iterator<Item = Result<Block>> + Send,
    parse: impl Fn(Block) -> Result<Parsed> + Sync,
    merge: impl FnMut(Parsed) -> Result<()> + Send,
) -> Result<()> {
    let state = Mutex::new((Ok(0), BTreeMap::new(), merge));
    blocks.enumerate().par_bridge().try_for_each(|(number, block)| {
        let parsed = block.and_then(&parse);
        let (turn, waiting, merge) = &mut *state.lock().expect("no panic while locked");
        waiting.insert(number, parsed);
        while let Ok(next) = *turn
            && let Some(parsed) = waiting.remove(&next)
        {
            *turn = parsed.and_then(&mut *merge).map(|()| next + 1);
        }
        turn.is_ok().then_some(())
    });
    state.into_inner().expect("no panic while locked").0.map(drop)
}

/// Records that a file has been read as far as `offset`.
pub fn report(progress: &Progress, source: &Source, offset: u64) -> Result<()> {
    progress.report(offset as f32 / source.len() as f32)
}

/// A text file in UTF-8 and without its byte order mark, if it has one.
pub fn without_byte_order_mark(source: &Source) -> Result<Cow<'_, Source>> {
    let Some((encoding, _)) = encoding_rs::Encoding::for_bom(&source.read_range(0, source.len().min(3))?) else {
        return Ok(Cow::Borrowed(source));
    };
    let text = encoding.decode(&source.read_all()?).0.into_owned();
    Ok(Cow::Owned(Source::from_bytes(source.path(), text.into_bytes())))
}

/// Whole lines of a text file.
pub struct Lines {
    pub text: Vec<u8>,
    pub first_line: u64,
}

impl Lines {
    /// The lines from `offset` on, in blocks. No block ends after a backslash, which may continue its line.
    pub fn blocks<'a>(
        source: &'a Source,
        mut offset: u64,
        mut line: u64,
        progress: &'a Progress,
    ) -> impl Iterator<Item = Result<Self>> + Send + 'a {
        std::iter::from_fn(move || {
            let start = std::mem::replace(&mut offset, source.len());
            (start < source.len()).then(|| {
                report(progress, source, start)?;
                let block = Self::read(source, start, line)?;
                offset = start + block.text.len() as u64;
                line += memchr::memchr_iter(b'\n', &block.text).count() as u64;
                Ok(block)
            })
        })
    }

    fn read(source: &Source, offset: u64, first_line: u64) -> Result<Self> {
        let mut length = BLOCK_BYTES as u64;
        while length <= MAX_LINE_BYTES as u64 {
            let is_last = length >= source.len() - offset;
            let mut text = source.read_range(offset, length.min(source.len() - offset))?;
            if memchr::memchr(b'\n', &text).is_none() {
                // The line ends of old Macs. A last CR may be half of a CR LF.
                text.iter_mut().rev().skip(1).for_each(|byte| *byte = if *byte == b'\r' { b'\n' } else { *byte });
            }
            let is_continued = |end: usize| matches!(text[..end], [.., b'\\'] | [.., b'\\', b'\r' | b' ']);
            let end = memchr::memrchr_iter(b'\n', &text).find(|&end| !is_continued(end));
            if let Some(length) = if is_last { Some(text.len()) } else { end.map(|end| end + 1) } {
                text.truncate(length);
                return Ok(Self { text, first_line });
            }
            length *= 8;
        }
        Err(Error::at_line(first_line, format!("the line is longer than {} MB", MAX_LINE_BYTES >> 20)))
    }

    /// Runs `read` over the text, and counts the line of its fault from the top of the file.
    pub fn scan<'a, T>(&'a self, read: impl FnOnce(&mut Scanner<'a>) -> Result<T>) -> Result<T> {
        read(&mut Scanner::new(&self.text)).map_err(|fault| match fault.place() {
            Place::Line(line) => Error::at_line(self.first_line - 1 + line, fault.cause()),
            _ => fault,
        })
    }
}

/// The next number on this line.
#[inline]
pub fn number(scanner: &mut Scanner) -> Option<f64> {
    if scanner.at_line_end() { None } else { scanner.real().or_else(|| unusual_number(scanner)) }
}

/// A number as C's `printf` writes it in a locale with a decimal comma, or as old Windows runtimes write NaN.
#[cold]
fn unusual_number(scanner: &mut Scanner) -> Option<f64> {
    let mut ahead = *scanner;
    let word = str::from_utf8(ahead.word()?).ok()?;
    let is_nan = ["1.#", "nan("].iter().any(|start| word.trim_start_matches('-').starts_with(start));
    let value = if is_nan {
        f64::NAN
    } else {
        fast_float2::parse(with_decimal_points(word.trim_end_matches(',').as_bytes())).ok()?
    };
    *scanner = ahead;
    Some(value)
}
