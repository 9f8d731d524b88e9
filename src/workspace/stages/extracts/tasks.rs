//! The stages that make extracts.

use glam::DVec3;

use crate::analysis::volume::Fit;
use crate::analysis::{Component, Quantity, Scalars};
use crate::base::{Handle, Progress, Result, Task, format_value};
use crate::data::{Field, Geometry, Location, Model};
use crate::filters::extract::cell::Values;
use crate::filters::extract::{self, ArrowStyle, CellIndex, Planes, Seeds, Tracing, ValueIndex, Volume};

/// An extract before it is deformed and clipped.
pub struct Derived {
    /// Its triangles, lines and points, as far as it has any.
    pub models: Vec<Handle<Model>>,
    /// Why there are none.
    pub why_empty: Option<String>,
    /// The last point of each streamline.
    pub ends: Option<Vec<DVec3>>,
    /// How it is measured. Arrows are not.
    pub fit: Option<Fit>,
}

impl Derived {
    fn new(shown: &Model, geometries: Vec<Geometry>, fit: Option<Fit>, why_empty: impl FnOnce() -> String) -> Self {
        let models: Vec<_> =
            geometries.into_iter().map(|geometry| Handle::new(shown.with_geometry(geometry))).collect();
        Self { why_empty: models.is_empty().then(why_empty), models, ends: None, fit }
    }
}

/// Indexes the cells. Another step or selection of the same mesh keeps the index.
#[derive(Clone, PartialEq)]
pub struct IndexCells(pub Handle<Model>);

impl Task for IndexCells {
    type Output = Volume;

    fn run(&self, progress: &Progress) -> Result<Volume> {
        Volume::new(&self.0, None, progress)
    }

    fn update(&self, previous: &Volume, progress: &Progress) -> Result<Volume> {
        Volume::new(&self.0, Some(previous), progress)
    }
}

#[derive(Clone, PartialEq)]
pub struct IndexValues {
    /// Which cells are hidden does not matter to the index, so this is the whole model wherever that has the same cells.
    pub model: Handle<Model>,
    pub index: Handle<CellIndex>,
    /// On the points.
    pub scalars: Handle<Scalars>,
}

impl Task for IndexValues {
    type Output = ValueIndex;

    fn run(&self, progress: &Progress) -> Result<ValueIndex> {
        ValueIndex::new(&extract::cells_of(&self.model), &self.index, self.scalars.numbers(), progress)
    }
}

#[derive(Clone, PartialEq)]
pub struct ReadVectors {
    pub model: Handle<Model>,
    /// Into the model's fields.
    pub field: usize,
    /// Cell data is averaged at the points.
    pub is_smooth: bool,
}

impl Task for ReadVectors {
    type Output = Values;

    fn run(&self, progress: &Progress) -> Result<Values> {
        let field = &self.model.fields[self.field];
        if !self.is_smooth || field.location == Location::Point {
            return Values::of_vector_field(&self.model, field, progress);
        }
        let evaluate = |quantity| Scalars::evaluate(&self.model, &quantity, progress);
        let averaged = Quantity { averaged: true, ..Quantity::of_field(&self.model, field) };
        let component = |index| Quantity { component: Some(Component::Index(index)), ..averaged.clone() };
        let components: Vec<_> = (0..field.components).map(component).map(evaluate).collect::<Result<_>>()?;
        let tuple = |point: usize| components.iter().map(move |component| component.value(point));
        let numbers: Vec<_> = (0..self.model.links.point_count).flat_map(tuple).collect();
        let averaged = Field { location: Location::Point, values: numbers.into(), ..field.clone() };
        Values::of_vector_field(&self.model, &averaged, progress)
    }
}

#[derive(Clone, PartialEq)]
pub struct Slice {
    pub shown: Handle<Model>,
    pub volume: Handle<Volume>,
    pub planes: Planes,
}

impl Task for Slice {
    type Output = Derived;

    fn run(&self, progress: &Progress) -> Result<Derived> {
        let Self { shown, volume, planes } = self;
        let mut geometries = extract::slices(volume, planes, progress)?;
        let normal = planes.normal.normalize();
        let mut span = [0.0; 2];
        if geometries.is_empty() {
            let heights = shown.geometries().flat_map(|(mesh, _)| {
                (0..mesh.positions.len() as u32).map(|vertex| normal.dot(mesh.point(vertex) - planes.point))
            });
            span = heights.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], at| [low.min(at), high.max(at)]);
            // The slice of a flat result along its own plane is the result itself.
            if span[0].abs().max(span[1].abs()) <= 1e-6 * volume.index.bounds.diagonal() {
                geometries.push(Geometry { mesh: shown.mesh.clone(), links: shown.links.clone() });
            }
        }
        Ok(Derived::new(shown, geometries, Some(Fit::Faces), || match span {
            [low, _] if low.is_infinite() => "no cells are shown".into(),
            [low, high] if low > 0.0 || high < 0.0 => {
                format!("the plane misses the model by {}", rounded(low.abs().min(high.abs())))
            }
            _ => "the plane meets none of the cells that are shown".into(),
        }))
    }
}

#[derive(Clone, PartialEq)]
pub struct Isosurface {
    pub shown: Handle<Model>,
    pub volume: Handle<Volume>,
    pub scalars: Handle<Scalars>,
    pub field: Handle<ValueIndex>,
    pub levels: Vec<f64>,
}

impl Task for Isosurface {
    type Output = Derived;

    fn run(&self, progress: &Progress) -> Result<Derived> {
        let geometries = extract::isosurfaces(&self.volume, &self.field, &self.levels, progress)?;
        Ok(Derived::new(&self.shown, geometries, Some(Fit::Vertices), || {
            match (self.levels.first(), self.scalars.restricted_to(&self.shown).range) {
                (_, None) => "there are no values".into(),
                (_, Some([min, max])) if min == max => format!("all values are {}", format_value(min)),
                (None, _) => "the bands have no inner edges".into(),
                (Some(&level), Some(range)) => missed(level, level, range)
                    .unwrap_or_else(|| format!("no cell that is shown passes through {}", format_value(level))),
            }
        }))
    }
}

/// Why no values in `range` lie between `from` and `to`, if none do.
pub fn missed(from: f64, to: f64, [min, max]: [f64; 2]) -> Option<String> {
    let words = |verb: &str, bound: f64, end: &str, value: f64| {
        // Rounding must not make the two look the same.
        let short = Some(rounded(value)).filter(|short| *short != rounded(bound));
        format!(
            "no values {verb} {}; the {end} is {}",
            format_value(bound),
            short.unwrap_or_else(|| format_value(value))
        )
    };
    (max < from)
        .then(|| words("reach", from, "greatest", max))
        .or_else(|| (min > to).then(|| words("are as low as", to, "least", min)))
}

fn rounded(value: f64) -> String {
    format_value(crate::base::to_digits(value, 4))
}

#[derive(Clone, PartialEq)]
pub struct Trace {
    pub shown: Handle<Model>,
    pub volume: Handle<Volume>,
    pub field: Handle<Values>,
    pub tracing: Tracing,
}

impl Task for Trace {
    type Output = Derived;

    fn run(&self, progress: &Progress) -> Result<Derived> {
        let lines = extract::streamlines(&self.volume, &self.field, &self.tracing, progress)?;
        let geometries = if lines.ends.is_empty() { Vec::new() } else { vec![lines.geometry] };
        let derived = Derived::new(&self.shown, geometries, Some(Fit::Vertices), || {
            match (lines.seeds_inside, &self.tracing.seeds) {
                (0, Seeds::Automatic(_)) => "no solid or surface cells are shown",
                (0, _) => "no seed lies in the cells that are shown",
                (_, Seeds::Automatic(_)) => "the field is zero or missing everywhere",
                _ => "the field is zero at the seeds, or leads straight out of the mesh",
            }
            .into()
        });
        Ok(Derived { ends: Some(lines.ends), ..derived })
    }
}

#[derive(Clone, PartialEq)]
pub struct PlaceArrows {
    pub shown: Handle<Model>,
    pub field: Handle<Values>,
    /// The surfaces or lines on which they stand, unless they stand on the points.
    pub on: Option<Vec<Handle<Model>>>,
    pub style: ArrowStyle,
}

impl Task for PlaceArrows {
    type Output = Derived;

    fn run(&self, progress: &Progress) -> Result<Derived> {
        let geometry = |model: &Handle<Model>| Geometry { mesh: model.mesh.clone(), links: model.links.clone() };
        let on: Option<Vec<_>> = self.on.as_ref().map(|models| models.iter().map(geometry).collect());
        let arrows =
            extract::arrows(&extract::cells_of(&self.shown), &self.field, on.as_deref(), &self.style, progress)?;
        Ok(Derived::new(&self.shown, arrows.into_iter().collect(), None, || match on {
            Some(on) if on.iter().all(|it| it.mesh.primitive_count() == 0) => {
                "there is no surface for them to stand on".into()
            }
            _ => "the field is zero or missing wherever they would stand".into(),
        }))
    }
}
