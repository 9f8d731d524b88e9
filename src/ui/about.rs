//! The version, and the manual as it was when Drape was built.

use egui::{Button, Key, Label, RichText, ScrollArea, Sides, Ui, vec2};

use super::theme::dialog_button;
use super::{Command, Context, Menu, Pane, PaneKind, Place};

pub const PANE: PaneKind = PaneKind {
    name: "Manual and version",
    menu: Menu::Help,
    shortcut: None,
    place: Place::Dialog,
    new: || Box::<Manual>::default(),
};

/// The pages about the window. The rest of the manual is about files and commands.
const PAGES: [(&str, &str); 9] = [
    ("Start", include_str!("../../docs/start.md")),
    ("Window", include_str!("../../docs/window.md")),
    ("Tools", include_str!("../../docs/tools.md")),
    ("Panels", include_str!("../../docs/panels.md")),
    ("Contours", include_str!("../../docs/contours.md")),
    ("Texture faults", include_str!("../../docs/texture-faults.md")),
    ("Maps", include_str!("../../docs/maps.md")),
    ("Figures", include_str!("../../docs/figures.md")),
    ("Export", include_str!("../../docs/export.md")),
];

#[derive(Default)]
struct Manual {
    page: usize,
}

impl Pane for Manual {
    fn show(&mut self, ui: &mut Ui, context: &mut Context<'_>) {
        let is_entered =
            ui.memory(|memory| memory.focused().is_none()) && ui.input(|input| input.key_pressed(Key::Enter));
        let size = (ui.ctx().content_rect().size() - vec2(80.0, 230.0)).min(vec2(760.0, 560.0));
        ui.set_width(size.x);
        ui.weak(concat!(
            "Drape ",
            env!("CARGO_PKG_VERSION"),
            ". The whole manual is in the docs folder of its source."
        ));
        ui.horizontal_wrapped(|ui| {
            for (index, (title, _)) in PAGES.iter().enumerate() {
                if ui.add(Button::selectable(index == self.page, *title)).clicked() {
                    self.page = index;
                }
            }
        });
        ui.separator();
        let area = ScrollArea::vertical().id_salt(self.page).auto_shrink(false);
        area.max_height(size.y).min_scrolled_height(size.y).show(ui, |ui| {
            PAGES[self.page].1.replace("\r\n", "\n").split("\n\n").for_each(|text| block(ui, text.trim_matches('\n')));
        });
        ui.add_space(8.0);
        let close = |ui: &mut Ui| ui.add(dialog_button("Close", true)).clicked();
        if Sides::new().show(ui, |_| {}, close).1 || is_entered {
            context.run(Command::Toggle(PANE.name));
        }
    }
}

/// Shows a heading, a table, a listing, a list or a paragraph.
fn block(ui: &mut Ui, text: &str) {
    let paragraph = |ui: &mut Ui, text: RichText| _ = ui.add(Label::new(text).wrap());
    if text.starts_with('#') {
        ui.add_space(8.0);
        paragraph(ui, RichText::new(plain(text.trim_start_matches(['#', ' ']))).size(15.0).strong());
    } else if text.starts_with('|') {
        for (index, row) in text.lines().enumerate().filter(|(index, _)| *index != 1) {
            let cells: Vec<_> =
                row.trim_matches('|').split('|').map(|cell| RichText::new(plain(cell.trim()))).collect();
            ui.columns(cells.len(), |columns| {
                for (ui, cell) in columns.iter_mut().zip(cells) {
                    ui.vertical(|ui| paragraph(ui, if index == 0 { cell.weak() } else { cell }));
                }
            });
        }
    } else if text.starts_with("```") || text.ends_with("```") {
        let lines: Vec<_> = text.lines().filter(|line| !line.starts_with("```")).collect();
        paragraph(ui, RichText::new(lines.join("\n")).monospace());
    } else if text.starts_with(['-', '1']) {
        paragraph(ui, plain(&text.replace("\n   ", " ").replace("\n  ", " ")).into());
    } else if !text.starts_with("![") {
        paragraph(ui, plain(&text.replace('\n', " ")).into());
    }
    ui.add_space(4.0);
}

/// `markdown` without the marks of emphasis, code and links.
fn plain(markdown: &str) -> String {
    let mut text = markdown.replace("**", "").replace('`', "");
    while let Some((middle, length)) = text.find("](").and_then(|middle| Some((middle, text[middle..].find(')')?))) {
        text.replace_range(middle..=middle + length, "");
        text[..middle].rfind('[').into_iter().for_each(|start| _ = text.remove(start));
    }
    text
}
