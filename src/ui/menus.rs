//! The menu bar, and the table of commands that it shares with the keys and the palette.

use egui::containers::menu::SubMenuButton;
use egui::{Atom, Button, IdSalt, MenuBar, Role, ThemePreference, Ui, WidgetInfo, vec2};

use super::availability::{is_enabled, is_on};
use super::command::{Side, ToolCommand, Up};
use super::icons::Icon;
use super::registry::{self, ACTIONS, PANES};
use super::session::Session;
use super::{Command, Menu, difference, gallery};
use crate::assets::EXAMPLES;
use crate::base::Choice;
use crate::filters::ShapeKind;
use crate::scene::Diagnostic;

/// The room at the left of a menu's row for its tick.
fn gutter(name: &str) -> Atom<'static> {
    Atom::custom(IdSalt::new(name), vec2(14.0, 14.0))
}

/// A menu's commands, in the groups that lines separate.
fn groups(session: &Session, menu: Menu) -> Vec<Vec<Command>> {
    use Command::*;
    let panes = PANES.iter().filter(|kind| kind.menu == menu).map(|kind| Toggle(kind.name));
    let actions = ACTIONS.iter().filter(|action| action.menu == menu).map(|action| Act(action.name));
    let extensions = panes.chain(actions).collect();
    let mut groups = match menu {
        Menu::File => {
            vec![
                vec![New, Open, OpenFolder, Add],
                vec![NextFile, PreviousFile],
                vec![Save, SaveAs],
                extensions,
                vec![Quit],
            ]
        }
        Menu::Edit => vec![
            vec![Undo, Redo],
            vec![Rename, Duplicate, Hide, Delete, Deselect],
            vec![Isolate, ShowAllParts],
            vec![OpenPicture, TextureMode, Wireframe],
            extensions,
        ],
        Menu::Add => vec![
            ToolCommand::INSIDE.map(Tool).into(),
            ShapeKind::ALL.iter().copied().map(AddShape).collect(),
            vec![AddGroup],
            extensions,
        ],
        Menu::View => vec![
            vec![Fit, FitSelection, Orthographic],
            Side::ALL.iter().copied().map(LookFrom).collect(),
            vec![Legend, Grid, Axes],
            vec![Play, NextStep, PreviousStep],
            extensions,
            [SaveView, Present].into_iter().chain((0..session.document.scene.views.len()).map(GoToView)).collect(),
        ],
        Menu::Tools => ToolCommand::GROUPS
            .iter()
            .map(|group| group.iter().copied().map(Tool).collect())
            .chain([extensions])
            .collect(),
        Menu::Inspect => vec![
            extensions,
            Diagnostic::ALL.iter().copied().filter(|&view| view != Diagnostic::None).map(Diagnose).collect(),
            vec![Statistics],
        ],
        Menu::Examples => vec![EXAMPLES.iter().map(|example| OpenPath(example.path())).collect()],
        Menu::Window => vec![
            vec![Outliner, Settings],
            extensions,
            [ThemePreference::Dark, ThemePreference::Light, ThemePreference::System].map(Theme).into(),
            vec![Larger, Smaller, NormalSize],
        ],
        Menu::Help => vec![vec![Palette, Keys], extensions],
    };
    groups.retain(|group| !group.is_empty());
    groups
}

/// Every command that a menu offers.
pub fn commands(session: &Session) -> Vec<(Menu, Command)> {
    let of_menu = |menu| groups(session, menu).into_iter().flatten().map(move |command| (menu, command));
    let recent = session.preferences.recent.iter().map(|path| (Menu::File, Command::OpenPath(path.clone())));
    let ups = Up::ALL.map(|up| (Menu::View, Command::SetUp(up)));
    Menu::ALL.into_iter().flat_map(of_menu).chain(ups).chain(recent).collect()
}

pub fn bar(ui: &mut Ui, session: &mut Session) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        ui.spacing_mut().item_spacing.x = 0.0;
        for menu in Menu::ALL {
            ui.menu_button(menu.title(), |ui| match menu {
                Menu::Examples => gallery::show(ui, &mut session.context()),
                _ => menu_rows(ui, session, menu),
            });
        }
    });
}

fn menu_rows(ui: &mut Ui, session: &mut Session, menu: Menu) {
    ui.set_min_width(180.0);
    ui.spacing_mut().item_spacing.y = 1.0;
    let height = ui.ctx().content_rect().height() - 60.0;
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        for (index, group) in groups(session, menu).into_iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            for command in group {
                menu_row(ui, session, &command);
                match command {
                    Command::Add => {
                        let recent = session.preferences.recent.iter().cloned().map(Command::OpenPath).collect();
                        submenu(ui, session, "Open recent", recent);
                    }
                    Command::Orthographic => {
                        submenu(ui, session, "Which way is up", Up::ALL.map(Command::SetUp).into())
                    }
                    _ => {}
                }
            }
        }
    });
}

fn submenu(ui: &mut Ui, session: &mut Session, title: &str, commands: Vec<Command>) {
    ui.add_enabled_ui(!commands.is_empty(), |ui| {
        let button = Button::new((gutter("room"), title));
        SubMenuButton::from_button(button.right_text(SubMenuButton::arrow_atom(None))).ui(ui, |ui| {
            for command in commands {
                let row = menu_row(ui, session, &command);
                if let Command::OpenPath(path) = command {
                    row.on_hover_text(path.display().to_string());
                }
            }
        });
    });
}

/// Undo and Redo name their step.
fn label(session: &Session, command: &Command) -> String {
    let (label, history) = (registry::label(command, &session.document.scene), &session.document.history);
    let step = match command {
        Command::Undo => history.last_step(),
        Command::Redo => history.next_step(),
        _ => None,
    };
    let name = step.and_then(|[before, after]| difference::name(before, after));
    name.map_or(label.clone(), |name| format!("{label} the change of {name}"))
}

fn menu_row(ui: &mut Ui, session: &mut Session, command: &Command) -> egui::Response {
    let (label, is_on) = (label(session, command), is_on(session, command));
    let (is_enabled, tick) = (is_enabled(session, command), IdSalt::new("tick"));
    let keys = (gutter("room"), registry::keys(command, ui.ctx()));
    let button = Button::new((gutter("tick"), label.as_str())).shortcut_text(keys);
    let row = ui.add_enabled_ui(is_enabled, |ui| button.atom_ui(ui)).inner;
    if let (Some(true), Some(rect)) = (is_on, row.rect(tick)) {
        Icon::Tick.paint(ui.painter(), rect.center(), ui.visuals().hyperlink_color);
    }
    let response = row.response.clone();
    response.widget_info(|| match is_on {
        Some(is_on) => WidgetInfo::selected(Role::MenuItemCheckBox, is_enabled, is_on, &label),
        None => WidgetInfo::labeled(Role::MenuItem, is_enabled, &label),
    });
    if response.clicked() {
        session.context().run(command.clone());
        ui.close();
    }
    response
}
