//! A slow answer that is kept until its question changes.

use std::sync::Arc;

use super::Canvas;
use crate::base::Job;

/// At most one job runs, and the last answer stays meanwhile, so that marks do not flicker during an edit.
pub struct Memo<Q, A> {
    answered: Option<(Q, Option<Arc<A>>)>,
    running: Option<(Q, Job<Arc<A>>)>,
}

impl<Q, A> Default for Memo<Q, A> {
    fn default() -> Self {
        Self { answered: None, running: None }
    }
}

impl<Q: Clone + PartialEq + Send + 'static, A: Send + Sync + 'static> Memo<Q, A> {
    /// The answer to `question` if it comes within the canvas's patience, and otherwise the one before.
    pub fn ask(&mut self, question: Option<Q>, canvas: &Canvas<'_>, work: fn(&Q) -> A) -> Option<Arc<A>> {
        let Some(question) = question else {
            *self = Self::default();
            return None;
        };
        loop {
            if let Some((asked, job)) = &self.running {
                let Some(result) = job.result(canvas.patience) else { break };
                self.answered = Some((asked.clone(), result.clone().ok()));
                self.running = None;
            }
            if self.answered.as_ref().is_some_and(|(asked, _)| *asked == question) {
                break;
            }
            let asked = question.clone();
            let job = Job::start(canvas.workspace.waker().clone(), move |_| Ok(Arc::new(work(&asked))));
            self.running = Some((question.clone(), job));
        }
        self.answered.as_ref()?.1.clone()
    }
}
