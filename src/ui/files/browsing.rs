//! Stepping through the files of a folder.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::opening::{self, Intent, model_extensions};
use crate::base::Result;
use crate::formats::{self, images};
use crate::ui::folder::list_folder;
use crate::ui::session::Session;
use crate::ui::tasks::TaskKind;
use crate::{assets, scene};

/// Longer than a cancelled read takes to stop.
const PAUSE: Duration = Duration::from_millis(150);

/// Adds up presses of Next and Previous, so that however fast they come, one file is read at a time.
#[derive(Default)]
pub struct Browser {
    /// How many files ahead the user wants to be.
    steps: isize,
    /// The time, in seconds, before which no read starts.
    not_before: f64,
}

/// The file whose neighbours Next and Previous open.
pub fn origin(session: &Session) -> Option<&Path> {
    let document = &session.document;
    document.browsed.as_deref().or(document.opened_from()).filter(|path| assets::name_of(path).is_none())
}

impl Browser {
    #[cfg(feature = "internals")]
    pub fn is_busy(&self) -> bool {
        self.steps != 0
    }

    pub fn step(&mut self, steps: isize) {
        self.steps += steps;
    }

    /// Starts on the file that is wanted, once the one that is no longer wanted has stopped.
    pub fn advance(&mut self, session: &mut Session) {
        if self.steps == 0 || session.tasks.find(TaskKind::Browsing).is_some() {
            return;
        }
        let now = session.egui.time();
        if session.tasks.abandon(TaskKind::Replacing) {
            self.not_before = now + PAUSE.as_secs_f64();
        }
        if now < self.not_before {
            return session.egui.request_repaint_after(PAUSE);
        }
        let (steps, Some(from)) = (std::mem::take(&mut self.steps), origin(session).map(Path::to_owned)) else {
            return;
        };
        session.start_task(
            TaskKind::Browsing,
            move |_| neighbour(&from, steps),
            |session, found| match found {
                Some(path) => {
                    session.document.browsed = Some(path.clone()).filter(|_| !session.document.has_unsaved_changes());
                    opening::open(session, vec![path], Intent::Browse);
                }
                None => session.context().notify("The folder has no other file of this sort"),
            },
        );
    }
}

/// The file `steps` on from `from` among those of the same sort, so that a model's textures are passed over.
fn neighbour(from: &Path, steps: isize) -> Result<Option<PathBuf>> {
    let sorts = [images::EXTENSIONS.to_vec(), model_extensions(), vec![scene::EXTENSION]];
    let sort_of = |path: &Path| sorts.iter().position(|sort| sort.contains(&formats::extension(path).as_str()));
    let entries = list_folder(from.parent().unwrap_or(from))?.into_iter().filter(|entry| !entry.is_folder);
    let files: Vec<_> = entries.map(|entry| entry.path).filter(|path| sort_of(path) == sort_of(from)).collect();
    // A file that is no longer there counts as lying between the last and the first.
    let start = files.iter().position(|file| file == from).map_or(-isize::from(steps > 0), |index| index as isize);
    let has_others = files.iter().any(|file| file != from);
    Ok(has_others.then(|| files[(start + steps).rem_euclid(files.len() as isize) as usize].clone()))
}
