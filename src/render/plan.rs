//! The steps that draw one pane, each small enough that a slow frame can pause between them.

use std::ops::Range;

use super::Shot;
use super::batch::{self, Batch, Opacity};
use crate::data::Bounds;
use crate::gl::Rect;
use crate::scene::Style;
use crate::workspace::{Drawable, Lines};

/// A software rasteriser takes some tens of milliseconds over this many triangles or lines at worst.
pub const STEP_SIZE: usize = 1 << 15;

/// Something that writes depth.
pub enum Solid<'a> {
    Surface(Batch<'a>),
    Wireframe(Batch<'a>),
    Lines(&'a Drawable, &'a Lines, Range<usize>),
    Grid,
}

impl Solid<'_> {
    /// How many triangles or lines it draws.
    pub fn size(&self) -> usize {
        match self {
            Self::Surface(batch) | Self::Wireframe(batch) => batch.range.len(),
            Self::Lines(.., range) => range.len(),
            Self::Grid => 0,
        }
    }
}

pub struct Plan<'a> {
    /// Whole, for re-shading.
    pub opaque: Vec<Batch<'a>>,
    /// The pieces of `opaque`, and then the lines.
    pub solids: Vec<Solid<'a>>,
    pub translucent: Vec<Batch<'a>>,
    pub needs_peeling: bool,
}

impl<'a> Plan<'a> {
    pub fn new(shot: &Shot<'a>) -> Self {
        let batches = Batch::all(shot);
        let those =
            |keep: &dyn Fn(&Batch<'a>) -> bool| batches.iter().filter(|batch| keep(batch)).cloned().collect::<Vec<_>>();
        let in_pieces = |batches: Vec<Batch<'a>>| batches.into_iter().flat_map(|batch| batch.pieces(STEP_SIZE));
        let opaque = those(&|batch| batch.opacity() != Opacity::Translucent);
        let translucent = those(&|batch| matches!(batch.opacity(), Opacity::Mixed | Opacity::Translucent));

        let mut solids: Vec<_> = in_pieces(opaque.clone()).map(Solid::Surface).collect();
        solids
            .extend(in_pieces(those(&|batch| batch.drawable.style == Style::WireframeOverSolid)).map(Solid::Wireframe));
        for drawable in &shot.pane.drawables {
            // Edges of the full mesh would cost more than the draft saves, and would not lie on it.
            let has_draft = shot.is_draft && drawable.lods.best().is_some();
            for lines in drawable.lines.iter().filter(|lines| !has_draft || lines.segments.len() <= 2 * STEP_SIZE) {
                let count = lines.segments.len();
                solids.extend(
                    (0..count)
                        .step_by(STEP_SIZE)
                        .map(|start| Solid::Lines(drawable, lines, start..count.min(start + STEP_SIZE))),
                );
            }
        }
        solids.push(Solid::Grid);
        Self {
            opaque,
            solids,
            needs_peeling: !batch::is_single_layer(&translucent),
            translucent: in_pieces(translucent).collect(),
        }
    }

    pub fn is_opaque_surfaces_only(&self) -> bool {
        self.translucent.is_empty() && self.solids.iter().all(|solid| matches!(solid, Solid::Surface(_) | Solid::Grid))
    }

    /// The pixels that translucent surfaces may cover.
    pub fn translucent_pixels(&self, shot: &Shot<'_>) -> Rect {
        shot.pixels_of(self.translucent.iter().map(|batch| batch.drawable.bounds()).fold(Bounds::EMPTY, Bounds::union))
    }
}
