//! Rasterising dense meshes on the CPU, where the driver is a software one.
//!
//! Such a driver sets triangles up on one thread, and shades sixteen pixels for each however small it is. Here every
//! core finds the nearest triangles and interpolates their attributes, and the usual shaders then run once a pixel.

mod coverage;
mod interpolate;
mod source;

use glam::{DVec2, IVec2, UVec2};
use rayon::prelude::*;

use self::coverage::{Coverage, GUARD_BAND, Scratch};
pub use self::interpolate::{Strip, Wanted};
use self::source::Source;
use super::batch::{Batch, Pass};
use super::gpu::Gpu;
use super::pane_view::PaneView;
use super::pause::Pause;
use super::threads;
use crate::base::mix_bits;
use crate::gl::Rect;
use crate::scene::{Interpolation, Shading, Style};

/// With fewer triangles, or with more pixels than this to each, the driver is as quick.
const FEWEST_TRIANGLES: usize = 50_000;
const MOST_PIXELS_PER_TRIANGLE: usize = 3;
/// Fewer still pay if they have no picture or antialiasing, and cover less than this many pixels each.
const SMALL_AREA: f64 = 8.0;
/// Hidden triangles cost little here, so those that cover the pane more than this many times count as smaller.
const OVERDRAWN: f64 = 1.3;
const FEWEST_SMALL_TRIANGLES: usize = 20_000;
const MOST_PIXELS_PER_SMALL_TRIANGLE: usize = 40;
/// Each takes a pass over the screen.
const MAX_TEXTURED_BATCHES: usize = 4;
/// Their projected vertices stay in a core's own cache.
const TRIANGLES_PER_TASK: usize = 1 << 14;
const ROWS_PER_TASK: usize = 8;
/// About ten milliseconds of work for each core, after which a slow frame may pause.
const TRIANGLES_PER_STEP: usize = 1 << 20;
const PIXELS_PER_STEP: usize = 1 << 18;

/// Whether these opaque batches can be rasterised here, and are so dense that it pays.
///
/// Density is judged on the whole pane, so that the tiles of a picture are all drawn the same way.
pub fn suits(view: &PaneView<'_>, batches: &[Batch<'_>]) -> bool {
    let count: usize = batches.iter().map(|batch| batch.range.len()).sum();
    let pixels = (view.pane_size / view.supersampling).as_usizevec2().element_product();
    let is_plain = |batch: &Batch<'_>| {
        let mut units = batch.units().map(|slot| &slot.texturing);
        batch.drawable.style != Style::Wireframe
            && batch.kept_alpha(Pass::Opaque).is_none()
            && units.all(|unit| unit.tex_gen.is_none() && unit.interpolation == Interpolation::Perspective)
    };
    let (clip_from_world, half) = (view.clip_from_world(), view.size.as_dvec2() / 2.0);
    let needs_no_clipping = |batch: &Batch<'_>| {
        batch.drawable.bounds().corners().iter().all(|corner| {
            let clip = clip_from_world * corner.extend(1.0);
            clip.z >= -clip.w && ((DVec2::new(clip.x, clip.y).abs() / clip.w + 1.0) * half).max_element() < GUARD_BAND
        })
    };
    let is_textured = |batch: &Batch<'_>| batch.units().next().is_some();
    let are_small = || {
        count >= FEWEST_SMALL_TRIANGLES.max(pixels / MOST_PIXELS_PER_SMALL_TRIANGLE)
            && !view.is_antialiased
            && !batches.iter().any(is_textured)
            && mean_area(view, batches, count).min(OVERDRAWN * pixels as f64 / count as f64) < SMALL_AREA
    };
    (count >= FEWEST_TRIANGLES.max(pixels / MOST_PIXELS_PER_TRIANGLE) || are_small())
        && count < coverage::MAX_TRIANGLES
        && view.pane.lighting.shading != Shading::LastVertex
        && batches.iter().filter(|batch| is_textured(batch)).count() <= MAX_TEXTURED_BATCHES
        && batches.iter().all(|batch| is_plain(batch) && needs_no_clipping(batch))
}

/// The pixels that one of the `count` triangles covers, as the mean of some that are spread over all batches.
fn mean_area(view: &PaneView<'_>, batches: &[Batch<'_>], count: usize) -> f64 {
    const SAMPLES: u64 = 64;
    // An even stride could fall in step with a grid.
    let mut chosen: Vec<_> = (0..SAMPLES).map(|sample| mix_bits(sample) as usize % count).collect();
    chosen.sort_unstable();
    let (mut rest, mut first, mut sum) = (&chosen[..], 0, 0.0);
    for batch in batches {
        for number in rest.split_off(..rest.partition_point(|&it| it < first + batch.range.len())).unwrap_or_default() {
            let pane_from_mesh = view.pane_from_eye * view.eye_from_mesh(batch.drawable);
            let corners = batch.mesh().corners(batch.triangles[batch.range.start + number - first]);
            let [a, b, c] = corners.map(|corner| pane_from_mesh.project_point3(corner.as_dvec3()).truncate());
            sum += (b - a).perp_dot(c - a).abs() / 2.0;
        }
        first += batch.range.len();
    }
    sum / SAMPLES as f64 * (view.pane_size.as_dvec2() / 2.0).element_product()
}

/// One view's triangles on their way to pixels.
pub struct Rasterizer {
    coverage: Coverage,
    tasks_done: usize,
    rows_done: usize,
}

impl Rasterizer {
    pub fn new(view: &PaneView<'_>, batches: &[Batch<'_>]) -> Self {
        let within = view.pixels_of_all(batches.iter().map(|batch| batch.drawable));
        Self { coverage: Coverage::new(within), tasks_done: 0, rows_done: 0 }
    }

    /// Works until `pause` is due, and hands each finished strip to `store`. It says whether all have been stored.
    pub fn advance(
        &mut self,
        gpu: &mut Gpu,
        view: &PaneView<'_>,
        (batches, wanted): (&[Batch<'_>], Wanted),
        pause: &mut Pause,
        mut store: impl FnMut(Rect, &Strip),
    ) -> bool {
        let (mut sources, mut tasks) = (Vec::<Source<'_>>::with_capacity(batches.len()), Vec::new());
        for (index, batch) in batches.iter().enumerate() {
            sources.push(Source::new(
                view,
                batch,
                self.coverage.within.origin,
                sources.last().map_or(0, |last| last.numbers.end),
            ));
            let count = batch.range.len();
            tasks.extend(
                (0..count).step_by(TRIANGLES_PER_TASK).map(|at| (index, at..count.min(at + TRIANGLES_PER_TASK))),
            );
        }
        let (coverage, cores) = (&self.coverage, threads::count());
        while self.tasks_done < tasks.len() {
            let (rest, mut count) = (&tasks[self.tasks_done..], 0);
            let has_room = |(_, range): &&(usize, std::ops::Range<usize>)| {
                count += range.len();
                count - range.len() < TRIANGLES_PER_STEP * cores
            };
            let step = &rest[..rest.iter().take_while(has_room).count()];
            threads::run(|| {
                step.par_iter().for_each_init(Scratch::default, |scratch, (index, range)| {
                    let source = &sources[*index];
                    let (mesh, first) = ((source.positions, &source.triangles[range.clone()]), source.numbers.start);
                    coverage.add(mesh, first + range.start as u32, &source.projection, batches[*index].cull, scratch);
                })
            });
            self.tasks_done += step.len();
            gpu.triangles += step.iter().map(|(_, range)| range.len()).sum::<usize>();
            if pause.is_due(&gpu.gl, count) {
                return false;
            }
        }
        let Rect { origin, size } = coverage.within;
        let (width, height) = (size.x as usize, size.y as usize);
        while self.rows_done < height {
            let end = height.min(self.rows_done + (PIXELS_PER_STEP * cores).div_ceil(width));
            let starts = (self.rows_done..end).into_par_iter().step_by(ROWS_PER_TASK);
            let strip = |start: usize| Strip::new(coverage, &sources, start..end.min(start + ROWS_PER_TASK), wanted);
            let strips = threads::run(|| starts.map(strip).collect::<Vec<_>>());
            for strip @ Strip { columns, rows, .. } in strips.iter().filter(|strip| !strip.columns.is_empty()) {
                let first = origin + IVec2::new(columns.start as i32, rows.start as i32);
                store(Rect { origin: first, size: UVec2::new(columns.len() as u32, rows.len() as u32) }, strip);
            }
            self.rows_done = end;
            if end < height && pause.is_due(&gpu.gl, PIXELS_PER_STEP) {
                return false;
            }
        }
        true
    }
}
