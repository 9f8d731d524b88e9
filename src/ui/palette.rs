//! The command palette and the list of keys.

use egui::{Align2, Button, Id, Key, Modal, Modifiers, RichText, ScrollArea, Sides, TextEdit, Ui, vec2};

use super::{App, Command, Menu, theme};

const ROW_HEIGHT: f32 = 26.0;

const MOUSE: &[(&str, &str)] = &[
    ("Orbit (pan, in a flat view)", "Drag, or arrows"),
    ("Pan", "Right, middle or Shift drag"),
    ("Zoom", "Wheel, pinch, + or -"),
    ("Select and probe", "Click"),
    ("Select a part of a model", "Ctrl+click"),
    ("Set the pivot, or fly to an object", "Double-click"),
];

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

impl App {
    pub(super) fn show_palette(&mut self) {
        let Some(mut palette) = self.palette.take() else { return };
        let id = Id::unique("palette");
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 64.0));
        let frame = theme::dialog_frame(&self.egui).inner_margin(10);
        let shown = Modal::new(id).area(area).frame(frame).show(&self.egui, |ui| self.palette_rows(ui, &mut palette));
        match shown.inner {
            Some(command) => self.session.context().run(command),
            None if shown.should_close() => {}
            None => self.palette = Some(palette),
        }
    }

    /// Returns the command that the user picked.
    fn palette_rows(&self, ui: &mut Ui, palette: &mut Palette) -> Option<Command> {
        ui.set_width(460.0);
        let pressed = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let (down, up, enter) = (pressed(Key::ArrowDown), pressed(Key::ArrowUp), pressed(Key::Enter));
        let field = TextEdit::singleline(&mut palette.query).hint_text("Type a command, an example or a recent file");
        let field = ui.add(field.desired_width(f32::INFINITY).margin(vec2(8.0, 6.0))).accessible_name("Command");
        field.request_focus();

        let offered = self.commands().into_iter().filter(|(_, it)| self.is_enabled(it) && *it != Command::Palette);
        let ranked = offered.filter_map(|(menu, command)| {
            let label = command.label(&self.session.document.scene);
            Some((rank(&palette.query, menu, &label)?, menu, label, command))
        });
        let mut matches: Vec<_> = ranked.collect();
        matches.sort_by_key(|(rank, ..)| *rank);
        let chosen = if field.changed() { 0 } else { (palette.chosen + down).saturating_sub(up) };
        palette.chosen = chosen.min(matches.len().saturating_sub(1));

        ui.add_space(4.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut picked = (enter > 0).then_some(palette.chosen);
        ScrollArea::vertical().max_height(12.0 * ROW_HEIGHT).min_scrolled_height(12.0 * ROW_HEIGHT).show(ui, |ui| {
            for (index, (_, menu, label, command)) in matches.iter().enumerate() {
                let text = (RichText::new(format!("{}:", menu.title())).weak(), label.as_str());
                let button = Button::selectable(index == palette.chosen, text).shortcut_text(command.keys(ui.ctx()));
                let row = ui.add(button.truncate().min_size(vec2(ui.available_width(), ROW_HEIGHT)));
                if index == palette.chosen && (down + up > 0 || field.changed()) {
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

    pub(super) fn show_keys(&mut self) {
        if !self.shows_keys {
            return;
        }
        let room = self.egui.content_rect().size() - vec2(80.0, 150.0);
        let modal = Modal::new(Id::unique("keys")).frame(theme::dialog_frame(&self.egui));
        let shown = modal.show(&self.egui, |ui| {
            ui.set_width(room.x.min(900.0));
            let close = |ui: &mut Ui| super::icons::button(ui, super::icons::Icon::Close, "Close").clicked();
            let is_closed = Sides::new().show(ui, |ui| theme::dialog_title(ui, "Keys and mouse"), close).1;
            ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| self.key_columns(ui));
            is_closed
        });
        self.shows_keys = !shown.inner && !shown.should_close();
    }

    fn key_columns(&self, ui: &mut Ui) {
        let (commands, scene) = (self.commands(), &self.session.document.scene);
        let menus: [&[Menu]; 3] =
            [&[Menu::View], &[Menu::File, Menu::Edit], &[Menu::Tools, Menu::Inspect, Menu::Window, Menu::Help]];
        ui.spacing_mut().item_spacing = vec2(24.0, 0.0);
        ui.columns(menus.len(), |columns| {
            key_section(&mut columns[0], "Viewport", MOUSE.iter().map(|&(what, keys)| (what.into(), keys.into())));
            for (ui, menus) in columns.iter_mut().zip(menus) {
                for menu in menus {
                    let with_keys = commands.iter().filter(|(home, it)| home == menu && it.shortcut().is_some());
                    key_section(ui, &menu.title(), with_keys.map(|(_, it)| (it.label(scene), it.keys(&self.egui))));
                }
            }
        });
    }
}

fn key_section(ui: &mut Ui, title: &str, rows: impl Iterator<Item = (String, String)>) {
    ui.add_space(10.0);
    ui.label(RichText::new(title).color(ui.visuals().hyperlink_color));
    ui.add_space(2.0);
    for (what, keys) in rows {
        let sides = Sides::new().height(20.0).spacing(8.0).shrink_left().truncate();
        sides.show(ui, |ui| ui.label(what.trim_end_matches('…')), |ui| ui.weak(keys));
    }
}
