//! A part's material and texture units as they are drawn.

use std::borrow::Cow;

use glam::{Affine2, UVec2, Vec3};

use super::pbr::{ResolvedPbr, is_pbr};
use crate::base::Handle;
use crate::data::picture::Picture;
use crate::data::{AlphaMode, Material, Wrap};
use crate::scene::{BaseFormat, BlendFunction, ColorMaterial, Combine, MaterialSettings, TextureSettings, Texturing};

/// A part's material and textures with every override applied.
#[derive(Clone, PartialEq)]
pub struct ResolvedMaterial {
    pub material: Material,
    /// What the mesh's vertex colours do to `material`, if it has any.
    pub color_material: ColorMaterial,
    /// The first texture unit.
    pub base: TextureSlot,
    /// The texture units after it, in order.
    pub layers: Vec<TextureSlot>,
    /// Keeps the fragments whose alpha is greater. They are then blended as usual.
    pub alpha_test: Option<f32>,
    /// Applies while the material's alpha mode is blend, which it never is with [`BlendFunction::Off`].
    pub blend: BlendFunction,
    /// `None` with classic shading.
    pub pbr: Option<ResolvedPbr>,
}

/// One texture unit. Without a picture it is disabled, and passes the colour on unchanged.
#[derive(Clone, PartialEq)]
pub struct TextureSlot {
    pub texturing: Texturing,
    pub picture: Option<Handle<Picture>>,
}

impl TextureSlot {
    /// Gives it its picture. A UDIM set covers several squares of uv, so the texture matrix shrinks to suit.
    pub(super) fn set_picture(&mut self, picture: Option<Handle<Picture>>) {
        if let Some(span) = picture.as_ref().map(|picture| picture.uv_span()).filter(|&span| span != [1, 1]) {
            self.texturing.placement =
                Affine2::from_scale(UVec2::from(span).as_vec2().recip()) * self.texturing.placement;
            self.texturing.sampler.wrap = [Wrap::ClampToEdge; 2];
        }
        self.picture = picture;
    }

    /// The format that was asked for, or else the picture's own.
    pub fn format(&self) -> BaseFormat {
        let own = || self.picture.as_ref().map(|picture| picture.channels().into());
        self.texturing.format.or_else(own).unwrap_or_default()
    }

    /// Its environment as a combiner, whichever mode it has. The texture's input is [`BaseFormat::source_color`].
    pub fn combiner(&self) -> Combine {
        self.texturing.combine.equivalent_to(self.texturing.env, self.format())
    }
}

impl ResolvedMaterial {
    /// A part whose file gives it `material`, under `overrides` of which the last wins. It has only its first
    /// texture unit, and classic shading.
    pub fn resolve(
        material: &Material,
        overrides: &[(&MaterialSettings, &TextureSettings)],
        picture: Option<Handle<Picture>>,
    ) -> Self {
        let material = as_shaded(material, overrides);
        let texturing = Texturing::resolve(&material, overrides.iter().map(|pair| pair.1));
        let mut material = Material { texture: None, ..material.into_owned() };
        for (settings, texture) in overrides {
            settings.apply(&mut material);
            // The file's alpha mode was meant for the file's own picture.
            if texture.file.is_some() {
                material.alpha_mode = AlphaMode::Blend;
            }
        }
        Self {
            material,
            color_material: overrides.iter().rev().find_map(|pair| pair.0.color_material).unwrap_or_default(),
            base: TextureSlot { texturing, picture },
            layers: Vec::new(),
            alpha_test: None,
            blend: BlendFunction::default(),
            pbr: None,
        }
    }

    /// `material` with no picture and no overrides.
    pub fn plain(material: &Material) -> Self {
        Self::resolve(material, &[], None)
    }

    /// The units that are enabled, in order, each with its number and picture.
    pub fn units(&self) -> impl Iterator<Item = (usize, &TextureSlot, &Handle<Picture>)> {
        let all = [&self.base].into_iter().chain(&self.layers).enumerate();
        all.filter_map(|(number, slot)| Some((number, slot, slot.picture.as_ref()?)))
    }

    /// An object's own alpha test and blend function take the place of what its file says.
    pub(super) fn set_fragment_state(&mut self, alpha_test: Option<f64>, blend: Option<BlendFunction>) {
        (self.alpha_test, self.blend) = (alpha_test.map(|reference| reference as f32), blend.unwrap_or_default());
        self.material.alpha_mode = match (blend, self.material.alpha_mode) {
            (None | Some(BlendFunction::Off), mask @ AlphaMode::Mask { .. }) if alpha_test.is_none() => mask,
            (Some(BlendFunction::Off), _) | (None, AlphaMode::Mask { .. } | AlphaMode::Opaque) => AlphaMode::Opaque,
            _ => AlphaMode::Blend,
        };
    }

    /// For a mesh without vertex colours, where `glColor` is given the diffuse colour.
    pub(super) fn use_diffuse_as_color(&mut self) {
        if self.color_material != ColorMaterial::Multiply {
            self.color_material.apply(self.material.diffuse, &mut self.material);
        }
    }
}

/// The file's material, less what only stands in for its emissive map under classic shading.
fn as_shaded<'a>(material: &'a Material, overrides: &[(&MaterialSettings, &TextureSettings)]) -> Cow<'a, Material> {
    if !material.pbr.as_ref().is_some_and(|pbr| pbr.only_glows && is_pbr(overrides)) {
        return Cow::Borrowed(material);
    }
    let (ambient, diffuse) = (Vec3::ZERO, Vec3::ZERO.extend(material.diffuse.w));
    Cow::Owned(Material { ambient, diffuse, unlit: false, texture: None, ..material.clone() })
}
