//! The order of the stages: read, select, derive, shape, values, drawables.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use glam::{DMat3, dvec3};

use super::diagnostic::{self, MeasureUv, UvField};
use super::file_cache::{FileCache, LoadHandle, ModelFile, ModelOptions};
use super::stages::read::{BuildShape, ReadStep, Revision};
use super::stages::select::{Select, TakePrimitives};
use super::stages::shape::{FindLines, FindOutline, FindScale, OverSteps, Prepare};
use super::stages::values::{Evaluate, KeepLods, MapValues, MapVectors, RangeOverSteps, Restrict};
use super::stages::{Runner, extracts};
use super::{Content, DrawableData, LineKind, Lines, MaterialTable, Problem, Role, Source, Surface, names_of};
use crate::analysis::{Quantity, Scalars};
use crate::base::{Error, Handle, Patience, Progress, Result, Task, suggestion};
use crate::data::{Field, Location, Model, Primitive, Step};
use crate::filters::{Deformation, Recipe};
use crate::scene::{Contour, Diagnostic, Edges, Object, Skin, StepChoice};

/// All that an object's [`Content`] is built from.
///
/// It holds the whole object, so any edit passes through the pipeline, and the stages' own inputs decide what is redone.
#[derive(Clone, PartialEq)]
pub(super) struct Request {
    /// Without its children.
    pub object: Object,
    pub step: StepChoice,
    /// The share of its displacement that a swinging mode shape has.
    pub phase: f64,
    pub diagnostic: Diagnostic,
    pub lit_at_vertices: bool,
    pub force_tiles: bool,
    /// How the object is stretched in the world, if the plotted values depend on that.
    pub stretch: DMat3,
    pub revision: Revision,
    pub files: FileCache,
}

impl Task for Request {
    type Output = Content;

    fn run(&self, progress: &Progress) -> Result<Content> {
        Pipeline::new(self, None, progress).build()
    }

    fn update(&self, previous: &Content, progress: &Progress) -> Result<Content> {
        Pipeline::new(self, Some(previous), progress).build()
    }

    fn supersedes(&self, running: &Self) -> bool {
        self.object.file != running.object.file
    }
}

struct Pipeline<'a> {
    request: &'a Request,
    object: &'a Object,
    previous: Option<&'a Content>,
    runner: Runner<'a>,
    problems: Vec<Problem>,
    files: BTreeSet<PathBuf>,
}

impl<'a> Pipeline<'a> {
    fn new(request: &'a Request, previous: Option<&'a Content>, progress: &'a Progress) -> Self {
        let runner = Runner::new(previous.map(|previous| &previous.stages), progress);
        Self { request, object: &request.object, previous, runner, problems: Vec::new(), files: BTreeSet::new() }
    }

    fn build(mut self) -> Result<Content> {
        let (request, object) = (self.request, self.object);
        let (source, load) = self.read()?;
        let whole = &source.model;
        // The pictures are decoded while the geometry is worked on.
        let table = MaterialTable::start(whole, object, request.force_tiles, &request.files);

        let contour = diagnostic::contour_in(request.diagnostic, object);
        let uv_field = contour.as_ref().and_then(UvField::named_by).filter(|field| whole.field(field.name()).is_none());
        let quantity = contour.as_ref().filter(|_| uv_field.is_none()).map(|contour| contour.quantity(whole));
        let evaluated = quantity.as_ref().map(|quantity| self.evaluate(whole, quantity)).transpose()?.flatten();

        let parts = self.named_sets(whole);
        let in_parts = self.select(whole, &parts, None)?;
        let threshold = self.threshold(whole, evaluated.as_ref())?;
        let shown = if threshold.is_some() { self.select(whole, &parts, threshold)? } else { in_parts.clone() };
        let scalars = self.restrict(evaluated.as_ref(), whole, &shown)?;
        // The bands follow the parts but not the threshold, so that a colour keeps its value while that is dragged.
        let mut field_range = self.restrict(evaluated.as_ref(), whole, &in_parts)?.and_then(|scalars| scalars.range);
        if let Some(quantity) = &quantity
            && source.step_count() > 1
            && contour.as_ref().is_some_and(Contour::spans_all_steps)
        {
            let (opened, columns) = (source.opened.clone(), object.columns.clone());
            let stage =
                RangeOverSteps { opened, columns, parts, quantity: quantity.clone(), revision: request.revision };
            field_range = self.over_steps(stage)?;
        }

        let deformation_scale = self.deformation_scale(&source)?;
        let recipe = Recipe {
            uvs_needed: table.has_pictures() || request.diagnostic == Diagnostic::Checker,
            separate_cells: scalars.as_ref().is_some_and(|scalars| scalars.location != Location::Point),
            separate_triangles: uv_field.is_some_and(|field| field != UvField::MipLevel),
            ..self.recipe(&source, deformation_scale)?
        };
        let mut surfaces = self.own_surfaces(&shown, &recipe)?;
        let first = surfaces[0].1.clone();
        let first_values =
            scalars.clone().map(|scalars| self.runner.run(MapValues { scalars, surface: first })).transpose()?;
        let band_edges = || {
            let Some((contour, values)) = contour.as_ref().zip(first_values.as_ref()) else { return Vec::new() };
            let histogram =
                contour.needs_histogram().then(|| values.histogram(&request.files.waker, Patience::Forever));
            contour.resolve(field_range.unwrap_or([0.0, 1.0]), histogram.flatten()).edges
        };
        let inputs =
            extracts::Inputs { object, whole, shown: &shown, contoured: evaluated.as_ref(), band_edges: &band_edges };
        for (index, extract) in object.extracts.iter().enumerate().filter(|(_, extract)| extract.visible) {
            let surface = extracts::derive(index, &inputs, &recipe, &mut self.runner)
                .and_then(|(model, recipe)| self.runner.run(Prepare { model, recipe }));
            let surface = self.or_report(surface.map_err(|error| error.during(extract.label())))?;
            surfaces.extend(surface.map(|surface| (Role::Extract(index), surface)));
        }

        let earlier_table = self.previous.map(|previous| &previous.main.table);
        let table = table.finish(earlier_table, &mut self.problems, self.runner.progress)?;
        self.files.extend(table.files().map(Path::to_owned));
        let flow = self.flow_components(whole, quantity.as_ref())?;
        let mut drawables = Vec::new();
        for (role, surface) in surfaces {
            let values = match (uv_field.filter(|_| role == Role::Skin), &scalars) {
                (Some(field), _) => {
                    let measured = MeasureUv::new(field, &surface, &table, object, request.stretch);
                    let values = self.runner.run(measured)?;
                    field_range = values.default_range();
                    Some(values)
                }
                (None, Some(scalars)) => {
                    Some(self.runner.run(MapValues { scalars: scalars.clone(), surface: surface.clone() })?)
                }
                (None, None) => None,
            };
            let is_triangles = surface.model.mesh.primitive == Primitive::Triangles;
            let vectors = flow
                .clone()
                .filter(|_| is_triangles)
                .map(|components| MapVectors { components, surface: surface.clone() });
            drawables.push(DrawableData {
                role,
                lines: if is_triangles { self.lines(role, &surface)? } else { Vec::new() },
                lods: self.runner.run(KeepLods { surface: surface.clone(), values: values.clone() })?,
                vectors: vectors.map(|stage| self.runner.run(stage)).transpose()?,
                table: if role == Role::Skin { table.clone() } else { self.plain_table(&surface)? },
                surface,
                values,
            });
        }
        Ok(Content {
            unit: quantity.as_ref().and_then(|quantity| unit_of(whole, quantity)),
            main: drawables.remove(0),
            others: drawables,
            source,
            shown,
            scalars,
            field_range,
            contour,
            deformation_scale,
            problems: self.problems,
            files: self.files,
            stages: self.runner.finish(),
            _load: load,
        })
    }

    /// A setting that does not fit the model is reported, and the model is drawn without it.
    fn or_report<T>(&mut self, outcome: Result<T>) -> Result<Option<T>> {
        match outcome {
            Err(error @ Error::Failed(_)) => {
                self.problems.push(Problem::error(error, []));
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }

    fn read(&mut self) -> Result<(Source, Option<LoadHandle<ModelFile>>)> {
        let (request, object) = (self.request, self.object);
        let wanted = match request.step {
            StepChoice::Number(step) => Some(step),
            StepChoice::Last => None,
        };
        let (opened, load) = match (&object.file, &object.shape) {
            (Some(path), _) => {
                let load = request.files.model(path, &ModelOptions::of(object), wanted);
                (load.wait_unless_cancelled(self.runner.progress)?.model.clone(), Some(load))
            }
            (None, Some(shape)) => (self.runner.run(BuildShape(shape.clone()))?, None),
            (None, None) => return Err("a group has no model".into()),
        };
        self.files.extend(opened.files.iter().chain(opened.timeline.iter().flat_map(|it| &it.folders)).cloned());
        let last = opened.step_count() - 1;
        let model = match self.read_step(&opened, wanted.unwrap_or(last)) {
            // The solver may still be writing it. Its files are watched, so it shows once it is whole.
            Err(Error::Failed(failure)) if wanted.is_none() && last > 0 => {
                self.problems.push(Problem::warning(format!("the last step cannot be read yet: {failure}")));
                self.read_step(&opened, last - 1)?
            }
            outcome => outcome?,
        };
        self.problems.extend(model.warnings.iter().map(Problem::from));
        self.files.extend(model.files.iter().cloned());
        Ok((Source { step: model.step, model, opened }, load))
    }

    fn read_step(&mut self, opened: &Handle<Model>, step: usize) -> Result<Handle<Model>> {
        let files = opened.timeline.as_ref().and_then(|timeline| timeline.steps.get(step)).map(|step| &step.files);
        self.files.extend(files.into_iter().flatten().cloned());
        let (columns, revision) = (self.object.columns.clone(), self.request.revision);
        if step == opened.step && columns.is_empty() {
            return Ok(opened.clone());
        }
        self.runner.run(ReadStep { opened: opened.clone(), step, columns, revision })
    }

    fn evaluate(&mut self, model: &Handle<Model>, quantity: &Quantity) -> Result<Option<Handle<Scalars>>> {
        let outcome = self.runner.run(Evaluate { model: model.clone(), quantity: quantity.clone() });
        self.or_report(outcome)
    }

    /// The sets that the object shows or hides. A name that the model lacks is reported.
    fn named_sets(&mut self, model: &Model) -> Vec<(String, bool)> {
        let is_set = |name: &String| model.sets.iter().any(|set| set.name == *name);
        let names =
            || model.sets.iter().map(|set| &set.name).chain(model.parts.iter().flat_map(|part| names_of(model, part)));
        for part in self.object.parts.iter().filter(|part| !names().any(|name| *name == part.name)) {
            let hint = suggestion(&part.name, names().map(String::as_str));
            self.problems.push(Problem::warning(format!("there is no part \"{}\"{hint}", part.name)));
        }
        let sets = self.object.parts.iter().filter(|part| is_set(&part.name));
        sets.filter_map(|part| Some((part.name.clone(), part.visible?))).collect()
    }

    fn threshold(
        &mut self,
        model: &Handle<Model>,
        contoured: Option<&Handle<Scalars>>,
    ) -> Result<Option<(Handle<Scalars>, [f64; 2])>> {
        let Some(threshold) = &self.object.threshold else { return Ok(None) };
        let scalars = match threshold.quantity() {
            Some(quantity) => self.evaluate(model, &quantity)?,
            None => self.or_report(contoured.cloned().ok_or_else(|| "the threshold needs a field".into()))?,
        };
        let [from, to] = threshold.range;
        let missed = match scalars.as_ref().and_then(|scalars| scalars.range) {
            Some([_, max]) if max < from => Some(("reach", from, "greatest", max)),
            Some([min, _]) if min > to => Some(("are as low as", to, "least", min)),
            _ => None,
        };
        self.problems.extend(missed.map(|(verb, bound, end, value)| {
            let [bound, value] = [bound, value].map(crate::base::format_value);
            Problem::warning(format!("Threshold: no values {verb} {bound}; the {end} is {value}"))
        }));
        Ok(scalars.map(|scalars| (scalars, threshold.range)))
    }

    fn select(
        &mut self,
        model: &Handle<Model>,
        parts: &[(String, bool)],
        threshold: Option<(Handle<Scalars>, [f64; 2])>,
    ) -> Result<Handle<Model>> {
        if parts.is_empty() && threshold.is_none() {
            return Ok(model.clone());
        }
        self.runner.run(Select { model: model.clone(), parts: parts.to_vec(), threshold })
    }

    fn restrict(
        &mut self,
        scalars: Option<&Handle<Scalars>>,
        whole: &Handle<Model>,
        shown: &Handle<Model>,
    ) -> Result<Option<Handle<Scalars>>> {
        match scalars {
            Some(scalars) if shown != whole => {
                self.runner.run(Restrict { scalars: scalars.clone(), shown: shown.clone() }).map(Some)
            }
            _ => Ok(scalars.cloned()),
        }
    }

    fn over_steps<T: Copy, S: Task<Output = OverSteps<T>>>(&mut self, stage: S) -> Result<Option<T>> {
        let found = self.runner.run(stage)?;
        self.files.extend(found.files.iter().cloned());
        self.problems.extend(found.warning.iter().map(Problem::from));
        Ok(found.value)
    }

    /// `None` if the object is not deformed, or cannot be.
    fn deformation_scale(&mut self, source: &Source) -> Result<Option<f64>> {
        let Some(deform) = &self.object.deform else { return Ok(None) };
        let is_it = |field: &Field| field.name == deform.field && field.location == Location::Point && is_vector(field);
        if !source.model.fields.iter().any(is_it) {
            return self.or_report(Err(format!(
                "there is no vector field `{}` on the points to deform by",
                deform.field
            )
            .into()));
        }
        if deform.scale.is_some() {
            return Ok(deform.scale);
        }
        // Each mode is normalised by itself, so it shares its scale with no other step.
        let steps = match source.opened.timeline.as_deref().filter(|_| !source.shown_step().is_some_and(Step::is_mode))
        {
            Some(timeline) => (0..timeline.steps.len()).filter(|&step| !timeline.steps[step].is_mode()).collect(),
            None => vec![source.step],
        };
        let stage = FindScale {
            opened: source.opened.clone(),
            field: deform.field.clone(),
            steps,
            revision: self.request.revision,
        };
        match self.over_steps(stage.clone())? {
            Some(scale) => Ok(Some(scale)),
            None => Ok(self.over_steps(FindScale { steps: vec![source.step], ..stage })?.or(Some(1.0))),
        }
    }

    fn recipe(&mut self, source: &Source, deformation_scale: Option<f64>) -> Result<Recipe> {
        let object = self.object;
        let clip = object.clip.map(|clip| {
            // The first step's middle, so that the plane stays still while the steps play.
            let mut middle = || {
                self.read_step(&source.opened, 0)
                    .map(|first| first.bounds().center() * dvec3(1.0, 1.0, object.exaggeration))
            };
            Ok::<_, Error>((clip.point.map_or_else(&mut middle, Ok)?, clip.normal.normalize()))
        });
        let deformation = object.deform.as_ref().zip(deformation_scale);
        Ok(Recipe {
            normals: object.normals,
            crease_degrees: object.crease_degrees as f32,
            facet_normals_needed: self.request.lit_at_vertices,
            projection: object.texture.mesh_projection(),
            exaggeration: object.exaggeration,
            deformation: deformation
                .map(|(deform, scale)| Deformation { field: deform.field.clone(), scale: scale * self.request.phase }),
            clip: clip.transpose()?,
            ..Recipe::default()
        })
    }

    /// The skin, the lines and the points, of which there is at least one.
    fn own_surfaces(&mut self, shown: &Handle<Model>, recipe: &Recipe) -> Result<Vec<(Role, Handle<Surface>)>> {
        let mut surfaces = Vec::new();
        if !shown.mesh.triangles.is_empty() || (shown.lines.is_none() && shown.points.is_none()) {
            surfaces.push((Role::Skin, self.runner.run(Prepare { model: shown.clone(), recipe: recipe.clone() })?));
        }
        let recipe =
            Recipe { is_skin: false, projection: None, uvs_needed: false, separate_triangles: false, ..recipe.clone() };
        let kinds = [(Role::Lines, Primitive::Lines, &shown.lines), (Role::Points, Primitive::Points, &shown.points)];
        for (role, primitive, _) in kinds.into_iter().filter(|(.., geometry)| geometry.is_some()) {
            let model = self.runner.run(TakePrimitives { model: shown.clone(), primitive })?;
            surfaces.push((role, self.runner.run(Prepare { model, recipe: recipe.clone() })?));
        }
        Ok(surfaces)
    }

    /// The components of the field that the flow texture shows.
    fn flow_components(
        &mut self,
        model: &Handle<Model>,
        contoured: Option<&Quantity>,
    ) -> Result<Option<Vec<Handle<Scalars>>>> {
        let Some(flow) = &self.object.flow_texture else { return Ok(None) };
        let named = |name: &String| model.fields.iter().find(|field| field.name == *name && is_vector(field));
        let field = match &flow.field {
            Some(name) => named(name).ok_or_else(|| format!("there is no vector field `{name}` for the flow texture")),
            None => contoured
                .and_then(|quantity| named(&quantity.field))
                .or_else(|| model.fields.iter().find(|field| is_vector(field)))
                .ok_or_else(|| "there is no vector field for the flow texture".to_owned()),
        };
        let Some(field) = self.or_report(field.map_err(Error::new))? else { return Ok(None) };
        MapVectors::quantities(field).map(|quantity| self.evaluate(model, &quantity)).collect()
    }

    fn lines(&mut self, role: Role, surface: &Handle<Surface>) -> Result<Vec<Handle<Lines>>> {
        let (object, is_skin) = (self.object, role == Role::Skin);
        let skin = if is_skin { object.skin() } else { Skin::Shown };
        let wanted = [
            (LineKind::Edges, object.edges != Edges::None && skin == Skin::Shown),
            (LineKind::Outline, matches!(skin, Skin::Ghost | Skin::Outline)),
            (LineKind::Normals, object.show_normals && is_skin),
            (LineKind::Seams, self.request.diagnostic == Diagnostic::Seams && is_skin),
        ];
        let mut lines = Vec::new();
        for (kind, _) in wanted.into_iter().filter(|&(_, is_wanted)| is_wanted) {
            let features_only = kind == LineKind::Edges && object.edges == Edges::Feature;
            lines.push(self.runner.run(FindLines { surface: surface.clone(), kind, features_only })?);
        }
        if is_skin && object.deform.as_ref().is_some_and(|deform| deform.outline) {
            let crease_degrees = surface.recipe.crease_degrees;
            lines.push(self.runner.run(FindOutline { model: surface.source.clone(), crease_degrees })?);
        }
        Ok(lines)
    }

    fn plain_table(&mut self, surface: &Surface) -> Result<Handle<MaterialTable>> {
        self.runner.run(super::materials::PlainTable { has_colors: surface.model.mesh.colors.is_some() })
    }
}

fn is_vector(field: &Field) -> bool {
    (2..=3).contains(&field.components)
}

/// A formula or a conversion gives values in another unit than the file's.
fn unit_of(model: &Model, quantity: &Quantity) -> Option<String> {
    let is_it = |field: &&Field| {
        field.name == quantity.field && quantity.location.is_none_or(|location| location == field.location)
    };
    model
        .fields
        .iter()
        .find(is_it)
        .filter(|_| quantity.formula.is_none() && quantity.conversion.is_none())?
        .unit
        .clone()
}
