//! Values anywhere in a result, by its elements' own shape functions.

use std::borrow::Cow;
use std::sync::Arc;

use glam::DVec3;
use rayon::prelude::*;

use crate::analysis::Scalars;
use crate::base::{Progress, Result};
use crate::data::{Cells, Location, Model};
use crate::filters::extract::cell::{Values, dimension};
use crate::filters::extract::{CellIndex, Locator, cells_of};

/// How far from the mesh typed coordinates may be, as a share of its diagonal. Five digits are enough to hit a shell.
const TYPED_REACH: f64 = 2e-5;

/// A model's cells with their index. Positions are in the file's own coordinates. Cloning shares the arrays.
#[derive(Clone, Debug)]
pub struct Sampler {
    cells: Cells,
    index: Arc<CellIndex>,
}

impl Sampler {
    /// A model without cells is sampled on its faces, lines and points. For a deformed model, give deformed positions.
    pub fn new(model: &Model, progress: &Progress) -> Result<Self> {
        let cells = cells_of(model);
        Ok(Self { index: CellIndex::new(&cells, progress)?.into(), cells: cells.into_owned() })
    }

    /// A sampler of another step, which shares this one's index if the mesh is the same.
    pub fn for_step(&self, model: &Model, progress: &Progress) -> Result<Self> {
        match cells_of(model) {
            Cow::Borrowed(cells) if crate::filters::extract::same_mesh(cells, &self.cells) => {
                Ok(Self { cells: cells.clone(), index: self.index.clone() })
            }
            _ => Self::new(model, progress),
        }
    }

    /// The diagonal of the box around the cells.
    pub fn diagonal(&self) -> f64 {
        self.index.bounds.diagonal()
    }

    /// The value at a position. There is none outside the mesh, or where the value is missing.
    pub fn value(&self, scalars: &Scalars, position: DVec3) -> Option<f64> {
        self.value_within(scalars, position, TYPED_REACH * self.diagonal())
    }

    /// The value at the point of the mesh that is nearest to `position`, if that is within `reach`.
    ///
    /// On a patch, whose cell data may differ from that of the volume behind it, the patch counts, as it is drawn.
    pub fn value_within(&self, scalars: &Scalars, position: DVec3, reach: f64) -> Option<f64> {
        let (cells, values) = (&self.cells, Values::scalars(scalars.location, scalars.numbers()));
        let mut locator = Locator::new(cells, &self.index);
        let has_value = |cell: usize| values.location != Location::Cell || values.tuple(cell).is_finite();
        let mut find = |reach: f64, wanted: &[usize]| {
            let accept = |cell| dimension(cells, cell).is_some_and(|found| wanted.contains(&found)) && has_value(cell);
            locator.nearest(position - cells.origin, reach, accept)?;
            Some(locator.point.value(cells, &values).x)
        };
        let found = find(0.0, &[2]).or_else(|| find(0.0, &[3])).or_else(|| find(reach, &[0, 1, 2, 3]));
        found.filter(|value| value.is_finite())
    }

    /// Whether a position is in a volume cell, or on one.
    pub fn is_in_volume(&self, position: DVec3) -> bool {
        Locator::new(&self.cells, &self.index).enter_volume(position - self.cells.origin)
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
