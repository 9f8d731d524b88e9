//! The nodes of the scene graph.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{DAffine3, DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::{
    BlendFunction, ChartSettings, Contour, Extract, FlowTexture, LineStyle, MaterialSettings, PartSettings, PointStyle,
    Skin, StepChoice, TextureSettings, Threshold, is_default,
};
use crate::base::{Choice, choice};
use crate::filters::{NormalMode, Shape};
use crate::formats::TableAs;

/// Tells an object from all others in this process, wherever it moves in the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId(u64);

/// Holds an [`ObjectId`] without making it part of the document: any two compare equal, and the default is a new id.
#[derive(Clone, Copy, Debug)]
pub struct Identity(ObjectId);

impl Default for Identity {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(ObjectId(NEXT.fetch_add(1, Ordering::Relaxed)))
    }
}

impl PartialEq for Identity {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

choice! {
    /// `glCullFace`.
    pub enum Cull { #[default] None = "none", Back = "back", Front = "front" }
}

choice! {
    /// `glPolygonMode`.
    pub enum Style { #[default] Solid = "solid", Wireframe = "wireframe", WireframeOverSolid = "wireframe_over_solid" }
}

choice! {
    /// Which edges are drawn over a surface.
    pub enum Edges { #[default] None = "none", Element = "element", Feature = "feature" }
}

/// A file's model, a shape, or (with neither) a group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Object {
    #[serde(skip)]
    pub identity: Identity,
    pub name: Option<String>,
    pub visible: bool,
    pub file: Option<PathBuf>,
    /// Where to look for the file's materials and pictures when they are not beside it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub search: Vec<PathBuf>,
    /// Of a run of numbered files, whose `file` has `*` for the number: the only numbers to take. Empty: all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub numbers: Vec<String>,
    /// More height grids that adjoin `file`, and make one terrain with it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub adjoining: Vec<PathBuf>,
    /// The longitude and latitude from which a terrain that is in degrees is drawn in metres. Left out: in degrees.
    pub projection_center: Option<glam::DVec2>,
    pub table: TableAs,
    /// The coordinate system of its x and y, in place of its file's: an EPSG code, a PROJ string or WKT.
    pub crs: Option<String>,
    pub translate: DVec3,
    pub scale: DVec3,
    pub cull: Cull,
    pub style: Style,
    pub edges: Edges,
    pub normals: NormalMode,
    /// For crease normals and feature edges.
    pub crease_degrees: f64,
    pub show_normals: bool,
    /// Multiplies z in the drawing, but not in fields or areas.
    pub exaggeration: f64,
    /// Left out, it follows the clock.
    pub step: Option<StepChoice>,
    /// Left out: shown, or a ghost once there is an extract.
    pub skin: Option<Skin>,
    /// Keeps the fragments whose alpha is greater.
    pub alpha_test: Option<f64>,
    pub blend: Option<BlendFunction>,
    /// Points in the file's coordinates that are labelled with their value.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub probes: Vec<DVec3>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rulers: Vec<super::Ruler>,
    /// The ends of the line along which the value is plotted, in the file's coordinates.
    pub line_plot: Option<[DVec3; 2]>,
    #[serde(skip_serializing_if = "is_default")]
    pub chart: ChartSettings,
    pub shape: Option<Shape>,
    #[serde(skip_serializing_if = "is_default")]
    pub rotate: Rotation,
    pub spin: Option<Spin>,
    pub swing: Option<Swing>,
    #[serde(skip_serializing_if = "is_default")]
    pub material: MaterialSettings,
    #[serde(skip_serializing_if = "is_default")]
    pub texture: TextureSettings,
    /// More textures, applied in order after `texture`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub layers: Vec<TextureSettings>,
    #[serde(skip_serializing_if = "is_default")]
    pub lines: LineStyle,
    #[serde(skip_serializing_if = "is_default")]
    pub points: PointStyle,
    pub contour: Option<Contour>,
    pub threshold: Option<Threshold>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub extracts: Vec<Extract>,
    pub flow_texture: Option<FlowTexture>,
    pub deform: Option<Deform>,
    pub clip: Option<Clip>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<Column>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<PartSettings>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Object>,
}

impl Default for Object {
    fn default() -> Self {
        Self {
            identity: Identity::default(),
            name: None,
            visible: true,
            file: None,
            search: Vec::new(),
            translate: DVec3::ZERO,
            scale: DVec3::ONE,
            cull: Cull::None,
            style: Style::Solid,
            edges: Edges::None,
            normals: NormalMode::default(),
            crease_degrees: 40.0,
            show_normals: false,
            exaggeration: 1.0,
            step: None,
            numbers: Vec::new(),
            adjoining: Vec::new(),
            projection_center: None,
            table: TableAs::default(),
            crs: None,
            skin: None,
            alpha_test: None,
            blend: None,
            layers: Vec::new(),
            lines: LineStyle::default(),
            points: PointStyle::default(),
            threshold: None,
            extracts: Vec::new(),
            flow_texture: None,
            probes: Vec::new(),
            rulers: Vec::new(),
            line_plot: None,
            chart: ChartSettings::default(),
            shape: None,
            rotate: Rotation::default(),
            spin: None,
            swing: None,
            material: MaterialSettings::default(),
            texture: TextureSettings::default(),
            contour: None,
            deform: None,
            clip: None,
            columns: Vec::new(),
            parts: Vec::new(),
            children: Vec::new(),
        }
    }
}

impl Object {
    pub fn id(&self) -> ObjectId {
        self.identity.0
    }

    pub fn is_group(&self) -> bool {
        self.file.is_none() && self.shape.is_none()
    }

    /// Its name, or else its file's or its shape's.
    pub fn label(&self) -> String {
        match (&self.name, &self.file, &self.shape) {
            (Some(name), ..) => name.clone(),
            (_, Some(file), _) => file.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            (_, _, Some(shape)) => shape.kind.label(),
            _ => "Group".to_owned(),
        }
    }

    /// A point is scaled, spun, swung, rotated and translated, in that order, so a tilted planet turns on its own axis.
    pub fn parent_from_object(&self, time: f64) -> DAffine3 {
        let spin = self.spin.map_or(DQuat::IDENTITY, |spin| turn(spin.axis, spin.rate * time));
        let swing =
            self.swing.map_or(DQuat::IDENTITY, |swing| turn(swing.axis, swing.amplitude * (swing.rate * time).sin()));
        DAffine3::from_scale_rotation_translation(
            self.scale,
            turn(self.rotate.axis, self.rotate.degrees) * swing * spin,
            self.translate,
        )
    }

    /// Its own settings, which are all that its data depends on.
    pub fn without_children(&self) -> Self {
        Self { children: Vec::new(), ..self.clone() }
    }

    /// How its skin shows.
    pub fn skin(&self) -> Skin {
        self.skin.unwrap_or(if self.extracts.iter().any(Extract::is_inside) { Skin::Ghost } else { Skin::Shown })
    }

    /// Gives it a picture, which turns off contours that the user did not ask for.
    pub fn set_picture(&mut self, file: PathBuf) {
        self.free_first_unit();
        self.texture.file = Some(file);
        self.texture.enabled = None;
        self.contour.take_if(|contour| contour.automatic);
    }

    /// Changes the overrides of the part `name`, keeping an entry for it only while it has some.
    pub fn edit_part(&mut self, name: &str, edit: impl FnOnce(&mut PartSettings)) {
        let blank = PartSettings { name: name.to_owned(), ..PartSettings::default() };
        let index = self.parts.iter().position(|part| part.name == name).unwrap_or_else(|| {
            self.parts.push(blank.clone());
            self.parts.len() - 1
        });
        edit(&mut self.parts[index]);
        if self.parts[index] == blank {
            self.parts.remove(index);
        }
    }
}

fn turn(axis: DVec3, degrees: f64) -> DQuat {
    axis.try_normalize().map_or(DQuat::IDENTITY, |axis| DQuat::from_axis_angle(axis, degrees.to_radians()))
}

/// `glRotate`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rotation {
    pub axis: DVec3,
    pub degrees: f64,
}

impl Default for Rotation {
    fn default() -> Self {
        Self { axis: DVec3::Y, degrees: 0.0 }
    }
}

/// A steady turn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spin {
    pub axis: DVec3,
    /// Degrees a second.
    pub rate: f64,
}

impl Default for Spin {
    fn default() -> Self {
        Self { axis: DVec3::Y, rate: 30.0 }
    }
}

/// A turn of amplitude × sin(rate × t).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Swing {
    pub axis: DVec3,
    /// Degrees.
    pub amplitude: f64,
    /// Radians a second.
    pub rate: f64,
}

impl Default for Swing {
    fn default() -> Self {
        Self { axis: DVec3::Y, amplitude: 10.0, rate: 6.0 }
    }
}

/// The deformed shape.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Deform {
    /// A vector field on the points.
    pub field: String,
    /// Left out: a round number that makes the movement plain to see.
    pub scale: Option<f64>,
    /// Draws the undeformed outline too.
    pub outline: bool,
    /// While the step is a mode, the shape swings with the clock.
    #[serde(skip_serializing_if = "is_default")]
    pub oscillate: bool,
}

impl Deform {
    /// The seconds in which a mode shape swings there and back.
    pub const PERIOD: f64 = 1.5;

    /// The share of its full displacement that a mode shape has at `time`.
    pub fn phase(&self, time: f64) -> f64 {
        if self.oscillate { (std::f64::consts::TAU * time / Self::PERIOD).cos() } else { 1.0 }
    }
}

/// A clipping plane, in the file's coordinates. The side that `normal` points to is removed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Clip {
    /// Left out: the middle of the model.
    pub point: Option<DVec3>,
    pub normal: DVec3,
}

impl Default for Clip {
    fn default() -> Self {
        Self { point: None, normal: DVec3::X }
    }
}

/// A table whose rows become a field on the mesh.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Column {
    pub file: PathBuf,
    /// Left out: every column of numbers.
    pub column: Option<String>,
}
