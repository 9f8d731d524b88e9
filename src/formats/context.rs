//! What a reader is given besides its file.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::Source;
use crate::base::{Error, Progress, Result, choice, lock};
use crate::data::{Model, PictureSource, Step, Timeline};

choice! {
    /// How a table of x, y and z is shown.
    pub enum TableAs {
        /// As heights if it is a height field, and otherwise as points.
        #[default]
        Automatic = "automatic",
        Heights = "heights",
        Points = "points",
    }
}

/// One read of one model.
#[derive(Default)]
pub struct ReadContext {
    pub progress: Progress,
    /// Where to look for side files that are not beside the model.
    pub search_folders: Vec<PathBuf>,
    pub table: TableAs,
    /// The only numbers of a run to take. Empty: all that there are.
    pub run_numbers: Vec<String>,
    /// The step to read, or the last if there are fewer. Left out: the one on which the result opens.
    pub step: Option<usize>,
    /// Told of each picture as soon as it is known, so that it can be decoded while the mesh is still being parsed.
    pub on_picture: Option<PictureListener>,
    opened: Mutex<Vec<PathBuf>>,
}

pub type PictureListener = Box<dyn Fn(&PictureSource) + Send + Sync>;

impl ReadContext {
    /// Opens the model or one of its side files, and remembers it so that it can be watched and never overwritten.
    pub fn open(&self, path: &std::path::Path) -> Result<Source> {
        self.remember(path);
        Source::open(path)
    }

    /// Remembers a file that a library or a deferred field opens.
    pub fn remember(&self, path: &std::path::Path) {
        lock(&self.opened).push(path.to_owned());
    }

    /// A context for reading one more step or file within a job.
    pub fn within(progress: &Progress) -> Self {
        Self { progress: progress.clone(), ..Self::default() }
    }

    /// The wanted step of a result whose `steps`, at least one, are each read by `read`. `folders` are those in which
    /// a running solver adds steps.
    ///
    /// A last step that cannot be read may still be being written, so the result then opens on the one before it.
    pub fn read_steps(
        &self,
        steps: Vec<Step>,
        folders: Vec<PathBuf>,
        read: impl Fn(usize, &Self) -> Result<Model> + Send + Sync + 'static,
    ) -> Result<Model> {
        let last = steps.len().checked_sub(1).ok_or("there are no steps")?;
        let wanted = self.step.map_or_else(|| Step::opening(&steps), |step| step.min(last));
        let (step, mut model) = match read(wanted, self) {
            Err(Error::Failed(failure)) if self.step.is_none() && wanted == last && last > 0 => {
                let mut model = read(last - 1, self)?;
                model.warnings.push(Step::unfinished(failure));
                (last - 1, model)
            }
            outcome => (wanted, outcome?),
        };
        let mut timeline = Timeline::new(steps, move |step, progress| {
            let context = Self::within(progress);
            let model = read(step, &context)?;
            Ok(Model { files: context.opened_files(), ..model })
        });
        timeline.folders = folders;
        (model.step, model.timeline) = (step, Some(Arc::new(timeline)));
        Ok(model)
    }

    pub fn announce(&self, picture: &PictureSource) {
        if let Some(listener) = &self.on_picture {
            listener(picture);
        }
    }

    pub fn opened_files(&self) -> Vec<PathBuf> {
        lock(&self.opened).clone()
    }
}
