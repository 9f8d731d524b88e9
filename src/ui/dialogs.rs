//! File dialogs and questions.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use egui::{Align, Id, Label, Layout, Modal};

use super::chooser::{Chooser, Outcome};
use super::context::start_job;
use super::document::name_of;
use super::status::Next;
use super::{App, FileChoice, theme};
use crate::base::Job;
use crate::{assets, formats};

/// rfd answers as if the user had cancelled when it finds neither a desktop portal nor zenity. Nobody cancels this fast.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

type WithPaths = Box<dyn FnOnce(&mut App, Vec<PathBuf>)>;

pub struct Dialogs {
    uses_system: bool,
    /// Where the user last chose a file.
    folder: Option<PathBuf>,
    choosing: Option<(FileChoice, Backend, WithPaths)>,
    question: Option<Question>,
}

enum Backend {
    /// Gives `None` if the system has no dialog.
    System(Job<()>, Receiver<Option<Vec<PathBuf>>>),
    BuiltIn(Chooser),
}

/// Asked before something is lost. It can always be cancelled.
pub struct Question {
    pub title: String,
    pub text: String,
    /// The main one first.
    pub answers: Vec<(&'static str, Next)>,
}

impl Dialogs {
    pub fn new(uses_system: bool) -> Self {
        Self { uses_system, folder: None, choosing: None, question: None }
    }

    pub fn ask(&mut self, question: Question) {
        self.question = Some(question);
    }

    pub fn is_busy(&self) -> bool {
        matches!(&self.choosing, Some((_, Backend::BuiltIn(chooser), _)) if chooser.is_listing())
    }
}

impl App {
    /// Shows a file dialog, and calls `then` unless the user cancels.
    pub(super) fn choose(&mut self, choice: FileChoice, then: impl FnOnce(&mut App, Vec<PathBuf>) + 'static) {
        if self.dialogs.choosing.is_some() {
            return self.context().notify("A file dialog is already open");
        }
        let (folder, waker) = (self.starting_folder(), self.session.workspace.waker());
        let backend = if self.dialogs.uses_system {
            let choice = choice.clone();
            let (job, answer) = start_job(waker, move |_| Ok(ask_system(&choice, &folder)));
            Backend::System(job, answer)
        } else {
            Backend::BuiltIn(Chooser::new(&choice, folder, waker.clone()))
        };
        self.dialogs.choosing = Some((choice, backend, Box::new(then)));
    }

    fn starting_folder(&self) -> PathBuf {
        let opened = self.session.document.opened_from().filter(|path| assets::name_of(path).is_none());
        let file = opened.or(self.preferences.recent.first().map(PathBuf::as_path));
        let folders = [self.dialogs.folder.clone(), file.and_then(Path::parent).map(Path::to_owned)];
        let fallbacks = [std::env::current_dir().ok(), dirs::home_dir()];
        folders.into_iter().chain(fallbacks).flatten().find(|folder| folder.is_dir()).unwrap_or_default()
    }

    pub(super) fn show_dialogs(&mut self) {
        if let Some((choice, mut backend, then)) = self.dialogs.choosing.take() {
            let outcome = match &mut backend {
                Backend::BuiltIn(chooser) => chooser.show(&self.egui, &choice),
                Backend::System(job, _) if job.is_running() => Outcome::Undecided,
                Backend::System(_, answer) => {
                    answer.try_recv().ok().flatten().map_or(Outcome::NoDialog, Outcome::Chose)
                }
            };
            match outcome {
                Outcome::Undecided => self.dialogs.choosing = Some((choice, backend, then)),
                Outcome::NoDialog => {
                    self.dialogs.uses_system = false;
                    self.choose(choice, then);
                    self.egui.request_repaint();
                }
                Outcome::Chose(paths) => self.take_choice(&choice, paths, matches!(backend, Backend::System(..)), then),
            }
        }
        self.show_question();
    }

    /// The system's dialog has already asked about replacing the file that the user named.
    fn take_choice(&mut self, choice: &FileChoice, mut paths: Vec<PathBuf>, has_asked: bool, then: WithPaths) {
        self.egui.request_repaint();
        let Some(path) = paths.first_mut() else { return };
        self.dialogs.folder = path.parent().map(Path::to_owned);
        let Some(suggestion) = &choice.save_as else { return then(self, paths) };
        let extension = formats::extension(path);
        let is_offered = choice.filters.iter().any(|(_, extensions)| extensions.contains(&extension));
        let needs_extension = extension.is_empty() || !(is_offered || choice.filters.is_empty());
        if needs_extension {
            path.add_extension(formats::extension(suggestion.as_ref()));
        }
        if !path.exists() || (has_asked && !needs_extension) {
            return then(self, paths);
        }
        self.dialogs.ask(Question {
            title: format!("Replace {}?", name_of(path)),
            text: "A file of that name is already in the folder.".to_owned(),
            answers: vec![("Replace", Box::new(|app| then(app, paths)))],
        });
    }

    fn show_question(&mut self) {
        let Some(question) = self.dialogs.question.take() else { return };
        let modal = Modal::new(Id::unique("question")).frame(theme::dialog_frame(&self.egui));
        let shown = modal.show(&self.egui, |ui| {
            ui.set_width(420.0);
            theme::dialog_title(ui, &question.title);
            ui.add(Label::new(&question.text).wrap());
            ui.add_space(14.0);
            let buttons = |ui: &mut egui::Ui| {
                let labels = question.answers.iter().map(|(label, _)| *label).chain(["Cancel"]);
                let buttons: Vec<_> =
                    labels.enumerate().map(|(at, it)| ui.add(theme::dialog_button(it, at == 0))).collect();
                if !buttons.iter().any(egui::Response::has_focus) {
                    buttons[0].request_focus();
                }
                buttons.iter().position(egui::Response::clicked)
            };
            ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), buttons).inner).inner
        });
        match shown.inner {
            None if !shown.should_close() => return self.dialogs.question = Some(question),
            None => {}
            Some(index) => question.answers.into_iter().nth(index).into_iter().for_each(|(_, next)| next(self)),
        }
        self.egui.request_repaint();
    }
}

/// The files that the user chose, or none if they cancelled. `None` where the system has no dialog.
fn ask_system(choice: &FileChoice, folder: &Path) -> Option<Vec<PathBuf>> {
    let mut dialog = rfd::FileDialog::new().set_title(&choice.title).set_directory(folder);
    for (name, extensions) in &choice.filters {
        // The portal and zenity match letter case.
        let spellings: Vec<_> = extensions.iter().flat_map(|it| [it.clone(), it.to_uppercase()]).collect();
        dialog = dialog.add_filter(name, &spellings);
    }
    let start = Instant::now();
    let paths = match &choice.save_as {
        Some(name) => Vec::from_iter(dialog.set_file_name(name).save_file()),
        None if choice.allows_several => dialog.pick_files().unwrap_or_default(),
        None => Vec::from_iter(dialog.pick_file()),
    };
    (!paths.is_empty() || start.elapsed() > QUICKEST_CANCEL).then_some(paths)
}
