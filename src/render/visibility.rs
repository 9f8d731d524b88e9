//! What shows of a drawable and what it hides. The renderer and the exporters all decide it here.

use glam::DAffine3;

use crate::data::{AlphaMode, Wrap};
use crate::scene::{Cull, Diagnostic, Environment, Style};
use crate::workspace::{Drawable, Pane, ResolvedMaterial};

/// What a material's alpha can be.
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

pub fn hides_bands(drawable: &Drawable) -> bool {
    drawable.plot.as_ref().is_some_and(|plot| plot.bands.hidden.contains(&true))
}

/// Which faces of one drawable need not be drawn in one view. Front faces are counter-clockwise in the picture.
#[derive(Clone, Copy)]
pub struct Culling<'a> {
    drawable: &'a Drawable,
    diagnostic: Diagnostic,
    /// It is a whole, opaque solid that is seen from outside.
    hides_its_inside: bool,
}

impl<'a> Culling<'a> {
    /// `near` is the distance from the eye to the near plane.
    pub fn of(drawable: &'a Drawable, pane: &Pane, eye_from_world: DAffine3, near: f64) -> Self {
        let is_opaque = |resolved: &ResolvedMaterial| Opacity::of(drawable, resolved) == Opacity::Opaque;
        let hides_its_inside = drawable.surface.is_solid
            && pane.diagnostic != Diagnostic::BackFaces
            && drawable.style != Style::Wireframe
            && !hides_bands(drawable)
            && drawable.materials.iter().all(|resolved| resolved.as_ref().is_some_and(is_opaque))
            && -drawable.bounds().transformed(&eye_from_world).max.z > near;
        Self { drawable, diagnostic: pane.diagnostic, hides_its_inside }
    }

    /// The faces that the settings or the material leave out, or else those that cannot change the picture.
    pub fn faces(&self, resolved: &ResolvedMaterial) -> Cull {
        match self.drawable.undrawn_faces(resolved, self.diagnostic) {
            Cull::None if self.hides_its_inside => self.drawable.inner_faces(),
            asked => asked,
        }
    }
}
