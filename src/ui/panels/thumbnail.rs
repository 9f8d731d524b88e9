//! The selected picture, in small.

use std::sync::{Arc, Weak};

use egui::{Color32, ColorImage, Rect, RichText, TextureHandle, TextureOptions, Ui, vec2};

use crate::base::Handle;
use crate::data::picture::{Picture, Status};
use crate::data::{Channels, PictureSource};
use crate::ui::widgets::note;

const SIDE: f32 = 76.0;

/// A small copy of the picture that was last shown.
#[derive(Default)]
pub struct Thumbnail {
    picture: Weak<Picture>,
    texture: Option<TextureHandle>,
    /// A picture that is still being read is looked at again after this time.
    stale_at: f64,
}

impl Thumbnail {
    /// The picture, with its name, size and format beside it.
    pub fn show(&mut self, ui: &mut Ui, source: &PictureSource, picture: Option<&Handle<Picture>>) {
        let (_, whole) = ui.allocate_space(vec2(ui.available_width(), SIDE));
        let (frame, words) = whole.split_left_right_at_x(whole.left() + SIDE);
        ui.painter().rect_filled(frame, 3.0, ui.visuals().extreme_bg_color);
        if let Some(texture) = picture.and_then(|picture| self.texture(ui, picture, SIDE)) {
            let size = texture.resolution_vec2() * SIDE / texture.resolution_vec2().max_elem();
            egui::Image::new(texture)
                .bg_fill(Color32::GRAY)
                .corner_radius(3)
                .paint_at(ui, Rect::from_center_size(frame.center(), size));
        }
        let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(words.shrink2(vec2(12.0, 8.0))));
        let name = source.name().file_name().unwrap_or_default().to_string_lossy();
        ui.add(egui::Label::new(RichText::new(name).strong()).truncate());
        let Some(picture) = picture else { return note(&mut ui, "Not loaded") };
        let [width, height] = picture.size();
        note(&mut ui, &format!("{width} × {height} texels"));
        note(
            &mut ui,
            match picture.channels() {
                Channels::Luminance => "Luminance",
                Channels::LuminanceAlpha => "Luminance and alpha",
                Channels::Rgb => "RGB",
                Channels::Rgba => "RGBA",
            },
        );
    }

    /// For showing with a longer `side` of so many points.
    pub fn texture(&mut self, ui: &Ui, picture: &Handle<Picture>, side: f32) -> Option<&TextureHandle> {
        let now = ui.input(|input| input.time);
        let is_ready = matches!(picture.status(), Status::Ready);
        let has_finished = is_ready && self.stale_at.is_finite();
        if self.picture.as_ptr() != Arc::as_ptr(&picture.0) || now >= self.stale_at || has_finished {
            self.picture = Arc::downgrade(&picture.0);
            // A level near the size that shows needs no mipmaps, for which a software driver would compile shaders.
            self.texture = picture.thumbnail((1.5 * side * ui.pixels_per_point()) as u32).map(|image| {
                let pixels = image.pixels.chunks_exact(image.channels.count());
                let rgba: Vec<u8> = pixels.flat_map(|pixel| image.channels.to_rgba(pixel)).collect();
                let image = ColorImage::from_rgba_unmultiplied([image.width as usize, image.height as usize], &rgba);
                ui.ctx().load_texture("thumbnail", image, TextureOptions::LINEAR)
            });
            self.stale_at = if is_ready && self.texture.is_some() { f64::INFINITY } else { now + 0.5 };
        }
        self.texture.as_ref()
    }
}
