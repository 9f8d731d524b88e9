//! The command palette.

use egui::{Align2, Button, Id, Key, Modal, Modifiers, RichText, ScrollArea, TextEdit, Ui, vec2};

use super::availability::is_enabled;
use super::session::Session;
use super::{Command, Menu, menus, registry, theme};

const ROW_HEIGHT: f32 = 26.0;

#[derive(Default)]
pub struct Palette {
    query: String,
    /// Among the matches.
    chosen: usize,
}

/// Lower is better. Every word of the query has to be in the label or in its menu's title.
fn rank(query: &str, menu: Menu, label: &str) -> Option<u8> {
    let (query, label) = (query.trim().to_lowercase(), label.to_lowercase());
    let with_menu = format!("{} {label}", menu.title().to_lowercase());
    let has_words = |text: &str| query.split_whitespace().all(|word| text.contains(word));
    [label.starts_with(&query), has_words(&label), has_words(&with_menu)]
        .iter()
        .zip(0..)
        .find(|(is, _)| **is)
        .map(|it| it.1)
}

impl Palette {
    /// Says whether it stays open.
    pub fn show(&mut self, session: &mut Session) -> bool {
        let (id, egui) = (Id::unique("palette"), session.egui.clone());
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 64.0));
        let frame = theme::dialog_frame(&egui).inner_margin(10);
        let shown = Modal::new(id).area(area).frame(frame).show(&egui, |ui| self.rows(ui, session));
        let stays = shown.inner.is_none() && !shown.should_close();
        shown.inner.into_iter().for_each(|command| session.context().run(command));
        stays
    }

    /// Returns the command that the user picked.
    fn rows(&mut self, ui: &mut Ui, session: &Session) -> Option<Command> {
        ui.set_width(460.0);
        let pressed = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let (down, up, enter) = (pressed(Key::ArrowDown), pressed(Key::ArrowUp), pressed(Key::Enter));
        let field = TextEdit::singleline(&mut self.query).hint_text("Type a command, an example or a recent file");
        let field = ui.add(field.desired_width(f32::INFINITY).margin(vec2(8.0, 6.0))).accessible_name("Command");
        field.request_focus();

        let offered =
            menus::commands(session).into_iter().filter(|(_, it)| is_enabled(session, it) && *it != Command::Palette);
        let ranked = offered.filter_map(|(menu, command)| {
            let label = registry::label(&command, &session.document.scene);
            Some((rank(&self.query, menu, &label)?, menu, label, command))
        });
        let mut matches: Vec<_> = ranked.collect();
        matches.sort_by_key(|(rank, ..)| *rank);
        let chosen = if field.changed() { 0 } else { (self.chosen + down).saturating_sub(up) };
        self.chosen = chosen.min(matches.len().saturating_sub(1));

        ui.add_space(4.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut picked = (enter > 0).then_some(self.chosen);
        ScrollArea::vertical().max_height(12.0 * ROW_HEIGHT).min_scrolled_height(12.0 * ROW_HEIGHT).show(ui, |ui| {
            for (index, (_, menu, label, command)) in matches.iter().enumerate() {
                let text = (RichText::new(format!("{}:", menu.title())).weak(), label.as_str());
                let button =
                    Button::selectable(index == self.chosen, text).shortcut_text(registry::keys(command, ui.ctx()));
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
        Some(matches.get(picked?)?.3.clone())
    }
}
