//! Words and numbers in ASCII text, read straight from its bytes.

use std::fmt::Display;

use crate::base::Error;

/// A position in text. Words are parted by spaces and control characters; lines end in LF, CR LF or CR.
///
/// The number methods skip white space, line ends included, and take a whole word or nothing.
#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    text: &'a [u8],
    rest: &'a [u8],
}

fn is_space(byte: u8) -> bool {
    byte <= b' '
}

/// The value and the length of up to seven digits that begin `text`, which must have eight bytes or more.
///
/// Nearly all indices are that short. They are found and added up in one 64-bit word.
#[inline(always)]
fn short_integer(text: &[u8]) -> Option<(u32, usize)> {
    let digits = u64::from_le_bytes(*text.first_chunk()?) ^ 0x3030_3030_3030_3030;
    let others = (digits.wrapping_add(0x7676_7676_7676_7676) | digits) & 0x8080_8080_8080_8080;
    let len @ 1..8 = others.trailing_zeros() as usize / 8 else { return None };
    let digits = digits << (64 - 8 * len);
    let pairs = (digits.wrapping_mul(10) + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100) + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some(((fours as u32) * 10_000 + (fours >> 32) as u32, len))
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, rest: text }
    }

    /// How many bytes have been read.
    pub fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// The bytes that have not been read.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Takes the next `count` bytes as they are, if there are so many.
    #[inline]
    pub fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..count)
    }

    /// Takes the next byte if it is `byte`.
    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        self.rest.first() == Some(&byte) && self.bytes(1).is_some()
    }

    #[inline]
    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        while let [first, rest @ ..] = self.rest
            && wanted(*first)
        {
            self.rest = rest;
        }
    }

    /// Skips white space, and tells whether the text ends there.
    #[inline]
    pub fn at_end(&mut self) -> bool {
        self.skip_while(is_space);
        self.rest.is_empty()
    }

    /// Skips white space within the line, and tells whether the line ends there.
    #[inline]
    pub fn at_line_end(&mut self) -> bool {
        self.skip_while(|byte| is_space(byte) && byte != b'\n' && byte != b'\r');
        self.at_word_end()
    }

    #[inline]
    pub fn at_word_end(&self) -> bool {
        self.rest.first().is_none_or(|&byte| is_space(byte))
    }

    /// The next word, on this line or a later one.
    #[inline]
    pub fn word(&mut self) -> Option<&'a [u8]> {
        if self.at_end() {
            return None;
        }
        self.bytes(self.rest.iter().position(|&byte| is_space(byte)).unwrap_or(self.rest.len()))
    }

    /// The next word, if this line has one.
    #[inline]
    pub fn word_in_line(&mut self) -> Option<&'a [u8]> {
        if self.at_line_end() { None } else { self.word() }
    }

    /// The rest of this line, trimmed. Its line end is taken too.
    #[inline]
    pub fn line(&mut self) -> &'a [u8] {
        if self.eat(b'\n') {
            return &[];
        }
        let line = self.bytes(memchr::memchr2(b'\n', b'\r', self.rest).unwrap_or(self.rest.len())).unwrap_or_default();
        self.eat(b'\r');
        self.eat(b'\n');
        line.trim_ascii()
    }

    /// The next word as a real number, which may be `nan` or `inf`.
    #[inline]
    pub fn real(&mut self) -> Option<f64> {
        self.whole_word(|scanner| {
            let (value, length) = fast_float2::parse_partial(scanner.rest).ok()?;
            scanner.bytes(length).map(|_| value)
        })
    }

    /// The next word as a whole number that fits `T`.
    #[inline]
    pub fn integer<T: TryFrom<i64>>(&mut self) -> Option<T> {
        self.whole_word(|scanner| scanner.leading_integer()?.try_into().ok())
    }

    /// The sign and digits that stand right here, whatever follows them.
    #[inline(always)]
    pub fn leading_integer(&mut self) -> Option<i64> {
        if let Some((value, len)) = short_integer(self.rest) {
            self.rest = &self.rest[len..];
            return Some(value.into());
        }
        let (sign, mut rest) = match self.rest {
            [b'-', rest @ ..] => (-1, rest),
            [b'+', rest @ ..] | rest => (1, rest),
        };
        let (length, mut value) = (rest.len(), 0_i64);
        while let [digit @ b'0'..=b'9', after @ ..] = rest {
            value = value.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
            rest = after;
        }
        // Eighteen digits cannot have overflowed.
        (1..=18).contains(&(length - rest.len())).then(|| {
            self.rest = rest;
            sign * value
        })
    }

    #[inline]
    fn whole_word<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.skip_while(is_space);
        let mut ahead = *self;
        let value = read(&mut ahead).filter(|_| ahead.at_word_end())?;
        *self = ahead;
        Some(value)
    }

    /// A fault on the current line.
    #[cold]
    pub fn fault(&self, cause: impl Display) -> Error {
        Error::in_text(self.text, self.offset(), cause)
    }

    /// A fault on the current line, saying that `what` should stand where the next word does.
    #[cold]
    pub fn expected(&self, what: impl Display) -> Error {
        let mut ahead = *self;
        match ahead.word_in_line() {
            Some(word) => self.fault(format_args!("expected {what}, found {}", quoted(word))),
            None if ahead.rest.is_empty() => self.fault(format_args!("expected {what}, but the file ends")),
            None => self.fault(format_args!("expected {what}, but the line ends")),
        }
    }
}

/// The start of a word from a file, fit to stand in a message.
pub fn quoted(word: &[u8]) -> String {
    format!("{:?}", String::from_utf8_lossy(&word[..word.len().min(40)]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_whole_words() {
        let mut scanner = Scanner::new(b" +1.5e2\r\n-7 300 2x");
        assert_eq!(scanner.integer::<i32>(), None);
        assert_eq!(scanner.real(), Some(150.0));
        assert_eq!(scanner.integer(), Some(-7));
        assert_eq!(scanner.integer::<u8>(), None);
        assert_eq!(scanner.integer(), Some(300));
        assert_eq!(scanner.real(), None);
        assert_eq!(scanner.expected("a number").to_string(), "line 2: expected a number, found \"2x\"");
        assert_eq!(Scanner::new(b"18446744073709551617").integer::<u64>(), None);
    }

    #[test]
    fn every_kind_of_line_end_is_one() {
        let mut scanner = Scanner::new(b"a b \r\n\nc\rd");
        assert_eq!([(); 4].map(|()| scanner.line()), [&b"a b"[..], b"", b"c", b"d"]);
        assert!(scanner.at_end());
    }
}
