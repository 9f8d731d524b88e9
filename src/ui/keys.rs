//! Reading the keyboard's shortcuts, and the dialog that lists them.

use egui::{Event, Id, Key, KeyboardShortcut, Modal, Modifiers, RichText, ScrollArea, Sides, Ui, vec2};

use super::icons::{self, Icon};
use super::session::Session;
use super::{Command, Menu, menus, panels, registry, theme};

/// As Windows has it.
const OTHER_REDO: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Y);

const MOUSE: &[(&str, &str)] = &[
    ("Orbit (pan, in a flat view)", "Drag, or arrows"),
    ("Pan", "Right, middle or Shift drag"),
    ("Zoom", "Wheel, pinch, + or -"),
    ("Select and probe", "Click"),
    ("Select several objects", "Shift+click"),
    ("Select a part of a model", "Ctrl+click"),
    ("Set the pivot, or fly to an object", "Double-click"),
];

/// The commands whose keys were pressed. A text field or a dialog keeps the keys that it needs.
pub fn pressed(session: &Session, viewport: Id, shows_list: bool) -> Vec<Command> {
    let (egui, mut pressed) = (&session.egui, Vec::new());
    if !egui.input(|input| input.events.iter().any(|event| matches!(event, Event::Key { pressed: true, .. }))) {
        return pressed;
    }
    let (focus, is_modal) = egui.memory(|memory| (memory.focused(), memory.top_modal_layer().is_some()));
    let (is_typing, is_on_widget) = (egui.text_edit_focused(), focus.is_some_and(|id| id != viewport));
    let commands =
        menus::commands(session).into_iter().filter_map(|(_, command)| Some((registry::shortcut(&command)?, command)));
    let mut commands: Vec<_> = commands.chain([(OTHER_REDO, Command::Redo)]).collect();
    // Ctrl+Z also matches Ctrl+Shift+Z, so the longer is tried first.
    commands.sort_by_key(|(shortcut, _)| !shortcut.modifiers.shift);
    for (shortcut, command) in commands {
        let is_for_widget = match shortcut.logical_key {
            Key::Space => is_on_widget,
            Key::Delete if focus == Some(panels::band_editor_id()) => true,
            Key::Z | Key::Y | Key::A => is_typing,
            _ => is_typing && !shortcut.modifiers.command,
        };
        if is_for_widget || (is_modal && !(command == Command::Keys && shows_list)) {
            continue;
        }
        let presses = egui.input_mut(|it| it.count_and_consume_key(shortcut.modifiers, shortcut.logical_key));
        pressed.extend(std::iter::repeat_n(command, presses));
    }
    pressed
}

/// Says whether the list stays open.
pub fn show_list(session: &Session) -> bool {
    let egui = &session.egui;
    let room = egui.content_rect().size() - vec2(80.0, 150.0);
    let modal = Modal::new(Id::unique("keys")).frame(theme::dialog_frame(egui));
    let shown = modal.show(egui, |ui| {
        ui.set_width(room.x.min(900.0));
        let close = |ui: &mut Ui| icons::button(ui, Icon::Close, "Close").clicked();
        let is_closed = Sides::new().show(ui, |ui| theme::dialog_title(ui, "Keys and mouse"), close).1;
        ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| key_columns(ui, session));
        is_closed
    });
    !shown.inner && !shown.should_close()
}

fn key_columns(ui: &mut Ui, session: &Session) {
    let (commands, scene) = (menus::commands(session), &session.document.scene);
    let menus: [&[Menu]; 3] =
        [&[Menu::View], &[Menu::File, Menu::Edit, Menu::Add], &[Menu::Tools, Menu::Inspect, Menu::Window, Menu::Help]];
    ui.spacing_mut().item_spacing = vec2(24.0, 0.0);
    ui.columns(menus.len(), |columns| {
        key_section(&mut columns[0], "Viewport", MOUSE.iter().map(|&(what, keys)| (what.into(), keys.into())));
        for (ui, menus) in columns.iter_mut().zip(menus) {
            for menu in menus {
                let with_keys = commands.iter().filter(|(home, it)| home == menu && registry::shortcut(it).is_some());
                key_section(
                    ui,
                    &menu.title(),
                    with_keys.map(|(_, it)| (it.label(scene), registry::keys(it, &session.egui))),
                );
            }
        }
    });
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
