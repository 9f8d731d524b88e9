//! An object's contoured value at given places, for the window and the command line alike.

use glam::DVec3;
use serde::Serialize;

use crate::analysis::Scalars;
use crate::analysis::volume::Sampler;
use crate::base::{Error, Progress, Result};
use crate::data::{Location, Model};
use crate::filters::extract::cells_of;
use crate::filters::terrain::Excerpt;
use crate::workspace::Content;
use crate::workspace::stages::steps::{AllSteps, StepValues};

/// Where a value is wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// In the file's undeformed coordinates.
    At(DVec3),
    /// A node's label, or its number from 0 if the file has no labels.
    Node(i64),
}

impl Place {
    pub fn position(self, model: &Model) -> Result<DVec3> {
        self.resolve(model).map(|(position, _)| position)
    }

    /// Its position, and its point if it is a node.
    fn resolve(self, model: &Model) -> Result<(DVec3, Option<usize>)> {
        let label = match self {
            Self::At(position) => return Ok((position, None)),
            Self::Node(label) => label,
        };
        if let Some(grid) = model.large_grid() {
            let point = usize::try_from(label).ok().filter(|&point| point < model.links.point_count);
            return Ok((grid.point(point.ok_or_else(|| format!("there is no node {label}"))?), None));
        }
        let cells = cells_of(model);
        let point = (0..cells.point_count()).find(|&point| model.labels.point(point) == label);
        let point = point.ok_or_else(|| format!("there is no node {label}"))?;
        Ok((cells.origin + cells.point(point).as_dvec3(), Some(point)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Sample {
    pub position: DVec3,
    /// The step's time, frequency or number. A result without steps has none.
    pub time: Option<f64>,
    /// There is none outside the mesh, or where the value is missing.
    pub value: Option<f64>,
}

/// The contoured value at some places in the step that shows. Hidden cells count too.
pub fn samples(content: &Content, places: &[Place], progress: &Progress) -> Result<Vec<Sample>> {
    let (model, scalars) = (&content.source.model, content.scalars.as_ref().ok_or("nothing is contoured")?);
    if let Some(grid) = model.large_grid() {
        let positions = places.iter().map(|place| place.position(model)).collect::<Result<Vec<_>>>()?;
        let Excerpt { model, points } = Excerpt::new(model, grid, &positions, None, progress)?;
        let (places, scalars): (Vec<_>, _) =
            (positions.into_iter().map(Place::At).collect(), scalars.of_points(&points));
        return sample_step(&model, &Sampler::new(&model, progress)?, Some(&scalars), None, &places, progress);
    }
    sample_step(model, &Sampler::new(model, progress)?, Some(scalars), content.source.time(), places, progress)
}

/// For each step, [`samples`] in it. It reads every step, so the window calls it in the background.
pub fn history(content: &Content, places: &[Place], progress: &Progress) -> Result<Vec<Vec<Sample>>> {
    if content.source.model.large_grid().is_some() {
        return Ok(vec![samples(content, places, progress)?]);
    }
    let (source, mut samples) = (&content.source, Vec::new());
    let quantities = vec![content.contour.as_ref().ok_or("nothing is contoured")?.quantity(&source.model)];
    let steps = AllSteps { reader: source.reader.clone(), quantities, against: content.against.clone() };
    steps.for_each(progress, |step, found| {
        let StepValues { model, sampler, mut values } = found?;
        let scalars = match values.remove(0) {
            // A field need not be present at every step, but a file that cannot be read is a fault.
            Err(Error::Failed(failure)) if failure.file.is_none() => None,
            outcome => Some(outcome?),
        };
        let time = source.opened.timeline.as_ref().map(|timeline| timeline.steps[step].value);
        sample_step(model, sampler, scalars.as_ref(), time, places, progress).map(|found| samples.push(found))
    })?;
    Ok(samples)
}

fn sample_step(
    model: &Model,
    sampler: &Sampler,
    scalars: Option<&Scalars>,
    time: Option<f64>,
    places: &[Place],
    progress: &Progress,
) -> Result<Vec<Sample>> {
    let sample = |place: &Place| {
        progress.check()?;
        let (position, point) = place.resolve(model)?;
        let value = scalars.and_then(|scalars| match point {
            // Nodes may share a position, as on both sides of a crack.
            Some(point) if scalars.location == Location::Point => Some(scalars.value(point)).filter(|it| !it.is_nan()),
            _ => sampler.value(scalars, position),
        });
        Ok(Sample { position, time, value })
    };
    places.iter().map(sample).collect()
}
