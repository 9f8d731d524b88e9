//! The bytes of a file, wherever they are.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::assets;
use crate::base::{Error, Progress, Result};

/// An open file, an embedded asset or bytes in memory, which any number of threads may read at once.
///
/// Files are read and never mapped: a mapped file that shrinks kills the process.
#[derive(Clone)]
pub struct Source {
    path: PathBuf,
    len: u64,
    body: Body,
}

#[derive(Clone)]
enum Body {
    File(Arc<File>),
    Static(&'static [u8]),
    Memory(Arc<Vec<u8>>),
}

impl Source {
    /// Opens an ordinary file. Devices, pipes and folders are refused, since reading them may never end.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_ordinary(path).map_err(|fault| fault.in_file(path))
    }

    fn open_ordinary(path: &Path) -> Result<Self> {
        if let Some(name) = assets::name_of(path) {
            return Ok(match assets::bytes(name).ok_or_else(|| Error::new("there is no such example file"))? {
                Cow::Borrowed(bytes) => Self { path: path.into(), len: bytes.len() as u64, body: Body::Static(bytes) },
                Cow::Owned(bytes) => Self::from_bytes(path, bytes),
            });
        }
        if !path.metadata()?.is_file() {
            return Err(Error::new("it is not an ordinary file"));
        }
        let file = File::open(path)?;
        Ok(Self { path: path.into(), len: file.metadata()?.len(), body: Body::File(Arc::new(file)) })
    }

    /// Bytes that behave as the file `path`.
    pub fn from_bytes(path: impl Into<PathBuf>, bytes: impl Into<Arc<Vec<u8>>>) -> Self {
        let bytes = bytes.into();
        Self { path: path.into(), len: bytes.len() as u64, body: Body::Memory(bytes) }
    }

    /// Whether [`Source::open`] would find an ordinary file.
    pub fn exists(path: &Path) -> bool {
        assets::name_of(path).map_or_else(|| path.is_file(), assets::exists)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The length when it was opened.
    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Fills `buffer` from `offset`.
    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        Cursor { source: self.clone(), offset }.read_exact(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => self.ends_early(),
            _ => Error::at_byte(offset, error),
        })
    }

    /// `len` bytes from `offset`. A length that the file cannot hold is refused before anything is allocated.
    pub fn read_range(&self, offset: u64, len: u64) -> Result<Vec<u8>> {
        if offset.saturating_add(len) > self.len {
            return Err(self.ends_early());
        }
        let mut bytes = vec![0; len as usize];
        self.read_at(offset, &mut bytes)?;
        Ok(bytes)
    }

    pub fn read_all(&self) -> Result<Vec<u8>> {
        self.read_range(0, self.len)
    }

    /// [`Source::read_all`] in pieces, between which it can be cancelled.
    pub fn read_all_unless_cancelled(&self, progress: &Progress) -> Result<Vec<u8>> {
        const PIECE: usize = 1 << 24;
        let mut bytes = vec![0; self.len as usize];
        for (index, piece) in bytes.chunks_mut(PIECE).enumerate() {
            progress.check()?;
            self.read_at((index * PIECE) as u64, piece)?;
        }
        Ok(bytes)
    }

    /// A buffered stream with a position of its own.
    pub fn reader(&self) -> BufReader<Cursor> {
        BufReader::with_capacity(1 << 16, Cursor { source: self.clone(), offset: 0 })
    }

    fn ends_early(&self) -> Error {
        Error::at_byte(self.len, "the file ends early")
    }
}

/// A position in a [`Source`].
pub struct Cursor {
    source: Source,
    offset: u64,
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut copy = |bytes: &[u8]| bytes.get(self.offset as usize..).unwrap_or_default().read(buffer);
        let count = match &self.source.body {
            Body::Static(bytes) => copy(bytes),
            Body::Memory(bytes) => copy(bytes),
            #[cfg(unix)]
            Body::File(file) => std::os::unix::fs::FileExt::read_at(&**file, buffer, self.offset),
            #[cfg(windows)]
            Body::File(file) => std::os::windows::fs::FileExt::seek_read(&**file, buffer, self.offset),
        }?;
        self.offset += count as u64;
        Ok(count)
    }
}

impl Seek for Cursor {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(step) => self.source.len.checked_add_signed(step),
            SeekFrom::Current(step) => self.offset.checked_add_signed(step),
        };
        self.offset = offset.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.offset)
    }
}
