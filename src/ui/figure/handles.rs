//! Editing and moving a figure's parts where they show in the viewport.

use egui::text::CCursorRange;
use egui::{
    Align2, Area, CursorIcon, FontId, Id, Key, KeyboardShortcut, Modifiers, Order, Pos2, Rect, Response, ScrollArea,
    Stroke, StrokeKind, TextEdit, Ui, Vec2, vec2,
};
use glam::DVec2;

use super::{panel, text};
use crate::base::{Patience, to_digits};
use crate::figure::{BODY_TEXT_SIZE, HEADING_TEXT_SIZE, Part, Place, Typeface, file_position};
use crate::scene::Note;
use crate::ui::selection::Mode;
use crate::ui::tools::handle::{ACCENT, Grab, around, card, cased_ring, drag_of, is_lit};
use crate::ui::{Context, Tool, Viewport};

const PIN: f32 = 7.0;
/// From a new note's point to its text, in heights of that text.
const NEW_OFFSET: DVec2 = DVec2::new(4.0, -3.0);

#[derive(Default)]
pub struct FigureHandles {
    draft: Option<Draft>,
    /// From the top left of what is dragged to where it was grabbed.
    held_at: Vec2,
    lit: Option<Rect>,
    /// A click that waits for the index that finds what is under it.
    click: Option<Pos2>,
    /// The font that was last looked for, so that a missing one is reported once.
    font: Option<String>,
}

/// Typing that the scene does not hold yet, so that Escape leaves no trace and the whole edit is one step of undo.
struct Draft {
    part: Part,
    text: String,
    original: String,
    /// The note that joins the scene once it has some text.
    new_note: Option<Note>,
    /// In the window.
    rect: Rect,
    /// Where a new note's point is.
    pin: Option<Pos2>,
    has_keyboard: bool,
}

fn rounded(numbers: DVec2) -> DVec2 {
    numbers.map(|number| to_digits(number, 4))
}

/// The note for the point of a model at `position`, or none if that is on the background.
fn pinned_at(position: Pos2, viewport: &Viewport, context: &mut Context<'_>) -> Option<Note> {
    let (stage, pixel) = (context.stage, viewport.to_pixel(position));
    let pick = *context.workspace.pick(stage, viewport.size, pixel, Patience::none()).first()?;
    let object = (context.scene.objects.len() > 1 || stage.own_items().len() > 1)
        .then(|| context.scene.refer_to(pick.item.id))
        .flatten();
    let pane = stage.is_side_by_side().then_some(pick.pane);
    Some(Note { at: Some(file_position(&pick)), object, pane, ..Note::default() })
}

impl FigureHandles {
    fn edit(&mut self, part: Part, rect: Rect, context: &Context<'_>) {
        let draft = |text: String| Draft {
            part,
            original: text.clone(),
            text,
            new_note: None,
            pin: None,
            rect,
            has_keyboard: false,
        };
        self.draft = text::get(part, context.scene, context.stage).map(draft);
    }

    /// `copy` tells apart the places of a part that shows in several panes.
    fn hold(&mut self, ui: &Ui, viewport: &Viewport, context: &mut Context<'_>, part: Part, place: Place, copy: usize) {
        let origin = viewport.rect.min.to_vec2();
        let (rect, moves) = (place.rect.translate(origin), matches!(part, Part::Note(_) | Part::ScaleBar));
        let (tip, cursor) = match moves {
            true => ("Drag to move it. Double-click to edit it, and right-click for more.", CursorIcon::Move),
            false => ("Double-click to edit it, and right-click for more.", CursorIcon::Text),
        };
        let response = Grab { name: &text::name(part), tip, cursor }.at(ui, Id::unique((part, copy)), rect);
        self.lit = self.lit.or(is_lit(&response).then_some(rect));
        if let Some([from, to]) = drag_of(&response) {
            if response.drag_started() {
                self.held_at = from - rect.min;
            }
            move_to(to - self.held_at - origin, part, place, context);
        } else if response.double_clicked() | menu(&response, part, context) {
            self.edit(part, rect, context);
        }
        if let (Part::Note(index), Some(pin)) = (part, place.pin) {
            let name = format!("Point of note {}", index + 1);
            let grab = Grab { name: &name, tip: "Drag to move the note's point.", cursor: CursorIcon::Grab };
            let response = grab.at(ui, Id::unique((part, copy, "pin")), around(pin + origin, PIN));
            let moved = drag_of(&response).and_then(|[_, to]| pinned_at(to, viewport, context));
            if let Some((moved, note)) = moved.zip(context.scene.notes.get_mut(index)) {
                (note.at, note.object, note.pane) = (moved.at, moved.object, note.pane.and(moved.pane));
            }
        }
    }

    fn start_note(&mut self, viewport: &Viewport, context: &mut Context<'_>) {
        let response = &viewport.response;
        self.click = response.interact_pointer_pos().filter(|_| response.clicked()).or(self.click);
        let mut drawables = context.stage.panes.iter().flat_map(|pane| &pane.drawables).filter(|it| !it.is_ghost);
        let is_ready = drawables.all(|it| {
            it.surface.picker(context.workspace.waker(), Patience::none()).is_some() || !it.surface.is_indexing()
        });
        let Some(at) = self.click.take_if(|_| is_ready) else { return };
        let (note, center) = match pinned_at(at, viewport, context) {
            Some(note) => {
                let offset = NEW_OFFSET.as_vec2() * BODY_TEXT_SIZE;
                (Note { offset: Some(NEW_OFFSET), ..note }, at + vec2(offset.x, offset.y))
            }
            None => {
                let [origin, size] = context.stage.scene_area(viewport.size).map(|pixels| pixels.as_dvec2());
                let position = ((viewport.to_pixel(at) - origin) / size).clamp(DVec2::ZERO, DVec2::ONE);
                (Note { position: Some(rounded(position)), ..Note::default() }, at)
            }
        };
        let (part, rect, (text, original)) =
            (Part::Note(context.scene.notes.len()), around(center, 0.0), Default::default());
        let pin = note.at.map(|_| at);
        self.draft = Some(Draft { part, text, original, pin, new_note: Some(note), rect, has_keyboard: false });
        *context.mode = Mode::Navigate;
    }
}

/// `top_left` is in the picture's points.
fn move_to(top_left: Pos2, part: Part, place: Place, context: &mut Context<'_>) {
    let position = Some(rounded(place.position_at(top_left)));
    match part {
        Part::ScaleBar => context.scene.scale_bar.iter_mut().for_each(|bar| bar.position = position),
        Part::Note(index) => match (context.scene.notes.get_mut(index), place.pin) {
            (Some(note), Some(pin)) => {
                let offset = (top_left + place.rect.size() / 2.0 - pin) / BODY_TEXT_SIZE;
                note.offset = Some(rounded(DVec2::new(offset.x.into(), offset.y.into())));
            }
            (Some(note), None) => note.position = position,
            (None, _) => {}
        },
        _ => {}
    }
}

/// Says whether Edit was chosen.
fn menu(response: &Response, part: Part, context: &mut Context<'_>) -> bool {
    let mut is_edited = false;
    response.context_menu(|ui| {
        is_edited = ui.button("Edit").clicked();
        ui.menu_button("Font", |ui| {
            ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                for (font, label) in panel::fonts(context.scene.font.as_deref()) {
                    ui.selectable_value(&mut context.scene.font, font, label);
                }
            });
        });
        let removal = match part {
            Part::AxisTitle(_) => "Remove the axes",
            Part::PaneLabel(_) => "Remove the pane",
            _ => "Remove",
        };
        if ui.button(removal).clicked() {
            text::remove(part, context.scene);
        }
    });
    is_edited
}

impl Draft {
    /// Shows the field, and once the edit is over says whether it is kept.
    fn show(&mut self, ui: &Ui, viewport: &Viewport) -> Option<bool> {
        let (egui, id) = (ui.ctx(), Id::unique("figure text"));
        let (is_entered, is_escaped) = egui.input_mut(|input| {
            let is_entered = !input.modifiers.shift && input.consume_key(Modifiers::NONE, Key::Enter);
            (is_entered, input.consume_key(Modifiers::NONE, Key::Escape))
        });
        let size = if self.part == Part::Title { HEADING_TEXT_SIZE } else { BODY_TEXT_SIZE };
        let area = Area::new(id.with("area")).order(Order::Foreground).pivot(Align2::CENTER_CENTER).fade_in(false);
        let shown = area.fixed_pos(self.rect.center()).constrain_to(viewport.rect).show(egui, |ui| {
            let field = TextEdit::multiline(&mut self.text)
                .id(id)
                .font(FontId::new(size, viewport.sheet.family.clone()))
                .hint_text(text::hint(self.part))
                .return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter))
                .desired_rows(1)
                .desired_width((self.rect.width() + 40.0).max(180.0).min(viewport.rect.width() - 20.0));
            (card(ui).show(ui, |ui| field.show(ui)).inner, ui.is_sizing_pass())
        });
        let (mut field, is_unseen) = shown.inner;
        let response = field.response.response.clone().accessible_name("Figure text");
        if !self.has_keyboard {
            response.request_focus();
            field.state.cursor.set_char_range(Some(CCursorRange::select_all(&field.galley)));
            field.state.store(egui, id);
            self.has_keyboard = !is_unseen;
            egui.request_repaint();
        } else if is_entered || is_escaped || !response.has_focus() {
            response.surrender_focus();
            return Some(!is_escaped);
        }
        None
    }
}

impl Tool for FigureHandles {
    fn interact(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) -> bool {
        if self.font != context.scene.font {
            self.font.clone_from(&context.scene.font);
            if let Some(Err(error)) = self.font.as_deref().filter(|name| !name.trim().is_empty()).map(Typeface::find) {
                context.report_error(error);
            }
        }
        self.lit = None;
        let parts = &viewport.sheet.parts;
        for (index, &(part, place)) in parts.iter().enumerate() {
            let copy = parts[..index].iter().filter(|(other, _)| *other == part).count();
            self.hold(ui, viewport, context, part, place, copy);
        }
        match *context.mode {
            Mode::Write(Some(part)) => {
                let place = parts.iter().find(|(other, _)| *other == part).map(|(_, place)| place.rect);
                let top = around(viewport.rect.center_top() + Vec2::Y * 24.0, 0.0).expand2(Vec2::X * 110.0);
                self.edit(part, place.map_or(top, |rect| rect.translate(viewport.rect.min.to_vec2())), context);
                *context.mode = Mode::Navigate;
            }
            Mode::Write(None) => {
                if viewport.response.hovered() {
                    ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
                }
                self.start_note(viewport, context);
                return viewport.response.clicked();
            }
            _ => self.click = None,
        }
        false
    }

    fn paint(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) {
        if let Some(rect) = self.lit.filter(|_| self.draft.is_none()) {
            ui.painter().rect_stroke(rect.expand(2.0), 4.0, Stroke::new(1.0, ACCENT), StrokeKind::Inside);
        }
        self.draft.iter().flat_map(|draft| draft.pin).for_each(|pin| cased_ring(ui.painter(), pin, 4.0, ACCENT));
        let Some(is_kept) = self.draft.as_mut().and_then(|draft| draft.show(ui, viewport)) else { return };
        if let Some(draft) = self.draft.take().filter(|draft| is_kept && draft.text != draft.original) {
            context.scene.notes.extend(draft.new_note);
            text::set(draft.part, &draft.text, context.scene);
        }
        ui.ctx().request_repaint();
    }
}
