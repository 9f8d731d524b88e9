//! One pane's framebuffers, and drawing a view into them.

use super::g_buffer::{GBuffer, Key};
use super::painter::{Painter, Phase};
use super::peel::Peeler;
use super::plan::Plan;
use crate::base::Result;
use crate::gl::{Format, Framebuffer, Gl};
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
    g_buffer: Option<GBuffer>,
    /// The key of the last draft. A G-buffer is worth filling only once a second frame could use it.
    last_key: Option<Key>,
    flow: FlowTexture,
    prepared: Prepared,
    phase: Phase,
}

impl PaneTarget {
    pub fn new(gl: &Gl, view: &PaneView<'_>) -> Result<Self> {
        let shown = Framebuffer::with_depth(gl, Format::RGBA8, view.size, 1)?;
        // It shows while its first frame is unfinished.
        shown.clear_color(view.background, None);
        let (work, peeler, draft_peeler, g_buffer, last_key, flow, prepared) = Default::default();
        Ok(Self { shown, work, peeler, draft_peeler, g_buffer, last_key, flow, prepared, phase: Phase::Start })
    }

    /// Makes the next [`PaneTarget::advance`] start a new picture.
    pub fn restart(&mut self) {
        self.phase = Phase::Start;
    }

    /// Forgets the G-buffer, for when a picture's texels have changed.
    pub fn forget_pixels(&mut self) {
        (self.g_buffer, self.last_key) = (None, None);
    }

    /// Forgets the flow texture and the clouds' pictures. Only between frames.
    pub fn forget_prepared(&mut self) {
        self.flow.forget();
        self.prepared = Prepared::default();
    }

    /// Draws until the picture is in `shown`, or `pause` is due. It says whether the picture is finished.
    pub fn advance(&mut self, gpu: &mut Gpu, view: PaneView<'_>, pause: &mut Pause) -> Result<bool> {
        let is_starting = match self.phase {
            Phase::Done => return Ok(true),
            phase => matches!(phase, Phase::Start),
        };
        if is_starting && !self.flow.advance(gpu, &view, pause)? {
            return Ok(false);
        }
        let mut plan = Plan::new(&view);
        let supersamples =
            view.is_antialiased && plan.needs_supersampling() && 2 * view.size.max_element() <= gpu.gl.max_side();
        let multisamples = view.is_antialiased && !plan.needs_supersampling();
        let samples = if multisamples { SAMPLES.min(gpu.gl.max_samples()) } else { 1 };
        let view = view.supersampled(if supersamples { 2 } else { 1 });
        if is_starting {
            self.prepared.streaks = self.flow.streaks();
            self.prepared.clouds.update(&gpu.gl, &view)?;
        }
        // Re-shading draws straight into `shown`, so nothing that could pause may follow it.
        let can_reshade = view.is_draft && (pause.deadline.is_none() || plan.is_opaque_triangles_only());
        let is_reshaded = is_starting && can_reshade && self.update_g_buffer(&gpu.gl, &view, &plan)?;
        let mut drawer = Drawer { gpu, view: &view, prepared: &self.prepared };
        if let Some(g_buffer) = self.g_buffer.as_mut().filter(|_| is_reshaded)
            && !g_buffer.fill(&mut drawer, &plan.opaque, pause)?
        {
            return Ok(false);
        }
        let uses_work = !is_reshaded && (samples > 1 || supersamples || pause.deadline.is_some());
        if uses_work && self.work.as_ref().is_none_or(|(work, had)| (work.size, *had) != (view.size, samples)) {
            self.work = Some((Framebuffer::with_depth(&drawer.gpu.gl, Format::RGBA8, view.size, samples)?, samples));
        }
        let peeler = if view.is_draft { &mut self.draft_peeler } else { &mut self.peeler };
        if plan.needs_peeling && peeler.as_ref().is_none_or(|peeler| peeler.size() != view.size) {
            *peeler = Some(Peeler::new(&drawer.gpu.gl, view.size)?);
        }
        let target = match (self.g_buffer.as_ref().filter(|_| is_reshaded), self.work.as_ref().filter(|_| uses_work)) {
            (Some(g_buffer), _) => {
                g_buffer.shade(drawer.gpu, &view, &plan.opaque)?;
                plan.first.retain(|step| !step.is_opaque_triangles());
                self.phase = Phase::First { next: 0 };
                &g_buffer.target
            }
            (_, Some((work, _))) => work,
            _ => &self.shown,
        };
        let peeler = peeler.as_ref().filter(|_| plan.needs_peeling);
        let mut painter = Painter { drawer, plan: &plan, target, peeler, pause };
        while !matches!(self.phase, Phase::Finish) {
            let (phase, is_paused) = painter.work_on(self.phase)?;
            self.phase = phase;
            if is_paused {
                return Ok(false);
            }
        }
        if uses_work {
            target.copy_color_to(&self.shown);
        }
        self.phase = Phase::Done;
        Ok(true)
    }

    /// Says whether there is now a G-buffer for the view's opaque triangles.
    fn update_g_buffer(&mut self, gl: &Gl, view: &PaneView<'_>, plan: &Plan<'_>) -> Result<bool> {
        let key = Key::of(view, &plan.opaque);
        self.g_buffer.take_if(|g_buffer| Some(&g_buffer.key) != key.as_ref());
        match key {
            Some(key) if self.g_buffer.is_none() && self.last_key.as_ref() == Some(&key) => {
                self.g_buffer = Some(GBuffer::new(gl, key, &self.shown)?);
            }
            key => self.last_key = key,
        }
        Ok(self.g_buffer.is_some())
    }
}
