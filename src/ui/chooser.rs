//! The file chooser for systems that have none.

use std::path::{Path, PathBuf};

use egui::{Align, Atom, Button, Frame, Id, IdSalt, Key, Layout, Modal, ScrollArea, TextEdit, Ui, Vec2, vec2};

use super::folder::{Entry, list_folder};
use super::icons::Icon;
use super::{FileChoice, theme};
use crate::base::{Job, Patience, Waker};
use crate::formats;

pub enum Outcome {
    Undecided,
    /// Nothing, if the user cancelled.
    Chose(Vec<PathBuf>),
    NoDialog,
}

pub struct Chooser {
    folder: PathBuf,
    listing: Job<Vec<Entry>>,
    /// A name in the folder, or a whole path.
    typed: String,
    complaint: Option<String>,
    wants_focus: bool,
    waker: Waker,
}

fn listing(folder: &Path, waker: &Waker) -> Job<Vec<Entry>> {
    let folder = folder.to_owned();
    Job::start(waker.clone(), move |_| list_folder(&folder))
}

impl Chooser {
    pub fn new(choice: &FileChoice, folder: PathBuf, waker: Waker) -> Self {
        let typed = choice.save_as.clone().unwrap_or_default();
        Self { listing: listing(&folder, &waker), folder, typed, complaint: None, wants_focus: true, waker }
    }

    #[cfg(feature = "internals")]
    pub fn is_listing(&self) -> bool {
        self.listing.is_running()
    }

    fn enter(&mut self, folder: PathBuf) {
        self.folder = folder.canonicalize().unwrap_or(folder);
        (self.listing, self.complaint) = (listing(&self.folder, &self.waker), None);
    }

    pub fn show(&mut self, egui: &egui::Context, choice: &FileChoice) -> Outcome {
        let size = (egui.content_rect().size() - vec2(100.0, 270.0)).min(vec2(600.0, 360.0));
        let shown = Modal::new(Id::unique("chooser")).frame(theme::dialog_frame(egui)).show(egui, |ui| {
            ui.set_width(size.x);
            theme::dialog_title(ui, &choice.title);
            self.places(ui);
            let well = Frame::new().fill(ui.visuals().extreme_bg_color).stroke(ui.visuals().window_stroke);
            let is_picked = well.corner_radius(4).inner_margin(4).show(ui, |ui| self.entries(ui, choice, size.y)).inner;
            ui.add_space(4.0);
            let is_entered = self.name_field(ui);
            ui.add_space(6.0);
            let buttons = |ui: &mut Ui| {
                let verb = if choice.save_as.is_some() { "Save" } else { "Open" };
                let clicks = [(verb, true), ("Cancel", false)]
                    .map(|(label, is_main)| ui.add(theme::dialog_button(label, is_main)).clicked());
                if let Some(complaint) = &self.complaint {
                    ui.add(
                        egui::Label::new(egui::RichText::new(complaint).color(ui.visuals().error_fg_color)).truncate(),
                    );
                }
                clicks
            };
            match ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), buttons).inner).inner {
                [_, true] => Outcome::Chose(Vec::new()),
                [is_clicked, _] if is_clicked || is_picked || is_entered => self.accept(choice),
                _ => Outcome::Undecided,
            }
        });
        if shown.should_close() { Outcome::Chose(Vec::new()) } else { shown.inner }
    }

    fn places(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            for (label, folder) in [("Up", self.folder.parent().map(Path::to_owned)), ("Home", dirs::home_dir())] {
                if ui.add_enabled(folder.is_some(), Button::new(label)).clicked() {
                    self.enter(folder.unwrap_or_default());
                }
            }
            ui.add(egui::Label::new(self.folder.display().to_string()).truncate());
        });
    }

    /// Says whether a file was double-clicked.
    fn entries(&mut self, ui: &mut Ui, choice: &FileChoice, height: f32) -> bool {
        ui.set_min_size(vec2(ui.available_width(), height));
        let entries = match self.listing.result(Patience::none()) {
            Some(Ok(entries)) => entries,
            other => {
                ui.weak(other.and_then(|result| result.as_ref().err()).map_or("", crate::base::Error::cause));
                return false;
            }
        };
        let is_offered = |entry: &&Entry| {
            let extension = formats::extension(&entry.path);
            let is_of_kind = choice.filters.is_empty() || choice.filters.iter().any(|it| it.1.contains(&extension));
            entry.is_folder || (is_of_kind && !choice.is_folder)
        };
        let entries: Vec<_> = entries.iter().filter(is_offered).collect();
        let (row_height, mut clicked) = (ui.spacing().interact_size.y, None);
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().id_salt(&self.folder).max_height(height).auto_shrink(false);
        area.show_rows(ui, row_height, entries.len(), |ui, rows| {
            for entry in &entries[rows] {
                let (name, icon) = (super::document::name_of(&entry.path), IdSalt::new("icon"));
                let atoms = (Atom::custom(icon, Vec2::splat(16.0)), name.as_str(), Atom::grow());
                let button = Button::selectable(name == self.typed, atoms).truncate();
                let row = button.min_size(vec2(ui.available_width(), row_height)).atom_ui(ui);
                if let Some(rect) = row.rect(icon).filter(|_| entry.is_folder) {
                    Icon::Group.paint(ui.painter(), rect.center(), ui.visuals().hyperlink_color);
                }
                if row.response.clicked() {
                    clicked = Some(((*entry).clone(), name));
                }
            }
        });
        match clicked {
            Some((entry, _)) if entry.is_folder => self.enter(entry.path),
            // A second click, quick or not, takes the file.
            Some((_, name)) => return std::mem::replace(&mut self.typed, name) == self.typed,
            None => {}
        }
        false
    }

    /// Says whether Enter was pressed in it.
    fn name_field(&mut self, ui: &mut Ui) -> bool {
        let field = TextEdit::singleline(&mut self.typed).hint_text("File name or path").desired_width(f32::INFINITY);
        let mut field = field.margin(vec2(8.0, 5.0)).show(ui);
        let response = field.response.response.clone().accessible_name("File name");
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            response.request_focus();
            let all = egui::text::CCursorRange::select_all(&field.galley);
            field.state.cursor.set_char_range(Some(all));
            field.state.store(ui.ctx(), response.id);
        }
        response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }

    fn accept(&mut self, choice: &FileChoice) -> Outcome {
        let from_home = Path::new(self.typed.trim()).strip_prefix("~").ok().zip(dirs::home_dir());
        let path = from_home.map_or_else(|| self.folder.join(self.typed.trim()), |(rest, home)| home.join(rest));
        if path.is_dir() && choice.is_folder {
            return Outcome::Chose(vec![path]);
        } else if path.is_dir() {
            self.typed = choice.save_as.clone().unwrap_or_default();
            self.enter(path);
        } else if path.exists() || (choice.save_as.is_some() && path.parent().is_some_and(Path::is_dir)) {
            return Outcome::Chose(vec![path]);
        } else {
            let lacking = if choice.save_as.is_some() || choice.is_folder { "folder" } else { "file" };
            self.complaint = Some(format!("There is no such {lacking}"));
        }
        self.wants_focus = true;
        Outcome::Undecided
    }
}
