//! Simulation results: VTK and Gmsh.

mod dataset;
mod ghosts;
mod gmsh;
mod input;
mod join;
mod legacy;
mod model;
mod numbers;
mod reading;
mod xml;

use std::path::PathBuf;

use rayon::prelude::*;

use self::dataset::DataSet;
pub(super) use self::numbers::Scalar;
use self::reading::{Allowance, Reading};
use super::{Fault, Format, ReadContext, ReadError, Source};
use crate::data::{Model, Steps, Timeline};

pub const FORMATS: &[Format] = &[
    Format { name: "VTK legacy", extensions: &["vtk"], read: read_vtk },
    Format {
        name: "VTK XML",
        extensions: &["vtu", "vtp", "vts", "vtr", "vti", "pvtu", "pvtp", "pvts", "pvtr", "pvti", "vtm", "pvd"],
        read: read_vtk,
    },
    Format { name: "Gmsh", extensions: &["msh"], read: gmsh::read },
];

/// The model at another time step. A step past the last gives the last, and a model with no steps gives itself.
///
/// A step may have nothing to draw. Steps held in one file share the mesh of `first`.
pub fn read_step(first: &Model, step: usize, context: &ReadContext) -> Result<Model, ReadError> {
    let Some(timeline) = &first.timeline else { return Ok(first.clone()) };
    let step = step.min(timeline.times.len() - 1);
    match &timeline.steps {
        Steps::Fields(steps) => Ok(Model { fields: steps[step].clone(), ..first.clone() }),
        Steps::Files(steps) => {
            let allowance = Allowance::default();
            let reading = Reading::new(context, &allowance);
            let parts = read_files(&steps[step], reading)?;
            let model = join::join(parts, &allowance).and_then(model::build);
            Ok(Model { timeline: Some(timeline.clone()), ..model.map_err(|fault| fault.in_file(&steps[step][0]))? })
        }
    }
}

/// What a VTK file holds.
enum Content {
    Data(Box<DataSet>),
    /// The times of a collection, and the files of each.
    Series(Vec<f64>, Vec<Vec<PathBuf>>),
}

fn read_vtk(source: &Source, context: &ReadContext) -> Result<Model, Fault> {
    let allowance = Allowance::default();
    let reading = Reading::new(context, &allowance);
    match read_content(source, reading)? {
        Content::Data(data) => model::build(*data).and_then(model::require_surface),
        Content::Series(times, files) => {
            let model = model::build(join::join(read_files(&files[0], reading.nested()?)?, &allowance)?)?;
            if times.len() == 1 {
                return model::require_surface(model);
            }
            Ok(Model { timeline: Some(Timeline { times, steps: Steps::Files(files) }.into()), ..model })
        }
    }
}

/// Programs write either kind of VTK file under the other's extension, so the first character decides.
fn read_content(source: &Source, reading: Reading) -> Result<Content, Fault> {
    reading.allowance.admit(source)?;
    match input::without_mark(&source.read_range(0, source.len().min(256))?).trim_ascii_start().first() {
        Some(b'<') => xml::read(source, reading),
        Some(_) => Ok(Content::Data(legacy::read(source, reading)?.into())),
        None => Err(Fault::new("the file is empty")),
    }
}

/// Reads the files that another one names.
fn read_files(paths: &[PathBuf], reading: Reading) -> Result<Vec<DataSet>, ReadError> {
    let read_file = |path: &PathBuf| {
        let data = match read_content(&reading.context.open(path)?, reading) {
            Ok(Content::Data(data)) => Ok(*data),
            Ok(Content::Series(..)) => Err(Fault::new("a collection of time steps cannot be part of another file")),
            Err(fault) => Err(fault),
        };
        data.map_err(|fault| fault.in_file(path))
    };
    // Collecting first makes the error that of the earliest file, whichever thread meets it.
    paths.par_iter().map(read_file).collect::<Vec<_>>().into_iter().collect()
}
