//! The figures on the way to a pixel's colour. Colours run from 0 to 1 unless they are bytes.

use glam::{DVec2, DVec3, UVec2, Vec3, Vec4};
use serde::Serialize;

use crate::analysis::Rgb8;
use crate::data::{Filter, MapKind, Wrap};
use crate::scene::{
    BaseFormat, BlendFunction, ColorMaterial, Combine, Diagnostic, Environment, Fog, Interpolation, Shading, TexGen,
};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Explanation {
    /// From the top left.
    pub pixel: UVec2,
    /// What the final frame has there. `None` while the window shows a draft.
    #[serde(skip)]
    pub drawn: Option<Rgb8>,
    /// The surfaces that show at the pixel's centre, nearest first, but with those that add or multiply before all
    /// others, since they are drawn last. Only the last can be opaque.
    pub layers: Vec<Layer>,
    /// The surfaces that would show here but for their alpha test.
    pub dropped: Vec<Dropped>,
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

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Dropped {
    pub object: String,
    #[serde(flatten)]
    pub test: AlphaTest,
}

/// A fragment is kept if its alpha is greater than the reference.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct AlphaTest {
    pub alpha: f32,
    pub reference: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PrimitiveKind {
    Triangle,
    Segment,
    Point,
}

/// One surface's fragment.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Layer {
    pub object: String,
    pub part: Option<String>,
    pub primitive: PrimitiveKind,
    /// The index of the triangle, segment or point.
    pub triangle: usize,
    pub is_front: bool,
    /// In the world.
    pub position: DVec3,
    pub object_position: DVec3,
    /// The one that lighting uses, in the world.
    pub normal: Vec3,
    /// The mesh's own.
    pub uv: Option<DVec2>,
    /// `None` on an unlit surface, and on one that is shaded physically.
    pub lighting: Option<Illumination>,
    /// Physically based shading, which comes after the texture units.
    pub pbr: Option<Physical>,
    /// The colour that the texture environment starts from.
    pub primary: Vec4,
    /// The first texture unit that is on, and those after it.
    pub texture: Option<Texturing>,
    pub later_textures: Vec<Texturing>,
    /// A diagnostic view, and the colour that it puts in place of the lit and textured one.
    pub diagnostic: Option<(Diagnostic, Vec3)>,
    pub band: Option<Banding>,
    pub flow: Option<Streak>,
    pub color_sum: Option<ColorSum>,
    pub is_on_graticule: bool,
    /// The colour after all of the above, which fog starts from.
    pub unfogged: Vec3,
    pub fog: Option<Fogging>,
    pub alpha_test: Option<AlphaTest>,
    /// Off where the fragment is opaque.
    pub blend: BlendFunction,
    /// Alpha is 1 unless it blends.
    pub color: Vec4,
    /// The weight of its colour in the pixel's, as a mean over the channels.
    pub share: f32,
}

impl Layer {
    /// Its part's name, or else its object's.
    pub fn name(&self) -> &str {
        self.part.as_ref().unwrap_or(&self.object)
    }

    /// Each texture unit that is on, in order.
    pub fn textures(&self) -> impl Iterator<Item = &Texturing> {
        self.texture.iter().chain(&self.later_textures)
    }
}

/// What the flow texture does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Streak {
    /// From -1 for the darkest to 1 for the lightest.
    pub streak: f32,
    pub result: Vec3,
}

/// A separate highlight, added after the textures.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ColorSum {
    pub secondary: Vec3,
    pub result: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Fogging {
    #[serde(flatten)]
    pub settings: Fog,
    pub distance: f32,
    /// The share of its own colour that the fragment keeps.
    pub factor: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Illumination {
    /// With vertex shading, each figure is worked out at the triangle's corners and then interpolated.
    pub shading: Shading,
    pub local_viewer: bool,
    /// The lights' specular parts are then left out of `sum`.
    pub separate_specular: bool,
    /// What the vertex colours do, if any are used.
    pub color_material: Option<ColorMaterial>,
    pub emission: Vec3,
    pub scene_ambient: Vec3,
    pub lights: Vec<LightParts>,
    /// Before the clamp.
    pub sum: Vec3,
}

/// The figures of glTF's metallic-roughness model. Colours are linear, but for `result`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Physical {
    /// The diffuse colour times any vertex colour.
    pub factor: Vec3,
    /// The texture units start from the factor. Otherwise it multiplies their picture in linear light.
    pub is_layered: bool,
    pub base_color: Vec3,
    pub maps: Vec<MapSample>,
    pub metallic: f32,
    pub roughness: f32,
    pub occlusion: f32,
    /// What a non-metal reflects head-on.
    pub reflectance: Vec3,
    pub emission: Vec3,
    /// It shows this alone.
    pub shown_map: Option<MapKind>,
    /// `None` on an unlit surface.
    pub radiance: Option<Radiance>,
    /// In sRGB.
    pub result: Vec3,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MapSample {
    pub kind: MapKind,
    #[serde(flatten)]
    pub texture: Texturing,
}

/// The light that leaves a physically based surface.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Radiance {
    pub n_dot_v: f32,
    /// The panorama's name. `None` for the studio.
    pub environment: Option<String>,
    /// These two have the ambient light and the occlusion in them.
    pub environment_diffuse: Vec3,
    pub environment_specular: Vec3,
    pub lights: Vec<LightParts>,
    /// With the emission, and before the clamp.
    pub sum: Vec3,
}

/// What one light adds. Each part already has `strength` in it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LightParts {
    pub is_on: bool,
    pub n_dot_l: f32,
    /// What attenuation and the spot cone leave of it.
    pub strength: f32,
    pub ambient: Vec3,
    pub diffuse: Vec3,
    pub specular: Vec3,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Texturing {
    /// The texture unit, from 0.
    pub unit: usize,
    pub picture: String,
    pub size: [u32; 2],
    pub has_alpha: bool,
    pub format: BaseFormat,
    /// The format is not the picture's own.
    pub is_converted: bool,
    pub tex_gen: Option<TexGen>,
    pub interpolation: Interpolation,
    /// The mesh's own, or those that were generated.
    pub uv: DVec2,
    /// After the texture matrix.
    pub placed_uv: DVec2,
    pub wrap: [Wrap; 2],
    pub wrapped_uv: DVec2,
    /// Its column, and its row from the top, at level 0. `None` on the border.
    pub texel: Option<[u32; 2]>,
    /// With the bias.
    pub lod: f32,
    pub lod_bias: f32,
    /// The filter within a level that `lod` selects.
    pub filter: Filter,
    /// More than 1 with anisotropic filtering, whose samples lie to both sides of the one in `levels`.
    pub samples: u32,
    pub levels: Vec<LevelSample>,
    /// In the base format.
    pub sample: Vec4,
    pub env: Environment,
    pub env_color: Vec3,
    /// For combine, and for an older mode on a converted picture.
    pub combiner: Option<Combining>,
    /// For a map or a decal, in place of the environment.
    pub overlay: Option<super::overlay_steps::Overlaying>,
    pub result: Vec4,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Combining {
    #[serde(flatten)]
    pub settings: Combine,
    /// Each holds the colour function's argument and the alpha function's.
    pub arguments: [Vec4; 3],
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
    /// A decal covers some of the band, whose colour is then that much nearer to white.
    pub is_under_decal: bool,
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
        let maps = self.layers.iter().flat_map(|layer| &layer.pbr).flat_map(|pbr| &pbr.maps).map(|map| &map.texture);
        let mut levels = self.layers.iter().flat_map(Layer::textures).chain(maps).flat_map(|texture| &texture.levels);
        levels.any(|level| level.surroundings.contains(&None))
    }
}

/// A colour as a framebuffer stores it.
pub fn bytes(color: Vec3) -> Rgb8 {
    color.to_array().map(|channel| (channel * 255.0).round() as u8)
}
