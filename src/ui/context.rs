//! What every panel and tool is given.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use glam::UVec2;

use super::command::Command;
use super::selection::{Mode, Selection};
use super::shown::Shown;
use super::tasks::start_job;
use crate::base::{Job, Progress, Result, lock};
use crate::render::{LiveView, Renderer};
use crate::scene::{Object, ObjectId, Scene};
use crate::workspace::{Item, Stage, Workspace};

/// One frame's access to the window. Edit `scene` freely: undo, the unsaved mark and redrawing follow from it.
pub struct Context<'a> {
    pub scene: &'a mut Scene,
    pub selection: &'a mut Option<Selection>,
    /// The scene as it was at the start of this frame, with its data.
    pub stage: &'a Stage,
    pub workspace: &'a Workspace,
    /// The clock, in seconds. Set `scene.animation.time` to move it.
    pub time: f64,
    /// In physical pixels.
    pub viewport_size: UVec2,
    /// The scene file, or else the file or example that was opened.
    pub opened_from: Option<&'a Path>,
    /// What the left button does in the viewport.
    pub mode: &'a mut Mode,
    pub(super) open_panes: &'a BTreeSet<String>,
    /// `None` where panels are laid out unseen on another thread.
    pub(super) live: Option<&'a Mutex<LiveView>>,
    /// What the window is to do once the widgets are laid out.
    pub requests: &'a mut Vec<Request>,
}

/// Runs on the window's thread, some frames after it was asked for.
pub type Then<T> = Box<dyn FnOnce(&mut Context<'_>, T)>;

pub enum Request {
    Run(Command),
    Notice(Notice),
    Choose(FileChoice, Then<Vec<PathBuf>>),
    Work(Work),
    /// Puts a picture on the clipboard.
    Copy(egui::ColorImage),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub text: String,
    /// An error stays until it is dismissed.
    pub is_error: bool,
}

/// A background job, which the status bar shows with its progress and a Cancel button.
pub struct Work {
    pub label: String,
    pub job: Job<()>,
    /// It writes files, so quitting asks about it.
    pub is_writing: bool,
    /// Called only if the job succeeds.
    pub then: Then<()>,
}

/// What a file dialog asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileChoice {
    pub title: String,
    /// Each kind's name and its extensions, in lower case and without the dot.
    pub filters: Vec<(String, Vec<String>)>,
    /// The name to suggest. With one, the dialog saves; without, it opens.
    pub save_as: Option<String>,
    pub allows_several: bool,
    /// It asks for a folder.
    pub is_folder: bool,
}

impl FileChoice {
    pub fn open(title: &str) -> Self {
        Self { title: title.to_owned(), ..Self::default() }
    }

    /// A name typed without an extension gets the one of `suggested_name`.
    pub fn save(title: &str, suggested_name: &str) -> Self {
        Self { save_as: Some(suggested_name.to_owned()), ..Self::open(title) }
    }

    pub fn filter(mut self, name: &str, extensions: &[&str]) -> Self {
        self.filters.push((name.to_owned(), extensions.iter().map(|&extension| extension.to_owned()).collect()));
        self
    }
}

impl<'a> Context<'a> {
    pub fn shown(&self) -> Shown<'_> {
        Shown { scene: self.scene, stage: self.stage, mode: *self.mode, selection: self.selection.as_ref() }
    }

    /// Changes the object, if there is one.
    pub fn edit(&mut self, id: Option<ObjectId>, change: impl FnOnce(&mut Object)) {
        if let Some(object) = id.and_then(|id| self.scene.object_mut(id)) {
            change(object);
        }
    }

    pub fn selected_id(&self) -> Option<ObjectId> {
        Some(self.selection.as_ref()?.object)
    }

    pub fn selected(&self) -> Option<&Object> {
        self.scene.object(self.selected_id()?)
    }

    /// The selected object with its data, if it is visible and loaded.
    pub fn selected_item(&self) -> Option<&'a Item> {
        self.stage.item(self.selected_id()?)
    }

    /// Whether the [`super::Pane`] of this name is open.
    pub fn is_open(&self, pane: &str) -> bool {
        self.open_panes.contains(pane)
    }

    pub(super) fn live(&self) -> MutexGuard<'a, LiveView> {
        lock(self.live.expect("only what is in sight draws"))
    }

    /// Lends the viewport's renderer, whose last frame is what the viewport shows. To draw another picture, make a
    /// second renderer from its context in here, which puts back the state that the window needs.
    pub fn with_renderer<R>(&self, draw: impl FnOnce(&mut Renderer) -> R) -> R {
        let mut live = self.live();
        let target = live.renderer().gl().target();
        let result = draw(live.renderer());
        live.renderer().gl().restore(target);
        result
    }

    pub fn run(&mut self, command: Command) {
        self.requests.push(Request::Run(command));
    }

    /// Shows `text` in the status bar for a few seconds.
    pub fn notify(&mut self, text: impl Into<String>) {
        self.requests.push(Request::Notice(Notice { text: text.into(), is_error: false }));
    }

    /// Shows `text` until the user dismisses it.
    pub fn report_error(&mut self, text: impl ToString) {
        self.requests.push(Request::Notice(Notice { text: text.to_string(), is_error: true }));
    }

    /// Shows a file dialog, and calls `then` with an absolute path unless the user cancels.
    pub fn choose_file(&mut self, choice: FileChoice, then: impl FnOnce(&mut Context<'_>, PathBuf) + 'static) {
        let with_first = |context: &mut Context<'_>, paths: Vec<PathBuf>| {
            if let Some(path) = paths.into_iter().next() {
                then(context, path);
            }
        };
        self.requests.push(Request::Choose(choice, Box::new(with_first)));
    }

    /// Does `work` on another thread, and gives its result to `then`. An error is shown to the user instead.
    pub fn work<T: Send + 'static>(
        &mut self,
        label: impl Into<String>,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut Context<'_>, T) + 'static,
    ) {
        self.start(label.into(), false, work, then);
    }

    /// [`Context::work`] that writes files. The window asks before it closes on such work.
    pub fn write<T: Send + 'static>(
        &mut self,
        label: impl Into<String>,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut Context<'_>, T) + 'static,
    ) {
        self.start(label.into(), true, work, then);
    }

    fn start<T: Send + 'static>(
        &mut self,
        label: String,
        is_writing: bool,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut Context<'_>, T) + 'static,
    ) {
        let (job, made) = start_job(self.workspace.waker(), work);
        let then = move |context: &mut Context<'_>, ()| {
            if let Ok(value) = made.try_recv() {
                then(context, value);
            }
        };
        self.requests.push(Request::Work(Work { label, job, is_writing, then: Box::new(then) }));
    }
}
