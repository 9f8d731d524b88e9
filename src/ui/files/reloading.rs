//! Following files as they change on disk.

use std::path::{Path, PathBuf};

use crate::assets;
use crate::base::Result;
use crate::scene::{Object, Scene};
use crate::ui::document::name_of;
use crate::ui::messages::{Card, Topic};
use crate::ui::session::Session;
use crate::ui::tasks::TaskKind;
use crate::workspace::{Item, Watch};

#[derive(Default)]
pub struct Reloader {
    /// Made when there is first a file to watch.
    watch: Option<Result<Watch>>,
}

impl Reloader {
    /// Watches the files that the scene now uses.
    pub fn follow(&mut self, session: &mut Session) {
        let mut files = session.workspace.files();
        files.extend(session.document.home.clone());
        if self.watch.is_none() && files.iter().any(|file| assets::name_of(file).is_none()) {
            let watch = Watch::new(session.workspace.waker().clone());
            if let Err(cause) = &watch {
                session.context().notify(format!("Files that change will not be reloaded: {cause}"));
            }
            self.watch = Some(watch);
        }
        if let Some(Ok(watch)) = &mut self.watch {
            watch.follow(files);
        }
    }

    pub fn reload_changes(&self, session: &mut Session) {
        let Some(Ok(watch)) = &self.watch else { return };
        for path in watch.changes() {
            if session.document.home.as_ref() == Some(&path) {
                reload_scene(session, path);
            } else {
                reload_data(session, &path);
            }
        }
    }
}

fn reload_data(session: &mut Session, path: &Path) {
    session.workspace.reload(path);
    // A running solver writes all the time, and the step bar already shows what is new.
    let has_steps_there = |item: &Item| {
        item.content.source.opened.timeline.is_some() && item.content.files.iter().any(|file| path.starts_with(file))
    };
    if !path.is_dir() && !session.shown().any(has_steps_there) {
        session.context().notify(format!("{} changed on disk", name_of(path)));
    }
}

fn reload_scene(session: &mut Session, path: PathBuf) {
    let (serial, assignments) = (session.document.serial, session.document.assignments.clone());
    let load = move |_: &_| {
        let mut scene = Scene::load(&path)?;
        let assigned = scene.assign(&assignments, path.parent());
        Ok((scene, assigned))
    };
    session.start_task(TaskKind::Other, load, move |session, (scene, assigned)| {
        if session.document.serial == serial {
            scene_changed(session, scene);
            assigned.err().into_iter().for_each(|error| session.context().report_error(format!("--set {error}")));
        }
    });
}

fn scene_changed(session: &mut Session, scene: Scene) {
    let document = &session.document;
    session.messages.withdraw(Topic::Error);
    // The window's own saves come back here too.
    if document.saved.as_ref().is_some_and(|saved| saved.is_same_work(&scene) && saved.compare == scene.compare) {
        session.messages.withdraw(Topic::Reload);
    } else if document.has_unsaved_changes() {
        session.messages.offer(Card {
            topic: Topic::Reload,
            text: "The scene's file has changed on disk, and you have unsaved changes here.".to_owned(),
            buttons: vec![
                ("Reload it", Box::new(|session| adopt(session, scene))),
                ("Keep my changes", Box::new(|_| {})),
            ],
        });
    } else {
        adopt(session, scene);
    }
}

/// Takes the file's version of the scene, as a step that can be undone.
fn adopt(session: &mut Session, mut scene: Scene) {
    let document = &mut session.document;
    inherit_identities(&mut scene.objects, &document.scene.objects);
    document.history.record(&document.scene);
    document.scene.take_work(scene.clone());
    document.scene.compare = scene.compare.clone();
    document.saved = Some(scene);
    let notice = format!("Reloaded {}", document.name());
    session.context().notify(notice);
}

/// Lets objects that are still where they were keep their data and stay selected.
fn inherit_identities(new: &mut [Object], old: &[Object]) {
    for (new, old) in new.iter_mut().zip(old).filter(|(new, old)| new.file == old.file) {
        new.identity = old.identity;
        inherit_identities(&mut new.children, &old.children);
    }
}
