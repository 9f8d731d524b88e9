//! `glMaterial`, `glColorMaterial` and `glBlendFunc`.

use glam::Vec4;
use serde::{Deserialize, Serialize};

use super::MaterialMaps;
use crate::base::choice;
use crate::base::color::to_linear;
use crate::data::{AlphaMode, MapKind, Material, PbrFactors};
use crate::scene::{Color, is_default};

choice! {
    /// How a material answers light.
    pub enum MaterialModel {
        /// OpenGL's lighting equation.
        #[default]
        Classic = "classic",
        /// glTF's metallic-roughness model.
        Pbr = "pbr",
    }
}

/// `glMaterial`, and what physically based shading adds to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MaterialSettings {
    pub model: Option<MaterialModel>,
    pub ambient: Option<Color>,
    pub diffuse: Option<Color>,
    pub specular: Option<Color>,
    pub emission: Option<Color>,
    pub shininess: Option<f64>,
    /// Shows the diffuse colour whatever the lights do.
    pub unlit: Option<bool>,
    pub color_material: Option<ColorMaterial>,
    pub metallic: Option<f64>,
    pub roughness: Option<f64>,
    pub normal_scale: Option<f64>,
    pub occlusion_strength: Option<f64>,
    /// Shows what one map says, unlit, in place of the shaded surface.
    pub show_map: Option<MapKind>,
    #[serde(skip_serializing_if = "is_default")]
    pub maps: MaterialMaps,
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

    pub fn apply_to_factors(&self, factors: &mut PbrFactors) {
        let set = |factor: &mut f32, setting: Option<f64>| *factor = setting.map_or(*factor, |value| value as f32);
        set(&mut factors.metallic, self.metallic);
        set(&mut factors.roughness, self.roughness);
        set(&mut factors.normal_scale, self.normal_scale);
        set(&mut factors.occlusion_strength, self.occlusion_strength);
        factors.emission = self.emission.map_or(factors.emission, |color| to_linear(color.rgba()).truncate());
    }
}

choice! {
    /// What a vertex's colour does to the material. All but the first two are the modes of `glColorMaterial`.
    pub enum ColorMaterial {
        /// It multiplies the ambient and diffuse colours, as in glTF.
        #[default]
        Multiply = "multiply",
        /// Lighting ignores it, as with `GL_COLOR_MATERIAL` disabled.
        Off = "off",
        AmbientAndDiffuse = "ambient_and_diffuse",
        Ambient = "ambient",
        Diffuse = "diffuse",
        Specular = "specular",
        Emission = "emission",
    }
}

impl ColorMaterial {
    /// Makes `material` the one that lights a vertex of `color`.
    pub fn apply(self, color: Vec4, material: &mut Material) {
        let rgb = color.truncate();
        match self {
            Self::Multiply => (material.ambient, material.diffuse) = (material.ambient * rgb, material.diffuse * color),
            Self::Off => {}
            Self::AmbientAndDiffuse => (material.ambient, material.diffuse) = (rgb, color),
            Self::Ambient => material.ambient = rgb,
            Self::Diffuse => material.diffuse = color,
            Self::Specular => material.specular = rgb,
            Self::Emission => material.emission = rgb,
        }
    }
}

choice! {
    /// The common arguments of `glBlendFunc`.
    pub enum BlendFunction {
        #[default]
        Alpha = "alpha",
        Premultiplied = "premultiplied",
        Additive = "additive",
        Add = "add",
        Multiply = "multiply",
        Screen = "screen",
        /// `GL_BLEND` is disabled.
        Off = "off",
    }
}

choice! {
    /// What `glBlendFunc` multiplies the source or the destination by.
    pub enum BlendFactor {
        Zero = "zero",
        #[default]
        One = "one",
        SrcAlpha = "src_alpha",
        OneMinusSrcAlpha = "one_minus_src_alpha",
        SrcColor = "src_color",
        OneMinusSrcColor = "one_minus_src_color",
    }
}

impl BlendFunction {
    /// The source's factor and the destination's. Neither depends on the destination.
    pub fn factors(self) -> [BlendFactor; 2] {
        use BlendFactor::*;
        match self {
            Self::Alpha => [SrcAlpha, OneMinusSrcAlpha],
            Self::Premultiplied => [One, OneMinusSrcAlpha],
            Self::Additive => [SrcAlpha, One],
            Self::Add => [One, One],
            Self::Multiply => [Zero, SrcColor],
            Self::Screen => [One, OneMinusSrcColor],
            Self::Off => [One, Zero],
        }
    }

    /// Whether what lies behind shows through even where alpha is 1.
    pub fn is_always_translucent(self) -> bool {
        !matches!(self, Self::Alpha | Self::Premultiplied | Self::Off)
    }
}
