//! Files that have words for headings and either words or binary for numbers: VTK legacy and Gmsh.

use std::fmt::Display;

use super::numbers::{self, Binary, Scalar, Value};
use crate::base::{Error, Result};
use crate::formats::text::{Scanner, quoted};

/// A position in such a file. A copy marks a place to report later.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub scanner: Scanner<'a>,
    pub is_binary: bool,
    pub is_big_endian: bool,
}

/// Text without the byte order mark that Windows editors add.
pub fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text)
}

impl<'a> Input<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { scanner: Scanner::new(without_mark(bytes)), is_binary: false, is_big_endian: false }
    }

    #[cold]
    pub fn fault(&self, cause: impl Display) -> Error {
        if self.is_binary { Error::at_byte(self.scanner.offset() as u64, cause) } else { self.scanner.fault(cause) }
    }

    /// A fault saying that `what` should stand where the next word does.
    #[cold]
    pub fn expected(mut self, what: impl Display) -> Error {
        match self.scanner.word() {
            Some(word) => self.fault(format_args!("expected {what}, found {}", quoted(word))),
            None => self.fault(format_args!("expected {what}, but the file ends")),
        }
    }

    pub fn word(&mut self, what: &str) -> Result<&'a [u8]> {
        self.scanner.word().ok_or_else(|| self.expected(what))
    }

    /// Takes the next word if it is `keyword`, in any letter case.
    pub fn accept(&mut self, keyword: &str) -> bool {
        let mut ahead = self.scanner;
        let is_next = ahead.word().is_some_and(|word| word.eq_ignore_ascii_case(keyword.as_bytes()));
        if is_next {
            self.scanner = ahead;
        }
        is_next
    }

    pub fn require(&mut self, keyword: &str) -> Result<()> {
        if self.accept(keyword) { Ok(()) } else { Err(self.expected(keyword)) }
    }

    /// A count that is written as a word even in a binary file.
    pub fn count(&mut self, what: &str) -> Result<usize> {
        self.scanner.integer().ok_or_else(|| self.expected(what))
    }

    /// A real number that is written as a word even in a binary file.
    pub fn real(&mut self, what: &str) -> Result<f64> {
        self.scanner.real().ok_or_else(|| self.expected(what))
    }

    /// Moves to where the numbers after a heading begin.
    pub fn end_heading(&mut self) {
        if self.is_binary {
            self.scanner.line();
        }
    }

    pub fn bytes(&mut self, count: usize, what: &str) -> Result<&'a [u8]> {
        self.scanner.bytes(count).ok_or_else(|| {
            let left = self.scanner.rest().len();
            self.fault(format_args!("{what} needs {count} bytes, but the file ends after {left}"))
        })
    }

    #[inline]
    pub fn number<T: Value>(&mut self, scalar: Scalar, what: &str) -> Result<T> {
        if !self.is_binary {
            return T::scan(&mut self.scanner).ok_or_else(|| self.expected(what));
        }
        let mut value = [T::zeroed()];
        Binary { scalar, is_big_endian: self.is_big_endian }.decode(self.bytes(scalar.width(), what)?, &mut value);
        Ok(value[0])
    }

    pub fn array<T: Value>(&mut self, scalar: Scalar, count: usize, what: &str) -> Result<Vec<T>> {
        if !self.is_binary {
            return numbers::scan(&mut self.scanner, count, what);
        }
        let bytes = self.bytes(count.saturating_mul(scalar.width()), what)?;
        Binary { scalar, is_big_endian: self.is_big_endian }.decode_all(bytes)
    }
}
