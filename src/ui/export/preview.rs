//! A small picture of what an export will write.

use std::cell::RefCell;
use std::rc::Rc;

use egui::{Color32, Image, Rect, StrokeKind, TextureHandle, TextureOptions, Ui, UiBuilder, Vec2};

use super::start;
use crate::base::Result;
use crate::export::Options;
use crate::scene::Scene;
use crate::ui::{Context, widgets};

#[derive(Default)]
pub struct Preview {
    /// What the newest picture is of, or will be.
    asked: Option<(Scene, Options)>,
    /// The work in hand holds this too.
    picture: Rc<RefCell<Option<Result<TextureHandle>>>>,
}

impl Preview {
    /// With no `options`, there is nothing to show.
    pub fn show(&mut self, ui: &mut Ui, context: &mut Context<'_>, room: Rect, options: Option<Options>) {
        ui.painter().rect_filled(room, 4.0, ui.visuals().extreme_bg_color);
        let Some(options) = options.filter(|_| ui.is_visible()) else { return };
        let room = room.shrink(8.0);
        // Twice the pixels, since no line is drawn thinner than one.
        self.update(ui, context, options.preview((2.0 * room.size().max_elem() * ui.pixels_per_point()) as u32));
        match &*self.picture.borrow() {
            Some(Ok(texture)) => {
                let size = texture.resolution_vec2() * (room.size() / texture.resolution_vec2()).min_elem();
                let rect = Rect::from_center_size(room.center(), size.max(Vec2::splat(1.0)));
                Image::new(texture).bg_fill(Color32::GRAY).paint_at(ui, rect);
                ui.painter().rect_stroke(rect, 0.0, ui.visuals().window_stroke, StrokeKind::Outside);
            }
            Some(Err(error)) => widgets::error(&mut ui.new_child(UiBuilder::new().max_rect(room)), error),
            None => {}
        }
    }

    /// One picture is drawn at a time, and a running clock does not ask for another.
    fn update(&mut self, ui: &Ui, context: &mut Context<'_>, options: Options) {
        let mut scene = context.scene.clone();
        if scene.animation.playing {
            scene.animation.time = 0.0;
        }
        let wanted = Some((scene, options));
        if self.asked != wanted && Rc::strong_count(&self.picture) == 1 {
            self.asked = wanted;
            let (egui, slot) = (ui.ctx().clone(), self.picture.clone());
            start::draw(context, "Drawing the preview", options, move |_, picture| {
                *slot.borrow_mut() =
                    Some(picture.map(|it| egui.load_texture("export preview", it, TextureOptions::LINEAR)));
            });
        }
    }
}
