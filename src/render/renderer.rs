//! The one renderer behind the window and every command.

use std::sync::Arc;
use std::time::Instant;

use glam::{IVec2, UVec2, Vec4};
use image::RgbaImage;

use super::batch::Batch;
use super::frame::Frame;
use super::gpu::Gpu;
use super::materials::pbr;
use super::pane_view::PaneView;
use super::passes::PaneTarget;
use super::pause::Pause;
use super::tile_survey::{self, Check, Residency};
use super::tiles::Detail;
use super::triangles::finest_level;
use crate::base::Result;
use crate::gl::{Format, Gl, Rect};
use crate::scene::Color;
use crate::workspace::Stage;

/// A pane's framebuffers, and where it lies from the top left of the region.
struct Placed {
    pane: PaneTarget,
    offset: UVec2,
}

/// Draws a stage's drawables and the grid. Legends and labels are [`crate::figure`]'s.
pub struct Renderer {
    /// `None` for a pane outside the region.
    targets: Vec<Option<Placed>>,
    size: UVec2,
    background: Vec4,
    has_drawn: bool,
    check: Option<Check>,
    pub(super) gpu: Gpu,
}

impl Renderer {
    /// `context` must be current whenever the renderer is used or dropped.
    pub fn new(context: Arc<glow::Context>) -> Result<Self> {
        Ok(Self {
            targets: Vec::new(),
            size: UVec2::ONE,
            background: Vec4::ZERO,
            has_drawn: false,
            check: None,
            gpu: Gpu::new(Gl::new(context)?)?,
        })
    }

    pub fn gl(&self) -> &Gl {
        &self.gpu.gl
    }

    /// Gives the driver every triangle, as a GPU gets them, so that tests can compare the two ways.
    #[cfg(feature = "internals")]
    pub fn treat_driver_as_gpu(&mut self) {
        self.gpu.is_software = false;
    }

    /// Draws a whole frame in full detail, to be fetched with [`Renderer::read`].
    pub fn draw(&mut self, stage: &Stage, frame: &Frame) -> Result<()> {
        let stage = &*stage.for_final(frame.size, frame.region)?;
        let [origin, size] = frame.region();
        let detail = if size.max_element() > 2 { Detail::Full } else { Detail::WithinBudget };
        if self.begin(stage, frame, detail)? != Residency::OverBudget {
            return self.advance(stage, frame, None).map(drop);
        }
        // The cells of all of it exceed the budget, so it is drawn by halves. An even cut keeps pixels in their quads.
        let cut = UVec2::AXES[size.max_position()] * (size.max_element() / 2).next_multiple_of(2);
        let mut targets = Vec::new();
        for [offset, size] in [[UVec2::ZERO, UVec2::select(cut.cmpgt(UVec2::ZERO), cut, size)], [cut, size - cut]] {
            self.draw(stage, &Frame { region: Some([origin + offset, size]), ..*frame })?;
            let drawn = self.targets.drain(..).flatten();
            targets.extend(drawn.map(|placed| Some(Placed { offset: placed.offset + offset, ..placed })));
        }
        (self.targets, self.size) = (targets, size);
        Ok(())
    }

    /// [`Renderer::draw`] with all the work that a new view would take, even if the last frame had the same one.
    pub fn draw_afresh(&mut self, stage: &Stage, frame: &Frame) -> Result<()> {
        self.targets.iter_mut().flatten().for_each(|placed| placed.pane.forget_prepared());
        self.draw(stage, frame)
    }

    /// Starts a frame, and puts its pictures on the GPU.
    pub(super) fn begin(&mut self, stage: &Stage, frame: &Frame, detail: Detail) -> Result<Residency> {
        self.gpu.begin_frame();
        self.targets.iter_mut().flatten().for_each(|placed| placed.pane.restart());
        let views: Vec<_> = frame.views(stage).flatten().map(|(view, _)| view).collect();
        if !std::mem::replace(&mut self.has_drawn, true) && detail == Detail::Full {
            for (picture, level) in finest_level::of_large_pictures(&views) {
                self.gpu.materials.textures.upload_from_level(&self.gpu.gl, picture, level)?;
            }
        }
        self.load_cells(&views, detail, None)
    }

    /// Uploads the pictures that are held whole until `deadline`, and says whether all that the frame shows are there.
    pub(super) fn upload_pictures(&mut self, stage: &Stage, frame: &Frame, deadline: Instant) -> Result<bool> {
        let (Gpu { gl, materials, .. }, pause) = (&mut self.gpu, Pause::at(Some(deadline)));
        for (view, _) in frame.views(stage).flatten() {
            for (slot, _) in Batch::all(&view).iter().flat_map(|batch| pbr::all_units(&view, batch)) {
                if !materials.textures.prepare(gl, slot, &pause)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Looks until `deadline` for the cells that a final frame lacks, and says whether the frame can now begin at once.
    pub(super) fn look_for_cells(&mut self, stage: &Stage, frame: &Frame, deadline: Instant) -> Result<bool> {
        let views: Vec<_> = frame.views(stage).flatten().map(|(view, _)| view).collect();
        self.load_cells(&views, Detail::AtHand, Some(deadline))?;
        Ok(self.check.is_none())
    }

    fn load_cells(&mut self, views: &[PaneView<'_>], detail: Detail, deadline: Option<Instant>) -> Result<Residency> {
        let pausing = (&mut Pause::at(deadline), &mut self.check);
        // What a survey draws is no part of the frame.
        let counted = self.gpu.triangles;
        let residency = tile_survey::load_cells(&mut self.gpu, views, detail, pausing)?;
        self.gpu.triangles = counted;
        if residency == Residency::Changed {
            self.forget_pixels();
        }
        Ok(residency)
    }

    /// Goes on with the frame that was begun, until it is finished or `deadline` has passed. It says which.
    pub(super) fn advance(&mut self, stage: &Stage, frame: &Frame, deadline: Option<Instant>) -> Result<bool> {
        let mut pause = Pause::at(deadline);
        self.size = frame.region()[1];
        self.targets.resize_with(stage.panes.len(), || None);
        for (view, placed) in frame.views(stage).zip(&mut self.targets) {
            let Some((view, offset)) = view else {
                *placed = None;
                continue;
            };
            let pane = match placed.take().filter(|placed| placed.pane.shown.size == view.size) {
                Some(placed) => placed.pane,
                None => PaneTarget::new(&self.gpu.gl, &view)?,
            };
            let pane = &mut placed.insert(Placed { pane, offset }).pane;
            self.background = view.background;
            if !pane.advance(&mut self.gpu, view, &mut pause)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Forgets the per-pixel data kept for re-shading, for when a picture's texels have changed.
    pub fn forget_pixels(&mut self) {
        self.targets.iter_mut().flatten().for_each(|placed| placed.pane.forget_pixels());
    }

    /// Forgets the last frame, and all that was kept from it for the next.
    pub(super) fn forget_frame(&mut self) {
        self.targets.clear();
    }

    /// Forgets which cells of large pictures the view was found to need.
    pub(super) fn forget_survey(&mut self) {
        (self.check, self.gpu.materials.textures.tiling.view) = (None, None);
    }

    /// The last frame, with straight alpha.
    pub fn read(&self) -> RgbaImage {
        let width = self.size.x as usize;
        let mut pixels =
            vec![self.background.to_array().map(|value| (value * 255.0).round() as u8); width * self.size.y as usize];
        for Placed { pane, offset } in self.targets.iter().flatten() {
            let shown: Vec<[u8; 4]> = pane.shown.read(Format::RGBA8, Rect::of_size(pane.shown.size));
            let rows = pixels.chunks_mut(width).skip(offset.y as usize);
            for (row, drawn) in rows.zip(shown.chunks(pane.shown.size.x as usize).rev()) {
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
        let in_pane = |Placed { pane, offset }: &Placed| {
            let (at, size) = (at.checked_sub(*offset)?, pane.shown.size);
            let origin = at.cmplt(size).all().then(|| at.with_y(size.y - 1 - at.y))?.as_ivec2();
            let [r, g, b, _]: [u8; 4] = pane.shown.read(Format::RGBA8, Rect { origin, size: UVec2::ONE })[0];
            Some([r, g, b])
        };
        self.targets.iter().flatten().find_map(in_pane).unwrap_or(Color::from(self.background).to_rgb8())
    }

    /// Copies the last frame into `target`, which is left bound.
    pub fn present(&self, target: Option<glow::Framebuffer>, left_bottom: IVec2) {
        let covered: u32 = self.targets.iter().flatten().map(|placed| placed.pane.shown.size.element_product()).sum();
        if covered < self.size.element_product() {
            self.gl().restore(target);
            self.gl().fill(self.background, Some(Rect { origin: left_bottom, size: self.size }));
        }
        for Placed { pane, offset } in self.targets.iter().flatten() {
            let from_bottom = self.size.y.saturating_sub(offset.y + pane.shown.size.y);
            pane.shown.present(target, left_bottom + offset.with_y(from_bottom).as_ivec2());
        }
        self.gl().restore(target);
    }

    /// How many triangles the last frame drew.
    pub fn triangles(&self) -> usize {
        self.gpu.triangles
    }

    /// How many arrays of mesh data are on the GPU.
    pub fn buffer_count(&self) -> usize {
        self.gpu.buffers.count() + self.gpu.joined_segments.count()
    }
}
