//! The stages of the pipeline. Each is a [`Task`]: a struct that holds its whole input and is its cache key.

pub mod against;
pub mod extracts;
pub mod read;
pub mod select;
pub mod shape;
pub mod steps;
pub mod values;

use std::any::Any;
use std::sync::Arc;

use crate::base::{Error, Handle, Progress, Result, Task};

/// The stages that made one object's content, each with its outcome.
#[derive(Default)]
pub struct StageCache(Vec<Arc<dyn Any + Send + Sync>>);

type Entry<T> = (T, Result<Handle<<T as Task>::Output>>);

/// One pass through the pipeline.
pub struct Runner<'a> {
    earlier: Option<&'a StageCache>,
    used: StageCache,
    pub progress: &'a Progress,
}

impl<'a> Runner<'a> {
    pub fn new(earlier: Option<&'a StageCache>, progress: &'a Progress) -> Self {
        Self { earlier, used: StageCache::default(), progress }
    }

    /// The outcome of `stage`, which is worked out only if neither this pass nor the one before had the same input.
    pub fn run<T: Task>(&mut self, stage: T) -> Result<Handle<T::Output>> {
        self.progress.check()?;
        let mut entries = self.used.0.iter().chain(self.earlier.into_iter().flat_map(|earlier| &earlier.0));
        let known = entries.find(|entry| entry.downcast_ref::<Entry<T>>().is_some_and(|(input, _)| *input == stage));
        let entry: Arc<Entry<T>> = known.and_then(|entry| entry.clone().downcast().ok()).unwrap_or_else(|| {
            let earlier = self.earlier.iter().flat_map(|earlier| &earlier.0);
            let previous = earlier.filter_map(|entry| entry.downcast_ref::<Entry<T>>()?.1.as_ref().ok()).next();
            let outcome = match previous {
                Some(previous) => stage.update(previous, self.progress),
                None => stage.run(self.progress),
            };
            let outcome = outcome.map(Handle::new);
            Arc::new((stage, outcome))
        });
        if matches!(entry.1, Err(Error::Cancelled)) {
            return Err(Error::Cancelled);
        }
        self.used.0.push(entry.clone());
        entry.1.clone()
    }

    /// What this pass used. All else is dropped with the pass before.
    pub fn finish(self) -> StageCache {
        self.used
    }
}
