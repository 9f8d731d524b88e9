//! One texture layer's settings, with every override applied.

use glam::{Affine2, DVec4, Mat2, Vec2};

use super::{BaseFormat, Combine, Environment, Interpolation, Mix, Overlay, TexGen, TextureSettings};
use crate::data::{Material, PictureSource, Sampler, Wrap};
use crate::scene::Color;

/// Every setting of one texture unit, once the file's values and the overrides are combined.
#[derive(Clone, Debug, PartialEq)]
pub struct Texturing {
    /// `None` where the layer has no picture, or is switched off.
    pub source: Option<PictureSource>,
    pub resample: Option<[u32; 2]>,
    /// `None` follows the picture's channels.
    pub format: Option<BaseFormat>,
    pub env: Environment,
    pub env_color: Color,
    /// Used while `env` is combine.
    pub combine: Combine,
    pub sampler: Sampler,
    pub lod_bias: f64,
    pub anisotropy: f64,
    pub border_color: Color,
    /// `None` uses the mesh's uv. [`Texturing::picture_from_uv`] applies either way.
    pub tex_gen: Option<TexGen>,
    /// For s and t. Eye planes are given in eye space.
    pub planes: [DVec4; 2],
    pub interpolation: Interpolation,
    /// The scale and offset, or the transform that the file gave.
    pub placement: Affine2,
    pub rotation: f64,
    pub flip: [bool; 2],
    /// Present while `tex_gen` is a map or a decal.
    pub overlay: Option<Overlay>,
}

impl Default for Texturing {
    fn default() -> Self {
        Self {
            source: None,
            resample: None,
            format: None,
            env: Environment::default(),
            env_color: Color::CLEAR,
            combine: Combine::default(),
            sampler: Sampler::default(),
            lod_bias: 0.0,
            anisotropy: 1.0,
            border_color: Color::CLEAR,
            tex_gen: None,
            planes: [DVec4::X, DVec4::Y],
            interpolation: Interpolation::default(),
            placement: Affine2::IDENTITY,
            rotation: 0.0,
            flip: [false; 2],
            overlay: None,
        }
    }
}

impl Texturing {
    /// `material`'s own texture under `overrides`, of which the last wins.
    pub fn resolve<'a>(material: &Material, overrides: impl IntoIterator<Item = &'a TextureSettings>) -> Self {
        let own = material.texture.as_ref().map(|texture| Self {
            source: Some(texture.picture.clone()),
            sampler: texture.sampler,
            placement: texture.uv_transform,
            ..Self::default()
        });
        own.unwrap_or_default().under(overrides)
    }

    /// A layer after the first, which inherits nothing from the model's file.
    pub fn of_layer(settings: &TextureSettings) -> Self {
        Self::default().under([settings])
    }

    fn under<'a>(mut self, overrides: impl IntoIterator<Item = &'a TextureSettings>) -> Self {
        let (mut enabled, mut overlay) = (true, Overlay { opacity: 1.0, mix: Mix::default(), placement: None });
        for settings in overrides {
            self.apply(settings);
            enabled = settings.enabled.unwrap_or(enabled);
            overlay.opacity = settings.opacity.map_or(overlay.opacity, |opacity| opacity as f32);
            overlay.mix = settings.mix.unwrap_or(overlay.mix);
        }
        self.source.take_if(|_| !enabled);
        if matches!(self.tex_gen, Some(TexGen::Map | TexGen::Decal)) { self.into_overlay(overlay) } else { self }
    }

    /// A map or a decal has a place and a way of mixing of its own, so only the filters are kept. Like OpenGL's decal
    /// mode, it leaves the surface's alpha alone.
    fn into_overlay(self, overlay: Overlay) -> Self {
        let Self { source, resample, sampler, lod_bias, anisotropy, tex_gen, .. } = self;
        let is_map = tex_gen == Some(TexGen::Map);
        let source = source.map(|source| if is_map { PictureSource::Map(source.into()) } else { source });
        let (sampler, env) = (Sampler { wrap: [Wrap::ClampToEdge; 2], ..sampler }, Environment::Decal);
        Self {
            source,
            resample,
            env,
            sampler,
            lod_bias,
            anisotropy,
            tex_gen,
            overlay: Some(overlay),
            ..Self::default()
        }
    }

    fn apply(&mut self, settings: &TextureSettings) {
        self.source = settings.file.clone().map(PictureSource::File).or(self.source.take());
        self.resample = settings.resample.or(self.resample);
        self.format = settings.format.or(self.format);
        self.env = settings.env.unwrap_or(self.env);
        self.env_color = settings.env_color.unwrap_or(self.env_color);
        self.combine = settings.combine.unwrap_or(self.combine);
        self.sampler.mag_filter = settings.mag_filter.unwrap_or(self.sampler.mag_filter);
        self.sampler.min_filter = settings.min_filter.unwrap_or(self.sampler.min_filter);
        self.sampler.wrap = settings.wrap.unwrap_or(self.sampler.wrap);
        self.lod_bias = settings.lod_bias.unwrap_or(self.lod_bias);
        self.anisotropy = settings.anisotropy.unwrap_or(self.anisotropy);
        self.border_color = settings.border_color.unwrap_or(self.border_color);
        self.tex_gen = settings.projection.map_or(self.tex_gen, |projection| projection.tex_gen());
        self.planes = settings.planes.unwrap_or(self.planes);
        self.interpolation = settings.interpolation.unwrap_or(self.interpolation);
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
