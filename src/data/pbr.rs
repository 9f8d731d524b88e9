//! What glTF's metallic-roughness model needs besides a material's base colour.

use glam::Vec3;

use super::texture::MaterialTexture;
use crate::base::choice;

choice! {
    /// What a picture other than the base colour's does to a surface. The later ones matter less.
    pub enum MapKind {
        #[default]
        Normal = "normal",
        Roughness = "roughness",
        Metallic = "metallic",
        Occlusion = "occlusion",
        Emissive = "emissive",
        Specular = "specular",
    }
}

/// One of a material's maps. As in glTF, occlusion is its red, roughness its green and metal its blue.
#[derive(Clone, Debug, PartialEq)]
pub struct MaterialMap {
    pub kind: MapKind,
    pub texture: MaterialTexture,
    pub uses_second_uvs: bool,
}

/// The numbers that the maps multiply. Colours are linear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PbrFactors {
    pub metallic: f32,
    pub roughness: f32,
    /// It may exceed 1.
    pub emission: Vec3,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    /// Multiplies the 4% that a non-metal reflects when it is seen head-on.
    pub specular_color: Vec3,
    /// Multiplies all that a non-metal reflects.
    pub specular_weight: f32,
    /// The roughness map's alpha multiplies one minus the roughness, as in the older specular-glossiness model.
    pub is_glossiness: bool,
}

impl Default for PbrFactors {
    /// A matte non-metal.
    fn default() -> Self {
        Self {
            metallic: 0.0,
            roughness: 1.0,
            emission: Vec3::ZERO,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            specular_color: Vec3::ONE,
            specular_weight: 1.0,
            is_glossiness: false,
        }
    }
}

impl PbrFactors {
    /// What a non-metal with glTF's index of refraction, 1.5, reflects head-on.
    pub const DIELECTRIC_REFLECTANCE: f32 = 0.04;
    /// For a surface of which nothing is known but that it has a highlight.
    pub const USUAL_ROUGHNESS: f32 = 0.6;

    /// Walter et al. 2007: a Phong exponent of 2/α² - 2 matches a microfacet roughness α, which is glTF's squared.
    pub fn roughness_for_exponent(exponent: f32) -> f32 {
        (2.0 / (exponent + 2.0)).powf(0.25)
    }

    /// Does without a map that the factors were meant to scale. Left as they are, they would make all of the surface
    /// metal, or make it glow.
    pub fn lose(&mut self, kind: MapKind) {
        match kind {
            MapKind::Roughness if std::mem::take(&mut self.is_glossiness) => {
                self.roughness = self.roughness.max(Self::USUAL_ROUGHNESS);
            }
            MapKind::Roughness => self.roughness = self.roughness.min(Self::USUAL_ROUGHNESS),
            MapKind::Metallic => self.metallic = 0.0,
            MapKind::Emissive => self.emission = Vec3::ZERO,
            MapKind::Specular => self.specular_color = self.specular_color.min(Vec3::ONE),
            MapKind::Normal | MapKind::Occlusion => {}
        }
    }

    /// Lets a map that the factors were not meant for show as it is.
    pub fn gain(&mut self, kind: MapKind) {
        match kind {
            MapKind::Roughness => (self.roughness, self.is_glossiness) = (1.0, false),
            MapKind::Metallic => self.metallic = 1.0,
            MapKind::Emissive => self.emission = Vec3::ONE,
            MapKind::Normal | MapKind::Occlusion | MapKind::Specular => {}
        }
    }
}

/// A material as its file describes it for physically based shading.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pbr {
    pub factors: PbrFactors,
    /// At most one of each kind.
    pub maps: Vec<MaterialMap>,
    /// The base colour is black. The fixed-function material has the emissive map as its unlit picture instead.
    pub only_glows: bool,
}

impl Pbr {
    pub fn map(&self, kind: MapKind) -> Option<&MaterialMap> {
        self.maps.iter().find(|map| map.kind == kind)
    }
}
