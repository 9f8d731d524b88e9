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
mod compare;
mod contour;
mod display;
mod extract;
mod figure;
mod file;
mod fog;
mod history;
mod isolines;
mod levels;
mod light;
mod look_transfer;
mod migration;
mod notes;
mod object;
mod panes;
mod panorama;
pub mod ranges;
mod reference;
mod result;
mod ruler;
mod saved_view;
mod tree;
mod turning;
mod view;

pub use appearance::*;
pub use assign::Assignment;
pub use band_set::BandSet;
pub use camera::{Camera, Projection, Subject};
pub use check::Invalid;
pub use color::Color;
pub use compare::*;
pub use contour::{Contour, DENSITY_FIELD, MIP_FIELD, Outside, RangeOver, STRETCH_FIELD};
pub use display::{Animation, Channel, Diagnostic, Display, TextureView, Tiles};
pub use extract::*;
pub use figure::*;
pub use file::{EXTENSION, IN_MEMORY, VERSION, resolve};
pub use fog::*;
pub use history::History;
pub use isolines::IndexLines;
pub use light::*;
pub use notes::{Axes, Note, ScaleBar};
pub use object::{Clip, Column, Cull, Deform, Edges, Identity, Object, ObjectId, Rotation, Spin, Style, Swing};
pub use panes::PaneSettings;
pub use reference::ObjectRef;
pub use result::*;
pub use ruler::Ruler;
pub use saved_view::*;
use serde::{Deserialize, Serialize};
pub use tree::{walk, walk_mut, world_from_object};
pub use view::View;

// The types of settings that the filters, the analysis and the readers declare.
pub use crate::analysis::{Bands, ColorMap, Component, Measure, Spacing};
pub use crate::base::{Choice, NumberFormat};
pub use crate::filters::{NormalMode, Shape, ShapeKind};
pub use crate::formats::TableAs;

/// Everything that the user can set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scene {
    pub version: i64,
    pub title: Option<String>,
    pub caption: Option<String>,
    pub font: Option<String>,
    pub pane_columns: Option<u32>,
    pub background: Color,
    pub antialias: bool,
    pub camera: Camera,
    pub lighting: Lighting,
    pub fog: Option<Fog>,
    pub display: Display,
    pub legend: Legend,
    pub scale_bar: Option<ScaleBar>,
    pub axes: Option<Axes>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub panes: Vec<PaneSettings>,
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
            title: None,
            caption: None,
            font: None,
            pane_columns: None,
            background: Color::from_rgb8([0x24, 0x27, 0x2e]),
            antialias: true,
            camera: Camera::default(),
            lighting: Lighting::default(),
            fog: None,
            display: Display::default(),
            legend: Legend::default(),
            scale_bar: None,
            axes: None,
            notes: Vec::new(),
            panes: Vec::new(),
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
    /// Hands the results that rest on their last step to the clock, because it is about to be moved.
    pub fn follow_clock(&mut self) {
        walk_mut(&mut self.objects, &mut |object| _ = object.step.take_if(|step| *step == StepChoice::Last));
    }

    /// Readies the scene for playing its steps: they follow the clock, and a colour means one value in all of them
    /// unless the scene says otherwise.
    pub fn play_steps(&mut self) {
        self.follow_clock();
        walk_mut(&mut self.objects, &mut |object| {
            if let Some(contour) = object.contour.as_mut().filter(|_| object.step.is_none()) {
                contour.range_over.get_or_insert(RangeOver::AllSteps);
            }
        });
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
