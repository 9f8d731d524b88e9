//! The window's state, and the order of one frame.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::mpsc::Receiver;

use egui::{CentralPanel, Frame, Id, Key, Margin, Modal, Panel, Sides, Ui, ViewportCommand};
use serde::{Deserialize, Serialize};

use super::clock::Clock;
use super::command::pane_kind;
use super::dialogs::Dialogs;
use super::extensions::{PANES, Pane, PaneKind, Place};
use super::icons::{self, Icon};
use super::messages::Messages;
use super::navigation::Navigation;
use super::opening::Dropped;
use super::outliner::Outliner;
use super::palette::Palette;
use super::reloading::Safety;
use super::session::Session;
use super::status::Task;
use super::viewport::Canvas;
use super::{Command, Context, Launch, Request, theme};
use crate::base::Result;
use crate::figure;
use crate::render::LiveView;

/// Drape's window, as an [`eframe::App`].
pub struct App {
    pub(super) egui: egui::Context,
    pub(super) session: Session,
    pub(super) preferences: Preferences,
    pub(super) tasks: Vec<Task>,
    pub(super) messages: Messages,
    pub(super) dialogs: Dialogs,
    pub(super) safety: Safety,
    pub(super) canvas: Canvas,
    pub(super) navigation: Navigation,
    pub(super) outliner: Outliner,
    pub(super) clock: Clock,
    pub(super) palette: Option<Palette>,
    pub(super) shows_keys: bool,
    pub(super) dropped: Option<Dropped>,
    /// The file that Next and Previous last tried, which may not have opened.
    pub(super) browsed: Option<PathBuf>,
    /// The user has chosen what becomes of any unsaved changes.
    pub(super) is_quitting: bool,
    /// Closes when the last save that was started is over.
    pub(super) saving: Option<Receiver<()>>,
    panes: HashMap<&'static str, Box<dyn Pane>>,
    title: String,
    /// The text field that had the keyboard in the last frame.
    typing_in: Option<Id>,
}

/// What is remembered from run to run. egui itself remembers the theme and the sizes of panels.
#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Preferences {
    /// Newest first.
    pub recent: Vec<PathBuf>,
    pub shows_outliner: bool,
    pub shows_settings: bool,
    pub shows_statistics: bool,
    open_panes: BTreeSet<String>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            recent: Vec::new(),
            shows_outliner: true,
            shows_settings: true,
            shows_statistics: false,
            open_panes: BTreeSet::new(),
        }
    }
}

impl App {
    pub fn new(creation: &eframe::CreationContext<'_>, launch: Launch) -> Result<Self> {
        let egui = creation.egui_ctx.clone();
        launch.egui.get_or_init(|| egui.clone());
        theme::install(&egui);
        egui.add_font_provider(figure::system_fonts());
        let live = LiveView::new(creation.gl.clone().ok_or("there is no OpenGL context")?)?;
        let stored = creation.storage.and_then(|storage| eframe::get_value(storage, eframe::APP_KEY));
        let preferences: Preferences = stored.unwrap_or_default();
        let mut app = Self {
            egui,
            session: Session::new(launch.workspace, live, preferences.open_panes.clone()),
            preferences,
            tasks: vec![launch.opening],
            messages: Messages::default(),
            dialogs: Dialogs::new(launch.uses_system_dialogs),
            safety: Safety::new(launch.recovery_folder.clone()),
            canvas: Canvas::new(),
            navigation: Navigation::default(),
            outliner: Outliner::default(),
            clock: Clock::default(),
            palette: None,
            shows_keys: false,
            dropped: None,
            browsed: None,
            is_quitting: false,
            saving: None,
            panes: HashMap::new(),
            title: String::new(),
            typing_in: None,
        };
        if let Some(folder) = launch.recovery_folder {
            app.look_for_lost_work(folder);
        }
        Ok(app)
    }

    /// The scene, the selection and all else that panels are given.
    pub fn context(&mut self) -> Context<'_> {
        self.session.context()
    }

    /// Where the viewport was in the last frame.
    pub fn viewport_rect(&self) -> egui::Rect {
        self.canvas.rect
    }

    /// What the title bar says.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Whether frames to come will differ from the last even without input, the running clock aside.
    pub fn is_busy(&self) -> bool {
        !self.tasks.is_empty()
            || !self.session.requests.is_empty()
            || self.session.stage.is_pending
            || self.dropped.is_some()
            || self.navigation.is_busy()
            || self.dialogs.is_busy()
            || (self.canvas.is_refining() && !self.clock.is_running())
    }

    /// How many frames have drawn the scene afresh.
    pub fn redraw_count(&self) -> u64 {
        self.canvas.redraw_count()
    }

    fn lay_out(&mut self, ui: &mut Ui) {
        let bar = Frame::new().fill(theme::palette(ui).bar).inner_margin(Margin::symmetric(8, 3));
        Panel::top("menus").frame(bar).show(ui, |ui| self.menu_bar(ui));
        Panel::bottom("status").frame(bar).show(ui, |ui| self.status_bar(ui));
        let side = Frame::new().fill(ui.visuals().panel_fill).inner_margin(Margin::symmetric(10, 6));
        let width = ui.available_width();
        if self.preferences.shows_settings {
            let panel = Panel::right("settings").default_size(320.0).size_range(280.0..=(0.4 * width).max(280.0));
            panel.frame(side).show(ui, |ui| super::panels::show(ui, &mut self.session.context()));
        }
        if self.preferences.shows_outliner {
            let panel = Panel::left("outliner").default_size(188.0).size_range(150.0..=(0.3 * width).max(150.0));
            panel.frame(side.inner_margin(6)).show(ui, |ui| self.outliner.show(ui, &mut self.session.context()));
        }
        let room = ui.available_size();
        if let Some(kind) = self.open_pane_in(Place::Below) {
            let panel = Panel::bottom("below").resizable(true).default_size(0.35 * room.y);
            panel.size_range(0.15 * room.y..=0.75 * room.y).frame(side).show(ui, |ui| self.docked_pane(ui, kind));
        }
        if Clock::is_needed(&self.session.context()) {
            Panel::bottom("clock").frame(side).show(ui, |ui| Clock::bar(ui, &mut self.session.context()));
        }
        if let Some(kind) = self.open_pane_in(Place::Beside) {
            let width = self.panes.entry(kind.name).or_insert_with(kind.new).width(room.x);
            let panel = Panel::right(kind.name).default_size(width).size_range(width.min(260.0)..=0.75 * room.x);
            panel.frame(side).show(ui, |ui| self.docked_pane(ui, kind));
        }
        if let Some(kind) = self.open_pane_in(Place::Dialog) {
            let frame = theme::dialog_frame(&self.egui);
            if Modal::new(Id::unique(kind.name))
                .frame(frame)
                .show(ui.ctx(), |ui| self.dialog_pane(ui, kind))
                .should_close()
            {
                self.session.open_panes.remove(kind.name);
            }
        }
        self.show_palette();
        self.show_keys();
        self.show_dialogs();
        self.serve_requests();
        CentralPanel::no_frame().show(ui, |ui| self.show_viewport(ui));
        self.show_cards();
    }

    fn open_pane_in(&self, place: Place) -> Option<&'static PaneKind> {
        PANES.iter().find(|kind| kind.place == place && self.session.open_panes.contains(kind.name))
    }

    /// Opens or closes a pane. One that opens takes the place of any other that was there.
    pub(super) fn toggle_pane(&mut self, name: &str) {
        let (open, place) = (&mut self.session.open_panes, pane_kind(name).map(|kind| kind.place));
        if !open.remove(name) {
            open.retain(|other| pane_kind(other).map(|kind| kind.place) != place);
            open.insert(name.to_owned());
        }
    }

    /// Tells the scene whether its texture view is open, so that saving and exporting keep that.
    fn note_texture_view(&mut self) {
        let is_open = self.session.open_panes.contains(super::texture_view::PANE.name);
        self.session.document.scene.texture_view.visible = is_open;
    }

    fn docked_pane(&mut self, ui: &mut Ui, kind: &'static PaneKind) {
        ui.take_available_space();
        let title = |ui: &mut Ui| ui.strong(kind.name);
        let close = |ui: &mut Ui| icons::button(ui, Icon::Close, &format!("Close {}", kind.name)).clicked();
        if Sides::new().show(ui, title, close).1 {
            self.session.context().run(Command::Toggle(kind.name));
        }
        self.pane(ui, kind);
    }

    fn dialog_pane(&mut self, ui: &mut Ui, kind: &'static PaneKind) {
        theme::dialog_title(ui, kind.name);
        self.pane(ui, kind);
    }

    fn pane(&mut self, ui: &mut Ui, kind: &'static PaneKind) {
        self.panes.entry(kind.name).or_insert_with(kind.new).show(ui, &mut self.session.context());
    }

    fn serve_requests(&mut self) {
        while !self.session.requests.is_empty() {
            // The panels were laid out before this, so they show its outcome a frame later.
            self.egui.request_repaint();
            for request in std::mem::take(&mut self.session.requests) {
                match request {
                    Request::Run(command) => self.execute(command),
                    Request::Notice(notice) => self.messages.add(notice),
                    Request::Choose(choice, then) => {
                        self.choose(choice, |app, paths| then(&mut app.session.context(), paths));
                    }
                    Request::Copy(picture) => self.egui.copy_image(picture),
                    Request::Work(work) => self.tasks.push(work.into()),
                }
            }
        }
    }

    /// Whether the pointer or the keyboard is part way through an edit that should be one step of undo.
    fn is_mid_gesture(&mut self) -> bool {
        let field = self.egui.memory(|memory| memory.focused()).filter(|_| self.egui.text_edit_focused());
        let keeps_typing = std::mem::replace(&mut self.typing_in, field).is_some_and(|last| Some(last) == field);
        let arrows = [Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown];
        keeps_typing
            || self.egui.input(|input| input.pointer.any_down() || arrows.iter().any(|&key| input.key_down(key)))
    }

    fn record_edits(&mut self) {
        let document = &mut self.session.document;
        document.history.record(&document.scene);
        self.keep_work_safe();
    }

    fn update_title(&mut self) {
        let document = &self.session.document;
        let title = format!("{}{} - Drape", if document.has_unsaved_changes() { "*" } else { "" }, document.name());
        if title != self.title {
            self.egui.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for App {
    /// This runs also while the window is hidden, when it can still be asked to close.
    fn logic(&mut self, egui: &egui::Context, _: &mut eframe::Frame) {
        let is_closing = egui.input(|input| input.viewport().close_requested());
        if is_closing && !self.is_quitting && self.session.document.has_unsaved_changes() {
            egui.send_viewport_cmd(ViewportCommand::CancelClose);
            egui.send_viewport_cmd(ViewportCommand::Focus);
            self.execute(Command::Quit);
        }
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        let longest = self.canvas.longest_frame.max(frame.info().cpu_usage.unwrap_or(0.0));
        self.canvas.longest_frame = if self.preferences.shows_statistics { longest } else { 0.0 };
        if ui.input(|input| input.pointer.any_pressed()) {
            self.record_edits();
        }
        self.finish_tasks();
        self.reload_changed_files();
        self.take_dropped_files();
        self.read_keys();
        self.serve_requests();
        self.clock.advance(&self.egui, &mut self.session.context());
        self.session.restage();
        self.lay_out(ui);
        self.serve_requests();
        self.note_texture_view();
        if !self.is_mid_gesture() {
            self.record_edits();
            self.follow_files();
        }
        self.update_title();
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        let is_docked = |name: &&String| pane_kind(name).is_some_and(|kind| kind.place != Place::Dialog);
        self.preferences.open_panes = self.session.open_panes.iter().filter(is_docked).cloned().collect();
        eframe::set_value(storage, eframe::APP_KEY, &self.preferences);
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }
}
