//! The window's parts, and the order of one frame.

use std::sync::Arc;

use egui::{CentralPanel, Frame, Id, Key, Margin, Panel, Popup, Ui, ViewportCommand};

use super::clock::Clock;
use super::export::WindowPainter;
use super::files::browsing::Browser;
use super::files::dropping::Dropped;
use super::files::recovery::Autosave;
use super::files::reloading::Reloader;
use super::navigation::Navigation;
use super::outliner::Outliner;
use super::palette::Palette;
use super::panes::{self, LEAST_PANE, LEAST_VIEWPORT, Panes};
use super::preferences::Preferences;
use super::session::Session;
use super::slides::Slides;
use super::tasks::{Task, TaskKind};
use super::tools::toolbar;
use super::viewport_panel::ViewportPanel;
use super::{
    Command, Launch, Place, Request, Work, actions, availability, keys, menus, panels, panorama, registry, status,
    texture_view, theme,
};
use crate::base::{Result, lock};
use crate::figure;
use crate::render::LiveView;
use crate::workspace::Workspace;

const LEAST_OUTLINER: f32 = 150.0;
const LEAST_SETTINGS: f32 = 280.0;

/// Drape's window, as an [`eframe::App`].
pub struct App {
    pub(super) session: Session,
    pub(super) viewport: ViewportPanel,
    outliner: Outliner,
    clock: Clock,
    slides: Slides,
    panes: Panes,
    palette: Palette,
    shows_keys: bool,
    browser: Browser,
    dropped: Dropped,
    reloader: Reloader,
    autosave: Option<Autosave>,
    export_painter: WindowPainter,
    /// Of the document that the parts last saw.
    serial: u64,
    /// The camera was inside a panorama when the parts last saw it.
    was_inside: bool,
    title: String,
    /// The text field that had the keyboard in the last frame.
    typing_in: Option<Id>,
}

impl App {
    pub fn new(creation: &eframe::CreationContext<'_>, launch: Launch) -> Result<Self> {
        let egui = creation.egui_ctx.clone();
        launch.egui.get_or_init(|| egui.clone());
        let context = creation.gl.clone().ok_or("there is no OpenGL context")?;
        let stored = creation.storage.and_then(|storage| eframe::get_value(storage, eframe::APP_KEY));
        let mut app =
            Self::empty(egui, context, launch.workspace, stored.unwrap_or_default(), launch.uses_system_dialogs)?;
        app.session.tasks.push(launch.opening);
        app.autosave = launch.recovery_folder.map(|folder| Autosave::start(&mut app.session, folder));
        Ok(app)
    }

    /// With an empty scene, and keeping no copies of unsaved work.
    pub(super) fn empty(
        egui: egui::Context,
        context: Arc<glow::Context>,
        workspace: Workspace,
        preferences: Preferences,
        uses_system_dialogs: bool,
    ) -> Result<Self> {
        theme::install(&egui);
        egui.add_font_provider(figure::system_fonts());
        let live = LiveView::new(context)?.compiling_in_background();
        Ok(Self {
            autosave: None,
            session: Session::new(egui, workspace, live, preferences, uses_system_dialogs),
            viewport: ViewportPanel::new(),
            outliner: Outliner::default(),
            clock: Clock::default(),
            slides: Slides::default(),
            panes: Panes::default(),
            palette: Palette::default(),
            shows_keys: false,
            browser: Browser::default(),
            dropped: Dropped::default(),
            reloader: Reloader::default(),
            export_painter: WindowPainter::default(),
            serial: 0,
            was_inside: false,
            title: String::new(),
            typing_in: None,
        })
    }

    /// The scene, the selection and all else that panels are given.
    #[cfg(feature = "internals")]
    pub fn context(&mut self) -> super::Context<'_> {
        self.session.context()
    }

    /// Where the viewport was in the last frame.
    #[cfg(feature = "internals")]
    pub fn viewport_rect(&self) -> egui::Rect {
        self.session.viewport_rect
    }

    /// What the title bar says.
    #[cfg(feature = "internals")]
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Whether frames to come will differ from the last even without input, the running clock aside.
    #[cfg(feature = "internals")]
    pub fn is_busy(&self) -> bool {
        !self.session.tasks.is_empty()
            || !self.session.requests.is_empty()
            || self.session.stage.is_pending
            || self.session.framing.is_some()
            || self.browser.is_busy()
            || self.dropped.is_busy()
            || self.viewport.navigation.is_busy()
            || self.session.dialogs.is_busy()
            || (self.viewport.is_refining() && !self.clock.is_running())
    }

    /// How many frames have drawn the scene afresh.
    #[cfg(feature = "internals")]
    pub fn redraw_count(&self) -> u64 {
        self.viewport.redraw_count()
    }

    /// One frame.
    pub(super) fn show(&mut self, ui: &mut Ui) {
        if ui.input(|input| input.pointer.any_pressed()) {
            self.record_edits();
        }
        self.reloader.reload_changes(&mut self.session);
        self.dropped.advance(&mut self.session);
        self.slides.read_keys(ui.ctx(), &mut self.session.context());
        for command in keys::pressed(&self.session, self.viewport.id, self.shows_keys) {
            Popup::close_all(ui.ctx());
            self.record_edits();
            self.execute(command);
        }
        self.serve_requests();
        self.browser.advance(&mut self.session);
        self.clock.advance(ui.ctx(), &mut self.session.context());
        self.session.restage();
        self.lay_out(ui);
        self.serve_requests();
        // Saving and exporting keep whether the texture view is open.
        self.session.document.scene.texture_view.visible = self.session.open_panes.contains(texture_view::PANE.name);
        if !self.is_mid_gesture() {
            self.record_edits();
            self.reloader.follow(&mut self.session);
        }
        self.update_title();
        if self.session.is_quitting && self.session.tasks.is_empty() {
            ui.ctx().request_repaint();
        }
    }

    fn lay_out(&mut self, ui: &mut Ui) {
        let (session, egui) = (&mut self.session, ui.ctx().clone());
        let bar = Frame::new().fill(theme::palette(ui).bar).inner_margin(Margin::symmetric(8, 3));
        let is_presenting = self.slides.is_presenting();
        if !is_presenting {
            Panel::top("menus").frame(bar).show(ui, |ui| menus::bar(ui, session));
            Panel::bottom("status").frame(bar).show(ui, |ui| status::bar(ui, session, self.viewport.notice()));
        }
        let side = Frame::new().fill(ui.visuals().panel_fill).inner_margin(Margin::symmetric(10, 6));
        let width = ui.available_width();
        let has_pane = panes::open_in(&session.context(), Place::Beside).is_some();
        // The side panels give way to the viewport, and to a pane beside it.
        let kept = toolbar::WIDTH + LEAST_VIEWPORT + if has_pane { LEAST_PANE } else { 0.0 };
        if self.slides.shows_settings(session.preferences.shows_settings) {
            let most = (0.4 * width).min(width - kept).max(LEAST_SETTINGS);
            let panel = Panel::right("settings").default_size(320.0).size_range(LEAST_SETTINGS..=most);
            panel.frame(side).show(ui, |ui| panels::show(ui, &mut session.context()));
        }
        let room = ui.available_width() - kept;
        if session.preferences.shows_outliner && !is_presenting && !(has_pane && room < LEAST_OUTLINER) {
            let most = (0.3 * width).min(room).max(LEAST_OUTLINER);
            let panel = Panel::left("outliner").default_size(188.0).size_range(LEAST_OUTLINER..=most);
            panel.frame(side.inner_margin(6)).show(ui, |ui| self.outliner.show(ui, &mut session.context()));
        }
        self.panes.show_below(ui, &mut session.context(), side);
        self.slides.show_bar(ui, &mut session.context());
        if !is_presenting && Clock::is_needed(&session.context()) {
            Panel::bottom("clock").frame(side).show(ui, |ui| Clock::bar(ui, &mut session.context()));
        }
        if !is_presenting {
            toolbar::show(ui, &mut session.context());
        }
        self.panes.show_beside(ui, &mut session.context(), side);
        self.panes.show_dialog(&egui, &mut session.context());
        self.palette.show(session);
        self.shows_keys = self.shows_keys && keys::show_list(session);
        session.dialogs.show(&egui).into_iter().for_each(|next| next(session));
        self.serve_requests();
        let session = &mut self.session;
        CentralPanel::no_frame().show(ui, |ui| self.viewport.show(ui, session, self.clock.is_running()));
        session.messages.show_cards(&egui, session.viewport_rect).into_iter().for_each(|next| next(session));
    }

    fn execute(&mut self, command: Command) {
        self.session.drop_stale_selection();
        let (session, navigation) = (&mut self.session, &mut self.viewport.navigation);
        match command {
            _ if !availability::is_enabled(session, &command) => {}
            Command::NextFile => self.browser.step(1),
            Command::PreviousFile => self.browser.step(-1),
            Command::Cancel => {
                self.browser = Browser::default();
                session.tasks.abandon(TaskKind::Browsing);
                session.tasks.cancel();
                status::activities(session).iter().for_each(|(_, progress)| progress.cancel());
                // Otherwise the next step would be read at once.
                session.document.scene.animation.playing &= !session.stage.is_pending;
                session.is_quitting = false;
            }
            Command::Rename => {
                session.preferences.shows_outliner = true;
                self.outliner.start_renaming(&session.context());
            }
            Command::Fit => navigation.fit(session, None),
            Command::FitSelection => navigation.fit(session, session.selection.as_ref().map(|it| it.object)),
            Command::LookAlong(axis) => navigation.look_along(session, glam::DVec3::AXES[axis % 3]),
            Command::LookFrom(side) => navigation.look_from(session, side),
            Command::SetUp(up) => navigation.set_up(session, up),
            Command::Present => self.slides.toggle(&session.egui.clone(), &mut session.context()),
            Command::GoToView(index) if session.document.scene.views[index].look.is_some() => {
                self.slides.go_to(&mut session.context(), index);
            }
            Command::GoToView(index) => {
                let camera = session.document.scene.views[index].camera;
                navigation.fly(session, session.stage.view_through(camera, session.viewport_size));
            }
            Command::Palette => self.palette.open(session),
            Command::Keys => self.shows_keys ^= true,
            _ => actions::execute(session, command),
        }
    }

    fn serve_requests(&mut self) {
        while !self.session.requests.is_empty() {
            // The panels were laid out before this, so they show its outcome a frame later.
            self.session.egui.request_repaint();
            for request in std::mem::take(&mut self.session.requests) {
                let session = &mut self.session;
                match request {
                    Request::Run(command) => self.execute(command),
                    Request::Notice(notice) => session.messages.add(notice),
                    Request::Choose(choice, then) => session.choose(choice, |it, paths| then(&mut it.context(), paths)),
                    Request::Copy(picture) => session.egui.copy_image(picture),
                    Request::Work(Work { label, job, is_writing, then }) => session.tasks.push(Task {
                        label: Some(label),
                        kind: if is_writing { TaskKind::Writing } else { TaskKind::Other },
                        job,
                        then: Box::new(|session| then(&mut session.context(), ())),
                    }),
                }
            }
        }
        if std::mem::replace(&mut self.serial, self.session.document.serial) != self.serial {
            self.viewport.navigation = Navigation::default();
            (self.outliner, self.clock) = Default::default();
            self.slides.restart();
            panorama::offer(&mut self.session, self.was_inside);
        }
        self.was_inside = self.session.document.scene.camera.inside;
        panorama::withdraw_stale_offer(&mut self.session);
    }

    /// Whether the pointer or the keyboard is part way through an edit that should be one step of undo.
    fn is_mid_gesture(&mut self) -> bool {
        let field =
            self.session.egui.memory(|memory| memory.focused()).filter(|_| self.session.egui.text_edit_focused());
        let keeps_typing = std::mem::replace(&mut self.typing_in, field).is_some_and(|last| Some(last) == field);
        let arrows = [Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown];
        keeps_typing
            || self
                .session
                .egui
                .input(|input| input.pointer.any_down() || arrows.iter().any(|&key| input.key_down(key)))
    }

    fn record_edits(&mut self) {
        let document = &mut self.session.document;
        document.history.record(&document.scene);
        self.autosave.iter_mut().for_each(|autosave| autosave.update(&mut self.session));
    }

    fn update_title(&mut self) {
        let document = &self.session.document;
        let title = format!("{}{} - Drape", if document.has_unsaved_changes() { "*" } else { "" }, document.name());
        if title != self.title {
            self.session.egui.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for App {
    /// This runs also while the window is hidden, when exports go on and it can still be asked to close.
    fn logic(&mut self, egui: &egui::Context, _: &mut eframe::Frame) {
        self.export_painter.serve(lock(&self.session.live).renderer().gl());
        self.session.finish_tasks();
        let (session, is_closing) = (&self.session, egui.input(|input| input.viewport().close_requested()));
        let is_writing = session.tasks.find(TaskKind::Writing).is_some();
        if is_closing && (is_writing || (!session.is_quitting && session.document.has_unsaved_changes())) {
            egui.send_viewport_cmd(ViewportCommand::CancelClose);
            egui.send_viewport_cmd(ViewportCommand::Focus);
            self.execute(Command::Quit);
        } else if session.is_quitting && !is_writing {
            self.record_edits();
            egui.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        let longest = self.viewport.longest_frame.max(frame.info().cpu_usage.unwrap_or(0.0));
        self.viewport.longest_frame = if self.session.preferences.shows_statistics { longest } else { 0.0 };
        self.show(ui);
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        let Session { preferences, open_panes, .. } = &mut self.session;
        let is_docked = |name: &&String| registry::pane(name).is_some_and(|kind| kind.place != Place::Dialog);
        preferences.open_panes = open_panes.iter().filter(is_docked).cloned().collect();
        eframe::set_value(storage, eframe::APP_KEY, preferences);
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }
}
