//! Finding a row by its words.
//!
//! There is no table of settings to keep up: a survey lays the panels out unseen, and each row reports itself.

use std::time::Duration;

use egui::{Align, Id, RawInput, Rect, Ui, vec2};

/// How long a row stays marked once it has been found.
const MARK_SECONDS: f64 = 1.5;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Found {
    /// The headings that it is under, outermost first.
    pub sections: Vec<String>,
    pub name: String,
    /// Its tooltip and its choices.
    pub words: String,
    pub control: Control,
}

/// What a row holds, as far as that can make other rows come and go.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Control {
    #[default]
    Other,
    /// A figure that is only read.
    Fact,
    Button,
    Checkbox(bool),
    Choice {
        labels: Vec<String>,
        selected: Option<usize>,
    },
}

impl Found {
    /// Whether the two are the same row, whatever it holds.
    pub fn is(&self, other: &Self) -> bool {
        (&self.name, &self.sections) == (&other.name, &other.sections)
    }
}

impl Control {
    /// How many states a survey can put it in. A button's are left alone and clicked.
    pub fn states(&self) -> usize {
        match self {
            Self::Other | Self::Fact => 0,
            Self::Button | Self::Checkbox(_) => 2,
            Self::Choice { labels, .. } => labels.len(),
        }
    }
}

#[derive(Clone, Default)]
struct Finder {
    /// The rows so far, during a survey.
    survey: Option<Vec<Found>>,
    /// The row that the survey is to put in a state.
    edit: Option<(Found, usize)>,
    /// The name of the row that was reported last.
    last: String,
    sections: Vec<String>,
    sought: Option<Sought>,
}

#[derive(Clone)]
struct Sought {
    row: Found,
    until: f64,
    /// A panel that has just come to the front, or a section that has just unfolded, needs a frame to learn its size.
    scrolls_left: u8,
    /// The state to put it in.
    choice: Option<usize>,
    /// It is the row that was reported last.
    is_here: bool,
}

fn with<R>(egui: &egui::Context, change: impl FnOnce(&mut Finder) -> R) -> R {
    egui.data_mut(|data| change(data.get_temp_mut_or_default(Id::unique("row finder"))))
}

/// Runs layouts where they can be neither seen nor touched.
#[derive(Default)]
pub struct Survey(egui::Context);

impl Survey {
    /// The rows that `show` lays out with every section unfolded. With an `edit`, that row takes that state as if
    /// the user had chosen it.
    pub fn rows(&self, edit: Option<(Found, usize)>, mut show: impl FnMut(&mut Ui)) -> Vec<Found> {
        let screen_rect = Some(Rect::from_min_size(egui::Pos2::ZERO, vec2(320.0, 800.0)));
        let mut output = self.0.run_ui(RawInput { screen_rect, ..RawInput::default() }, |ui| {
            with(ui.ctx(), |finder| (finder.survey, finder.edit) = (Some(Vec::new()), edit.clone()));
            ui.set_invisible();
            show(ui);
        });
        output.textures_delta.clear();
        with(&self.0, |finder| finder.survey.take()).unwrap_or_default()
    }
}

/// Unfolds the row's sections, scrolls to it and marks it, when it is next laid out. It then takes the `choice`.
pub fn seek(egui: &egui::Context, row: Found, choice: Option<usize>) {
    let until = egui.time() + MARK_SECONDS;
    with(egui, |finder| finder.sought = Some(Sought { row, until, scrolls_left: 3, choice, is_here: false }));
}

/// Begins a section, and says whether it has to be open.
pub(super) fn enter(ui: &Ui, title: &str) -> bool {
    let now = ui.ctx().time();
    with(ui.ctx(), |finder| {
        finder.sections.push(title.to_owned());
        finder.sought.take_if(|sought| sought.until < now);
        let is_sought = |it: &Sought| it.scrolls_left > 0 && it.row.sections.starts_with(&finder.sections);
        finder.survey.is_some() || finder.sought.as_ref().is_some_and(is_sought)
    })
}

pub(super) fn leave(ui: &Ui) {
    with(ui.ctx(), |finder| finder.sections.pop());
}

/// Reports a row or a button that is about to be drawn in `rect`.
pub(super) fn report(ui: &Ui, name: &str, tip: &str, rect: Rect) {
    let now = ui.ctx().time();
    let marked = with(ui.ctx(), |finder| {
        let Finder { survey, sections, sought, last, .. } = finder;
        name.clone_into(last);
        if let Some(rows) = survey {
            let (name, words) = (name.to_owned(), tip.to_owned());
            rows.push(Found { sections: sections.clone(), name, words, control: Control::Other });
        }
        let sought = sought.as_mut()?;
        sought.is_here = sought.row.name == name && sought.row.sections == *sections && now < sought.until;
        if !sought.is_here {
            return None;
        }
        sought.scrolls_left = sought.scrolls_left.saturating_sub(1);
        Some((sought.scrolls_left > 0, sought.until - now))
    });
    if let Some((scrolls, seconds_left)) = marked {
        if scrolls {
            ui.scroll_to_rect(rect, Some(Align::Center));
        }
        ui.painter().rect_filled(rect.expand(2.0), 4.0, ui.visuals().hyperlink_color.gamma_multiply(0.25));
        ui.ctx().request_repaint_after(Duration::from_secs_f64(if scrolls { 0.0 } else { seconds_left }));
    }
}

/// [`report`] for a control that may or may not lie in a row of the same name.
pub(super) fn report_unless_done(ui: &Ui, name: &str, tip: &str, rect: Rect) {
    if with(ui.ctx(), |finder| finder.last != name) {
        report(ui, name, tip, rect);
    }
}

/// Reports the control of the row that was reported last, and gives the choice that the palette makes in it, if any.
pub(super) fn report_control(ui: &Ui, control: impl FnOnce() -> Control) -> Option<usize> {
    with(ui.ctx(), |finder| {
        let Some(rows) = &mut finder.survey else {
            // A dialog's first pass only measures it.
            let sought = finder.sought.as_mut().filter(|it| it.is_here && !ui.is_sizing_pass())?;
            return sought.choice.take().filter(|&choice| choice < control().states());
        };
        let row = rows.last_mut()?;
        let control = control();
        if let Control::Choice { labels, .. } = &control {
            row.words.extend(labels.iter().flat_map(|label| [" ", label.as_str()]));
        }
        row.control = control;
        let count = row.control.states();
        finder.edit.take_if(|(edited, state)| edited.is(row) && *state < count).map(|(_, state)| state)
    })
}

pub(super) fn report_choices(ui: &Ui, labels: &[impl AsRef<str>], selected: Option<usize>) -> Option<usize> {
    report_control(ui, || Control::Choice {
        labels: labels.iter().map(|it| it.as_ref().to_owned()).collect(),
        selected,
    })
}
