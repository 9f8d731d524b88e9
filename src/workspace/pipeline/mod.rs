//! The order of the stages: read, select, derive, shape, values, drawables.

mod against;
mod drawables;
mod overlays;
mod read;
mod select;
mod shape;
mod values;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub(super) use against::Other;
use glam::DMat3;

use crate::base::{Error, Patience, Progress, Result, Task};
use crate::data::Location;
use crate::filters::Recipe;
use crate::scene::{Contour, Diagnostic, Object, StepChoice};
use crate::workspace::diagnostic::{self, MeasureUv, UvField};
use crate::workspace::file_cache::FileCache;
use crate::workspace::stages::read::Revision;
use crate::workspace::stages::values::RangeOverSteps;
use crate::workspace::stages::{Runner, extracts};
use crate::workspace::{Content, MaterialTable, Problem, Role};

/// All that an object's [`Content`] is built from.
///
/// It holds the whole object, so any edit passes through the pipeline, and the stages' own inputs decide what is redone.
#[derive(Clone, PartialEq)]
pub(in crate::workspace) struct Request {
    /// Without its children.
    pub object: Object,
    /// The object that its contour is measured against, or why that cannot be found.
    pub other: Option<Result<Other>>,
    pub step: StepChoice,
    /// The share of its displacement that a swinging mode shape has.
    pub phase: f64,
    pub diagnostic: Diagnostic,
    pub lit_at_vertices: bool,
    pub force_tiles: bool,
    /// The panorama that lights physically based materials.
    pub environment: Option<PathBuf>,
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
        let table =
            MaterialTable::start(whole, object, request.environment.as_deref(), request.force_tiles, &request.files);

        let contour = diagnostic::contour_in(request.diagnostic, object);
        let uv_field = contour.as_ref().and_then(UvField::named_by).filter(|field| whole.field(field.name()).is_none());
        let quantity = contour.as_ref().filter(|_| uv_field.is_none()).map(|contour| contour.quantity(whole));
        let values::Contoured { scalars: evaluated, against, load: other_load } =
            self.contoured(&source, contour.as_ref(), quantity.as_ref())?;

        let parts = self.named_sets(whole);
        let in_parts = self.select(whole, &parts, None)?;
        let threshold = self.threshold(whole, evaluated.as_ref())?;
        let shown = if threshold.is_some() { self.select(whole, &parts, threshold.clone())? } else { in_parts.clone() };
        let scalars = self.restrict(evaluated.as_ref(), whole, &shown)?;
        // The bands follow the parts but not the threshold, so that a colour keeps its value while that is dragged.
        let mut field_range = self.restrict(evaluated.as_ref(), whole, &in_parts)?.and_then(|scalars| scalars.range);
        if let Some(quantity) = &quantity
            && source.step_count() > 1
            && contour.as_ref().is_some_and(Contour::spans_all_steps)
        {
            let (opened, columns) = (source.opened.clone(), object.columns.clone());
            let stage = RangeOverSteps {
                opened,
                columns,
                parts,
                quantity: quantity.clone(),
                against: against.clone(),
                revision: request.revision,
            };
            field_range = self.over_steps(stage)?;
        }

        let deformation_scale = self.deformation_scale(&source)?;
        let recipe = Recipe {
            uvs_needed: self.needs_uvs(&table) || table.has_maps() || request.diagnostic == Diagnostic::Checker,
            tangents_needed: table.has_normal_maps(),
            separate_cells: scalars.as_ref().is_some_and(|scalars| scalars.location != Location::Point),
            separate_triangles: uv_field.is_some_and(|field| field != UvField::MipLevel),
            angles: scalars.as_ref().and_then(|scalars| scalars.angles()),
            ..self.recipe(&source, deformation_scale)?
        };
        let surfaces = self.own_surfaces(whole, &shown, &recipe)?;
        let first_values = self.map_values(scalars.as_ref(), &surfaces[0].1)?;
        let band_edges = || {
            let Some((contour, values)) = contour.as_ref().zip(first_values.as_ref()) else { return Vec::new() };
            let histogram =
                contour.needs_histogram().then(|| values.histogram(&request.files.waker, Patience::Forever));
            contour.resolve(field_range.unwrap_or([0.0, 1.0]), histogram.flatten()).edges
        };
        let inputs =
            extracts::Inputs { object, whole, shown: &shown, contoured: evaluated.as_ref(), band_edges: &band_edges };
        let extracts = self.extracts(&inputs, &recipe)?;

        let earlier_table = self.previous.map(|previous| &previous.main.table);
        let table = table.finish(earlier_table, &mut self.problems, self.runner.progress)?;
        self.files.extend(table.files().map(Path::to_owned));
        let flow = self.flow_components(whole, quantity.as_ref())?;
        let mut drawables = Vec::new();
        for (role, surface) in surfaces {
            let values = match uv_field.filter(|_| role == Role::Skin) {
                Some(field) => {
                    let values = self.runner.run(MeasureUv::new(field, &surface, &table, object, request.stretch))?;
                    field_range = values.default_range();
                    Some(values)
                }
                None => self.map_values(scalars.as_ref(), &surface)?,
            };
            drawables.push(self.drawable(role, surface, values, &table, flow.as_deref())?);
        }
        for made in &extracts {
            for surface in &made.surfaces {
                let values = self.map_values(made.scalars.as_ref(), surface)?;
                drawables.push(self.drawable(
                    Role::Extract(made.index),
                    surface.clone(),
                    values,
                    &table,
                    flow.as_deref(),
                )?);
            }
        }
        drawables[0].overlays = self.overlays(whole, Some((&drawables[0].surface, &table)))?;
        let unthresholded = self.outline_around_threshold(&in_parts, &recipe, &mut drawables[0])?;
        Ok(Content {
            threshold,
            unthresholded,
            unit: quantity.as_ref().and_then(|quantity| values::unit_of(whole, quantity, against.as_ref())),
            against,
            main: drawables.remove(0),
            others: drawables,
            extracts,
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
            _other_load: other_load,
        })
    }

    /// Says what the problems after the first `earlier` are about.
    fn attribute(&mut self, earlier: usize, role: Role) {
        self.problems[earlier..].iter_mut().for_each(|problem| problem.role = Some(role));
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
}
