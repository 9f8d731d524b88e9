//! A pane's surfaces as draw calls, sorted into opaque and translucent.

use std::ops::Range;

use super::Shot;
use super::visibility::Culling;
pub use super::visibility::{Opacity, hides_bands};
use crate::base::Handle;
use crate::data::Shared;
use crate::filters::ShapeKind;
use crate::gl::Face;
use crate::scene::Cull;
use crate::workspace::{Banding, Drawable, ResolvedMaterial, Values};

/// Triangles of one item that share a look.
#[derive(Clone)]
pub struct Batch<'a> {
    pub drawable: &'a Drawable,
    pub resolved: &'a ResolvedMaterial,
    pub triangles: &'a Shared<[u32; 3]>,
    pub range: Range<usize>,
    /// Decided once for the item, since it depends on all of its looks.
    pub cull: Option<Face>,
}

impl<'a> Batch<'a> {
    /// Every batch of the shot's pane that may show, with the draft mesh where a draft has one.
    pub fn all(shot: &Shot<'a>) -> Vec<Self> {
        let in_view =
            shot.pane.drawables.iter().filter(|drawable| shot.pixels_of(drawable.bounds()).size.min_element() > 0);
        in_view.flat_map(|drawable| Self::of(drawable, shot)).collect()
    }

    fn of(drawable: &'a Drawable, shot: &Shot<'_>) -> impl Iterator<Item = Self> + use<'a> {
        let culling = Culling::of(drawable, shot.pane, shot.eye_from_world, shot.near);
        let model = &drawable.surface.model;
        let draft = drawable.lods.best().filter(|_| shot.is_draft);
        let part = move |index: usize| draft.map_or(&model.parts[index].triangles, |draft| &draft.part_ranges[index]);
        let triangles = draft.map_or(&model.mesh.triangles, |draft| &draft.triangles);
        drawable.runs().map(move |(parts, _, resolved)| Self {
            drawable,
            resolved,
            triangles,
            cull: match culling.faces(resolved) {
                Cull::None => None,
                Cull::Front => Some(Face::Front),
                Cull::Back => Some(Face::Back),
            },
            range: part(parts.start).start..part(parts.end - 1).end,
        })
    }

    pub fn opacity(&self) -> Opacity {
        Opacity::of(self.drawable, self.resolved)
    }

    pub fn plot(&self) -> Option<(&'a Banding, &'a Handle<Values>)> {
        self.drawable.plot.as_ref().zip(self.drawable.values.as_ref())
    }

    /// Vertex colours give way to bands, whose colours must match the legend.
    pub fn colors(&self) -> Option<&'a Shared<[u8; 4]>> {
        self.drawable.surface.model.mesh.colors.as_ref().filter(|_| self.drawable.plot.is_none())
    }

    /// It in pieces of at most `count` triangles.
    pub fn pieces(self, count: usize) -> impl Iterator<Item = Self> {
        self.range
            .clone()
            .step_by(count)
            .map(move |start| Self { range: start..(start + count).min(self.range.end), ..self.clone() })
    }
}

/// Whether no ray can meet `translucent` twice, so that plain blending is right and nothing need be peeled.
pub fn is_single_layer(translucent: &[Batch<'_>]) -> bool {
    let Some(Batch { drawable, .. }) = translucent.first() else { return true };
    let is_convex = matches!(drawable.shape, Some(ShapeKind::Sphere | ShapeKind::Box | ShapeKind::Octahedron));
    let is_flat = drawable.surface.bounds.size().min_element() == 0.0;
    translucent.iter().all(|batch| batch.drawable.object == drawable.object)
        && (is_flat || (is_convex && drawable.cull != Cull::None))
}
