//! The outliner's menus, and the changes that they and its rows ask for.

use egui::{Button, ScrollArea, Ui};

use super::rows::{Entry, Row};
use crate::base::Choice;
use crate::filters::ShapeKind;
use crate::scene::{self, ObjectId, Scene};
use crate::ui::command::ToolCommand;
use crate::ui::{Command, Selection, Shown};

/// A change that waits until the rows, which borrow the scene, are done with.
pub enum Edit {
    Select(Option<Selection>),
    ToggleVisible(Selection),
    Rename(Selection, String),
    Move(ObjectId, Option<ObjectId>),
    Run(Command),
}

pub fn add_menu(ui: &mut Ui, shown: Shown<'_>, edits: &mut Vec<Edit>) {
    ui.set_min_width(170.0);
    let inside: Vec<_> =
        ToolCommand::INSIDE.into_iter().filter(|tool| tool.is_enabled(shown)).map(Command::Tool).collect();
    if !inside.is_empty() {
        commands(ui, &inside, shown.scene, edits);
        ui.separator();
    }
    let shapes = ShapeKind::ALL.iter().map(|&kind| (kind.label(), Command::AddShape(kind)));
    for (label, command) in shapes.chain([("Group".into(), Command::AddGroup), ("From a file…".into(), Command::Add)])
    {
        edits.extend(ui.button(label).clicked().then_some(Edit::Run(command)));
    }
}

pub fn row_menu(ui: &mut Ui, row: &Row<'_>, scene: &Scene, edits: &mut Vec<Edit>) {
    use Command::*;
    ui.set_min_width(170.0);
    let offered: &[Command] = match row.entry {
        Entry::Object => &[FitSelection, Rename, Duplicate, Hide, Delete],
        Entry::Extract(_) => &[Rename, Duplicate, Hide, Delete],
        Entry::Threshold | Entry::FlowTexture => &[Hide, Delete],
        Entry::Part(_) => &[Hide, ShowAllParts],
        Entry::Group(..) | Entry::Set(_) => &[Hide, Isolate, ShowAllParts],
    };
    commands(ui, offered, scene, edits);
    if matches!(row.entry, Entry::Object) {
        ui.separator();
        ui.menu_button("Move into", |ui| move_menu(ui, row.object.id(), scene, edits));
    }
}

fn commands(ui: &mut Ui, commands: &[Command], scene: &Scene, edits: &mut Vec<Edit>) {
    for command in commands {
        let label = command.label(scene);
        let button = Button::new(&label).shortcut_text(command.keys(ui.ctx()));
        edits.extend(ui.add(button).accessible_name(label).clicked().then(|| Edit::Run(command.clone())));
    }
}

fn move_menu(ui: &mut Ui, id: ObjectId, scene: &Scene, edits: &mut Vec<Edit>) {
    let parent = scene.parent_of(id);
    let groups = scene::walk(&scene.objects).filter(|object| object.is_group());
    let homes = [(None, "The top level".to_owned())].into_iter().chain(groups.map(|it| (Some(it.id()), it.label())));
    ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
        for (home, label) in homes {
            let can_move = home != parent && ui.is_rect_visible(ui.cursor()) && scene.can_reparent(id, home);
            edits.extend(ui.add_enabled(can_move, Button::new(label)).clicked().then_some(Edit::Move(id, home)));
        }
    });
}
