//! Listing a folder.

use std::path::{Path, PathBuf};

use super::document::name_of;
use crate::base::{Error, Result};

#[derive(Clone)]
pub struct Entry {
    pub path: PathBuf,
    pub is_folder: bool,
}

/// All that is not hidden: folders first, and `step2` before `step10`.
pub fn list_folder(folder: &Path) -> Result<Vec<Entry>> {
    let entries = folder.read_dir().map_err(|error| Error::from(error).in_file(folder))?;
    let shown = entries.flatten().map(|entry| entry.path()).filter(|path| !name_of(path).starts_with('.'));
    let mut entries: Vec<_> = shown.map(|path| Entry { is_folder: path.is_dir(), path }).collect();
    entries.sort_by_cached_key(|entry| (!entry.is_folder, natural_key(&name_of(&entry.path)), entry.path.clone()));
    Ok(entries)
}

/// The name in lower case, with each number padded to one width.
fn natural_key(name: &str) -> String {
    let letters: Vec<_> = name.to_lowercase().chars().collect();
    let padded = |run: &[char]| {
        let width = if run[0].is_ascii_digit() { 20 } else { 0 };
        format!("{:0>width$}", String::from_iter(run))
    };
    letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(padded).collect()
}
