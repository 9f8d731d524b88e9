//! Cells together with their index.

use std::sync::Arc;

use super::source::{cells_of, same_mesh};
use super::{CellIndex, Locator};
use crate::base::{Progress, Result};
use crate::data::{Cells, Model};

/// A model's cells, ready for looking inside. Cloning shares the arrays.
#[derive(Clone, Debug)]
pub struct Volume {
    pub cells: Cells,
    pub index: Arc<CellIndex>,
}

impl Volume {
    /// It shares the index of an `earlier` one that has the same mesh, as another step or selection mostly has.
    pub fn new(model: &Model, earlier: Option<&Self>, progress: &Progress) -> Result<Self> {
        let cells = cells_of(model).into_owned();
        let index = match earlier.filter(|earlier| same_mesh(&earlier.cells, &cells)) {
            Some(earlier) => earlier.index.clone(),
            None => CellIndex::new(&cells, progress)?.into(),
        };
        Ok(Self { cells, index })
    }

    pub fn locator(&self) -> Locator<'_> {
        Locator::new(&self.cells, &self.index)
    }
}
