//! From files that the user names, picks or drops to the scene.

use std::path::{Path, PathBuf};

use super::saving::unless_unsaved;
use crate::assets;
use crate::formats::{self, Run, images};
use crate::scene::{self, Assignment, Object};
use crate::ui::document::{Document, name_of};
use crate::ui::figure::Earlier;
use crate::ui::messages::{Card, Topic};
use crate::ui::session::{Framing, Session};
use crate::ui::tasks::{Task, TaskKind};
use crate::ui::{FileChoice, Selection};
use crate::workspace::{self, Opened, Workspace};

/// What becomes of files once they are read.
#[derive(Clone)]
pub enum Intent {
    /// They are the command line's.
    Launch(Vec<Assignment>),
    Replace,
    /// It is the next or previous file in the folder, and replaces the scene.
    Browse,
    /// They replace the scene, except that a picture goes onto the selection.
    Open,
    Add,
    /// They replace a scene that is only being looked at, and join any other. A picture goes onto the object given.
    Drop(Option<Selection>),
    /// It is a picture for this object or part.
    Texture(Selection),
}

pub fn model_extensions() -> Vec<&'static str> {
    formats::model_formats().flat_map(|format| format.extensions).copied().collect()
}

/// Starts reading `paths`. The scene changes only if all of them can be used.
pub fn read(workspace: &Workspace, paths: Vec<PathBuf>, intent: Intent) -> Task<Session> {
    let file_cache = workspace.file_cache().clone();
    let is_replacing = matches!(intent, Intent::Launch(_) | Intent::Replace | Intent::Browse);
    // Someone who steps through a folder wants its files one by one.
    let offers_run = matches!(intent, Intent::Launch(_) | Intent::Replace | Intent::Open | Intent::Drop(_));
    let read = move |progress: &_| {
        let mut opened = Opened::read(&paths, &file_cache, progress)?;
        opened.read_ahead(&file_cache);
        let run = if offers_run { opened.rest_of_run() } else { None };
        Ok((opened, run, paths.iter().map(|path| workspace::locate(path)).collect::<Result<Vec<_>, _>>()?))
    };
    let kind = if is_replacing { TaskKind::Replacing } else { TaskKind::Other };
    Task::start(kind, workspace.waker(), read, |session: &mut Session, (opened, run, paths)| {
        let serial = session.document.serial;
        let earlier = matches!(intent, Intent::Drop(_) | Intent::Add).then(|| Earlier::of(session)).flatten();
        take_up(session, opened, paths, intent);
        earlier.into_iter().for_each(|earlier| earlier.offer(session));
        if let Some(run) = run.filter(|_| session.document.serial != serial) {
            offer_run(session, run);
        }
    })
}

fn offer_run(session: &mut Session, run: Run) {
    let text = format!("This is one of {} numbered files, {}.", run.numbers.len(), name_of(&run.pattern));
    let open_all = Box::new(|session: &mut Session| open(session, vec![run.pattern], Intent::Replace));
    session.messages.offer(Card { topic: Topic::Run, text, buttons: vec![("Open them as steps", open_all)] });
}

pub fn open(session: &mut Session, paths: Vec<PathBuf>, intent: Intent) {
    let target = match &intent {
        Intent::Texture(target) => Some(target.clone()),
        Intent::Open => session.selection.clone(),
        Intent::Drop(target) => target.clone(),
        _ => None,
    };
    let open = |session: &mut Session, paths| session.tasks.push(read(&session.workspace, paths, intent));
    match target.filter(|_| !(session.document.scene.camera.flat || session.document.scene.camera.inside)) {
        Some(target) => super::draping::maps(session, target.object, paths, open),
        None => open(session, paths),
    }
}

pub fn ask_to_open(session: &mut Session, title: &str, intent: Intent) {
    let (models, scenes) = (model_extensions(), [scene::EXTENSION]);
    let choice = FileChoice { allows_several: true, ..FileChoice::open(title) }
        .filter("All that Drape reads", &[&models, images::EXTENSIONS, &scenes].concat())
        .filter("Models and results", &models)
        .filter("Pictures", images::EXTENSIONS)
        .filter("Scenes", &scenes);
    session.choose(choice, |session, paths| open(session, paths, intent));
}

pub fn ask_for_picture(session: &mut Session) {
    if let Some(selection) = session.selection.clone() {
        let choice = FileChoice::open("Open a picture").filter("Pictures", images::EXTENSIONS);
        session.choose(choice, |session, paths| open(session, paths, Intent::Texture(selection)));
    }
}

pub fn ask_for_folder(session: &mut Session) {
    let choice = FileChoice { is_folder: true, ..FileChoice::open("Open a case folder") };
    session.choose(choice, |session, paths| open(session, paths, Intent::Replace));
}

fn take_up(session: &mut Session, opened: Opened, paths: Vec<PathBuf>, intent: Intent) {
    let (document, camera) = (&session.document, session.document.scene.camera);
    // An example is not the user's work, and a flat view's plane has the proportions of the picture that it shows.
    let shows_picture_alone = document.is_untouched() && (document.is_example() || camera.flat || camera.inside);
    // In an example of several objects, such as the planets, a drop on one of them is meant for it.
    let is_aimed = document.is_example() && session.shown().items().len() > 1;
    let target = match &intent {
        Intent::Texture(target) => Some(target.clone()),
        Intent::Open if !shows_picture_alone => session.selection.clone(),
        Intent::Drop(target) if !shows_picture_alone || is_aimed => target.clone(),
        _ => None,
    };
    let has_surface = |it: &Selection| document.scene.object(it.object).is_some_and(|object| !object.is_group());
    let target = target.filter(|target| opened.is_pictures_only() && paths.len() == 1 && has_surface(target));
    match (intent, target) {
        (_, Some(target)) => apply_texture(session, target, &paths[0], opened),
        (Intent::Texture(_), None) => {
            session.context().report_error(format!("{}: this is not a picture", paths[0].display()));
        }
        (Intent::Add, _) => add(session, opened, &paths),
        (Intent::Drop(_), _) if opened.scene.is_none() && !document.is_untouched() => add(session, opened, &paths),
        (intent, _) => {
            let (also_opened, also_paths) = (opened.clone(), paths.clone());
            let join = Box::new(move |session: &mut Session| add(session, also_opened, &also_paths));
            let assignments = if let Intent::Launch(assignments) = intent { assignments } else { Vec::new() };
            let other = opened.scene.is_none().then_some(("Add to it", join as _));
            unless_unsaved(session, other, move |session| replace(session, opened, &paths, &assignments));
        }
    }
}

fn apply_texture(session: &mut Session, target: Selection, picture: &Path, opened: Opened) {
    let Some(object) = session.document.scene.object_mut(target.object) else { return };
    let notice = format!("Put {} on {}", name_of(picture), target.part.clone().unwrap_or_else(|| object.label()));
    match &target.part {
        Some(name) => object.edit_part(name, |part| {
            (part.texture.file, part.texture.enabled) = (Some(picture.to_owned()), Some(true));
        }),
        None => object.set_picture(picture.to_owned()),
    }
    session.selection = Some(target);
    session.context().notify(notice);
    keep(session, opened, &[picture.to_owned()]);
}

/// A scene file's objects come as one group.
fn add(session: &mut Session, opened: Opened, paths: &[PathBuf]) {
    let scene = &mut session.document.scene;
    if scene.objects.is_empty() && opened.scene.is_none() {
        let (alone, _) = opened.new_scene();
        (scene.camera, scene.display.axes) = (alone.camera, alone.display.axes);
    }
    scene.camera.flat &= opened.is_pictures_only();
    let group = opened.scene.clone().map(|(path, other)| Object {
        name: Some(name_of(&path)),
        children: other.objects,
        ..Object::default()
    });
    let group_id = group.as_ref().map(Object::id);
    scene.objects.extend(group);
    session.selection = opened.add_to(scene, None).or(group_id).map(Into::into);
    session.framing = Some(Framing::Fit);
    keep(session, opened, paths);
}

fn replace(session: &mut Session, opened: Opened, paths: &[PathBuf], assignments: &[Assignment]) {
    let (mut scene, added) = opened.new_scene();
    let scene_file = opened.scene.as_ref().map(|(path, _)| path.clone());
    let assigned = scene.assign(assignments, scene_file.as_deref().and_then(Path::parent));
    let mut document = Document::new(scene);
    document.assignments = assignments.to_vec();
    document.origin = scene_file.clone().or(paths.first().cloned());
    document.home = scene_file.filter(|path| assets::name_of(path).is_none());
    keep(session, opened, paths);
    let is_example = document.is_example();
    session.replace_document(document);
    if added.is_some() {
        session.selection = session.document.scene.objects.last().map(|object| object.id().into());
    }
    if is_example && assignments.is_empty() {
        session.framing = Some(Framing::Example);
    }
    if let Err(message) = assigned {
        session.context().report_error(format!("--set {message}"));
    }
}

fn keep(session: &mut Session, opened: Opened, paths: &[PathBuf]) {
    session.workspace.keep(opened);
    session.messages.withdraw(Topic::Error);
    paths.iter().rev().for_each(|path| session.preferences.remember(path));
}
