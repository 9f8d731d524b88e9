//! The steps that draw one pane, each small enough that a slow frame can pause between them.

use std::ops::Range;

use super::g_buffer::KeptStrip;
use crate::data::Primitive;
use crate::filters::ShapeKind;
use crate::render::batch::Batch;
use crate::render::pane_view::PaneView;
use crate::render::pause::STEP_SIZE;
use crate::render::visibility::Opacity;
use crate::scene::{Cull, Style};
use crate::workspace::{Drawable, Lines};

const MOST_DRAFT_SEGMENTS: usize = 1 << 16;

/// One draw call, which needs no sorting by depth.
pub enum Step<'a> {
    Opaque(Batch<'a>),
    /// In place of the opaque triangles.
    Kept(KeptStrip<'a>),
    Wireframe(Batch<'a>),
    Edges(&'a Drawable, &'a Lines, Range<usize>),
    Grid,
    Blend(Batch<'a>),
}

impl Step<'_> {
    /// How many primitives it draws.
    pub fn size(&self) -> usize {
        match self {
            Self::Opaque(batch) | Self::Wireframe(batch) | Self::Blend(batch) => batch.range.len(),
            Self::Edges(.., range) => range.len(),
            Self::Kept(_) => STEP_SIZE,
            Self::Grid => 0,
        }
    }

    /// Whether the G-buffer stands in for it.
    pub fn is_opaque_triangles(&self) -> bool {
        matches!(self, Self::Opaque(batch) if batch.is_triangles())
    }
}

/// When a batch's translucent fragments are blended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stratum {
    /// First. A ghost has one colour, so the order of its fragments does not matter.
    Ghost,
    /// In the order of their depth at each pixel.
    Sorted,
    /// Last, in the order of the scene, for blend functions that add or multiply.
    Unsorted,
}

impl Stratum {
    pub fn of(batch: &Batch<'_>) -> Option<Self> {
        match batch.opacity {
            Opacity::Opaque | Opacity::Cut(_) => None,
            _ if batch.drawable.is_ghost => Some(Self::Ghost),
            _ if batch.blend_function().is_always_translucent() => Some(Self::Unsorted),
            _ => Some(Self::Sorted),
        }
    }
}

pub struct Plan<'a> {
    /// The batches of opaque triangles, whole, for the G-buffer.
    pub opaque: Vec<Batch<'a>>,
    /// All that writes depth, and then the ghosts.
    pub first: Vec<Step<'a>>,
    pub sorted: Vec<Batch<'a>>,
    pub last: Vec<Step<'a>>,
    pub needs_peeling: bool,
    has_points: bool,
}

impl<'a> Plan<'a> {
    pub fn new(view: &PaneView<'a>) -> Self {
        let batches = Batch::all(view);
        let pieces = |keep: &dyn Fn(&Batch<'a>) -> bool| -> Vec<_> {
            batches.iter().filter(|batch| keep(batch)).flat_map(|batch| batch.clone().split(STEP_SIZE)).collect()
        };
        let blended = |stratum| pieces(&|batch| Stratum::of(batch) == Some(stratum));
        let writes_depth = |batch: &Batch<'a>| batch.opacity != Opacity::Translucent;

        let mut first: Vec<_> = pieces(&writes_depth).into_iter().map(Step::Opaque).collect();
        first.extend(pieces(&|it| it.drawable.style == Style::WireframeOverSolid).into_iter().map(Step::Wireframe));
        for drawable in &view.pane.drawables {
            // Edges of the full mesh would cost more than the draft saves, and would not lie on it.
            let has_draft = view.is_draft && drawable.lods.best().is_some();
            for lines in drawable.lines.iter().filter(|lines| !has_draft || lines.segments.len() <= MOST_DRAFT_SEGMENTS)
            {
                let count = lines.segments.len();
                let step = |start: usize| Step::Edges(drawable, lines, start..count.min(start + STEP_SIZE));
                first.extend((0..count).step_by(STEP_SIZE).map(step));
            }
        }
        first.push(Step::Grid);
        first.extend(blended(Stratum::Ghost).into_iter().map(Step::Blend));
        let sorted = blended(Stratum::Sorted);
        Self {
            opaque: batches.iter().filter(|batch| writes_depth(batch) && batch.is_triangles()).cloned().collect(),
            first,
            needs_peeling: !is_single_layer(&sorted),
            sorted,
            last: blended(Stratum::Unsorted).into_iter().map(Step::Blend).collect(),
            has_points: view.pane.drawables.iter().any(|drawable| drawable.primitive() == Primitive::Points),
        }
    }

    /// Peeling and clouds have one depth a pixel, so they are antialiased by drawing more pixels.
    pub fn needs_supersampling(&self) -> bool {
        self.needs_peeling || self.has_points
    }

    pub fn is_opaque_triangles_only(&self) -> bool {
        self.sorted.is_empty()
            && self.last.is_empty()
            && self.first.iter().all(|step| step.is_opaque_triangles() || matches!(step, Step::Grid))
    }
}

/// Whether no ray can meet `translucent` twice, so that plain blending is right and nothing need be peeled.
fn is_single_layer(translucent: &[Batch<'_>]) -> bool {
    let Some(Batch { drawable, .. }) = translucent.first() else { return true };
    let is_convex = matches!(drawable.shape, Some(ShapeKind::Sphere | ShapeKind::Box | ShapeKind::Octahedron));
    let is_flat = drawable.surface.bounds.size().min_element() == 0.0;
    translucent.iter().all(|batch| std::ptr::eq(batch.drawable, *drawable))
        && match drawable.primitive() {
            Primitive::Triangles => is_flat || (is_convex && drawable.cull != Cull::None),
            Primitive::Lines => false,
            Primitive::Points => true,
        }
}
