//! A picture laid flat with the uv layout over it, for the window's pane and for exports.
//!
//! It is drawn without OpenGL, so that another thread can do it however large the picture and the mesh are.

mod drawing;
mod faults;
mod layout;
mod lens;
mod skin;
mod texels;

pub use drawing::Drawing;
use glam::{DVec2, UVec2};
use image::RgbaImage;
pub use layout::UvLayout;
pub use lens::Lens;
pub use skin::Skin;

use crate::base::Result;
use crate::data::picture::level_size;
use crate::scene::{Camera, Scene, TextureView};
use crate::workspace::{Item, Stage};

/// The item that `settings` name, or else the first that has a picture, or else the first that has uv.
pub fn shown_item<'a>(stage: &'a Stage, settings: &TextureView) -> Option<&'a Item> {
    let items = || stage.main_pane().items.iter();
    match &settings.object {
        Some(name) => items().find(|item| item.label == *name),
        None => items()
            .find(|item| item.main.materials.iter().flatten().any(|resolved| resolved.base.picture.is_some()))
            .or_else(|| items().find(|item| item.main.surface.model.mesh.uvs.is_some())),
    }
}

/// Whether the shown item's faults are marked. The faces of a built-in shape overlap on purpose.
pub fn shows_faults(stage: &Stage, scene: &Scene) -> bool {
    let object = shown_item(stage, &scene.texture_view).and_then(|item| scene.object(item.id));
    scene.texture_view.faults.unwrap_or(object.is_some_and(|object| object.shape.is_none()))
}

/// A camera that keeps the subject within the narrow picture of `size` that is left beside the texture view.
/// One without an eye fits itself.
pub fn make_room(stage: &Stage, size: UVec2) -> Camera {
    let before = stage.view(size);
    let mut view = before;
    view.make_room(&stage.subject, stage.areas(size)[0].aspect());
    if stage.camera.eye.is_some() && view != before { view.into() } else { stage.camera }
}

impl Drawing {
    /// The column and row, from the top left, of the chosen level's texel at a point of the picture.
    pub fn texel_at(&self, at: DVec2) -> Option<[u32; 2]> {
        let size = level_size(self.skin.size(), self.level.min(self.skin.last_level()));
        let [x, y] = [0, 1].map(|axis| texels::index(&self.skin, axis, at[axis], size[axis]));
        Some([x?, y?])
    }

    /// It waits for a large picture's texels.
    pub fn draw(&self) -> Result<RgbaImage> {
        let mut image = texels::draw(self)?;
        if let Some(layout) = self.layout.as_ref().filter(|_| self.shows_layout) {
            let pixel_from_uv = self.lens.pixel_from_picture() * self.skin.picture_from_uv;
            layout.draw(&mut image, pixel_from_uv, self.line_width);
            if self.shows_faults {
                layout.faults.draw(&mut image, pixel_from_uv, self.line_width.into());
            }
        }
        Ok(image)
    }
}
