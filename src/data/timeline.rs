//! The steps of a result.

use std::path::PathBuf;

use super::Model;
use crate::base::{Progress, Result, format_value};

type ReadStep = dyn Fn(usize, &Progress) -> Result<Model> + Send + Sync;

/// A result's steps, each read when it is shown. The model that holds it shows one of them.
pub struct Timeline {
    /// Never empty.
    pub steps: Vec<Step>,
    /// Folders in which a running solver adds steps, so that a new entry there means reading the list again.
    pub folders: Vec<PathBuf>,
    read: Box<ReadStep>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    pub kind: StepKind,
    /// The time, the frequency in hertz or the buckling factor. Where the file gives none, the step's own number.
    pub value: f64,
    /// The files or folders that hold it, unless that is the model's own file.
    pub files: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StepKind {
    #[default]
    Time,
    /// A load case, or a step that has a number and no time.
    Case,
    /// A natural mode, counted from 1.
    Mode(u32),
    /// A buckling mode, counted from 1.
    Buckling(u32),
}

impl Step {
    /// Says that the last step is left out, since a solver may still be writing it.
    pub fn unfinished(cause: impl std::fmt::Display) -> super::Warning {
        super::Warning::new(format!("the last step cannot be read yet: {cause}"))
    }

    pub fn at_time(time: f64) -> Self {
        Self { value: time, ..Self::default() }
    }

    pub fn is_mode(&self) -> bool {
        matches!(self.kind, StepKind::Mode(_) | StepKind::Buckling(_))
    }

    /// The step on which a result opens: its first mode, or else its last step.
    pub fn opening(steps: &[Self]) -> usize {
        steps.iter().position(Self::is_mode).unwrap_or(steps.len().saturating_sub(1))
    }
}

impl Timeline {
    /// `read` gives the model at a step. Steps of one mesh should share its arrays.
    pub fn new(steps: Vec<Step>, read: impl Fn(usize, &Progress) -> Result<Model> + Send + Sync + 'static) -> Self {
        Self { steps, folders: Vec::new(), read: Box::new(read) }
    }

    pub(super) fn read(&self, step: usize, progress: &Progress) -> Result<Model> {
        (self.read)(step, progress)
    }

    /// Such as "Mode 1, 744.6 Hz" or "Step 2 of 2".
    pub fn caption(&self, step: usize) -> String {
        let Step { kind, value, .. } = self.steps[step];
        let rounded = format_value(crate::base::to_digits(value, 4));
        match kind {
            StepKind::Time => format!("Time {}", format_value(value)),
            StepKind::Case => format!("Step {} of {}", step + 1, self.steps.len()),
            StepKind::Mode(number) => format!("Mode {number}, {rounded} Hz"),
            StepKind::Buckling(number) => format!("Buckling mode {number}, factor {rounded}"),
        }
    }
}

impl std::fmt::Debug for Timeline {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.steps.fmt(f)
    }
}
