//! Writing files whole or not at all.

use std::path::Path;

/// Replaces the file at `path` only once `write` has succeeded and its bytes are on the disk.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut std::fs::File) -> std::io::Result<()>,
) -> std::io::Result<()> {
    // Through a link, the file that it points to is replaced, and the link stays.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let old_permissions = path.metadata().ok().map(|metadata| metadata.permissions());
    if path.exists() && !path.is_file() {
        return Err(std::io::Error::other("it is not an ordinary file"));
    }
    if old_permissions.as_ref().is_some_and(std::fs::Permissions::readonly) {
        return Err(std::io::Error::new(std::io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    // `create_new` gives the usual permissions, where a plain temporary file would be private.
    let mut draft = tempfile::Builder::new()
        .prefix(".drape")
        .make_in(path.parent().unwrap_or(&path), |name| std::fs::File::create_new(name))?;
    write(draft.as_file_mut())?;
    if let Some(permissions) = old_permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|error| error.error)
}
