//! The list of the scene's objects, with their parts and extracts.

mod menus;
mod row_widget;
mod rows;

use egui::text::CCursorRange;
use egui::{
    DragAndDrop, Id, Key, Label, Modifiers, Popup, Rect, RichText, ScrollArea, Sense, Sides, TextEdit, Ui, Vec2, vec2,
};

use self::menus::Edit;
use self::row_widget::ROW_HEIGHT;
use self::rows::{Entry, Row, Tree, source_of};
use super::edits::toggle_visible;
use super::icons::{self, Icon};
use super::panels::{self, Tab};
use super::{Command, Context, Detail, Selection, gallery};
use crate::scene::{self, ObjectId, Scene};

/// A result with more sets than this gets a field in which to look for one.
const MANY_SETS: usize = 24;

#[derive(Default)]
pub struct Outliner {
    tree: Tree,
    renaming: Option<Renaming>,
    /// The selection as it was last brought into view.
    revealed: Option<Selection>,
}

struct Renaming {
    target: Selection,
    text: String,
    has_begun: bool,
}

impl Outliner {
    pub fn start_renaming(&mut self, context: &Context<'_>) {
        let Some((target, object)) = context.selection.clone().zip(context.selected()) else { return };
        let text = target.extract().map_or_else(|| object.label(), |index| object.extracts[index].label());
        (self.renaming, self.revealed) =
            (Some(Renaming { target: Selection { others: Vec::new(), ..target }, text, has_begun: false }), None);
    }

    /// Unfolds the objects that hide the selection.
    fn reveal(&mut self, scene: &Scene, selection: &Selection) {
        let first =
            if selection.is_whole_object() { scene.parent_of(selection.object) } else { Some(selection.object) };
        self.tree.unfolded.extend(std::iter::successors(first, |&id| scene.parent_of(id)).map(|id| ((id, None), true)));
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut Context<'_>) {
        let mut edits = Vec::new();
        heading(ui, context, &mut edits);
        self.filter_field(ui, context);
        hints(ui, context);
        let is_new_selection = self.revealed != *context.selection;
        if is_new_selection {
            self.revealed.clone_from(context.selection);
            context.selection.iter().for_each(|selection| self.reveal(context.scene, selection));
        }
        let rows = self.tree.rows(&context.scene.objects, context.workspace);

        let background = ui.interact(ui.available_rect_before_wrap(), Id::unique("outliner background"), Sense::CLICK);
        edits.extend(background.clicked().then_some(Edit::Select(None)));
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, rows.len(), |ui, shown| {
            // Sets are selected only here, where they are already in view.
            let sought = context.selection.as_ref().filter(|it| is_new_selection && it.sets().is_empty());
            if let Some(index) = sought.and_then(|selection| rows.iter().position(|row| row.is(selection))) {
                let corner = ui.cursor().min + vec2(0.0, (index as f32 - shown.start as f32) * ROW_HEIGHT);
                ui.scroll_to_rect(Rect::from_min_size(corner, Vec2::splat(ROW_HEIGHT)), None);
            }
            shown.for_each(|index| self.row(ui, &rows, index, context, &mut edits));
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

    fn filter_field(&mut self, ui: &mut Ui, context: &Context<'_>) {
        let mut sources = scene::walk(&context.scene.objects).filter_map(|it| source_of(it, context.workspace));
        if sources.any(|source| source.model.sets.len() > MANY_SETS) {
            let field = TextEdit::singleline(&mut self.tree.filter).hint_text("Find a part").margin(vec2(6.0, 3.0));
            ui.add(field.desired_width(f32::INFINITY)).accessible_name("Find a part");
        } else {
            self.tree.filter.clear();
        }
    }

    fn apply(&mut self, edit: Edit, context: &mut Context<'_>) {
        match edit {
            Edit::Select(selection) => *context.selection = selection,
            Edit::ToggleVisible(selection) => toggle_visible(context, &selection),
            Edit::Rename(target, name) if target.extract().is_none() => {
                if context.scene.object(target.object).is_some_and(|object| object.label() != name) {
                    context.scene.rename(target.object, Some(name).filter(|name| !name.is_empty()));
                }
            }
            Edit::Rename(target, name) => context.edit(Some(target.object), |object| {
                let extract = target.extract().and_then(|index| object.extracts.get_mut(index));
                if let Some(extract) = extract.filter(|extract| extract.label() != name) {
                    extract.name = Some(name).filter(|name| !name.is_empty());
                }
            }),
            Edit::Move(id, parent) if context.scene.parent_of(id) != parent => {
                context.scene.reparent(id, parent);
                (*context.selection, self.revealed) = (Some(id.into()), None);
            }
            Edit::Move(..) => {}
            Edit::Run(command) => context.run(command),
        }
    }

    fn row(&mut self, ui: &mut Ui, rows: &[Row<'_>], index: usize, context: &Context<'_>, edits: &mut Vec<Edit>) {
        let (row, scene) = (&rows[index], &*context.scene);
        let is_selected = context.selection.as_ref().is_some_and(|selection| row.is(selection));
        let is_renaming = self.renaming.as_ref().is_some_and(|renaming| row.is(&renaming.target));
        let detail = match row.entry {
            Entry::Extract(index) => Some(Detail::Extract(index)),
            Entry::Threshold => Some(Detail::Threshold),
            _ => None,
        };
        let problem = detail.and_then(|detail| detail.problem(row.object, context.workspace.content(row.object.id())?));
        let drawn = row_widget::show(ui, row, is_selected, is_renaming, problem);
        let (response, object) = (drawn.response, row.object.id());
        if drawn.is_fold_clicked {
            self.tree.unfolded.insert(row.branch(), row.is_unfolded == Some(false));
        }
        // The eye and the menu of one of several selected rows act on them all.
        let own = || self.tree.selection(row, context.workspace);
        let meant = || context.selection.clone().filter(|_| is_selected).unwrap_or_else(own);
        edits.extend(drawn.is_eye_clicked.then(|| Edit::ToggleVisible(meant())));
        if is_renaming {
            return self.name_field(ui, drawn.text_rect.expand2(vec2(3.0, -2.0)), edits);
        }
        if response.clicked() {
            let modifiers = ui.input(|input| input.modifiers);
            let extended = context.selection.as_ref().and_then(|before| extended(before, rows, index, modifiers));
            edits.push(Edit::Select(Some(extended.unwrap_or_else(own))));
            if matches!(row.entry, Entry::Extract(_) | Entry::Threshold | Entry::FlowTexture) {
                panels::select(ui.ctx(), Tab::Surface);
            }
        }
        edits.extend(response.secondary_clicked().then(|| Edit::Select(Some(meant()))));
        let command =
            if matches!(row.entry, Entry::Set(_) | Entry::Group(..)) { Command::Isolate } else { Command::Rename };
        edits.extend(response.double_clicked().then_some(Edit::Run(command)));
        response.context_menu(|ui| menus::row_menu(ui, row, scene, edits));
        if matches!(row.entry, Entry::Object) {
            response.dnd_set_drag_payload(object);
            if response.dnd_hover_payload::<ObjectId>().is_some_and(|id| scene.can_reparent(*id, Some(object))) {
                row_widget::outline(ui, response.rect);
            }
            edits.extend(response.dnd_release_payload::<ObjectId>().map(|id| Edit::Move(*id, Some(object))));
        }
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
            edits.extend(is_kept.then(|| Edit::Rename(renaming.target.clone(), renaming.text.trim().to_owned())));
            self.renaming = None;
        }
    }
}

/// The selection after a click with Ctrl, which adds or removes an object or a set, or with Shift, which among sets
/// takes all from the last click to this one.
fn extended(before: &Selection, rows: &[Row<'_>], index: usize, modifiers: Modifiers) -> Option<Selection> {
    if matches!(rows[index].entry, Entry::Object) && (modifiers.command || modifiers.shift) {
        return before.toggled(rows[index].object.id());
    }
    let name_in = |row: &Row<'_>| match row.entry {
        Entry::Set(set) if row.object.id() == before.object => Some(set.name.clone()),
        _ => None,
    };
    let (clicked, mut names) = (name_in(&rows[index])?, before.sets().to_vec());
    if modifiers.shift {
        let anchor = names.pop()?;
        let from = rows.iter().position(|row| name_in(row).as_ref() == Some(&anchor))?;
        names = rows[from.min(index)..=from.max(index)].iter().filter_map(name_in).filter(|it| *it != anchor).collect();
        names.push(anchor);
    } else if !modifiers.command {
        return None;
    } else if names.extract_if(.., |name| *name == clicked).count() == 0 {
        names.push(clicked);
    }
    Some(Selection::of_detail(before.object, Detail::Sets(names)))
}

fn heading(ui: &mut Ui, context: &Context<'_>, edits: &mut Vec<Edit>) {
    let title = |ui: &mut Ui| {
        ui.add_space(6.0);
        ui.strong("Objects")
    };
    let (_, button) = Sides::new().height(28.0).show(ui, title, |ui| icons::button(ui, Icon::Plus, "Add an object"));
    Popup::menu(&button).show(|ui| menus::add_menu(ui, context.shown(), edits));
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
