//! From bytes to data, with a module for each format.

pub mod color_maps;
mod context;
pub mod heights;
pub mod images;
pub mod limits;
pub mod meshes;
pub mod results;
mod run;
pub mod side_files;
mod source;
pub mod text;
pub mod udim;

use std::path::Path;

pub use context::{ReadContext, TableAs};
pub use run::Run;
pub use source::{Cursor, Source};

use crate::base::{Error, Result};
use crate::data::Model;

/// A format that holds a model.
pub struct Format {
    /// In lower case.
    pub extensions: &'static [&'static str],
    pub read: fn(&Source, &ReadContext) -> Result<Model>,
}

/// Every model format, for dialogs, drops and help.
pub fn model_formats() -> impl Iterator<Item = &'static Format> {
    meshes::FORMATS.iter().chain(results::FORMATS).chain(results::solvers::FORMATS).chain(heights::FORMATS)
}

/// A path's extension in lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Reads a mesh, result or height file, choosing the reader by the extension; or a [`Run`] of them, or an OpenFOAM case.
pub fn read_model(path: &Path, context: &ReadContext) -> Result<Model> {
    let model = if Run::is_pattern(path) { run::read(path, context, read_file)? } else { read_file(path, context)? };
    Ok(Model { files: context.opened_files(), ..model })
}

fn read_file(path: &Path, context: &ReadContext) -> Result<Model> {
    if results::solvers::case_file(path).is_some() {
        return results::solvers::read_case(path, context).map_err(|error| error.in_file(path));
    }
    parse_model(&context.open(path)?, context)
}

/// [`read_model`] on bytes that are already open.
pub fn parse_model(source: &Source, context: &ReadContext) -> Result<Model> {
    let extension = extension(source.path());
    let model = match model_formats().find(|format| format.extensions.contains(&extension.as_str())) {
        None => Err(unknown_format()),
        // An OpenFOAM case is named by an empty file.
        Some(_) if source.is_empty() && results::solvers::case_file(source.path()).is_none() => {
            Err(Error::new("the file is empty"))
        }
        Some(format) => (format.read)(source, context),
    };
    let model = model.map_err(|fault| fault.in_file(source.path()))?;
    Ok(Model { files: context.opened_files(), ..model })
}

fn unknown_format() -> Error {
    let mut known: Vec<_> =
        model_formats().flat_map(|format| format.extensions).chain(images::EXTENSIONS).copied().collect();
    known.sort_unstable();
    known.dedup();
    Error::new(format!("the extension is not one that Drape reads ({} and toml)", known.join(", ")))
}

/// Whether a file is a picture and not a model. A TIFF can be either, so it is looked into.
pub fn is_picture(path: &Path) -> bool {
    images::EXTENSIONS.contains(&extension(path).as_str())
        && !Source::open(path).is_ok_and(|source| heights::is_height_tiff(&source))
}
