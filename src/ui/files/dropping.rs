//! Files that are dropped on the window.

use std::path::PathBuf;

use super::opening::{self, Intent};
use crate::ui::hit::hit;
use crate::ui::session::Session;

/// X11 and Windows tell where the pointer is only once a drop is over. This is how long that may take.
const POINTER_SECONDS: f64 = 0.2;

/// Files that wait to learn what they were dropped on.
#[derive(Default)]
pub struct Dropped {
    paths: Vec<PathBuf>,
    time: f64,
}

impl Dropped {
    #[cfg(feature = "internals")]
    pub fn is_busy(&self) -> bool {
        !self.paths.is_empty()
    }

    pub fn advance(&mut self, session: &mut Session) {
        let (now, pointer) = session.egui.input(|input| (input.time, input.pointer.hover_pos()));
        if self.paths.is_empty() {
            self.time = now;
        }
        session
            .egui
            .input(|input| self.paths.extend(input.raw.dropped_files.iter().map(|file| file.path().to_owned())));
        if self.paths.is_empty() {
            return;
        }
        let under = match pointer {
            Some(pointer) if session.viewport_rect.contains(pointer) => hit(session, pointer),
            _ => (pointer.is_some() || now > self.time + POINTER_SECONDS).then_some(None),
        };
        if let Some(hit) = under {
            let selection = session.selection.clone();
            let target = hit.filter(|hit| Some(hit.object) != selection.as_ref().map(|it| it.object));
            let intent = Intent::Drop(target.map(|hit| hit.object.into()).or(selection));
            opening::open(session, std::mem::take(&mut self.paths), intent);
        }
        session.egui.request_repaint();
    }
}
