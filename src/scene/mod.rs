//! The document: plain settings and paths, never vertices or GL handles.
//!
//! Panels, the scene file, `--set`, undo and the examples all go through [`Scene`]. docs/scene.md is its reference.

mod appearance;
mod assign;
mod band_edits;
mod band_set;
mod camera;
mod check;
mod color;
mod contour;
mod display;
mod file;
mod history;
mod light;
mod object;
pub mod ranges;
mod tree;
mod view;

pub use appearance::{Environment, MaterialSettings, PartSettings, TextureSettings, Texturing};
pub use assign::Assignment;
pub use band_set::BandSet;
pub use camera::{Camera, Projection, Subject};
pub use check::Invalid;
pub use color::Color;
pub use contour::{Contour, DENSITY_FIELD, MIP_FIELD, Outside, RangeOver, STRETCH_FIELD};
pub use display::{
    Animation, Channel, Compare, Diagnostic, Display, Layout, Legend, Orientation, Pinned, SavedView, TextureView,
    Tiles,
};
pub use file::{EXTENSION, VERSION, resolve};
pub use history::History;
pub use light::{Light, Lighting, Shading, Space, Spot};
pub use object::{Clip, Column, Cull, Deform, Edges, Identity, Object, ObjectId, Rotation, Spin, Style, Swing};
use serde::{Deserialize, Serialize};
pub use tree::{walk, walk_mut};
pub use view::View;

/// Everything that the user can set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scene {
    pub version: i64,
    pub background: Color,
    pub antialias: bool,
    pub camera: Camera,
    pub lighting: Lighting,
    pub display: Display,
    pub legend: Legend,
    pub animation: Animation,
    pub tiles: Tiles,
    pub lights: Vec<Light>,
    pub objects: Vec<Object>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub views: Vec<SavedView>,
    #[serde(skip_serializing_if = "is_default")]
    pub compare: Compare,
    #[serde(skip_serializing_if = "is_default")]
    pub texture_view: TextureView,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            version: VERSION,
            background: Color::from_rgb8([0x24, 0x27, 0x2e]),
            antialias: true,
            camera: Camera::default(),
            lighting: Lighting::default(),
            display: Display::default(),
            legend: Legend::default(),
            animation: Animation::default(),
            tiles: Tiles::default(),
            lights: Light::default_rig(),
            objects: Vec::new(),
            views: Vec::new(),
            compare: Compare::default(),
            texture_view: TextureView::default(),
        }
    }
}

impl Scene {
    /// A copy of the present look, to compare later edits with.
    pub fn pin(&self) -> Pinned {
        let (lights, objects) = (self.lights.clone(), self.objects.clone());
        Pinned { diagnostic: self.display.diagnostic, lighting: self.lighting, lights, objects }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
