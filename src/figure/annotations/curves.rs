//! The numbers behind the charts: values along a line, and at the probes over all steps.

use glam::DVec3;
use rayon::prelude::*;

use super::path::values_between;
use super::sampled::{Sampled, value_near};
use crate::analysis::{LinePoint, Quantity, Scalars};
use crate::base::{Error, Progress, Result, Task};
use crate::scene::LinePath;
use crate::workspace::AllSteps;

/// One quantity at each row of a chart, with the title of its values.
pub type Column = (String, Vec<f64>);

#[derive(Clone, PartialEq)]
pub struct TraceLine {
    pub sampled: Sampled,
    pub ends: [DVec3; 2],
    pub path: LinePath,
    /// What is plotted besides the contoured value.
    pub quantities: Vec<Quantity>,
}

#[derive(Default)]
pub struct Trace {
    pub points: Vec<TracePoint>,
    /// Each end's position and displacement.
    pub ends: Vec<[DVec3; 2]>,
    pub length: f64,
    /// Some of it runs through the material.
    pub is_buried: bool,
    pub columns: Vec<Result<Column>>,
}

pub struct TracePoint {
    pub at: LinePoint,
    pub displacement: DVec3,
    /// Counted from 1.
    pub run: usize,
}

impl Task for TraceLine {
    type Output = Trace;

    fn run(&self, progress: &Progress) -> Result<Trace> {
        let whole = &self.sampled.whole;
        let [Some(from), Some(to)] = self.ends.map(|end| whole.locate(end)) else { return Ok(Trace::default()) };
        let (runs, length) = values_between(whole, &[from, to], self.path, progress)?;
        let numbered: Vec<_> =
            runs.iter().zip(1..).flat_map(|(points, run)| points.iter().map(move |&at| (at, run))).collect();
        let point = |&(at, run): &(LinePoint, usize)| {
            progress.check()?;
            let value = self.sampled.shown_value(at.position).unwrap_or(at.value);
            Ok(TracePoint { at: LinePoint { value, ..at }, displacement: whole.displacement(at.position), run })
        };
        let points = numbered.par_iter().with_min_len(64).map(point).collect::<Result<Vec<_>>>()?;
        let column = |quantity: &Quantity| {
            let scalars = Scalars::evaluate(&whole.model, quantity, progress)?;
            let values = points.par_iter().with_min_len(64).map(|point| whole.value_of(&scalars, point.at.position));
            Ok((scalars.title.clone(), values.collect()))
        };
        let columns = self.quantities.iter().map(column).collect();
        let middle = points.get(points.len() / 2).and_then(|point| whole.locate(point.at.position));
        let is_buried = [from, to].iter().chain(&middle).any(|at| at.is_inside);
        let ends = [from, to].map(|end| [end.position, whole.displacement(end.position)]).into();
        progress.check().map(|()| Trace { points, ends, length, is_buried, columns })
    }
}

#[derive(Clone, PartialEq)]
pub struct ReadHistory {
    pub steps: AllSteps,
    pub points: Vec<DVec3>,
}

pub struct History {
    /// For each quantity, and in it for each point.
    pub columns: Vec<Vec<Column>>,
    /// Why a step or a quantity has no values.
    pub problem: Option<Error>,
}

impl Task for ReadHistory {
    type Output = History;

    fn run(&self, progress: &Progress) -> Result<History> {
        let (count, kinds) = (self.steps.reader.opened.step_count(), self.steps.quantities.len());
        let mut columns = vec![vec![(String::new(), vec![f64::NAN; count]); self.points.len()]; kinds];
        let (mut unread, mut lacking) = (None, vec![None; kinds]);
        self.steps.for_each(progress, |step, found| {
            let Ok(found) = found.map_err(|error| unread = Some(error)) else { return Ok(()) };
            for ((scalars, columns), lacking) in found.values.into_iter().zip(&mut columns).zip(&mut lacking) {
                let Ok(scalars) = scalars.map_err(|error| *lacking = Some(error)) else { continue };
                for ((title, values), &point) in columns.iter_mut().zip(&self.points) {
                    (*title, values[step]) = (scalars.title.clone(), value_near(found.sampler, &scalars, point));
                }
            }
            Ok(())
        })?;
        // A field need not be present at every step.
        let is_never_present = |columns: &Vec<Column>| columns.iter().all(|(title, _)| title.is_empty());
        let lacking =
            columns.iter().zip(lacking).find_map(|(columns, error)| error.filter(|_| is_never_present(columns)));
        progress.check().map(|()| History { columns, problem: unread.or(lacking) })
    }

    fn supersedes(&self, _: &Self) -> bool {
        true
    }
}
