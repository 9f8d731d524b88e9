//! The palette, which finds commands and settings.

use egui::{Align2, Button, Id, Key, Modal, Modifiers, RichText, ScrollArea, TextEdit, Ui, vec2};

use super::availability::is_enabled;
use super::session::Session;
use super::settings::SettingEntry;
use super::{Command, menus, registry, theme};

const ROW_HEIGHT: f32 = 26.0;

pub struct Palette {
    query: String,
    /// Among the matches.
    chosen: usize,
    settings: Vec<SettingEntry>,
}

struct Match {
    rank: usize,
    /// Its menu, or its panel and section.
    place: String,
    label: String,
    target: Target,
}

enum Target {
    Command(Command),
    Setting(SettingEntry),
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

impl Palette {
    pub fn new(session: &mut Session) -> Self {
        Self { query: String::new(), chosen: 0, settings: SettingEntry::all(&session.context()) }
    }

    /// Says whether it stays open.
    pub fn show(&mut self, session: &mut Session) -> bool {
        let (id, egui) = (Id::unique("palette"), session.egui.clone());
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 64.0));
        let frame = theme::dialog_frame(&egui).inner_margin(10);
        let shown = Modal::new(id).area(area).frame(frame).show(&egui, |ui| self.rows(ui, session));
        let stays = shown.inner.is_none() && !shown.should_close();
        match shown.inner {
            Some(Target::Command(command)) => session.context().run(command),
            Some(Target::Setting(setting)) => setting.reveal(session),
            None => {}
        }
        stays
    }

    /// The best first. Settings are listed once something is typed.
    fn matches(&self, session: &Session) -> Vec<Match> {
        let offered =
            menus::commands(session).into_iter().filter(|(_, it)| is_enabled(session, it) && *it != Command::Palette);
        let commands = offered.filter_map(|(menu, command)| {
            let (place, label) = (menu.title(), registry::label(&command, &session.document.scene));
            Some(Match { rank: rank(&self.query, &place, &label, "")?, place, label, target: Target::Command(command) })
        });
        let settings = self.settings.iter().filter(|_| !self.query.trim().is_empty()).filter_map(|setting| {
            let (place, label) = (setting.place(), setting.row.name.clone());
            let rank = rank(&self.query, &place, &label, &setting.row.words)?;
            Some(Match { rank, place, label, target: Target::Setting(setting.clone()) })
        });
        let mut matches: Vec<_> = commands.chain(settings).collect();
        // Of equal matches, one that would replace the scene comes last.
        matches.sort_by_key(|found| (found.rank, matches!(found.target, Target::Command(Command::OpenPath(_)))));
        matches
    }

    /// Returns what the user picked.
    fn rows(&mut self, ui: &mut Ui, session: &Session) -> Option<Target> {
        ui.set_width(460.0);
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
            for (index, Match { place, label, target, .. }) in matches.iter().enumerate() {
                let text = (RichText::new(format!("{place}:")).weak(), label.as_str());
                let keys = if let Target::Command(it) = target { registry::keys(it, ui.ctx()) } else { String::new() };
                let button = Button::selectable(index == self.chosen, text).shortcut_text(keys);
                let row = ui.add(button.truncate().min_size(vec2(ui.available_width(), ROW_HEIGHT)));
                if index == self.chosen && (down + up > 0 || field.changed()) {
                    row.scroll_to_me(None);
                }
                picked = picked.or(row.clicked().then_some(index));
            }
            if matches.is_empty() {
                ui.add_sized([ui.available_width(), ROW_HEIGHT], egui::Label::new(RichText::new("No match").weak()));
            }
        });
        Some(matches.into_iter().nth(picked?)?.target)
    }
}
