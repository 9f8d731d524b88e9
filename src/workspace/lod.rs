//! Levels of detail: the lighter meshes that stand in for a large one while it moves, and the size of a cloud's points.

mod point_size;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::{Duration, Instant};

pub use point_size::PointSize;

use super::{Drawable, DrawableData, Stage, Surface, Values, Workspace};
use crate::base::{Handle, Job, Patience, Progress};
use crate::data::{Model, Shared};
use crate::filters::{self, Clusters, Simplified};

/// The triangles of a whole scene at each grade. A software rasteriser draws the first in a few milliseconds. Past the
/// last, a truer draft would be too slow to steer by.
const BUDGETS: [usize; 6] = [8_000, 30_000, 90_000, 270_000, 810_000, 2_430_000];
/// The grade to start from, before any draft has been judged.
const FIRST_GRADE: usize = 1;
/// However small its share of the budget, a surface keeps this many.
const MIN_TRIANGLES: usize = 64;
/// A surface that keeps all of its triangles is packed if it has this many.
const FEWEST_TO_PACK: usize = 200_000;
/// A surface that is being dragged or played is replaced sooner than this, so simplifying it would only slow that.
const SETTLING_TIME: Duration = Duration::from_millis(400);

/// Threads of its own, so that loading and reshaping never queue behind this slow work.
static THREADS: LazyLock<rayon::ThreadPool> =
    LazyLock::new(|| rayon::ThreadPoolBuilder::new().build().expect("the system can start threads"));

/// Fewer triangles over a surface's own vertices, or all of them in a form that is quicker to draw.
pub struct LodMesh {
    pub triangles: Shared<[u32; 3]>,
    /// Each part's triangles.
    pub part_ranges: Vec<Range<usize>>,
    pub(super) clusters: Clusters,
}

/// One surface's drafts, each built when its grade is first wanted. Clones share them.
#[derive(Clone)]
pub struct Lods {
    grades: Arc<Grades>,
    made: Instant,
}

impl Default for Lods {
    fn default() -> Self {
        Self { grades: Arc::default(), made: Instant::now() }
    }
}

#[derive(Default)]
struct Grades {
    /// The wanted grade, counted from [`FIRST_GRADE`].
    steps: AtomicIsize,
    lightest_failed: AtomicBool,
    /// The grade at which a large surface was found to keep every triangle.
    whole: OnceLock<usize>,
    /// `None` where the surface itself serves.
    jobs: [OnceLock<Option<Job<LodMesh>>>; BUDGETS.len()],
    /// Between a cloud's points, in its own units.
    spacing: OnceLock<f64>,
}

impl Lods {
    /// Starts on the wanted grade for a surface that has `share` of its scene's triangles. With none, it keeps them all.
    pub(super) fn prepare(
        &self,
        surface: &Handle<Surface>,
        values: Option<&Handle<Values>>,
        share: Option<f64>,
        patience: Patience,
    ) {
        let grade = self.grade();
        let count = surface.model.mesh.triangles.len();
        let target = share.map_or(count, |share| ((BUDGETS[grade] as f64 * share) as usize).max(MIN_TRIANGLES));
        let is_whole = count <= 2 * target;
        let start = || {
            let (surface, values) = (surface.clone(), values.cloned());
            let build = move |progress: &Progress| {
                let Model { mesh, parts, .. } = &surface.model;
                let (triangles, part_ranges): (_, Vec<_>) = if is_whole {
                    (mesh.triangles.clone(), parts.iter().map(|part| part.triangles.clone()).collect())
                } else {
                    let values = values.map(|values| values.normalized());
                    let Simplified { triangles, part_ranges } =
                        filters::simplified(mesh, parts, values.as_deref(), target, progress)?;
                    (Arc::new(triangles), part_ranges)
                };
                let clusters = Clusters::packed(&mesh.positions, &triangles, &part_ranges);
                Ok(LodMesh { triangles, part_ranges, clusters })
            };
            // Nobody is woken: the draft is simply there for the next frame that moves.
            Job::start(Arc::new(|| {}), move |progress| THREADS.install(|| build(progress)))
        };
        if is_whole && count >= FEWEST_TO_PACK {
            self.grades.whole.get_or_init(|| grade);
        }
        if let Some(job) = self.grades.jobs[grade].get_or_init(|| (!is_whole || count >= FEWEST_TO_PACK).then(start)) {
            job.result(patience);
        }
    }

    fn grade(&self) -> usize {
        FIRST_GRADE.saturating_add_signed(self.grades.steps.load(Ordering::Relaxed))
    }

    /// Wants a draft that is `step` grades finer, or coarser if negative.
    ///
    /// The grade below the first is only for drafts that are judged exactly, and is not tried again once it has failed.
    pub fn regrade(&self, step: isize, is_judged_exactly: bool) {
        let has_failed = self.grades.lightest_failed.fetch_or(step > 0, Ordering::Relaxed) || step > 0;
        // A draft of every triangle is always right, which says nothing for the grade that failed before it.
        let step = if has_failed && self.grades.whole.get() == Some(&self.grade()) { 0 } else { step };
        let grade = self
            .grade()
            .saturating_add_signed(step)
            .clamp(if is_judged_exactly && !has_failed { 0 } else { FIRST_GRADE }, BUDGETS.len() - 1);
        self.grades.steps.store(grade as isize - FIRST_GRADE as isize, Ordering::Relaxed);
    }

    /// Whether [`Lods::best`] is of the wanted grade.
    pub fn is_current(&self) -> bool {
        self.grades.jobs[self.grade()].get().is_some_and(|job| job.as_ref().is_none_or(|job| !job.is_running()))
    }

    /// The wanted grade, or the nearest to it while that is being built. `None`: draw the surface itself.
    pub fn best(&self) -> Option<&LodMesh> {
        let (lighter, finer) = self.grades.jobs.split_at(self.grade() + 1);
        let started = lighter.iter().rev().chain(finer).filter_map(OnceLock::get);
        started.map_while(Option::as_ref).find_map(Job::value)
    }
}

impl Drawable {
    /// A large terrain has none, since its drafts are made from its grid.
    pub fn triangles_to_simplify(&self) -> usize {
        if self.large_grid().is_some() { 0 } else { self.surface.model.mesh.triangles.len() }
    }

    /// How large its points are drawn, if it is a cloud.
    pub fn point_size(&self) -> PointSize {
        let positions = &self.surface.model.mesh.positions;
        self.point_style.size.map(PointSize::fixed).unwrap_or_else(|| {
            let spacing = self.lods.grades.spacing.get_or_init(|| point_size::spacing(positions));
            PointSize::closing(spacing * greatest_stretch(self.world_from_object.matrix3), positions.len())
        })
    }
}

pub(super) fn greatest_stretch(matrix: glam::DMat3) -> f64 {
    (0..3).map(|axis| matrix.col(axis).length()).fold(0.0, f64::max)
}

impl Workspace {
    /// Starts simplifying the surfaces that are too large to draw smoothly, and waits for them within `patience`.
    pub fn prepare_drafts(&self, stage: &Stage, patience: Patience) {
        let count = Drawable::triangles_to_simplify;
        let total: usize = stage.main_pane().drawables.iter().map(count).sum();
        let waits = matches!(patience, Patience::Forever);
        let now = Instant::now();
        let prepare = |data: &DrawableData, share: Option<f64>| {
            if !stage.is_pending && (waits || data.lods.made + SETTLING_TIME <= now) {
                data.lods.prepare(&data.surface, data.values.as_ref(), share, patience);
            }
        };
        for drawable in stage.panes.iter().flat_map(|pane| &pane.drawables) {
            match drawable.large_grid() {
                // Its draft is already as coarse as it should be, and is only packed.
                Some(_) => drawable.terrain_draft().iter().for_each(|draft| prepare(draft, None)),
                None => prepare(drawable, Some(count(drawable) as f64 / total.max(1) as f64)),
            }
        }
    }
}
