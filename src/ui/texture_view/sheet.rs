//! Where the picture lies in the window, and moving it with the pointer.

use egui::emath::GuiRounding;
use egui::{Pos2, Rect, Response, Ui, Vec2, vec2};
use glam::{DVec2, UVec2};

use crate::render::texture_view::Lens;
use crate::ui::viewport::wheel_zoom;

/// The picture's longer side is never drawn with fewer pixels than this, nor one of its texels with more.
const LEAST_PIXELS: f64 = 2.0;
const MOST_TEXEL_PIXELS: f64 = 256.0;
/// A picture of few texels can still be magnified as far as one of this many, to see a fine mesh.
const LEAST_TEXELS: u32 = 4096;

pub struct Sheet {
    pub rect: Rect,
    pub lens: Lens,
    pixels_per_point: f32,
}

impl Sheet {
    /// Without a `lens`, `fit` makes one from the size in pixels and the pixels in a point.
    pub fn new(rect: Rect, pixels_per_point: f32, lens: Option<Lens>, fit: impl FnOnce(UVec2, f32) -> Lens) -> Self {
        let rect = rect.round_to_pixels(pixels_per_point);
        let pixels = (rect.size() * pixels_per_point).round();
        let size = UVec2::new(pixels.x as u32, pixels.y as u32).max(UVec2::ONE);
        Self {
            rect,
            lens: lens.map_or_else(|| fit(size, pixels_per_point), |lens| Lens { size, ..lens }),
            pixels_per_point,
        }
    }

    fn pixels(&self, points: Vec2) -> DVec2 {
        DVec2::new(points.x.into(), points.y.into()) * f64::from(self.pixels_per_point)
    }

    pub fn to_picture(&self, position: Pos2) -> DVec2 {
        self.lens.to_picture(self.pixels(position - self.rect.min))
    }

    pub fn to_position(&self, at: DVec2) -> Pos2 {
        let pixel = self.lens.to_pixel(at).as_vec2();
        self.rect.min + vec2(pixel.x, pixel.y) / self.pixels_per_point
    }

    /// Pans with a drag and zooms with the wheel, and says whether it did either.
    pub fn navigate(&mut self, ui: &Ui, response: &Response, texels: [u32; 2]) -> bool {
        let step = self.pixels(response.drag_delta());
        self.lens.pan(step);
        let Some((factor, pointer)) = wheel_zoom(ui, response).filter(|&(factor, _)| factor != 1.0) else {
            return step != DVec2::ZERO;
        };
        let most = MOST_TEXEL_PIXELS * f64::from(texels[0].max(texels[1]).max(LEAST_TEXELS));
        let now = self.lens.scale.max_element();
        self.lens.zoom((now * factor).clamp(LEAST_PIXELS, most) / now, self.pixels(pointer - self.rect.min));
        true
    }
}
