//! Opening an object's model at its step.

use super::Pipeline;
use crate::base::{Error, Handle, Result, Task};
use crate::data::{Model, Step};
use crate::scene::StepChoice;
use crate::workspace::file_cache::{LoadHandle, ModelFile, ModelOptions};
use crate::workspace::stages::read::{BuildShape, ReadStep};
use crate::workspace::stages::shape::OverSteps;
use crate::workspace::{Problem, Source};

impl Pipeline<'_> {
    pub(super) fn read(&mut self) -> Result<(Source, Option<LoadHandle<ModelFile>>)> {
        let (request, object) = (self.request, self.object);
        let wanted = match request.step {
            StepChoice::Number(step) => Some(step),
            StepChoice::Last => None,
        };
        let (opened, load) = match (&object.file, &object.shape) {
            (Some(path), _) => {
                let load = request.files.model(path, &ModelOptions::of(object), wanted);
                (load.wait_unless_cancelled(self.runner.progress)?.model.clone(), Some(load))
            }
            (None, Some(shape)) => (self.runner.run(BuildShape(shape.clone()))?, None),
            (None, None) => return Err("a group has no model".into()),
        };
        self.files.extend(opened.files.iter().chain(opened.timeline.iter().flat_map(|it| &it.folders)).cloned());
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
        Ok((Source { step: model.step, model, opened, reader }, load))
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
