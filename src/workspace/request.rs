//! The settings of an object that decide its data, apart from those that only change its look.

use std::path::PathBuf;

use glam::DMat3;

use super::{Cast, UvField, diagnostic};
use crate::filters::{NormalMode, Shape, UvProjection};
use crate::scene::{
    Clip, Column, Contour, Deform, Diagnostic, Edges, Object, PartSettings, RangeOver, Shading, TextureSettings,
};

/// An object's [`super::Content`] is rebuilt when this changes, and only then.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Request {
    pub source: SourceRequest,
    /// Only the settings that choose a picture or change the plotted values.
    pub texture: TextureSettings,
    /// Only the names, and the same settings as `texture`.
    pub parts: Vec<PartSettings>,
    pub force_tiles: bool,
    pub projection: Option<UvProjection>,
    pub normals: NormalMode,
    pub crease_degrees: f64,
    pub lit_at_vertices: bool,
    pub exaggeration: f64,
    pub deform: Option<Deform>,
    pub clip: Option<Clip>,
    /// Only the settings that choose the values.
    pub contour: Option<Contour>,
    pub edges: Edges,
    pub show_normals: bool,
    pub show_seams: bool,
    /// Parts without uv get some even if they have no picture.
    pub uvs_needed: bool,
    /// How the object is stretched in the world, if the plotted values depend on that.
    pub shape: DMat3,
    /// Goes up when a file changes on disk.
    pub generation: u64,
}

/// What decides the model before it is reshaped.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct SourceRequest {
    pub file: Option<PathBuf>,
    pub search: Vec<PathBuf>,
    pub shape: Option<Shape>,
    pub step: usize,
    pub columns: Vec<Column>,
}

impl Request {
    pub fn new(
        object: &Object,
        world_from_object: DMat3,
        cast: &Cast<'_>,
        step: usize,
        force_tiles: bool,
        generation: u64,
    ) -> Self {
        let contour = diagnostic::contour_in(cast.diagnostic, object);
        let counts_texels =
            matches!(contour.as_ref().and_then(UvField::named_by), Some(UvField::Density | UvField::Stretch));
        let picture_only = |texture: &TextureSettings| TextureSettings {
            enabled: texture.enabled,
            file: texture.file.clone(),
            resample: texture.resample,
            scale: texture.scale.filter(|_| counts_texels),
            rotation: texture.rotation.filter(|_| counts_texels),
            flip: texture.flip.filter(|_| counts_texels),
            ..TextureSettings::default()
        };
        let part = |part: &PartSettings| PartSettings {
            name: part.name.clone(),
            texture: picture_only(&part.texture),
            ..PartSettings::default()
        };
        let values_only = |contour: &Contour| Contour {
            field: contour.field.clone(),
            formula: contour.formula.clone(),
            location: contour.location,
            component: contour.component.clone(),
            average: contour.average,
            range_over: if contour.range.is_none() && contour.edges.is_none() {
                contour.range_over
            } else {
                RangeOver::Step
            },
            ..Contour::default()
        };
        Self {
            source: SourceRequest {
                file: object.file.clone(),
                search: object.search.clone(),
                shape: object.shape.clone(),
                step,
                columns: object.columns.clone(),
            },
            texture: picture_only(&object.texture),
            parts: object.parts.iter().map(part).collect(),
            force_tiles,
            projection: object.texture.projection,
            normals: object.normals,
            crease_degrees: object.crease_degrees,
            lit_at_vertices: cast.lighting.shading == Shading::Vertex,
            exaggeration: object.exaggeration,
            deform: object.deform.clone(),
            clip: object.clip,
            contour: contour.as_ref().map(values_only),
            edges: object.edges,
            show_normals: object.show_normals,
            show_seams: cast.diagnostic == Diagnostic::Seams,
            uvs_needed: cast.diagnostic == Diagnostic::Checker,
            shape: if counts_texels { diagnostic::shape_of(world_from_object) } else { DMat3::IDENTITY },
            generation,
        }
    }
}
