//! The steps of an explanation, down a rail whose stops show the colour so far.

use egui::{Align2, FontId, Frame, Label, Margin, Rect, RichText, Stroke, Ui, Vec2, pos2, vec2};
use glam::Vec3;

use super::swatch::{swatch, text};
use super::texels;
use crate::render::probe::{Entry, Step};

const STOP: f32 = 14.0;
/// From the pane's edge to a step's text.
const INDENT: i8 = 22;
const TITLE_HEIGHT: f32 = 22.0;
const ROW_HEIGHT: f32 = 17.0;
const LABEL_WIDTH: f32 = 62.0;
const FIGURE_WIDTH: f32 = 41.0;

fn words() -> FontId {
    FontId::proportional(12.0)
}

pub fn figures() -> FontId {
    FontId::monospace(11.0)
}

pub fn show(ui: &mut Ui, steps: &[Step<'_>]) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let (rail, line) = (ui.cursor().left() + STOP / 2.0, ui.visuals().widgets.noninteractive.bg_stroke.color);
    let mut last_stop = None;
    for step in steps {
        let stop = Rect::from_center_size(pos2(rail, ui.cursor().top() + TITLE_HEIGHT / 2.0), Vec2::splat(STOP));
        if let Some(above) = last_stop.replace(stop.bottom()) {
            ui.painter().vline(rail, above + 3.0..=stop.top() - 3.0, Stroke::new(2.0, line));
        }
        match step.color {
            Some(color) => swatch(ui, stop, STOP / 2.0, color),
            None => drop(ui.painter().circle_stroke(stop.center(), 5.0, (1.5, ui.visuals().weak_text_color()))),
        }
        // The right margin keeps the figures clear of the scroll bar.
        Frame::new().inner_margin(Margin { left: INDENT, right: 6, top: 0, bottom: 8 }).show(ui, |ui| {
            heading(ui, TITLE_HEIGHT, FontId::proportional(14.0), step.title, &step.detail);
            step.entries.iter().for_each(|it| entry(ui, it));
        });
    }
}

fn row(ui: &mut Ui, height: f32) -> Rect {
    ui.allocate_space(vec2(ui.available_width(), height)).1
}

fn heading(ui: &mut Ui, height: f32, font: FontId, title: &str, detail: &str) {
    let (rect, visuals) = (row(ui, height), ui.visuals());
    let (strong, weak) = (visuals.strong_text_color(), visuals.weak_text_color());
    let end = text(ui, rect, Align2::LEFT_CENTER, title, font, strong).rect.right();
    text(ui, rect.with_min_x(end + 8.0), Align2::RIGHT_CENTER, detail, words(), weak);
}

fn entry(ui: &mut Ui, entry: &Entry<'_>) {
    let (ordinary, weak) = (ui.visuals().text_color(), ui.visuals().weak_text_color());
    match entry {
        Entry::Fact(label, value) => {
            // A long value wraps, since cutting it short would hide digits.
            let room = ui.available_width() - LABEL_WIDTH;
            let height = ui.painter().layout(value.clone(), words(), ordinary, room).size().y;
            let rect = row(ui, ROW_HEIGHT.max(height + 3.0));
            let (left, right) = rect.split_left_right_at_x(rect.left() + LABEL_WIDTH);
            text(ui, left.with_max_y(left.top() + ROW_HEIGHT), Align2::LEFT_CENTER, label, words(), weak);
            let mut within = ui.new_child(egui::UiBuilder::new().max_rect(right.with_min_y(right.top() + 1.5)));
            within.add(Label::new(RichText::new(value).font(words())).wrap().selectable(true));
        }
        Entry::Group(name, figures) => {
            ui.add_space(3.0);
            heading(ui, ROW_HEIGHT, words(), name, figures);
        }
        Entry::Term(label, color) => channels(ui, label, *color, false),
        Entry::Total(label, color) => {
            let rule = row(ui, 5.0);
            ui.painter().hline(rule.x_range(), rule.center().y, ui.visuals().widgets.noninteractive.bg_stroke);
            channels(ui, label, *color, true);
        }
        Entry::Working(line) => {
            ui.add(Label::new(RichText::new(line).font(figures())).wrap());
            ui.add_space(3.0);
        }
        Entry::Texels(levels) => texels::show(ui, levels),
        Entry::Note(note) => {
            ui.add_space(2.0);
            ui.add(Label::new(RichText::new(note).font(words()).color(weak)).wrap());
        }
    }
}

/// A swatch, a name, and red, green and blue in columns. What adds nothing is faint, and what will be clamped stands out.
fn channels(ui: &mut Ui, label: &str, color: Vec3, is_total: bool) {
    let (rect, visuals) = (row(ui, ROW_HEIGHT), ui.visuals().clone());
    let ink = match (is_total, color.max_element() < 5e-4) {
        (true, _) => visuals.strong_text_color(),
        (false, true) => visuals.weak_text_color().gamma_multiply(0.7),
        (false, false) => visuals.text_color(),
    };
    swatch(ui, Align2::LEFT_CENTER.align_size_within_rect(Vec2::splat(11.0), rect), 2.0, color.extend(1.0));
    let first = rect.right() - 3.0 * FIGURE_WIDTH;
    text(ui, rect.with_min_x(rect.left() + 17.0).with_max_x(first + 2.0), Align2::LEFT_CENTER, label, words(), ink);
    for (column, value) in color.to_array().into_iter().enumerate() {
        let left = first + FIGURE_WIDTH * column as f32;
        let ink = if value > 1.0005 { visuals.warn_fg_color } else { ink };
        let decimals = 3usize.saturating_sub(value.max(1.0).log10() as usize);
        let cell = rect.with_min_x(left).with_max_x(left + FIGURE_WIDTH);
        text(ui, cell, Align2::RIGHT_CENTER, &format!("{value:.decimals$}"), figures(), ink);
    }
}
