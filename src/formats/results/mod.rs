//! Simulation results: VTK and Gmsh.

mod convex;
mod dataset;
mod ghosts;
mod gmsh;
mod high_order;
mod input;
mod join;
mod layout;
mod legacy;
mod looks;
mod model;
mod numbers;
mod reading;
mod series;
mod sets;
pub mod solvers;
mod xml;

use rayon::prelude::*;

use self::dataset::DataSet;
pub(super) use self::numbers::Scalar;
use self::reading::{Allowance, Reading};
use self::series::Member;
use super::{Format, ReadContext, Source};
use crate::base::{Error, Result};
use crate::data::Model;

pub const FORMATS: &[Format] = &[
    Format { extensions: &["vtk"], read: read_vtk },
    Format {
        extensions: &[
            "vtu", "vtp", "vts", "vtr", "vti", "pvtu", "pvtp", "pvts", "pvtr", "pvti", "vtm", "vtpc", "vtpd", "pvd",
        ],
        read: read_vtk,
    },
    Format { extensions: &["series"], read: series::read },
    Format { extensions: &["msh"], read: gmsh::read },
];

/// What a VTK file holds.
enum Content {
    Data(Box<DataSet>),
    /// The times of a collection, each with a file.
    Series(Vec<(f64, Member)>),
}

fn read_vtk(source: &Source, context: &ReadContext) -> Result<Model> {
    let allowance = Allowance::default();
    let reading = Reading::new(context, &allowance);
    match read_content(source, reading)? {
        Content::Data(data) => model::build(*data, &context.progress).and_then(model::require_geometry),
        Content::Series(entries) => series::open(entries, context),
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
fn read_files(members: &[Member], reading: Reading) -> Result<Vec<DataSet>> {
    let read_file = |Member { path, name }: &Member| {
        let data = match read_content(&reading.context.open(path)?, reading) {
            // A file with blocks of its own keeps those.
            Ok(Content::Data(data)) => Ok(match name {
                Some(name) if data.sets.is_empty() => data.named(name),
                _ => *data,
            }),
            Ok(Content::Series(..)) => Err(Error::new("a collection of time steps cannot be part of another file")),
            Err(fault) => Err(fault),
        };
        data.map_err(|fault| fault.in_file(path))
    };
    // Collecting first makes the error that of the earliest file, whichever thread meets it.
    members.par_iter().map(read_file).collect::<Vec<_>>().into_iter().collect()
}
