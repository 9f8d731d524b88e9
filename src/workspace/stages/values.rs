//! From fields to the values on a surface.

use glam::Vec3;

use super::against::Against;
use super::read::{ReadStep, Revision};
use super::shape::OverSteps;
use crate::analysis::{Component, Quantity, Scalars};
use crate::base::{Error, Handle, Progress, Result, Task};
use crate::data::{Field, Location, Model, Shared, TupleKind, Warning, range_union};
use crate::filters::{self, Selection};
use crate::scene::Column;
use crate::workspace::{Lods, Surface, Values};

/// One number for each point or cell of the whole data set.
#[derive(Clone, PartialEq)]
pub struct Evaluate {
    pub model: Handle<Model>,
    pub quantity: Quantity,
}

/// [`Evaluate`] against a second model.
#[derive(Clone, PartialEq)]
pub struct EvaluateAgainst(pub Evaluate, pub Against);

impl Task for EvaluateAgainst {
    type Output = Scalars;

    fn run(&self, progress: &Progress) -> Result<Scalars> {
        Against::evaluate(Some(&self.1), &self.0.model, &self.0.quantity, progress)
    }
}

impl Task for Evaluate {
    type Output = Scalars;

    fn run(&self, progress: &Progress) -> Result<Scalars> {
        Scalars::evaluate(&self.model, &self.quantity, progress)
    }
}

/// The same numbers, with the range and extremes of the cells that show.
#[derive(Clone, PartialEq)]
pub struct Restrict {
    pub scalars: Handle<Scalars>,
    pub shown: Handle<Model>,
}

impl Task for Restrict {
    type Output = Scalars;

    fn run(&self, _: &Progress) -> Result<Scalars> {
        Ok(self.scalars.restricted_to(&self.shown))
    }
}

#[derive(Clone, PartialEq)]
pub struct MapValues {
    pub scalars: Handle<Scalars>,
    pub surface: Handle<Surface>,
}

impl Task for MapValues {
    type Output = Values;

    fn run(&self, _: &Progress) -> Result<Values> {
        Ok(Values::new(self.scalars.clone(), self.surface.clone()))
    }
}

/// A vector at each vertex of a surface, from its components on the points. A missing one is zero.
#[derive(Clone, PartialEq)]
pub struct MapVectors {
    pub components: Vec<Handle<Scalars>>,
    pub surface: Handle<Surface>,
}

impl MapVectors {
    /// The x, y and z of a vector field, as far as it has them, averaged at the points.
    pub fn quantities(field: &Field) -> impl Iterator<Item = Quantity> {
        let axes = if let TupleKind::Vector(axes) = field.kind() { axes } else { [None; 3] };
        axes.into_iter().map_while(|index| {
            Some(Quantity {
                field: field.name.clone(),
                location: Some(field.location),
                component: Some(Component::Index(index?)),
                averaged: field.location != Location::Point,
                ..Quantity::default()
            })
        })
    }
}

impl Task for MapVectors {
    type Output = Shared<Vec3>;

    fn run(&self, _: &Progress) -> Result<Shared<Vec3>> {
        let mut vectors = vec![Vec3::ZERO; self.surface.model.mesh.positions.len()];
        // Only directions matter, so one factor keeps values of any size within f32.
        let largest = self.components.iter().filter_map(|it| it.range).flatten().map(f64::abs).fold(1e-300, f64::max);
        for (axis, scalars) in self.components.iter().enumerate() {
            let values = scalars.at_vertices(&self.surface.model);
            for (vector, value) in vectors.iter_mut().zip(values).filter(|(_, value)| !value.is_nan()) {
                vector[axis] = (value / largest) as f32;
            }
        }
        Ok(vectors.into())
    }
}

/// The place for a surface's lighter meshes, which are built when they are first wanted.
#[derive(Clone, PartialEq)]
pub struct KeepLods {
    pub surface: Handle<Surface>,
    pub values: Option<Handle<Values>>,
}

impl Task for KeepLods {
    type Output = Lods;

    fn run(&self, _: &Progress) -> Result<Lods> {
        Ok(Lods::default())
    }
}

/// The least and greatest value of the parts that show, over every step.
#[derive(Clone, PartialEq)]
pub struct RangeOverSteps {
    pub opened: Handle<Model>,
    pub columns: Vec<Column>,
    pub parts: Vec<(String, bool)>,
    pub quantity: Quantity,
    pub against: Option<Against>,
    pub revision: Revision,
}

impl RangeOverSteps {
    fn add_step(&self, step: usize, found: &mut OverSteps<[f64; 2]>, progress: &Progress) -> Result<()> {
        let Self { opened, columns, parts, quantity, against, revision } = self;
        found.files.extend(opened.timeline.iter().flat_map(|timeline| timeline.steps[step].files.clone()));
        let model =
            ReadStep { opened: opened.clone(), step, columns: columns.clone(), revision: *revision }.run(progress)?;
        found.files.extend_from_slice(&model.files);
        let mut scalars = match Against::evaluate(against.as_ref(), &model, quantity, progress) {
            // A field need not be present at every step, but a file that cannot be read is a fault.
            Err(Error::Failed(failure)) if failure.file.is_none() => return Ok(()),
            outcome => outcome?,
        };
        if !parts.is_empty() {
            let selection = Selection { parts: parts.clone(), threshold: None };
            scalars = scalars.restricted_to(&filters::selected(&model, &selection, progress)?);
        }
        found.value = found.value.into_iter().chain(scalars.range).reduce(range_union);
        Ok(())
    }
}

impl Task for RangeOverSteps {
    type Output = OverSteps<[f64; 2]>;

    fn run(&self, progress: &Progress) -> Result<Self::Output> {
        let (mut found, count) = (OverSteps::default(), self.opened.step_count());
        for step in 0..count {
            progress.report(step as f32 / count as f32)?;
            match self.add_step(step, &mut found, progress) {
                // The solver may still be writing it.
                Err(Error::Failed(failure)) if step + 1 == count => {
                    found.warning = Some(Warning::new(format!("the range leaves out the last step: {failure}")));
                }
                outcome => outcome?,
            }
        }
        found.files.sort_unstable();
        found.files.dedup();
        Ok(found)
    }
}
