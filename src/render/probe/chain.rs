//! The figures on the way to a pixel's colour. Colours run from 0 to 1 unless they are bytes.

use glam::{DVec2, DVec3, UVec2, Vec3, Vec4};
use serde::Serialize;

use crate::analysis::Rgb8;
use crate::data::{Filter, Wrap};
use crate::scene::{Diagnostic, Environment, Shading};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Explanation {
    /// From the top left.
    pub pixel: UVec2,
    /// What the final frame has there. `None` while the window shows a draft.
    #[serde(skip)]
    pub drawn: Option<Rgb8>,
    /// The surfaces that show at the pixel's centre, nearest first. Only the last can be opaque.
    pub layers: Vec<Layer>,
    pub background: Vec3,
    /// The layers blended over the background.
    pub blended: Vec3,
    /// The same at the middle of each quarter of the pixel, row by row, where the frame averages those and they differ.
    pub samples: Option<[Vec3; 4]>,
    /// The mean of `samples`, or else `blended`.
    pub result: Vec3,
    /// Why the drawn pixel is not `result`, if it is not.
    pub difference: Option<String>,
}

/// One surface's fragment.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Layer {
    pub object: String,
    pub part: Option<String>,
    pub triangle: usize,
    pub is_front: bool,
    /// In the world.
    pub position: DVec3,
    pub object_position: DVec3,
    /// The one that lighting uses, in the world.
    pub normal: Vec3,
    /// The mesh's own.
    pub uv: Option<DVec2>,
    /// `None` on an unlit surface.
    pub lighting: Option<Illumination>,
    /// The colour that the texture environment starts from.
    pub primary: Vec4,
    pub texture: Option<Texturing>,
    /// A diagnostic view, and the colour that it puts in place of the lit and textured one.
    pub diagnostic: Option<(Diagnostic, Vec3)>,
    pub band: Option<Banding>,
    pub is_on_graticule: bool,
    /// Alpha is 1 unless it blends.
    pub color: Vec4,
    /// How much of the pixel's colour is this layer's.
    pub share: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Illumination {
    /// With vertex shading, each figure is worked out at the triangle's corners and then interpolated.
    pub shading: Shading,
    pub emission: Vec3,
    pub scene_ambient: Vec3,
    pub lights: Vec<LightParts>,
    /// Before the clamp.
    pub sum: Vec3,
}

/// What one light adds. Each part already has `strength` in it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LightParts {
    pub n_dot_l: f32,
    /// What attenuation and the spot cone leave of it.
    pub strength: f32,
    pub ambient: Vec3,
    pub diffuse: Vec3,
    pub specular: Vec3,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Texturing {
    pub picture: String,
    pub size: [u32; 2],
    pub has_alpha: bool,
    /// After the texture matrix.
    pub placed_uv: DVec2,
    pub wrap: [Wrap; 2],
    pub wrapped_uv: DVec2,
    /// Its column, and its row from the top, at level 0. `None` on the border.
    pub texel: Option<[u32; 2]>,
    pub lod: f32,
    /// The filter within a level that `lod` selects.
    pub filter: Filter,
    /// More than 1 with anisotropic filtering, whose samples lie to both sides of the one in `levels`.
    pub samples: u32,
    pub levels: Vec<LevelSample>,
    pub sample: Vec4,
    pub env: Environment,
    pub env_color: Vec3,
    pub result: Vec4,
}

/// What one mip level gives to a sample.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LevelSample {
    pub level: u32,
    pub size: [u32; 2],
    pub weight: f32,
    pub taps: Vec<Tap>,
    /// The 4×4 texels about the sample, row by row. `None` for one that has not been read yet.
    #[serde(skip)]
    pub surroundings: [Option<[u8; 4]>; 16],
    /// Where the sample lies among them, in texels.
    #[serde(skip)]
    pub point: DVec2,
}

/// A texel that was sampled.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tap {
    /// `None` for the border colour.
    pub texel: Option<[u32; 2]>,
    pub color: Option<[u8; 4]>,
    /// Its share of the whole sample.
    pub weight: f32,
    /// Into [`LevelSample::surroundings`].
    #[serde(skip)]
    pub place: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Banding {
    pub field: String,
    pub unit: Option<String>,
    /// `None` where it is missing.
    pub value: Option<f64>,
    #[serde(flatten)]
    pub class: BandClass,
    pub color: Vec3,
    /// The colour is partly a neighbouring band's.
    pub is_mixed: bool,
    /// An isoline's share of the result.
    pub isoline: f32,
    pub result: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "class", rename_all = "snake_case")]
pub enum BandClass {
    Below { to: f64 },
    Band { index: usize, count: usize, from: f64, to: f64 },
    Above { from: f64 },
    Missing,
}

impl Explanation {
    /// The drawn pixel, or what it will be unless something else is mixed in.
    pub fn color(&self) -> Rgb8 {
        self.drawn.unwrap_or(bytes(self.result))
    }

    /// Whether some texels of a large picture have yet to be read.
    pub fn lacks_texels(&self) -> bool {
        let mut levels = self.layers.iter().flat_map(|layer| &layer.texture).flat_map(|texture| &texture.levels);
        levels.any(|level| level.surroundings.contains(&None))
    }
}

/// A colour as a framebuffer stores it.
pub fn bytes(color: Vec3) -> Rgb8 {
    color.to_array().map(|channel| (channel * 255.0).round() as u8)
}
