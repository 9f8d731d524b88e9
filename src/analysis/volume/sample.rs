//! Values anywhere in a result, by its elements' own shape functions.

use glam::DVec3;
use rayon::prelude::*;

use crate::analysis::Scalars;
use crate::base::interleave::run_alone;
use crate::base::{Progress, Result};
use crate::data::{Location, Model};
use crate::filters::extract::Volume;
use crate::filters::extract::cell::{Values, dimension};

/// How far from the mesh typed coordinates may be, as a share of its diagonal. Five digits are enough to hit a shell.
const TYPED_REACH: f64 = 2e-5;

/// Reads values at positions in the file's own coordinates. Cloning shares the arrays.
#[derive(Clone, Debug)]
pub struct Sampler(pub Volume);

impl Sampler {
    /// A model without cells is sampled on its faces, lines and points. For a deformed model, give deformed positions.
    pub fn new(model: &Model, progress: &Progress) -> Result<Self> {
        Volume::new(model, None, progress).map(Self)
    }

    /// A sampler of another step, which shares this one's index if the mesh is the same.
    pub fn for_step(&self, model: &Model, progress: &Progress) -> Result<Self> {
        Volume::new(model, Some(&self.0), progress).map(Self)
    }

    /// The diagonal of the box around the cells.
    pub fn diagonal(&self) -> f64 {
        self.0.index.bounds.diagonal()
    }

    /// The value at a position. There is none outside the mesh, or where the value is missing.
    pub fn value(&self, scalars: &Scalars, position: DVec3) -> Option<f64> {
        self.value_within(scalars, position, TYPED_REACH * self.diagonal())
    }

    /// The value at the point of the mesh that is nearest to `position`, if that is within `reach`.
    pub fn value_within(&self, scalars: &Scalars, position: DVec3, reach: f64) -> Option<f64> {
        let values = Values::scalars(scalars.location, scalars.numbers());
        match scalars.angles() {
            Some(_) => self.angle(&values, position, reach),
            None => Some(self.vector(&values, position, reach)?.x),
        }
    }

    /// Directions in degrees, interpolated the short way round within the nearest face.
    fn angle(&self, degrees: &Values, position: DVec3, reach: f64) -> Option<f64> {
        let (cells, mut locator) = (&self.0.cells, self.0.locator());
        locator.nearest(position - cells.origin, reach, |cell| dimension(cells, cell) == Some(2))?;
        let corners = || degrees.at_nodes(cells, locator.point.cell).map(|angle| angle.x).zip(&locator.point.weights);
        let (nearest, _) = corners().max_by(|a, b| a.1.total_cmp(b.1))?;
        let turn = |(angle, weight): (f64, &f64)| ((angle - nearest + 180.0).rem_euclid(360.0) - 180.0) * weight;
        let angle = nearest + corners().filter(|(_, weight)| **weight > 1e-9).map(turn).sum::<f64>();
        angle.is_finite().then(|| angle.rem_euclid(360.0))
    }

    /// [`Sampler::value_within`] for a field of up to three components, such as the displacement.
    ///
    /// On a patch, whose cell data may differ from that of the volume behind it, the patch counts, as it is drawn.
    pub fn vector(&self, values: &Values, position: DVec3, reach: f64) -> Option<DVec3> {
        let (cells, mut locator) = (&self.0.cells, self.0.locator());
        let has_value = |cell: usize| values.location != Location::Cell || values.tuple(cell).is_finite();
        let mut find = |reach: f64, wanted: &[usize]| {
            let accept = |cell| dimension(cells, cell).is_some_and(|found| wanted.contains(&found)) && has_value(cell);
            locator.nearest(position - cells.origin, reach, accept)?;
            Some(locator.point.value(cells, values))
        };
        let found = find(0.0, &[2]).or_else(|| find(0.0, &[3])).or_else(|| find(reach, &[0, 1, 2, 3]));
        found.filter(|value| value.is_finite())
    }

    /// Whether a position is in a volume cell, or on one.
    pub fn is_in_volume(&self, position: DVec3) -> bool {
        run_alone(self.0.locator().enter_volume(position - self.0.cells.origin))
    }

    /// The values at many positions.
    pub fn values(&self, scalars: &Scalars, positions: &[DVec3], progress: &Progress) -> Result<Vec<Option<f64>>> {
        let value = |&position: &DVec3| progress.check().map(|()| self.value(scalars, position));
        positions.par_iter().with_min_len(64).map(value).collect()
    }
}

/// `count` positions from one to another, both included.
pub fn evenly_spaced(from: DVec3, to: DVec3, count: usize) -> Vec<DVec3> {
    let last = count.saturating_sub(1).max(1);
    (0..count).map(|k| if k == last { to } else { from + (to - from) * k as f64 / last as f64 }).collect()
}
