//! One texture layer's settings, as the document holds them.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use glam::{DVec2, DVec4, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::{Combine, Decal, Mix, check_crs};
use crate::base::choice;
use crate::data::{Channels, Filter, MinFilter, Wrap};
use crate::filters::UvProjection;
use crate::scene::check::{Checked, under, within};
use crate::scene::{Color, ranges};

/// `GL_MAX_TEXTURE_LOD_BIAS` in common drivers.
pub const LOD_BIAS: RangeInclusive<f64> = -16.0..=16.0;

choice! {
    /// `GL_TEXTURE_ENV_MODE`.
    pub enum Environment {
        Replace = "replace",
        #[default]
        Modulate = "modulate",
        Decal = "decal",
        Blend = "blend",
        Add = "add",
        Combine = "combine",
    }
}

choice! {
    /// The internal format of `glTexImage2D`: which of a picture's components the texture keeps.
    pub enum BaseFormat {
        Alpha = "alpha",
        Luminance = "luminance",
        LuminanceAlpha = "luminance_alpha",
        Intensity = "intensity",
        Rgb = "rgb",
        #[default]
        Rgba = "rgba",
    }
}

impl From<Channels> for BaseFormat {
    fn from(channels: Channels) -> Self {
        match channels {
            Channels::Luminance => Self::Luminance,
            Channels::LuminanceAlpha => Self::LuminanceAlpha,
            Channels::Rgb => Self::Rgb,
            Channels::Rgba => Self::Rgba,
        }
    }
}

impl BaseFormat {
    /// What the environment reads from a texel that was given as `rgba`. Luminance and intensity are its red, and not
    /// a weighted sum (OpenGL 2.1, tables 3.15 and 3.20).
    pub fn source_color(self, rgba: Vec4) -> Vec4 {
        match self {
            Self::Alpha => Vec3::ZERO.extend(rgba.w),
            Self::Luminance => Vec3::splat(rgba.x).extend(1.0),
            Self::LuminanceAlpha => Vec3::splat(rgba.x).extend(rgba.w),
            Self::Intensity => Vec4::splat(rgba.x),
            Self::Rgb => rgba.with_w(1.0),
            Self::Rgba => rgba,
        }
    }

    pub fn has_alpha(self) -> bool {
        !matches!(self, Self::Luminance | Self::Rgb)
    }
}

choice! {
    /// Where a layer's coordinates come from, if not from the mesh's own uv.
    pub enum TextureProjection {
        #[default]
        Planar = "planar",
        Cylindrical = "cylindrical",
        Spherical = "spherical",
        Box = "box",
        ObjectLinear = "object_linear",
        EyeLinear = "eye_linear",
        SphereMap = "sphere_map",
        Map = "map",
        Decal = "decal",
    }
}

choice! {
    /// `GL_TEXTURE_GEN_MODE`, and Drape's own two modes that follow position.
    pub enum TexGen {
        #[default]
        ObjectLinear = "object_linear",
        EyeLinear = "eye_linear",
        SphereMap = "sphere_map",
        Map = "map",
        Decal = "decal",
    }
}

impl TextureProjection {
    /// The projection, if it is one that gives the mesh new uv.
    pub fn on_mesh(self) -> Option<UvProjection> {
        match self {
            Self::Planar => Some(UvProjection::Planar),
            Self::Cylindrical => Some(UvProjection::Cylindrical),
            Self::Spherical => Some(UvProjection::Spherical),
            Self::Box => Some(UvProjection::Box),
            Self::ObjectLinear | Self::EyeLinear | Self::SphereMap | Self::Map | Self::Decal => None,
        }
    }

    /// The mode, if it is one that is worked out as the mesh is drawn.
    pub fn tex_gen(self) -> Option<TexGen> {
        match self {
            Self::ObjectLinear => Some(TexGen::ObjectLinear),
            Self::EyeLinear => Some(TexGen::EyeLinear),
            Self::SphereMap => Some(TexGen::SphereMap),
            Self::Map => Some(TexGen::Map),
            Self::Decal => Some(TexGen::Decal),
            Self::Planar | Self::Cylindrical | Self::Spherical | Self::Box => None,
        }
    }
}

choice! {
    /// How texture coordinates vary across a triangle: evenly on the surface, or evenly on the screen.
    pub enum Interpolation { #[default] Perspective = "perspective", Affine = "affine" }
}

/// The picture on a surface, and how it is sampled and combined.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TextureSettings {
    /// False switches the layer off, which also removes the picture that a model's file brings.
    pub enabled: Option<bool>,
    pub file: Option<PathBuf>,
    pub resample: Option<[u32; 2]>,
    /// Left out, it follows the file.
    pub format: Option<BaseFormat>,
    pub env: Option<Environment>,
    pub env_color: Option<Color>,
    pub mag_filter: Option<Filter>,
    pub min_filter: Option<MinFilter>,
    pub lod_bias: Option<f64>,
    pub anisotropy: Option<f64>,
    pub wrap: Option<[Wrap; 2]>,
    pub border_color: Option<Color>,
    pub scale: Option<DVec2>,
    pub offset: Option<DVec2>,
    /// Degrees counter-clockwise that the picture turns about the middle of the uv square.
    pub rotation: Option<f64>,
    pub flip: Option<[bool; 2]>,
    /// One that replaces the mesh's uv is read from an object's layers, not from its parts.
    pub projection: Option<TextureProjection>,
    /// For s and t, in the two linear modes of `glTexGen`.
    pub planes: Option<[DVec4; 2]>,
    pub interpolation: Option<Interpolation>,
    /// Of a map or a decal.
    pub opacity: Option<f64>,
    /// For a map or a decal, in place of `env`.
    pub mix: Option<Mix>,
    /// A map's coordinate system, in place of its file's.
    pub crs: Option<String>,
    /// Used while `env` is combine.
    pub combine: Option<Combine>,
    /// Used while `projection` is decal.
    pub decal: Option<Decal>,
}

impl TextureSettings {
    /// The projection that replaces the mesh's uv.
    pub fn mesh_projection(&self) -> Option<UvProjection> {
        self.projection?.on_mesh()
    }

    pub(super) fn check(&self) -> Checked {
        within(self.anisotropy, ranges::ANISOTROPY, "anisotropy")?;
        within(self.lod_bias, LOD_BIAS, "lod_bias")?;
        self.resample.into_iter().flatten().try_for_each(|side| within(side, ranges::RESAMPLE_SIDE, "resample"))?;
        within(self.opacity, ranges::FRACTION, "opacity")?;
        check_crs(self.crs.as_deref())?;
        under("decal", self.decal.as_ref().map_or(Ok(()), Decal::check))?;
        under("combine", self.combine.as_ref().map_or(Ok(()), Combine::check))
    }
}
