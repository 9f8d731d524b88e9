//! A pane's surfaces as draw calls, sorted into opaque and translucent.

use std::ops::Range;

use super::Shot;
use crate::base::Handle;
use crate::data::{AlphaMode, Shared, Wrap};
use crate::filters::ShapeKind;
use crate::gl::Face;
use crate::scene::{Cull, Diagnostic, Environment, Style};
use crate::workspace::{Item, Look, Plot, Values};

/// Triangles of one item that share a look.
#[derive(Clone)]
pub struct Batch<'a> {
    pub item: &'a Item,
    pub look: &'a Look,
    pub triangles: &'a Shared<[u32; 3]>,
    pub range: Range<usize>,
    /// Decided once for the item, since it depends on all of its looks.
    pub cull: Option<Face>,
}

/// What a look's alpha can be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Opacity {
    Opaque,
    /// Opaque at or above this alpha, and absent below.
    Cut(f32),
    /// Opaque in places. Those are drawn with the opaque surfaces, which leaves far fewer layers to peel.
    Mixed,
    Translucent,
}

impl Opacity {
    pub fn of(item: &Item, look: &Look) -> Self {
        let texturing = &look.texturing;
        let shows_border = texturing.sampler.wrap.contains(&Wrap::ClampToBorder) && texturing.border_color.0[3] < 1.0;
        let with_alpha = look
            .picture
            .as_ref()
            .filter(|picture| picture.channels().has_alpha() && texturing.env != Environment::Decal);
        let picture_varies = with_alpha.is_some_and(|picture| picture.is_translucent() || shows_border);
        let primary_counts = with_alpha.is_none() || texturing.env != Environment::Replace;
        let colors_vary = item.content.surface.has_translucent_colors && item.plot.is_none();
        match look.material.alpha_mode {
            AlphaMode::Opaque => Self::Opaque,
            AlphaMode::Mask { cutoff } => Self::Cut(cutoff),
            AlphaMode::Blend if primary_counts && look.material.diffuse.w < 1.0 => Self::Translucent,
            AlphaMode::Blend if picture_varies || (primary_counts && colors_vary) => Self::Mixed,
            AlphaMode::Blend => Self::Opaque,
        }
    }
}

impl<'a> Batch<'a> {
    /// Every batch of the shot's pane that may show, with the draft mesh where a draft has one.
    pub fn all(shot: &Shot<'a>) -> Vec<Self> {
        let in_view = shot.pane.items.iter().filter(|item| shot.pixels_of(item.bounds()).size.min_element() > 0);
        in_view.flat_map(|item| Self::of(item, shot)).collect()
    }

    fn of(item: &'a Item, shot: &Shot<'_>) -> impl Iterator<Item = Self> + use<'a> {
        let cull = culled_face(item, shot);
        let model = &item.content.surface.model;
        let draft = item.content.drafts.best().filter(|_| shot.is_draft);
        let part = move |index: usize| draft.map_or(&model.parts[index].triangles, |draft| &draft.part_ranges[index]);
        let triangles = draft.map_or(&model.mesh.triangles, |draft| &draft.triangles);
        item.runs().map(move |(parts, _, look)| Self {
            item,
            look,
            triangles,
            cull,
            range: part(parts.start).start..part(parts.end - 1).end,
        })
    }

    pub fn opacity(&self) -> Opacity {
        Opacity::of(self.item, self.look)
    }

    pub fn plot(&self) -> Option<(&'a Plot, &'a Handle<Values>)> {
        self.item.plot.as_ref().zip(self.item.content.values.as_ref())
    }

    /// Vertex colours give way to bands, whose colours must match the legend.
    pub fn colors(&self) -> Option<&'a Shared<[u8; 4]>> {
        self.item.content.surface.model.mesh.colors.as_ref().filter(|_| self.item.plot.is_none())
    }

    /// It in pieces of at most `count` triangles.
    pub fn pieces(self, count: usize) -> impl Iterator<Item = Self> {
        self.range
            .clone()
            .step_by(count)
            .map(move |start| Self { range: start..(start + count).min(self.range.end), ..self.clone() })
    }
}

pub fn hides_bands(item: &Item) -> bool {
    item.plot.as_ref().is_some_and(|plot| plot.bands.hidden.contains(&true))
}

/// The faces to cull: those asked for, or the back of a solid where that cannot change the picture.
fn culled_face(item: &Item, shot: &Shot<'_>) -> Option<Face> {
    let back_is_unseen = || {
        item.content.surface.is_solid
            && shot.pane.diagnostic != Diagnostic::BackFaces
            && item.style != Style::Wireframe
            && !hides_bands(item)
            && item
                .looks
                .iter()
                .all(|look| look.as_ref().is_some_and(|look| Opacity::of(item, look) == Opacity::Opaque))
            && -item.bounds().transformed(&shot.eye_from_world).max.z > shot.near
    };
    match item.cull {
        Cull::Back => Some(Face::Back),
        Cull::Front => Some(Face::Front),
        // A mirrored solid shows only its back faces.
        Cull::None => back_is_unseen()
            .then(|| if item.world_from_object.matrix3.determinant() > 0.0 { Face::Back } else { Face::Front }),
    }
}

/// Whether no ray can meet `translucent` twice, so that plain blending is right and nothing need be peeled.
pub fn is_single_layer(translucent: &[Batch<'_>]) -> bool {
    let Some(Batch { item, .. }) = translucent.first() else { return true };
    let is_convex = matches!(item.shape, Some(ShapeKind::Sphere | ShapeKind::Box | ShapeKind::Octahedron));
    let is_flat = item.content.surface.bounds.size().min_element() == 0.0;
    translucent.iter().all(|batch| batch.item.id == item.id) && (is_flat || (is_convex && item.cull != Cull::None))
}
