//! The columns that every control lines up in.

use egui::{Align, Label, Layout, Rect, Response, Sense, Ui, UiBuilder, Widget, vec2};

use super::{Control, Setting, finder};
use crate::ui::icons::{self, Icon};

const LABEL_SHARE: f32 = 0.31;
/// What the longest label needs, however narrow the panel is.
const LABEL_WIDTH: f32 = 90.0;
/// The column at the right, for reset buttons.
const GUTTER: f32 = 20.0;
/// The width of the number or colour code at the right of a control.
const VALUE_WIDTH: f32 = 62.0;
const GAP: f32 = 4.0;

/// A labelled line in a panel. Its methods draw it, and say whether the user changed the value.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    label: &'a str,
    pub(super) name: &'a str,
    pub(super) tip: &'a str,
}

impl<'a> Row<'a> {
    pub fn new(label: &'a str, tip: &'a str) -> Self {
        Self { label, name: label, tip }
    }

    /// Gives screen readers a fuller name, where the label leans on the heading above it.
    pub fn named(self, name: &'a str) -> Self {
        Self { name, ..self }
    }

    /// Draws the label, and gives `control` the rectangle beside it.
    pub fn custom<R>(self, ui: &mut Ui, control: impl FnOnce(&mut Ui, Rect) -> R) -> R {
        self.lay_out(ui, false, control).0
    }

    /// A figure that is only read.
    pub fn fact(self, ui: &mut Ui, text: &str) {
        self.custom(ui, |ui, rect| place(ui, rect, Label::new(text).truncate()));
        finder::report_control(ui, || Control::Fact);
    }

    pub fn checkbox<'s>(self, ui: &mut Ui, setting: impl Into<Setting<'s, bool>>) -> bool {
        self.edit(ui, setting.into(), |ui, rect, mut value| {
            // A checkbox lies in the middle of a square, and it is the box that should line up.
            let inset = (ui.spacing().interact_size.y - ui.spacing().icon_width) / 2.0;
            let rect = rect.translate(vec2(-inset, 0.0));
            let swept =
                super::Sweep::choice(ui, rect, || ["off", "on"].map(|state| format!("{}: {state}", self.name)).into());
            let swept = swept.or(finder::report_control(ui, || Control::Checkbox(value)));
            let is_changed = self.describe(place(ui, rect, egui::Checkbox::without_text(&mut value))).changed();
            swept.map(|step| step == 1).or(is_changed.then_some(value))
        })
    }

    /// A checkbox for a group of settings that may be absent. They start as `fresh`.
    pub fn switch<T>(self, ui: &mut Ui, group: &mut Option<T>, fresh: T) -> bool {
        let mut is_on = group.is_some();
        let is_changed = self.checkbox(ui, &mut is_on);
        if is_changed {
            *group = is_on.then_some(fresh);
        }
        is_changed
    }

    /// A row whose `control` is given the present value, and returns the one that the user chose.
    pub fn edit<T: Clone + PartialEq>(
        self,
        ui: &mut Ui,
        mut setting: Setting<'_, T>,
        control: impl FnOnce(&mut Ui, Rect, T) -> Option<T>,
    ) -> bool {
        let old = setting.get();
        match self.lay_out(ui, setting.can_reset(), |ui, rect| control(ui, rect, old.clone())) {
            (_, true) => setting.reset(),
            (Some(new), _) if new != old => setting.set(new),
            _ => return false,
        }
        true
    }

    /// Gives a control this row's name and tooltip.
    pub fn describe(self, response: Response) -> Response {
        response.accessible_name(self.name).on_hover_text(self.tip).on_disabled_hover_text(self.tip)
    }

    /// Also says whether the reset button was clicked.
    fn lay_out<R>(self, ui: &mut Ui, can_reset: bool, control: impl FnOnce(&mut Ui, Rect) -> R) -> (R, bool) {
        let (_, whole) = ui.allocate_space(vec2(ui.available_width(), height(ui)));
        finder::report(ui, self.name, self.tip, whole);
        let (label, rest) =
            whole.split_left_right_at_x(whole.left() + (whole.width() * LABEL_SHARE).max(LABEL_WIDTH).round());
        let (middle, reset) = rest.split_left_right_at_x(whole.right() - GUTTER);
        // An id of its own keeps a drag or the focus on this row when others come and go above it.
        let ui = &mut ui.new_child(UiBuilder::new().scope_id(ui.scope_id().with(self.name)).max_rect(whole));
        let text = Label::new(self.label).truncate().selectable(false).sense(Sense::hover());
        place(ui, label.with_max_x(label.right() - GAP), text).on_hover_text(self.tip);
        let result = control(ui, middle);
        let name = || format!("Reset {}", self.name.to_lowercase());
        (
            result,
            can_reset
                && icons::button_in(ui, reset.with_min_x(reset.left() + 2.0), Icon::Reset, &name(), false).clicked(),
        )
    }
}

/// The height of a row.
pub fn height(ui: &Ui) -> f32 {
    let button = ui.text_style_height(&egui::TextStyle::Button) + 2.0 * ui.spacing().button_padding.y;
    ui.spacing().interact_size.y.max(button).ceil()
}

/// Takes room across the panel that ends where the rows' controls do.
pub fn strip(ui: &mut Ui, height: f32) -> Rect {
    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), height));
    whole.with_max_x(whole.right() - GUTTER)
}

/// Puts `widget` at the left of `rect`, without moving the cursor.
pub fn place(ui: &mut Ui, rect: Rect, widget: impl Widget) -> Response {
    within(ui, rect).add(widget)
}

pub(super) fn within(ui: &mut Ui, rect: Rect) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center)))
}

/// `rect` cut into `count` equal cells with gaps between them.
pub fn cells(rect: Rect, count: usize) -> impl Iterator<Item = Rect> {
    let pitch = (rect.width() + GAP) / count as f32;
    let edge = move |index: usize| (rect.left() + pitch * index as f32).round();
    (0..count).map(move |index| rect.with_min_x(edge(index)).with_max_x(edge(index + 1) - GAP))
}

/// A control's rectangle as its main part and the value at its right.
pub(super) fn split_off_value(rect: Rect) -> (Rect, Rect) {
    let split = rect.right() - VALUE_WIDTH;
    (rect.with_max_x(split - 2.0 * GAP), rect.with_min_x(split))
}
