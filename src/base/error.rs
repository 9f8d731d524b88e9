//! Why something could not be done.

use std::fmt;
use std::path::{Path, PathBuf};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The one error type.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// Nobody wants the result any more. It is never shown as a fault.
    #[error("cancelled")]
    Cancelled,
    /// Boxed, so that results stay small in a parser's inner loops.
    #[error("{0}")]
    Failed(Box<Failure>),
}

/// What went wrong, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub file: Option<PathBuf>,
    pub place: Place,
    /// In lower case, with no full stop.
    pub cause: String,
}

/// Where in a file a fault is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    WholeFile,
    /// Counted from 1.
    Line(u64),
    /// Counted from 0.
    Byte(u64),
}

impl Error {
    pub fn new(cause: impl fmt::Display) -> Self {
        Self::at(Place::WholeFile, cause)
    }

    pub fn at_line(line: u64, cause: impl fmt::Display) -> Self {
        Self::at(Place::Line(line), cause)
    }

    pub fn at_byte(offset: u64, cause: impl fmt::Display) -> Self {
        Self::at(Place::Byte(offset), cause)
    }

    /// A fault on the line of `text` that holds the byte at `offset`.
    pub fn in_text(text: &[u8], offset: usize, cause: impl fmt::Display) -> Self {
        Self::at_line(1 + memchr::memchr_iter(b'\n', &text[..offset.min(text.len())]).count() as u64, cause)
    }

    #[cold]
    fn at(place: Place, cause: impl fmt::Display) -> Self {
        Self::Failed(Box::new(Failure { file: None, place, cause: cause.to_string() }))
    }

    /// Names the file that was being read. If the fault is in another that it refers to, both are named.
    pub fn in_file(self, path: &Path) -> Self {
        let file = Some(path.to_owned());
        match self {
            Self::Failed(failure) if failure.file.is_none() => Self::Failed(Box::new(Failure { file, ..*failure })),
            Self::Failed(inner) if inner.file != file => Self::new(inner).in_file(path),
            unchanged => unchanged,
        }
    }

    /// Puts the setting or step that failed in front of the message.
    pub fn during(self, subject: impl fmt::Display) -> Self {
        match self {
            Self::Cancelled => self,
            Self::Failed(failure) => Self::new(format_args!("{subject}: {failure}")),
        }
    }

    pub fn place(&self) -> Place {
        match self {
            Self::Cancelled => Place::WholeFile,
            Self::Failed(failure) => failure.place,
        }
    }

    /// The message without its file and place.
    pub fn cause(&self) -> &str {
        match self {
            Self::Cancelled => "cancelled",
            Self::Failed(failure) => &failure.cause,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display())?;
        }
        match self.place {
            Place::WholeFile => write!(f, "{}", self.cause),
            Place::Line(line) => write!(f, "line {line}: {}", self.cause),
            Place::Byte(offset) => write!(f, "byte {offset}: {}", self.cause),
        }
    }
}

impl From<String> for Error {
    fn from(cause: String) -> Self {
        Self::new(cause)
    }
}

impl From<&str> for Error {
    fn from(cause: &str) -> Self {
        Self::new(cause)
    }
}

/// An error that passed through an encoder or decoder as an I/O error comes back as it was.
impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::new)
    }
}

impl From<Error> for std::io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}

/// Lets a program that reports errors as text use `?`.
impl From<Error> for String {
    fn from(error: Error) -> Self {
        error.to_string()
    }
}
