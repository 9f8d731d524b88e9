//! What is plotted: a field, a coordinate or a formula over them.

use super::measure::Reduction;
use super::sites::{averaged_at_points, moved, on_surface, point_finder};
use super::{Component, Measure};
use crate::base::{Choice, Formula, Progress, Result, suggestion};
use crate::data::{Field, Location, Model, Numbers, Tuples};
use crate::filters::{skin, tabulated};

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
    /// One of the model's fields, with its location where the name alone would not tell which.
    pub fn of_field(model: &Model, field: &Field) -> Self {
        let location = model.has_namesake(field).then_some(field.location);
        Self { field: field.name.clone(), location, ..Self::default() }
    }

    /// The field that it names. The location only chooses between those of one name.
    pub fn field_in<'a>(&self, model: &'a Model) -> Option<&'a Field> {
        let is_meant = |field: &&Field| field.name == self.field && Some(field.location) == self.location;
        model.fields.iter().find(is_meant).or_else(|| model.field(&self.field))
    }

    /// The names that a formula over `model` may use.
    pub fn variable_names(model: &Model) -> Vec<String> {
        variables(model, None).into_iter().map(|(name, _)| name).collect()
    }

    /// What a formula calls its field and component.
    pub fn variable_name(&self, model: &Model) -> String {
        let Some(field) = self.field_in(model) else { return self.field.clone() };
        let stem = if model.has_namesake(field) { located_name(field) } else { field.name.clone() };
        if field.components == 1 { stem } else { format!("{stem}_{}", self.component_of(field).key()) }
    }

    fn component_of(&self, field: &Field) -> Component {
        self.component.as_ref().map_or_else(|| Component::natural(field), |component| component.as_offered(field))
    }

    /// Its title, location and values.
    pub(super) fn read(&self, model: &Model, progress: &Progress) -> Result<(String, Location, Numbers)> {
        let (title, mut location, mut values) = match self.formula.as_deref().map(str::trim) {
            Some(text) if !text.is_empty() => {
                let (location, values) = evaluate_formula(model, text, self.location, progress)?;
                (text.into(), location, values.into())
            }
            _ => {
                let (title, variable) = self.variable(model)?;
                (title, variable.location(), variable.own_values(model, progress)?)
            }
        };
        if self.averaged && location != Location::Point {
            values = averaged_at_points(model, &values, location, progress)?.into();
            location = Location::Point;
        }
        if let Some([scale, offset]) = self.conversion.filter(|&conversion| conversion != [1.0, 0.0]) {
            values = tabulated(values.len(), progress, |tuple| values.get(tuple) * scale + offset)?.into();
        }
        Ok((title, location, with_patches_filled(model, values, location)))
    }

    fn variable<'a>(&self, model: &'a Model) -> Result<(String, Variable<'a>)> {
        let name = &self.field;
        let Some(field) = self.field_in(model) else {
            let axis = AXES.iter().position(|axis| axis == name).ok_or_else(|| unknown_field(model, name))?;
            return Ok((name.clone(), Variable::Axis(axis)));
        };
        let (label, component) = (model.field_label(field), self.component_of(field));
        let reduction = component.reduction(field).ok_or_else(|| {
            let keys: Vec<_> = Component::offered(field).iter().map(Component::key).collect();
            format!("\"{label}\" has no component {}; it has {}", component.key(), keys.join(", "))
        })?;
        let title = match label.strip_suffix(')') {
            _ if field.components == 1 => label,
            Some(unclosed) if model.has_namesake(field) => format!("{unclosed}, {})", component.words()),
            _ => format!("{label} ({})", component.words()),
        };
        Ok((title, Variable::Field(field, component, reduction)))
    }
}

fn unknown_field(model: &Model, name: &str) -> String {
    let axes = AXES.into_iter().filter(|axis| model.field(axis).is_none());
    let hint = suggestion(name, model.fields.iter().map(|field| field.name.as_str()).chain(axes.clone()));
    let known: Vec<_> = model.fields.iter().map(|field| model.field_label(field)).chain(axes.map(Into::into)).collect();
    format!("there is no field \"{name}\"{hint}; the fields are {}", known.join(", "))
}

fn with_patches_filled(model: &Model, values: Numbers, location: Location) -> Numbers {
    let fill = |tuples, cells: &crate::data::Cells| cells.with_patches_filled(tuples, location);
    model.cells.iter().fold(Tuples { components: 1, values }, fill).values
}

enum Variable<'a> {
    Axis(usize),
    Field(&'a Field, Component, Reduction),
}

impl Variable<'_> {
    fn location(&self) -> Location {
        match self {
            Self::Axis(_) => Location::Point,
            Self::Field(field, ..) => field.location,
        }
    }

    /// Without those that patches take from the volume.
    fn own_values(&self, model: &Model, progress: &Progress) -> Result<Numbers> {
        match self {
            &Self::Axis(axis) => {
                // A surface's stray points are not drawn, so they must not stretch the range.
                let count = model.links.point_count;
                let is_solid = model.cells.as_ref().is_some_and(skin::has_volume);
                let is_drawn = (!is_solid).then(|| on_surface(model, Location::Point, count));
                let position = point_finder(model);
                let coordinate = |point: usize| match &is_drawn {
                    Some(is_drawn) if !is_drawn[point] => f64::NAN,
                    _ => position(point)[axis],
                };
                Ok(tabulated(count, progress, coordinate)?.into())
            }
            Self::Field(field, ..) if field.components == 1 => Ok(field.read(progress)?.values),
            Self::Field(field, component, reduction) => {
                let tuples = field.read(progress)?;
                let named = as_square_matrix(field, &tuples).and_then(|field| component.reduction(&field));
                let reduction = named.unwrap_or(*reduction);
                Ok(tabulated(tuples.tuple_count(), progress, |tuple| reduction.of(&tuples, tuple))?.into())
            }
        }
    }
}

/// A plane stress of four unnamed components is xx yy zz xy, unless the middle two are equal everywhere.
fn as_square_matrix(field: &Field, tuples: &Tuples) -> Option<Field> {
    let differs = |tuple| {
        let [a, b] = [1, 2].map(|component| tuples.component(tuple, component));
        (a - b).abs() > 1e-6 * tuples.magnitude(tuple)
    };
    let is_unnamed_tensor =
        field.component_names.is_empty() && matches!(field.kind(), crate::data::TupleKind::Tensor(_));
    (field.components == 4 && is_unnamed_tensor && !(0..tuples.tuple_count()).any(differs))
        .then(|| Field { component_names: ["xx", "xy", "yx", "yy"].map(Into::into).into(), ..field.clone() })
}

fn located_name(field: &Field) -> String {
    format!("{}_{}", field.name, field.location.key())
}

/// Where names clash, the first wins. Of fields with one name, that is the one at `location`.
fn variables(model: &Model, location: Option<Location>) -> Vec<(String, Variable<'_>)> {
    let mut fields: Vec<_> = model.fields.iter().map(|field| (field.name.clone(), field)).collect();
    fields.sort_by_key(|(_, field)| location.is_some_and(|location| field.location != location));
    let namesakes = model.fields.iter().filter(|field| model.has_namesake(field));
    fields.extend(namesakes.map(|field| (located_name(field), field)));
    let variable = |name: String, field, component: Component| {
        let reduction = component.reduction(field)?;
        Some((name, Variable::Field(field, component, reduction)))
    };
    let whole =
        fields.iter().filter_map(|(name, field)| variable(name.clone(), field, Component::Measure(Measure::Magnitude)));
    let mut all: Vec<_> = whole.chain((0..3).map(|axis| (AXES[axis].into(), Variable::Axis(axis)))).collect();
    for (name, field) in fields.iter().filter(|(_, field)| field.components > 1) {
        let offered = Component::offered(field);
        let numbered = (0..offered.len()).map(Component::Index);
        let others: Vec<_> = Measure::ALL.iter().copied().map(Component::Measure).chain(numbered).collect();
        let others = others.into_iter().filter(|component| !offered.contains(component));
        let components = offered.iter().cloned().chain(others);
        all.extend(
            components.filter_map(|component| variable(format!("{name}_{}", component.key()), field, component)),
        );
    }
    let mut seen = std::collections::HashSet::new();
    all.retain(|(name, _)| seen.insert(name.clone()));
    all
}

/// A formula that mixes locations is taken at corners if it has corner data, and else at cells' centres.
fn evaluate_formula(
    model: &Model,
    text: &str,
    preferred: Option<Location>,
    progress: &Progress,
) -> Result<(Location, Vec<f64>)> {
    let (names, variables): (Vec<_>, Vec<_>) = variables(model, preferred).into_iter().unzip();
    let formula = Formula::parse(text, &names)?;
    let is_used = |location: &Location| formula.variables().iter().any(|&slot| variables[slot].location() == *location);
    let location = [Location::Corner, Location::Cell].into_iter().find(is_used).unwrap_or(Location::Point);
    let mut columns = vec![Numbers::from(Vec::<f32>::new()); names.len()];
    for &slot in formula.variables() {
        let from = variables[slot].location();
        let values = with_patches_filled(model, variables[slot].own_values(model, progress)?, from);
        columns[slot] = if from == location { values } else { moved(model, &values, from, location, progress)?.into() };
    }
    let count = formula.variables().iter().map(|&slot| columns[slot].len()).min().unwrap_or(model.links.point_count);
    Ok((location, tabulated(count, progress, |tuple| formula.evaluate_with(&|slot| columns[slot].get(tuple)))?))
}
