//! Carries fields, labels and sets from elements to the cells that they were divided into.

use std::sync::Arc;

use rayon::prelude::*;

use super::super::dataset::{Coordinates, DataSet};
use super::pattern::{Pattern, Sample};
use crate::base::{Progress, Result};
use crate::data::cells::Elements;
use crate::data::{Labels, Location, Members, Numbers, Storage};
use crate::filters::in_runs;

pub struct Subdivision {
    /// As the file has them.
    pub elements: Arc<Elements>,
    pub point_count: usize,
    pub rational_weights: Option<Numbers>,
    pub patterns: Vec<Pattern>,
    pub pattern_of_cell: Vec<Option<u32>>,
    /// The element and the sample of each point that the file lacks.
    pub new_points: Vec<[u32; 2]>,
    /// Where each element's cells begin, and then where the last one's end.
    pub first_pieces: Vec<u32>,
}

impl Subdivision {
    /// Fields are worked out when they are first wanted.
    pub fn carry_over(self: Arc<Self>, data: &mut DataSet, points: &Numbers, progress: &Progress) -> Result<()> {
        data.coordinates = Coordinates::listed(self.values(points, Location::Point, 3, progress)?.into())?;
        for field in data.arrays.iter_mut().map(|array| &mut array.field) {
            let (this, own) = (self.clone(), field.clone());
            field.values = Storage::deferred(move |progress| {
                Ok(this.values(&own.values.fetch(progress)?, own.location, own.components, progress)?.into())
            });
        }
        for set in &mut data.sets {
            if let Members::Cells(runs) = &mut set.members {
                let first = |cell: u32| self.first_pieces[(cell as usize).min(self.first_pieces.len() - 1)];
                runs.iter_mut().for_each(|run| *run = first(run.start)..first(run.end));
            }
        }
        // A new point goes by the label of the node that counts most there.
        let nearest = |&[cell, sample]: &[u32; 2]| {
            self.elements.nodes(cell as usize)[self.sample(cell, sample).weights[0].0] as usize
        };
        let points =
            (0..self.point_count).chain(self.new_points.iter().map(nearest)).map(|point| data.labels.point(point));
        let cells = self.element_of_pieces().map(|cell| data.labels.cell(cell));
        data.labels = Labels { points: Some(Arc::new(points.collect())), cells: Some(Arc::new(cells.collect())) };
        Ok(())
    }

    fn pattern(&self, cell: usize) -> Option<&Pattern> {
        self.pattern_of_cell[cell].map(|index| &self.patterns[index as usize])
    }

    fn sample(&self, cell: u32, sample: u32) -> &Sample {
        &self.pattern(cell as usize).expect("new points are in divided elements").samples[sample as usize]
    }

    fn element_of_pieces(&self) -> impl Iterator<Item = usize> {
        let counts = self.first_pieces.array_windows().map(|[start, end]| (end - start) as usize);
        counts.enumerate().flat_map(|(cell, count)| std::iter::repeat_n(cell, count))
    }

    /// The value at a sample of an element, from the value at each place among its nodes.
    fn interpolate(&self, cell: usize, sample: &Sample, value: impl Fn(usize) -> f64) -> f64 {
        let nodes = self.elements.nodes(cell);
        let rational = |node: usize| {
            let weight = self.rational_weights.as_ref().map(|weights| weights.get(nodes[node] as usize));
            weight.filter(|&weight| weight > 0.0).unwrap_or(1.0)
        };
        // Summing differences keeps a constant exactly constant.
        let base = value(sample.weights[0].0);
        let (sum, total) = sample.weights.iter().fold((0.0, 0.0), |(sum, total), &(node, weight)| {
            let weight = weight * rational(node);
            (sum + weight * (value(node) - base), total + weight)
        });
        base + sum / total
    }

    fn values(&self, own: &Numbers, location: Location, components: usize, progress: &Progress) -> Result<Vec<f64>> {
        let tuple = |tuple: usize| (0..components).map(move |k| own.get(tuple * components + k));
        let mut values = Vec::new();
        match location {
            Location::Cell => values.extend(self.element_of_pieces().flat_map(tuple)),
            Location::Point => {
                let at_point = |&[cell, sample]: &[u32; 2]| {
                    let (nodes, sample) = (self.elements.nodes(cell as usize), self.sample(cell, sample));
                    let value = move |k, node: usize| own.get(nodes[node] as usize * components + k);
                    (0..components).map(move |k| self.interpolate(cell as usize, sample, |node| value(k, node)))
                };
                values.par_extend((0..own.len()).into_par_iter().map(|index| own.get(index)));
                let run_values =
                    |run: std::ops::Range<usize>| self.new_points[run].iter().flat_map(at_point).collect::<Vec<_>>();
                values.extend(in_runs(self.new_points.len(), progress, run_values)?.into_iter().flatten());
            }
            Location::Corner => {
                for cell in 0..self.pattern_of_cell.len() {
                    progress.check()?;
                    let corners = self.elements.corners(cell);
                    let Some(pattern) = self.pattern(cell) else {
                        values.extend(corners.flat_map(tuple));
                        continue;
                    };
                    let value = |sample, k| {
                        self.interpolate(cell, sample, |node| own.get((corners.start + node) * components + k))
                    };
                    let at_samples: Vec<_> = pattern
                        .samples
                        .iter()
                        .flat_map(|sample| (0..components).map(move |k| value(sample, k)))
                        .collect();
                    for &sample in pattern.pieces.iter().flat_map(|(_, samples)| samples) {
                        values.extend(&at_samples[sample * components..][..components]);
                    }
                }
            }
        }
        Ok(values)
    }
}
