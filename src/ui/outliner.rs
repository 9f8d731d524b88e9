//! The list of the scene's objects, and of the parts of their models.

use std::collections::HashSet;

use egui::text::CCursorRange;
use egui::{
    DragAndDrop, Id, Key, Label, Popup, Rect, Response, RichText, Role, ScrollArea, Sense, Sides, StrokeKind, TextEdit,
    TextStyle, TextWrapMode, Ui, Vec2, WidgetInfo, WidgetText, vec2,
};

use super::edits::toggle_visible;
use super::icons::{self, Icon};
use super::{Command, Context, Selection, gallery};
use crate::base::Choice;
use crate::data::Model;
use crate::filters::ShapeKind;
use crate::scene::{self, Object, ObjectId, Scene};
use crate::workspace::Workspace;

const ROW_HEIGHT: f32 = 24.0;
const INDENT: f32 = 12.0;
const ICON_WIDTH: f32 = 18.0;

#[derive(Default)]
pub struct Outliner {
    /// Objects that the user folded or unfolded. Those with children start unfolded, and models folded.
    flipped: HashSet<ObjectId>,
    renaming: Option<Renaming>,
    /// The selection as it was last brought into view.
    revealed: Option<Selection>,
}

struct Renaming {
    object: ObjectId,
    text: String,
    has_begun: bool,
}

#[derive(Clone, Copy)]
struct Row<'a> {
    object: &'a Object,
    part: Option<&'a str>,
    icon: Icon,
    depth: usize,
    /// `None` where it holds nothing.
    is_unfolded: Option<bool>,
    is_under_hidden: bool,
}

/// A change that waits until the rows, which borrow the scene, are done with.
enum Edit {
    Select(Option<Selection>),
    ToggleVisible(Selection),
    Rename(ObjectId, String),
    Move(ObjectId, Option<ObjectId>),
    Run(Command),
}

impl Row<'_> {
    fn selection(&self) -> Selection {
        Selection { part: self.part.map(str::to_owned), ..self.object.id().into() }
    }

    fn is(&self, selection: Option<&Selection>) -> bool {
        selection.is_some_and(|it| it.object == self.object.id() && it.part.as_deref() == self.part)
    }

    fn is_visible(&self) -> bool {
        let is_hidden = |name| self.object.parts.iter().any(|part| part.name == name && part.visible == Some(false));
        self.part.map_or(self.object.visible, |name| !is_hidden(name))
    }
}

/// A model's named nodes as a tree and then its materials, each with its depth.
fn parts_of(model: &Model) -> Vec<(&str, Icon, usize)> {
    let mut children = vec![Vec::new(); model.nodes.len() + 1];
    for (index, node) in model.nodes.iter().enumerate().rev() {
        children[node.parent.unwrap_or(model.nodes.len())].push(index);
    }
    let (mut parts, mut pending) = (Vec::new(), Vec::from_iter(children[model.nodes.len()].iter().map(|&it| (it, 0))));
    while let Some((index, depth)) = pending.pop() {
        let name = model.nodes[index].name.as_str();
        parts.push((name, Icon::Node, depth));
        pending.extend(children[index].iter().map(|&child| (child, depth + usize::from(!name.is_empty()))));
    }
    parts.extend(model.materials.iter().map(|material| (material.name.as_str(), Icon::Material, 0)));
    parts.retain(|(name, ..)| !name.is_empty());
    parts
}

impl Outliner {
    pub fn start_renaming(&mut self, context: &Context<'_>) {
        let renaming = |object: &Object| Renaming { object: object.id(), text: object.label(), has_begun: false };
        (self.renaming, self.revealed) = (context.selected().map(renaming), None);
    }

    fn is_unfolded(&self, object: &Object) -> bool {
        object.children.is_empty() == self.flipped.contains(&object.id())
    }

    fn flip(&mut self, id: ObjectId) {
        if !self.flipped.remove(&id) {
            self.flipped.insert(id);
        }
    }

    /// Adds a row for each of `objects`, and for all that is unfolded below them.
    fn list<'a>(
        &self,
        objects: &'a [Object],
        above: Option<Row<'a>>,
        workspace: &'a Workspace,
        rows: &mut Vec<Row<'a>>,
    ) {
        let (depth, is_under_hidden) =
            above.map_or((0, false), |it| (it.depth + 1, it.is_under_hidden || !it.object.visible));
        for object in objects {
            let model = workspace.content(object.id()).map(|content| &*content.source.opened);
            let model = model.filter(|model| model.parts.len() > 1 && model.nodes.len() + model.materials.len() > 0);
            let is_unfolded = (model.is_some() || !object.children.is_empty()).then(|| self.is_unfolded(object));
            let icon = match (&object.file, &object.shape) {
                (Some(_), _) => Icon::Model,
                (_, Some(_)) => Icon::Shape,
                _ => Icon::Group,
            };
            let row = Row { object, part: None, icon, depth, is_unfolded, is_under_hidden };
            rows.push(row);
            if is_unfolded == Some(true) {
                rows.extend(model.into_iter().flat_map(parts_of).map(|(name, icon, below)| Row {
                    part: Some(name),
                    icon,
                    depth: depth + 1 + below,
                    is_unfolded: None,
                    is_under_hidden: is_under_hidden || !object.visible,
                    object,
                }));
                self.list(&object.children, Some(row), workspace, rows);
            }
        }
    }

    /// Unfolds all that hides the selection.
    fn reveal(&mut self, scene: &Scene, selection: &Selection) {
        let first = if selection.part.is_some() { Some(selection.object) } else { scene.parent_of(selection.object) };
        for id in std::iter::successors(first, |&id| scene.parent_of(id)) {
            if scene.object(id).is_some_and(|object| !self.is_unfolded(object)) {
                self.flip(id);
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut Context<'_>) {
        let mut edits = Vec::new();
        heading(ui, &mut edits);
        hints(ui, context);
        let is_new_selection = std::mem::replace(&mut self.revealed, context.selection.clone()) != *context.selection;
        if let Some(selection) = context.selection.as_ref().filter(|_| is_new_selection) {
            self.reveal(context.scene, selection);
        }
        let mut rows = Vec::new();
        self.list(&context.scene.objects, None, context.workspace, &mut rows);

        let background = ui.interact(ui.available_rect_before_wrap(), Id::unique("outliner background"), Sense::CLICK);
        edits.extend(background.clicked().then_some(Edit::Select(None)));
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, rows.len(), |ui, shown| {
            let selected = rows.iter().position(|row| row.is(context.selection.as_ref()));
            if let Some(index) = selected.filter(|_| is_new_selection) {
                let corner = ui.cursor().min + vec2(0.0, (index as f32 - shown.start as f32) * ROW_HEIGHT);
                ui.scroll_to_rect(Rect::from_min_size(corner, Vec2::splat(ROW_HEIGHT)), None);
            }
            for index in shown {
                self.row(ui, &rows[index], Some(index) == selected, context.scene, &mut edits);
            }
        });
        edits.extend(background.dnd_release_payload::<ObjectId>().map(|id| Edit::Move(*id, None)));
        if DragAndDrop::has_payload_of_type::<ObjectId>(ui.ctx()) {
            ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
        }
        for edit in edits {
            ui.ctx().request_repaint();
            self.apply(edit, context);
        }
    }

    fn apply(&mut self, edit: Edit, context: &mut Context<'_>) {
        match edit {
            Edit::Select(selection) => *context.selection = selection,
            Edit::ToggleVisible(selection) => toggle_visible(context.scene, &selection),
            Edit::Rename(id, name) => {
                if let Some(object) = context.scene.object_mut(id).filter(|object| object.label() != name) {
                    object.name = Some(name).filter(|name| !name.is_empty());
                }
            }
            Edit::Move(id, parent) if context.scene.parent_of(id) != parent => {
                context.scene.reparent(id, parent);
                (*context.selection, self.revealed) = (Some(id.into()), None);
            }
            Edit::Move(..) => {}
            Edit::Run(command) => context.run(command),
        }
    }

    fn row(&mut self, ui: &mut Ui, row: &Row<'_>, is_selected: bool, scene: &Scene, edits: &mut Vec<Edit>) {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        let (object, name) = (row.object.id(), row.part.map_or_else(|| row.object.label(), str::to_owned));
        // A model's names need not differ, so a part is told by its place.
        let id = if row.part.is_some() { ui.next_auto_id().with("part") } else { Id::unique(("outliner", object)) };
        let response = ui.interact(rect, id, if row.part.is_some() { Sense::click() } else { Sense::click_and_drag() });
        response.widget_info(|| WidgetInfo::selected(Role::TreeItem, true, is_selected, &name));
        let visuals = ui.visuals().clone();
        if is_selected || response.contains_pointer() {
            let fill = if is_selected { visuals.selection.bg_fill } else { visuals.widgets.inactive.weak_bg_fill };
            ui.painter().rect_filled(rect, 4.0, fill);
        }
        let is_target = row.part.is_none() && self.take_drop(&response, object, scene, edits);
        if response.has_focus() || is_target {
            ui.painter().rect_stroke(rect, 4.0, visuals.widgets.active.bg_stroke, StrokeKind::Inside);
        }

        let left = rect.left() + (row.depth as f32 * INDENT).min(rect.width() / 2.5);
        let cell = |left: f32| Rect::from_min_size(egui::pos2(left, rect.top()), vec2(ICON_WIDTH, ROW_HEIGHT));
        let is_dim = row.is_under_hidden || !row.is_visible();
        let color = if is_selected { visuals.strong_text_color() } else { visuals.text_color() };
        let color = color.gamma_multiply(if is_dim { 0.5 } else { 1.0 });
        if let Some(is_unfolded) = row.is_unfolded {
            let (icon, verb) = if is_unfolded { (Icon::Down, "Fold") } else { (Icon::Right, "Unfold") };
            if small_button(ui, cell(left), id.with("fold"), Some(icon), &format!("{verb} {name}")) {
                self.flip(object);
            }
        }
        row.icon.paint(ui.painter(), cell(left + ICON_WIDTH - 2.0).center(), color.gamma_multiply(0.75));
        let (eye, verb) = if row.is_visible() { (Icon::Shown, "Hide") } else { (Icon::Hidden, "Show") };
        let eye = Some(eye).filter(|_| is_selected || response.contains_pointer() || !row.is_visible());
        let eye_cell = cell(rect.right() - ICON_WIDTH - 4.0);
        if small_button(ui, eye_cell, id.with("eye"), eye, &format!("{verb} {name}")) {
            edits.push(Edit::ToggleVisible(row.selection()));
        }

        let text_rect = rect.with_min_x(left + 2.0 * ICON_WIDTH + 2.0).with_max_x(eye_cell.left() - 2.0);
        if row.part.is_none() && self.renaming.as_ref().is_some_and(|renaming| renaming.object == object) {
            return self.name_field(ui, text_rect.expand2(vec2(3.0, -2.0)), edits);
        }
        let text =
            WidgetText::from(&name).into_galley(ui, Some(TextWrapMode::Truncate), text_rect.width(), TextStyle::Body);
        let response = if text.elided { response.on_hover_text(&name) } else { response };
        ui.painter().galley(text_rect.left_center() - vec2(0.0, text.size().y / 2.0), text, color);

        if response.clicked() || response.secondary_clicked() {
            edits.push(Edit::Select(Some(row.selection())));
        }
        if row.part.is_none() {
            edits.extend(response.double_clicked().then_some(Edit::Run(Command::Rename)));
            response.context_menu(|ui| object_menu(ui, object, scene, edits));
        }
    }

    /// Lets the row be dragged and dropped on. Says whether something that it could take is over it.
    fn take_drop(&self, row: &Response, object: ObjectId, scene: &Scene, edits: &mut Vec<Edit>) -> bool {
        row.dnd_set_drag_payload(object);
        let is_target = row.dnd_hover_payload::<ObjectId>().is_some_and(|id| scene.can_reparent(*id, Some(object)));
        edits.extend(row.dnd_release_payload::<ObjectId>().map(|id| Edit::Move(*id, Some(object))));
        is_target
    }

    fn name_field(&mut self, ui: &mut Ui, rect: Rect, edits: &mut Vec<Edit>) {
        let Some(renaming) = &mut self.renaming else { return };
        let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(rect));
        let field = TextEdit::singleline(&mut renaming.text).id(Id::unique("object name")).desired_width(rect.width());
        let mut field = field.show(&mut ui);
        let response = field.response.response.clone().accessible_name("Object name");
        if !std::mem::replace(&mut renaming.has_begun, true) {
            response.request_focus();
            field.state.cursor.set_char_range(Some(CCursorRange::select_all(&field.galley)));
            field.state.store(ui.ctx(), response.id);
        } else if !ui.memory(|memory| memory.has_focus(response.id)) {
            let is_kept = !ui.input(|input| input.key_pressed(Key::Escape));
            edits.extend(is_kept.then(|| Edit::Rename(renaming.object, renaming.text.trim().to_owned())));
            self.renaming = None;
        }
    }
}

fn heading(ui: &mut Ui, edits: &mut Vec<Edit>) {
    let title = |ui: &mut Ui| {
        ui.add_space(6.0);
        ui.strong("Objects")
    };
    let (_, button) = Sides::new().height(28.0).show(ui, title, |ui| icons::button(ui, Icon::Plus, "Add an object"));
    Popup::menu(&button).show(|ui| {
        let shapes = ShapeKind::ALL.iter().map(|&kind| (kind.label(), Command::AddShape(kind)));
        for (label, command) in
            shapes.chain([("Group".into(), Command::AddGroup), ("From a file…".into(), Command::Add)])
        {
            edits.extend(ui.button(label).clicked().then_some(Edit::Run(command)));
        }
    });
}

/// What to try in an example, at the foot of the panel.
fn hints(ui: &mut Ui, context: &Context<'_>) {
    let Some(example) = gallery::shown_in(context) else { return };
    let frame = egui::Frame::new().inner_margin(egui::Margin::symmetric(6, 8));
    egui::Panel::bottom("hints").frame(frame).show(ui, |ui| {
        ui.label("Things to try");
        ui.spacing_mut().item_spacing.y = 7.0;
        for hint in example.hints.lines() {
            ui.add(Label::new(RichText::new(hint).size(12.0).weak()).wrap());
        }
    });
}

/// Says whether it was clicked. Without an icon it shows only while it has the keyboard.
fn small_button(ui: &Ui, rect: Rect, id: Id, icon: Option<Icon>, name: &str) -> bool {
    let response = ui.interact(rect, id, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    let color = if response.hovered() { ui.visuals().strong_text_color() } else { ui.visuals().weak_text_color() };
    if let Some(icon) = icon.or(response.has_focus().then_some(Icon::Shown)) {
        icon.paint(ui.painter(), rect.center(), color);
    }
    if response.has_focus() {
        ui.painter().rect_stroke(rect, 4.0, ui.visuals().widgets.active.bg_stroke, StrokeKind::Inside);
    }
    response.clicked()
}

fn object_menu(ui: &mut Ui, id: ObjectId, scene: &Scene, edits: &mut Vec<Edit>) {
    ui.set_min_width(170.0);
    for command in [Command::FitSelection, Command::Rename, Command::Duplicate, Command::Hide, Command::Delete] {
        let label = command.label(scene);
        let button = egui::Button::new(&label).shortcut_text(command.keys(ui.ctx()));
        edits.extend(ui.add(button).accessible_name(label).clicked().then_some(Edit::Run(command)));
    }
    ui.separator();
    ui.menu_button("Move into", |ui| {
        let parent = scene.parent_of(id);
        let groups = scene::walk(&scene.objects).filter(|object| object.is_group());
        let homes =
            [(None, "The top level".to_owned())].into_iter().chain(groups.map(|it| (Some(it.id()), it.label())));
        ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
            for (home, label) in homes {
                let can_move = home != parent && ui.is_rect_visible(ui.cursor()) && scene.can_reparent(id, home);
                edits.extend(
                    ui.add_enabled(can_move, egui::Button::new(label)).clicked().then_some(Edit::Move(id, home)),
                );
            }
        });
    });
}
