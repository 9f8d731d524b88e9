//! All the data behind one object.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::file_cache::{LoadHandle, ModelFile};
use super::stages::StageCache;
use super::stages::extracts::Extracted;
use super::{DrawableData, Problem, ReadStep, Surface};
use crate::analysis::Scalars;
use crate::base::Handle;
use crate::data::{Crs, Model, Step};
use crate::scene::Contour;

/// Its pieces always fit each other, though they may be a moment behind the document.
pub struct Content {
    pub source: Source,
    /// The cells that show, once parts and the threshold are applied.
    pub shown: Handle<Model>,
    /// The contoured value over the whole data set, with the range of the cells that show.
    pub scalars: Option<Handle<Scalars>>,
    /// The range that bands span unless the scene gives one.
    pub field_range: Option<[f64; 2]>,
    /// The contour that the values were worked out for.
    pub contour: Option<Contour>,
    /// The second model of a difference or a distance.
    pub against: Option<super::Against>,
    /// The unit that the file gives the contoured value.
    pub unit: Option<String>,
    /// The scale of deformation before a mode shape swings.
    pub deformation_scale: Option<f64>,
    /// The skin, or the lines or points of a model that has none. It is here even while it is hidden.
    pub main: DrawableData,
    /// Lines and points beside the skin, and then the extracts.
    pub others: Vec<DrawableData>,
    /// What the threshold tests, and the range that it keeps.
    pub threshold: Option<(Handle<Scalars>, [f64; 2])>,
    /// The skin without the threshold, while its outline is drawn.
    pub unthresholded: Option<Handle<Surface>>,
    /// The visible extracts, as their figures are measured.
    pub extracts: Vec<Extracted>,
    pub problems: Vec<Problem>,
    /// Every file that it was made from, and the folders in which new steps appear.
    pub files: BTreeSet<PathBuf>,
    pub(super) stages: StageCache,
    /// Keeps the file in the cache for other objects that name it.
    pub(super) _load: Option<LoadHandle<ModelFile>>,
    pub(super) _other_load: Option<LoadHandle<ModelFile>>,
}

/// An object's model as its file or shape gives it.
#[derive(Clone)]
pub struct Source {
    /// The model at the step that shows, with its attached columns.
    pub model: Handle<Model>,
    /// The model as its file was opened, which may be at any step.
    pub opened: Handle<Model>,
    /// The coordinate system of the file, which a terrain in degrees is not drawn in.
    pub file_crs: Option<Crs>,
    pub step: usize,
    /// The stage that reads the first step with its columns, from which to make that of any other.
    pub reader: ReadStep,
}

impl Content {
    pub fn drawables(&self) -> impl Iterator<Item = &DrawableData> + Clone {
        [&self.main].into_iter().chain(&self.others)
    }
}

impl Source {
    /// 1 for a model without steps.
    pub fn step_count(&self) -> usize {
        self.opened.step_count()
    }

    /// The step that shows, if the model has steps.
    pub fn shown_step(&self) -> Option<&Step> {
        self.opened.timeline.as_ref()?.steps.get(self.step)
    }

    /// The simulation's time at this step, or what stands for it.
    pub fn time(&self) -> Option<f64> {
        self.shown_step().map(|step| step.value)
    }

    /// Such as "Mode 1, 744.6 Hz" or "Step 2 of 2".
    pub fn caption(&self) -> Option<String> {
        self.opened.timeline.as_ref().map(|timeline| timeline.caption(self.step))
    }
}
