//! Keeping a copy of unsaved work, and offering it after a crash.

use std::cell::Cell;
use std::path::PathBuf;
use std::rc::Rc;

use super::saving::unless_unsaved;
use crate::scene::Scene;
use crate::ui::document::{Document, name_of};
use crate::ui::messages::{Card, Topic};
use crate::ui::session::Session;
use crate::ui::tasks::TaskKind;
use crate::workspace::{Orphan, Recovery, Unsaved};

pub struct Autosave {
    recovery: Recovery,
    /// What the copy holds.
    kept: Option<Scene>,
    has_warned: bool,
    /// Work that was just recovered. Its old copy goes once there is a new one.
    recovered: Rc<Cell<Option<Orphan>>>,
}

impl Autosave {
    /// Also offers whatever a window that was killed left in `folder`.
    pub fn start(session: &mut Session, folder: PathBuf) -> Self {
        let autosave =
            Self { recovery: Recovery::new(folder.clone()), kept: None, has_warned: false, recovered: Rc::default() };
        let recovered = autosave.recovered.clone();
        session.start_task(
            TaskKind::Other,
            move |_| Ok(Orphan::find(&folder)),
            move |session, orphans| {
                orphans.into_iter().for_each(|orphan| offer(session, orphan, recovered.clone()));
            },
        );
        autosave
    }

    /// Brings the copy up to date.
    pub fn update(&mut self, session: &mut Session) {
        let document = &session.document;
        let unsaved = Some(&document.scene).filter(|_| document.has_unsaved_changes() && !session.is_quitting);
        let either = self.kept.is_some() || unsaved.is_some();
        if self.kept.as_ref().zip(unsaved).map_or(either, |(old, new)| !old.is_same_work(new)) {
            self.kept = unsaved.cloned();
            let (home, origin) = (document.home.clone(), document.origin.clone());
            self.recovery.keep(unsaved.map(|scene| Unsaved { scene: scene.clone(), home, origin }));
        }
        self.recovered.take().into_iter().for_each(Orphan::discard);
        if let Some(error) = self.recovery.failure().filter(|_| !self.has_warned) {
            self.has_warned = true;
            session.context().notify(format!("Could not keep a copy of your changes in case of a crash: {error}"));
        }
    }
}

fn offer(session: &mut Session, orphan: Orphan, recovered: Rc<Cell<Option<Orphan>>>) {
    let Unsaved { scene, home, origin } = &orphan.unsaved;
    let name = home.as_deref().or(origin.as_deref()).map(name_of);
    let text = format!("Drape closed before your changes to {} were saved.", name.as_deref().unwrap_or("a scene"));
    let (scene, home, origin) = (scene.clone(), home.clone(), origin.clone());
    // Either button may be the one that needs it.
    let orphan = Rc::new(Cell::new(Some(orphan)));
    let unwanted = orphan.clone();
    let recover = move |session: &mut Session| {
        session.replace_document(Document { home, origin, saved: None, ..Document::new(scene) });
        recovered.set(orphan.take());
    };
    session.messages.offer(Card {
        topic: Topic::Recovery,
        text,
        buttons: vec![
            ("Recover", Box::new(|session| unless_unsaved(session, None, recover))),
            ("Discard", Box::new(move |_| unwanted.take().into_iter().for_each(Orphan::discard))),
        ],
    });
}
