//! The palette, which finds commands and settings.

use egui::{Align2, Button, Id, Key, Modal, Modifiers, RichText, ScrollArea, TextEdit, Ui, vec2};

use super::availability::{is_enabled, need};
use super::session::Session;
use super::settings::{Catalogue, SettingEntry};
use super::widgets::Control;
use super::{Command, menus, registry, theme};
use crate::base::Job;

const ROW_HEIGHT: f32 = 26.0;

#[derive(Default)]
pub struct Palette {
    search: Option<Search>,
    /// Begun when the palette is first opened.
    catalogue: Option<Job<Catalogue>>,
}

/// The palette while it is open.
struct Search {
    query: String,
    /// Among the matches.
    chosen: usize,
    settings: Vec<SettingEntry>,
    /// Whether the settings that do not show now have joined them.
    is_complete: bool,
}

struct Match {
    rank: usize,
    /// Its menu, or its panel and section.
    place: String,
    label: String,
    /// Why it cannot be used now.
    reason: Option<String>,
    target: Target,
}

enum Target {
    Command(Command),
    /// With the choice to make in it.
    Setting(Box<SettingEntry>, Option<usize>),
}

/// Lower is better. Every word of the query has to be in the label, the place or the `more` that is said of it.
fn rank(query: &str, place: &str, label: &str, more: &str) -> Option<usize> {
    let (query, label) = (query.trim().to_lowercase(), label.to_lowercase());
    let with_place = format!("{} {label}", place.to_lowercase());
    let has_words = |text: &str| query.split_whitespace().all(|word| text.contains(word));
    let with_more = format!("{with_place} {}", more.to_lowercase());
    [label.starts_with(&query), has_words(&label), has_words(&with_place), has_words(&with_more)]
        .iter()
        .position(|&is| is)
}

/// The first of the setting's choices that begins with the query.
fn named_choice<'a>(query: &str, setting: &'a SettingEntry) -> Option<(usize, &'a String)> {
    let (Control::Choice { labels, .. }, query) = (&setting.row.control, query.trim().to_lowercase()) else {
        return None;
    };
    labels.iter().enumerate().find(|(_, label)| label.to_lowercase().starts_with(&query))
}

impl Palette {
    pub fn open(&mut self, session: &mut Session) {
        self.catalogue.get_or_insert_with(|| Job::start(session.workspace.waker().clone(), Catalogue::build));
        let settings = SettingEntry::present(&session.context());
        self.search = Some(Search { query: String::new(), chosen: 0, settings, is_complete: false });
    }

    pub fn show(&mut self, session: &mut Session) {
        let Some(search) = &mut self.search else { return };
        if let Some(job) = self.catalogue.as_ref().filter(|job| !search.is_complete && !job.is_running()) {
            let others = job.value().map(|catalogue| catalogue.others(&search.settings));
            search.settings.extend(others.into_iter().flatten());
            search.is_complete = true;
        }
        self.search.take_if(|search| !search.show(session));
    }
}

impl Search {
    /// Says whether it stays open.
    fn show(&mut self, session: &mut Session) -> bool {
        let (id, egui) = (Id::unique("palette"), session.egui.clone());
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 64.0));
        let frame = theme::dialog_frame(&egui).inner_margin(10);
        let shown = Modal::new(id).area(area).frame(frame).show(&egui, |ui| self.rows(ui, session));
        let stays = shown.inner.is_none() && !shown.should_close();
        match shown.inner {
            Some(Target::Command(command)) if !is_enabled(session, &command) => {
                let label = registry::label(&command, &session.document.scene);
                session.context().notify(format!("{} {}", label.trim_end_matches('…'), need(&command)));
            }
            Some(Target::Command(command)) => session.context().run(command),
            Some(Target::Setting(setting, choice)) => setting.reveal(session, choice),
            None => {}
        }
        stays
    }

    /// The best first. Settings, and what cannot be used now, are listed once something is typed.
    fn matches(&self, session: &Session) -> Vec<Match> {
        let is_typed = !self.query.trim().is_empty();
        let offered = menus::commands(session).into_iter().filter(|(_, it)| *it != Command::Palette);
        let commands = offered.filter_map(|(menu, command)| {
            let (place, label) = (menu.title(), registry::label(&command, &session.document.scene));
            let tip = if let Command::Tool(tool) = command { tool.words().1 } else { "" };
            let rank = rank(&self.query, &place, &label, tip)?;
            let reason = (!is_enabled(session, &command)).then(|| need(&command).to_owned());
            (is_typed || reason.is_none()).then_some(Match {
                rank,
                place,
                label,
                reason,
                target: Target::Command(command),
            })
        });
        let settings = self.settings.iter().filter(|_| is_typed).filter_map(|setting| {
            let (place, label) = (setting.place(), setting.row.name.clone());
            let rank = rank(&self.query, &place, &label, &setting.row.words)?;
            // A query that names one of its choices offers to make that choice.
            let choice = named_choice(&self.query, setting).filter(|_| rank > 1 && setting.obstacle.is_none());
            let (rank, label) = choice.map_or((rank, label.clone()), |(_, name)| (2, format!("{label}: {name}")));
            let choice = choice.map(|(index, _)| index);
            let reason = setting.obstacle.as_ref().map(|obstacle| obstacle.reason.clone());
            Some(Match { rank, place, label, reason, target: Target::Setting(Box::new(setting.clone()), choice) })
        });
        let mut matches: Vec<_> = commands.chain(settings).collect();
        // Of equal matches, one that would replace the scene comes last.
        let replaces = |found: &Match| matches!(found.target, Target::Command(Command::OpenPath(_)));
        // What cannot be used comes after what can, unless only its name matches.
        matches.sort_by_key(|found| (found.rank > 1, found.reason.is_some(), found.rank, replaces(found)));
        matches
    }

    /// Returns what the user picked.
    fn rows(&mut self, ui: &mut Ui, session: &Session) -> Option<Target> {
        ui.set_width(560.0);
        let pressed = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let (down, up, enter) = (pressed(Key::ArrowDown), pressed(Key::ArrowUp), pressed(Key::Enter));
        let field =
            TextEdit::singleline(&mut self.query).hint_text("Type a command, a setting, an example or a recent file");
        let field = ui.add(field.desired_width(f32::INFINITY).margin(vec2(8.0, 6.0))).accessible_name("Command");
        field.request_focus();

        let matches = self.matches(session);
        let chosen = if field.changed() { 0 } else { (self.chosen + down).saturating_sub(up) };
        self.chosen = chosen.min(matches.len().saturating_sub(1));

        ui.add_space(4.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut picked = (enter > 0).then_some(self.chosen);
        ScrollArea::vertical().max_height(12.0 * ROW_HEIGHT).min_scrolled_height(12.0 * ROW_HEIGHT).show(ui, |ui| {
            for (index, Match { place, label, reason, target, .. }) in matches.iter().enumerate() {
                let name = if reason.is_some() { RichText::new(label).weak() } else { RichText::new(label) };
                let text = (RichText::new(format!("{place}:")).weak(), name);
                let keys = if let Target::Command(it) = target { registry::keys(it, ui.ctx()) } else { String::new() };
                let button =
                    Button::selectable(index == self.chosen, text).shortcut_text(reason.clone().unwrap_or(keys));
                let row = ui.add(button.truncate().min_size(vec2(ui.available_width(), ROW_HEIGHT)));
                if index == self.chosen && (down + up > 0 || field.changed()) {
                    row.scroll_to_me(None);
                }
                picked = picked.or(row.clicked().then_some(index));
            }
            if matches.is_empty() {
                let text = if self.is_complete { "No match" } else { "Looking…" };
                ui.add_sized([ui.available_width(), ROW_HEIGHT], egui::Label::new(RichText::new(text).weak()));
            }
        });
        Some(matches.into_iter().nth(picked?)?.target)
    }
}
