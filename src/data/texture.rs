//! Where a material's picture comes from, and how it is sampled.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Affine2;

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
    /// A normal map, or a bump map from whose heights one is made. Only its texels tell which.
    Bump(Box<PictureSource>),
    /// A georeferenced picture as a GIS shows it: clear where it has no data, and stretched if it holds measurements.
    Map(Box<PictureSource>),
    /// Several pictures that lie side by side in uv.
    Udim(Arc<UdimSet>),
}

/// The tiles of a UDIM set that a surface reaches.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct UdimSet {
    /// With `<UDIM>` for the number.
    pub name: PathBuf,
    /// Each with its column and its row from the bottom. There is at least one.
    pub tiles: Vec<([u32; 2], PictureSource)>,
    /// The colour where there is no tile.
    pub blank: [u8; 3],
}

impl PictureSource {
    /// The file that messages about this picture name.
    pub fn name(&self) -> &Path {
        match self {
            Self::File(name) | Self::Embedded { name, .. } => name,
            Self::Masked { color, opacity } => color.as_ref().unwrap_or(opacity).name(),
            Self::Bump(source) | Self::Map(source) => source.name(),
            Self::Udim(set) => &set.name,
        }
    }

    /// The files and embedded images that it is made from.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::File(_) | Self::Embedded { .. } => vec![self],
            Self::Masked { color, opacity } => color.iter().chain([opacity]).flat_map(|it| it.leaves()).collect(),
            Self::Bump(source) | Self::Map(source) => source.leaves(),
            Self::Udim(set) => set.tiles.iter().flat_map(|(_, tile)| tile.leaves()).collect(),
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
