//! One pane's framebuffers, and drawing a shot into them.

use super::gpu::Gpu;
use super::pause::Pause;
use super::peel::Peeler;
use super::plan::{Plan, STEP_SIZE, Solid};
use super::reshade::{Kept, Key};
use super::surfaces::{self, Pass};
use super::{Shot, lines};
use crate::base::Result;
use crate::gl::{Format, Framebuffer, Gl};

const SAMPLES: u32 = 4;
/// Behind this many layers little shows, unless they are almost clear.
const MAX_LAYERS: usize = 256;
const MAX_DRAFT_LAYERS: usize = 8;
/// A draft stops after a layer that covers less than one pixel in this many, since the next would cover fewer still.
const DRAFT_SPARSENESS: u32 = 100;

/// How far the drawing of a shot has come.
#[derive(Clone, Copy, Default)]
enum Phase {
    #[default]
    Start,
    Solids {
        next: usize,
    },
    Translucent {
        layer: usize,
        next: usize,
        /// How many pixels the layer has covered so far.
        covered: u32,
    },
    Finish,
    Done,
}

pub struct Canvas {
    /// The last finished picture.
    pub shown: Framebuffer,
    /// Where a final frame is drawn if it has more samples than `shown`, or may pause. With its samples in a pixel.
    work: Option<(Framebuffer, u32)>,
    peeler: Option<Peeler>,
    /// For drafts, whose size may differ from that of supersampled final frames.
    draft_peeler: Option<Peeler>,
    kept: Option<Kept>,
    /// The key of the last draft. Per-pixel data is worth keeping only once a second frame could use it.
    last_key: Option<Key>,
    phase: Phase,
}

impl Canvas {
    pub fn new(gl: &Gl, shot: &Shot<'_>) -> Result<Self> {
        let shown = Framebuffer::with_depth(gl, Format::RGBA8, shot.size, 1)?;
        // It shows while its first frame is unfinished.
        shown.clear_color(shot.background, None);
        Ok(Self {
            shown,
            work: None,
            peeler: None,
            draft_peeler: None,
            kept: None,
            last_key: None,
            phase: Phase::Start,
        })
    }

    /// Makes the next [`Canvas::advance`] start a new picture.
    pub fn restart(&mut self) {
        self.phase = Phase::Start;
    }

    /// Forgets the kept per-pixel data, for when a picture's texels have changed.
    pub fn forget_pixels(&mut self) {
        (self.kept, self.last_key) = (None, None);
    }

    /// Draws until the picture is in `shown`, or `pause` is due. It says whether the picture is finished.
    pub fn advance(&mut self, gpu: &mut Gpu, shot: Shot<'_>, pause: &mut Pause) -> Result<bool> {
        if matches!(self.phase, Phase::Done) {
            return Ok(true);
        }
        let mut plan = Plan::new(&shot);
        // Peeling compares one depth a pixel, so it is antialiased by drawing more pixels.
        let supersamples =
            shot.is_antialiased && plan.needs_peeling && 2 * shot.size.max_element() <= gpu.gl.max_side();
        let samples = if shot.is_antialiased && !plan.needs_peeling { SAMPLES.min(gpu.gl.max_samples()) } else { 1 };
        let shot = shot.supersampled(if supersamples { 2 } else { 1 });
        // Re-shading draws straight into `shown`, so nothing that could pause may follow it.
        let can_reshade = shot.is_draft && (pause.deadline.is_none() || plan.is_opaque_surfaces_only());
        let is_reshaded = matches!(self.phase, Phase::Start) && can_reshade && self.keeps_pixels(gpu, &shot, &plan)?;
        if let Some(kept) = self.kept.as_mut().filter(|_| is_reshaded)
            && !kept.fill(gpu, &shot, &plan.opaque, pause)?
        {
            return Ok(false);
        }
        let uses_work = !is_reshaded && (samples > 1 || supersamples || pause.deadline.is_some());
        if uses_work && self.work.as_ref().is_none_or(|(work, had)| (work.size, *had) != (shot.size, samples)) {
            self.work = Some((Framebuffer::with_depth(&gpu.gl, Format::RGBA8, shot.size, samples)?, samples));
        }
        let peeler = if shot.is_draft { &mut self.draft_peeler } else { &mut self.peeler };
        if plan.needs_peeling && peeler.as_ref().is_none_or(|peeler| peeler.size() != shot.size) {
            *peeler = Some(Peeler::new(&gpu.gl, shot.size)?);
        }
        let target = match (self.kept.as_ref().filter(|_| is_reshaded), self.work.as_ref().filter(|_| uses_work)) {
            (Some(kept), _) => {
                kept.shade(gpu, &shot, &plan.opaque)?;
                plan.solids.retain(|solid| !matches!(solid, Solid::Surface(_)));
                self.phase = Phase::Solids { next: 0 };
                &kept.target
            }
            (_, Some((work, _))) => work,
            _ => &self.shown,
        };
        let mut painter = Painter {
            gpu,
            shot: &shot,
            plan: &plan,
            target,
            peeler: peeler.as_ref().filter(|_| plan.needs_peeling),
            pause,
        };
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

    /// Whether `kept` is now for the shot's opaque surfaces.
    fn keeps_pixels(&mut self, gpu: &Gpu, shot: &Shot<'_>, plan: &Plan<'_>) -> Result<bool> {
        let key = Key::of(shot, &plan.opaque);
        self.kept.take_if(|kept| Some(&kept.key) != key.as_ref());
        match key {
            Some(key) if self.kept.is_none() && self.last_key.as_ref() == Some(&key) => {
                self.kept = Some(Kept::new(&gpu.gl, key, &self.shown)?);
            }
            key => self.last_key = key,
        }
        Ok(self.kept.is_some())
    }
}

struct Painter<'a> {
    gpu: &'a mut Gpu,
    shot: &'a Shot<'a>,
    plan: &'a Plan<'a>,
    target: &'a Framebuffer,
    peeler: Option<&'a Peeler>,
    pause: &'a mut Pause,
}

impl Painter<'_> {
    /// The phase that follows, and whether to pause before it.
    fn work_on(&mut self, phase: Phase) -> Result<(Phase, bool)> {
        match phase {
            Phase::Start => {
                self.target.clear_color(self.shot.background, None);
                self.target.clear_depth(1.0);
                Ok((Phase::Solids { next: 0 }, false))
            }
            Phase::Solids { next } => self.solids(next),
            Phase::Translucent { layer, next, covered } => match self.peeler {
                Some(peeler) => self.peel(peeler, layer, next, covered),
                None => {
                    self.target.bind();
                    let stop = self.translucent(next, Pass::Blend)?;
                    Ok(stop.map_or((Phase::Finish, false), |next| (Phase::Translucent { layer, next, covered }, true)))
                }
            },
            Phase::Finish | Phase::Done => Ok((phase, false)),
        }
    }

    fn solids(&mut self, first: usize) -> Result<(Phase, bool)> {
        self.target.bind();
        for (index, solid) in self.plan.solids.iter().enumerate().skip(first) {
            match solid {
                Solid::Surface(batch) => surfaces::draw(self.gpu, self.shot, batch, Pass::Opaque),
                Solid::Wireframe(batch) => lines::draw_wireframe(self.gpu, self.shot, batch),
                Solid::Lines(drawable, lines, range) => {
                    lines::draw(self.gpu, self.shot, drawable, lines, range.clone())
                }
                Solid::Grid => lines::draw_grid(self.gpu, self.shot),
            }?;
            if self.pause.is_due(&self.gpu.gl, solid.size()) {
                return Ok((Phase::Solids { next: index + 1 }, true));
            }
        }
        Ok((Phase::Translucent { layer: 0, next: 0, covered: 0 }, false))
    }

    /// Draws the translucent batches from `first` on, and returns the next one if it paused.
    fn translucent(&mut self, first: usize, pass: Pass<'_>) -> Result<Option<usize>> {
        for (index, batch) in self.plan.translucent.iter().enumerate().skip(first) {
            surfaces::draw(self.gpu, self.shot, batch, pass)?;
            // A layer's pixels cost about as much as a step's triangles, however few triangles it has.
            let cost = if index == 0 { STEP_SIZE } else { batch.range.len() };
            if self.pause.is_due(&self.gpu.gl, cost) {
                return Ok(Some(index + 1));
            }
        }
        Ok(None)
    }

    fn peel(&mut self, peeler: &Peeler, layer: usize, first: usize, covered: u32) -> Result<(Phase, bool)> {
        let within = self.plan.translucent_pixels(self.shot);
        if first == 0 {
            peeler.begin_layer(layer, self.target, within);
        }
        let pass = Pass::Peel { behind: peeler.bind_layer(layer), within };
        let (drawn, stop) = self.gpu.gl.clone().count_samples(|| self.translucent(first, pass))?;
        let covered = covered + drawn;
        if let Some(next) = stop {
            return Ok((Phase::Translucent { layer, next, covered }, true));
        }
        if covered > 0 {
            peeler.end_layer(self.gpu, within)?;
        }
        let (most_layers, few_pixels) = match self.shot.is_draft {
            true => (MAX_DRAFT_LAYERS, within.size.element_product() / DRAFT_SPARSENESS),
            false => (MAX_LAYERS, 0),
        };
        if covered <= few_pixels || layer + 1 == most_layers {
            peeler.finish(self.gpu, self.target, within)?;
            return Ok((Phase::Finish, false));
        }
        Ok((Phase::Translucent { layer: layer + 1, next: 0, covered: 0 }, false))
    }
}
