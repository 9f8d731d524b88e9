//! Results in the solvers' own formats.
//!
//! Each reader lists its steps, keeps the mesh as a data set without arrays, and gives a step that mesh with deferred
//! fields.

mod assemble;
mod budget;
mod ensight;
mod exodus;
mod foam;
mod frd;
mod groups;
mod steps;
mod store;
mod vtkhdf;
mod xdmf;

pub use foam::{case_file, read_case};

use crate::formats::Format;

pub const FORMATS: &[Format] = &[
    Format { extensions: &["frd"], read: frd::read },
    Format { extensions: foam::EXTENSIONS, read: |file, context| read_case(file.path(), context) },
    Format { extensions: &["e", "exo", "ex2", "exii", "exodus", "g", "gen"], read: exodus::read },
    Format { extensions: &["xdmf", "xmf", "xdmf2", "xdmf3", "xmf2", "xmf3"], read: xdmf::read },
    Format { extensions: &["vtkhdf", "hdf"], read: vtkhdf::read },
    Format { extensions: &["case", "encas"], read: ensight::read },
];
