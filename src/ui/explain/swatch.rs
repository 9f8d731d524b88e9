//! Patches of colour, and text placed by hand.

use egui::{Align2, Color32, FontId, Label, Layout, Rect, Response, RichText, Stroke, StrokeKind, Ui, UiBuilder};
use glam::{Vec4, Vec4Swizzles};

use crate::render::probe::bytes;
use crate::ui::widgets::color32;

const ALPHA_BAR: f32 = 3.0;

/// A colour with straight alpha. Alpha shows as a bar at the foot, since a checker would pass for more texels.
pub fn swatch(ui: &Ui, rect: Rect, radius: f32, color: Vec4) {
    let painter = ui.painter();
    painter.rect_filled(rect, radius, color32(bytes(color.xyz())));
    if color.w < 1.0 && rect.height() > 8.0 * ALPHA_BAR {
        let foot = rect.with_min_y(rect.bottom() - ALPHA_BAR);
        painter.with_clip_rect(foot).rect_filled(rect, radius, Color32::BLACK);
        let filled = foot.with_max_x(foot.left() + color.w * foot.width());
        painter.with_clip_rect(filled).rect_filled(rect, radius, Color32::WHITE);
    }
    if radius > 0.0 {
        let edge = Stroke::new(1.0, ui.visuals().strong_text_color().gamma_multiply(0.22));
        painter.rect_stroke(rect, radius, edge, StrokeKind::Inside);
    }
}

/// One line of text at the left, middle or right of `rect`, cut short if it must be.
pub fn text(ui: &mut Ui, rect: Rect, align: Align2, text: &str, font: FontId, color: Color32) -> Response {
    let width = ui.painter().layout_no_wrap(text.to_owned(), font.clone(), color).size().x.ceil() + 1.0;
    let place = align.align_size_within_rect(rect.size().min(egui::vec2(width, rect.height())), rect);
    let mut within = ui.new_child(UiBuilder::new().max_rect(place).layout(Layout::left_to_right(egui::Align::Center)));
    within.add(Label::new(RichText::new(text).font(font).color(color)).truncate())
}
