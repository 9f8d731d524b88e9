//! Lights and the lighting model.

use std::path::PathBuf;

use glam::{DVec3, DVec4};
use serde::{Deserialize, Serialize};

use super::check::{Checked, require, within};
use super::{Color, is_default, ranges};
use crate::base::choice;

choice! {
    /// Where the lighting equation is worked out.
    pub enum Shading {
        /// At each vertex, with the colours interpolated: `GL_SMOOTH`.
        Vertex = "vertex",
        #[default]
        Pixel = "pixel",
        /// At each pixel, with its triangle's normal.
        Flat = "flat",
        /// At each triangle's last vertex, whose colour fills the triangle: `GL_FLAT`.
        LastVertex = "last_vertex",
    }
}

impl Shading {
    /// Whether a facet's normal must be in the mesh, since no fragment works it out.
    pub fn is_at_vertices(self) -> bool {
        matches!(self, Self::Vertex | Self::LastVertex)
    }
}

choice! {
    /// What a light is fixed to.
    pub enum Space { #[default] Eye = "eye", World = "world" }
}

/// The light from all around, which only physically based materials get.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EnvironmentLight {
    /// A panorama in latitude and longitude, which is fixed to the world. Left out: a studio, fixed to the viewer.
    pub file: Option<PathBuf>,
    /// Multiplies its radiance.
    pub intensity: f64,
    /// Degrees counter-clockwise about the vertical, as seen from above.
    pub rotation: f64,
    /// Whether the scene's lights add to it. Left out: only to the studio, since a panorama has a sun of its own.
    pub with_lights: Option<bool>,
}

impl Default for EnvironmentLight {
    fn default() -> Self {
        Self { file: None, intensity: 1.0, rotation: 0.0, with_lights: None }
    }
}

/// `glLightModel`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lighting {
    pub enabled: bool,
    pub shading: Shading,
    pub ambient: Color,
    pub two_sided: bool,
    /// Highlights use the true direction to the eye, and not (0, 0, 1).
    pub local_viewer: bool,
    /// The highlight is added after the textures.
    pub separate_specular: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub environment: EnvironmentLight,
}

impl Default for Lighting {
    fn default() -> Self {
        Self {
            enabled: true,
            shading: Shading::Pixel,
            ambient: Color::grey(0.2),
            two_sided: true,
            local_viewer: false,
            separate_specular: false,
            environment: EnvironmentLight::default(),
        }
    }
}

/// `glLight`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Light {
    pub enabled: bool,
    /// w = 0 makes it a direction toward the light.
    pub position: DVec4,
    pub space: Space,
    /// Multiplies diffuse and specular.
    pub intensity: f64,
    pub diffuse: Color,
    pub specular: Color,
    pub ambient: Color,
    /// Constant, linear and quadratic.
    pub attenuation: DVec3,
    pub spot: Option<Spot>,
}

impl Default for Light {
    fn default() -> Self {
        Self {
            enabled: true,
            position: DVec4::Z,
            space: Space::Eye,
            intensity: 1.0,
            diffuse: Color::WHITE,
            specular: Color::WHITE,
            ambient: Color::BLACK,
            attenuation: DVec3::X,
            spot: None,
        }
    }
}

impl Light {
    /// A key light from the upper left and a fill from the right, so that nothing that faces the viewer is black.
    pub fn default_rig() -> Vec<Self> {
        let key = Self { position: DVec4::new(-0.4, 0.55, 1.0, 0.0), intensity: 0.85, ..Self::default() };
        let fill = Self { position: DVec4::new(0.8, -0.3, 0.7, 0.0), intensity: 0.4, specular: Color::BLACK, ..key };
        vec![key, fill]
    }

    /// It as a pane holds it. One that is switched off is black, so it keeps its number and adds nothing.
    pub fn as_drawn(self) -> Self {
        let dark = Self { diffuse: Color::BLACK, specular: Color::BLACK, ambient: Color::BLACK, ..self };
        if self.enabled { self } else { dark }
    }

    pub fn is_directional(&self) -> bool {
        self.position.w == 0.0
    }
}

/// A light's cone. The defaults are OpenGL's, whose cutoff of 180 means no cone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spot {
    pub direction: DVec3,
    /// Half the cone's angle, in degrees.
    pub cutoff: f64,
    pub exponent: f64,
}

impl Spot {
    pub const NO_CONE: f64 = 180.0;
}

impl Default for Spot {
    fn default() -> Self {
        Self { direction: DVec3::NEG_Z, cutoff: Self::NO_CONE, exponent: 0.0 }
    }
}

pub(super) fn check_light(light: &Light) -> Checked {
    require(light.attenuation.min_element() >= 0.0, "attenuation", "must not be negative")?;
    let spot = light.spot.unwrap_or_default();
    within(Some(spot.cutoff).filter(|&cutoff| cutoff != Spot::NO_CONE), ranges::SPOT_CUTOFF, "spot.cutoff")?;
    within(spot.exponent, ranges::EXPONENT, "spot.exponent")
}
