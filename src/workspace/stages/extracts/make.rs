//! From an extract's settings to the stages that make it.

use super::tasks::{Derived, IndexCells, IndexValues, Isosurface, PlaceArrows, ReadVectors, Slice, Trace};
use crate::analysis::{Quantity, Scalars};
use crate::base::{Handle, Result, suggestion};
use crate::data::{Bounds, Field, Location, Members, Model, NamedSet};
use crate::filters::extract::cell::{Values, is_vector};
use crate::filters::extract::{ArrowStyle, Planes, Seeds, Tracing};
use crate::filters::{NormalMode, Recipe};
use crate::scene::{ArrowsOn, Extract, ExtractKind, Object};
use crate::workspace::Surface;
use crate::workspace::stages::Runner;
use crate::workspace::stages::shape::Prepare;
use crate::workspace::stages::values::Evaluate;

/// What an object's extracts are made from.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub object: &'a Object,
    /// The step's whole data set. Values are evaluated on it.
    pub whole: &'a Handle<Model>,
    /// The cells that show, undeformed.
    pub shown: &'a Handle<Model>,
    pub contoured: Option<&'a Handle<Scalars>>,
    /// Works out the edges of the object's bands.
    pub band_edges: &'a dyn Fn() -> Vec<f64>,
}

/// One of an object's extracts, ready to be coloured.
#[derive(Clone)]
pub struct Extracted {
    /// Into [`Object::extracts`].
    pub index: usize,
    pub derived: Handle<Derived>,
    /// Each of the derived models, deformed and clipped.
    pub surfaces: Vec<Handle<Surface>>,
    /// The contoured value as this extract has it. Cell data is averaged for isosurfaces and streamlines.
    pub scalars: Option<Handle<Scalars>>,
    /// The values of an isosurface, and the range of the field that it is of.
    pub levels: Vec<f64>,
    pub range: Option<[f64; 2]>,
    /// The stage that makes an isosurface at its exact values, if those that are drawn were nudged.
    pub(super) exact: Option<Isosurface>,
}

/// Makes the extract at `index`. `recipe` is the skin's.
pub fn extract(index: usize, inputs: &Inputs<'_>, recipe: &Recipe, runner: &mut Runner<'_>) -> Result<Extracted> {
    let extract = &inputs.object.extracts[index];
    let quantity = inputs.object.contour.as_ref().map(|contour| contour.quantity(inputs.whole));
    let mut stages = Stages { inputs, quantity, runner };
    let scalars = match extract.kind {
        ExtractKind::Slice | ExtractKind::Arrows => inputs.contoured.cloned(),
        // They pass through cells anywhere, so cell values would make a patchwork of them.
        ExtractKind::Isosurface | ExtractKind::Streamlines => stages.smooth_contoured()?,
    };
    let (mut levels, mut range, mut exact) = (Vec::new(), None, None);
    let derived = match extract.kind {
        ExtractKind::Slice => stages.slice(extract)?,
        ExtractKind::Streamlines => stages.streamlines(extract)?,
        ExtractKind::Arrows => stages.arrows(extract)?,
        ExtractKind::Isosurface => {
            let stage = stages.isosurface(extract, scalars.as_ref())?;
            let drawn = Isosurface { levels: off_edges(&stage.levels, stage.scalars.range, inputs), ..stage.clone() };
            (levels, range) = (stage.levels.clone(), stage.scalars.range);
            exact = (drawn != stage).then_some(stage);
            stages.runner.run(drawn)?
        }
    };
    let is_moved = recipe.deformation.is_some() || recipe.exaggeration != 1.0;
    let recipe = Recipe {
        is_skin: false,
        // Moving the points drops the normals, and an isosurface has no creases to keep.
        normals: if is_moved && extract.kind == ExtractKind::Isosurface {
            NormalMode::Smooth
        } else {
            NormalMode::File
        },
        separate_cells: extract.kind != ExtractKind::Arrows
            && scalars.as_ref().is_some_and(|scalars| scalars.location != Location::Point),
        deformation: recipe.deformation.clone(),
        exaggeration: recipe.exaggeration,
        clip: recipe.clip,
        ..Recipe::default()
    };
    let prepare = |model: &Handle<Model>| runner.run(Prepare { model: model.clone(), recipe: recipe.clone() });
    let surfaces = derived.models.iter().map(prepare).collect::<Result<_>>()?;
    Ok(Extracted { index, derived, surfaces, scalars, levels, range, exact })
}

/// Moves each level that is a band's edge by a millionth, or else rounding would speckle it with both bands' colours.
fn off_edges(levels: &[f64], range: Option<[f64; 2]>, inputs: &Inputs<'_>) -> Vec<f64> {
    let (edges, [min, max]) = ((inputs.band_edges)(), range.unwrap_or_default());
    let nudged = |&level: &f64| {
        let step = 1e-6 * level.abs().min(2.0 * (max - min)) + 1e-13 * (max - min);
        match edges.iter().find(|&edge| (edge - level).abs() < step && (min..=max).contains(&level)) {
            Some(edge) if edge + step <= max => edge + step,
            Some(edge) => edge - step,
            None => level,
        }
    };
    levels.iter().map(nudged).collect()
}

/// Chooses the stages for an extract's settings.
struct Stages<'a, 'b> {
    inputs: &'a Inputs<'a>,
    /// What is contoured.
    quantity: Option<Quantity>,
    runner: &'a mut Runner<'b>,
}

impl Stages<'_, '_> {
    /// A quantity with cell data averaged at the points.
    fn at_points(&mut self, quantity: Quantity) -> Result<Handle<Scalars>> {
        let model = self.inputs.whole.clone();
        let scalars = self.runner.run(Evaluate { model: model.clone(), quantity: quantity.clone() })?;
        if scalars.location == Location::Point {
            return Ok(scalars);
        }
        self.runner.run(Evaluate { model, quantity: Quantity { averaged: true, ..quantity } })
    }

    fn smooth_contoured(&mut self) -> Result<Option<Handle<Scalars>>> {
        self.inputs.contoured.and(self.quantity.clone()).map(|quantity| self.at_points(quantity)).transpose()
    }

    fn slice(&mut self, extract: &Extract) -> Result<Handle<Derived>> {
        let is_placed =
            extract.point.and(extract.normal).is_some() && (extract.count() == 1 || extract.spacing.is_some());
        let bounds = if is_placed { Bounds::EMPTY } else { self.inputs.whole.bounds() };
        let ((point, normal), count) = (extract.plane(bounds), extract.count());
        let spacing = extract.spacing.unwrap_or(bounds.size().dot(normal.normalize().abs()) / count as f64);
        let shown = self.inputs.shown.clone();
        let volume = self.runner.run(IndexCells(shown.clone()))?;
        self.runner.run(Slice { shown, volume, planes: Planes { point, normal, count, spacing } })
    }

    fn isosurface(&mut self, extract: &Extract, contoured: Option<&Handle<Scalars>>) -> Result<Isosurface> {
        let Inputs { whole, shown, band_edges, .. } = *self.inputs;
        let scalars = match extract.quantity() {
            Some(quantity) => self.at_points(quantity)?,
            None => contoured.cloned().ok_or("it needs a field, or a contour to take one from")?,
        };
        let levels = if extract.follow_bands {
            let edges = band_edges();
            edges.get(1..edges.len().saturating_sub(1)).unwrap_or_default().to_vec()
        } else if extract.values.is_empty() {
            scalars.range.iter().map(|&[min, max]| min.midpoint(max)).collect()
        } else {
            extract.values.clone()
        };
        let volume = self.runner.run(IndexCells(shown.clone()))?;
        let model = if whole.cells.is_some() { whole } else { shown }.clone();
        let field =
            self.runner.run(IndexValues { model, index: Handle(volume.index.clone()), scalars: scalars.clone() })?;
        Ok(Isosurface { shown: shown.clone(), volume, scalars, field, levels })
    }

    fn streamlines(&mut self, extract: &Extract) -> Result<Handle<Derived>> {
        let (Inputs { whole, shown, .. }, count) = (*self.inputs, extract.count());
        let seeds = match (extract.line, extract.ball, &extract.patch) {
            _ if !extract.seeds.is_empty() => Seeds::Listed(extract.seeds.clone()),
            (Some(ends), ..) => Seeds::Line { ends, count },
            (_, Some(center), _) => Seeds::Ball { center, radius: extract.radius(whole.bounds()), count },
            (.., Some(name)) => match &named_set(whole, name)?.members {
                Members::Cells(runs) => Seeds::Cells { runs: runs.clone(), count },
                Members::Points(points) => {
                    let cells = crate::filters::extract::cells_of(whole);
                    let some = points.iter().step_by(points.len().div_ceil(count).max(1));
                    Seeds::Listed(some.map(|&point| cells.origin + cells.point(point as usize).as_dvec3()).collect())
                }
            },
            _ => Seeds::Automatic(count),
        };
        let tolerance = extract.tolerance.unwrap_or(Extract::DEFAULT_TOLERANCE);
        let tracing = Tracing { seeds, direction: extract.direction, length: extract.length, tolerance };
        let (field, volume) = (self.vectors(extract, true)?, self.runner.run(IndexCells(shown.clone()))?);
        self.runner.run(Trace { shown: shown.clone(), volume, field, tracing })
    }

    fn arrows(&mut self, extract: &Extract) -> Result<Handle<Derived>> {
        let Inputs { object, shown, .. } = *self.inputs;
        let slices = || object.extracts.iter().filter(|other| other.kind == ExtractKind::Slice);
        let on = match extract.on.unwrap_or(if slices().next().is_some() { ArrowsOn::Slices } else { ArrowsOn::Points })
        {
            ArrowsOn::Points => None,
            ArrowsOn::Skin => Some(vec![shown.clone()]),
            ArrowsOn::Slices => {
                let derived: Vec<_> = slices().map(|slice| self.slice(slice)).collect::<Result<_>>()?;
                Some(derived.iter().flat_map(|derived| derived.models.clone()).collect())
            }
        };
        let style =
            ArrowStyle { count: extract.count(), scale: extract.scale.unwrap_or(1.0), is_uniform: extract.uniform };
        let field = self.vectors(extract, false)?;
        self.runner.run(PlaceArrows { shown: shown.clone(), field, on, style })
    }

    fn vectors(&mut self, extract: &Extract, is_smooth: bool) -> Result<Handle<Values>> {
        let model = self.inputs.whole;
        let vectors = || model.fields.iter().enumerate().filter(|(_, field)| is_vector(field));
        let named = |name: &str| {
            let fits = |field: &Field| field.name == name && extract.location.is_none_or(|at| at == field.location);
            vectors().filter(|(_, field)| fits(field)).min_by_key(|(_, field)| field.location != Location::Point)
        };
        let is_velocity = |name: &str| name == "U" || name.to_lowercase().contains("velo");
        let found = match &extract.field {
            Some(name) => named(name),
            None => (self.quantity.as_ref().and_then(|quantity| named(&quantity.field)))
                .or_else(|| vectors().find(|(_, field)| is_velocity(&field.name)))
                .or_else(|| vectors().next()),
        };
        let names: Vec<_> = vectors().map(|(_, field)| field.name.as_str()).collect();
        let (field, _) = found.ok_or_else(|| match &extract.field {
            Some(name) if !names.is_empty() => {
                let hint = suggestion(name, names.iter().copied());
                format!("there is no vector field \"{name}\"{hint}; the vector fields are {}", names.join(", "))
            }
            _ => "the model has no vector field".into(),
        })?;
        self.runner.run(ReadVectors { model: model.clone(), field, is_smooth })
    }
}

pub(super) fn named_set<'a>(model: &'a Model, name: &str) -> Result<&'a NamedSet> {
    let names = || model.sets.iter().map(|set| set.name.as_str());
    model.sets.iter().find(|set| set.name == name).ok_or_else(|| {
        let known = if model.sets.is_empty() { "none".into() } else { names().collect::<Vec<_>>().join(", ") };
        format!("there is no part \"{name}\"{}; the model has {known}", suggestion(name, names())).into()
    })
}
