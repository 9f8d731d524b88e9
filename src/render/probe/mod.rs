//! Explaining a pixel: the primitives under it are drawn again, there alone, by shaders that output their working.

mod blending;
mod chain;
mod explanation;
mod layer;
mod overlay_steps;
mod pbr_steps;
mod step;
mod texels;
mod texture_steps;
mod tracer;

pub use chain::{Explanation, Layer, LevelSample, bytes};
use glam::{DVec2, UVec2, Vec3};
pub use step::{Entry, Step, percent};

use self::chain::Dropped;
use self::tracer::Tracer;
use super::draw::{Drawer, Prepared};
use super::flow::FlowTexture;
use super::frame::Frame;
use super::gpu::Gpu;
use super::materials::textures;
use super::pane_view::PaneView;
use super::passes::Plan;
use super::pause::Pause;
use super::renderer::Renderer;
use crate::analysis::Rgb8;
use crate::base::{Patience, Result};
use crate::gl::{Format, Framebuffer, Texture};
use crate::scene::Style;
use crate::workspace::{Drawable, Pick, Stage, Workspace};

/// The rasteriser snaps vertices to a grid, commonly of 1/256 of a pixel, so it may give a pixel to a triangle that
/// the exact ray just misses.
const SNAP_OFFSETS: [f64; 2] = [1.0 / 256.0, 1.0 / 32.0];
/// A picture with a longer side is probed in a square of [`PATCH`] pixels, so that memory stays bounded.
const MAX_WHOLE_SIDE: u32 = 4096;
const PATCH: u32 = 256;

/// A pixel of a picture of a stage.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub workspace: &'a Workspace,
    pub stage: &'a Stage,
    pub frame: Frame,
    /// From the top left.
    pub pixel: UVec2,
    /// For the surfaces' indexes. With anything but `Forever`, texels are not waited for.
    pub patience: Patience,
}

/// Keeps what tracing needs from one pixel to the next.
#[derive(Default)]
pub struct Prober {
    center: Scratch,
    quarters: Scratch,
}

#[derive(Default)]
struct Scratch {
    target: Option<Framebuffer>,
    flow: FlowTexture,
    prepared: Prepared,
}

impl Scratch {
    /// Makes ready to trace `view` with `supersampling`, and returns it as it is to be traced.
    fn prepare<'a>(&mut self, gpu: &mut Gpu, view: PaneView<'a>, supersampling: u32) -> Result<PaneView<'a>> {
        self.flow.advance(gpu, &view, &mut Pause::at(None))?;
        let view = view.supersampled(supersampling);
        self.prepared.streaks = self.flow.streaks();
        self.prepared.clouds.advance(&gpu.gl, &view, &Pause::at(None))?;
        if self.target.as_ref().is_none_or(|target| target.size != view.size) {
            let texture = Texture::target(&gpu.gl, Format::Rgba32F, view.size, 1)?;
            self.target = Some(Framebuffer::of(&gpu.gl, vec![Some(texture.into())], None)?);
        }
        Ok(view)
    }

    fn tracer<'a>(&'a self, gpu: &'a mut Gpu, view: &'a PaneView<'a>, pixel: UVec2) -> Tracer<'a> {
        let target = self.target.as_ref().expect("it has been prepared");
        Tracer::new(Drawer { gpu, view, prepared: &self.prepared }, target, pixel)
    }
}

impl Prober {
    /// Draws the final frame for the pixel's colour, and explains it.
    pub fn draw_and_explain(&mut self, renderer: &mut Renderer, question: Question<'_>) -> Result<Explanation> {
        let Question { stage, frame, pixel, .. } = question;
        let around = |side: u32| {
            let origin = pixel / side * side;
            Frame { region: Some([origin, (frame.size - origin).min(UVec2::splat(side))]), ..frame }
        };
        let frame = if frame.size.max_element() > MAX_WHOLE_SIDE { around(PATCH) } else { frame };
        renderer.draw(stage, &frame)?;
        let drawn = renderer.pixel(pixel - frame.region()[0]);
        if stage.panes.iter().any(textures::has_tiled_pictures) {
            // A frame whose cells exceed the budget ends with only the last of them on the GPU.
            renderer.draw(stage, &around(4))?;
        }
        self.explain(renderer, Question { frame, ..question }, Some(drawn))
    }

    /// Explains a pixel without drawing the scene. `drawn` is its colour in the final frame, if there is one.
    pub fn explain(
        &mut self,
        renderer: &mut Renderer,
        question: Question<'_>,
        drawn: Option<Rgb8>,
    ) -> Result<Explanation> {
        // Of a large terrain, the triangles that the frame has around the pixel are few enough to wait for.
        let stage = question.stage.for_final(question.frame.size, Some([question.pixel, UVec2::ONE]))?;
        let patience = if question.stage.has_large_terrain() { Patience::Forever } else { question.patience };
        let question = Question { stage: &stage, patience, ..question };
        let (Question { stage, frame, pixel, .. }, gpu) = (question, &mut renderer.gpu);
        let (in_region, background) = (pixel - frame.region()[0], stage.background.rgb().saturate());
        let holds = |(view, offset): &(PaneView<'_>, UVec2)| {
            (in_region.cmpge(*offset) & in_region.cmplt(offset + view.size)).all()
        };
        let (mut layers, mut dropped, mut samples) = (Vec::new(), Vec::new(), None);
        let view = frame.views(stage).flatten().find(holds);
        if let Some((view, offset)) = &view {
            let view = self.center.prepare(gpu, view.clone(), 1)?;
            let mut tracer = self.center.tracer(gpu, &view, in_region - offset);
            let fragments = tracer.fragments(&candidates(question, &view, DVec2::splat(0.5)))?;
            let waits = matches!(question.patience, Patience::Forever);
            layers = fragments.showing.iter().map(|it| layer::trace(&mut tracer, it, waits)).collect::<Result<_>>()?;
            dropped.extend(fragments.failed_alpha_test.iter().filter_map(|fragment| {
                Some(Dropped { object: fragment.pick.drawable.label.clone(), test: layer::alpha_test(fragment)? })
            }));
            if view.is_antialiased && Plan::new(&view).needs_supersampling() {
                samples = self.trace_quarters(gpu, question)?;
            }
        }
        blending::set_shares(&mut layers);
        let blended = blending::composite(layers.iter().map(|layer| (layer.blend, layer.color)), background);
        // Samples that all match the centre would only lengthen the explanation.
        let samples = samples.filter(|samples| samples.iter().any(|sample| !sample.abs_diff_eq(blended, 0.25 / 255.0)));
        let result = samples.map_or(blended, |samples| samples.iter().sum::<Vec3>() / 4.0);
        let differs = drawn.is_some_and(|drawn| (0..3).any(|k| drawn[k].abs_diff(bytes(result)[k]) > 1));
        let difference = view.filter(|_| differs).map(|(view, _)| cause_of_difference(&view));
        Ok(Explanation { pixel, drawn, layers, dropped, background, blended, samples, result, difference })
    }

    /// The colours that a frame averages if it is antialiased by drawing twice as many pixels each way.
    fn trace_quarters(&mut self, gpu: &mut Gpu, question: Question<'_>) -> Result<Option<[Vec3; 4]>> {
        let frame = Frame { region: Some([question.pixel, UVec2::ONE]), ..question.frame };
        let Some((view, _)) = frame.views(question.stage).flatten().next() else { return Ok(None) };
        let (view, mut samples) = (self.quarters.prepare(gpu, view, 2)?, [Vec3::ZERO; 4]);
        for (sample, quarter) in samples.iter_mut().zip([UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE]) {
            let mut tracer = self.quarters.tracer(gpu, &view, quarter);
            let seen = tracer.fragments(&candidates(question, &view, 0.25 + 0.5 * quarter.as_dvec2()))?.showing;
            let colors: Result<Vec<_>> = seen.iter().map(|it| Ok((it.blend_function(), tracer.color(it)?))).collect();
            *sample = blending::composite(colors?.into_iter(), question.stage.background.rgb().saturate());
        }
        Ok(Some(samples))
    }
}

/// Each primitive that may cover the point `within` the pixel, once, where it is nearest to that.
fn candidates<'a>(question: Question<'a>, view: &PaneView<'_>, within: DVec2) -> Vec<Pick<'a>> {
    let Question { workspace, stage, frame, pixel, patience } = question;
    let has_wireframe = view.pane.drawables.iter().any(|drawable| drawable.style == Style::Wireframe);
    let round = |arm: DVec2| [arm, arm.perp(), -arm, -arm.perp()];
    // A line colours the pixels within half its width, on both sides of its triangle's edge.
    let to_lines =
        [DVec2::X, DVec2::ONE].map(|way| way * 0.5 * f64::from(frame.scale)).into_iter().filter(|_| has_wireframe);
    let offsets =
        [DVec2::ZERO].into_iter().chain(SNAP_OFFSETS.map(DVec2::splat).into_iter().chain(to_lines).flat_map(round));
    // A mitre reaches a little past a line's width, and a thin line or a small point is drawn a pixel wide.
    let scale = 1.1 * f64::from(frame.scale) + 0.5;
    let mut picks: Vec<_> = offsets
        .flat_map(|offset| {
            workspace.pick_at_scale(stage, frame.size, scale, pixel.as_dvec2() + within + offset, patience)
        })
        .collect();
    let mut seen = rustc_hash::FxHashSet::default();
    picks.retain(|pick| seen.insert((pick.drawable.object, pick.drawable.role, pick.hit.triangle)));
    picks
}

/// What the frame does that following the pixel's centre through the surfaces leaves out.
fn cause_of_difference(view: &PaneView<'_>) -> String {
    if view.pane.drawables.iter().any(|drawable| drawable.is_ghost) {
        return "A ghost skin tints what is seen through it, and these steps leave it out.".to_owned();
    }
    let has_lines = |drawable: &Drawable| drawable.style != Style::default() || !drawable.lines.is_empty();
    let has_lines = view.grid.is_some() || view.pane.drawables.iter().any(has_lines);
    match (view.is_antialiased, has_lines) {
        (true, false) => "An edge crosses this pixel, and antialiasing mixes in what lies on its other side.",
        (true, true) => "A line or an edge crosses this pixel, and antialiasing mixes it in.",
        (false, true) => "A line is drawn over this pixel.",
        (false, false) => "The frame rounds each layer as it blends, or has surfaces that coincide here.",
    }
    .to_owned()
}
