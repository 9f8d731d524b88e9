//! One number for each point, cell or corner of a whole data set.

use glam::DVec3;
use rayon::prelude::*;

use super::Quantity;
use super::sites::{for_each_corner, moved, on_surface, point_finder};
use crate::base::{Progress, Result};
use crate::data::{Blend, Links, Location, Model, Numbers, finite_range};

/// A [`Quantity`] worked out over a whole data set, interior included. Cloning shares the values.
#[derive(Clone, Debug)]
pub struct Scalars {
    pub title: String,
    pub location: Location,
    /// The least and greatest finite value.
    pub range: Option<[f64; 2]>,
    values: Numbers,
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
        if quantity.averaged && location != Location::Point {
            let means = moved(model, |tuple| values.get(tuple), location, Location::Point);
            return Ok(Self::new(title, Location::Point, means.into()));
        }
        Ok(Self::new(title, location, values))
    }

    pub fn from_cell_values(title: impl Into<String>, values: Vec<f64>) -> Self {
        Self::new(title.into(), Location::Cell, values.into())
    }

    fn new(title: String, location: Location, values: Numbers) -> Self {
        let range = finite_range((0..values.len()).into_par_iter().with_min_len(1 << 14).map(|at| values.get(at)));
        Self { title, location, range, values }
    }

    /// One number for each tuple at [`Scalars::location`].
    pub fn numbers(&self) -> &Numbers {
        &self.values
    }

    /// One tuple's value, or NaN where it is missing or infinite.
    pub fn value(&self, tuple: usize) -> f64 {
        let value = if tuple < self.values.len() { self.values.get(tuple) } else { f64::NAN };
        if value.is_finite() { value } else { f64::NAN }
    }

    /// The least and the greatest value in `model`, which it was evaluated on. Of equal values, one on the surface wins.
    pub fn extremes(&self, model: &Model) -> Option<[Extreme; 2]> {
        let range = self.range?;
        let is_cell_data = self.location == Location::Cell;
        let count = if is_cell_data { self.values.len() } else { model.links.point_count };
        let is_outside = on_surface(model, self.location, count);
        let mut found: [Option<usize>; 2] = [None; 2];
        let mut consider = |value: f64, index: usize| {
            for (best, end) in found.iter_mut().zip(range) {
                if value == end && best.is_none_or(|best| is_outside[index] && !is_outside[best]) {
                    *best = Some(index);
                }
            }
        };
        match self.location {
            Location::Corner => for_each_corner(model, |at| consider(self.value(at.tuple(self.location)), at.point)),
            _ => (0..count).for_each(|tuple| consider(self.value(tuple), tuple)),
        }
        let position = point_finder(model);
        let extreme = |value, index: usize| Extreme {
            value,
            position: if is_cell_data { cell_center(model, index, &position) } else { position(index) },
            site: if is_cell_data { Site::Cell(index) } else { Site::Point(index) },
            is_interior: model.cells.is_some() && !is_outside[index],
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
            for blend in links.blends.iter() {
                blended.push(mix(blend, |point| at(&blended, point)));
            }
            let vertices = (0..vertex_count).into_par_iter().with_min_len(1 << 14);
            return vertices.map(|vertex| at(&blended, links.point(vertex))).collect();
        }
        let mut values = vec![f64::NAN; vertex_count];
        for (triangle, vertices) in prepared.mesh.triangles.iter().enumerate() {
            let cell = links.cell(triangle);
            for vertex in vertices.map(|vertex| vertex as usize) {
                values[vertex] = match prepared.cells.as_ref().filter(|_| self.location == Location::Corner) {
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

fn mix(blend: &Blend, value: impl Fn(usize) -> f64) -> f64 {
    let from = value(blend.from as usize);
    from + (value(blend.to as usize) - from) * blend.t
}

fn cell_center(model: &Model, cell: usize, position: impl Fn(usize) -> DVec3) -> DVec3 {
    let mut points = Vec::new();
    for_each_corner(model, |corner| points.extend((corner.cell == cell).then_some(corner.point)));
    points.iter().map(|&point| position(point)).sum::<DVec3>() / points.len() as f64
}
