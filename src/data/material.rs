//! The materials that a file brings with it.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::pbr::{Pbr, PbrFactors};
use super::texture::MaterialTexture;
use crate::base::color::to_linear;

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
    /// The rest of what the file says, if it was written for physically based shading.
    pub pbr: Option<Arc<Pbr>>,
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
            pbr: None,
        }
    }
}

impl Material {
    /// Its base colour's picture, and then its maps.
    pub fn textures(&self) -> impl Iterator<Item = &MaterialTexture> {
        self.texture.iter().chain(self.pbr.iter().flat_map(|pbr| &pbr.maps).map(|map| &map.texture))
    }

    /// The file's own factors, or else those that look most like the fixed-function material.
    pub fn pbr_factors(&self) -> PbrFactors {
        let is_matte = self.specular == Vec3::ZERO;
        let nearest = || PbrFactors {
            roughness: if is_matte { 1.0 } else { PbrFactors::roughness_for_exponent(self.shininess) },
            emission: to_linear(self.emission.extend(1.0)).truncate(),
            ..PbrFactors::default()
        };
        self.pbr.as_ref().map_or_else(nearest, |pbr| pbr.factors)
    }
}
