//! One pane's framebuffers, and drawing a view into them.

use std::sync::Arc;

use super::g_buffer::{GBuffer, Key, RasterizedGBuffer};
use super::painter::{Painter, Phase};
use super::peel::Peeler;
use super::plan::{Plan, Step};
use crate::base::Result;
use crate::gl::{Format, Framebuffer, Gl, Texture};
use crate::render::draw::{Drawer, Prepared};
use crate::render::flow::FlowTexture;
use crate::render::gpu::Gpu;
use crate::render::pane_view::PaneView;
use crate::render::pause::Pause;

const SAMPLES: u32 = 4;

pub struct PaneTarget {
    /// The last finished picture.
    pub shown: Framebuffer,
    /// Where a final frame is drawn if it has more samples than `shown`, or may pause. With its samples in a pixel.
    work: Option<(Framebuffer, u32)>,
    peeler: Option<Peeler>,
    /// For drafts, whose size may differ from that of supersampled final frames.
    draft_peeler: Option<Peeler>,
    /// Of a peeler that is being made.
    peeler_textures: Vec<Arc<Texture>>,
    g_buffer: Option<GBuffer>,
    /// The key of the last draft. A G-buffer is worth filling only once a second frame could use it.
    last_key: Option<Key>,
    /// For dense triangles on a software driver: one of the pane's size, and one supersampled.
    rasterized: [Option<RasterizedGBuffer>; 2],
    /// Whether the frame's opaque triangles come from one of those. `None` until it has begun.
    is_rasterized: Option<bool>,
    flow: FlowTexture,
    prepared: Prepared,
    phase: Phase,
}

impl PaneTarget {
    pub fn new(gl: &Gl, view: &PaneView<'_>) -> Result<Self> {
        let shown = Framebuffer::with_depth(gl, Format::RGBA8, view.size, 1)?;
        // It shows while its first frame is unfinished.
        shown.clear_color(view.background, None);
        Ok(Self {
            shown,
            work: None,
            peeler: None,
            draft_peeler: None,
            peeler_textures: Vec::new(),
            g_buffer: None,
            last_key: None,
            rasterized: [None, None],
            is_rasterized: None,
            flow: FlowTexture::default(),
            prepared: Prepared::default(),
            phase: Phase::Start,
        })
    }

    /// Makes the next [`PaneTarget::advance`] start a new picture.
    pub fn restart(&mut self) {
        (self.phase, self.is_rasterized) = (Phase::Start, None);
    }

    /// Forgets the G-buffer, for when a picture's texels have changed.
    pub fn forget_pixels(&mut self) {
        (self.g_buffer, self.last_key) = (None, None);
        self.rasterized.iter_mut().flatten().for_each(RasterizedGBuffer::forget);
    }

    /// Forgets the flow texture and the clouds' pictures. Only between frames.
    pub fn forget_prepared(&mut self) {
        self.flow.forget();
        self.prepared = Prepared::default();
    }

    /// Draws until the picture is in `shown`, or `pause` is due. It says whether the picture is finished.
    pub fn advance(&mut self, gpu: &mut Gpu, view: PaneView<'_>, pause: &mut Pause) -> Result<bool> {
        match self.phase {
            Phase::Done => return Ok(true),
            Phase::Start if !self.flow.advance(gpu, &view, pause)? => return Ok(false),
            _ => {}
        }
        let mut plan = Plan::new(&view);
        let can_supersample = view.is_antialiased && 2 * view.size.max_element() <= gpu.gl.max_side();
        let sampled = view.clone().supersampled(if can_supersample { 2 } else { 1 });
        let may_rasterize = gpu.is_software && view.is_antialiased == can_supersample;
        let key = may_rasterize.then(|| RasterizedGBuffer::key(&sampled, &plan.opaque)).flatten();
        let supersamples = can_supersample && (key.is_some() || plan.needs_supersampling());
        let multisamples = view.is_antialiased && key.is_none() && !plan.needs_supersampling();
        let samples = if multisamples { SAMPLES.min(gpu.gl.max_samples()) } else { 1 };
        let view = if supersamples { sampled } else { view };
        let keeps_varyings = key.as_ref().is_some_and(Key::keeps_varyings);
        let is_rasterized = self.update_rasterized(&gpu.gl, &view, key)?;
        let is_starting = matches!(self.phase, Phase::Start);
        if is_starting {
            self.prepared.streaks = self.flow.streaks();
            if !self.prepared.clouds.advance(&gpu.gl, &view, pause)? {
                return Ok(false);
            }
        }
        // A G-buffer is shaded straight into `shown` if nothing that could pause follows.
        let ends_at_once = pause.deadline.is_none() || (plan.is_opaque_triangles_only() && !keeps_varyings);
        let can_reshade = is_starting && view.is_draft && ends_at_once && !is_rasterized;
        let is_reshaded = can_reshade && self.update_g_buffer(&gpu.gl, &view, &plan)?;
        let mut drawer = Drawer { gpu, view: &view, prepared: &self.prepared };
        let (is_filled, g_buffer, rasterized) =
            match (&mut self.rasterized[usize::from(supersamples)], &mut self.g_buffer) {
                (Some(it), _) if is_rasterized => {
                    (it.fill(drawer.gpu, &view, &plan.opaque, pause)?, Some(&it.g_buffer), Some(&*it))
                }
                (_, Some(it)) if is_reshaded => (it.fill(&mut drawer, &plan.opaque, pause)?, Some(&*it), None),
                _ => (true, None, None),
            };
        if !is_filled {
            return Ok(false);
        }
        let uses_work =
            samples > 1 || supersamples || (pause.deadline.is_some() && !(g_buffer.is_some() && ends_at_once));
        // A software driver clears new memory on this thread, which for a large framebuffer is a step of its own.
        if uses_work && self.work.as_ref().is_none_or(|(work, had)| (work.size, *had) != (view.size, samples)) {
            self.work = Some((Framebuffer::with_depth(&drawer.gpu.gl, Format::RGBA8, view.size, samples)?, samples));
            if pause.is_past() {
                return Ok(false);
            }
        }
        let peeler = if view.is_draft { &mut self.draft_peeler } else { &mut self.peeler };
        if plan.needs_peeling && peeler.as_ref().is_none_or(|peeler| peeler.size() != view.size) {
            *peeler = Peeler::new(&drawer.gpu.gl, view.size, &mut self.peeler_textures, pause)?;
            if peeler.is_none() {
                return Ok(false);
            }
        }
        let picture = self.work.as_ref().filter(|_| uses_work).map_or(&self.shown, |(work, _)| work);
        let over_kept = g_buffer.map(|g_buffer| g_buffer.target(&drawer.gpu.gl, picture)).transpose()?;
        let target = over_kept.as_ref().unwrap_or(picture);
        if let Some(g_buffer) = g_buffer {
            plan.first.retain(|step| !step.is_opaque_triangles());
            let strips = rasterized.filter(|_| keeps_varyings).map(|it| it.strips(&view, &plan.opaque));
            plan.first.splice(..0, strips.into_iter().flatten().map(Step::Kept));
            if is_starting {
                target.clear_color(view.background, None);
                if !keeps_varyings {
                    g_buffer.shade(drawer.gpu, &view, &plan.opaque)?;
                }
                self.phase = Phase::First { next: 0 };
                if supersamples && pause.is_past_once_drawn(&drawer.gpu.gl) {
                    return Ok(false);
                }
            }
        }
        let peeler = peeler.as_ref().filter(|_| plan.needs_peeling);
        let mut painter = Painter { drawer, plan: &plan, target, peeler, pause };
        while !matches!(self.phase, Phase::Finish) {
            let (phase, is_paused) = painter.work_on(self.phase)?;
            self.phase = phase;
            // Resolving a final frame's samples is a step of its own.
            let resolves_next = matches!(phase, Phase::Finish) && !view.is_draft;
            if is_paused || (resolves_next && painter.pause.is_past_once_drawn(&painter.drawer.gpu.gl)) {
                return Ok(false);
            }
        }
        if uses_work {
            target.copy_color_to(&self.shown);
        }
        self.phase = Phase::Done;
        Ok(true)
    }

    /// Says whether the view's opaque triangles are rasterised on the CPU, which is when they have a `key` for that.
    fn update_rasterized(&mut self, gl: &Gl, view: &PaneView<'_>, key: Option<Key>) -> Result<bool> {
        let (is_rasterized, before) = (key.is_some(), self.is_rasterized.replace(key.is_some()));
        let kept = &mut self.rasterized[usize::from(view.supersampling > 1)];
        let is_current = match (key, kept.as_mut()) {
            (None, _) => before != Some(true),
            // A final frame takes nothing over from the frames before it.
            (Some(key), Some(kept)) if kept.can_hold(&key) => kept.aim_at(key, view.is_draft || before.is_some()),
            (Some(key), _) => {
                *kept = None;
                *kept = Some(RasterizedGBuffer::new(gl, key)?);
                false
            }
        };
        // A draft mesh may become ready while a frame is paused.
        if !is_current {
            self.phase = Phase::Start;
        }
        if !is_rasterized && !view.is_draft {
            self.rasterized = Default::default();
        }
        Ok(is_rasterized)
    }

    /// Says whether there is now a G-buffer for the view's opaque triangles.
    fn update_g_buffer(&mut self, gl: &Gl, view: &PaneView<'_>, plan: &Plan<'_>) -> Result<bool> {
        let key = Key::of(view, &plan.opaque);
        self.g_buffer.take_if(|g_buffer| Some(&g_buffer.key) != key.as_ref());
        match key {
            Some(key) if self.g_buffer.is_none() && self.last_key.as_ref() == Some(&key) => {
                self.g_buffer = Some(GBuffer::new(gl, key)?);
            }
            key => self.last_key = key,
        }
        Ok(self.g_buffer.is_some())
    }
}
