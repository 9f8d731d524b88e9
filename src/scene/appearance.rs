//! Material and texture settings, each an optional override of what a file brings.

use std::path::PathBuf;

use glam::{Affine2, DVec2, Mat2, Vec2};
use serde::{Deserialize, Serialize};

use super::check::{Checked, each, within};
use super::{Color, is_default, ranges};
use crate::base::choice;
use crate::data::{AlphaMode, Filter, Material, MinFilter, PictureSource, Sampler, Wrap};
use crate::filters::UvProjection;

/// `glMaterial`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MaterialSettings {
    pub ambient: Option<Color>,
    pub diffuse: Option<Color>,
    pub specular: Option<Color>,
    pub emission: Option<Color>,
    pub shininess: Option<f64>,
    /// Shows the diffuse colour whatever the lights do.
    pub unlit: Option<bool>,
}

impl MaterialSettings {
    /// Lets a picture or bands show their own colours.
    pub fn white() -> Self {
        Self { ambient: Some(Color::WHITE), diffuse: Some(Color::WHITE), ..Self::default() }
    }

    pub fn apply(&self, material: &mut Material) {
        material.ambient = self.ambient.map_or(material.ambient, Color::rgb);
        material.diffuse = self.diffuse.map_or(material.diffuse, Color::rgba);
        material.specular = self.specular.map_or(material.specular, Color::rgb);
        material.emission = self.emission.map_or(material.emission, Color::rgb);
        material.shininess = self.shininess.map_or(material.shininess, |shininess| shininess as f32);
        material.unlit = self.unlit.unwrap_or(material.unlit);
        if self.diffuse.is_some_and(|diffuse| diffuse.0[3] < 1.0) {
            material.alpha_mode = AlphaMode::Blend;
        }
    }
}

choice! {
    /// `GL_TEXTURE_ENV_MODE`.
    pub enum Environment {
        Replace = "replace",
        #[default]
        Modulate = "modulate",
        Decal = "decal",
        Blend = "blend",
        Add = "add",
    }
}

/// The picture on a surface, and how it is sampled and combined.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TextureSettings {
    /// False removes the picture that a model's file brings.
    pub enabled: Option<bool>,
    pub file: Option<PathBuf>,
    pub resample: Option<[u32; 2]>,
    pub env: Option<Environment>,
    pub env_color: Option<Color>,
    pub mag_filter: Option<Filter>,
    pub min_filter: Option<MinFilter>,
    pub anisotropy: Option<f64>,
    pub wrap: Option<[Wrap; 2]>,
    pub border_color: Option<Color>,
    pub scale: Option<DVec2>,
    pub offset: Option<DVec2>,
    /// Degrees counter-clockwise that the picture turns about the middle of the uv square.
    pub rotation: Option<f64>,
    pub flip: Option<[bool; 2]>,
    /// Replaces the mesh's uv. It is read from an object, not from its parts.
    pub projection: Option<UvProjection>,
}

impl TextureSettings {
    /// The projection that replaces the mesh's uv.
    pub fn mesh_projection(&self) -> Option<UvProjection> {
        self.projection
    }
}

/// Every texture setting of one part, once the file's values and the overrides are combined.
#[derive(Clone, Debug, PartialEq)]
pub struct Texturing {
    /// `None` where the part has no picture, or it is turned off.
    pub source: Option<PictureSource>,
    pub resample: Option<[u32; 2]>,
    pub env: Environment,
    pub env_color: Color,
    pub sampler: Sampler,
    pub anisotropy: f64,
    pub border_color: Color,
    /// The scale and offset, or the transform that the file gave.
    pub placement: Affine2,
    pub rotation: f64,
    pub flip: [bool; 2],
}

impl Texturing {
    /// `material`'s own texture under `layers` of overrides, of which the last wins.
    pub fn resolve<'a>(material: &Material, layers: impl IntoIterator<Item = &'a TextureSettings>) -> Self {
        let own = material.texture.as_ref();
        let mut texturing = Self {
            source: own.map(|texture| texture.picture.clone()),
            resample: None,
            env: Environment::default(),
            env_color: Color::CLEAR,
            sampler: own.map(|texture| texture.sampler).unwrap_or_default(),
            anisotropy: 1.0,
            border_color: Color::CLEAR,
            placement: own.map_or(Affine2::IDENTITY, |texture| texture.uv_transform),
            rotation: 0.0,
            flip: [false; 2],
        };
        let mut enabled = true;
        for settings in layers {
            texturing.apply(settings);
            enabled = settings.enabled.unwrap_or(enabled);
        }
        texturing.source.take_if(|_| !enabled);
        texturing
    }

    fn apply(&mut self, settings: &TextureSettings) {
        self.source = settings.file.clone().map(PictureSource::File).or(self.source.take());
        self.resample = settings.resample.or(self.resample);
        self.env = settings.env.unwrap_or(self.env);
        self.env_color = settings.env_color.unwrap_or(self.env_color);
        self.sampler.mag_filter = settings.mag_filter.unwrap_or(self.sampler.mag_filter);
        self.sampler.min_filter = settings.min_filter.unwrap_or(self.sampler.min_filter);
        self.sampler.wrap = settings.wrap.unwrap_or(self.sampler.wrap);
        self.anisotropy = settings.anisotropy.unwrap_or(self.anisotropy);
        self.border_color = settings.border_color.unwrap_or(self.border_color);
        self.placement.matrix2 =
            settings.scale.map_or(self.placement.matrix2, |scale| Mat2::from_diagonal(scale.as_vec2()));
        self.placement.translation = settings.offset.map_or(self.placement.translation, |offset| offset.as_vec2());
        self.rotation = settings.rotation.unwrap_or(self.rotation);
        self.flip = settings.flip.unwrap_or(self.flip);
    }

    /// The texture matrix: rotation and flip about the middle, then scale and offset.
    pub fn picture_from_uv(&self) -> Affine2 {
        let mirror = Vec2::from(self.flip.map(|flipped| if flipped { -1.0 } else { 1.0 }));
        let turn = Mat2::from_diagonal(mirror) * Mat2::from_angle(-self.rotation.to_radians() as f32);
        let middle = Vec2::splat(0.5);
        self.placement * Affine2::from_mat2_translation(turn, middle - turn * middle)
    }
}

/// Overrides for the parts of a file's model that lie under the object or group `name`, or use the material `name`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PartSettings {
    pub name: String,
    pub visible: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub material: MaterialSettings,
    #[serde(skip_serializing_if = "is_default")]
    pub texture: TextureSettings,
}

choice! {
    /// `glBlendFunc`.
    pub enum BlendFunction { #[default] Alpha = "alpha" }
}

/// Checks the materials and textures of an object and of its parts.
pub(super) fn check_appearance(object: &super::Object) -> Checked {
    check_pair(&object.material, &object.texture)?;
    each("parts", &object.parts, |part| check_pair(&part.material, &part.texture))
}

fn check_pair(material: &MaterialSettings, texture: &TextureSettings) -> Checked {
    within(material.shininess, ranges::EXPONENT, "material.shininess")?;
    within(texture.anisotropy, ranges::ANISOTROPY, "texture.anisotropy")?;
    texture.resample.into_iter().flatten().try_for_each(|side| within(side, ranges::RESAMPLE_SIDE, "texture.resample"))
}
