//! What is in sight in a pane, found exactly or, where triangles are about as small as pixels, by sampling.

use glam::DVec4;

use super::facets::Lens;
use super::hiding::FacetTree;
use super::outline::coarsened;
use super::samples::Samples;
use super::shapes::{PaneShapes, Strokes};
use super::{fills, traced};
use crate::base::{Progress, Result};
use crate::data::ModelKind;
use crate::workspace::{Drawable, Pane, PaneArea};

/// Up to this many triangles are cut exactly, however small they are.
const MOST_EXACT: usize = 200_000;
/// A pane is sampled if it has fewer pixels than this for each triangle. A terrain is rough, and gains sooner.
const PIXELS_PER_TRIANGLE: usize = 2;
const PIXELS_PER_TERRAIN_TRIANGLE: usize = 16;

pub enum Screen {
    Exact(FacetTree),
    Sampled(Samples),
}

impl Screen {
    /// Translucent surfaces count only `with_translucent`.
    pub fn new(lens: &Lens<'_>, area: &PaneArea, with_translucent: bool, progress: &Progress) -> Result<Self> {
        let count = |drawable: &Drawable| drawable.surface.model.mesh.triangles.len();
        let pixels_for = |drawable: &Drawable| match drawable.surface.model.kind {
            ModelKind::Heights => count(drawable) * PIXELS_PER_TERRAIN_TRIANGLE,
            _ => count(drawable) * PIXELS_PER_TRIANGLE,
        };
        let pixels = area.size.as_usizevec2().element_product();
        if lens.filled().map(|(_, it)| count(it)).sum::<usize>() > MOST_EXACT
            && lens.filled().map(|(_, it)| pixels_for(it)).sum::<usize>() > pixels
        {
            let mut samples = Samples::new(area);
            lens.visit_facets(with_translucent, progress, |facets| samples.draw(&facets))?;
            return Ok(Self::Sampled(samples));
        }
        let mut all = Vec::new();
        lens.visit_facets(with_translucent, progress, |mut facets| all.append(&mut facets))?;
        FacetTree::new(all, progress).map(Self::Exact)
    }

    /// The colours and the shading of the surfaces.
    pub fn fills(&self, pane: &Pane, progress: &Progress) -> Result<PaneShapes> {
        match self {
            Self::Exact(tree) => fills::of(pane, tree, progress),
            Self::Sampled(samples) => traced::fills(pane, samples, progress),
        }
    }

    /// The stretches of a segment that are in sight and inside `window`.
    pub fn visible_stretches(&self, ends: [DVec4; 2], window: &[DVec4]) -> Vec<[DVec4; 2]> {
        match self {
            Self::Exact(tree) => tree.visible_stretches(ends, window),
            Self::Sampled(samples) => samples.visible_stretches(ends, window),
        }
    }

    /// Leaves isolines with no finer detail than the bands between them have.
    pub fn thin_out(&self, strokes: &mut Vec<Strokes>) {
        if matches!(self, Self::Sampled(_)) {
            for isoline in strokes.iter_mut().filter(|strokes| strokes.class.ends_with("line")) {
                isoline.path = coarsened(&isoline.path);
            }
            strokes.retain(|strokes| !strokes.path.is_empty());
        }
    }
}
