//! Why a file could not be used.

use std::fmt;
use std::path::{Path, PathBuf};

/// Where in a file a fault is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    WholeFile,
    /// Counted from 1.
    Line(u64),
    /// Counted from 0.
    Byte(u64),
}

/// A fault in the file being read. [`ReadError`] adds the file's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub place: Place,
    /// In lower case, with no full stop.
    pub cause: String,
}

impl Fault {
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { place: Place::WholeFile, cause: cause.to_string() }
    }

    pub fn at_line(line: u64, cause: impl fmt::Display) -> Self {
        Self { place: Place::Line(line), cause: cause.to_string() }
    }

    pub fn at_byte(offset: u64, cause: impl fmt::Display) -> Self {
        Self { place: Place::Byte(offset), cause: cause.to_string() }
    }

    /// A fault on the line of `text` that holds the byte at `offset`.
    pub fn in_text(text: &[u8], offset: usize, cause: impl fmt::Display) -> Self {
        Self::at_line(1 + memchr::memchr_iter(b'\n', &text[..offset.min(text.len())]).count() as u64, cause)
    }

    pub fn in_file(self, path: &Path) -> ReadError {
        ReadError { path: path.to_owned(), fault: self }
    }
}

impl From<crate::data::Cancelled> for Fault {
    fn from(cancelled: crate::data::Cancelled) -> Self {
        Self::new(cancelled)
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        Self::new(error)
    }
}

/// A fault in a file that this one refers to.
impl From<ReadError> for Fault {
    fn from(error: ReadError) -> Self {
        Self::new(error)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Place::WholeFile => write!(f, "{}", self.cause),
            Place::Line(line) => write!(f, "line {line}: {}", self.cause),
            Place::Byte(offset) => write!(f, "byte {offset}: {}", self.cause),
        }
    }
}

/// A file that could not be used, with the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct ReadError {
    pub path: PathBuf,
    pub fault: Fault,
}
