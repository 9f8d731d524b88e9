//! EnSight Gold, as "EnSight Gold Casefile Format" in the EnSight User Manual describes it.

mod case;
mod geometry;
mod records;
mod values;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::case::{Case, Place, Variable};
use self::geometry::Part;
use self::records::{Encoding, Records};
use super::assemble::{self, Joined, Sets};
use super::budget::{Budget, deferred};
use super::steps::{self, Latest, State};
use crate::base::{Error, Result};
use crate::data::{Field, Location, Model, SetKind, Step};
use crate::formats::results::dataset::DataSet;
use crate::formats::side_files::{self, SideFiles};
use crate::formats::{ReadContext, Source};

struct Mesh {
    joined: Joined,
    parts: Vec<Part>,
    encoding: Encoding,
}

/// The parts of one step of a geometry file.
type Geometry = (Vec<(Part, DataSet)>, Encoding);

struct Reader {
    case: Case,
    path: PathBuf,
    search_folders: Vec<PathBuf>,
    times: Vec<f64>,
    mesh: Latest<Place, Mesh>,
    /// The step that holds the cells, where the others hold only points.
    with_cells: Latest<(), Geometry>,
}

pub fn read(source: &Source, context: &ReadContext) -> Result<Model> {
    let mut files = SideFiles::new(source.path(), context);
    let side_file = |name: &str| context.open(&files.find(name).ok_or_else(|| not_found(name))?)?.read_all();
    let case = Case::parse(&source.read_all()?, side_file, &Budget::new(&context.progress))?;
    let (times, path, search_folders) = (case.times(), source.path().to_owned(), context.search_folders.clone());
    let steps = times.iter().copied().map(Step::at_time).collect();
    let reader = Reader { case, path, search_folders, times, mesh: Latest::default(), with_cells: Latest::default() };
    steps::open(source.path(), steps, Vec::new(), context, move |step, context| reader.read_step(step, context))
}

fn not_found(name: &str) -> Error {
    Error::new(format!("the file {:?} was not found", name.trim()))
}

impl Reader {
    fn find(&self, place: &Place) -> Option<PathBuf> {
        let mut context = ReadContext::default();
        context.search_folders.clone_from(&self.search_folders);
        SideFiles::new(&self.path, &context).find(&place.name)
    }

    fn read_step(&self, step: usize, context: &ReadContext) -> Result<State> {
        let budget = Budget::new(&context.progress);
        let place_at = |series, step: usize| {
            self.case.place(series, self.case.step_at(series, self.times.get(step).copied().unwrap_or(0.0)))
        };
        let geometry = place_at(&self.case.geometry, step);
        let mesh = self.mesh.get_or_read(geometry.clone(), || self.read_mesh(&geometry, context, &budget))?;
        let mut state = State::new(&mesh.joined.mesh, Vec::new());
        state.mesh.warnings.extend_from_slice(&self.case.warnings);
        for variable in &self.case.variables {
            let place = place_at(&variable.files, step);
            // The case may list a last step whose files are still being written.
            let before = (step > 0 && step + 1 == self.times.len())
                .then(|| self.find(&place_at(&variable.files, step - 1)))
                .flatten();
            let Some(path) = self.find(&place) else {
                if before.is_some() {
                    return Err(not_found(&place.name));
                }
                state.warnings.push(side_files::missing(&format!("file of {}", variable.name), &place.name));
                continue;
            };
            context.remember(&path);
            let len = |path: &Path| path.metadata().map_or(0, |metadata| metadata.len());
            let field = self.field(variable, path.clone(), place.step, &mesh);
            if before.is_some_and(|before| {
                len(&path) < len(&before) || place.step.is_some() && steps::is_being_written(&path)
            }) {
                field.read(&context.progress)?;
            }
            state.fields.push(field);
        }
        Ok(state)
    }

    fn field(&self, variable: &Variable, path: PathBuf, step: Option<usize>, mesh: &Arc<Mesh>) -> Field {
        let (&Variable { location, components, .. }, mesh) = (variable, mesh.clone());
        let values = deferred(&self.path, move |budget| {
            let mut records = Records::open(Source::open(&path)?, step, mesh.encoding, budget)
                .map_err(|fault| fault.in_file(&path))?;
            values::read(&mut records, &mesh.parts, &mesh.joined, location, components)
                .map_err(|fault| fault.in_file(&path))
        });
        let component_names =
            assemble::names(if components == 6 { &["xx", "yy", "zz", "xy", "xz", "yz"] } else { &[] });
        Field { component_names, ..Field::new(&variable.name, location, components, values) }
    }

    fn read_geometry(&self, place: &Place, context: &ReadContext, budget: &Budget) -> Result<Geometry> {
        let source = context.open(&self.find(place).ok_or_else(|| not_found(&place.name))?)?;
        let read = || {
            let mut records = Records::open(source.clone(), place.step, Encoding::of(&source)?, budget)?;
            Ok((geometry::read(&mut records)?, records.encoding))
        };
        read().map_err(|fault: Error| fault.in_file(source.path()))
    }

    fn read_mesh(&self, place: &Place, context: &ReadContext, budget: &Budget) -> Result<Mesh> {
        let (mut parts, encoding) = self.read_geometry(place, context, budget)?;
        if let Some(first) =
            self.case.cells_step.map(|step| self.case.place(&self.case.geometry, step)).filter(|first| first != place)
        {
            let whole = self.with_cells.get_or_read((), || self.read_geometry(&first, context, budget))?;
            geometry::borrow_cells(&mut parts, &whole.0)?;
        }
        budget.progress.report(0.6)?;
        let (parts, pieces): (Vec<_>, _) = parts.into_iter().unzip();
        let (mut joined, mut sets) = (Joined::new(pieces, budget)?, Sets::default());
        for (place, part) in parts.iter().enumerate() {
            sets.add(&part.name, "part", SetKind::Block, assemble::run_members(joined.span(place, Location::Cell)));
        }
        joined.mesh.sets = sets.all;
        Ok(Mesh { joined, parts, encoding })
    }
}
