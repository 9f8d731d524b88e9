//! File dialogs and questions.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use egui::{Align, Id, Label, Layout, Modal};

use super::chooser::{Chooser, Outcome};
use super::document::name_of;
use super::tasks::{Next, start_job};
use super::{FileChoice, theme};
use crate::base::{Job, Waker};
use crate::formats;

/// rfd answers as if the user had cancelled when it finds neither a desktop portal nor zenity. Nobody cancels this fast.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

type WithPaths<S> = Box<dyn FnOnce(&mut S, Vec<PathBuf>)>;

/// What follows each answer is done to the state `S`.
pub struct Dialogs<S> {
    uses_system: bool,
    waker: Waker,
    /// Where the user last chose a file.
    pub folder: Option<PathBuf>,
    choosing: Option<Choosing<S>>,
    question: Option<Question<S>>,
}

struct Choosing<S> {
    choice: FileChoice,
    folder: PathBuf,
    backend: Backend,
    then: WithPaths<S>,
}

enum Backend {
    /// Gives `None` if the system has no dialog.
    System(Job<()>, Receiver<Option<Vec<PathBuf>>>),
    BuiltIn(Chooser),
}

/// Asked before something is lost. It can always be cancelled.
pub struct Question<S> {
    pub title: String,
    pub text: String,
    /// The main one first.
    pub answers: Vec<(&'static str, Next<S>)>,
}

impl<S: 'static> Dialogs<S> {
    pub fn new(uses_system: bool, waker: Waker) -> Self {
        Self { uses_system, waker, folder: None, choosing: None, question: None }
    }

    pub fn ask(&mut self, question: Question<S>) {
        self.question = Some(question);
    }

    #[cfg(feature = "internals")]
    pub fn is_busy(&self) -> bool {
        matches!(&self.choosing, Some(Choosing { backend: Backend::BuiltIn(chooser), .. }) if chooser.is_listing())
    }

    pub fn is_choosing(&self) -> bool {
        self.choosing.is_some()
    }

    /// Opens a file dialog in `folder`. Unless the user cancels, `then` follows.
    pub fn choose(&mut self, choice: FileChoice, folder: PathBuf, then: WithPaths<S>) {
        let backend = if self.uses_system {
            let (choice, folder) = (choice.clone(), folder.clone());
            let (job, answer) = start_job(&self.waker, move |_| Ok(ask_system(&choice, &folder)));
            Backend::System(job, answer)
        } else {
            Backend::BuiltIn(Chooser::new(&choice, folder.clone(), self.waker.clone()))
        };
        self.choosing = Some(Choosing { choice, folder, backend, then });
    }

    /// Gives what is to follow, once the user has answered.
    pub fn show(&mut self, egui: &egui::Context) -> Option<Next<S>> {
        self.show_chooser(egui).or_else(|| self.show_question(egui))
    }

    fn show_chooser(&mut self, egui: &egui::Context) -> Option<Next<S>> {
        let mut choosing = self.choosing.take()?;
        let outcome = match &mut choosing.backend {
            Backend::BuiltIn(chooser) => chooser.show(egui, &choosing.choice),
            Backend::System(job, _) if job.is_running() => Outcome::Undecided,
            Backend::System(_, answer) => answer.try_recv().ok().flatten().map_or(Outcome::NoDialog, Outcome::Chose),
        };
        match outcome {
            Outcome::Undecided => self.choosing = Some(choosing),
            Outcome::NoDialog => {
                self.uses_system = false;
                self.choose(choosing.choice, choosing.folder, choosing.then);
                egui.request_repaint();
            }
            Outcome::Chose(paths) => {
                egui.request_repaint();
                return self.take_choice(choosing, paths);
            }
        }
        None
    }

    fn take_choice(&mut self, choosing: Choosing<S>, mut paths: Vec<PathBuf>) -> Option<Next<S>> {
        let (Choosing { choice, backend, then, .. }, path) = (choosing, paths.first_mut()?);
        self.folder = path.parent().map(Path::to_owned);
        let Some(suggestion) = &choice.save_as else { return Some(Box::new(|state| then(state, paths))) };
        let extension = formats::extension(path);
        let is_offered = choice.filters.iter().any(|(_, extensions)| extensions.contains(&extension));
        let needs_extension = extension.is_empty() || !(is_offered || choice.filters.is_empty());
        if needs_extension {
            path.add_extension(formats::extension(suggestion.as_ref()));
        }
        // The system's dialog has already asked about replacing the file that the user named.
        if !path.exists() || (matches!(backend, Backend::System(..)) && !needs_extension) {
            return Some(Box::new(|state| then(state, paths)));
        }
        self.ask(Question {
            title: format!("Replace {}?", name_of(path)),
            text: "A file of that name is already in the folder.".to_owned(),
            answers: vec![("Replace", Box::new(|state| then(state, paths)))],
        });
        None
    }

    fn show_question(&mut self, egui: &egui::Context) -> Option<Next<S>> {
        let question = self.question.take()?;
        let modal = Modal::new(Id::unique("question")).frame(theme::dialog_frame(egui));
        let shown = modal.show(egui, |ui| {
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
        if shown.inner.is_none() && !shown.should_close() {
            self.question = Some(question);
            return None;
        }
        egui.request_repaint();
        Some(question.answers.into_iter().nth(shown.inner?)?.1)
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
        None if choice.is_folder => Vec::from_iter(dialog.pick_folder()),
        None if choice.allows_several => dialog.pick_files().unwrap_or_default(),
        None => Vec::from_iter(dialog.pick_file()),
    };
    (!paths.is_empty() || start.elapsed() > QUICKEST_CANCEL).then_some(paths)
}
