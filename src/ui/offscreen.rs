//! The whole window with no display, for timing it.

use std::sync::Arc;
use std::time::Instant;

use egui::{Event, Modifiers, PointerButton, RawInput, Rect, pos2};
use glam::UVec2;

use super::document::Document;
use super::session::Session;
use super::{App, texture_view};
use crate::base::{Error, Result};
use crate::gl::{Format, Framebuffer, Gl};
use crate::render::Report;
use crate::scene::Scene;
use crate::workspace::Workspace;

pub struct OffscreenWindow {
    app: App,
    painter: egui_glow::Painter,
    screen: Framebuffer,
    gl: Gl,
    opened: Instant,
    is_dragging: bool,
}

impl OffscreenWindow {
    pub fn new(context: &Arc<glow::Context>, workspace: Workspace, scene: Scene, size: UVec2) -> Result<Self> {
        let (gl, opened) = (Gl::new(context.clone())?, Instant::now());
        let mut app = App::empty(egui::Context::default(), context.clone(), workspace, Default::default(), false)?;
        app.session.replace_document(Document::new(scene));
        let painter =
            egui_glow::Painter::new(context.clone(), "", None, false).map_err(|it| Error::new(it.to_string()))?;
        let screen = Framebuffer::with_depth(&gl, Format::RGBA8, size, 1)?;
        let mut window = Self { app, painter, screen, gl, opened, is_dragging: false };
        // The first frame only lays the panels out.
        window.draw(false).map(|_| window)
    }

    pub fn session(&mut self) -> &mut Session {
        &mut self.app.session
    }

    /// Lays out and paints one frame. If it `is_dragging`, a button is held outside the window, as in a long drag.
    pub fn draw(&mut self, is_dragging: bool) -> Result<Report> {
        let (session, size) = (&mut self.app.session, self.screen.size);
        if session.document.scene.texture_view.visible != session.open_panes.contains(texture_view::PANE.name) {
            session.toggle_pane(texture_view::PANE.name);
        }
        let (pos, button, modifiers) = (pos2(-100.0, -100.0), PointerButton::Primary, Modifiers::NONE);
        let press = Event::PointerButton { pos, button, pressed: is_dragging, modifiers };
        let has_changed = std::mem::replace(&mut self.is_dragging, is_dragging) != is_dragging;
        let input = RawInput {
            screen_rect: Some(Rect::from_min_max(pos2(0.0, 0.0), pos2(size.x as f32, size.y as f32))),
            time: Some(self.opened.elapsed().as_secs_f64()),
            max_texture_side: Some(self.painter.max_texture_side()),
            events: has_changed.then_some(press).into_iter().collect(),
            ..RawInput::default()
        };
        let egui = session.egui.clone();
        let mut output = egui.run_ui(input, |ui| self.app.show(ui));
        let primitives = egui.tessellate(output.shapes, 1.0);
        self.screen.clear_color(glam::Vec4::W, None);
        self.painter.paint_and_update_textures(size.into(), 1.0, &primitives, &mut output.textures_delta);
        self.gl.finish();
        self.app.viewport.report()
    }
}

impl Drop for OffscreenWindow {
    fn drop(&mut self) {
        self.painter.destroy();
    }
}
