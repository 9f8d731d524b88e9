//! From a model to the surface that is drawn, and the lines over it.

use std::path::PathBuf;

use super::read::Revision;
use crate::base::{Error, Handle, Progress, Result, Task};
use crate::data::{Model, Warning};
use crate::filters::{self, EdgeKind, Recipe};
use crate::workspace::{LineKind, Lines, Surface};

/// Gives a model its normals and uv, and deforms and clips it.
#[derive(Clone, PartialEq)]
pub struct Prepare {
    pub model: Handle<Model>,
    pub recipe: Recipe,
}

impl Task for Prepare {
    type Output = Surface;

    fn run(&self, progress: &Progress) -> Result<Surface> {
        Surface::prepare(self.model.clone(), self.recipe.clone(), progress)
    }
}

#[derive(Clone, PartialEq)]
pub struct FindLines {
    pub surface: Handle<Surface>,
    pub kind: LineKind,
    /// Only borders and creases, even if there are none.
    pub features_only: bool,
}

impl Task for FindLines {
    type Output = Lines;

    fn run(&self, progress: &Progress) -> Result<Lines> {
        let Self { surface, kind, features_only } = self;
        let (mesh, degrees) = (&surface.model.mesh, surface.recipe.crease_degrees);
        let edges = match kind {
            LineKind::Edges | LineKind::Outline if *features_only => EdgeKind::Features { degrees },
            LineKind::Edges => EdgeKind::Elements,
            LineKind::Seams => EdgeKind::UvSeams,
            LineKind::Outline => return Lines::outline(mesh, degrees, progress),
            LineKind::Normals => return Ok(Lines::normals(surface)),
        };
        Ok(Lines::on(mesh, *kind, filters::edges(mesh, edges, progress)?))
    }
}

/// The outline of a model before it is deformed.
#[derive(Clone, PartialEq)]
pub struct FindOutline {
    pub model: Handle<Model>,
    pub crease_degrees: f32,
}

impl Task for FindOutline {
    type Output = Lines;

    fn run(&self, progress: &Progress) -> Result<Lines> {
        Lines::outline(&self.model.mesh, self.crease_degrees, progress)
    }
}

/// A figure that was taken from several steps.
#[derive(Default)]
pub struct OverSteps<T> {
    pub value: Option<T>,
    pub files: Vec<PathBuf>,
    pub warning: Option<Warning>,
}

/// One scale of deformation for all of a result's steps, or else a growing displacement would seem to stand still.
#[derive(Clone, PartialEq)]
pub struct FindScale {
    pub opened: Handle<Model>,
    pub field: String,
    /// The steps that share the scale. Only the first and the last that can be read are looked at.
    pub steps: Vec<usize>,
    pub revision: Revision,
}

impl Task for FindScale {
    type Output = OverSteps<f64>;

    fn run(&self, progress: &Progress) -> Result<OverSteps<f64>> {
        let mut found = OverSteps::default();
        let mut look_at = |step: usize| {
            let scale = self.opened.at_step(step, progress).and_then(|model| {
                found.files.extend_from_slice(&model.files);
                // A field need not be present at every step.
                let scale = |_| filters::automatic_deformation_scale(&model, &self.field, progress);
                Ok(model.field(&self.field).map(scale).transpose()?.flatten())
            });
            match scale {
                Ok(scale) => found.value = found.value.into_iter().chain(scale).reduce(f64::min),
                Err(Error::Cancelled) => return Err(Error::Cancelled),
                Err(error) => {
                    found.files.extend(self.opened.timeline.iter().flat_map(|it| it.steps[step].files.clone()));
                    found.warning = Some(Warning::new(format!("the scale of deformation leaves out a step: {error}")));
                    return Ok(false);
                }
            }
            Ok(true)
        };
        let Some((&first, later)) = self.steps.split_first() else { return Ok(found) };
        look_at(first)?;
        for &step in later.iter().rev() {
            if look_at(step)? {
                break;
            }
        }
        Ok(found)
    }
}
