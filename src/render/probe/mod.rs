//! Explaining a pixel: the triangles under it are drawn again, there alone, by shaders that output their working.

mod chain;
mod layer;
mod story;
mod texels;
mod tracer;

pub use chain::{Explanation, Layer, LevelSample, bytes};
use glam::{DVec2, UVec2, Vec3, Vec4, Vec4Swizzles};
pub use story::{Entry, Step, percent};
use tracer::{Fragment, Tracer};

use super::gpu::Gpu;
use super::plan::Plan;
use super::{Frame, Renderer, Shot, textures};
use crate::analysis::Rgb8;
use crate::base::{Patience, Result};
use crate::gl::{Format, Framebuffer, Texture};
use crate::scene::Style;
use crate::workspace::{Drawable, Pick, Stage, Workspace};

/// The rasteriser snaps vertices to a grid, commonly of 1/256 of a pixel, so it may give a pixel to a triangle that
/// the exact ray just misses.
const HAIRS: [f64; 2] = [1.0 / 256.0, 1.0 / 32.0];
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

/// Keeps what tracing draws into.
#[derive(Default)]
pub struct Prober {
    target: Option<Framebuffer>,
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
        let mut looks = stage
            .panes
            .iter()
            .flat_map(|pane| &pane.drawables)
            .flat_map(|drawable| drawable.materials.iter().flatten());
        if looks.any(|resolved| textures::tiled_picture(resolved).is_some()) {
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
        let (Question { stage, frame, pixel, .. }, gpu) = (question, &mut renderer.gpu);
        let (in_region, background) = (pixel - frame.region()[0], stage.background.rgb().saturate());
        let holds =
            |(shot, offset): &(Shot<'_>, UVec2)| (in_region.cmpge(*offset) & in_region.cmplt(offset + shot.size)).all();
        let (mut layers, mut samples) = (Vec::new(), None);
        let shot = frame.shots(stage).flatten().find(holds);
        if let Some((shot, offset)) = &shot {
            let target = self.target.take().filter(|target| target.size == shot.size);
            let target = self.target.insert(target.map_or_else(|| target_for(gpu, shot), Ok)?);
            layers = trace_layers(&mut Tracer::new(gpu, shot, target, in_region - offset), question)?;
            if shot.is_antialiased && Plan::new(shot).needs_peeling {
                samples = trace_quarters(gpu, question)?;
            }
        }
        let blended = blend(layers.iter().map(|layer| layer.color), background);
        // Samples that all match the centre would only lengthen the story.
        let samples = samples.filter(|samples| samples.iter().any(|sample| !sample.abs_diff_eq(blended, 0.25 / 255.0)));
        let result = samples.map_or(blended, |samples| samples.iter().sum::<Vec3>() / 4.0);
        let differs = drawn.is_some_and(|drawn| (0..3).any(|k| drawn[k].abs_diff(bytes(result)[k]) > 1));
        let difference = shot.filter(|_| differs).map(|(shot, _)| cause_of_difference(&shot));
        Ok(Explanation { pixel, drawn, layers, background, blended, samples, result, difference })
    }
}

fn target_for(gpu: &Gpu, shot: &Shot<'_>) -> Result<Framebuffer> {
    Framebuffer::of(&gpu.gl, vec![Some(Texture::target(&gpu.gl, Format::Rgba32F, shot.size, 1)?.into())], None)
}

/// `colors` have straight alpha, and the nearest is first.
fn blend(colors: impl DoubleEndedIterator<Item = Vec4>, background: Vec3) -> Vec3 {
    colors.rfold(background, |behind, color| behind.lerp(color.xyz(), color.w))
}

fn trace_layers(tracer: &mut Tracer<'_>, question: Question<'_>) -> Result<Vec<Layer>> {
    let (waits, mut showing) = (matches!(question.patience, Patience::Forever), 1.0);
    let seen = tracer.showing(&candidates(question, tracer.shot, DVec2::splat(0.5)))?;
    let trace = |(fragment, pick): &(Fragment<'_>, Pick<'_>)| {
        layer::trace(tracer, fragment, pick, showing, waits).inspect(|layer| showing -= layer.share)
    };
    seen.iter().map(trace).collect()
}

/// The colours that a peeled frame averages, since it is antialiased by drawing twice as many pixels each way.
fn trace_quarters(gpu: &mut Gpu, question: Question<'_>) -> Result<Option<[Vec3; 4]>> {
    let frame = Frame { region: Some([question.pixel, UVec2::ONE]), ..question.frame };
    let Some((shot, _)) = frame.shots(question.stage).flatten().next() else { return Ok(None) };
    let shot = shot.supersampled(2);
    let (target, mut samples) = (target_for(gpu, &shot)?, [Vec3::ZERO; 4]);
    for (sample, quarter) in samples.iter_mut().zip([UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE]) {
        let mut tracer = Tracer::new(gpu, &shot, &target, quarter);
        let seen = tracer.showing(&candidates(question, &shot, 0.25 + 0.5 * quarter.as_dvec2()))?;
        let colors: Result<Vec<_>, _> = seen.iter().map(|(fragment, _)| tracer.color(fragment)).collect();
        *sample = blend(colors?.into_iter(), question.stage.background.rgb().saturate());
    }
    Ok(Some(samples))
}

/// Each triangle that may cover the point `within` the pixel, once, where it is nearest to that.
fn candidates<'a>(question: Question<'a>, shot: &Shot<'_>, within: DVec2) -> Vec<Pick<'a>> {
    let Question { workspace, stage, frame, pixel, patience } = question;
    let has_wireframe = shot.pane.drawables.iter().any(|drawable| drawable.style == Style::Wireframe);
    let round = |arm: DVec2| [arm, arm.perp(), -arm, -arm.perp()];
    // A line colours the pixels within half its width, on both sides of its triangle's edge.
    let to_lines =
        [DVec2::X, DVec2::ONE].map(|way| way * 0.5 * f64::from(frame.scale)).into_iter().filter(|_| has_wireframe);
    let offsets = [DVec2::ZERO].into_iter().chain(HAIRS.map(DVec2::splat).into_iter().chain(to_lines).flat_map(round));
    let mut picks: Vec<_> = offsets
        .flat_map(|offset| workspace.pick(stage, frame.size, pixel.as_dvec2() + within + offset, patience))
        .collect();
    let mut seen = rustc_hash::FxHashSet::default();
    picks.retain(|pick| seen.insert((pick.drawable.object, pick.hit.triangle)));
    picks
}

/// What the frame does that following the pixel's centre through the surfaces leaves out.
fn cause_of_difference(shot: &Shot<'_>) -> String {
    let has_lines = |drawable: &Drawable| drawable.style != Style::default() || !drawable.lines.is_empty();
    let has_lines = shot.grid.is_some() || shot.pane.drawables.iter().any(has_lines);
    match (shot.is_antialiased, has_lines) {
        (true, false) => "An edge crosses this pixel, and antialiasing mixes in what lies on its other side.",
        (true, true) => "A line or an edge crosses this pixel, and antialiasing mixes it in.",
        (false, true) => "A line is drawn over this pixel.",
        (false, false) => "The frame rounds each layer as it blends, or has surfaces that coincide here.",
    }
    .to_owned()
}
