//! Simulation results: VTK and Gmsh.

mod dataset;
mod ghosts;
mod gmsh;
mod input;
mod join;
mod layout;
mod legacy;
mod looks;
mod model;
mod numbers;
mod reading;
mod sets;
pub mod solvers;
mod xml;

use std::path::PathBuf;

use rayon::prelude::*;

use self::dataset::DataSet;
pub(super) use self::numbers::Scalar;
use self::reading::{Allowance, Reading};
use super::{Format, ReadContext, Source};
use crate::base::{Error, Result};
use crate::data::{Model, Step};

pub const FORMATS: &[Format] = &[
    Format { name: "VTK legacy", extensions: &["vtk"], read: read_vtk },
    Format {
        name: "VTK XML",
        extensions: &["vtu", "vtp", "vts", "vtr", "vti", "pvtu", "pvtp", "pvts", "pvtr", "pvti", "vtm", "pvd"],
        read: read_vtk,
    },
    Format { name: "Gmsh", extensions: &["msh"], read: gmsh::read },
];

/// What a VTK file holds.
enum Content {
    Data(Box<DataSet>),
    /// The times of a collection, and the files of each.
    Series(Vec<f64>, Vec<Vec<PathBuf>>),
}

fn read_vtk(source: &Source, context: &ReadContext) -> Result<Model> {
    let allowance = Allowance::default();
    let reading = Reading::new(context, &allowance);
    match read_content(source, reading)? {
        Content::Data(data) => model::build(*data, &context.progress).and_then(model::require_geometry),
        Content::Series(times, files) => {
            let steps =
                times.iter().zip(&files).map(|(&time, files)| Step { files: files.clone(), ..Step::at_time(time) });
            let cache = model::MeshCache::default();
            let model = context.read_steps(steps.collect(), Vec::new(), move |step, context| {
                let allowance = Allowance::default();
                let parts = read_files(&files[step], Reading::new(context, &allowance).nested()?)?;
                join::join(parts, &allowance).and_then(|data| cache.build(data, &context.progress)).map_err(|fault| fault.in_file(&files[step][0]))
            })?;
            if times.len() == 1 { model::require_geometry(Model { timeline: None, ..model }) } else { Ok(model) }
        }
    }
}

/// Programs write either kind of VTK file under the other's extension, so the first character decides.
fn read_content(source: &Source, reading: Reading) -> Result<Content> {
    reading.allowance.admit(source)?;
    match input::without_mark(&source.read_range(0, source.len().min(256))?).trim_ascii_start().first() {
        Some(b'<') => xml::read(source, reading),
        Some(_) => Ok(Content::Data(legacy::read(source, reading)?.into())),
        None => Err(Error::new("the file is empty")),
    }
}

/// Reads the files that another one names.
fn read_files(paths: &[PathBuf], reading: Reading) -> Result<Vec<DataSet>> {
    let read_file = |path: &PathBuf| {
        let data = match read_content(&reading.context.open(path)?, reading) {
            Ok(Content::Data(data)) => Ok(*data),
            Ok(Content::Series(..)) => Err(Error::new("a collection of time steps cannot be part of another file")),
            Err(fault) => Err(fault),
        };
        data.map_err(|fault| fault.in_file(path))
    };
    // Collecting first makes the error that of the earliest file, whichever thread meets it.
    paths.par_iter().map(read_file).collect::<Vec<_>>().into_iter().collect()
}
