//! The open document with its data, and the work and questions that are pending on it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};

use glam::UVec2;

use super::dialogs::Dialogs;
use super::document::Document;
use super::messages::{Messages, Topic};
use super::preferences::Preferences;
use super::selection::Mode;
use super::shown::Shown;
use super::tasks::{Task, TaskKind, Tasks};
use super::{Context, FileChoice, Request, Selection, registry, texture_view};
use crate::assets;
use crate::base::{Error, Patience, Progress, Result};
use crate::render::LiveView;
use crate::scene::{self, Scene, View};
use crate::workspace::{Stage, Workspace};

/// What commands act on, and what a [`Context`] lends.
pub struct Session {
    pub egui: egui::Context,
    pub document: Document,
    pub selection: Option<Selection>,
    pub mode: Mode,
    pub workspace: Workspace,
    pub stage: Arc<Stage>,
    /// What `stage` was made from.
    staged: Scene,
    /// When, in seconds, the stage was last complete or got new data.
    pub progressed_at: f64,
    /// Where the viewport was in the last frame.
    pub viewport_rect: egui::Rect,
    pub viewport_size: UVec2,
    pub framing: Option<Framing>,
    pub preferences: Preferences,
    pub open_panes: BTreeSet<String>,
    /// Shared with the paint callback.
    pub live: Arc<Mutex<LiveView>>,
    pub requests: Vec<Request>,
    pub tasks: Tasks<Self>,
    pub dialogs: Dialogs<Self>,
    pub messages: Messages<Self>,
    /// Closes when the last save that was started is over.
    pub saving: Option<Receiver<()>>,
    /// The user has answered every question, and the window closes once no file is being written.
    pub is_quitting: bool,
}

/// What the camera does when the data that is on its way has come.
#[derive(Clone, Copy)]
pub enum Framing {
    Fit,
    Example,
}

impl Session {
    pub fn new(
        egui: egui::Context,
        mut workspace: Workspace,
        live: LiveView,
        preferences: Preferences,
        uses_system_dialogs: bool,
    ) -> Self {
        let scene = Scene::default();
        Self {
            egui,
            stage: Arc::new(workspace.stage(&scene, 0.0, Patience::none())),
            document: Document::new(scene.clone()),
            staged: scene,
            progressed_at: 0.0,
            selection: None,
            mode: Mode::default(),
            dialogs: Dialogs::new(uses_system_dialogs, workspace.waker().clone()),
            workspace,
            viewport_rect: egui::Rect::ZERO,
            viewport_size: UVec2::ONE,
            framing: None,
            open_panes: preferences.open_panes.clone(),
            preferences,
            live: Arc::new(Mutex::new(live)),
            requests: Vec::new(),
            tasks: Tasks::default(),
            messages: Messages::default(),
            saving: None,
            is_quitting: false,
        }
    }

    pub fn shown(&self) -> Shown<'_> {
        Shown { scene: &self.document.scene, stage: &self.stage, mode: self.mode, selection: self.selection.as_ref() }
    }

    /// Selects the new scene's surface, if it has just one, or an example's main object.
    pub fn replace_document(&mut self, document: Document) {
        let surfaces: Vec<_> = scene::walk(&document.scene.objects).filter(|object| !object.is_group()).collect();
        let subject = document.opened_from().and_then(assets::Example::at).map(|example| example.subject);
        let is_main =
            |object: &&&scene::Object| surfaces.len() == 1 || subject.is_some_and(|name| object.label() == name);
        self.selection = surfaces.iter().find(is_main).map(|object| object.id().into());
        if document.scene.texture_view.visible && !self.open_panes.contains(texture_view::PANE.name) {
            self.toggle_pane(texture_view::PANE.name);
        }
        self.document = Document { serial: self.document.serial + 1, ..document };
        self.framing = None;
        [Topic::Reload, Topic::Run, Topic::Compare].into_iter().for_each(|topic| self.messages.withdraw(topic));
        self.restage();
    }

    /// Opens or closes a pane. One that opens takes the place of any other that was there.
    pub fn toggle_pane(&mut self, name: &str) {
        let place_of = |name: &str| registry::pane(name).map(|kind| kind.place);
        if !self.open_panes.remove(name) {
            self.open_panes.retain(|other| place_of(other) != place_of(name));
            self.open_panes.insert(name.to_owned());
        }
    }

    /// Does `work` on another thread, and gives its result to `then`. An error is shown to the user instead.
    pub fn start_task<T: Send + 'static>(
        &mut self,
        kind: TaskKind,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut Self, T) + 'static,
    ) {
        self.tasks.push(Task::start(kind, self.workspace.waker(), work, then));
    }

    pub fn finish_tasks(&mut self) {
        for outcome in self.tasks.take_finished() {
            match outcome {
                Ok(next) => next(self),
                Err(Error::Cancelled) => self.context().notify("Cancelled"),
                Err(error) => {
                    // Closing now would hide that a file was not written.
                    self.is_quitting = false;
                    self.context().report_error(error);
                }
            }
        }
    }

    /// Shows a file dialog, and calls `then` unless the user cancels.
    pub fn choose(&mut self, choice: FileChoice, then: impl FnOnce(&mut Self, Vec<PathBuf>) + 'static) {
        if self.dialogs.is_choosing() {
            return self.context().notify("A file dialog is already open");
        }
        let opened = self.document.opened_from().filter(|path| assets::name_of(path).is_none());
        let file = opened.or(self.preferences.recent.first().map(PathBuf::as_path));
        let folders = [self.dialogs.folder.clone(), file.and_then(Path::parent).map(Path::to_owned)];
        let fallbacks = [std::env::current_dir().ok(), dirs::home_dir()];
        let folder = folders.into_iter().chain(fallbacks).flatten().find(|folder| folder.is_dir());
        self.dialogs.choose(choice, folder.unwrap_or_default(), Box::new(then));
    }

    pub fn context(&mut self) -> Context<'_> {
        let Document { scene, home, origin, .. } = &mut self.document;
        Context {
            time: scene.animation.time,
            scene,
            selection: &mut self.selection,
            stage: &self.stage,
            workspace: &self.workspace,
            viewport_size: self.viewport_size,
            opened_from: home.as_deref().or(origin.as_deref()),
            mode: &mut self.mode,
            open_panes: &self.open_panes,
            live: Some(&self.live),
            requests: &mut self.requests,
        }
    }

    /// The view that the scene's camera has now, which the stage's may be a moment behind.
    pub fn view(&self) -> View {
        self.stage.view_through(self.document.scene.camera, self.viewport_size)
    }

    pub fn aspect(&self) -> f64 {
        self.stage.areas(self.viewport_size)[0].aspect()
    }

    /// Joins the scene with whatever data has come.
    pub fn restage(&mut self) {
        let scene = &self.document.scene;
        self.staged.camera = scene.camera;
        let is_edited = *scene != self.staged;
        let patience = if self.stage.is_pending && !is_edited { Patience::none() } else { Patience::brief() };
        let mut stage = self.workspace.stage(scene, scene.animation.time, patience);
        stage.room = self.stage.room;
        // A camera that fitted itself again after each edit would cancel out the moving or scaling of an object.
        let ids =
            |stage: &Stage| stage.panes.iter().flat_map(|pane| &pane.items).map(|item| item.id).collect::<Vec<_>>();
        let was_fitted =
            scene.camera.is_fitted() && scene.camera == self.stage.camera && self.stage.subject.radius > 0.0;
        if was_fitted && stage.subject.bounds != self.stage.subject.bounds && ids(&stage) == ids(&self.stage) {
            stage.camera = self.stage.view(self.viewport_size).into();
            self.document.scene.camera = stage.camera;
        }
        let scene = &self.document.scene;
        let contents =
            |stage: &Stage| stage.main_pane().items.iter().map(|item| item.content.clone()).collect::<Vec<_>>();
        if !(stage.is_pending && self.stage.is_pending) || contents(&stage) != contents(&self.stage) {
            self.progressed_at = self.egui.time();
        }
        if stage != *self.stage {
            self.stage = Arc::new(stage);
        }
        if is_edited {
            self.staged.clone_from(scene);
        }
        self.staged.camera = scene.camera;
        self.drop_stale_selection();
    }

    /// Lets go of what an edit or an undo has taken away.
    pub fn drop_stale_selection(&mut self) {
        let scene = &self.document.scene;
        self.selection = self.selection.take().and_then(|mut selection| {
            let object = scene.object(selection.object)?;
            selection.detail.take_if(|detail| !detail.is_in(object));
            selection.others.retain(|&id| scene.object(id).is_some());
            Some(selection)
        });
    }

    /// Brings the stage up to this frame's edits.
    pub fn catch_up(&mut self) {
        let camera = self.document.scene.camera;
        if self.staged.camera != camera {
            (self.staged.camera, Arc::make_mut(&mut self.stage).camera) = (camera, camera);
        }
        if self.staged != self.document.scene {
            self.restage();
        }
    }
}
