//! Appended arrays that stay in their file until they are shown.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::super::numbers::Binary;
use super::binary::{Compressor, Packed, open_base64};
use crate::base::{Error, Progress, Result};
use crate::data::{Numbers, Storage};
use crate::formats::Source;

/// Reading a smaller array at once costs less than opening its file again.
pub const MIN_VALUES: usize = 1 << 14;

/// A file's length and when it was last written.
pub type Stamp = (u64, SystemTime);

pub fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// All that it takes to read an array later. The file is opened again, since a run may have thousands of them.
pub struct DeferredArray {
    pub path: PathBuf,
    pub stamp: Stamp,
    /// How messages call it.
    pub what: String,
    pub start: u64,
    /// Where its text ends, if it is in base64.
    pub base64_end: Option<u64>,
    pub header: Binary,
    pub compressor: Option<Compressor>,
    pub layout: Binary,
    pub count: usize,
}

impl DeferredArray {
    pub fn into_storage(self) -> Storage {
        Storage::deferred(move |progress| {
            self.read(progress).map_err(|fault| fault.during(&self.what).in_file(&self.path))
        })
    }

    fn read(&self, progress: &Progress) -> Result<Numbers> {
        let source = Source::open(&self.path)?;
        if stamp(&self.path) != Some(self.stamp) {
            return Err(Error::new("the file has changed since it was opened"));
        }
        let (source, offset) = match self.base64_end {
            Some(end) => (open_base64(&source, &source.read_range(self.start, end - self.start)?)?, 0),
            None => (source, self.start),
        };
        let width = self.layout.scalar.width();
        let packed = Packed::open(source, offset, self.header, self.compressor, self.count * width)?;
        if packed.len / width < self.count {
            return Err(format!("it holds {} values, but should have {}", packed.len / width, self.count).into());
        }
        Ok(match self.layout.scalar.fits_f32() {
            true => packed.unpack::<f32>(self.layout, self.count, progress)?.into(),
            false => packed.unpack::<f64>(self.layout, self.count, progress)?.into(),
        })
    }
}
