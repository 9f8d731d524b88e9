//! `drape info`: the figures of one file.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use glam::Affine2;
use rayon::prelude::*;
use serde::Serialize;

use super::Failure;
use super::load::Loaded;
use super::output::print;
use crate::analysis::volume::Size;
use crate::analysis::{PictureSize, UvReport};
use crate::base::{Choice, Progress, Result};
use crate::data::{Bounds, Field, Geometry, Location, Model, ModelKind, PictureSource, Warning, range_union};
use crate::filters::terrain;
use crate::formats::images::ImageFile;
use crate::formats::{ReadContext, Source};
use crate::image_cache::Purpose;
use crate::scene::StepChoice;
use crate::workspace::{Item, ResolvedMaterial, Workspace};
use crate::{analysis, formats, image_cache, scene};

/// A larger picture is judged by its header alone, since decoding it would take seconds.
const MOST_TEXELS_CHECKED: u64 = 1 << 22;

#[derive(clap::Args)]
pub struct Arguments {
    /// A mesh, result, grid, image or scene file, or a result's folder
    file: PathBuf,
    /// The step to describe, counted from 0
    #[arg(long, value_name = "N|last", value_parser = parse_step)]
    step: Option<StepChoice>,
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
    volume: f64,
    triangles: usize,
    vertices: usize,
    segments: usize,
    points: usize,
    parts: usize,
    part_names: Vec<String>,
    textures: usize,
    steps: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<StepInfo>,
    fields: Vec<FieldInfo>,
    #[serde(skip_serializing_if = "Option::is_none")]
    uv: Option<UvReport>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct StepInfo {
    number: usize,
    time: f64,
    caption: String,
}

#[derive(Serialize)]
struct FieldInfo {
    name: String,
    location: &'static str,
    components: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    component_names: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unit: Option<String>,
    min: Option<f64>,
    max: Option<f64>,
}

fn parse_step(text: &str) -> Result<StepChoice> {
    match text.parse() {
        Ok(number) => Ok(StepChoice::Number(number)),
        Err(_) if text.eq_ignore_ascii_case("last") => Ok(StepChoice::Last),
        Err(_) => Err("expected a step's number, counted from 0, or `last`".into()),
    }
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let Arguments { file, step, json } = arguments;
    let path = crate::workspace::locate(file)?;
    if formats::extension(&path) == scene::EXTENSION {
        print(&scene_info(path, *step)?, *json)
    } else if formats::is_picture(&path) {
        print(&image_info(file)?, *json)
    } else {
        print(&model_info(file, *step).map_err(|error| error.in_file(file))?, *json)
    }
}

fn model_info(path: &Path, step: Option<StepChoice>) -> Result<SurfaceInfo> {
    let mut context = ReadContext::default();
    context.step = Some(match step {
        None => 0,
        Some(StepChoice::Number(number)) => number,
        Some(StepChoice::Last) => usize::MAX,
    });
    let opened = formats::read_model(path, &context)?;
    let wanted = if step == Some(StepChoice::Last) { opened.step_count() - 1 } else { context.step.unwrap_or(0) };
    let model = opened.at_step(wanted, &context.progress)?;
    let mut info = surface_info(&model, &sizes_in_file(&model), step.is_none())?;
    if let Some(center) = terrain::center_in_degrees(&model).filter(|_| model.kind == ModelKind::Heights) {
        info.area = Size::of(&terrain::in_metres(&model, center, &context.progress)?, &context.progress)?.area;
    }
    info.warnings.extend(unreadable_pictures(&model));
    Ok(info)
}

fn image_info(path: &Path) -> Result<ImageInfo> {
    let summary = formats::images::summarize(&Source::open(path)?).map_err(|fault| fault.in_file(path))?;
    let (width, height, channels, mean_rgba) =
        (summary.width, summary.height, summary.channels.count(), summary.mean_rgba);
    Ok(ImageInfo { width, height, channels, mean_rgba, warnings: messages(&summary.warnings) })
}

fn scene_info(path: PathBuf, step: Option<StepChoice>) -> Result<SceneInfo, Failure> {
    let (inputs, mut workspace) = ([path], Workspace::headless(Purpose::OneShot));
    let mut scene = workspace.open(&inputs)?;
    scene::walk_mut(&mut scene.objects, &mut |object| object.step = step.or(object.step));
    let stage = Loaded::of(workspace, scene, &inputs, &[], None)?.stage;
    let items = &stage.main_pane().items;
    let object = |item: &Item| {
        let surface = surface_info(&item.content.source.model, &sizes_in_scene(item), step.is_none())?;
        Ok(ObjectInfo { name: item.label.clone(), surface })
    };
    let objects: Vec<_> = items.iter().map(object).collect::<Result<_>>()?;
    Ok(SceneInfo {
        bounds: corners(items.iter().map(Item::bounds).fold(Bounds::EMPTY, Bounds::union)),
        triangles: objects.iter().map(|object| object.surface.triangles).sum(),
        objects,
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

/// A warning for each of the model's pictures that cannot be read.
fn unreadable_pictures(model: &Model) -> Vec<String> {
    let mut seen = HashSet::new();
    let textures = model.materials.iter().flat_map(|material| material.textures());
    let pictures: Vec<_> =
        textures.flat_map(|texture| texture.picture.leaves()).filter(|picture| seen.insert(*picture)).collect();
    pictures.par_iter().filter_map(|picture| Some(check_picture(picture).err()?.to_string())).collect()
}

fn check_picture(picture: &PictureSource) -> Result<()> {
    let source = image_cache::bytes_of(picture)?;
    let [width, height] = image_cache::size_of(picture)?.map(u64::from);
    if width * height <= MOST_TEXELS_CHECKED {
        let decoded = ImageFile::open(&source).and_then(|file| file.decode(&Progress::default()));
        decoded.map_err(|error| error.in_file(picture.name()))?;
    }
    Ok(())
}

/// With `whole_views`, the range of a Gmsh view covers all of its steps.
fn surface_info(model: &Model, sizes: &[PictureSize], whole_views: bool) -> Result<SurfaceInfo> {
    let pictures = model.materials.iter().filter_map(|material| match &material.texture.as_ref()?.picture {
        PictureSource::Masked { color, .. } => color.as_deref(),
        picture => Some(picture),
    });
    let count = |geometry: &Option<Geometry>| geometry.as_ref().map_or(0, |geometry| geometry.mesh.primitive_count());
    let mut warnings = messages(&model.warnings);
    let other_steps = if whole_views { other_steps_in_memory(model)? } else { Vec::new() };
    let fields = model.fields.iter().map(|field| field_info(model, field, &other_steps, &mut warnings)).collect();
    let size = Size::of(model, &Progress::default())?;
    Ok(SurfaceInfo {
        bounds: corners(if size.triangles == 0 { model.bounds() } else { size.bounds }),
        // An empty sum is -0.
        area: size.area + 0.0,
        volume: analysis::volume::total_volume(model, &Progress::default())?,
        triangles: size.triangles,
        vertices: model.large_grid().map_or(model.mesh.positions.len(), |grid| grid.heights().len()),
        segments: count(&model.lines),
        points: count(&model.points),
        parts: model.parts.len(),
        part_names: part_names(model),
        textures: pictures.collect::<HashSet<_>>().len(),
        steps: model.step_count(),
        step: model.timeline.as_ref().map(|timeline| StepInfo {
            number: model.step,
            time: timeline.steps[model.step].value,
            caption: timeline.caption(model.step),
        }),
        fields,
        uv: analysis::uv_report(model, sizes),
        warnings,
    })
}

/// The names that a scene's `parts` can give: a result's sets, and a mesh's objects and groups.
fn part_names(model: &Model) -> Vec<String> {
    let mut seen = HashSet::new();
    let names = model.sets.iter().map(|set| &set.name).chain(model.nodes.iter().map(|node| &node.name));
    names.filter(|name| !name.is_empty() && seen.insert(*name)).cloned().collect()
}

/// The fields of a Gmsh file's other steps. Every other format would have to read them from the disk.
fn other_steps_in_memory(model: &Model) -> Result<Vec<Field>> {
    let is_gmsh = model.files.first().is_some_and(|file| formats::extension(file) == "msh");
    let in_this_file = |step: &usize| model.timeline.as_ref().is_some_and(|all| all.steps[*step].files.is_empty());
    let mut fields = Vec::new();
    for step in (0..model.step_count()).filter(|step| is_gmsh && *step != model.step).filter(in_this_file) {
        fields.extend(model.at_step(step, &Progress::default())?.fields);
    }
    Ok(fields)
}

fn field_info(model: &Model, field: &Field, other_steps: &[Field], warnings: &mut Vec<String>) -> FieldInfo {
    let same = other_steps.iter().filter(|other| other.name == field.name && other.location == field.location);
    let range_of = |field: &Field| {
        model.field_range(field, &Progress::default()).map_err(|error| warnings.push(error.to_string())).ok()?
    };
    let range = same.chain([field]).filter_map(range_of).reduce(range_union);
    FieldInfo {
        name: field.name.clone(),
        location: if field.location == Location::Corner { Location::Point } else { field.location }.key(),
        components: field.components,
        component_names: field.component_names.clone(),
        unit: field.unit.clone(),
        min: range.map(|[min, _]| min),
        max: range.map(|[_, max]| max),
    }
}
