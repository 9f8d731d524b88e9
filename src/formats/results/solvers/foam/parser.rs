//! The words and punctuation of OpenFOAM's files, between which binary lists may stand.

use std::fmt::Display;
use std::path::Path;

use crate::base::{Error, Result};
use crate::formats::results::input::without_mark;
use crate::formats::results::numbers::Scalar;
use crate::formats::results::solvers::budget::Budget;
use crate::formats::text::{Scanner, quoted};

/// How a file writes its lists.
#[derive(Clone, Copy)]
pub struct Encoding {
    pub is_binary: bool,
    pub is_big_endian: bool,
    pub label: Scalar,
    pub scalar: Scalar,
}

impl Default for Encoding {
    fn default() -> Self {
        Self { is_binary: false, is_big_endian: false, label: Scalar::I32, scalar: Scalar::F64 }
    }
}

/// A position in a file. Every method skips the white space and comments before what it reads.
#[derive(Clone, Copy)]
pub struct Parser<'a> {
    text: &'a [u8],
    pub at: usize,
    pub encoding: Encoding,
    pub path: &'a Path,
    pub budget: &'a Budget,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a [u8], at: usize, path: &'a Path, budget: &'a Budget) -> Self {
        Self { text, at: at.max(text.len() - without_mark(text).len()), encoding: Encoding::default(), path, budget }
    }

    /// The bytes that have not been read, as they are.
    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    /// Takes `count` bytes as they are.
    pub fn bytes(&mut self, count: usize, what: &str) -> Result<&'a [u8]> {
        let left = self.rest().len();
        let short = || self.fault(format_args!("{what} needs {count} bytes, but the file ends after {left}"));
        let bytes = self.rest().get(..count).ok_or_else(short)?;
        self.at += count;
        Ok(bytes)
    }

    /// Moves past the next `end`, or to the end of the file. Tells whether there was one.
    pub fn skip_past(&mut self, end: &[u8]) -> bool {
        let found = memchr::memmem::find(self.rest(), end);
        self.at = found.map_or(self.text.len(), |at| self.at + at + end.len());
        found.is_some()
    }

    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.rest() {
                [] => return None,
                [..=b' ', ..] => self.at += 1,
                [b'/', b'/', ..] => drop(self.skip_past(b"\n")),
                [b'/', b'*', ..] => {
                    self.at += 2;
                    self.skip_past(b"*/");
                }
                [byte, ..] => return Some(byte),
            }
        }
    }

    /// Takes the next byte if it is `byte`.
    pub fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    pub fn require(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected(quoted(&[byte]))) }
    }

    /// Takes the next word if it is `word`.
    pub fn accept(&mut self, word: &str) -> bool {
        self.take_if(|found| (found == word.as_bytes()).then_some(())).is_some()
    }

    /// Takes the next word if it is a whole number that is not negative.
    pub fn count(&mut self) -> Option<usize> {
        self.take_if(|word| Scanner::new(word).integer())
    }

    /// Takes the next word if it is a number.
    pub fn number(&mut self) -> Option<f64> {
        self.take_if(|word| fast_float2::parse(word).ok())
    }

    fn take_if<T>(&mut self, convert: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
        let word = self.next_word();
        convert(word).inspect(|_| self.at += word.len())
    }

    /// A word, or what stands between quotes.
    pub fn word(&mut self) -> Result<String> {
        if self.eat(b'"') {
            let (rest, mut len) = (self.rest(), 0);
            while rest.get(len).is_some_and(|&byte| byte != b'"') {
                len += 1 + usize::from(rest[len] == b'\\');
            }
            return Ok(String::from_utf8_lossy(&self.bytes(len + 1, "a quoted text")?[..len]).into_owned());
        }
        let word = self.take_if(|word| (!word.is_empty()).then(|| String::from_utf8_lossy(word).into_owned()));
        word.ok_or_else(|| self.expected("a word"))
    }

    fn next_word(&mut self) -> &'a [u8] {
        // A name may hold pairs of brackets, as grad(p) does, while those after a number open a list.
        let is_name = self.peek().is_some_and(|byte| byte.is_ascii_alphabetic());
        let (rest, mut depth) = (self.rest(), 0_usize);
        let is_end = |(at, &byte): (usize, &u8)| {
            match byte {
                b'(' if is_name => depth += 1,
                b')' if depth > 0 => depth -= 1,
                b'/' => return matches!(rest.get(at + 1), Some(b'/' | b'*')),
                ..=b' ' | b'(' | b')' | b';' | b'{' | b'}' | b'"' => return true,
                _ => {}
            }
            false
        };
        &rest[..rest.iter().enumerate().position(is_end).unwrap_or(rest.len())]
    }

    #[cold]
    pub fn fault(&self, cause: impl Display) -> Error {
        if self.encoding.is_binary {
            Error::at_byte(self.at as u64, cause)
        } else {
            Error::in_text(self.text, self.at, cause)
        }
    }

    /// A fault saying that `what` should stand here.
    #[cold]
    pub fn expected(mut self, what: impl Display) -> Error {
        match (self.next_word(), self.rest()) {
            (_, []) => self.fault(format_args!("expected {what}, but the file ends")),
            (word, rest) => self.fault(format_args!("expected {what}, found {}", quoted(&rest[..word.len().max(1)]))),
        }
    }
}
