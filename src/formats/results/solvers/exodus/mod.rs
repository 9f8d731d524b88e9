//! Exodus II, as Sandia's report SAND92-2137 and the SEACAS documentation describe its netCDF variables.

mod elements;
mod mesh;
mod variables;

use std::path::{Path, PathBuf};

use self::mesh::Mesh;
use self::variables::Variables;
use super::budget::Budget;
use super::steps::{self, Latest, State};
use super::store::netcdf::NetCdf;
use crate::base::{Error, Result};
use crate::data::{Model, Step};
use crate::formats::{ReadContext, Source};

/// netCDF fills what was never written with about 9.97e36.
const UNWRITTEN: f64 = 9e36;

pub fn read(source: &Source, context: &ReadContext) -> Result<Model> {
    let budget = Budget::new(&context.progress);
    let sequels = sequels(source.path());
    // Each step is one of a file's own.
    let (mut steps, mut places) = (Vec::new(), Vec::new());
    for (file, path) in [source.path()].into_iter().chain(sequels.iter().map(PathBuf::as_path)).enumerate() {
        let own = if file == 0 { Ok(source.clone()) } else { context.open(path) };
        let times = match own.and_then(|own| times(&own, &budget)).map_err(|fault| fault.in_file(path)) {
            Err(Error::Failed(_)) if file > 0 && file == sequels.len() && steps::is_being_written(path) => break,
            times => times?,
        };
        for (step, time) in times.into_iter().enumerate() {
            let files = if file == 0 { Vec::new() } else { vec![path.to_owned()] };
            let own = if time.abs() < UNWRITTEN { Step::at_time(time) } else { steps::numbered(steps.len()) };
            steps.push(Step { files, ..own });
            places.push((file, step));
        }
    }
    let folders = source.path().parent().filter(|_| !sequels.is_empty()).map(Path::to_owned).into_iter().collect();
    let (first, latest) = (source.clone(), Latest::default());
    steps::open(source.path(), steps, folders, context, move |step, context| {
        let place = places.get(step).copied();
        let file = place.map_or(0, |(file, _)| file);
        let source = if file == 0 { first.clone() } else { context.open(&sequels[file - 1])? };
        let read = || {
            let content = latest.get_or_read(file, || {
                let (file, budget) = (NetCdf::open(&source)?, Budget::new(&context.progress));
                let mesh = Mesh::read(&file, &budget)?;
                Ok((Variables::read(&file, &mesh, &budget)?, mesh.data))
            })?;
            let fields = place.map(|(_, step)| content.0.at(step, source.path())).transpose()?;
            Ok(State::new(&content.1, fields.unwrap_or_default()))
        };
        read().map_err(|fault: Error| fault.in_file(source.path()))
    })
}

/// When MOOSE adapts the mesh of `out.e`, it goes on in `out.e-s002`, `out.e-s003` and so on.
fn sequels(path: &Path) -> Vec<PathBuf> {
    let named = |number: usize| {
        let candidates =
            [format!("-s{number:03}"), format!("-s{number:04}"), format!("-s.{number:04}")].map(|ending| {
                let mut name = path.as_os_str().to_owned();
                name.push(ending);
                PathBuf::from(name)
            });
        candidates.into_iter().find(|path| path.is_file())
    };
    (2..).map_while(named).collect()
}

fn times(source: &Source, budget: &Budget) -> Result<Vec<f64>> {
    // netCDF counts a step only once it is written, and a file that is shorter than that count is refused.
    let Some(times) = NetCdf::open(source)?.array("time_whole")? else { return Ok(Vec::new()) };
    budget.spend(times.len(), 2 * size_of::<Step>())?;
    times.read(budget)
}
