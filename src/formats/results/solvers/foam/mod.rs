//! OpenFOAM cases, as chapters 4 and 5 of the OpenFOAM User Guide describe their files and meshes.

mod case;
mod cells;
mod dictionary;
mod fields;
mod file;
mod lists;
mod mesh;
mod parser;
mod poly_mesh;
mod region;
mod stream;
mod units;

use std::path::{Path, PathBuf};

use self::case::Case;
use super::budget::Budget;
use super::steps::{self, State};
use crate::base::Result;
use crate::data::{Model, Step};
use crate::formats::{self, ReadContext};

pub const EXTENSIONS: &[&str] = &["foam", "openfoam"];

/// The `.foam` file that stands for a case, given its folder, its `controlDict` or such a file, which need not exist.
pub fn case_file(path: &Path) -> Option<PathBuf> {
    if EXTENSIONS.contains(&formats::extension(path).as_str()) && !path.is_dir() {
        return Some(path.to_owned());
    }
    let folder = case_folder(path)?;
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| folder.join(entry.file_name()));
    let existing = entries.filter(|path| formats::extension(path) == EXTENSIONS[0] && path.is_file()).min();
    existing.or_else(|| {
        let mut name = folder.canonicalize().ok()?.file_name().unwrap_or("case".as_ref()).to_owned();
        name.push(".foam");
        Some(folder.join(name))
    })
}

fn case_folder(path: &Path) -> Option<PathBuf> {
    if path.is_dir() {
        return case::is_case(path).then(|| path.to_owned());
    }
    let parent = |path: &Path| path.parent().filter(|parent| *parent != "").map(Path::to_owned);
    let folder = parent(path).unwrap_or_else(|| ".".into());
    if path.file_name()? != "controlDict" {
        return EXTENSIONS.contains(&formats::extension(path).as_str()).then_some(folder);
    }
    Some(if folder.file_name().is_some() { parent(&folder).unwrap_or_else(|| ".".into()) } else { folder.join("..") })
}

/// Reads the case that [`case_file`] knows `path` to stand for.
pub fn read_case(path: &Path, context: &ReadContext) -> Result<Model> {
    let model = read(path, context).map_err(|fault| fault.in_file(path))?;
    Ok(Model { files: context.opened_files(), ..model })
}

fn read(path: &Path, context: &ReadContext) -> Result<Model> {
    let case = Case::open(&case_folder(path).ok_or("it is not an OpenFOAM case")?, &context.progress)?;
    let step = |time: &case::Time| Step { files: case.time_folders(time), ..Step::at_time(time.value) };
    let (steps, folders) = (case.times.iter().map(step).collect(), case.watched_folders());
    let (meshes, result) = (mesh::Meshes::default(), path.to_owned());
    steps::open(path, steps, folders, context, move |step, context| {
        let time = case.times.get(step);
        let files = time.map(|time| fields::list(&case, time, step + 1 == case.times.len(), context)).transpose()?;
        let mesh = meshes.at(&case, time, context, &Budget::new(&context.progress))?;
        let fields = fields::deferred_fields(&result, files.unwrap_or_default(), &mesh);
        Ok(State { patches_are_extra: true, ..State::new(&mesh.joined.mesh, fields) })
    })
}
