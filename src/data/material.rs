//! The materials and samplers that a file brings with it.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{Affine2, Vec3, Vec4};

use crate::base::choice;

choice! {
    /// `GL_TEXTURE_MAG_FILTER`.
    pub enum Filter { Nearest = "nearest", #[default] Linear = "linear" }
}

choice! {
    /// `GL_TEXTURE_MIN_FILTER`.
    pub enum MinFilter {
        Nearest = "nearest",
        Linear = "linear",
        NearestMipmapNearest = "nearest_mipmap_nearest",
        LinearMipmapNearest = "linear_mipmap_nearest",
        NearestMipmapLinear = "nearest_mipmap_linear",
        #[default]
        LinearMipmapLinear = "linear_mipmap_linear",
    }
}

impl MinFilter {
    /// How texels within one level are filtered.
    pub fn within_level(self) -> Filter {
        match self {
            Self::Nearest | Self::NearestMipmapNearest | Self::NearestMipmapLinear => Filter::Nearest,
            Self::Linear | Self::LinearMipmapNearest | Self::LinearMipmapLinear => Filter::Linear,
        }
    }

    /// How levels are chosen, or `None` without mipmaps.
    pub fn between_levels(self) -> Option<Filter> {
        match self {
            Self::Nearest | Self::Linear => None,
            Self::NearestMipmapNearest | Self::LinearMipmapNearest => Some(Filter::Nearest),
            Self::NearestMipmapLinear | Self::LinearMipmapLinear => Some(Filter::Linear),
        }
    }
}

choice! {
    /// `GL_TEXTURE_WRAP_S` and `GL_TEXTURE_WRAP_T`.
    pub enum Wrap {
        #[default]
        Repeat = "repeat",
        MirroredRepeat = "mirrored_repeat",
        ClampToEdge = "clamp_to_edge",
        ClampToBorder = "clamp_to_border",
    }
}

impl Wrap {
    /// The texel that `index` stands for in a row of `size`, or `None` for the border colour.
    pub fn texel(self, index: i64, size: u32) -> Option<u32> {
        let size = i64::from(size);
        let wrapped = match self {
            Self::Repeat => index.rem_euclid(size),
            Self::MirroredRepeat => index.rem_euclid(2 * size).min((-1 - index).rem_euclid(2 * size)),
            Self::ClampToEdge => index.clamp(0, size - 1),
            Self::ClampToBorder => index,
        };
        (0..size).contains(&wrapped).then_some(wrapped as u32)
    }
}

/// How a picture is filtered and wrapped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub mag_filter: Filter,
    pub min_filter: MinFilter,
    pub wrap: [Wrap; 2],
}

/// Where a picture's bytes are. Equal sources are decoded once.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PictureSource {
    File(PathBuf),
    /// An image file held inside a model. `name` is for messages.
    Embedded {
        name: PathBuf,
        bytes: EmbeddedBytes,
    },
    /// A picture (white where there is none) whose alpha comes from another, as with an MTL's `map_d`.
    Masked {
        color: Option<Box<PictureSource>>,
        opacity: Box<PictureSource>,
    },
}

impl PictureSource {
    /// The file that messages about this picture name.
    pub fn name(&self) -> &std::path::Path {
        match self {
            Self::File(name) | Self::Embedded { name, .. } => name,
            Self::Masked { color, opacity } => color.as_ref().unwrap_or(opacity).name(),
        }
    }
}

/// Bytes that compare by identity, since sources are looked up every frame.
#[derive(Clone, Debug)]
pub struct EmbeddedBytes(pub Arc<Vec<u8>>);

impl PartialEq for EmbeddedBytes {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for EmbeddedBytes {}

impl std::hash::Hash for EmbeddedBytes {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

/// A material's picture.
#[derive(Clone, Debug, PartialEq)]
pub struct MaterialTexture {
    pub picture: PictureSource,
    pub sampler: Sampler,
    /// Applied to the mesh's uv, in Drape's convention that v = 0 is the bottom row.
    pub uv_transform: Affine2,
}

/// What alpha below 1 does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AlphaMode {
    #[default]
    Blend,
    Opaque,
    /// Fragments with alpha below the cutoff are dropped, and the rest are opaque.
    Mask {
        cutoff: f32,
    },
}

/// A fixed-function material. The default is OpenGL's.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub name: String,
    pub ambient: Vec3,
    pub diffuse: Vec4,
    pub specular: Vec3,
    pub emission: Vec3,
    /// From 0 to 128.
    pub shininess: f32,
    pub unlit: bool,
    /// Its back faces are not drawn, unless the object's own culling says otherwise.
    pub single_sided: bool,
    pub alpha_mode: AlphaMode,
    pub texture: Option<MaterialTexture>,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            ambient: Vec3::splat(0.2),
            diffuse: Vec3::splat(0.8).extend(1.0),
            specular: Vec3::ZERO,
            emission: Vec3::ZERO,
            shininess: 0.0,
            unlit: false,
            single_sided: false,
            alpha_mode: AlphaMode::Blend,
            texture: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrap_modes_follow_the_opengl_table() {
        let row = |wrap: Wrap| {
            (-4..7).map(|i| wrap.texel(i, 3).map_or('.', |t| (b'0' + t as u8) as char)).collect::<String>()
        };
        assert_eq!(row(Wrap::Repeat), "20120120120");
        assert_eq!(row(Wrap::MirroredRepeat), "22100122100");
        assert_eq!(row(Wrap::ClampToEdge), "00000122222");
        assert_eq!(row(Wrap::ClampToBorder), "....012....");
    }
}
