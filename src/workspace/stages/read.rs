//! From a file or a shape to the model at one step.

use glam::DVec2;

use crate::base::{Handle, Progress, Result, Task};
use crate::data::Model;
use crate::filters::{Shape, terrain};
use crate::formats::{self, ReadContext};
use crate::scene::Column;
use crate::workspace::raster_field;

/// Goes up when one of an object's files changes on disk. A stage that opens files has it in its input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision(pub u64);

#[derive(Clone, PartialEq)]
pub struct BuildShape(pub Shape);

impl Task for BuildShape {
    type Output = Model;

    fn run(&self, _: &Progress) -> Result<Model> {
        self.0.build()
    }
}

/// A terrain that is in degrees, in metres from `center`.
#[derive(Clone, PartialEq)]
pub struct Project {
    pub model: Handle<Model>,
    pub center: DVec2,
}

impl Task for Project {
    type Output = Model;

    fn run(&self, progress: &Progress) -> Result<Model> {
        terrain::in_metres(&self.model, self.center, progress)
    }
}

/// A large terrain as one mesh.
#[derive(Clone, PartialEq)]
pub struct MeshEveryHeight(pub Handle<Model>);

impl Task for MeshEveryHeight {
    type Output = Model;

    fn run(&self, progress: &Progress) -> Result<Model> {
        terrain::with_every_height(&self.0, progress)
    }
}

/// A model at one of its steps, with the tables that are attached to it.
#[derive(Clone, PartialEq)]
pub struct ReadStep {
    pub opened: Handle<Model>,
    pub step: usize,
    pub columns: Vec<Column>,
    pub revision: Revision,
}

impl Task for ReadStep {
    type Output = Model;

    fn run(&self, progress: &Progress) -> Result<Model> {
        let mut model = self.opened.at_step(self.step, progress)?;
        let context = ReadContext::within(progress);
        for column in &self.columns {
            let table = context.open(&column.file)?;
            let fields = match raster_field::is_raster(&column.file) {
                true => raster_field::read(&table, &model, &context),
                false => formats::heights::read_column(&table, column.column.as_deref(), &model),
            };
            model.fields.splice(0..0, fields.map_err(|error| error.in_file(&column.file))?);
        }
        model.files.extend(context.opened_files());
        Ok(model)
    }
}
