//! Writing exports whole, and never over an input.

use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::base::{Result, write_atomically};
use crate::{formats, scene};

/// Lists more inputs, at some cost.
type Search = Box<dyn FnOnce() -> Vec<PathBuf> + Send>;

/// The files that one command or dialog may not replace: its inputs, and what it has already written.
#[derive(Default)]
pub struct Files {
    /// Links are followed only once a file is in the way, which is rare.
    named: Vec<PathBuf>,
    search: Option<Search>,
    inputs: HashSet<PathBuf>,
    written: HashSet<PathBuf>,
}

impl Files {
    pub fn protect(&mut self, inputs: impl IntoIterator<Item = PathBuf>) {
        self.named.extend(inputs);
    }

    /// `search` is called only if some export would replace a file.
    pub fn protect_lazily(&mut self, search: impl FnOnce() -> Vec<PathBuf> + Send + 'static) {
        self.search = Some(Box::new(search));
    }

    pub fn check(&mut self, path: &Path) -> Result<()> {
        let Ok(existing) = path.canonicalize() else { return Ok(()) };
        self.named.extend(self.search.take().into_iter().flat_map(|search| search()));
        self.inputs.extend(self.named.drain(..).filter_map(|input| input.canonicalize().ok()));
        if self.written.contains(&existing) {
            Err(format!("{}: this was just written for another input of the same name", path.display()).into())
        } else if self.inputs.contains(&existing) || formats::extension(&existing) == scene::EXTENSION {
            Err(format!("{}: this is an input, so it is not overwritten; choose another name", path.display()).into())
        } else {
            Ok(())
        }
    }

    pub fn write(&mut self, path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.check(path)?;
        let buffered = |file: &mut std::fs::File| {
            let mut out = BufWriter::with_capacity(1 << 18, file);
            write(&mut out).and_then(|()| out.flush())
        };
        write_atomically(path, buffered).map_err(|error| match path.parent() {
            Some(folder) if !Path::new(".").join(folder).is_dir() => {
                format!("{}: there is no folder {}", path.display(), folder.display())
            }
            _ => format!("{}: {error}", path.display()),
        })?;
        self.written.extend(path.canonicalize());
        Ok(())
    }
}
