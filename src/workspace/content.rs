//! All the data behind one object, built in the background from a request.

use std::path::Path;

use super::library::files_of;
use super::request::Request;
use super::{Drafts, Library, LineKind, Lines, Problem, Source, Surface, UvField, Values, Wardrobe, diagnostic};
use crate::analysis::{Quantity, Scalars};
use crate::base::{Handle, Progress, Result};
use crate::data::{Location, Model, Part, range_union};
use crate::filters;
use crate::filters::{Deformation, Recipe};
use crate::scene::{Edges, RangeOver};

/// Its pieces always fit each other, though they may be a moment behind the document.
pub struct Content {
    pub source: Source,
    pub wardrobe: Wardrobe,
    pub surface: Handle<Surface>,
    pub values: Option<Handle<Values>>,
    /// The range that bands span unless the scene gives one.
    pub field_range: Option<[f64; 2]>,
    pub lines: Vec<Lines>,
    pub drafts: Drafts,
    pub problems: Vec<Problem>,
    pub(super) request: Request,
}

impl Content {
    /// Takes from `previous` each piece that `request` leaves as it was.
    pub(super) fn build(
        request: Request,
        previous: Option<&Self>,
        library: &Library,
        progress: &Progress,
    ) -> Result<Self> {
        let same_files = previous.filter(|previous| previous.request.generation == request.generation);
        let source = match same_files.filter(|previous| previous.request.source == request.source) {
            Some(previous) => previous.source.clone(),
            None => Source::load(&request.source, library, progress)?,
        };
        let mut problems: Vec<_> = source.model.warnings.iter().map(Problem::from).collect();
        let mut wardrobe = Wardrobe::order(&source.model, &request, library);

        let same_model = previous.filter(|previous| previous.source.model == source.model);
        let same_values = same_model.filter(|previous| previous.request.contour == request.contour);
        let uv_field = request.contour.as_ref().and_then(UvField::named_by);
        let uv_field = uv_field.filter(|field| source.model.field(field.name()).is_none());
        let quantity =
            request.contour.as_ref().filter(|_| uv_field.is_none()).map(|contour| contour.quantity(&source.model));
        let scalars = match (same_values.and_then(|previous| previous.values.as_ref()), &quantity) {
            (Some(values), Some(_)) => Some(values.scalars.clone()),
            (None, Some(quantity)) => {
                or_report(Scalars::evaluate(&source.model, quantity, progress), &mut problems).map(Handle::new)
            }
            (_, None) => None,
        };

        let mut recipe = recipe(&request, &source, wardrobe.has_pictures(), scalars.as_deref(), &mut problems);
        recipe.separate_triangles = uv_field.is_some_and(|field| field != UvField::MipLevel);
        let same_surface = same_model.filter(|previous| previous.surface.recipe == recipe);
        let surface = match same_surface {
            Some(previous) => previous.surface.clone(),
            None => Handle::new(Surface::prepare(source.model.clone(), recipe, progress)?),
        };
        let unchanged = same_surface.filter(|_| same_values.is_some());
        let mut values = match unchanged {
            Some(previous) => previous.values.clone(),
            None => scalars.clone().map(|scalars| Handle::new(Values::new(scalars, surface.clone()))),
        };

        let same_steps = previous
            .filter(|previous| previous.source.first == source.first && previous.request.contour == request.contour);
        let mut field_range = match (request.contour.as_ref().map(|contour| contour.range_over), &quantity, same_steps)
        {
            (Some(RangeOver::AllSteps), _, Some(previous)) => previous.field_range,
            (Some(RangeOver::AllSteps), Some(quantity), None) if source.step_count() > 1 => {
                range_over_steps(&source, quantity, progress)?
            }
            _ => scalars.and_then(|scalars| scalars.range),
        };
        let line_settings =
            |request: &Request| (request.edges, request.show_normals, request.show_seams, request.deform.clone());
        let lines = match same_surface.filter(|previous| line_settings(&previous.request) == line_settings(&request)) {
            Some(previous) => previous.lines.clone(),
            None => lines(&request, &surface),
        };
        // Last, so that the pictures were decoded meanwhile.
        wardrobe.receive(previous.map(|previous| &previous.wardrobe), &mut problems);
        if let Some(field) = uv_field {
            let (surveyed, range) = diagnostic::surveyed(field, &surface, &wardrobe, &request)?;
            (values, field_range) = (Some(Handle::new(surveyed)), range);
        }
        let drafts = unchanged.map(|previous| previous.drafts.clone()).unwrap_or_default();
        Ok(Self { source, wardrobe, surface, values, field_range, lines, problems, request, drafts })
    }

    /// The index of the outfit that stands for the part of this name, or for the whole: its first with a picture, or
    /// else its first.
    pub fn outfit_for(&self, part_name: Option<&String>) -> Option<usize> {
        let (model, wardrobe) = (&self.source.model, &self.wardrobe);
        let is_named = |part: &Part| part_name.is_none_or(|name| super::names_of(model, part).any(|own| own == name));
        let worn = model.parts.iter().zip(&wardrobe.outfit_of_part).filter(|(part, _)| is_named(part));
        worn.map(|(_, &outfit)| outfit).min_by_key(|&outfit| wardrobe.outfits[outfit].picture.is_none())
    }

    /// Every file that it was made from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let pictures = self.wardrobe.outfits.iter().flat_map(|outfit| &outfit.source).flat_map(files_of);
        self.source.files.iter().map(|file| file.as_path()).chain(pictures)
    }
}

/// A setting that does not fit the model is reported, and the model is drawn without it.
fn or_report<T>(result: Result<T>, problems: &mut Vec<Problem>) -> Option<T> {
    result.map_err(|message| problems.push(Problem::error(message, []))).ok()
}

fn recipe(
    request: &Request,
    source: &Source,
    has_pictures: bool,
    scalars: Option<&Scalars>,
    problems: &mut Vec<Problem>,
) -> Recipe {
    let deformation = request.deform.as_ref().and_then(|deform| {
        let is_vector = source
            .model
            .field(&deform.field)
            .is_some_and(|field| field.location == Location::Point && (2..=3).contains(&field.components));
        or_report(
            is_vector.then_some(()).ok_or_else(|| {
                format!("there is no vector field `{}` on the points to deform by", deform.field).into()
            }),
            problems,
        )?;
        Some(Deformation {
            field: deform.field.clone(),
            scale: deform.scale.unwrap_or_else(|| automatic_scale(source, &deform.field)),
        })
    });
    let middle = || source.first.mesh.bounds().center() * glam::dvec3(1.0, 1.0, request.exaggeration);
    Recipe {
        normals: request.normals,
        crease_degrees: request.crease_degrees as f32,
        facet_normals_needed: request.lit_at_vertices,
        projection: request.projection,
        uvs_needed: has_pictures || request.uvs_needed,
        exaggeration: request.exaggeration,
        deformation,
        clip: request.clip.map(|clip| (clip.point.unwrap_or_else(middle), clip.normal.normalize())),
        separate_cells: scalars.is_some_and(|scalars| scalars.location != Location::Point),
        separate_triangles: false,
        is_skin: true,
    }
}

/// One scale for all the steps of a result, or else a growing displacement would seem to stand still.
fn automatic_scale(source: &Source, field: &str) -> f64 {
    let last = source.first.at_step(source.step_count() - 1, &Progress::default()).ok();
    let scale = |model: &Model| filters::automatic_deformation_scale(model, field, &Progress::default()).ok().flatten();
    [scale(&source.first), last.as_ref().and_then(scale)]
        .into_iter()
        .flatten()
        .reduce(f64::min)
        .or_else(|| scale(&source.model))
        .unwrap_or(1.0)
}

fn range_over_steps(source: &Source, quantity: &Quantity, progress: &Progress) -> Result<Option<[f64; 2]>> {
    let mut ranges = Vec::new();
    for step in 0..source.step_count() {
        progress.report(step as f32 / source.step_count() as f32)?;
        let model = source.first.at_step(step, progress)?;
        // A field need not be present at every step.
        ranges.extend(Scalars::evaluate(&model, quantity, progress).ok().and_then(|scalars| scalars.range));
    }
    Ok(ranges.into_iter().reduce(range_union))
}

fn lines(request: &Request, surface: &Surface) -> Vec<Lines> {
    let (mesh, crease) = (&surface.model.mesh, surface.recipe.crease_degrees);
    let edges = match request.edges {
        Edges::None => None,
        Edges::Element => Some(filters::element_edges(mesh)),
        Edges::Feature => Some(filters::feature_edges(mesh, crease)),
    };
    let has_outline = request.deform.as_ref().is_some_and(|deform| deform.outline);
    [
        edges.map(|edges| Lines::on(mesh, LineKind::Edges, edges)),
        has_outline.then(|| Lines::outline(&surface.source.mesh, crease)),
        request.show_normals.then(|| Lines::normals(surface)),
        request.show_seams.then(|| Lines::on(mesh, LineKind::Seams, filters::uv_seams(mesh))),
    ]
    .into_iter()
    .flatten()
    .collect()
}
