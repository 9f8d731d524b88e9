//! The folder that holds spilled levels, which any number of running copies share.
//!
//! A file is written under a temporary name and renamed when it is complete. Whoever uses a file holds a lock on it,
//! which the system drops if the program dies. So an unlocked temporary file is debris, and a locked one is left alone.

use std::fs::{self, File, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tempfile::NamedTempFile;

const DEFAULT_CAP_MB: u64 = 16 * 1024;
const COMPLETE: &str = "levels";
const PARTIAL: &str = "partial";

#[derive(Clone)]
pub struct Cache {
    pub folder: Option<PathBuf>,
    /// In bytes.
    pub cap: u64,
}

impl Cache {
    pub fn of_user() -> Self {
        let megabytes = std::env::var("DRAPE_CACHE_MB").ok().and_then(|text| text.parse().ok());
        let folder = dirs::cache_dir().map(|folder| folder.join("drape").join("pictures"));
        Self { folder, cap: megabytes.unwrap_or(DEFAULT_CAP_MB).saturating_mul(1 << 20) }
    }

    pub fn path(&self, key: u64) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("{key:016x}.{COMPLETE}")))
    }

    /// Opens a complete file and marks it as in use and recent.
    pub fn find(&self, key: u64) -> Option<File> {
        let file = File::options().read(true).write(true).open(self.path(key)?).ok()?;
        file.try_lock_shared().ok()?;
        file.set_modified(SystemTime::now()).ok();
        Some(file)
    }

    /// Creates a temporary file with the first of `lengths` for which there is room, removing the longest unused files
    /// to make it. Gives that length's index too.
    pub fn create(&self, lengths: &[u64]) -> io::Result<(usize, NamedTempFile)> {
        let folder = self.folder.as_ref().ok_or(io::ErrorKind::NotFound)?;
        let mut builder = fs::DirBuilder::new();
        // The files show the user's pictures.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        let turn = File::options().append(true).read(true).create(true).open(folder.join("lock"))?;
        turn.lock()?;

        let (in_use, mut unused) = survey(folder)?;
        let room = self.cap.saturating_sub(in_use);
        let index = lengths.iter().position(|&length| length <= room).ok_or(io::ErrorKind::StorageFull)?;
        unused.sort_by_key(|(_, metadata)| std::cmp::Reverse(metadata.modified().ok()));
        let mut total = lengths[index];
        for (path, metadata) in unused {
            total += metadata.len();
            if total > room {
                fs::remove_file(path)?;
            }
        }
        let file = tempfile::Builder::new().prefix("").suffix(&format!(".{PARTIAL}")).tempfile_in(folder)?;
        file.as_file().lock()?;
        // The full length counts against the cap from now on.
        file.as_file().set_len(lengths[index])?;
        Ok((index, file))
    }
}

/// Removes debris, and gives the bytes in use and the complete files that are not.
fn survey(folder: &Path) -> io::Result<(u64, Vec<(PathBuf, Metadata)>)> {
    let (mut in_use, mut unused) = (0, Vec::new());
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let kind = crate::formats::extension(&path);
        // Another copy may rename or remove its file at any moment.
        let Some(metadata) = path.metadata().ok().filter(|metadata| metadata.is_file()) else { continue };
        match (kind.as_str(), File::open(&path).is_ok_and(|file| file.try_lock().is_ok())) {
            (COMPLETE | PARTIAL, false) => in_use += metadata.len(),
            (COMPLETE, true) => unused.push((path, metadata)),
            (PARTIAL, true) => fs::remove_file(path)?,
            _ => {}
        }
    }
    Ok((in_use, unused))
}

/// Tells one state of a source file from every other.
pub struct Stamp {
    file: File,
    written: (u64, SystemTime),
    pub key: u64,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let file = File::open(path.is_file().then_some(path)?).ok()?;
        let metadata = file.metadata().ok()?;
        let written = (metadata.len(), metadata.modified().ok()?);
        let mut hasher = DefaultHasher::new();
        (env!("CARGO_PKG_VERSION"), path.canonicalize().ok()?, written, metadata.created().ok()).hash(&mut hasher);
        // A copy can keep the old time of modification, but not the time of the inode's last change.
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()).hash(&mut hasher);
        }
        Some(Self { file, written, key: hasher.finish() })
    }

    /// Whether the open file is unchanged. One that was moved, deleted or replaced by another still is.
    pub fn holds(&self) -> bool {
        self.file.metadata().is_ok_and(|now| now.len() == self.written.0 && now.modified().ok() == Some(self.written.1))
    }
}
