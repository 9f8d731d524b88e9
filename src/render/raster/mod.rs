//! Rasterising dense meshes on the CPU, where the driver is a software one.
//!
//! Such a driver sets triangles up on one thread, and shades sixteen pixels for each however small it is. Here every
//! core finds the nearest triangles and interpolates their attributes, and the usual shaders then run once a pixel.

mod band;
mod choice;
mod coverage;
mod interpolate;
mod lanes;
mod large;
mod order;
mod projection;
mod scan;
mod source;

use glam::{IVec2, UVec2};
use rayon::prelude::*;

use self::band::{Band, ROWS_PER_STRIP};
pub use self::choice::{can_place, suits};
pub use self::interpolate::{Strip, Wanted};
use self::order::Sighted;
use self::source::Sources;
use super::batch::Batch;
use super::gpu::Gpu;
use super::pane_view::PaneView;
use super::pause::Pause;
use super::threads;
use crate::gl::Rect;

/// At most some twenty milliseconds of work for each core, after which a slow frame may pause.
const CLUSTERS_PER_STEP: usize = 1 << 12;
const PACKED_CLUSTERS_PER_STEP: usize = 1 << 14;
const PIXELS_PER_STEP: usize = 1 << 19;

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
