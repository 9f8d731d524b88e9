//! What groups rows: tabs, headings, notes and buttons.

use egui::collapsing_header::CollapsingState;
use egui::{
    Align2, Button, Label, Rect, Response, RichText, Role, Sense, StrokeKind, TextStyle, Ui, UiBuilder, WidgetInfo,
    vec2,
};

use super::choice::text_width;
use super::finder::{self, Control};
use super::row::{cells, height, strip};
use crate::ui::icons::Icon;

/// A heading that folds the rows below it.
pub struct Section<'a> {
    title: &'a str,
    starts_open: bool,
}

impl<'a> Section<'a> {
    pub fn open(title: &'a str) -> Self {
        Self { title, starts_open: true }
    }

    pub fn folded(title: &'a str) -> Self {
        Self { title, starts_open: false }
    }

    /// Starts open where its settings are in use.
    pub fn open_if(title: &'a str, starts_open: bool) -> Self {
        Self { title, starts_open }
    }

    pub fn show(self, ui: &mut Ui, rows: impl FnOnce(&mut Ui)) {
        let id = ui.scope_id().with(("section", self.title));
        let mut state = CollapsingState::load_with_default_open(ui.ctx(), id, self.starts_open);
        ui.add_space(4.0);
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height(ui)));
        let response = ui.interact(rect, id.with("heading"), Sense::click());
        if response.clicked() {
            state.toggle(ui);
        }
        if finder::enter(ui, self.title) {
            state.set_open(true);
        }
        let is_open = state.is_open();
        // One that merely started folded may yet open for another object. None folds by itself.
        if is_open || response.clicked() {
            state.store(ui.ctx());
        }
        response.widget_info(|| WidgetInfo::labeled(Role::DisclosureTriangle, true, self.title));
        ui.ctx().accesskit_node_builder(response.id, |node| node.set_expanded(is_open));

        let (painter, visuals) = (ui.painter(), ui.visuals());
        let font = TextStyle::Button.resolve(ui.style());
        let title =
            painter.text(rect.left_center(), Align2::LEFT_CENTER, self.title, font, visuals.strong_text_color());
        let middle = rect.right_center() - vec2(9.0, 0.0);
        painter.hline(title.right() + 8.0..=middle.x - 11.0, middle.y, visuals.widgets.noninteractive.bg_stroke);
        let color = if response.hovered() { visuals.strong_text_color() } else { visuals.weak_text_color() };
        let chevron = if is_open { Icon::Down } else { Icon::Right };
        chevron.paint(painter, middle, color);
        mark_focus(ui, &response);
        if is_open {
            let body = ui.scope_builder(UiBuilder::new().scope_id(id), rows).response.rect;
            if response.clicked() {
                let in_sight = body.bottom().min(rect.top() + ui.clip_rect().height());
                ui.scroll_to_rect(rect.with_max_y(in_sight), None);
            }
        }
        finder::leave(ui);
    }
}

/// A strip of tabs across the panel. Returns the one that was clicked.
pub fn tabs(ui: &mut Ui, labels: &[&str], current: usize) -> Option<usize> {
    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), height(ui) + 8.0));
    let widths: Vec<_> = labels.iter().map(|label| text_width(ui, label)).collect();
    let total: f32 = widths.iter().sum();
    let shrink = ((whole.width() - 6.0 * labels.len() as f32) / total).min(1.0);
    let padding = (whole.width() - total * shrink) / labels.len() as f32;
    let mut font = TextStyle::Button.resolve(ui.style());
    font.size *= shrink;
    let (painter, visuals) = (ui.painter(), ui.visuals());
    painter.hline(whole.x_range(), whole.bottom() - 0.5, visuals.widgets.noninteractive.bg_stroke);
    let (mut chosen, mut left) = (None, whole.left());
    for (index, (label, width)) in labels.iter().zip(widths).enumerate() {
        let tab = whole.with_min_x(left).with_max_x(left + width * shrink + padding);
        let response = ui.interact(tab, ui.scope_id().with(("tab", index)), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::Tab, true, index == current, label));
        let color =
            if index == current || response.hovered() { visuals.strong_text_color() } else { visuals.text_color() };
        painter.text(tab.center(), Align2::CENTER_CENTER, label, font.clone(), color);
        if index == current {
            painter.rect_filled(tab.with_min_y(tab.bottom() - 2.0), 1.0, visuals.hyperlink_color);
        }
        mark_focus(ui, &response);
        chosen = chosen.or(response.clicked().then_some(index));
        left = tab.right();
    }
    chosen
}

fn mark_focus(ui: &Ui, response: &Response) {
    if response.has_focus() {
        ui.painter().rect_stroke(response.rect, 3.0, ui.visuals().selection.stroke, StrokeKind::Inside);
    }
}

/// Equal buttons across the panel, each with a label, a tooltip and whether it is enabled. Says which were clicked.
pub fn buttons<const N: usize>(ui: &mut Ui, buttons: [(&str, &str, bool); N]) -> [bool; N] {
    let cells: Vec<Rect> = cells(strip(ui, height(ui)), N).collect();
    std::array::from_fn(|index| {
        let (label, tip, is_enabled) = buttons[index];
        finder::report(ui, label, tip, cells[index]);
        if is_enabled && finder::report_control(ui, || Control::Button) == Some(1) {
            return true;
        }
        let mut ui = ui.new_child(UiBuilder::new().max_rect(cells[index]));
        ui.spacing_mut().button_padding.x = 2.0;
        if !is_enabled {
            ui.disable();
        }
        ui.place(cells[index], Button::new(label).truncate()).on_hover_text(tip).on_disabled_hover_text(tip).clicked()
    })
}

/// A quiet line of explanation.
pub fn note(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(text).weak()).wrap().selectable(false));
}

/// Why something could not be done, as a sentence.
pub fn error(ui: &mut Ui, message: impl ToString) {
    ui.add(Label::new(RichText::new(sentence(&message.to_string())).color(ui.visuals().error_fg_color)).wrap());
}

/// Why something shows less than was asked, as a sentence.
pub fn warning(ui: &mut Ui, message: &str) {
    ui.add(Label::new(RichText::new(sentence(message)).color(ui.visuals().warn_fg_color)).wrap());
}

/// `message` with a capital, unless it begins with a name such as a file's.
pub fn sentence(message: &str) -> String {
    let starts_with_word = message.split(' ').next().is_some_and(|word| word.bytes().all(|b| b.is_ascii_lowercase()));
    let (first, rest) = message.split_at(usize::from(starts_with_word).min(message.len()));
    first.to_uppercase() + rest
}
