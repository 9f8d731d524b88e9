//! Where an export's frames are drawn.

use image::RgbaImage;

use crate::base::Result;
use crate::gl::{Headless, Profile};
use crate::render::{Frame, Renderer};
use crate::workspace::Stage;

/// A renderer, on whichever thread has an OpenGL context for it.
pub trait FrameRenderer {
    fn draw(&mut self, stage: &Stage, frame: &Frame) -> Result<RgbaImage>;
}

impl FrameRenderer for Renderer {
    fn draw(&mut self, stage: &Stage, frame: &Frame) -> Result<RgbaImage> {
        Renderer::draw(self, stage, frame).map(|()| self.read())
    }
}

/// Draws on this thread with no window. By default it makes its context for the first frame.
#[derive(Default)]
pub struct HeadlessRenderer(Option<(Renderer, Headless)>);

impl HeadlessRenderer {
    pub fn on(context: Headless) -> Result<Self> {
        Ok(Self(Some((Renderer::new(context.gl().clone())?, context))))
    }
}

impl FrameRenderer for HeadlessRenderer {
    fn draw(&mut self, stage: &Stage, frame: &Frame) -> Result<RgbaImage> {
        match &mut self.0 {
            Some((renderer, _)) => FrameRenderer::draw(renderer, stage, frame),
            None => {
                *self = Self::on(Headless::new(Profile::Core)?)?;
                self.draw(stage, frame)
            }
        }
    }
}
