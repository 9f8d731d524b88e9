//! What shows of a drawable and what it hides. The renderer and the exporters all decide it here.

use glam::{DAffine3, Vec2, Vec2Swizzles, Vec4};

use crate::base::SharedList;
use crate::data::picture::Picture;
use crate::data::{AlphaMode, Channels, Material, Wrap};
use crate::scene::{
    BaseFormat, Color, ColorMaterial, CombineFunction, CombineInput, Cull, Diagnostic, Environment, Style,
};
use crate::workspace::{Drawable, Pane, ResolvedMaterial, TextureSlot};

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
        let (alpha, reference) = (alpha_range(drawable, resolved), resolved.alpha_test);
        let cut = reference.filter(|&reference| alpha.x <= reference).map(|reference| Self::Cut(reference.next_up()));
        match resolved.material.alpha_mode {
            AlphaMode::Mask { cutoff } => Self::Cut(cutoff),
            AlphaMode::Blend if resolved.blend.is_always_translucent() || alpha.y < 1.0 => Self::Translucent,
            AlphaMode::Blend if alpha.x < 1.0 => Self::Mixed,
            AlphaMode::Blend | AlphaMode::Opaque => cut.unwrap_or(Self::Opaque),
        }
    }
}

/// The channels that a unit's border colour keeps: the picture's own, unless another base format may show the rest.
pub fn border_channels(slot: &TextureSlot, picture: &Picture) -> Channels {
    let has_border = slot.texturing.sampler.wrap.contains(&Wrap::ClampToBorder);
    if has_border && slot.format() != picture.channels().into() { Channels::Rgba } else { picture.channels() }
}

const ANY_ALPHA: Vec2 = Vec2::new(0.0, 1.0);

/// Bounds on the alpha of a material's fragments, as the least in x and the greatest in y.
fn alpha_range(drawable: &Drawable, resolved: &ResolvedMaterial) -> Vec2 {
    let diffuse = Vec2::splat(resolved.material.diffuse.w).saturate();
    let has_colors = drawable.surface.model.mesh.colors.is_some() && drawable.plot.is_none();
    let colors = if has_colors && drawable.surface.has_translucent_colors { ANY_ALPHA } else { Vec2::ONE };
    let primary = match resolved.color_material {
        // Whether the colour replaces the diffuse alpha depends on whether it is lit.
        mode if has_colors && mode != ColorMaterial::Multiply => Vec2::new(diffuse.x.min(colors.x), 1.0),
        _ => diffuse * colors,
    };
    resolved.units().fold(primary, |previous, (_, slot, picture)| {
        let (texturing, combine) = (&slot.texturing, slot.combiner());
        let shows_border = texturing.sampler.wrap.contains(&Wrap::ClampToBorder) && texturing.border_color.0[3] < 1.0;
        let varies = slot.format() == BaseFormat::Intensity
            || (slot.format().has_alpha()
                && (shows_border || (picture.channels().has_alpha() && picture.is_translucent())));
        let [a, b, _] = combine.alpha_sources.map(|source| {
            let range = match source.input {
                CombineInput::Texture if varies => ANY_ALPHA,
                CombineInput::Texture => Vec2::ONE,
                CombineInput::Previous => previous,
                CombineInput::Primary => primary,
                CombineInput::Constant => Vec2::splat(texturing.env_color.rgba().w).saturate(),
            };
            if source.one_minus { 1.0 - range.yx() } else { range }
        });
        let range = match combine.alpha {
            CombineFunction::Replace => a,
            CombineFunction::Modulate => a * b,
            CombineFunction::Add => a + b,
            CombineFunction::AddSigned => a + b - 0.5,
            CombineFunction::Subtract => a - b.yx(),
            CombineFunction::Interpolate => Vec2::new(a.x.min(b.x), a.y.max(b.y)),
            CombineFunction::Dot3Rgb => ANY_ALPHA,
        };
        (range * combine.alpha_scale as f32).saturate()
    })
}

/// Drawables that compare without the settings that change no pixel's coverage, texel, normal or value. While they
/// stay the same, so does what was found for their pixels.
pub struct Unshaded(pub SharedList<Drawable>);

impl PartialEq for Unshaded {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || self.0.iter().map(unshaded).eq(other.0.iter().map(unshaded))
    }
}

fn unshaded(drawable: &Drawable) -> (Drawable, Vec<Option<Opacity>>) {
    let opacity = |resolved: &Option<ResolvedMaterial>| Some(Opacity::of(drawable, resolved.as_ref()?));
    let (opacities, mut bare): (Vec<_>, _) = (drawable.materials.iter().map(opacity).collect(), drawable.clone());
    for (resolved, opacity) in bare.materials.iter_mut().zip(&opacities) {
        let (Some(resolved), Some(opacity)) = (resolved, opacity) else { continue };
        let Material { diffuse, single_sided, .. } = resolved.material;
        resolved.material = Material { single_sided, ..Material::default() };
        let texturing = &mut resolved.base.texturing;
        texturing.env_color = Color::from(texturing.env_color.rgba() * Vec4::W);
        match opacity {
            Opacity::Opaque | Opacity::Translucent => texturing.env = Environment::default(),
            Opacity::Cut(_) | Opacity::Mixed => resolved.material.diffuse.w = diffuse.w,
        }
    }
    bare.plot.take_if(|_| !hides_bands(drawable));
    (bare, opacities)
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
