//! One number for each point, cell or corner of a whole data set.

use glam::DVec3;
use rayon::prelude::*;

use super::Quantity;
use super::sites::{for_each_corner, on_surface, point_finder, shown_tuples};
use super::spacing::without_round_off;
use crate::base::{CHUNK, Progress, Result};
use crate::data::{Blend, Links, Location, Model, ModelKind, Numbers, range_union};
use crate::filters::{Angles, skin};

/// A [`Quantity`] worked out over a whole data set, interior included. Cloning shares the values.
#[derive(Clone, Debug)]
pub struct Scalars {
    pub title: String,
    pub location: Location,
    /// The least and greatest finite value. One that passes a round number by mere round-off counts as that number.
    pub range: Option<[f64; 2]>,
    /// The same with its round-off.
    stored_range: [f64; 2],
    values: Numbers,
    /// They are directions in degrees.
    is_aspect: bool,
}

/// Where the least or greatest value is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extreme {
    pub value: f64,
    /// The point, or the cell's centre, in the file's own coordinates.
    pub position: DVec3,
    pub site: Site,
    /// Whether it lies inside the volume, where the surface does not show it.
    pub is_interior: bool,
}

/// A point or cell of a data set, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    Point(usize),
    Cell(usize),
}

impl Scalars {
    /// `model` is the data set as read from its file.
    pub fn evaluate(model: &Model, quantity: &Quantity, progress: &Progress) -> Result<Self> {
        let (title, location, values) = quantity.read(model, progress)?;
        let mut scalars = Self::new(title, location, values);
        let is_converted = quantity.conversion.is_some_and(|conversion| conversion != [1.0, 0.0]);
        scalars.is_aspect = (model.kind, location, &*scalars.title) == (ModelKind::Heights, Location::Point, "aspect")
            && !is_converted
            && scalars.range.is_some_and(|[least, greatest]| least >= 0.0 && greatest <= 360.0);
        // The control points of Bézier cells are not on them, and their values are not the solution's.
        let is_subdivided = model.cells.as_ref().is_some_and(|cells| cells.element_sides.is_some());
        Ok(if is_subdivided { scalars.restricted_to(model) } else { scalars })
    }

    /// The same values, with the range of what `model` shows, as [`crate::filters::selected`] gives it.
    pub fn restricted_to(&self, model: &Model) -> Self {
        let Some(is_shown) = shown_tuples(model, self.location, self.values.len()) else { return self.clone() };
        self.clone().with_range_where(|tuple| is_shown[tuple])
    }

    /// The values of some of the points, with the range of them all.
    pub fn of_points(&self, points: &[u32]) -> Self {
        let values: Vec<f64> = points.iter().map(|&point| self.values.get(point as usize)).collect();
        Self { values: values.into(), ..self.clone() }
    }

    pub fn from_cell_values(title: impl Into<String>, values: Vec<f64>) -> Self {
        Self::new(title.into(), Location::Cell, values.into())
    }

    pub(super) fn new(title: String, location: Location, values: Numbers) -> Self {
        Self { title, location, range: None, stored_range: [f64::NAN; 2], values, is_aspect: false }
            .with_range_where(|_| true)
    }

    fn with_range_where(self, counts: impl Fn(usize) -> bool + Sync) -> Self {
        let range = range_where(&self.values, counts);
        Self { range: range.map(without_round_off), stored_range: range.unwrap_or([f64::NAN; 2]), ..self }
    }

    /// The values, if they are directions that wrap round at north.
    pub fn angles(&self) -> Option<Angles> {
        Some(Angles { degrees: self.values.clone(), range: self.range.filter(|_| self.is_aspect)? })
    }

    /// One number for each tuple at [`Scalars::location`].
    pub fn numbers(&self) -> &Numbers {
        &self.values
    }

    /// One tuple's value, or NaN where it is missing or infinite.
    #[inline]
    pub fn value(&self, tuple: usize) -> f64 {
        let value = if tuple < self.values.len() { self.values.get(tuple) } else { f64::NAN };
        match self.range {
            Some([low, high]) if self.stored_range[0] <= value && value <= self.stored_range[1] => {
                value.max(low).min(high)
            }
            _ if value.is_finite() => value,
            _ => f64::NAN,
        }
    }

    /// Where `model`, which it was evaluated on or restricted to, has the ends of the range. Of equal values, one on the
    /// surface wins.
    pub fn extremes(&self, model: &Model) -> Option<[Extreme; 2]> {
        let range = self.range?;
        let is_cell_data = self.location == Location::Cell;
        let count = if is_cell_data { self.values.len() } else { model.links.point_count };
        let is_outside = on_surface(model, self.location, count);
        let is_shown = model.cells.as_ref().and_then(|_| shown_tuples(model, self.location, self.values.len()));
        let mut found: [Option<usize>; 2] = [None; 2];
        let mut consider = |tuple: usize, index: usize| {
            for (best, end) in found.iter_mut().zip(range) {
                if self.value(tuple) == end
                    && is_shown.as_ref().is_none_or(|is_shown| is_shown[tuple])
                    && best.is_none_or(|best| is_outside[index] && !is_outside[best])
                {
                    *best = Some(index);
                }
            }
        };
        match self.location {
            Location::Corner => {
                for_each_corner(model, &Progress::default(), |at| consider(at.tuple(self.location), at.point)).ok()?;
            }
            _ => (0..count).for_each(|tuple| consider(tuple, tuple)),
        }
        let position = point_finder(model);
        // A patch that only repeats the value of the cell beneath it is not where that value is from.
        let source = |cell: usize| {
            let carrier =
                model.cells.as_ref().and_then(|cells| cells.carrier(cell).filter(|&cell| !cells.is_hidden(cell)));
            carrier.filter(|&carrier| self.value(carrier) == self.value(cell)).unwrap_or(cell)
        };
        let extreme = |value, index: usize| Extreme {
            value,
            position: if is_cell_data { cell_center(model, source(index), &position) } else { position(index) },
            site: if is_cell_data { Site::Cell(source(index)) } else { Site::Point(index) },
            is_interior: model.cells.as_ref().is_some_and(skin::has_volume) && !is_outside[index],
        };
        Some([extreme(range[0], found[0]?), extreme(range[1], found[1]?)])
    }

    /// The value at each vertex of a model derived from the data set, with NaN where it is missing.
    /// For cell and corner data, each vertex must belong to one cell.
    pub fn at_vertices(&self, prepared: &Model) -> Vec<f64> {
        let (links, vertex_count) = (&prepared.links, prepared.mesh.positions.len());
        if self.location == Location::Point {
            let mut blended: Vec<f64> = Vec::with_capacity(links.blends.len());
            let at = |blended: &[f64], point: usize| match point.checked_sub(links.point_count) {
                Some(blend) => blended[blend],
                None => self.value(point),
            };
            // A blend may build on those before it, but the points' own values, which miss the cache, can be fetched at once.
            let fetch = |blend: &Blend| [self.value(blend.from as usize), self.value(blend.to as usize)];
            let fetched: Vec<_> = links.blends.par_iter().with_min_len(1 << 12).map(fetch).collect();
            for (blend, ends) in links.blends.iter().zip(fetched) {
                let own = |point: usize| ends[usize::from(point == blend.to as usize)];
                let value =
                    |point: usize| point.checked_sub(links.point_count).map_or_else(|| own(point), |k| blended[k]);
                blended.push(mix(blend, value));
            }
            let vertices = (0..vertex_count).into_par_iter().with_min_len(1 << 14);
            return vertices.map(|vertex| at(&blended, links.point(vertex))).collect();
        }
        let mut values = vec![f64::NAN; vertex_count];
        let cells = prepared.cells.as_ref().filter(|_| self.location == Location::Corner);
        for primitive in 0..prepared.mesh.primitive_count() {
            let cell = links.cell(primitive);
            for vertex in prepared.mesh.vertices(primitive).iter().map(|&vertex| vertex as usize) {
                values[vertex] = match cells.filter(|cells| cell < cells.len()) {
                    Some(cells) => {
                        self.in_cell(links, &cells.nodes(cell), cells.corners(cell).start, links.point(vertex))
                    }
                    None => self.value(cell),
                };
            }
        }
        values
    }

    /// Corner data at a point of the cell whose `nodes` start at the corner `first`.
    fn in_cell(&self, links: &Links, nodes: &[u32], first: usize, point: usize) -> f64 {
        match point.checked_sub(links.point_count) {
            Some(blend) => mix(&links.blends[blend], |end| self.in_cell(links, nodes, first, end)),
            None => nodes.iter().position(|&node| node as usize == point).map_or(f64::NAN, |k| self.value(first + k)),
        }
    }
}

/// The least and greatest finite value among the tuples that count.
fn range_where(values: &Numbers, counts: impl Fn(usize) -> bool + Sync) -> Option<[f64; 2]> {
    let run_range = |start: usize| {
        let counted = (start..values.len().min(start + CHUNK)).filter(|&tuple| counts(tuple));
        let finite = counted.map(|tuple| values.get(tuple)).filter(|value| value.is_finite());
        finite.fold([f64::INFINITY, f64::NEG_INFINITY], |range, value| range_union(range, [value; 2]))
    };
    let range = (0..values.len()).into_par_iter().step_by(CHUNK).map(run_range).reduce_with(range_union);
    range.filter(|[low, high]| low <= high)
}

fn mix(blend: &Blend, value: impl Fn(usize) -> f64) -> f64 {
    let from = value(blend.from as usize);
    from + (value(blend.to as usize) - from) * blend.t
}

fn cell_center(model: &Model, cell: usize, position: impl Fn(usize) -> DVec3) -> DVec3 {
    let mut points = Vec::new();
    if let Some(cells) = model.cells.as_ref().filter(|cells| cell < cells.len()) {
        points.extend(cells.nodes(cell).iter().map(|&point| point as usize));
    } else {
        let gather = |corner: super::sites::Corner| points.extend((corner.cell == cell).then_some(corner.point));
        for_each_corner(model, &Progress::default(), gather).ok();
    }
    points.iter().map(|&point| position(point)).sum::<DVec3>() / points.len() as f64
}
