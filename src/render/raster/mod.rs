//! Rasterising dense meshes on the CPU, where the driver is a software one.
//!
//! Such a driver sets triangles up on one thread, and shades sixteen pixels for each however small it is. Here every
//! core finds the nearest triangles and interpolates their attributes, and the usual shaders then run once a pixel.

mod band;
mod coverage;
mod interpolate;
mod lanes;
mod order;
mod projection;
mod scan;
mod source;

use glam::{DVec2, IVec2, UVec2};
use rayon::prelude::*;

use self::band::{Band, ROWS_PER_STRIP};
pub use self::interpolate::{Strip, Wanted};
use self::order::Sighted;
use self::projection::GUARD_BAND;
use self::source::Sources;
use super::batch::{Batch, Pass};
use super::gpu::Gpu;
use super::pane_view::PaneView;
use super::pause::Pause;
use super::threads;
use crate::base::mix_bits;
use crate::data::Bounds;
use crate::gl::Rect;
use crate::scene::{Interpolation, Shading, Style, TexGen};
use crate::workspace::TextureSlot;

/// With fewer triangles, or with more pixels than this to each, the driver is as quick.
const FEWEST_TRIANGLES: usize = 50_000;
const MOST_PIXELS_PER_TRIANGLE: usize = 12;
/// Here antialiasing shades four samples a pixel, where the driver shades one.
const MOST_PIXELS_PER_ANTIALIASED_TRIANGLE: usize = 5;
/// Fewer still pay if they have no picture or antialiasing, and cover less than this many pixels each.
const SMALL_AREA: f64 = 8.0;
/// Hidden triangles cost little here, so those that cover the pane more than this many times count as smaller.
const OVERDRAWN: f64 = 1.3;
const FEWEST_SMALL_TRIANGLES: usize = 20_000;
const MOST_PIXELS_PER_SMALL_TRIANGLE: usize = 40;
/// Each takes a pass over the screen.
const MAX_TEXTURED_BATCHES: usize = 4;
/// At most some twenty milliseconds of work for each core, after which a slow frame may pause.
const CLUSTERS_PER_STEP: usize = 1 << 12;
const PACKED_CLUSTERS_PER_STEP: usize = 1 << 14;
const PIXELS_PER_STEP: usize = 1 << 19;

/// Whether these opaque batches can be rasterised here, and are so dense that it pays.
///
/// Density is judged on the whole pane, so that the tiles of a picture are all drawn the same way.
pub fn suits(view: &PaneView<'_>, batches: &[Batch<'_>]) -> bool {
    let count: usize = batches.iter().map(|batch| batch.range.len()).sum();
    let pixels = (view.pane_size / view.supersampling).as_usizevec2().element_product();
    let is_plain = |batch: &Batch<'_>| {
        let mut units = batch.units();
        batch.drawable.style != Style::Wireframe && batch.kept_alpha(Pass::Opaque).is_none() && units.all(can_place)
    };
    let (clip_from_world, half) = (view.clip_from_world(), view.size.as_dvec2() / 2.0);
    let needs_no_clipping = |bounds: Bounds| {
        bounds.corners().iter().all(|corner| {
            let clip = clip_from_world * corner.extend(1.0);
            clip.z >= -clip.w && ((DVec2::new(clip.x, clip.y).abs() / clip.w + 1.0) * half).max_element() < GUARD_BAND
        })
    };
    let mut boxes = batches.iter().map(|batch| batch.drawable.bounds());
    let is_textured = |batch: &Batch<'_>| batch.units().next().is_some();
    let are_small = || {
        count >= FEWEST_SMALL_TRIANGLES.max(pixels / MOST_PIXELS_PER_SMALL_TRIANGLE)
            && !view.is_antialiased
            && !batches.iter().any(is_textured)
            && mean_area(view, batches, count).min(OVERDRAWN * pixels as f64 / count as f64) < SMALL_AREA
    };
    let most_pixels = if view.is_antialiased { MOST_PIXELS_PER_ANTIALIASED_TRIANGLE } else { MOST_PIXELS_PER_TRIANGLE };
    (count >= FEWEST_TRIANGLES.max(pixels / most_pixels) || are_small())
        && batches.iter().map(source::numbers_taken).sum::<usize>() < coverage::MAX_TRIANGLES
        && view.pane.lighting.shading != Shading::LastVertex
        && batches.iter().filter(|batch| is_textured(batch)).count() <= MAX_TEXTURED_BATCHES
        && batches.iter().all(is_plain)
        && (needs_no_clipping(boxes.clone().fold(Bounds::EMPTY, Bounds::union)) || boxes.all(needs_no_clipping))
}

/// Whether a unit's coordinates follow from the uv and the position at a pixel.
pub fn can_place(TextureSlot { texturing, .. }: &TextureSlot) -> bool {
    matches!(texturing.tex_gen, None | Some(TexGen::Map | TexGen::Decal))
        && texturing.interpolation == Interpolation::Perspective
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
    within: Rect,
    /// Those that are still to be drawn.
    clusters: std::vec::IntoIter<Sighted>,
    /// There are none until the clusters have been found.
    bands: Vec<Band>,
    rows_done: usize,
}

impl Rasterizer {
    pub fn new(view: &PaneView<'_>, batches: &[Batch<'_>]) -> Self {
        let within = Rect::around(batches.iter().map(|batch| batch.pixels(view)));
        Self { within, clusters: Default::default(), bands: Vec::new(), rows_done: 0 }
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
        let (Rect { origin, size }, cores) = (self.within, threads::count());
        if self.bands.is_empty() {
            gpu.triangles += batches.iter().map(|batch| batch.range.len()).sum::<usize>();
        }
        let sources = threads::run(|| {
            let sources = Sources::new(view, batches, origin);
            if self.bands.is_empty() {
                let clusters = order::nearest_first(&sources.all, size);
                (self.bands, self.clusters) = (Band::all(&clusters, size, cores), clusters.into_iter());
            }
            sources
        });
        let (width, height) = (size.x as usize, size.y as usize);
        let rows_per_step = (PIXELS_PER_STEP * cores).div_ceil(width.max(1)).next_multiple_of(ROWS_PER_STRIP);
        let are_packed = batches.iter().all(|batch| batch.draft.is_some());
        let per_core = if are_packed { PACKED_CLUSTERS_PER_STEP } else { CLUSTERS_PER_STEP };
        let most = pause.deadline.map_or(usize::MAX, |_| per_core * cores);
        while self.rows_done < height {
            let step = &self.clusters.as_slice()[..self.clusters.len().min(most)];
            // The last clusters share a step with the first rows, so that no core waits for another's band.
            let count = if step.len() == self.clusters.len() { rows_per_step } else { 0 };
            let rows = self.rows_done..height.min(self.rows_done + count);
            let work = |band: &mut Band| {
                band.draw(step, &sources);
                band.strips(rows.clone(), &sources, wanted)
            };
            let strips: Vec<_> = threads::run(|| self.bands.par_iter_mut().with_max_len(1).map(work).collect());
            for strip @ Strip { columns, rows, .. } in strips.iter().flatten() {
                let first = origin + IVec2::new(columns.start as i32, rows.start as i32);
                store(Rect { origin: first, size: UVec2::new(columns.len() as u32, rows.len() as u32) }, strip);
            }
            step.len().checked_sub(1).and_then(|last| self.clusters.nth(last));
            self.rows_done = rows.end;
            if self.rows_done < height && pause.is_past() {
                return false;
            }
        }
        true
    }
}
