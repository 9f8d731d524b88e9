//! The status bar, and the background tasks that it shows.

use std::time::Duration;

use egui::{Label, Popup, ProgressBar, RichText, ScrollArea, Sides, Ui};

use super::context::start_job;
use super::document::name_of;
use super::icons::{self, Icon};
use super::widgets::sentence;
use super::{App, Work};
use crate::base::{Job, Patience, Progress, Result, Waker};
use crate::data::picture::Status;
use crate::scene::ObjectId;
use crate::workspace::Problem;

/// How often a progress bar is drawn again.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

pub type Next = Box<dyn FnOnce(&mut App)>;

/// A job, and what the window does when it succeeds.
pub struct Task {
    /// One without a label is quick, or shows its progress through the library.
    label: Option<String>,
    job: Job<()>,
    then: Next,
    /// It would replace the scene, so a later one of its kind makes it needless.
    pub is_replaceable: bool,
}

impl Task {
    pub fn start<T: Send + 'static>(
        waker: &Waker,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut App, T) + 'static,
    ) -> Self {
        let (job, made) = start_job(waker, work);
        let then = move |app: &mut App| {
            if let Ok(value) = made.try_recv() {
                then(app, value);
            }
        };
        Self { label: None, job, then: Box::new(then), is_replaceable: false }
    }
}

impl From<Work> for Task {
    fn from(Work { label, job, then }: Work) -> Self {
        Self { label: Some(label), job, then: Box::new(|app| then(&mut app.context(), ())), is_replaceable: false }
    }
}

impl App {
    pub(super) fn start_task<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut App, T) + 'static,
    ) {
        self.tasks.push(Task::start(self.session.workspace.waker(), work, then));
    }

    pub(super) fn finish_tasks(&mut self) {
        let finished: Vec<_> = self.tasks.extract_if(.., |task| !task.job.is_running()).collect();
        for task in finished {
            match task.job.result(Patience::none()) {
                Some(Err(crate::base::Error::Cancelled)) => self.context().notify("Cancelled"),
                Some(Err(message)) => self.context().report_error(message),
                _ => (task.then)(self),
            }
        }
    }

    /// The picture of each visible part, with its name.
    fn picture_states(&self) -> impl Iterator<Item = (ObjectId, String, Status)> {
        self.session.stage.main_pane().items.iter().flat_map(|item| {
            item.main.table.slots.iter().filter_map(|slot| {
                let status = Some(slot.picture.as_ref()?.status()).filter(|it| !matches!(it, Status::Ready))?;
                Some((item.id, name_of(slot.source.as_ref()?.name()), status))
            })
        })
    }

    /// All that is going on in the background, by what it is called.
    fn activities(&self) -> Vec<(String, Progress)> {
        let tasks = self.tasks.iter().filter_map(|task| Some((task.label.clone()?, task.job.progress().clone())));
        let reads = self.session.workspace.activities();
        let mut reads: Vec<_> =
            reads.into_iter().map(|it| (format!("Reading {}", name_of(&it.file)), it.progress)).collect();
        reads.sort_by(|a, b| a.0.cmp(&b.0));
        let pictures = self.picture_states().filter_map(|(_, name, status)| match status {
            Status::Preparing(progress) => Some((format!("Preparing {name}"), progress)),
            _ => None,
        });
        tasks.chain(reads).chain(pictures).collect()
    }

    /// Errors first.
    fn problems(&self) -> Vec<(ObjectId, Problem)> {
        let unreadable = self.picture_states().filter_map(|(id, _, status)| match status {
            Status::Failed(fault) => Some((id, Problem::error(fault, []))),
            _ => None,
        });
        let mut problems: Vec<_> = self.session.stage.problems.iter().cloned().chain(unreadable).collect();
        problems.sort_by_key(|(_, problem)| !problem.is_error);
        problems
    }

    pub(super) fn status_bar(&mut self, ui: &mut Ui) {
        let (activities, is_pending) = (self.activities(), self.session.stage.is_pending);
        let (problems, notice) = (self.problems(), self.messages.notice(ui.ctx()).or_else(|| self.canvas.notice()));
        let triangles: usize = self
            .session
            .stage
            .main_pane()
            .items
            .iter()
            .map(|it| it.content.main.surface.model.mesh.triangles.len())
            .sum();
        let right = |ui: &mut Ui| match &activities[..] {
            [] if is_pending => _ = ui.weak("Working…"),
            [] if triangles == 0 => {}
            [] => _ = ui.weak(format!("{} triangles", grouped(triangles))),
            _ => progress(ui, &activities),
        };
        let left = |ui: &mut Ui| match notice {
            Some(text) => _ = ui.add(Label::new(sentence(&text)).truncate()),
            None if problems.is_empty() => {
                let [palette, keys] = [super::Command::Palette, super::Command::Keys].map(|it| it.keys(ui.ctx()));
                ui.weak(format!("{palette} finds a command  ·  {keys} lists the keys"));
            }
            None => self.problem_summary(ui, &problems),
        };
        Sides::new().spacing(16.0).shrink_left().truncate().show(ui, left, right);
    }

    /// The first problem, and a button that lists them all.
    fn problem_summary(&mut self, ui: &mut Ui, problems: &[(ObjectId, Problem)]) {
        let count = if problems.len() == 1 { "1 problem".to_owned() } else { format!("{} problems", problems.len()) };
        Popup::menu(&ui.button(count)).width(560.0).show(|ui| {
            ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                for (id, problem) in problems {
                    ui.horizontal(|ui| self.problem(ui, *id, problem, egui::TextWrapMode::Wrap));
                }
            });
        });
        self.problem(ui, problems[0].0, &problems[0].1, egui::TextWrapMode::Truncate);
    }

    fn problem(&mut self, ui: &mut Ui, object: ObjectId, problem: &Problem, wrap: egui::TextWrapMode) {
        let color = if problem.is_error { ui.visuals().error_fg_color } else { ui.visuals().warn_fg_color };
        if let Some(file) = &problem.missing_file
            && ui.button("Locate…").on_hover_text(format!("Show Drape where {} is now", name_of(file))).clicked()
        {
            self.locate(object, file.clone());
        }
        icons::show(ui, Icon::Warning, color);
        ui.add(Label::new(RichText::new(sentence(&problem.message)).color(color)).wrap_mode(wrap));
    }
}

/// The first activity, laid out from the right.
fn progress(ui: &mut Ui, activities: &[(String, Progress)]) {
    let (label, first) = &activities[0];
    if ui.button("Cancel").on_hover_text(label).clicked() {
        first.cancel();
    }
    // The bar takes this for its track.
    ui.visuals_mut().extreme_bg_color = ui.visuals().widgets.hovered.bg_fill;
    let bar = ProgressBar::new(first.fraction()).desired_width(140.0).desired_height(6.0);
    ui.add(bar.fill(ui.visuals().hyperlink_color)).accessible_name(label);
    ui.label(if activities.len() > 1 { format!("{label} and {} more", activities.len() - 1) } else { label.clone() });
    ui.ctx().request_repaint_after(PROGRESS_INTERVAL);
}

/// `1,234,567`.
pub fn grouped(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}
