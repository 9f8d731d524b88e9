//! Values that take a second model: the difference from another result, and the distance to another surface.

use glam::{DAffine3, DMat3};

use super::read::ReadStep;
use crate::analysis::distance::DistanceIndex;
use crate::analysis::{Quantity, Scalars, difference};
use crate::base::{Error, Handle, Progress, Result, Task};
use crate::data::{Model, Step, StepKind};
use crate::scene::StepChoice;

/// What an object's contoured value is measured against.
#[derive(Clone, PartialEq)]
pub enum Against {
    /// `name` is left out where `other` is the object's own run.
    Minus {
        other: ReadStep,
        step: Option<StepChoice>,
        name: Option<String>,
    },
    Distance {
        index: Handle<DistanceIndex>,
        other_from_own: DAffine3,
        name: String,
    },
}

impl Against {
    /// `quantity` on `model`, against another model if there is one.
    pub fn evaluate(
        against: Option<&Self>,
        model: &Model,
        quantity: &Quantity,
        progress: &Progress,
    ) -> Result<Scalars> {
        match against {
            None => Scalars::evaluate(model, quantity, progress),
            Some(Self::Distance { index, other_from_own, name }) => {
                let conversion = quantity.conversion.unwrap_or([1.0, 0.0]);
                index.of_points(model, *other_from_own, conversion, format!("Distance to {name}"), progress)
            }
            Some(Self::Minus { other, step, name }) => {
                let own = Scalars::evaluate(model, quantity, progress)?;
                let index = matching_step(model, &other.opened, *step);
                let at_step = other.opened.timeline.as_ref().filter(|it| step.is_some() && index < it.steps.len());
                let words = name.iter().cloned().chain(at_step.map(|timeline| timeline.caption(index).to_lowercase()));
                let subtracted = words.collect::<Vec<_>>().join(", ");
                let subtracted = if subtracted.is_empty() { "itself".to_owned() } else { subtracted };
                let title = format!("{} minus {subtracted}", own.title);
                let about = |error: Error| error.during(format_args!("minus {subtracted}"));
                let other = ReadStep { step: index, ..other.clone() }.run(progress)?;
                let others = Scalars::evaluate(&other, quantity, progress).map_err(about)?;
                difference((model, &own), (&other, &others), name.is_none(), title, progress).map_err(about)
            }
        }
    }
}

/// The step of `other` that goes with the one that `own` is at, unless one is `chosen`.
///
/// Two runs may be saved at other times, and two steady ones may converge after other counts of iterations.
pub fn matching_step(own: &Model, other: &Model, chosen: Option<StepChoice>) -> usize {
    let last = other.step_count() - 1;
    let (steps, others) = match (chosen, &own.timeline, &other.timeline) {
        (Some(StepChoice::Number(step)), ..) => return step,
        (None, Some(own), Some(other)) => (&own.steps, &other.steps),
        _ => return last,
    };
    let step = &steps[own.step];
    if step.kind != StepKind::Time {
        return own.step.min(last);
    }
    let gap = |index: &usize| (others[*index].value - step.value).abs();
    let nearest = (0..=last).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(last);
    if own.step + 1 == steps.len() && !is_same_moment(step, &others[nearest]) { last } else { nearest }
}

pub fn is_same_moment(a: &Step, b: &Step) -> bool {
    a.kind == b.kind && (a.kind != StepKind::Time || (a.value - b.value).abs() <= 1e-6 * a.value.abs())
}

#[derive(Clone, PartialEq)]
pub struct IndexSurface {
    pub model: Handle<Model>,
    pub stretch: DMat3,
}

impl Task for IndexSurface {
    type Output = DistanceIndex;

    fn run(&self, progress: &Progress) -> Result<DistanceIndex> {
        DistanceIndex::new(&self.model, self.stretch, progress)
    }
}
