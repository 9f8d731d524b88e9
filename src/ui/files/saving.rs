//! Saving the scene, and asking before work is lost.

use std::path::{Path, PathBuf};

use crate::base::Error;
use crate::scene;
use crate::ui::FileChoice;
use crate::ui::dialogs::Question;
use crate::ui::messages::Topic;
use crate::ui::session::Session;
use crate::ui::tasks::{Next, TaskKind};

/// Does `next` once any unsaved changes are saved or given up. `other` is one more way to answer.
pub fn unless_unsaved(
    session: &mut Session,
    other: Option<(&'static str, Next<Session>)>,
    next: impl FnOnce(&mut Session) + Clone + 'static,
) {
    if !session.document.has_unsaved_changes() {
        return next(session);
    }
    let after_saving = next.clone();
    let save: Next<Session> = Box::new(|session| save(session, after_saving));
    session.dialogs.ask(Question {
        title: format!("Save the changes to {}?", session.document.name()),
        text: "They will be lost if you don't.".to_owned(),
        answers: [("Save", save), ("Don't save", Box::new(next))].into_iter().chain(other).collect(),
    });
}

/// Lets the window close, once the user has said what becomes of unsaved changes and of a running export.
pub fn quit(session: &mut Session) {
    unless_unsaved(session, None, |session| {
        let writing = session.tasks.iter().filter(|task| task.kind == TaskKind::Writing);
        let Some(label) = writing.filter_map(|task| task.label.clone()).next() else {
            return session.is_quitting = true;
        };
        let stop = |session: &mut Session| {
            session.tasks.cancel();
            session.is_quitting = true;
        };
        session.dialogs.ask(Question {
            title: "Quit before the export is done?".to_owned(),
            text: format!("{label} is still under way. If you stop it, none of its files are written."),
            answers: vec![
                ("Finish, then quit", Box::new(|session| session.is_quitting = true)),
                ("Stop it and quit", Box::new(stop)),
            ],
        });
    });
}

/// `next` happens only if the scene is saved.
pub fn save(session: &mut Session, next: impl FnOnce(&mut Session) + 'static) {
    match session.document.home.clone() {
        Some(path) => save_to(session, path, next),
        None => save_as(session, next),
    }
}

pub fn save_as(session: &mut Session, next: impl FnOnce(&mut Session) + 'static) {
    let stem = session.document.opened_from().and_then(Path::file_stem).unwrap_or("scene".as_ref());
    let name = format!("{}.{}", stem.to_string_lossy().replace('*', ""), scene::EXTENSION);
    let choice = FileChoice::save("Save the scene", &name).filter("Scenes", &[scene::EXTENSION]);
    session.choose(choice, |session, paths| save_to(session, scene::resolve(Path::new("."), &paths[0]), next));
}

fn save_to(session: &mut Session, path: PathBuf, next: impl FnOnce(&mut Session) + 'static) {
    let (scene, serial) = (session.document.scene.clone(), session.document.serial);
    let (running, over) = std::sync::mpsc::channel();
    let earlier = session.saving.replace(over);
    let save = move |_: &_| {
        // Saves take turns, so that an older one never lands on a newer.
        _ = earlier.map(|earlier| earlier.recv());
        let outcome = scene.save(&path);
        drop(running);
        let explain = |error| format!("could not save {}: {error}. Nothing on disk was changed.", path.display());
        outcome.map_err(explain).map_err(Error::new)?;
        Ok((scene, path))
    };
    session.start_task(TaskKind::Writing, save, move |session, (scene, path)| {
        session.context().notify(format!("Saved {}", path.display()));
        session.preferences.remember(&path);
        if session.document.serial == serial {
            (session.document.saved, session.document.home) = (Some(scene), Some(path));
            session.document.assignments.clear();
            [Topic::Error, Topic::Reload].into_iter().for_each(|topic| session.messages.withdraw(topic));
            next(session);
        }
    });
}
