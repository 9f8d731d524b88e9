//! Files that are dropped on the window.

use std::path::PathBuf;

use egui::Pos2;

use super::draping;
use super::opening::{self, Intent};
use crate::assets::EXAMPLES;
use crate::ui::aiming::{Aim, Spot};
use crate::ui::hit::hit;
use crate::ui::session::Session;
use crate::ui::viewport::pixel_of;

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
            let selection = session.shown().edited();
            let target = hit.filter(|hit| Some(hit.object) != selection.as_ref().map(|it| it.object));
            let intent = Intent::Drop(target.map(|hit| hit.object.into()).or(selection));
            let paths = std::mem::take(&mut self.paths);
            match pointer.and_then(|pointer| spot_for_decal(session, pointer)).filter(|_| paths.len() == 1) {
                Some(spot) => draping::maps(session, spot.object, paths, move |session, paths| {
                    stick(session, spot, paths, intent)
                }),
                None => opening::open(session, paths, intent),
            }
        }
        session.egui.request_repaint();
    }
}

/// The point of a model that a picture was dropped on. One that is dropped on the scene that the window opens with, or
/// on another picture that is being looked at, is meant to be looked at too.
fn spot_for_decal(session: &Session, pointer: Pos2) -> Option<Spot> {
    let (document, rect, size) = (&session.document, session.viewport_rect, session.viewport_size);
    let is_welcome = document.is_untouched() && document.origin == Some(EXAMPLES[0].path());
    let aim = Aim { workspace: &session.workspace, stage: &session.stage, size };
    let is_aimed =
        rect.contains(pointer) && !is_welcome && !document.scene.camera.flat && !document.scene.camera.inside;
    is_aimed.then(|| aim.spot(pixel_of(rect, size, pointer), None))?
}

/// Makes a decal of the one file in `paths` if it is a picture, and otherwise opens it with `intent`.
fn stick(session: &mut Session, spot: Spot, paths: Vec<PathBuf>, intent: Intent) {
    let Some(path) = paths.into_iter().next() else { return };
    draping::decal(session, spot, path, move |session, path, is_picture| {
        let part = session.selection.clone().filter(|selection| selection.object == spot.object);
        let intent = if is_picture { Intent::Texture(part.unwrap_or(spot.object.into())) } else { intent };
        opening::open(session, vec![path], intent);
    });
}
