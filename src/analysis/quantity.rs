//! What is plotted: a field, a coordinate or a formula over them.

use rayon::prelude::*;

use super::sites::{moved, on_surface, point_finder};
use super::{Component, Measure};
use crate::base::{Choice, Formula, Progress, Result, suggestion};
use crate::data::{Field, Location, Model, Numbers};

const AXES: [&str; 3] = ["x", "y", "z"];

/// A choice of one number for each point or cell of a model.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Quantity {
    /// A field's name, or else `x`, `y` or `z`.
    pub field: String,
    /// Tells apart a point field and a cell field of one name.
    pub location: Option<Location>,
    /// Used in place of `field` and `component`, unless it is blank.
    pub formula: Option<String>,
    /// A scalar field has only its value, whatever this says. Left out: [`Component::natural`].
    pub component: Option<Component>,
    /// Each value becomes `value * scale + offset`, given in that order.
    pub conversion: Option<[f64; 2]>,
    /// Whether cell or corner values are averaged at the points, after the measure is taken.
    pub averaged: bool,
}

impl Quantity {
    /// The names that a formula over `model` may use.
    pub fn variable_names(model: &Model) -> Vec<String> {
        variables(model).into_iter().map(|(name, _)| name).collect()
    }

    /// Its title, location and values, before any averaging.
    pub(super) fn read(&self, model: &Model, progress: &Progress) -> Result<(String, Location, Numbers)> {
        if let Some(text) = self.formula.as_deref().map(str::trim).filter(|text| !text.is_empty()) {
            let (location, values) = evaluate_formula(model, text, progress)?;
            return Ok((text.into(), location, values.into()));
        }
        let name = &self.field;
        let (title, variable) = match (model.field(name), AXES.iter().position(|axis| axis == name)) {
            (Some(field), _) if field.components == 1 => (name.clone(), Variable::Measure(field, Measure::Magnitude)),
            (Some(field), _) => {
                let component = self.component.clone().unwrap_or_else(|| Component::natural(field));
                match component {
                    Component::Measure(measure) if Measure::available(field.components).contains(&measure) => {
                        (format!("{name} ({})", measure.words()), Variable::Measure(field, measure))
                    }
                    _ => {
                        let keys: Vec<_> = Component::offered(field).iter().map(Component::key).collect();
                        return Err(format!("\"{name}\" has no {}; it has {}", component.key(), keys.join(", ")).into());
                    }
                }
            }
            (None, Some(axis)) => (name.clone(), Variable::Axis(axis)),
            (None, None) => {
                let axes = AXES.into_iter().filter(|axis| model.field(axis).is_none());
                let known: Vec<_> = model.fields.iter().map(|field| field.name.as_str()).chain(axes).collect();
                let hint = suggestion(name, known.iter().copied());
                return Err(format!("there is no field \"{name}\"{hint}; the fields are {}", known.join(", ")).into());
            }
        };
        Ok((title, variable.location(), variable.values(model, progress)?))
    }
}

#[derive(Clone, Copy)]
enum Variable<'a> {
    Axis(usize),
    Measure(&'a Field, Measure),
    Component(&'a Field, usize),
}

impl Variable<'_> {
    fn location(self) -> Location {
        match self {
            Self::Axis(_) => Location::Point,
            Self::Measure(field, _) | Self::Component(field, _) => field.location,
        }
    }

    fn values(self, model: &Model, progress: &Progress) -> Result<Numbers> {
        Ok(match self {
            Self::Axis(axis) => {
                // A surface's stray points are not drawn, so they must not stretch the range.
                let count = model.links.point_count;
                let is_drawn = model.cells.is_none().then(|| on_surface(model, Location::Point, count));
                let position = point_finder(model);
                tabulate(count, |point| match &is_drawn {
                    Some(is_drawn) if !is_drawn[point] => f64::NAN,
                    _ => position(point)[axis],
                })
            }
            Self::Measure(field, _) if field.components == 1 => field.read(progress)?.values,
            Self::Measure(field, measure) => {
                let tuples = field.read(progress)?;
                tabulate(tuples.tuple_count(), |tuple| measure.of(&tuples, tuple))
            }
            Self::Component(field, index) => {
                let tuples = field.read(progress)?;
                tabulate(tuples.tuple_count(), |tuple| tuples.component(tuple, index))
            }
        })
    }
}

fn tabulate(count: usize, value: impl Fn(usize) -> f64 + Sync + Send) -> Numbers {
    (0..count).into_par_iter().with_min_len(1 << 12).map(value).collect::<Vec<_>>().into()
}

/// Where names clash, the first wins.
fn variables(model: &Model) -> Vec<(String, Variable<'_>)> {
    let whole = model.fields.iter().map(|field| (field.name.clone(), Variable::Measure(field, Measure::Magnitude)));
    let mut all: Vec<_> = whole.chain((0..3).map(|axis| (AXES[axis].into(), Variable::Axis(axis)))).collect();
    for field in model.fields.iter().filter(|field| field.components > 1) {
        let (name, measures) = (&field.name, Measure::available(field.components).into_iter());
        all.extend(measures.map(|measure| (format!("{name}_{}", measure.key()), Variable::Measure(field, measure))));
        all.extend((0..field.components).map(|index| (format!("{name}_{index}"), Variable::Component(field, index))));
    }
    all
}

/// A formula that mixes locations is taken at corners if it has corner data, and else at cells' centres.
fn evaluate_formula(model: &Model, text: &str, progress: &Progress) -> Result<(Location, Vec<f64>)> {
    let (names, variables): (Vec<_>, Vec<_>) = variables(model).into_iter().unzip();
    let formula = Formula::parse(text, &names)?;
    let is_used = |location: &Location| formula.variables().iter().any(|&slot| variables[slot].location() == *location);
    let location = [Location::Corner, Location::Cell].into_iter().find(is_used).unwrap_or(Location::Point);
    let column = |&slot: &usize| {
        let (values, from) = (variables[slot].values(model, progress)?, variables[slot].location());
        Ok((
            slot,
            if from == location { values } else { moved(model, |tuple| values.get(tuple), from, location).into() },
        ))
    };
    let columns: Vec<_> = formula.variables().iter().map(column).collect::<Result<_>>()?;
    let count = columns.iter().map(|(_, values)| values.len()).min().unwrap_or(model.links.point_count);
    let evaluate = |row: &mut Vec<f64>, tuple| {
        columns.iter().for_each(|(slot, values)| row[*slot] = values.get(tuple));
        formula.evaluate(row)
    };
    let tuples = (0..count).into_par_iter().with_min_len(1 << 12);
    Ok((location, tuples.map_init(|| vec![0.0; names.len()], evaluate).collect()))
}
