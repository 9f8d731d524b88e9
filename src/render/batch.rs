//! A pane's surfaces as draw calls, sorted into opaque and translucent.

use std::ops::Range;

use super::Shot;
use crate::base::Handle;
use crate::data::{AlphaMode, Shared, Wrap};
use crate::filters::ShapeKind;
use crate::gl::Face;
use crate::scene::{Cull, Diagnostic, Environment, Style};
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
    pub fn of(drawable: &Drawable, resolved: &ResolvedMaterial) -> Self {
        let texturing = &resolved.base.texturing;
        let shows_border = texturing.sampler.wrap.contains(&Wrap::ClampToBorder) && texturing.border_color.0[3] < 1.0;
        let with_alpha = resolved
            .base
            .picture
            .as_ref()
            .filter(|picture| picture.channels().has_alpha() && texturing.env != Environment::Decal);
        let picture_varies = with_alpha.is_some_and(|picture| picture.is_translucent() || shows_border);
        let primary_counts = with_alpha.is_none() || texturing.env != Environment::Replace;
        let colors_vary = drawable.surface.has_translucent_colors && drawable.plot.is_none();
        match resolved.material.alpha_mode {
            AlphaMode::Opaque => Self::Opaque,
            AlphaMode::Mask { cutoff } => Self::Cut(cutoff),
            AlphaMode::Blend if primary_counts && resolved.material.diffuse.w < 1.0 => Self::Translucent,
            AlphaMode::Blend if picture_varies || (primary_counts && colors_vary) => Self::Mixed,
            AlphaMode::Blend => Self::Opaque,
        }
    }
}

impl<'a> Batch<'a> {
    /// Every batch of the shot's pane that may show, with the draft mesh where a draft has one.
    pub fn all(shot: &Shot<'a>) -> Vec<Self> {
        let in_view =
            shot.pane.drawables.iter().filter(|drawable| shot.pixels_of(drawable.bounds()).size.min_element() > 0);
        in_view.flat_map(|drawable| Self::of(drawable, shot)).collect()
    }

    fn of(drawable: &'a Drawable, shot: &Shot<'_>) -> impl Iterator<Item = Self> + use<'a> {
        let cull = culled_face(drawable, shot);
        let model = &drawable.surface.model;
        let draft = drawable.lods.best().filter(|_| shot.is_draft);
        let part = move |index: usize| draft.map_or(&model.parts[index].triangles, |draft| &draft.part_ranges[index]);
        let triangles = draft.map_or(&model.mesh.triangles, |draft| &draft.triangles);
        drawable.runs().map(move |(parts, _, resolved)| Self {
            drawable,
            resolved,
            triangles,
            cull,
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

pub fn hides_bands(drawable: &Drawable) -> bool {
    drawable.plot.as_ref().is_some_and(|plot| plot.bands.hidden.contains(&true))
}

/// The faces to cull: those asked for, or the back of a solid where that cannot change the picture.
fn culled_face(drawable: &Drawable, shot: &Shot<'_>) -> Option<Face> {
    let back_is_unseen = || {
        drawable.surface.is_solid
            && shot.pane.diagnostic != Diagnostic::BackFaces
            && drawable.style != Style::Wireframe
            && !hides_bands(drawable)
            && drawable.materials.iter().all(|resolved| {
                resolved.as_ref().is_some_and(|resolved| Opacity::of(drawable, resolved) == Opacity::Opaque)
            })
            && -drawable.bounds().transformed(&shot.eye_from_world).max.z > shot.near
    };
    match drawable.cull {
        Cull::Back => Some(Face::Back),
        Cull::Front => Some(Face::Front),
        // A mirrored solid shows only its back faces.
        Cull::None => back_is_unseen()
            .then(|| if drawable.world_from_object.matrix3.determinant() > 0.0 { Face::Back } else { Face::Front }),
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
