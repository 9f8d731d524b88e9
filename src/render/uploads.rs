//! GPU copies of immutable data.

use std::any::Any;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use crate::base::Result;

/// Each copy is made once, and lives until its data is dropped.
pub struct Uploads<T>(FxHashMap<usize, (Weak<dyn Any + Send + Sync>, Arc<T>)>);

impl<T> Default for Uploads<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T> Uploads<T> {
    pub fn get<D: Any + Send + Sync>(&mut self, data: &Arc<D>, upload: impl FnOnce(&D) -> Result<T>) -> Result<Arc<T>> {
        // The weak reference keeps the address from being given to other data.
        Ok(match self.0.entry(Arc::as_ptr(data).addr()) {
            Entry::Occupied(known) => known.get().1.clone(),
            Entry::Vacant(new) => new.insert((Arc::<D>::downgrade(data), Arc::new(upload(data)?))).1.clone(),
        })
    }

    pub fn contains<D>(&self, data: &Arc<D>) -> bool {
        self.0.contains_key(&Arc::as_ptr(data).addr())
    }

    /// Frees the copies of data that is gone.
    pub fn sweep(&mut self) {
        self.0.retain(|_, (data, _)| data.strong_count() > 0);
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }
}
