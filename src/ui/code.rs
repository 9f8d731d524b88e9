//! The pane that shows the selected object's state as OpenGL 1.x calls.

use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, Frame, Key, KeyboardShortcut, Label, Modifiers, ScrollArea, Shape, Sides, TextStyle, Ui};

use super::widgets::note;
use super::{Context, Menu, Pane, PaneKind, Place, export};
use crate::export::code::{Kind, Line, VEC4, calls_of_part};
use crate::export::{Format, Options};
use crate::scene::ObjectId;

pub const PANE: PaneKind = PaneKind {
    name: "Code",
    menu: Menu::Inspect,
    shortcut: Some(KeyboardShortcut::new(Modifiers::SHIFT, Key::E)),
    place: Place::Below,
    new: || Box::new(Code::default()),
};

#[derive(Default)]
struct Code {
    /// The object and material slot that `lines` describe.
    subject: Option<(ObjectId, usize)>,
    lines: Vec<Line>,
    /// For each line, whether the last edit changed it.
    changed: Vec<bool>,
}

impl Code {
    /// Returns the line to bring into view, if an edit has just changed one.
    fn update(&mut self, subject: (ObjectId, usize), lines: Vec<Line>) -> Option<usize> {
        if self.subject.replace(subject) != Some(subject) {
            (self.changed, self.lines) = (vec![false; lines.len()], lines);
            return None;
        }
        let old = std::mem::replace(&mut self.lines, lines);
        if old == self.lines {
            return None;
        }
        self.changed = changed_lines(&old, &self.lines);
        self.changed.iter().position(|&is_changed| is_changed)
    }

    fn listing(&self, ui: &mut Ui, reveal: Option<usize>) {
        ui.spacing_mut().item_spacing.y = 2.0;
        let accent = ui.visuals().hyperlink_color;
        for (index, (line, &is_changed)) in self.lines.iter().zip(&self.changed).enumerate() {
            let behind = ui.painter().add(Shape::Noop);
            let response = ui.add(Label::new(colored(ui, line)).extend().selectable(true));
            let across = response.rect.expand2(egui::vec2(6.0, 1.0)).with_max_x(ui.clip_rect().right());
            if is_changed {
                ui.painter().set(behind, Shape::rect_filled(across, 2.0, accent.gamma_multiply(0.2)));
                ui.painter().rect_filled(across.with_max_x(across.left() + 2.0), 0.0, accent);
                ui.ctx().accesskit_node_builder(response.id, |node| node.set_description("Changed by the last edit"));
            }
            if reveal == Some(index) {
                // Only its start, so that a long line does not scroll the listing sideways.
                ui.scroll_to_rect(across.with_max_x(across.left() + 1.0).expand2(egui::vec2(0.0, 16.0)), None);
            }
        }
    }
}

impl Pane for Code {
    fn show(&mut self, ui: &mut Ui, context: &mut Context<'_>) {
        let stage = context.stage;
        let item = context.shown().target(|_| true).and_then(|item| stage.item(item.id));
        let part = context.selection.as_ref().and_then(|selection| selection.part.as_ref());
        let Some((item, slot)) = item.and_then(|item| Some((item, item.content.slot_for(part)?))) else {
            return note(ui, "There is no surface to show the OpenGL calls for.");
        };
        let part = context.scene.object(item.id).zip(item.main.materials.get(slot).and_then(Option::as_ref));
        let lines =
            part.map(|(object, resolved)| calls_of_part(stage, object, &item.main, resolved)).unwrap_or_default();
        let reveal = self.update((item.id, slot), lines);

        let title = |ui: &mut Ui| ui.weak(format!("OpenGL 1.x calls for {}", item.label));
        Sides::new().shrink_left().truncate().show(ui, title, |ui| {
            if ui.button("Export program…").on_hover_text("Writes a C program that draws the whole scene").clicked() {
                export::save(context, Format::C, Options::of_size(context.viewport_size));
            }
            if ui.button("Copy").on_hover_text("Copies these calls").clicked() {
                ui.ctx().copy_text(self.lines.iter().fold(format!("{VEC4}\n"), |text, line| format!("{text}{line}\n")));
                context.notify("Copied the calls.");
            }
        });
        Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(4).inner_margin(2).show(ui, |ui| {
            ScrollArea::both().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
                Frame::new().inner_margin(6).show(ui, |ui| self.listing(ui, reveal));
            });
        });
    }
}

/// For each of `new`, whether it is a call that `old` lacks under the same heading.
fn changed_lines(old: &[Line], new: &[Line]) -> Vec<bool> {
    let is_call = |line: &Line| line.0.first().is_some_and(|(kind, _)| *kind == Kind::Function);
    let is_blank = |line: &Line| line.0.is_empty();
    let is_new = |group: &[Line], line: &Line| match old.split(is_blank).find(|old| old.first() == group.first()) {
        Some(same_group) => !same_group.contains(line),
        // A heading that is itself new may head calls that have not changed.
        None => !is_call(line) || !old.contains(line),
    };
    let groups = new.split_inclusive(is_blank);
    groups.flat_map(|group| group.iter().map(|line| !is_blank(line) && is_new(group, line))).collect()
}

fn colored(ui: &Ui, line: &Line) -> LayoutJob {
    let (visuals, mut job) = (ui.visuals(), LayoutJob::default());
    let font = TextStyle::Monospace.resolve(ui.style());
    job.append("", 0.0, TextFormat::simple(font.clone(), visuals.text_color()));
    for (kind, text) in &line.0 {
        let color = match (kind, visuals.dark_mode) {
            (Kind::Plain, _) => visuals.text_color(),
            (Kind::Comment, _) => visuals.weak_text_color(),
            (Kind::Function, _) => visuals.hyperlink_color,
            (Kind::Number, _) => visuals.warn_fg_color,
            (Kind::Constant, true) => Color32::from_rgb(0x86, 0xd3, 0xb0),
            (Kind::Constant, false) => Color32::from_rgb(0x0b, 0x6e, 0x4f),
        };
        job.append(text, 0.0, TextFormat::simple(font.clone(), color));
    }
    job
}
