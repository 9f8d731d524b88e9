//! Values that a file holds over its points or cells.

use rayon::prelude::*;

use super::{Shared, choice};

choice! {
    /// What a field has one tuple for.
    pub enum Location {
        #[default]
        Point = "point",
        Cell = "cell",
        /// Each node of each cell (see [`super::Cells::corners`]), as in Gmsh's element-node data.
        Corner = "corner",
    }
}

/// Numbers at the width that the file had, since widening a large f32 field would only cost memory.
#[derive(Clone, Debug)]
pub enum Numbers {
    F32(Shared<f32>),
    F64(Shared<f64>),
}

impl Numbers {
    pub fn len(&self) -> usize {
        match self {
            Self::F32(values) => values.len(),
            Self::F64(values) => values.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, index: usize) -> f64 {
        match self {
            Self::F32(values) => f64::from(values[index]),
            Self::F64(values) => values[index],
        }
    }
}

impl From<Vec<f32>> for Numbers {
    fn from(values: Vec<f32>) -> Self {
        Self::F32(values.into())
    }
}

impl From<Vec<f64>> for Numbers {
    fn from(values: Vec<f64>) -> Self {
        Self::F64(values.into())
    }
}

/// A named array over the whole data set, interior included. A missing value is NaN.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub location: Location,
    /// 1 for scalars, 2 or 3 for vectors, 6 for symmetric tensors (xx yy zz xy yz xz), 9 for full ones. Never 0.
    pub components: usize,
    /// One tuple after another.
    pub values: Numbers,
}

impl Field {
    pub fn tuple_count(&self) -> usize {
        self.values.len() / self.components
    }

    pub fn component(&self, tuple: usize, component: usize) -> f64 {
        self.values.get(tuple * self.components + component)
    }

    /// A scalar's value, or the Euclidean norm of several components.
    pub fn magnitude(&self, tuple: usize) -> f64 {
        match self.components {
            1 => self.values.get(tuple),
            count => (0..count).map(|k| self.component(tuple, k).powi(2)).sum::<f64>().sqrt(),
        }
    }

    /// The least and greatest finite magnitude.
    pub fn range(&self) -> Option<[f64; 2]> {
        finite_range((0..self.tuple_count()).into_par_iter().with_min_len(1 << 14).map(|tuple| self.magnitude(tuple)))
    }
}

/// The least and greatest of the finite values.
pub fn finite_range(values: impl ParallelIterator<Item = f64>) -> Option<[f64; 2]> {
    values.filter(|value| value.is_finite()).map(|value| [value; 2]).reduce_with(range_union)
}

pub fn range_union(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}
