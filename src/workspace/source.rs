//! An object's model as its file or shape gives it.

use std::path::PathBuf;

use super::Library;
use super::library::{Loan, ModelFile};
use super::request::SourceRequest;
use crate::base::{Error, Handle, Progress, Result};
use crate::data::Model;
use crate::formats;
use crate::formats::ReadContext;

/// The model at one time step, with its attached columns.
#[derive(Clone)]
pub struct Source {
    pub model: Handle<Model>,
    /// The model at its first step.
    pub first: Handle<Model>,
    pub step: usize,
    /// Everything that was opened to make it.
    pub files: Vec<PathBuf>,
    _loan: Option<Loan<ModelFile>>,
}

impl Source {
    pub(super) fn load(request: &SourceRequest, library: &Library, progress: &Progress) -> Result<Self> {
        let (first, mut files, loan) = match (&request.file, &request.shape) {
            (Some(path), _) if formats::is_picture(path) => {
                return Err(format!("{}: this is a picture, so name it in `texture.file`", path.display()).into());
            }
            (Some(path), _) => {
                let loan = library.model(path, &request.search);
                let file = loan.wait()?;
                (file.model.clone(), file.files.clone(), Some(loan))
            }
            (_, Some(shape)) => (Handle::new(shape.build()?), Vec::new(), None),
            _ => (Handle::new(Model::default()), Vec::new(), None),
        };
        let step_count = first.step_count();
        if request.step >= step_count {
            return Err(format!("there is no step {}: the steps are 0 to {}", request.step, step_count - 1).into());
        }
        let mut context = ReadContext::default();
        context.progress = progress.clone();
        let mut model = first.clone();
        if request.step != first.step {
            model = Handle::new(first.at_step(request.step, progress)?);
        }
        for column in &request.columns {
            let table = context.open(&column.file)?;
            let named = |fault: Error| fault.in_file(&column.file).to_string();
            let mut fields = formats::heights::read_column(&table, column.column.as_deref(), &model).map_err(named)?;
            fields.extend_from_slice(&model.fields);
            model = Handle::new(Model { fields, ..Model::clone(&model) });
        }
        files.extend(model.files.iter().cloned());
        files.extend(context.opened_files());
        Ok(Self { model, first, step: request.step, files, _loan: loan })
    }

    /// 1 for a model without time steps.
    pub fn step_count(&self) -> usize {
        self.first.step_count()
    }

    /// The simulation's time at this step, if it has steps.
    pub fn time(&self) -> Option<f64> {
        self.first.timeline.as_ref()?.steps.get(self.step).map(|step| step.value)
    }
}
