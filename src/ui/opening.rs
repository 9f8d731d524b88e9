//! From files that the user names, picks or drops to the scene.

use std::path::{Path, PathBuf};

use super::document::{Document, name_of};
use super::navigation::Framing;
use super::status::Task;
use super::{App, FileChoice, Selection};
use crate::assets;
use crate::formats::{self, images};
use crate::scene::{self, Assignment, Object};
use crate::workspace::{self, Opened, Workspace};

const MAX_RECENT: usize = 10;
/// X11 and Windows tell where the pointer is only once a drop is over. This is how long that may take.
const POINTER_SECONDS: f64 = 0.2;

/// What becomes of files once they are read.
#[derive(Clone)]
pub enum Intent {
    /// They are the command line's.
    Launch(Vec<Assignment>),
    Replace,
    /// They replace the scene, except that a picture goes onto the selection.
    Open,
    Add,
    /// They replace a scene that is only being looked at, and join any other. A picture goes onto the object given.
    Drop(Option<Selection>),
    Dress(Selection),
}

/// Files that wait to learn what they were dropped on.
pub struct Dropped {
    paths: Vec<PathBuf>,
    time: f64,
}

pub fn model_extensions() -> Vec<&'static str> {
    formats::model_formats().flat_map(|format| format.extensions).copied().collect()
}

/// Starts reading `paths`. The scene changes only if all of them can be used.
pub fn read(workspace: &Workspace, paths: Vec<PathBuf>, intent: Intent) -> Task {
    let file_cache = workspace.file_cache().clone();
    let is_replaceable = matches!(intent, Intent::Launch(_) | Intent::Replace);
    let read = move |progress: &_| {
        let mut opened = Opened::read(&paths, &file_cache, progress)?;
        opened.read_ahead(&file_cache);
        Ok((opened, paths.iter().map(|path| workspace::locate(path)).collect::<Result<Vec<_>, _>>()?))
    };
    let mut task = Task::start(workspace.waker(), read, |app, (opened, paths)| app.take_up(opened, paths, intent));
    task.is_replaceable = is_replaceable;
    task
}

impl App {
    pub(super) fn open(&mut self, paths: Vec<PathBuf>, intent: Intent) {
        let task = read(&self.session.workspace, paths, intent);
        self.tasks.retain(|earlier| !(earlier.is_replaceable && task.is_replaceable));
        self.tasks.push(task);
    }

    pub(super) fn ask_to_open(&mut self, title: &str, intent: Intent) {
        let (models, scenes) = (model_extensions(), [scene::EXTENSION]);
        let choice = FileChoice { allows_several: true, ..FileChoice::open(title) }
            .filter("All that Drape reads", &[&models, images::EXTENSIONS, &scenes].concat())
            .filter("Models and results", &models)
            .filter("Pictures", images::EXTENSIONS)
            .filter("Scenes", &scenes);
        self.choose(choice, |app, paths| app.open(paths, intent));
    }

    pub(super) fn ask_for_picture(&mut self) {
        if let Some(selection) = self.session.selection.clone() {
            let choice = FileChoice::open("Open a picture").filter("Pictures", images::EXTENSIONS);
            self.choose(choice, |app, paths| app.open(paths, Intent::Dress(selection)));
        }
    }

    pub(super) fn take_dropped_files(&mut self) {
        let (now, pointer) = self.egui.input(|input| (input.time, input.pointer.hover_pos()));
        for path in
            self.egui.input(|it| it.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect::<Vec<_>>())
        {
            self.dropped.get_or_insert(Dropped { paths: Vec::new(), time: now }).paths.push(path);
        }
        let Some(dropped) = self.dropped.take() else { return };
        let under = match pointer {
            Some(pointer) if self.canvas.rect.contains(pointer) => self.canvas.hit(&self.session, pointer),
            _ => (pointer.is_some() || now > dropped.time + POINTER_SECONDS).then_some(None),
        };
        match under {
            Some(hit) => {
                let selection = self.session.selection.clone();
                let target = hit.filter(|hit| Some(hit.object) != selection.as_ref().map(|it| it.object));
                self.open(dropped.paths, Intent::Drop(target.map(|hit| hit.object.into()).or(selection)));
            }
            None => self.dropped = Some(dropped),
        }
        self.egui.request_repaint();
    }

    fn take_up(&mut self, opened: Opened, paths: Vec<PathBuf>, intent: Intent) {
        let document = &self.session.document;
        // In a flat view the plane has its picture's proportions, so another picture needs a new one.
        let is_viewing_picture = document.is_untouched() && document.scene.camera.flat;
        let wearer = |target: Option<Selection>| {
            let has_surface =
                |it: &Selection| document.scene.object(it.object).is_some_and(|object| !object.is_group());
            target.filter(|target| opened.is_pictures_only() && paths.len() == 1 && has_surface(target))
        };
        let wearer = match &intent {
            Intent::Dress(target) => wearer(Some(target.clone())),
            Intent::Open if !is_viewing_picture => wearer(self.session.selection.clone()),
            Intent::Drop(target) if !is_viewing_picture => wearer(target.clone()),
            _ => None,
        };
        match (intent, wearer) {
            (_, Some(wearer)) => self.dress(wearer, &paths[0], opened),
            (Intent::Dress(_), None) => {
                self.context().report_error(format!("{}: this is not a picture", paths[0].display()));
            }
            (Intent::Add, _) => self.add(opened, &paths),
            (Intent::Drop(_), _) if opened.scene.is_none() && !document.is_untouched() => self.add(opened, &paths),
            (intent, _) => {
                let (also_opened, also_paths) = (opened.clone(), paths.clone());
                let add = Box::new(move |app: &mut App| app.add(also_opened, &also_paths));
                let assignments = if let Intent::Launch(assignments) = intent { assignments } else { Vec::new() };
                let other = opened.scene.is_none().then_some(("Add to it", add as _));
                self.unless_unsaved(other, move |app| app.replace(opened, &paths, &assignments));
            }
        }
    }

    fn dress(&mut self, wearer: Selection, picture: &Path, opened: Opened) {
        let Some(object) = self.session.document.scene.object_mut(wearer.object) else { return };
        let notice = format!("Put {} on {}", name_of(picture), wearer.part.clone().unwrap_or_else(|| object.label()));
        match &wearer.part {
            Some(name) => object.edit_part(name, |part| {
                (part.texture.file, part.texture.enabled) = (Some(picture.to_owned()), Some(true));
            }),
            None => object.set_picture(picture.to_owned()),
        }
        self.session.selection = Some(wearer);
        self.context().notify(notice);
        self.took_up(opened, &[picture.to_owned()]);
    }

    /// A scene file's objects come as one group.
    fn add(&mut self, opened: Opened, paths: &[PathBuf]) {
        let scene = &mut self.session.document.scene;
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
        self.session.selection = opened.add_to(scene, None).or(group_id).map(Into::into);
        self.navigation.once_loaded(Framing::Fit);
        self.took_up(opened, paths);
    }

    fn replace(&mut self, opened: Opened, paths: &[PathBuf], assignments: &[Assignment]) {
        let (mut scene, added) = opened.new_scene();
        let scene_file = opened.scene.as_ref().map(|(path, _)| path.clone());
        let assigned = scene.assign(assignments, scene_file.as_deref().and_then(Path::parent));
        let mut document = Document::new(scene);
        document.origin = scene_file.clone().or(paths.first().cloned());
        document.home = scene_file.filter(|path| assets::name_of(path).is_none());
        self.took_up(opened, paths);
        let is_example = document.is_example();
        self.replace_document(document);
        if added.is_some() {
            self.session.selection = self.session.document.scene.objects.last().map(|object| object.id().into());
        }
        if is_example && assignments.is_empty() {
            self.navigation.once_loaded(Framing::Example);
        }
        if let Err(message) = assigned {
            self.context().report_error(format!("--set {message}"));
        }
    }

    /// Selects the new scene's surface, if it has just one.
    pub(super) fn replace_document(&mut self, document: Document) {
        let surfaces: Vec<_> =
            scene::walk(&document.scene.objects).filter(|it| !it.is_group()).map(Object::id).collect();
        self.session.selection = (surfaces.len() == 1).then(|| surfaces[0].into());
        if document.scene.texture_view.visible && !self.session.open_panes.contains(super::texture_view::PANE.name) {
            self.toggle_pane(super::texture_view::PANE.name);
        }
        self.session.document = Document { serial: self.session.document.serial + 1, ..document };
        (self.navigation, self.outliner, self.clock) = Default::default();
        self.browsed = None;
        self.withdraw_reload_offer();
        self.session.restage();
    }

    fn took_up(&mut self, opened: Opened, paths: &[PathBuf]) {
        self.session.workspace.keep(opened);
        self.messages.clear_errors();
        paths.iter().rev().for_each(|path| self.remember(path));
    }

    /// Puts `path` first among the recent files.
    pub(super) fn remember(&mut self, path: &Path) {
        if assets::name_of(path).is_none() && path.to_str().is_some() {
            let recent = &mut self.preferences.recent;
            recent.retain(|other| other != path);
            recent.insert(0, path.to_owned());
            recent.truncate(MAX_RECENT);
        }
    }
}
