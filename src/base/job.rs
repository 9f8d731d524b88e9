//! Work on other threads.

use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, OnceLock};
use std::time::{Duration, Instant};

use crate::base::{Error, Progress, Result};

/// Called, from any thread, when there is something new to show.
pub type Waker = Arc<dyn Fn() + Send + Sync>;

/// How long a caller will wait for a result.
#[derive(Clone, Copy, Debug)]
pub enum Patience {
    Forever,
    Until(Instant),
}

impl Patience {
    pub fn none() -> Self {
        Self::Until(Instant::now())
    }

    /// Long enough for a small edit's data to be built in the frame that made the edit.
    pub fn brief() -> Self {
        Self::Until(Instant::now() + Duration::from_millis(10))
    }
}

/// A result that a thread is working on. Dropping it cancels the work.
pub struct Job<T> {
    outcome: Arc<Outcome<T>>,
    progress: Progress,
}

struct Outcome<T> {
    result: OnceLock<Result<T>>,
    lock: Mutex<()>,
    finished: Condvar,
}

impl<T: Send + Sync + 'static> Job<T> {
    /// Starts `work`, and calls `waker` when it ends. A panic in it becomes an error, so the window lives on.
    pub fn start(waker: Waker, work: impl FnOnce(&Progress) -> Result<T> + Send + 'static) -> Self {
        let outcome = Arc::new(Outcome { result: OnceLock::new(), lock: Mutex::new(()), finished: Condvar::new() });
        let job = Self { outcome: outcome.clone(), progress: Progress::default() };
        let progress = job.progress.clone();
        std::thread::spawn(move || {
            let result = catch_unwind(AssertUnwindSafe(|| work(&progress)));
            let result = result.unwrap_or_else(|_| Err("a fault in Drape stopped the work".into()));
            // A library that was cut off reports that in its own words.
            outcome.result.get_or_init(|| result.or_else(|error| progress.check().and(Err(error))));
            drop(outcome.lock.lock());
            outcome.finished.notify_all();
            waker();
        });
        job
    }
}

impl<T> Job<T> {
    /// The result, if it comes within `patience`.
    pub fn result(&self, patience: Patience) -> Option<&Result<T>> {
        let Outcome { result, lock, finished } = &*self.outcome;
        match patience {
            Patience::Forever => return Some(result.wait()),
            Patience::Until(deadline) if result.get().is_none() => {
                let guard = lock.lock().expect("no panic while locked");
                let timeout = deadline.saturating_duration_since(Instant::now());
                drop(finished.wait_timeout_while(guard, timeout, |()| result.get().is_none()));
            }
            Patience::Until(_) => {}
        }
        result.get()
    }

    pub fn wait(&self) -> Result<&T> {
        self.outcome.result.wait().as_ref().map_err(Error::clone)
    }

    /// [`Job::wait`] from within another job, which stops waiting if its own `progress` is cancelled.
    pub fn wait_unless_cancelled(&self, progress: &Progress) -> Result<&T> {
        loop {
            match self.result(Patience::brief()) {
                Some(result) => return result.as_ref().map_err(Error::clone),
                None => progress.check()?,
            }
        }
    }

    /// The value, if the work has already succeeded.
    pub fn value(&self) -> Option<&T> {
        self.outcome.result.get()?.as_ref().ok()
    }

    pub fn is_running(&self) -> bool {
        self.outcome.result.get().is_none()
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// Shared, immutable data that compares by identity, so that keys which hold it stay cheap.
pub struct Handle<T>(pub Arc<T>);

impl<T> Handle<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Handle<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_is_pending_until_it_ends_and_wakes_its_owner() {
        let ((go, gate), (wake, woken)) = (std::sync::mpsc::channel(), std::sync::mpsc::channel());
        let job = Job::start(Arc::new(move || wake.send(()).unwrap()), move |_| Ok(gate.recv().unwrap()));
        assert_eq!(job.result(Patience::none()), None);
        go.send(7).unwrap();
        woken.recv().unwrap();
        assert_eq!(job.result(Patience::none()), Some(&Ok(7)));
    }

    #[test]
    fn a_panic_is_an_error() {
        assert!(Job::<()>::start(Arc::new(|| {}), |_| panic!("on purpose")).wait().is_err());
    }
}
