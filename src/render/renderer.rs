//! The one renderer behind the window and every command.

use std::sync::Arc;
use std::time::Instant;

use glam::{IVec2, UVec2, Vec4};
use image::RgbaImage;

use super::Shot;
use super::canvas::Canvas;
use super::gpu::Gpu;
use super::pause::Pause;
use super::tiles::{self, Detail, Stock};
use crate::base::Result;
use crate::gl::{Format, Gl, Rect};
use crate::scene::Color;
use crate::workspace::Stage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quality {
    /// For motion: one sample a pixel, simplified meshes where they are ready, and re-shading where it serves.
    Draft,
    Final,
}

/// How a stage is to be drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// Of the whole picture.
    pub size: UVec2,
    /// The part to draw, as its origin from the top left and its size. `None`: all.
    pub region: Option<[UVec2; 2]>,
    /// Multiplies the width of lines.
    pub scale: f32,
    /// Leaves the background clear.
    pub transparent: bool,
    pub quality: Quality,
}

impl Frame {
    /// A whole, opaque, final picture.
    pub fn of_size(size: UVec2) -> Self {
        Self { size, region: None, scale: 1.0, transparent: false, quality: Quality::Final }
    }

    pub(super) fn region(&self) -> [UVec2; 2] {
        self.region.unwrap_or([UVec2::ZERO, self.size.max(UVec2::ONE)])
    }

    /// Each pane's shot and where it lies in the region, or `None` if it is outside.
    pub(super) fn shots<'a>(&self, stage: &'a Stage) -> impl Iterator<Item = Option<(Shot<'a>, UVec2)>> {
        let [origin, size] = self.region();
        stage.panes.iter().zip(stage.areas(self.size)).map(move |(pane, area)| {
            let first = area.origin.with_x(area.columns[0]).max(origin);
            let end = (area.origin + area.size).with_x(area.columns[1]).min(origin + size);
            first.cmplt(end).all().then(|| (Shot::new(stage, pane, area, [first, end - first], self), first - origin))
        })
    }
}

/// A pane's canvas, and where it lies from the top left of the region.
struct Placed {
    canvas: Canvas,
    offset: UVec2,
}

/// Draws surfaces, lines and the grid. Legends and labels are [`super::overlay`]'s.
pub struct Renderer {
    /// `None` for a pane outside the region.
    canvases: Vec<Option<Placed>>,
    size: UVec2,
    background: Vec4,
    has_drawn: bool,
    pub(super) gpu: Gpu,
}

impl Renderer {
    /// `context` must be current whenever the renderer is used or dropped.
    pub fn new(context: Arc<glow::Context>) -> Result<Self> {
        Ok(Self {
            canvases: Vec::new(),
            size: UVec2::ONE,
            background: Vec4::ZERO,
            has_drawn: false,
            gpu: Gpu::new(Gl::new(context)?)?,
        })
    }

    pub fn gl(&self) -> &Gl {
        &self.gpu.gl
    }

    /// Draws a whole frame in full detail, to be fetched with [`Renderer::read`].
    pub fn draw(&mut self, stage: &Stage, frame: &Frame) -> Result<()> {
        let [origin, size] = frame.region();
        let detail = if size.max_element() > 2 { Detail::Full } else { Detail::WithinBudget };
        if self.begin(stage, frame, detail)? != Stock::OverBudget {
            return self.advance(stage, frame, None).map(drop);
        }
        // The cells of all of it exceed the budget, so it is drawn by halves. An even cut keeps pixels in their quads.
        let cut = UVec2::AXES[size.max_position()] * (size.max_element() / 2).next_multiple_of(2);
        let mut canvases = Vec::new();
        for [offset, size] in [[UVec2::ZERO, UVec2::select(cut.cmpgt(UVec2::ZERO), cut, size)], [cut, size - cut]] {
            self.draw(stage, &Frame { region: Some([origin + offset, size]), ..*frame })?;
            let drawn = self.canvases.drain(..).flatten();
            canvases.extend(drawn.map(|placed| Some(Placed { offset: placed.offset + offset, ..placed })));
        }
        (self.canvases, self.size) = (canvases, size);
        Ok(())
    }

    /// Starts a frame, and puts its pictures on the GPU.
    pub(super) fn begin(&mut self, stage: &Stage, frame: &Frame, detail: Detail) -> Result<Stock> {
        self.gpu.begin_frame();
        self.canvases.iter_mut().flatten().for_each(|placed| placed.canvas.restart());
        let shots: Vec<_> = frame.shots(stage).flatten().map(|(shot, _)| shot).collect();
        if !std::mem::replace(&mut self.has_drawn, true) && detail == Detail::Full {
            self.gpu.textures.upload_sparingly(&self.gpu.gl, &shots)?;
        }
        let stock = tiles::stock(&mut self.gpu, &shots, detail)?;
        if stock == Stock::Changed {
            self.forget_pixels();
        }
        Ok(stock)
    }

    /// Goes on with the frame that was begun, until it is finished or `deadline` has passed. It says which.
    pub(super) fn advance(&mut self, stage: &Stage, frame: &Frame, deadline: Option<Instant>) -> Result<bool> {
        let mut pause = Pause::at(deadline);
        self.size = frame.region()[1];
        self.canvases.resize_with(stage.panes.len(), || None);
        for (shot, placed) in frame.shots(stage).zip(&mut self.canvases) {
            let Some((shot, offset)) = shot else {
                *placed = None;
                continue;
            };
            let canvas = match placed.take().filter(|placed| placed.canvas.shown.size == shot.size) {
                Some(placed) => placed.canvas,
                None => Canvas::new(&self.gpu.gl, &shot)?,
            };
            let canvas = &mut placed.insert(Placed { canvas, offset }).canvas;
            self.background = shot.background;
            if !canvas.advance(&mut self.gpu, shot, &mut pause)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Forgets the per-pixel data kept for re-shading, for when a picture's texels have changed.
    pub fn forget_pixels(&mut self) {
        self.canvases.iter_mut().flatten().for_each(|placed| placed.canvas.forget_pixels());
    }

    /// The last frame, with straight alpha.
    pub fn read(&self) -> RgbaImage {
        let width = self.size.x as usize;
        let mut pixels =
            vec![self.background.to_array().map(|value| (value * 255.0).round() as u8); width * self.size.y as usize];
        for Placed { canvas, offset } in self.canvases.iter().flatten() {
            let shown: Vec<[u8; 4]> = canvas.shown.read(Format::RGBA8, Rect::of_size(canvas.shown.size));
            let rows = pixels.chunks_mut(width).skip(offset.y as usize);
            for (row, drawn) in rows.zip(shown.chunks(canvas.shown.size.x as usize).rev()) {
                row[offset.x as usize..][..drawn.len()].copy_from_slice(drawn);
            }
        }
        if self.background.w < 1.0 {
            for [r, g, b, alpha] in pixels.iter_mut().filter(|pixel| (1..255).contains(&pixel[3])) {
                let straight = |channel: u8| (f32::from(channel) * 255.0 / f32::from(*alpha)).round() as u8;
                (*r, *g, *b) = (straight(*r), straight(*g), straight(*b));
            }
        }
        RgbaImage::from_raw(self.size.x, self.size.y, pixels.into_flattened()).expect("there is a pixel for each place")
    }

    /// One pixel of the last frame, which was opaque, counted from the top left of its region.
    pub fn pixel(&self, at: UVec2) -> [u8; 3] {
        let in_canvas = |Placed { canvas, offset }: &Placed| {
            let (at, size) = (at.checked_sub(*offset)?, canvas.shown.size);
            let origin = at.cmplt(size).all().then(|| at.with_y(size.y - 1 - at.y))?.as_ivec2();
            let [r, g, b, _]: [u8; 4] = canvas.shown.read(Format::RGBA8, Rect { origin, size: UVec2::ONE })[0];
            Some([r, g, b])
        };
        self.canvases.iter().flatten().find_map(in_canvas).unwrap_or(Color::from(self.background).to_rgb8())
    }

    /// Copies the last frame into `target`, which is left bound.
    pub fn present(&self, target: Option<glow::Framebuffer>, left_bottom: IVec2) {
        if self.canvases.len() > 2 {
            self.gl().restore(target);
            self.gl().fill(self.background, Some(Rect { origin: left_bottom, size: self.size }));
        }
        for Placed { canvas, offset } in self.canvases.iter().flatten() {
            let from_bottom = self.size.y.saturating_sub(offset.y + canvas.shown.size.y);
            canvas.shown.present(target, left_bottom + offset.with_y(from_bottom).as_ivec2());
        }
        self.gl().restore(target);
    }

    /// How many triangles the last frame drew.
    pub fn triangles(&self) -> usize {
        self.gpu.triangles
    }

    /// How many arrays of mesh data are on the GPU.
    pub fn buffer_count(&self) -> usize {
        self.gpu.buffers.count()
    }
}
