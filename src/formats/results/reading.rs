//! What the files of one result share while they are read.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::base::{Error, Result, lock};
use crate::formats::side_files::SideFiles;
use crate::formats::{ReadContext, Source};

/// What any result may unpack to, in bytes.
const BASE_ALLOWANCE: u64 = 1 << 30;
/// What each byte of its files adds.
const MAX_EXPANSION: u64 = 100;
/// Files that name files that name files.
const MAX_DEPTH: usize = 16;

/// Keeps small files from asking for vast memory, by compression, implicit grids or repeated references.
#[derive(Default)]
pub struct Allowance {
    file_bytes: AtomicU64,
    spent: AtomicU64,
    files: Mutex<HashSet<PathBuf>>,
}

impl Allowance {
    /// Counts a file in, once.
    pub fn admit(&self, source: &Source) -> Result<()> {
        let path = source.path().canonicalize().unwrap_or_else(|_| source.path().to_owned());
        if !lock(&self.files).insert(path) {
            return Err(Error::new("the file is named twice, or the references to it form a loop"));
        }
        self.file_bytes.fetch_add(source.len(), Ordering::Relaxed);
        Ok(())
    }

    /// Asks for `count` items of `width` bytes before they are allocated.
    pub fn spend(&self, count: usize, width: usize) -> Result<()> {
        let bytes = (count as u64).saturating_mul(width as u64);
        let limit = BASE_ALLOWANCE + MAX_EXPANSION * self.file_bytes.load(Ordering::Relaxed);
        let add = |spent: u64| spent.checked_add(bytes).filter(|&total| total <= limit);
        self.spent.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add).map(drop).map_err(|spent| {
            let gibibytes = (spent as f64 + bytes as f64) / f64::from(1 << 30);
            format!(
                "the data would take {gibibytes:.1} GiB; the limit is 1 GiB plus {MAX_EXPANSION} times the file's size"
            )
            .into()
        })
    }
}

/// Finds the files that another one names.
pub struct References<'a> {
    folder: &'a Path,
    files: SideFiles<'a>,
}

impl<'a> References<'a> {
    pub fn new(source: &'a Source, context: &'a ReadContext) -> Self {
        Self { folder: source.path().parent().unwrap_or(Path::new("")), files: SideFiles::new(source.path(), context) }
    }

    /// A file that is not found keeps its name, so that opening it tells of it.
    pub fn path(&mut self, name: &str) -> PathBuf {
        self.files.find(name).unwrap_or_else(|| self.folder.join(name.trim_start_matches(['/', '\\'])))
    }
}

/// The reading of one file.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub context: &'a ReadContext,
    pub allowance: &'a Allowance,
    depth: usize,
}

impl<'a> Reading<'a> {
    pub fn new(context: &'a ReadContext, allowance: &'a Allowance) -> Self {
        Self { context, allowance, depth: 0 }
    }

    /// The reading of a file that this one names.
    pub fn nested(self) -> Result<Self> {
        if self.depth == MAX_DEPTH {
            return Err(Error::new(format!("files refer to files more than {MAX_DEPTH} deep")));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }

    /// Reports how far into the file the reader is, and stops it if it is no longer wanted.
    pub fn reached(self, offset: u64, len: u64) -> Result<()> {
        let progress = &self.context.progress;
        // Arrays are not read in the order of the file, and pieces are read side by side.
        progress.report(progress.fraction().max(0.8 * offset as f32 / len as f32))
    }
}
