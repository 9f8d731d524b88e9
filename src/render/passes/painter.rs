//! Carrying out a plan, in phases between which a slow frame can pause.

use super::peel::Peeler;
use super::plan::{Plan, Step};
use crate::base::Result;
use crate::gl::{Framebuffer, Rect};
use crate::render::batch::Pass;
use crate::render::draw::Drawer;
use crate::render::lines::edges;
use crate::render::pause::{Pause, STEP_SIZE};

/// Behind this many layers little shows, unless they are almost clear.
const MAX_LAYERS: usize = 256;
const MAX_DRAFT_LAYERS: usize = 8;
/// A draft stops after a layer that covers less than one pixel in this many, since the next would cover fewer still.
const DRAFT_SPARSENESS: u32 = 100;

/// How far the drawing of a view has come. `next` counts within the plan's list of that name.
#[derive(Clone, Copy)]
pub enum Phase {
    Start,
    First {
        next: usize,
    },
    Sorted {
        layer: usize,
        next: usize,
        /// How many pixels the layer has covered so far.
        covered: u32,
    },
    Last {
        next: usize,
    },
    Finish,
    Done,
}

pub struct Painter<'a> {
    pub drawer: Drawer<'a>,
    pub plan: &'a Plan<'a>,
    pub target: &'a Framebuffer,
    pub peeler: Option<&'a Peeler>,
    pub pause: &'a mut Pause,
}

impl Painter<'_> {
    /// The phase that follows, and whether to pause before it.
    pub fn work_on(&mut self, phase: Phase) -> Result<(Phase, bool)> {
        let (next_if_paused, following) = match (phase, self.peeler) {
            (Phase::Start, _) => {
                self.target.clear_color(self.drawer.view.background, None);
                self.target.clear_depth(1.0);
                // A software driver's other threads then clear while the first triangles are set up.
                self.drawer.gpu.gl.flush();
                (None, Phase::First { next: 0 })
            }
            (Phase::First { next }, _) => (
                self.steps(&self.plan.first, next)?.map(|next| Phase::First { next }),
                Phase::Sorted { layer: 0, next: 0, covered: 0 },
            ),
            (Phase::Sorted { layer, next, covered }, Some(peeler)) => return self.peel(peeler, layer, next, covered),
            (Phase::Sorted { layer, next, covered }, None) => {
                self.target.bind();
                let stop = self.sorted(next, Pass::Blend)?;
                (stop.map(|next| Phase::Sorted { layer, next, covered }), Phase::Last { next: 0 })
            }
            (Phase::Last { next }, _) => {
                (self.steps(&self.plan.last, next)?.map(|next| Phase::Last { next }), Phase::Finish)
            }
            (Phase::Finish | Phase::Done, _) => (None, phase),
        };
        Ok((next_if_paused.unwrap_or(following), next_if_paused.is_some()))
    }

    /// Draws `steps` from `first` on, and returns the next one if it paused.
    fn steps(&mut self, steps: &[Step<'_>], first: usize) -> Result<Option<usize>> {
        self.target.bind();
        let drawer = &mut self.drawer;
        for (index, step) in steps.iter().enumerate().skip(first) {
            match step {
                Step::Opaque(batch) => drawer.draw(batch, Pass::Opaque),
                Step::Kept(strip) => strip.draw(drawer),
                Step::Blend(batch) => drawer.draw(batch, Pass::Blend),
                Step::Wireframe(batch) => edges::draw_wireframe(drawer.gpu, drawer.view, batch),
                Step::Edges(drawable, lines, range) => {
                    edges::draw(drawer.gpu, drawer.view, drawable, lines, range.clone())
                }
                Step::Grid => edges::draw_grid(drawer.gpu, drawer.view),
            }?;
            if self.pause.is_due(&drawer.gpu.gl, step.size()) {
                return Ok(Some(index + 1));
            }
        }
        Ok(None)
    }

    /// Draws the sorted batches from `first` on, and returns the next one if it paused.
    fn sorted(&mut self, first: usize, pass: Pass<'_>) -> Result<Option<usize>> {
        for (index, batch) in self.plan.sorted.iter().enumerate().skip(first) {
            self.drawer.draw(batch, pass)?;
            // A layer's pixels cost about as much as a step's triangles, however few triangles it has.
            let cost = if index == 0 { STEP_SIZE } else { batch.range.len() };
            if self.pause.is_due(&self.drawer.gpu.gl, cost) {
                return Ok(Some(index + 1));
            }
        }
        Ok(None)
    }

    fn peel(&mut self, peeler: &Peeler, layer: usize, first: usize, covered: u32) -> Result<(Phase, bool)> {
        let within = Rect::around(self.plan.sorted.iter().map(|batch| batch.pixels(self.drawer.view)));
        if first == 0 {
            peeler.begin_layer(layer, self.target, within);
        }
        let pass = Pass::Peel { behind: peeler.bind_layer(layer), within };
        let (drawn, stop) = self.drawer.gpu.gl.clone().count_samples(|| self.sorted(first, pass))?;
        let covered = covered + drawn;
        if let Some(next) = stop {
            return Ok((Phase::Sorted { layer, next, covered }, true));
        }
        if covered > 0 {
            peeler.end_layer(self.drawer.gpu, within)?;
        }
        let (most_layers, few_pixels) = match self.drawer.view.is_draft {
            true => (MAX_DRAFT_LAYERS, within.size.element_product() / DRAFT_SPARSENESS),
            false => (MAX_LAYERS, 0),
        };
        let is_last = covered <= few_pixels || layer + 1 == most_layers;
        if is_last {
            peeler.finish(self.drawer.gpu, self.target, within)?;
        }
        let next =
            if is_last { Phase::Last { next: 0 } } else { Phase::Sorted { layer: layer + 1, next: 0, covered: 0 } };
        Ok((next, self.pause.is_past_once_drawn(&self.drawer.gpu.gl)))
    }
}
