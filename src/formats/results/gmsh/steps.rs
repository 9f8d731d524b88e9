//! The steps that a Gmsh file's views make together.

use super::super::reading::Allowance;
use crate::base::Result;
use crate::data::{Field, Step, StepKind, Storage};

/// A view's values at one step.
pub struct Frame {
    pub step: i64,
    pub time: f64,
    pub field: Field,
    pub len: usize,
}

pub struct Steps {
    /// Empty unless some view has several frames.
    pub steps: Vec<Step>,
    /// Each view's frames, in the order of their times.
    views: Vec<Vec<Frame>>,
}

/// Views may print one time to different numbers of digits.
fn is_same_time(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-12 * a.abs().max(b.abs())
}

impl Steps {
    pub fn new(mut views: Vec<Vec<Frame>>, allowance: &Allowance) -> Result<Self> {
        for frames in &mut views {
            frames.sort_by(|a, b| a.step.cmp(&b.step).then(a.time.total_cmp(&b.time)));
        }
        // Modes and load cases have times that repeat or are all 0, so their numbers stand in.
        let has_times =
            views.iter().all(|frames| frames.is_sorted_by(|a, b| a.time < b.time && !is_same_time(a.time, b.time)));
        if !has_times {
            for frames in &mut views {
                let is_numbered = frames.is_sorted_by(|a, b| a.step < b.step);
                frames
                    .iter_mut()
                    .zip(0..)
                    .for_each(|(frame, index)| frame.time = if is_numbered { frame.step } else { index } as f64);
            }
        }
        let mut times: Vec<_> =
            views.iter().filter(|frames| frames.len() > 1).flatten().map(|frame| frame.time).collect();
        times.sort_by(f64::total_cmp);
        times.dedup_by(|a, b| is_same_time(*a, *b));
        allowance.spend(times.len(), size_of::<Step>())?;
        let kind = if has_times { StepKind::Time } else { StepKind::Case };
        Ok(Self { steps: times.into_iter().map(|time| Step { kind, ..Step::at_time(time) }).collect(), views })
    }

    /// A view of one frame holds at every step. Any other has no values at a time that it lacks.
    pub fn fields(&self, step: usize) -> impl Iterator<Item = Field> {
        self.views.iter().map(move |frames| {
            let Some(&Step { value: time, .. }) = self.steps.get(step).filter(|_| frames.len() > 1) else {
                return frames[0].field.clone();
            };
            let next = frames.partition_point(|frame| frame.time < time && !is_same_time(frame.time, time));
            match frames.get(next).filter(|frame| is_same_time(frame.time, time)) {
                Some(frame) => frame.field.clone(),
                None => {
                    let len = frames[0].len;
                    Field {
                        values: Storage::deferred(move |_| Ok(vec![f32::NAN; len].into())),
                        ..frames[0].field.clone()
                    }
                }
            }
        })
    }
}
