//! Going through a result's steps to read values in each.

use super::against::Against;
use super::read::ReadStep;
use crate::analysis::volume::Sampler;
use crate::analysis::{Quantity, Scalars};
use crate::base::{Progress, Result, Task};
use crate::data::Model;

/// What to evaluate at every step. It does not depend on the step that shows, so playing them reads nothing again.
#[derive(Clone, PartialEq)]
pub struct AllSteps {
    pub reader: ReadStep,
    pub quantities: Vec<Quantity>,
    /// What the first quantity is measured against.
    pub against: Option<Against>,
}

/// One step, ready to be sampled.
pub struct StepValues<'a> {
    pub model: &'a Model,
    pub sampler: &'a Sampler,
    /// For each quantity. A field need not be present at every step.
    pub values: Vec<Result<Scalars>>,
}

impl AllSteps {
    /// Gives `visit` each step with its number, or why it cannot be read.
    pub fn for_each(
        &self,
        progress: &Progress,
        mut visit: impl FnMut(usize, Result<StepValues<'_>>) -> Result<()>,
    ) -> Result<()> {
        let (count, mut earlier) = (self.reader.opened.step_count(), None::<Sampler>);
        for step in 0..count {
            progress.report(step as f32 / count as f32)?;
            let model = match (ReadStep { step, ..self.reader.clone() }).run(progress) {
                Ok(model) => model,
                Err(error) => {
                    visit(step, Err(error))?;
                    continue;
                }
            };
            let sampler = earlier.map_or_else(|| Sampler::new(&model, progress), |it| it.for_step(&model, progress))?;
            let evaluate = |(index, quantity)| {
                Against::evaluate(self.against.as_ref().filter(|_| index == 0), &model, quantity, progress)
            };
            let values = self.quantities.iter().enumerate().map(evaluate).collect();
            visit(step, Ok(StepValues { model: &model, sampler: &sampler, values }))?;
            earlier = Some(sampler);
        }
        progress.check()
    }
}
