//! Typed text.

use egui::{Align2, Key, Rect, Response, TextEdit, Ui};

use super::row::place;
use super::{Row, Setting, error};
use crate::base::Result;

impl Row<'_> {
    /// Text that applies as it is typed. Empty text is no text, and shows `hint`.
    pub fn text(self, ui: &mut Ui, text: &mut Option<String>, hint: &str) -> bool {
        self.edit(ui, Setting::new(text, None), |ui, rect, text| {
            let mut text = text.unwrap_or_default();
            let field = line(ui, &mut text, rect, hint);
            let response = self.describe(place(ui, rect, field));
            response.changed().then(|| Some(text).filter(|text| !text.is_empty()))
        })
    }

    /// Text that applies once it is entered, if `parse` takes it. Otherwise it stays, with the reason below it.
    pub fn checked_text<T>(
        self,
        ui: &mut Ui,
        current: &str,
        hint: &str,
        parse: impl Fn(&str) -> Result<T>,
    ) -> Option<T> {
        let field = self.custom(ui, |ui, rect| checked_field(ui, rect, current, hint, parse));
        self.describe(field.response);
        if let Some(message) = field.refusal {
            error(ui, &message);
        }
        field.value
    }
}

fn line<'t>(ui: &Ui, text: &'t mut String, rect: Rect, hint: &str) -> TextEdit<'t> {
    TextEdit::singleline(text)
        .margin(egui::vec2(ui.spacing().button_padding.x, 2.0))
        .hint_text(hint.to_owned())
        .desired_width(rect.width())
        .min_size(rect.size())
        .align(Align2::LEFT_CENTER)
}

pub(super) struct Checked<T, E> {
    pub response: Response,
    /// What was just entered.
    pub value: Option<T>,
    pub refusal: Option<E>,
}

/// Typing that the document does not hold yet.
#[derive(Clone)]
struct Draft {
    text: String,
    /// What the document held. When that changes, as by undo, the draft is dropped.
    original: String,
    was_refused: bool,
}

pub(super) fn checked_field<T, E>(
    ui: &mut Ui,
    rect: Rect,
    current: &str,
    hint: &str,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Checked<T, E> {
    let id = ui.scope_id().with("text");
    let fresh = || Draft { text: current.to_owned(), original: current.to_owned(), was_refused: false };
    let kept = ui.data(|data| data.get_temp::<Draft>(id)).filter(|draft| draft.original == current);
    let mut draft = kept.unwrap_or_else(fresh);
    let color = draft.was_refused.then_some(ui.visuals().error_fg_color);
    let field = line(ui, &mut draft.text, rect, hint).id(id).text_color_opt(color);
    let response = place(ui, rect, field);
    let mut value = None;
    if response.lost_focus() {
        let is_entered = draft.text != current && !ui.input(|input| input.key_pressed(Key::Escape));
        value = parse(&draft.text).ok().filter(|_| is_entered);
        draft = if is_entered && value.is_none() { Draft { was_refused: true, ..draft } } else { fresh() };
    }
    let refusal = draft.was_refused.then(|| parse(&draft.text).err()).flatten();
    draft.was_refused = refusal.is_some();
    ui.data_mut(|data| data.insert_temp(id, draft));
    Checked { response, value, refusal }
}
