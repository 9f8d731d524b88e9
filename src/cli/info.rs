//! `drape info`: the figures of one file.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use glam::Affine2;
use serde::Serialize;

use super::Failure;
use super::load::Loaded;
use super::output::print;
use crate::analysis::{PictureSize, UvReport};
use crate::base::{Choice, Progress, Result};
use crate::data::{Bounds, Field, Location, Model, PictureSource, Warning, range_union};
use crate::formats::{ReadContext, Source};
use crate::image_cache::Purpose;
use crate::workspace::{Item, ResolvedMaterial};
use crate::{analysis, formats, image_cache, scene};

#[derive(clap::Args)]
pub struct Arguments {
    /// A mesh, result, grid, image or scene file
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct ImageInfo {
    width: u32,
    height: u32,
    channels: usize,
    mean_rgba: [f64; 4],
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct SceneInfo {
    bounds: Option<[[f64; 3]; 2]>,
    triangles: usize,
    objects: Vec<ObjectInfo>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct ObjectInfo {
    name: String,
    #[serde(flatten)]
    surface: SurfaceInfo,
}

#[derive(Serialize)]
struct SurfaceInfo {
    bounds: Option<[[f64; 3]; 2]>,
    area: f64,
    triangles: usize,
    vertices: usize,
    parts: usize,
    textures: usize,
    steps: usize,
    fields: Vec<FieldInfo>,
    #[serde(skip_serializing_if = "Option::is_none")]
    uv: Option<UvReport>,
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

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let path = crate::workspace::locate(&arguments.file)?;
    if formats::extension(&path) == scene::EXTENSION {
        print(&scene_info(path)?, arguments.json)
    } else if formats::is_picture(&path) {
        print(&image_info(&arguments.file)?, arguments.json)
    } else {
        let mut context = ReadContext::default();
        context.step = Some(0);
        let model = formats::read_model(&arguments.file, &context)?;
        print(&surface_info(&model, &sizes_in_file(&model)), arguments.json)
    }
}

fn image_info(path: &Path) -> Result<ImageInfo> {
    let summary = formats::images::summarize(&Source::open(path)?).map_err(|fault| fault.in_file(path))?;
    let (width, height, channels, mean_rgba) =
        (summary.width, summary.height, summary.channels.count(), summary.mean_rgba);
    Ok(ImageInfo { width, height, channels, mean_rgba, warnings: messages(&summary.warnings) })
}

fn scene_info(path: PathBuf) -> Result<SceneInfo, Failure> {
    let stage = Loaded::from(&[path], &[], None, Purpose::OneShot)?.stage;
    let items = &stage.main_pane().items;
    let object = |item: &Item| ObjectInfo {
        name: item.label.clone(),
        surface: surface_info(&item.content.source.model, &sizes_in_scene(item)),
    };
    Ok(SceneInfo {
        bounds: corners(items.iter().map(Item::bounds).fold(Bounds::EMPTY, Bounds::union)),
        triangles: items.iter().map(|item| item.content.source.model.mesh.triangles.len()).sum(),
        objects: items.iter().map(object).collect(),
        warnings: stage.problems.iter().map(|(_, problem)| problem.message.clone()).collect(),
    })
}

fn corners(bounds: Bounds) -> Option<[[f64; 3]; 2]> {
    (!bounds.is_empty()).then(|| [bounds.min.to_array(), bounds.max.to_array()])
}

fn messages(warnings: &[Warning]) -> Vec<String> {
    warnings.iter().map(|warning| warning.message.clone()).collect()
}

/// The texels along one unit of u and of v.
fn scaled(size: [u32; 2], picture_from_uv: Affine2) -> [f64; 2] {
    let texels_from_uv = glam::DMat2::from_diagonal(size.map(f64::from).into()) * picture_from_uv.matrix2.as_dmat2();
    [0, 1].map(|axis| texels_from_uv.col(axis).length())
}

/// For each part. A picture that cannot be read counts as none.
fn sizes_in_file(model: &Model) -> Vec<PictureSize> {
    let mut known = HashMap::new();
    let textures = model.parts.iter().map(|part| model.materials[part.material?].texture.as_ref());
    textures
        .map(|texture| {
            let source = &texture?.picture;
            let size = *known.entry(source).or_insert_with(|| image_cache::size_of(source).ok());
            Some(scaled(size?, texture?.uv_transform))
        })
        .collect()
}

fn sizes_in_scene(item: &Item) -> Vec<PictureSize> {
    let size = |resolved: &ResolvedMaterial| {
        Some(scaled(resolved.base.picture.as_ref()?.size(), resolved.base.texturing.picture_from_uv()))
    };
    item.main.table.slot_of_part.iter().map(|&slot| item.main.materials[slot].as_ref().and_then(size)).collect()
}

fn surface_info(model: &Model, sizes: &[PictureSize]) -> SurfaceInfo {
    let pictures = model.materials.iter().filter_map(|material| match &material.texture.as_ref()?.picture {
        PictureSource::Masked { color, .. } => color.as_deref(),
        picture => Some(picture),
    });
    SurfaceInfo {
        bounds: corners(model.mesh.bounds()),
        area: model.mesh.area(),
        triangles: model.mesh.triangles.len(),
        vertices: model.mesh.positions.len(),
        parts: model.parts.len(),
        textures: pictures.collect::<HashSet<_>>().len(),
        steps: model.step_count(),
        fields: model.fields.iter().map(|field| field_info(model, field)).collect(),
        uv: analysis::uv_report(model, sizes),
        warnings: messages(&model.warnings),
    }
}

fn field_info(model: &Model, field: &Field) -> FieldInfo {
    // Steps held in this file count toward its range. Steps in other files are not read.
    let in_this_file =
        |step: &usize| model.timeline.as_ref().is_some_and(|timeline| timeline.steps[*step].files.is_empty());
    let progress = Progress::default();
    let range_at = |step| {
        let fields = model.at_step(step, &progress).ok()?.fields;
        fields
            .iter()
            .find(|other| other.name == field.name && other.location == field.location)?
            .read(&progress)
            .ok()?
            .range()
    };
    let range =
        (0..model.step_count()).filter(in_this_file).chain([model.step]).filter_map(range_at).reduce(range_union);
    FieldInfo {
        name: field.name.clone(),
        location: if field.location == Location::Corner { Location::Point } else { field.location }.key(),
        components: field.components,
        min: range.map(|[min, _]| min),
        max: range.map(|[_, max]| max),
    }
}
