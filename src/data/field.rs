//! Values that a file holds over its points or cells.

use std::sync::{Arc, OnceLock};

use glam::DVec3;
use rayon::prelude::*;

use super::Shared;
use crate::base::{Progress, Result, choice};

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

    #[inline]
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
    /// How many numbers a tuple has. Never 0. [`Field::kind`] tells what they mean.
    pub components: usize,
    /// As the file spells them: one for each component, or none.
    pub component_names: Vec<String>,
    pub unit: Option<String>,
    pub values: Storage,
}

/// Where a field's numbers are, one tuple after another.
#[derive(Clone, Debug)]
pub enum Storage {
    Read(Numbers),
    /// Still in the file. Clones share the numbers once they are read.
    Deferred(Arc<Deferred>),
}

type ReadNumbers = dyn Fn(&Progress) -> Result<Numbers> + Send + Sync;

pub struct Deferred {
    read: Box<ReadNumbers>,
    numbers: OnceLock<Numbers>,
}

impl std::fmt::Debug for Deferred {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.numbers.fmt(f)
    }
}

impl Storage {
    /// Numbers that `read` brings when they are first wanted. It must check that there is a tuple for each point, cell
    /// or corner, and name its file in an error.
    pub fn deferred(read: impl Fn(&Progress) -> Result<Numbers> + Send + Sync + 'static) -> Self {
        Self::Deferred(Arc::new(Deferred { read: Box::new(read), numbers: OnceLock::new() }))
    }

    pub fn is_read(&self) -> bool {
        match self {
            Self::Read(_) => true,
            Self::Deferred(deferred) => deferred.numbers.get().is_some(),
        }
    }

    /// The numbers, for making others from them. Deferred ones are not kept, which would hold them twice.
    pub fn fetch(&self, progress: &Progress) -> Result<Numbers> {
        match self {
            Self::Read(numbers) => Ok(numbers.clone()),
            Self::Deferred(deferred) => deferred.numbers.get().cloned().map_or_else(|| (deferred.read)(progress), Ok),
        }
    }
}

impl<T: Into<Numbers>> From<T> for Storage {
    fn from(numbers: T) -> Self {
        Self::Read(numbers.into())
    }
}

impl Field {
    /// A field with no unit and no names for its components.
    pub fn new(name: impl Into<String>, location: Location, components: usize, values: impl Into<Storage>) -> Self {
        Self { name: name.into(), location, components, component_names: Vec::new(), unit: None, values: values.into() }
    }

    /// Its numbers, which are read from the file the first time if they were deferred.
    pub fn read(&self, progress: &Progress) -> Result<Tuples> {
        let values = match &self.values {
            Storage::Read(numbers) => numbers,
            Storage::Deferred(deferred) => match deferred.numbers.get() {
                Some(numbers) => numbers,
                // No lock is held while reading, since a reader's thread may take up other work that wants this field.
                None => {
                    let numbers = (deferred.read)(progress)?;
                    deferred.numbers.get_or_init(|| numbers)
                }
            },
        };
        Ok(Tuples { components: self.components, values: values.clone() })
    }
}

/// A field's numbers in memory. Cloning shares them.
#[derive(Clone, Debug)]
pub struct Tuples {
    pub components: usize,
    pub values: Numbers,
}

impl Tuples {
    pub fn tuple_count(&self) -> usize {
        self.values.len() / self.components
    }

    #[inline]
    pub fn component(&self, tuple: usize, component: usize) -> f64 {
        self.values.get(tuple * self.components + component)
    }

    /// The vector of the components in `parts`, as [`super::TupleKind`] gives them.
    #[inline]
    pub fn vector(&self, tuple: usize, parts: [Option<usize>; 3]) -> DVec3 {
        parts.map(|part| part.map_or(0.0, |component| self.component(tuple, component))).into()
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
