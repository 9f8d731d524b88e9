//! Writing an export's files together, and never over a file that someone would miss.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::stamp::Stamp;
use crate::base::{Error, PendingFile, Progress, Result, put_in_place};
use crate::{formats, scene};

/// Lists more inputs, at some cost.
type Search = Box<dyn FnOnce() -> Vec<PathBuf> + Send>;

/// The files that one command or dialog may not replace: its inputs, and what it has already written.
#[derive(Default)]
pub struct Files {
    /// Links are followed only once a file is in the way, which is rare.
    named: Vec<PathBuf>,
    searches: Vec<Search>,
    inputs: HashSet<PathBuf>,
    written: HashSet<PathBuf>,
}

impl Files {
    pub fn protect(&mut self, inputs: impl IntoIterator<Item = PathBuf>) {
        self.named.extend(inputs);
    }

    /// `search` is called only if some export would replace a file.
    pub fn protect_lazily(&mut self, search: impl FnOnce() -> Vec<PathBuf> + Send + 'static) {
        self.searches.push(Box::new(search));
    }

    pub fn check(&mut self, path: &Path) -> Result<()> {
        let Ok(existing) = path.canonicalize() else { return Ok(()) };
        self.named.extend(self.searches.drain(..).flat_map(|search| search()));
        self.inputs.extend(self.named.drain(..).filter_map(|input| input.canonicalize().ok()));
        if self.written.contains(&existing) {
            Err(Error::new("this was just written for another input of the same name").in_file(path))
        } else if self.inputs.contains(&existing) || formats::extension(&existing) == scene::EXTENSION {
            Err(Error::new("this is an input, so it is not overwritten; choose another name").in_file(path))
        } else {
            Ok(())
        }
    }

    /// Starts the export that the user named `path`.
    pub fn begin<'a>(&'a mut self, path: &'a Path, progress: &'a Progress) -> Output<'a> {
        Output { files: self, path, progress, paths: Vec::new(), pending: Vec::new(), stale: Vec::new() }
    }

    /// Writes an export of one file.
    pub fn write(&mut self, path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let progress = Progress::default();
        let mut output = self.begin(path, &progress);
        output.write(write)?;
        output.finish().map(drop)
    }
}

/// The files of one export. None of them appears before [`Output::finish`].
///
/// A side file is one that the user did not name, such as a material library or a numbered frame. It replaces only
/// what an export of the same name wrote, and gets a closing comment by which that is known.
pub struct Output<'a> {
    files: &'a mut Files,
    path: &'a Path,
    progress: &'a Progress,
    paths: Vec<PathBuf>,
    pending: Vec<PendingFile>,
    stale: Vec<PathBuf>,
}

impl<'a> Output<'a> {
    /// The name that the user gave.
    pub fn path(&self) -> &'a Path {
        self.path
    }

    /// Writes the file that the user named.
    pub fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let progress = self.progress;
        self.write_file(|file, _| buffered(file, progress, write))
    }

    /// [`Output::write`] for a writer that needs the temporary file itself, or its path.
    pub fn write_file(&mut self, write: impl FnOnce(&mut File, &Path) -> io::Result<()>) -> Result<()> {
        self.files.check(self.path)?;
        self.add(self.path, write)
    }

    /// The name for a side file: `STEM.EXTENSION`, or `STEM_2.EXTENSION` and so on if an unrelated file has that.
    pub fn side_name(&mut self, stem: &str, extension: &str) -> Result<String> {
        let mut name = format!("{stem}.{extension}");
        self.files.check(&self.path.with_file_name(&name))?;
        for number in 2.. {
            if self.check_side(&self.path.with_file_name(&name)).is_ok() {
                break;
            }
            name = format!("{stem}_{number}.{extension}");
        }
        Ok(name)
    }

    /// Whether a side file may be written at `path`.
    pub fn check_side(&mut self, path: &Path) -> Result<()> {
        self.files.check(path)?;
        if path.symlink_metadata().is_err() || (Stamp { path, export: self.path }).is_intact() {
            return Ok(());
        }
        let cause = "this export did not write it, or it has changed since, so it is not overwritten";
        Err(Error::new(format!("{cause}; move it, or choose another name")).in_file(path))
    }

    pub fn write_side(&mut self, path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let (stamp, progress) = (Stamp { path, export: self.path }, self.progress);
        self.add(path, |file, _| buffered(file, progress, write).and_then(|()| stamp.add_to(file)))
    }

    /// Removes those of `paths` that an earlier run of this export left, once this one is in place.
    pub fn remove_stale(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.stale.extend(paths);
    }

    /// Puts all the files in place, or none, and returns them in the order in which they were written.
    pub fn finish(mut self) -> Result<Vec<PathBuf>> {
        let (export, paths) = (self.path, std::mem::take(&mut self.paths));
        for path in paths.iter().filter(|path| *path != export) {
            self.progress.check().and_then(|()| self.check_side(path))?;
        }
        self.progress.check()?;
        put_in_place(&self.pending).map_err(|(index, error)| Error::from(error).in_file(&paths[index]))?;
        self.files.written.extend(paths.iter().flat_map(|path| path.canonicalize()));
        for path in &self.stale {
            if (Stamp { path, export }).is_intact() && self.files.check(path).is_ok() {
                std::fs::remove_file(path).map_err(|error| Error::from(error).in_file(path))?;
            }
        }
        Ok(paths)
    }

    fn add(&mut self, path: &Path, write: impl FnOnce(&mut File, &Path) -> io::Result<()>) -> Result<()> {
        if let Some(folder) = path.parent().filter(|folder| !Path::new(".").join(folder).is_dir()) {
            return Err(Error::new(format!("there is no folder {}", folder.display())).in_file(path));
        }
        let written = PendingFile::write(path, write);
        // An encoder that was cut off reports that in its own words.
        self.progress.check()?;
        self.pending.push(written.map_err(|error| Error::from(error).in_file(path))?);
        self.paths.push(path.to_owned());
        Ok(())
    }
}

fn buffered(
    file: &mut File,
    progress: &Progress,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 18, UntilCancelled(file, progress));
    write(&mut out).and_then(|()| out.flush())
}

struct UntilCancelled<'a>(&'a mut File, &'a Progress);

impl Write for UntilCancelled<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.check()?;
        self.0.write(&bytes[..bytes.len().min(1 << 22)])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
