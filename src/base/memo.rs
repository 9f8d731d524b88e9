//! A slow result that is worked out in the background, and kept until its input changes.

use super::{Error, Handle, Job, Patience, Progress, Result, Waker};

/// The whole input of a piece of work. It is also the work's cache key, so the work cannot read what its key leaves out.
pub trait Task: Clone + PartialEq + Send + Sync + 'static {
    type Output: Send + Sync + 'static;

    fn run(&self, progress: &Progress) -> Result<Self::Output>;

    /// [`Task::run`] with the last good output at hand, from which to take what is unchanged. It must give the same result.
    fn update(&self, _previous: &Self::Output, progress: &Progress) -> Result<Self::Output> {
        self.run(progress)
    }

    /// Whether work on `running` is cancelled now that this is wanted. Otherwise it finishes first, so that a drag
    /// shows as many states as there is time for.
    fn supersedes(&self, _running: &Self) -> bool {
        false
    }
}

type Pending<T> = Job<Handle<<T as Task>::Output>>;

/// Owns at most one job, and the last good value. Dropping it cancels the job.
///
/// Its tasks are boxed, since they may be large and a scene may have thousands of memos.
pub struct Memo<T: Task> {
    done: Option<(Box<T>, Handle<T::Output>)>,
    failed: Option<(Box<T>, Error)>,
    running: Option<(Box<T>, Pending<T>)>,
}

impl<T: Task> Default for Memo<T> {
    fn default() -> Self {
        Self { done: None, failed: None, running: None }
    }
}

impl<T: Task> Memo<T> {
    /// Another memo that starts with this one's value.
    pub fn fork(&self) -> Self {
        Self { done: self.done.clone(), ..Self::default() }
    }

    /// Moves toward `task`, and says whether it succeeded or failed within `patience`.
    pub fn settle(&mut self, task: &T, waker: &Waker, patience: Patience) -> bool {
        self.running.take_if(|(running, _)| **running != *task && task.supersedes(running));
        loop {
            if let Some((running, job)) = &self.running {
                match job.result(patience) {
                    None => return false,
                    Some(Ok(value)) => self.done = Some((running.clone(), value.clone())),
                    Some(Err(error)) => self.failed = Some((running.clone(), error.clone())),
                }
                self.running = None;
            }
            self.failed.take_if(|(failed, _)| **failed != *task);
            if self.failed.is_some() || self.done.as_ref().is_some_and(|(done, _)| **done == *task) {
                return true;
            }
            let (input, previous) = (task.clone(), self.value().cloned());
            let job = Job::start(waker.clone(), move |progress| {
                previous
                    .map_or_else(|| input.run(progress), |previous| input.update(&previous, progress))
                    .map(Handle::new)
            });
            self.running = Some((Box::new(task.clone()), job));
        }
    }

    /// The value of `task` if it comes within `patience`, and otherwise the last good one.
    pub fn get(&mut self, task: &T, waker: &Waker, patience: Patience) -> Option<&Handle<T::Output>> {
        self.settle(task, waker, patience);
        self.value()
    }

    pub fn value(&self) -> Option<&Handle<T::Output>> {
        self.last().map(|(_, value)| value)
    }

    /// The last good value with the task that it is for, which may be an earlier one.
    pub fn last(&self) -> Option<(&T, &Handle<T::Output>)> {
        self.done.as_ref().map(|(task, value)| (&**task, value))
    }

    /// Why the task that is wanted now has no value.
    pub fn failure(&self) -> Option<(&T, &Error)> {
        self.failed.as_ref().map(|(task, error)| (&**task, error))
    }

    /// Whether it has the value of `task`, or is working on it.
    pub fn is_for(&self, task: &T) -> bool {
        self.running.as_ref().map(|(running, _)| &**running).or(self.done.as_ref().map(|(done, _)| &**done))
            == Some(task)
    }

    /// The work in hand, for showing its progress or cancelling it.
    pub fn running(&self) -> Option<(&T, &Progress)> {
        self.running.as_ref().filter(|(_, job)| job.is_running()).map(|(task, job)| (&**task, job.progress()))
    }
}
