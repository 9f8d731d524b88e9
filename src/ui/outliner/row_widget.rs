//! How one row of the outliner looks.

use egui::{Id, Rect, Response, Role, Sense, StrokeKind, TextStyle, TextWrapMode, Ui, WidgetInfo, WidgetText, vec2};

use super::rows::{Entry, Row};
use crate::ui::icons::Icon;
use crate::ui::widgets::sentence;

pub const ROW_HEIGHT: f32 = 24.0;
const INDENT: f32 = 12.0;
const ICON_WIDTH: f32 = 18.0;

pub struct Drawn {
    pub response: Response,
    /// Where the name goes.
    pub text_rect: Rect,
    pub is_fold_clicked: bool,
    pub is_eye_clicked: bool,
}

/// `warning` is why it shows nothing. While it is being renamed, the caller draws the name.
pub fn show(ui: &mut Ui, row: &Row<'_>, is_selected: bool, is_renaming: bool, warning: Option<&str>) -> Drawn {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    let (name, is_object) = (row.name(), matches!(row.entry, Entry::Object));
    // A model's names need not differ, so a part is told by its place.
    let id = if is_object { Id::unique(("outliner", row.object.id())) } else { ui.next_auto_id().with("part") };
    let response = ui.interact(rect, id, if is_object { Sense::click_and_drag() } else { Sense::click() });
    response.widget_info(|| WidgetInfo::selected(Role::TreeItem, true, is_selected, &name));
    let visuals = ui.visuals().clone();
    if is_selected || response.contains_pointer() {
        let fill = if is_selected { visuals.selection.bg_fill } else { visuals.widgets.inactive.weak_bg_fill };
        ui.painter().rect_filled(rect, 4.0, fill);
    }
    if response.has_focus() {
        outline(ui, rect);
    }

    let left = rect.left() + (row.depth as f32 * INDENT).min(rect.width() / 2.5);
    let cell = |left: f32| Rect::from_min_size(egui::pos2(left, rect.top()), vec2(ICON_WIDTH, ROW_HEIGHT));
    let is_dim = row.is_under_hidden || !row.is_visible;
    let color = if is_selected { visuals.strong_text_color() } else { visuals.text_color() };
    let color = color.gamma_multiply(if is_dim { 0.5 } else { 1.0 });
    let is_fold_clicked = row.is_unfolded.is_some_and(|is_unfolded| {
        let (icon, verb) = if is_unfolded { (Icon::Down, "Fold") } else { (Icon::Right, "Unfold") };
        small_button(ui, cell(left), id.with("fold"), Some(icon), &format!("{verb} {name}"))
    });
    let icon_cell = cell(left + ICON_WIDTH - 2.0);
    match warning {
        Some(_) => Icon::Warning.paint(ui.painter(), icon_cell.center(), visuals.warn_fg_color),
        None => {
            row.icon.iter().for_each(|icon| icon.paint(ui.painter(), icon_cell.center(), color.gamma_multiply(0.75)))
        }
    }
    let (eye, verb) = if row.is_visible { (Icon::Shown, "Hide") } else { (Icon::Hidden, "Show") };
    let eye = Some(eye).filter(|_| is_selected || response.contains_pointer() || !row.is_visible);
    let eye_cell = cell(rect.right() - ICON_WIDTH - 4.0);
    let is_eye_clicked = small_button(ui, eye_cell, id.with("eye"), eye, &format!("{verb} {name}"));

    let text_left = if row.icon.is_some() { icon_cell.right() + 4.0 } else { icon_cell.left() + 4.0 };
    let text_rect = rect.with_min_x(text_left).with_max_x(eye_cell.left() - 2.0);
    let text =
        WidgetText::from(&name).into_galley(ui, Some(TextWrapMode::Truncate), text_rect.width(), TextStyle::Body);
    let response = match warning.or(text.elided.then_some(&name)) {
        Some(tip) => response.on_hover_text(sentence(tip)),
        None => response,
    };
    if !is_renaming {
        let color = if row.icon.is_some() { color } else { visuals.weak_text_color() };
        ui.painter().galley(text_rect.left_center() - vec2(0.0, text.size().y / 2.0), text, color);
    }
    Drawn { response, text_rect, is_fold_clicked, is_eye_clicked }
}

pub fn outline(ui: &Ui, rect: Rect) {
    ui.painter().rect_stroke(rect, 4.0, ui.visuals().widgets.active.bg_stroke, StrokeKind::Inside);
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
        outline(ui, rect);
    }
    response.clicked()
}
