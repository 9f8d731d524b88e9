//! The lighter mesh that stands in for a large one while it moves.

use std::ops::Range;
use std::sync::{Arc, LazyLock, OnceLock};

use super::{Handle, Job, Surface, Values};
use crate::data::{Shared, geometry};

/// The triangles that a software rasteriser draws in about a frame, shared among a scene's objects.
pub(super) const TRIANGLE_BUDGET: usize = 140_000;

/// Threads of its own, so that loading and reshaping never queue behind this slow work.
static THREADS: LazyLock<rayon::ThreadPool> =
    LazyLock::new(|| rayon::ThreadPoolBuilder::new().build().expect("the system can start threads"));

/// Fewer triangles over a surface's own vertices.
pub struct Draft {
    pub triangles: Shared<[u32; 3]>,
    /// Each part's triangles.
    pub part_ranges: Vec<Range<usize>>,
}

/// A draft that has been or may be started.
#[derive(Clone, Default)]
pub(super) struct DraftSlot(Arc<OnceLock<Job<Draft>>>);

impl DraftSlot {
    pub fn start(&self, surface: &Handle<Surface>, values: Option<&Handle<Values>>, target: usize) -> &Job<Draft> {
        let (surface, packed) = (surface.clone(), values.map(|values| values.packed.clone()));
        // Nobody is woken: the draft is simply there for the next frame that moves.
        self.0.get_or_init(|| {
            Job::start(Arc::new(|| {}), move |progress| {
                let model = &surface.model;
                let values = packed.as_ref().map(|packed| packed.as_slice());
                let simplify = || geometry::simplified(&model.mesh, &model.parts, values, target, progress);
                let simplified = THREADS.install(simplify).map_err(|cancelled| cancelled.to_string())?;
                Ok(Draft { triangles: Arc::new(simplified.triangles), part_ranges: simplified.part_ranges })
            })
        })
    }

    pub fn get(&self) -> Option<&Draft> {
        self.0.get()?.value()
    }
}
