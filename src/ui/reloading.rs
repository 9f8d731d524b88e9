//! Following files as they change on disk, and keeping a copy of unsaved work.

use std::path::PathBuf;
use std::rc::Rc;

use super::App;
use super::document::{Document, name_of};
use super::messages::Card;
use crate::assets;
use crate::base::Result;
use crate::scene::{Object, Scene};
use crate::workspace::{Orphan, Recovery, Unsaved, Watch};

const RELOAD_OFFER: &str = "The scene's file has changed on disk, and you have unsaved changes here.";

pub struct Safety {
    /// Made when there is first a file to watch.
    watch: Option<Result<Watch>>,
    recovery: Option<Recovery>,
    /// What the recovery copy holds.
    kept: Option<Scene>,
    has_warned: bool,
}

impl Safety {
    pub fn new(recovery_folder: Option<PathBuf>) -> Self {
        Self { watch: None, recovery: recovery_folder.map(Recovery::new), kept: None, has_warned: false }
    }
}

impl App {
    pub(super) fn follow_files(&mut self) {
        let mut files = self.session.workspace.files();
        files.extend(self.session.document.home.clone());
        if self.safety.watch.is_none() && files.iter().any(|file| assets::name_of(file).is_none()) {
            let watch = Watch::new(self.session.workspace.waker().clone());
            if let Err(cause) = &watch {
                self.context().notify(format!("Files that change will not be reloaded: {cause}"));
            }
            self.safety.watch = Some(watch);
        }
        if let Some(Ok(watch)) = &mut self.safety.watch {
            watch.follow(files);
        }
    }

    pub(super) fn reload_changed_files(&mut self) {
        let Some(Ok(watch)) = &self.safety.watch else { return };
        for path in watch.changes() {
            if self.session.document.home.as_ref() == Some(&path) {
                let serial = self.session.document.serial;
                self.start_task(move |_| Scene::load(&path), move |app, scene| app.scene_changed(serial, scene));
            } else {
                // A camera that fits the scene would jump to fit the new data.
                if !self.session.stage.main_pane().items.is_empty() {
                    self.session.document.scene.camera = self.session.view().into();
                }
                self.session.workspace.reload(&path);
                self.context().notify(format!("{} changed on disk", name_of(&path)));
            }
        }
    }

    fn scene_changed(&mut self, serial: u64, scene: Scene) {
        let document = &self.session.document;
        if document.serial != serial {
            return;
        }
        self.messages.clear_errors();
        // The window's own saves come back here too.
        if document.saved.as_ref().is_some_and(|saved| saved.is_same_work(&scene)) {
            self.withdraw_reload_offer();
        } else if document.has_unsaved_changes() {
            let reload = Box::new(|app: &mut App| app.adopt(scene));
            let buttons = vec![("Reload it", reload as _), ("Keep my changes", Box::new(|_: &mut App| {}) as _)];
            self.messages.offer(Card { text: RELOAD_OFFER.to_owned(), buttons });
        } else {
            self.adopt(scene);
        }
    }

    pub(super) fn withdraw_reload_offer(&mut self) {
        self.messages.withdraw(RELOAD_OFFER);
    }

    /// Takes the file's version of the scene, as a step that can be undone.
    fn adopt(&mut self, mut scene: Scene) {
        let document = &mut self.session.document;
        inherit_identities(&mut scene.objects, &document.scene.objects);
        document.history.record(&document.scene);
        document.scene.take_work(scene.clone());
        document.saved = Some(scene);
        let notice = format!("Reloaded {}", document.name());
        self.context().notify(notice);
    }

    /// Brings the recovery copy up to date.
    pub(super) fn keep_work_safe(&mut self) {
        let (Safety { recovery: Some(recovery), kept, has_warned, .. }, document) =
            (&mut self.safety, &self.session.document)
        else {
            return;
        };
        let unsaved = Some(&document.scene).filter(|_| document.has_unsaved_changes() && !self.is_quitting);
        if kept.as_ref().zip(unsaved).map_or(kept.is_some() || unsaved.is_some(), |(old, new)| !old.is_same_work(new)) {
            *kept = unsaved.cloned();
            let (home, origin) = (document.home.clone(), document.origin.clone());
            recovery.keep(unsaved.map(|scene| Unsaved { scene: scene.clone(), home, origin }));
        }
        if let Some(error) = recovery.failure().filter(|_| !*has_warned) {
            *has_warned = true;
            self.context().notify(format!("Could not keep a copy of your changes in case of a crash: {error}"));
        }
    }

    /// Offers whatever a window that was killed left in `folder`.
    pub(super) fn look_for_lost_work(&mut self, folder: PathBuf) {
        self.start_task(
            move |_| Ok(Orphan::find(&folder)),
            |app, orphan| orphan.into_iter().for_each(|orphan| app.offer_recovery(orphan)),
        );
    }

    fn offer_recovery(&mut self, orphan: Orphan) {
        let Unsaved { scene, home, origin } = &orphan.unsaved;
        let name = home.as_deref().or(origin.as_deref()).map(name_of);
        let text = format!("Drape closed before your changes to {} were saved.", name.as_deref().unwrap_or("a scene"));
        let (scene, home, origin) = (scene.clone(), home.clone(), origin.clone());
        // Either button may be the one that needs it.
        let orphan = Rc::new(std::cell::Cell::new(Some(orphan)));
        let discard = move |_: &mut App| orphan.take().into_iter().for_each(Orphan::discard);
        let discard_too = discard.clone();
        let recover = move |app: &mut App| {
            app.replace_document(Document { home, origin, saved: None, ..Document::new(scene) });
            app.keep_work_safe();
            discard_too(app);
        };
        let recover = Box::new(|app: &mut App| app.unless_unsaved(None, recover));
        self.messages.offer(Card { text, buttons: vec![("Recover", recover), ("Discard", Box::new(discard))] });
    }
}

/// Lets objects that are still where they were keep their data and stay selected.
fn inherit_identities(new: &mut [Object], old: &[Object]) {
    for (new, old) in new.iter_mut().zip(old).filter(|(new, old)| new.file == old.file) {
        new.identity = old.identity;
        inherit_identities(&mut new.children, &old.children);
    }
}
