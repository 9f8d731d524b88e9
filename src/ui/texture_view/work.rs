//! What the texture view works out in the background.

use std::ops::Range;
use std::sync::Arc;

use egui::ColorImage;
use glam::{DVec2, DVec3};

use crate::base::{Handle, Progress, Result, Task};
use crate::render::texture_view::{Drawing, UvLayout};
use crate::workspace::Surface;

/// The uv layout of some of a surface's triangles.
#[derive(Clone, PartialEq)]
pub struct LayOut(pub Handle<Surface>, pub Vec<Range<usize>>);

impl Task for LayOut {
    type Output = UvLayout;

    fn run(&self, _: &Progress) -> Result<UvLayout> {
        Ok(UvLayout::new(&self.0.model.mesh, &self.1))
    }
}

#[derive(Clone, PartialEq)]
pub struct Draw(pub Drawing);

impl Task for Draw {
    type Output = Arc<ColorImage>;

    fn run(&self, _: &Progress) -> Result<Arc<ColorImage>> {
        let image = self.0.draw()?;
        Ok(Arc::new(ColorImage::from_rgba_premultiplied([image.width() as usize, image.height() as usize], &image)))
    }
}

/// The points of the surface that have one uv. Stacked uv can give any number of them.
#[derive(Clone, PartialEq)]
pub struct FindPoints(pub Handle<UvLayout>, pub DVec2);

impl Task for FindPoints {
    type Output = Vec<DVec3>;

    fn run(&self, _: &Progress) -> Result<Vec<DVec3>> {
        Ok(self.0.points_at(self.1))
    }
}
