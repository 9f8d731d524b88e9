//! Samples and figures of an object, for the window and the command line alike.

use glam::DVec3;
use serde::Serialize;

use super::Extracted;
use crate::analysis::volume::{self, Figures, Measured, Sampler};
use crate::analysis::{Quantity, Scalars};
use crate::base::{Error, Handle, Progress, Result, Task};
use crate::data::{Location, Model, Primitive};
use crate::filters::extract::cell::{Values, is_vector};
use crate::filters::extract::cells_of;
use crate::filters::{Selection, selected};
use crate::scene::{ExtractKind, Object};
use crate::workspace::Content;
use crate::workspace::stages::read::{ReadStep, Revision};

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
    sample_step(model, &Sampler::new(model, progress)?, Some(scalars), content.source.time(), places, progress)
}

/// For each step, [`samples`] in it. It reads every step, so the window calls it in the background.
pub fn history(object: &Object, content: &Content, places: &[Place], progress: &Progress) -> Result<Vec<Vec<Sample>>> {
    let (opened, quantity) = (&content.source.opened, contoured(content).ok_or("nothing is contoured")?);
    let mut sampler = Sampler::new(&content.source.model, progress)?;
    let sample = |step: usize| {
        progress.report(step as f32 / opened.step_count() as f32)?;
        let read =
            ReadStep { opened: opened.clone(), step, columns: object.columns.clone(), revision: Revision::default() };
        let model =
            if step == content.source.step { content.source.model.clone() } else { Handle::new(read.run(progress)?) };
        let scalars = match Scalars::evaluate(&model, &quantity, progress) {
            // A field need not be present at every step, but a file that cannot be read is a fault.
            Err(Error::Failed(failure)) if failure.file.is_none() => None,
            outcome => Some(outcome?),
        };
        sampler = sampler.for_step(&model, progress)?;
        let time = opened.timeline.as_ref().map(|timeline| timeline.steps[step].value);
        sample_step(&model, &sampler, scalars.as_ref(), time, places, progress)
    };
    (0..opened.step_count()).map(sample).collect()
}

fn contoured(content: &Content) -> Option<Quantity> {
    content.contour.as_ref().map(|contour| contour.quantity(&content.source.model))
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

/// The figures of an object's contoured value. Deformation and clipping are ways of looking, so they do not count.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Measurement {
    pub quantity: Option<String>,
    pub time: Option<f64>,
    /// Of the cells that are shown, or of one part.
    #[serde(flatten)]
    pub figures: Figures,
    /// One for each of the object's extracts. Those that are not visible have no figures.
    pub extracts: Vec<ExtractFigures>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ExtractFigures {
    pub kind: ExtractKind,
    pub name: String,
    #[serde(flatten)]
    pub figures: Figures,
    /// The last point of each streamline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ends: Option<Vec<DVec3>>,
}

impl Measurement {
    /// `content` was built for `object`. A `part` is measured whole, even if it is hidden.
    pub fn of(object: &Object, content: &Content, part: Option<&str>, progress: &Progress) -> Result<Self> {
        let (whole, quantity) = (&content.source.model, contoured(content));
        let field = quantity.as_ref().filter(|it| it.formula.is_none()).and_then(|quantity| quantity.field_in(whole));
        let vectors =
            field.filter(|field| is_vector(field)).map(|field| Values::of_vector_field(whole, field, progress));
        let vectors = vectors.transpose()?;
        let measured = |scalars: Option<&Handle<Scalars>>| Measured {
            vectors: vectors.clone(),
            ..scalars.map(|scalars| Measured::of(scalars)).unwrap_or_default()
        };
        let figures = match part {
            Some(name) => of_part(whole, name, &measured(content.scalars.as_ref()), progress)?,
            None => volume::of_model(&content.shown, &measured(content.scalars.as_ref()), progress)?,
        };
        let mut all = Vec::new();
        for (index, extract) in object.extracts.iter().enumerate() {
            let made = content.extracts.iter().find(|made| made.index == index);
            let figures = made.map(|made| of_extract(made, &measured(made.scalars.as_ref()), progress)).transpose()?;
            let ends = made.and_then(|made| made.derived.ends.clone());
            all.push(ExtractFigures {
                kind: extract.kind,
                name: extract.label(),
                figures: figures.unwrap_or_default(),
                ends,
            });
        }
        let quantity = content.scalars.as_ref().map(|scalars| scalars.title.clone());
        Ok(Self { quantity, time: content.source.time(), figures, extracts: all })
    }
}

fn of_part(whole: &Model, name: &str, measured: &Measured, progress: &Progress) -> Result<Figures> {
    let figures = volume::of_set(whole, super::named_set(whole, name)?, measured, progress)?;
    if figures.volume.is_none() {
        return Ok(figures);
    }
    // The area and flux of a solid part are those of its own skin.
    let parts = whole.sets.iter().map(|set| (set.name.clone(), set.name == name)).collect();
    let alone = selected(whole, &Selection { parts, threshold: None }, progress)?;
    let skin = volume::of_geometry(&alone, measured, volume::Fit::Faces, progress)?;
    Ok(Figures { area: skin.area, flux: skin.flux, ..figures })
}

fn of_extract(made: &Extracted, measured: &Measured, progress: &Progress) -> Result<Figures> {
    let exact = made.exact.as_ref().map(|stage| stage.run(progress)).transpose()?;
    let derived = exact.as_ref().unwrap_or(&made.derived);
    let Some(fit) = derived.fit else { return Ok(Figures::default()) };
    let models = derived.models.iter().filter(|model| model.mesh.primitive != Primitive::Points);
    let mut all = models.map(|model| volume::of_geometry(model, measured, fit, progress));
    // Triangles come first, and give the figures. Lines beside them add only their length.
    match (all.next().transpose()?, all.next().transpose()?) {
        (Some(main), lines) => Ok(Figures { length: main.length.or(lines.and_then(|lines| lines.length)), ..main }),
        (None, _) if derived.ends.is_some() => Ok(Figures { length: Some(0.0), ..Figures::default() }),
        (None, _) => Ok(Figures { area: Some(0.0), ..Figures::default() }),
    }
}
