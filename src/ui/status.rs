//! The status bar: notices, problems, progress and counts.

use std::collections::BTreeSet;
use std::time::Duration;

use egui::{Label, Popup, ProgressBar, RichText, ScrollArea, Sides, Ui};

use super::Command;
use super::document::name_of;
use super::files::locating::locate;
use super::icons::{self, Icon};
use super::session::Session;
use super::widgets::{grouped, sentence};
use crate::base::Progress;
use crate::data::Primitive;
use crate::data::picture::Status;
use crate::scene::ObjectId;
use crate::workspace::{Problem, Stage};

/// How often a progress bar is drawn again.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// Work on the stage that takes less than this is not shown.
const BRISK_SECONDS: f64 = 0.4;

/// `of_renderer` is what the renderer has to say about the picture.
pub fn bar(ui: &mut Ui, session: &mut Session, of_renderer: Option<String>) {
    let (activities, is_pending, counts) = (activities(session), session.stage.is_pending, counts(&session.stage));
    // A drag or a swinging mode is always waiting for its next state, which is not worth a flickering bar.
    let is_brisk = is_pending && session.tasks.is_empty() && ui.ctx().time() < session.progressed_at + BRISK_SECONDS;
    let (activities, is_pending) = if is_brisk { (Vec::new(), false) } else { (activities, is_pending) };
    if is_brisk {
        ui.ctx().request_repaint_after(PROGRESS_INTERVAL);
    }
    let (problems, notice) = (problems(session), session.messages.notice(ui.ctx()).or(of_renderer));
    let right = |ui: &mut Ui| {
        if activities.is_empty() {
            ui.weak(if is_pending { "Working…" } else { &counts });
        }
        !activities.is_empty() && progress(ui, &activities)
    };
    let cancelled = cancelled(session);
    let left = |ui: &mut Ui| match notice {
        // The picture contradicts the panels for as long as this lasts, so nothing may hide it.
        _ if !cancelled.is_empty() => {
            if ui.button("Resume").on_hover_text("Does the work that was cancelled").clicked() {
                session.workspace.resume();
                ui.ctx().request_repaint();
            }
            let color = ui.visuals().warn_fg_color;
            icons::show(ui, Icon::Warning, color);
            let text = format!("Cancelled, so the view lacks the last change to {}", cancelled.join(", "));
            ui.add(Label::new(RichText::new(text).color(color)).truncate());
        }
        Some(text) => _ = ui.add(Label::new(sentence(&text)).truncate()),
        None if problems.is_empty() => {
            let [palette, keys] = [Command::Palette, Command::Keys].map(|it| it.keys(ui.ctx()));
            ui.weak(format!("{palette} finds a command or a setting  ·  {keys} lists the keys"));
        }
        None => problem_summary(ui, session, &problems),
    };
    if Sides::new().spacing(16.0).shrink_left().truncate().show(ui, left, right).1 {
        session.context().run(Command::Cancel);
    }
}

/// The names of the visible objects that are out of date because their work was cancelled.
fn cancelled(session: &Session) -> Vec<String> {
    let objects = session.workspace.cancelled().filter_map(|id| session.document.scene.object(id));
    let names: BTreeSet<_> = objects.filter(|object| object.visible).map(|object| object.label()).collect();
    names.into_iter().collect()
}

/// Such as "1,200 triangles  ·  16 segments".
fn counts(stage: &Stage) -> String {
    let kinds = [(Primitive::Triangles, "triangles"), (Primitive::Lines, "segments"), (Primitive::Points, "points")];
    let counted = |(primitive, name)| {
        let drawables = stage.own_items().into_iter().flat_map(|(_, item)| &item.drawables);
        let drawables = drawables.filter(|drawable| drawable.primitive() == primitive);
        let count: usize = drawables.map(|drawable| drawable.primitive_count()).sum();
        (count > 0).then(|| format!("{} {name}", grouped(count)))
    };
    kinds.into_iter().filter_map(counted).collect::<Vec<_>>().join("  ·  ")
}

/// The picture of each visible part, with its name.
fn picture_states(session: &Session) -> impl Iterator<Item = (ObjectId, String, Status)> {
    session.stage.own_items().into_iter().flat_map(|(_, item)| {
        item.main.table.slots.iter().filter_map(|slot| {
            let status = Some(slot.picture.as_ref()?.status()).filter(|it| !matches!(it, Status::Ready))?;
            Some((item.id, name_of(slot.source.as_ref()?.name()), status))
        })
    })
}

/// All that is going on in the background, by what it is called.
pub fn activities(session: &Session) -> Vec<(String, Progress)> {
    let tasks = session.tasks.iter().filter_map(|task| Some((task.label.clone()?, task.job.progress().clone())));
    let reads = session.workspace.activities();
    let mut reads: Vec<_> =
        reads.into_iter().map(|it| (format!("Reading {}", name_of(&it.file)), it.progress)).collect();
    reads.sort_by(|a, b| a.0.cmp(&b.0));
    let pictures = picture_states(session).filter_map(|(_, name, status)| match status {
        Status::Preparing(progress) => Some((format!("Preparing {name}"), progress)),
        _ => None,
    });
    tasks.chain(reads).chain(pictures).collect()
}

/// Errors first.
fn problems(session: &Session) -> Vec<(ObjectId, Problem)> {
    let unreadable = picture_states(session).filter_map(|(id, _, status)| match status {
        Status::Failed(fault) => Some((id, Problem::error(fault, []))),
        _ => None,
    });
    let mut problems: Vec<_> = session.stage.problems.iter().cloned().chain(unreadable).collect();
    problems.sort_by_key(|(_, problem)| !problem.is_error);
    problems
}

/// The first problem, and a button that lists them all.
fn problem_summary(ui: &mut Ui, session: &mut Session, problems: &[(ObjectId, Problem)]) {
    let count = if problems.len() == 1 { "1 problem".to_owned() } else { format!("{} problems", problems.len()) };
    Popup::menu(&ui.button(count)).width(560.0).show(|ui| {
        ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            for (id, problem) in problems {
                ui.horizontal(|ui| problem_row(ui, session, *id, problem, egui::TextWrapMode::Wrap));
            }
        });
    });
    problem_row(ui, session, problems[0].0, &problems[0].1, egui::TextWrapMode::Truncate);
}

fn problem_row(ui: &mut Ui, session: &mut Session, object: ObjectId, problem: &Problem, wrap: egui::TextWrapMode) {
    let color = if problem.is_error { ui.visuals().error_fg_color } else { ui.visuals().warn_fg_color };
    if let Some(file) = &problem.missing_file
        && ui.button("Locate…").on_hover_text(format!("Show Drape where {} is now", name_of(file))).clicked()
    {
        locate(session, object, file.clone());
    }
    icons::show(ui, Icon::Warning, color);
    ui.add(Label::new(RichText::new(sentence(&problem.message)).color(color)).wrap_mode(wrap));
}

/// The first activity, laid out from the right. Says whether Cancel was clicked.
fn progress(ui: &mut Ui, activities: &[(String, Progress)]) -> bool {
    let (label, first) = &activities[0];
    let is_cancelled = ui.button("Cancel").on_hover_text("Stops all the work that is under way").clicked();
    // The bar takes this for its track.
    ui.visuals_mut().extreme_bg_color = ui.visuals().widgets.hovered.bg_fill;
    let bar = ProgressBar::new(first.fraction()).desired_width(140.0).desired_height(6.0);
    ui.add(bar.fill(ui.visuals().hyperlink_color)).accessible_name(label);
    ui.label(if activities.len() > 1 { format!("{label} and {} more", activities.len() - 1) } else { label.clone() });
    ui.ctx().request_repaint_after(PROGRESS_INTERVAL);
    is_cancelled
}
