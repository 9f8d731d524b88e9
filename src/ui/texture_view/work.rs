//! What the texture view works out in the background.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use egui::ColorImage;
use glam::{DVec2, DVec3};

use crate::base::{Handle, Progress, Result, Task};
use crate::render::texture_view::{Drawing, UvLayout};
use crate::workspace::Surface;

/// Laying out more triangles than this takes every core for long enough to be felt.
const MANY_TRIANGLES: usize = 200_000;
/// Opening the pane narrows the viewport, whose next frames are the dearest and should have the cores first.
const HEAD_START: Duration = Duration::from_millis(200);

/// The uv layout of some of a surface's triangles.
#[derive(Clone, PartialEq)]
pub struct LayOut(pub Handle<Surface>, pub Vec<Range<usize>>);

impl Task for LayOut {
    type Output = UvLayout;

    fn run(&self, progress: &Progress) -> Result<UvLayout> {
        if self.1.iter().map(Range::len).sum::<usize>() > MANY_TRIANGLES {
            std::thread::sleep(HEAD_START);
        }
        progress.check()?;
        Ok(UvLayout::new(&self.0.model.mesh, &self.1))
    }

    fn update(&self, _: &UvLayout, _: &Progress) -> Result<UvLayout> {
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
