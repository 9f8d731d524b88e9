//! Opening an object's model at its step.

use glam::DVec2;

use super::Pipeline;
use crate::base::{Error, Handle, Result, Task};
use crate::data::{Crs, Model, ModelKind, Step};
use crate::scene::{Object, StepChoice};
use crate::workspace::diagnostic::{self, UvField};
use crate::workspace::file_cache::{LoadHandle, ModelFile, ModelOptions};
use crate::workspace::stages::read::{BuildShape, MeshEveryHeight, Project, ReadStep};
use crate::workspace::stages::shape::OverSteps;
use crate::workspace::{Problem, Source};

impl Pipeline<'_> {
    pub(super) fn read(&mut self) -> Result<(Source, Option<LoadHandle<ModelFile>>)> {
        let (request, object) = (self.request, self.object);
        let wanted = match request.step {
            StepChoice::Number(step) => Some(step),
            StepChoice::Last => None,
        };
        let (opened, load) = self.open(object, wanted)?;
        let (file_crs, opened) = (opened.crs.clone(), self.in_stated_crs(opened)?);
        let opened = self.terrain(opened)?;
        let last = opened.step_count() - 1;
        let model = match self.read_step(&opened, wanted.unwrap_or(last)) {
            // The solver may still be writing it. Its files are watched, so it shows once it is whole.
            Err(Error::Failed(failure)) if wanted.is_none() && last > 0 => {
                self.problems.push(Problem::from(&Step::unfinished(failure)));
                self.read_step(&opened, last - 1)?
            }
            outcome => outcome?,
        };
        self.problems.extend(model.warnings.iter().map(Problem::from));
        self.files.extend(model.files.iter().cloned());
        let reader =
            ReadStep { opened: opened.clone(), step: 0, columns: object.columns.clone(), revision: request.revision };
        Ok((Source { step: model.step, model, opened, file_crs, reader }, load))
    }

    /// A terrain in the coordinates and the form that its settings need. Any other model stays as it is.
    fn terrain(&mut self, model: Handle<Model>) -> Result<Handle<Model>> {
        let object = self.object;
        if object.projection_center.is_none() && model.kind == ModelKind::Heights && is_in_degrees(&model) {
            self.problems.push(Problem::warning(
                "x and y are degrees, so areas and lengths are not true to the ground; open the file afresh, or give \
                 the object a `projection_center`, to have it in metres"
                    .into(),
            ));
        }
        let contour = diagnostic::contour_in(self.request.diagnostic, object);
        let needs_one_mesh = !object.columns.is_empty()
            || object.extracts.iter().any(|extract| extract.visible)
            || object.mesh_projection().is_some()
            || contour.as_ref().is_some_and(|contour| UvField::named_by(contour).is_some());
        self.terrain_as(model, object.projection_center, needs_one_mesh)
    }

    /// A terrain in metres from `center`, if it is in degrees, and with a mesh of every height if `as_one_mesh`.
    pub(super) fn terrain_as(
        &mut self,
        mut model: Handle<Model>,
        center: Option<DVec2>,
        as_one_mesh: bool,
    ) -> Result<Handle<Model>> {
        if let Some(center) = center.filter(|_| is_in_degrees(&model)) {
            model = self.runner.run(Project { model, center })?;
        }
        if as_one_mesh && model.large_grid().is_some() { self.runner.run(MeshEveryHeight(model)) } else { Ok(model) }
    }

    /// An object's file or shape. `step` is the one to read first.
    pub(super) fn open(
        &mut self,
        object: &Object,
        step: Option<usize>,
    ) -> Result<(Handle<Model>, Option<LoadHandle<ModelFile>>)> {
        let (opened, load) = match (&object.file, &object.shape) {
            (Some(path), _) => {
                let load = self.request.files.model(path, &ModelOptions::of(object), step);
                (load.wait_unless_cancelled(self.runner.progress)?.model.clone(), Some(load))
            }
            (None, Some(shape)) => (self.runner.run(BuildShape(shape.clone()))?, None),
            (None, None) => return Err("a group has no model".into()),
        };
        self.files.extend(opened.files.iter().chain(opened.timeline.iter().flat_map(|it| &it.folders)).cloned());
        Ok((opened, load))
    }

    pub(super) fn read_step(&mut self, opened: &Handle<Model>, step: usize) -> Result<Handle<Model>> {
        let files = opened.timeline.as_ref().and_then(|timeline| timeline.steps.get(step)).map(|step| &step.files);
        self.files.extend(files.into_iter().flatten().cloned());
        let (columns, revision) = (self.object.columns.clone(), self.request.revision);
        if step == opened.step && columns.is_empty() {
            return Ok(opened.clone());
        }
        self.runner.run(ReadStep { opened: opened.clone(), step, columns, revision })
    }

    pub(super) fn over_steps<T: Copy, S: Task<Output = OverSteps<T>>>(&mut self, stage: S) -> Result<Option<T>> {
        let found = self.runner.run(stage)?;
        self.files.extend(found.files.iter().cloned());
        self.problems.extend(found.warning.iter().map(Problem::from));
        Ok(found.value)
    }
}

fn is_in_degrees(model: &Model) -> bool {
    model.crs.as_ref().is_some_and(Crs::is_geographic)
}
