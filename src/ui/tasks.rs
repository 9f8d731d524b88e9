//! Background jobs, each with what the window does when it succeeds.

use std::sync::mpsc;

use crate::base::{Job, Patience, Progress, Result, Waker};

/// What is done later to the state `S`, on the window's thread.
pub type Next<S> = Box<dyn FnOnce(&mut S)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskKind {
    Other,
    /// It reads files that replace the scene, so a later one of its kind makes it needless.
    Replacing,
    /// It looks for the next file in a folder.
    Browsing,
    /// It writes files, so the window does not close while it runs.
    Writing,
}

pub struct Task<S> {
    /// One without a label is quick, or shows its progress through the file cache.
    pub label: Option<String>,
    pub kind: TaskKind,
    pub job: Job<()>,
    pub then: Next<S>,
}

impl<S> Task<S> {
    pub fn start<T: Send + 'static>(
        kind: TaskKind,
        waker: &Waker,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut S, T) + 'static,
    ) -> Self {
        let (job, made) = start_job(waker, work);
        let then = move |state: &mut S| {
            if let Ok(value) = made.try_recv() {
                then(state, value);
            }
        };
        Self { label: None, kind, job, then: Box::new(then) }
    }
}

pub struct Tasks<S>(Vec<Task<S>>);

impl<S> Default for Tasks<S> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<S> Tasks<S> {
    pub fn push(&mut self, task: Task<S>) {
        if task.kind == TaskKind::Replacing {
            self.abandon(TaskKind::Replacing);
        }
        self.0.push(task);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Task<S>> {
        self.0.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn find(&self, kind: TaskKind) -> Option<&Task<S>> {
        self.iter().find(|task| task.kind == kind)
    }

    /// Cancels the tasks of a kind without waiting for them, and says whether there were any.
    pub fn abandon(&mut self, kind: TaskKind) -> bool {
        self.0.extract_if(.., |task| task.kind == kind).count() > 0
    }

    /// Asks every task to stop. Each stays listed until it has, so that one which writes can tidy up.
    pub fn cancel(&self) {
        self.iter().for_each(|task| task.job.progress().cancel());
    }

    /// Removes the tasks that have ended, and gives what is to follow each, or why it failed.
    pub fn take_finished(&mut self) -> Vec<Result<Next<S>>> {
        let outcome = |task: Task<S>| task.job.result(Patience::none()).cloned().unwrap_or(Ok(())).map(|()| task.then);
        self.0.extract_if(.., |task| !task.job.is_running()).map(outcome).collect()
    }
}

/// Starts `work`. Its value comes through the channel, since a [`Job`] only lends what it made.
pub fn start_job<T: Send + 'static>(
    waker: &Waker,
    work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
) -> (Job<()>, mpsc::Receiver<T>) {
    let (sender, value) = mpsc::channel();
    (Job::start(waker.clone(), move |progress| work(progress).map(|made| _ = sender.send(made))), value)
}
