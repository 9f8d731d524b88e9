//! One object's latest data, and the job that is building its next.

use super::request::Request;
use super::{Content, Library, Problem};
use crate::base::{Handle, Job, Patience};

/// At most one job runs for a slot, so dragging a slider builds as many states as there is time for, and the last.
#[derive(Default)]
pub(super) struct Slot {
    /// The last that was built without fault. It stays while a newer one is built, and if that fails.
    pub content: Option<Handle<Content>>,
    pub failure: Option<(Request, Problem)>,
    running: Option<(Request, Job<Handle<Content>>)>,
}

impl Slot {
    pub fn fork(&self) -> Self {
        Self { content: self.content.clone(), ..Self::default() }
    }

    /// Moves toward `request`, and says whether it got there within `patience`.
    pub fn settle(&mut self, request: &Request, library: &Library, patience: Patience) -> bool {
        // A job for another file is of no more use, and may take long.
        self.running.take_if(|(running, _)| running.source.file != request.source.file);
        loop {
            if let Some((running, job)) = &self.running {
                match job.result(patience) {
                    None => return false,
                    Some(Ok(content)) => self.content = Some(content.clone()),
                    Some(Err(message)) => {
                        let source = &running.source;
                        let files = source.file.iter().chain(source.columns.iter().map(|column| &column.file));
                        self.failure =
                            Some((running.clone(), Problem::error(message.clone(), files.map(|file| file.as_path()))));
                    }
                }
                self.running = None;
            }
            self.failure.take_if(|(failed, _)| failed != request);
            if self.failure.is_some() || self.content.as_ref().is_some_and(|content| content.request == *request) {
                return true;
            }
            let (wanted, previous, shared) = (request.clone(), self.content.clone(), library.clone());
            let build =
                move |progress: &_| Content::build(wanted, previous.as_deref(), &shared, progress).map(Handle::new);
            self.running = Some((request.clone(), Job::start(library.waker.clone(), build)));
        }
    }
}
