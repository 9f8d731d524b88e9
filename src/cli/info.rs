//! `drape info`: the figures of one file.

use std::collections::HashSet;
use std::path::Path;

use serde::Serialize;

use crate::data::{Choice, Field, Location, Model, PictureSource, Steps, range_union};
use crate::formats::{self, ReadContext, ReadError};

#[derive(Serialize)]
pub struct SurfaceInfo {
    bounds: Option<[[f64; 3]; 2]>,
    area: f64,
    triangles: usize,
    vertices: usize,
    parts: usize,
    textures: usize,
    steps: usize,
    fields: Vec<FieldInfo>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct FieldInfo {
    name: String,
    location: &'static str,
    components: usize,
    min: Option<f64>,
    max: Option<f64>,
}

pub fn surface_info(path: &Path) -> Result<SurfaceInfo, ReadError> {
    let model = formats::read_model(path, &ReadContext::default())?;
    let bounds = model.mesh.bounds();
    let pictures = model.materials.iter().filter_map(|material| match &material.texture.as_ref()?.picture {
        PictureSource::Masked { color, .. } => color.as_deref(),
        picture => Some(picture),
    });
    Ok(SurfaceInfo {
        bounds: (!bounds.is_empty()).then(|| [bounds.min.to_array(), bounds.max.to_array()]),
        area: model.mesh.area(),
        triangles: model.mesh.triangles.len(),
        vertices: model.mesh.positions.len(),
        parts: model.parts.len(),
        textures: pictures.collect::<HashSet<_>>().len(),
        steps: model.timeline.as_ref().map_or(1, |timeline| timeline.times.len()),
        fields: model.fields.iter().map(|field| field_info(&model, field)).collect(),
        warnings: model.warnings.iter().map(|warning| warning.message.clone()).collect(),
    })
}

fn field_info(model: &Model, field: &Field) -> FieldInfo {
    // Steps held in this file count toward its range. Steps in other files are not read.
    let range = match model.timeline.as_deref().map(|timeline| &timeline.steps) {
        Some(Steps::Fields(steps)) => {
            let is_same = |other: &&Field| other.name == field.name && other.location == field.location;
            steps.iter().flatten().filter(is_same).filter_map(Field::range).reduce(range_union)
        }
        _ => field.range(),
    };
    FieldInfo {
        name: field.name.clone(),
        location: if field.location == Location::Corner { Location::Point } else { field.location }.key(),
        components: field.components,
        min: range.map(|[min, _]| min),
        max: range.map(|[_, max]| max),
    }
}
