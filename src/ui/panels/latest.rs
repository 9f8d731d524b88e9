//! A figure that is worked out in the background from something that keeps changing.

use crate::base::{Job, Waker};

/// Runs one job at a time, so that a drag does not pile them up, and keeps the last result meanwhile.
pub struct Latest<K, T> {
    done: Option<(K, Job<T>)>,
    running: Option<(K, Job<T>)>,
}

impl<K, T> Default for Latest<K, T> {
    fn default() -> Self {
        Self { done: None, running: None }
    }
}

impl<K: Clone + PartialEq + Send + 'static, T: Send + Sync + 'static> Latest<K, T> {
    /// The newest result with the key that it is for, which may be an earlier one than `key`.
    pub fn get(&mut self, key: &K, waker: &Waker, work: fn(&K) -> T) -> Option<(&K, &T)> {
        if let Some(finished) = self.running.take_if(|(_, job)| !job.is_running()) {
            self.done = Some(finished);
        }
        if self.running.is_none() && self.done.as_ref().is_none_or(|(done, _)| done != key) {
            let input = key.clone();
            self.running = Some((key.clone(), Job::start(waker.clone(), move |_| Ok(work(&input)))));
        }
        self.last()
    }

    /// The newest result, without asking for another.
    pub fn last(&self) -> Option<(&K, &T)> {
        let (key, job) = self.done.as_ref()?;
        Some((key, job.value()?))
    }
}
