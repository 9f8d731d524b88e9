//! The window's last good picture, which stays in sight while the next one's shaders are compiled.

use std::time::Instant;

use glam::IVec2;

use super::frame::Frame;
use super::renderer::Renderer;
use super::tiles::Detail;
use crate::base::Result;
use crate::gl::{Format, Framebuffer, Gl, Precompiler, Texture};
use crate::workspace::Stage;

/// By default it holds a picture only through a resize, and each frame compiles what it needs.
#[derive(Default)]
pub(super) struct HeldPicture {
    precompiler: Option<Precompiler>,
    copy: Option<Framebuffer>,
    watch: Watch,
    /// Of the present frame, if that may be given up.
    stage: Option<Stage>,
    /// The stage whose frame was given up. Until another frame is finished, the copy shows.
    given_up: Option<Stage>,
    /// The renderer has nothing to show at its new size, so until a frame is finished the copy shows then too.
    is_resized: bool,
}

/// What becomes of the present frame's new kinds of draw call.
#[derive(Clone, Copy, Default, PartialEq)]
enum Watch {
    /// They are not looked for, since only the camera is moving.
    #[default]
    Off,
    /// They are made, since there is no picture to show meanwhile.
    Learn,
    Skip,
}

impl HeldPicture {
    pub fn new(gl: &Gl) -> Self {
        Self { precompiler: Precompiler::new(gl), ..Self::default() }
    }

    /// Whether drawing `stage` now would only be given up again.
    pub fn is_waiting_for(&mut self, stage: &Stage) -> bool {
        let is_same = self.given_up.as_ref().is_some_and(|given_up| given_up.draws_as(stage));
        is_same && self.precompiler.as_mut().is_some_and(Precompiler::is_busy)
    }

    /// Call it before the renderer begins the `next` frame, with the one that it has `shown`.
    pub fn keep(&mut self, renderer: &Renderer, shown: Option<(&Stage, &Frame)>, next: (&Stage, &Frame)) -> Result<()> {
        let (gl, (stage, frame)) = (renderer.gl(), next);
        self.copy.take_if(|copy| copy.size != frame.size);
        self.given_up.take_if(|_| self.copy.is_none());
        self.watch = match shown {
            _ if self.precompiler.is_none() && shown.is_none_or(|(_, framed)| framed.size == frame.size) => Watch::Off,
            _ if self.given_up.is_some() || (self.is_resized && self.copy.is_some()) => Watch::Skip,
            Some((before, framed)) if framed == frame && before.camera != stage.camera => Watch::Off,
            Some((before, framed)) if !before.main_pane().drawables.is_empty() => {
                let fresh =
                    || Framebuffer::of(gl, vec![Some(Texture::target(gl, Format::RGBA8, frame.size, 1)?.into())], None);
                let copy = self.copy.take().map_or_else(fresh, Ok)?;
                let copy = self.copy.insert(copy);
                // A pane that opens or closes resizes the viewport, in whose middle the old picture then stays.
                self.is_resized = framed.size != frame.size;
                if self.is_resized {
                    copy.clear_color(before.background.rgba().with_w(1.0), None);
                }
                copy.bind();
                renderer.present(gl.target(), (frame.size.as_ivec2() - framed.size.as_ivec2()) / 2);
                Watch::Skip
            }
            _ => Watch::Learn,
        };
        self.stage = (self.watch == Watch::Skip).then(|| stage.clone());
        Ok(())
    }

    /// [`Renderer::begin`]. It says whether the frame goes on, and has not been given up.
    pub fn begin(&mut self, renderer: &mut Renderer, stage: &Stage, frame: &Frame) -> Result<bool> {
        let begun = self.screened(renderer, |renderer| renderer.begin(stage, frame, Detail::AtHand));
        if begun.is_none() {
            renderer.forget_survey();
        }
        Ok(begun.transpose()?.is_some())
    }

    /// [`Renderer::look_for_cells`], which also waits for its shaders. The draft shows meanwhile.
    pub fn look_for_cells(
        &mut self,
        renderer: &mut Renderer,
        stage: &Stage,
        frame: &Frame,
        deadline: Instant,
    ) -> Result<bool> {
        let mut look = || renderer.look_for_cells(stage, frame, deadline);
        let Some(precompiler) = &mut self.precompiler else { return look() };
        if precompiler.is_busy() {
            return Ok(false);
        }
        precompiler.screen(true, look).unwrap_or_else(|| {
            renderer.forget_survey();
            Ok(false)
        })
    }

    /// [`Renderer::advance`], or `None` if the frame had to be given up.
    pub fn advance(
        &mut self,
        renderer: &mut Renderer,
        stage: &Stage,
        frame: &Frame,
        deadline: Option<Instant>,
    ) -> Result<Option<bool>> {
        let is_finished = self.screened(renderer, |renderer| renderer.advance(stage, frame, deadline));
        if matches!(is_finished, Some(Ok(true) | Err(_))) {
            self.is_resized = false;
            // Fetching the compiled code took time that the next frame will not.
            renderer.gpu.has_compiled |= self.given_up.take().is_some();
        }
        is_finished.transpose()
    }

    /// Some `work` on the present frame, or `None` if that is given up until its shaders have been compiled.
    fn screened<T>(&mut self, renderer: &mut Renderer, work: impl FnOnce(&mut Renderer) -> T) -> Option<T> {
        let result = match &mut self.precompiler {
            Some(precompiler) if self.watch != Watch::Off => {
                precompiler.screen(self.watch == Watch::Skip, || work(renderer))
            }
            _ => Some(work(renderer)),
        };
        if result.is_none() {
            renderer.forget_frame();
            self.given_up = self.stage.take();
        }
        result
    }

    /// [`Renderer::present`], or the copy in its place.
    pub fn present(&self, renderer: &Renderer, target: Option<glow::Framebuffer>, left_bottom: IVec2) {
        match self.copy.as_ref().filter(|_| self.given_up.is_some() || self.is_resized) {
            Some(copy) => {
                copy.present(target, left_bottom);
                renderer.gl().restore(target);
            }
            None => renderer.present(target, left_bottom),
        }
    }
}
