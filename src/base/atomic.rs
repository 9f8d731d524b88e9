//! Writing files whole or not at all.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use tempfile::TempPath;

use super::lock;

/// The temporary files that exist now. It is locked while one is made or put in place, so that an interrupt never
/// finds half of a set of files replaced.
static PENDING: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Replaces the file at `path` only once `write` has succeeded and its bytes are on the disk.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    put_in_place(&[PendingFile::write(path, |file, _| write(file))?]).map_err(|(_, error)| error)
}

/// A file's new contents, under a temporary name beside it. Dropping it leaves the folder as it was.
pub struct PendingFile {
    temporary: TempPath,
    target: PathBuf,
}

impl PendingFile {
    /// `write` is given the temporary file and its path.
    pub fn write(path: &Path, write: impl FnOnce(&mut File, &Path) -> io::Result<()>) -> io::Result<Self> {
        // Through a link, the file that it points to is replaced, and the link stays.
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let old_permissions = target.metadata().ok().map(|metadata| metadata.permissions());
        if target.exists() && !target.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        if old_permissions.as_ref().is_some_and(std::fs::Permissions::readonly) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        let (mut file, temporary) = {
            let mut pending = lock(&PENDING);
            let (file, temporary) = temporary_beside(&target)?;
            pending.insert(temporary.to_path_buf());
            (file, temporary)
        };
        let written = Self { temporary, target };
        write(&mut file, &written.temporary)?;
        if let Some(permissions) = old_permissions {
            file.set_permissions(permissions)?;
        }
        file.sync_all().map(|()| written)
    }

    /// Returns the file that it replaced, if `keeps_old` and there was one.
    fn rename(&self, keeps_old: bool) -> io::Result<Option<TempPath>> {
        let old = (keeps_old && self.target.is_file()).then(|| temporary_beside(&self.target)).transpose()?;
        let old = old.map(|(_, old)| old);
        old.iter().try_for_each(|old| std::fs::rename(&self.target, old))?;
        match std::fs::rename(&self.temporary, &self.target) {
            Ok(()) => Ok(old),
            Err(error) => {
                old.into_iter().for_each(|old| restore(old, &self.target));
                Err(error)
            }
        }
    }
}

impl Drop for PendingFile {
    fn drop(&mut self) {
        // The file goes first, or an interrupt in between would not know of it.
        _ = std::fs::remove_file(&self.temporary);
        lock(&PENDING).remove(&*self.temporary);
    }
}

fn temporary_beside(target: &Path) -> io::Result<(File, TempPath)> {
    let folder = target.parent().unwrap_or(target);
    // `create_new` gives the usual permissions, where a plain temporary file would be private.
    Ok(tempfile::Builder::new().prefix(".drape").make_in(folder, |name| File::create_new(name))?.into_parts())
}

/// If even this fails, the old file stays under its temporary name rather than be lost.
fn restore(old: TempPath, target: &Path) {
    if let Err(failure) = old.persist(target) {
        _ = failure.path.keep();
    }
}

/// Puts all of `files` in place. If one cannot be, the others are taken back, and its index comes with the error.
pub fn put_in_place(files: &[PendingFile]) -> Result<(), (usize, io::Error)> {
    let _no_interrupt = lock(&PENDING);
    let mut replaced = Vec::new();
    for (index, file) in files.iter().enumerate() {
        // Nothing can fail after the last, so a single file is replaced in one step.
        match file.rename(index + 1 < files.len()) {
            Ok(old) => replaced.push((old, &file.target)),
            Err(error) => {
                for (old, target) in replaced {
                    old.map_or_else(|| _ = std::fs::remove_file(target), |old| restore(old, target));
                }
                return Err((index, error));
            }
        }
    }
    Ok(())
}

/// Removes every pending file, for a process that is about to end. No other is made while the guard is held.
pub fn remove_pending_files() -> MutexGuard<'static, impl Sized> {
    let pending = lock(&PENDING);
    pending.iter().for_each(|path| _ = std::fs::remove_file(path));
    pending
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_set_that_cannot_all_be_put_in_place_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new, blocked] = ["old", "new", "blocked"].map(|name| folder.path().join(name));
        std::fs::write(&old, "before").unwrap();
        let files = [&old, &new, &blocked].map(|path| PendingFile::write(path, |file, _| file.write_all(b"after")));
        std::fs::create_dir(&blocked).unwrap();
        assert_eq!(put_in_place(&files.map(Result::unwrap)).unwrap_err().0, 2);
        assert_eq!(std::fs::read_to_string(old).unwrap(), "before");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
