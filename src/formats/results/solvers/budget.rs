//! The limits of one piece of reading: a mesh, or a field.

use std::path::Path;

use crate::base::{Progress, Result};
use crate::data::{Numbers, Storage};
use crate::formats::Source;
use crate::formats::results::reading::Allowance;

/// How much memory a read may still ask for, and whether anyone still wants it.
pub struct Budget {
    pub progress: Progress,
    pub allowance: Allowance,
}

impl Budget {
    pub fn new(progress: &Progress) -> Self {
        Self { progress: progress.clone(), allowance: Allowance::default() }
    }

    /// Lets a file's size raise the limit.
    pub fn admit(&self, source: &Source) {
        // Many arrays come from one file, which is counted the first time and refused, harmlessly, after that.
        self.allowance.admit(source).ok();
    }

    /// Asks for `count` items of `width` bytes before they are allocated.
    pub fn spend(&self, count: usize, width: usize) -> Result<()> {
        self.progress.check()?;
        self.allowance.spend(count, width)
    }
}

/// A field's numbers, which `read` brings from the result `path` when they are first wanted.
pub fn deferred(path: &Path, read: impl Fn(&Budget) -> Result<Numbers> + Send + Sync + 'static) -> Storage {
    let path = path.to_owned();
    Storage::deferred(move |progress| read(&Budget::new(progress)).map_err(|fault| fault.in_file(&path)))
}
