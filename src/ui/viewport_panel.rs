//! The middle of the window: the scene as a paint callback, and what is drawn over it.

use std::sync::{Arc, Mutex};

use egui::emath::GuiRounding;
use egui::{
    Align2, Color32, FontId, Id, PaintCallback, Painter, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, vec2,
};
use glam::{IVec2, UVec2};

use super::navigation::{Navigation, extent};
use super::session::Session;
use super::tools::handle::card;
use super::widgets::grouped;
use super::{Command, Selection, Tool, Viewport, registry};
use crate::base::{Patience, Result, lock};
use crate::figure::{self, FigureLayout, Margins, Medium, Overlay};
use crate::render::Report;
use crate::scene::ObjectId;

const FLASH_SECONDS: f64 = 0.9;

/// What the paint callback has to tell the next frame.
#[derive(Default)]
struct Painted {
    last: Option<Result<Report>>,
    redraw_count: u64,
}

/// The viewport's state from frame to frame.
pub struct ViewportPanel {
    pub id: Id,
    pub navigation: Navigation,
    tools: Vec<Box<dyn Tool>>,
    painted: Arc<Mutex<Painted>>,
    overlay: Overlay,
    margins: Margins,
    sheet: FigureLayout,
    flash_until: f64,
    /// The most seconds that the whole window has taken over a frame since the statistics were opened.
    pub longest_frame: f32,
}

impl ViewportPanel {
    pub fn new() -> Self {
        Self {
            id: Id::unique("viewport"),
            navigation: Navigation::default(),
            tools: registry::tools(),
            painted: Arc::default(),
            overlay: Overlay::default(),
            margins: Margins::default(),
            sheet: FigureLayout::default(),
            flash_until: 0.0,
            longest_frame: 0.0,
        }
    }

    #[cfg(feature = "internals")]
    pub fn redraw_count(&self) -> u64 {
        lock(&self.painted).redraw_count
    }

    /// Whether the last frame left the picture unfinished.
    #[cfg(feature = "internals")]
    pub fn is_refining(&self) -> bool {
        matches!(lock(&self.painted).last, Some(Ok(Report { again_in: Some(_), .. })))
    }

    /// Of the last frame that painted the scene.
    pub fn report(&self) -> Result<Report> {
        lock(&self.painted).last.clone().unwrap_or_else(|| Ok(Report::default()))
    }

    /// What the renderer has to say about the picture.
    pub fn notice(&self) -> Option<String> {
        self.report().map_or_else(|error| Some(error.to_string()), |it| it.notice)
    }

    fn callback(&self, egui: &egui::Context, session: &Session, viewport: &Viewport, is_moving: bool) -> PaintCallback {
        let (egui, live, stage, painted) =
            (egui.clone(), session.live.clone(), session.stage.clone(), self.painted.clone());
        let (size, scale) = (viewport.size, viewport.pixels_per_point);
        let paint = move |info: egui::PaintCallbackInfo, _: &egui_glow::Painter| {
            let (mut live, mut painted, place) = (lock(&live), lock(&painted), info.viewport_in_pixels());
            let target = live.renderer().gl().target();
            // A driver waits for the screen's refresh when the window's buffer is first cleared, which has just been asked
            // for. Left to end within the scene's timing, that wait would make a fast GPU seem slow.
            live.renderer().gl().finish();
            let report = live.draw(&stage, size, scale, is_moving);
            live.present(target, IVec2::new(place.left_px, place.from_bottom_px));
            if let Ok(report) = &report {
                report.again_in.into_iter().for_each(|delay| egui.request_repaint_after(delay));
                painted.redraw_count += u64::from(report.redrew);
            }
            // The widgets were laid out before this, and need a frame to act on anything new in it.
            let news =
                |it: &Result<Report>| it.as_ref().map(|it| (it.wants_drafts, it.notice.clone())).map_err(Clone::clone);
            if painted.last.as_ref().map_or(Ok((false, None)), news) != news(&report) {
                egui.request_repaint();
            }
            painted.last = Some(report);
        };
        PaintCallback { rect: viewport.rect, callback: Arc::new(egui_glow::CallbackFn::new(paint)) }
    }

    fn statistics(&self) -> String {
        let painted = self.report().unwrap_or_default();
        let megabytes = memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem >> 20);
        let milliseconds = painted.frame_time.as_secs_f64() * 1e3;
        format!(
            "{milliseconds:.1} ms a frame\n{:.0} ms the longest wait\n{} triangles\n{} MB of memory",
            self.longest_frame * 1e3,
            grouped(painted.triangles),
            grouped(megabytes)
        )
    }

    /// Gives the legend, title and charts their room. It stays as it is while something is dragged in the viewport.
    fn make_room(&mut self, ui: &Ui, session: &mut Session) {
        let (workspace, stage, size) = (&session.workspace, &*session.stage, session.viewport_size);
        let page = figure::Page { workspace, stage, size, scale: ui.pixels_per_point(), patience: Patience::none() };
        let pressed_at = ui.input(|input| input.pointer.press_origin());
        if ui.input(|input| input.pointer.any_released()) {
            // A chart that the drag made may be about to open its pane.
            ui.ctx().request_repaint();
        } else if !pressed_at.is_some_and(|at| session.viewport_rect.shrink(6.0).contains(at)) {
            let omits_charts = session.open_panes.contains(super::charts::PANE.name);
            let medium = Medium { is_window_like: true, omits_charts, ..Medium::default() };
            self.margins = ui.fonts_mut(|fonts| Margins::of(&page, medium, Some(&self.margins), fonts));
        }
        let room = self.margins.room(&page);
        if room != stage.room {
            Arc::make_mut(&mut session.stage).room = room;
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, is_clock_running: bool) {
        let egui = &ui.ctx().clone();
        let pixels_per_point = ui.pixels_per_point();
        let rect = ui.available_rect_before_wrap().round_to_pixels(pixels_per_point);
        let pixels = (rect.size() * pixels_per_point).round();
        let response = ui.interact(rect, self.id, Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Viewport"));
        let size = UVec2::new(pixels.x as u32, pixels.y as u32).max(UVec2::ONE);
        let mut viewport = Viewport { rect, size, pixels_per_point, response, sheet: std::mem::take(&mut self.sheet) };
        (session.viewport_rect, session.viewport_size) = (rect, size);
        ui.set_clip_rect(rect);
        let picture = ui.painter().add(Shape::Noop);

        session.catch_up();
        self.make_room(ui, session);
        let is_taken = self.tools.iter_mut().any(|tool| tool.interact(ui, &viewport, &mut session.context()));
        // Moving the camera before there is anything to fit would leave it aimed at nothing.
        if !session.stage.main_pane().items.is_empty() {
            if !is_taken {
                self.navigation.read_pointer(ui, &viewport, session);
            }
            self.navigation.read_wheel_and_keys(ui, &viewport, session);
        }
        if self.navigation.advance(session) {
            // A click marks the selection for a moment even where it is the only object.
            self.flash_until = egui.time() + FLASH_SECONDS;
        }
        session.catch_up();

        if matches!(lock(&self.painted).last, Some(Ok(Report { wants_drafts: true, .. }))) {
            session.workspace.prepare_drafts(&session.stage, Patience::none());
        }
        let is_gesture =
            ui.input(|input| input.pointer.any_down() || input.is_scrolling() || !input.keys_down.is_empty());
        let is_moving = is_gesture || is_clock_running || self.navigation.is_flying();
        if egui.cumulative_frame_nr() == 0 {
            // The window appears only after its first frame, which should not wait for shaders to compile.
            let [r, g, b] = session.stage.background.to_rgb8();
            ui.painter().set(picture, Shape::rect_filled(rect, 0.0, Color32::from_rgb(r, g, b)));
            egui.request_repaint();
        } else {
            ui.painter().set(picture, self.callback(egui, session, &viewport, is_moving));
        }
        self.tools.iter_mut().rev().for_each(|tool| tool.underlay(ui, &viewport, &mut session.context()));
        let (workspace, stage) = (&session.workspace, &*session.stage);
        let picture = figure::Page { workspace, stage, size, scale: pixels_per_point, patience: Patience::none() };
        let shapes = ui.fonts_mut(|fonts| {
            viewport.sheet = self.overlay.lay_out_within(&picture, &self.margins, fonts);
            Shape::Vec(figure::shapes_in(&viewport.sheet.family, &viewport.sheet.marks, rect.min, fonts))
        });
        ui.painter().add(shapes);

        let ink = if session.stage.background.is_light() { Color32::BLACK } else { Color32::WHITE };
        let flash = ((self.flash_until - egui.time()) / FLASH_SECONDS * 3.0).clamp(0.0, 1.0) as f32;
        if flash > 0.0 {
            egui.request_repaint();
        }
        let strength = if session.stage.main_pane().items.len() > 1 { 1.0 } else { flash };
        for id in session.selection.iter().flat_map(Selection::objects) {
            mark_object(ui.painter(), &viewport, session, id, ink.gamma_multiply(0.45 * strength));
        }
        self.tools.iter_mut().rev().for_each(|tool| tool.paint(ui, &viewport, &mut session.context()));

        if session.preferences.shows_statistics {
            let corner = rect.right_top() + vec2(-12.0, 10.0);
            ui.painter().text(corner, Align2::RIGHT_TOP, self.statistics(), FontId::monospace(12.0), ink);
        }
        let invitation = if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            ui.painter().rect_filled(rect, 0.0, ui.visuals().hyperlink_color.gamma_multiply(0.2));
            Some(
                "Drop to open. A picture becomes a decal on the model, or beside it the selection's texture."
                    .to_owned(),
            )
        } else {
            (session.document.scene.objects.is_empty() && session.tasks.is_empty())
                .then(|| format!("Drop a model, a picture or a result here, or press {}", Command::Open.keys(egui)))
        };
        if let Some(text) = invitation {
            let (font, color) = (FontId::proportional(15.0), ui.visuals().strong_text_color());
            let galley = ui.painter().layout(text, font, color, rect.width() - 60.0);
            let place = Rect::from_center_size(rect.center(), galley.size());
            ui.painter().add(card(ui).inner_margin(12).paint(place));
            ui.painter().galley(place.min, galley, color);
        }
        if viewport.response.has_focus() {
            ui.painter().rect_stroke(rect, 0.0, ui.visuals().widgets.active.bg_stroke, egui::StrokeKind::Inside);
        }
        self.sheet = viewport.sheet;
    }
}

/// Corner brackets around an object, or around all that a group holds.
fn mark_object(painter: &Painter, viewport: &Viewport, session: &Session, id: ObjectId, color: Color32) {
    let [area] = &session.stage.areas(viewport.size)[..] else { return };
    let view = session.stage.view(viewport.size);
    let place = |device| viewport.to_position(area.to_pixel(device));
    let extents =
        session.shown().items_under(id).into_iter().map(|item| {
            extent(item, &view, area.aspect()).map(|[low, high]| Rect::from_two_pos(place(low), place(high)))
        });
    let Some(rect) = extents.reduce(|a, b| Some(a?.union(b?))).flatten().map(|rect| rect.expand(4.0)) else { return };
    let (rect, arm) = (rect.round_to_pixel_center(viewport.pixels_per_point), (rect.size().min_elem() / 4.0).min(12.0));
    for corner in [rect.left_top(), rect.right_top(), rect.left_bottom(), rect.right_bottom()] {
        let inward = rect.center() - corner;
        let ends = [corner + vec2(arm.copysign(inward.x), 0.0), corner + vec2(0.0, arm.copysign(inward.y))];
        painter.line(vec![ends[0], corner, ends[1]], Stroke::new(1.0, color));
    }
}
