//! Choosing the cells that show, and taking each kind of primitive from them.

use crate::analysis::Scalars;
use crate::base::{Handle, Progress, Result, Task};
use crate::data::{Model, Primitive};
use crate::filters::{self, Selection};

/// The model without its hidden parts and the cells that its threshold drops.
#[derive(Clone, PartialEq)]
pub struct Select {
    pub model: Handle<Model>,
    /// Each named set that the scene shows or hides.
    pub parts: Vec<(String, bool)>,
    pub threshold: Option<(Handle<Scalars>, [f64; 2])>,
}

impl Task for Select {
    type Output = Model;

    fn run(&self, progress: &Progress) -> Result<Model> {
        let threshold = self.threshold.as_ref().map(|(scalars, range)| filters::Threshold {
            location: scalars.location,
            values: scalars.numbers().clone(),
            range: *range,
        });
        filters::selected(&self.model, &Selection { parts: self.parts.clone(), threshold }, progress)
    }
}

/// A model whose mesh is another's lines, or its points.
#[derive(Clone, PartialEq)]
pub struct TakePrimitives {
    pub model: Handle<Model>,
    pub primitive: Primitive,
}

impl Task for TakePrimitives {
    type Output = Model;

    fn run(&self, _: &Progress) -> Result<Model> {
        let geometry = if self.primitive == Primitive::Lines { &self.model.lines } else { &self.model.points };
        Ok(self.model.with_geometry(geometry.clone().unwrap_or_default()))
    }
}
