//! A point within a cell, and the values there.

use glam::{DVec3, dvec3};

use super::pieces::{each_flat_piece, each_sector};
use super::{Domain, Element};
use crate::base::interleave::prefetch;
use crate::base::{Progress, Result};
use crate::data::{Blend, Cells, Field, Location, Model, Numbers, TupleKind, Tuples};
use crate::filters::skin::face::form;

/// A field of one to three components in memory. Cloning shares its numbers.
#[derive(Clone, Debug)]
pub struct Values {
    pub location: Location,
    pub tuples: Tuples,
}

impl Values {
    pub fn scalars(location: Location, numbers: &Numbers) -> Self {
        Self { location, tuples: Tuples { components: 1, values: numbers.clone() } }
    }

    /// A vector field as x, y and z, in whichever order its file has the components.
    pub fn of_vector_field(model: &Model, field: &Field, progress: &Progress) -> Result<Self> {
        let mut tuples = model.read_field(field, progress)?;
        if let TupleKind::Vector(parts) = field.kind()
            && parts != [0, 1, 2].map(|axis| (axis < field.components).then_some(axis))
        {
            let vectors = (0..tuples.tuple_count()).flat_map(|tuple| tuples.vector(tuple, parts).to_array());
            tuples = Tuples { components: 3, values: vectors.collect::<Vec<_>>().into() };
        }
        Ok(Self { location: field.location, tuples })
    }

    /// A tuple, filled up with zeros. One that the field lacks is NaN.
    #[inline(always)]
    pub fn tuple(&self, tuple: usize) -> DVec3 {
        #[inline(always)]
        fn padded<T: Copy + Into<f64>>(numbers: &[T], tuple: usize, components: usize) -> DVec3 {
            match numbers.get(tuple * components..(tuple + 1) * components) {
                Some(&[x, y, z]) => dvec3(x.into(), y.into(), z.into()),
                Some(&[x, y]) => dvec3(x.into(), y.into(), 0.0),
                Some(&[x]) => dvec3(x.into(), 0.0, 0.0),
                _ => DVec3::NAN,
            }
        }
        match &self.tuples.values {
            Numbers::F32(numbers) => padded(numbers, tuple, self.tuples.components),
            Numbers::F64(numbers) => padded(numbers, tuple, self.tuples.components),
        }
    }

    /// Asks for the tuples that [`CellPoint::value`] reads in a cell.
    #[inline]
    pub fn prefetch(&self, cells: &Cells, cell: usize) {
        let tuple = |tuple: usize| match &self.tuples.values {
            Numbers::F32(numbers) => prefetch(numbers, tuple * self.tuples.components),
            Numbers::F64(numbers) => prefetch(numbers, tuple * self.tuples.components),
        };
        match self.location {
            Location::Point => cells.nodes(cell).iter().for_each(|&node| tuple(node as usize)),
            Location::Cell => tuple(cell),
            Location::Corner => cells.corners(cell).for_each(tuple),
        }
    }

    /// The values at a cell's nodes, in their order.
    #[inline]
    pub fn at_nodes(&self, cells: &Cells, cell: usize) -> impl Iterator<Item = DVec3> {
        let nodes = cells.nodes(cell);
        let first_corner = if self.location == Location::Corner { cells.corners(cell).start } else { 0 };
        (0..nodes.len()).map(move |k| match self.location {
            Location::Point => self.tuple(nodes[k] as usize),
            Location::Cell => self.tuple(cell),
            Location::Corner => self.tuple(first_corner + k),
        })
    }
}

pub fn is_vector(field: &Field) -> bool {
    matches!(field.kind(), TupleKind::Vector(_))
}

/// A point as a weight for each of the first nodes of a cell. It is filled again for each point, to spare allocations.
#[derive(Clone, Debug, Default)]
pub struct CellPoint {
    pub cell: usize,
    pub weights: Vec<f64>,
}

/// Smaller weights are rounding errors, which must not bring in a node's missing value.
const LEAST_WEIGHT: f64 = 1e-13;

impl CellPoint {
    /// Becomes `position`, an offset from the cells' origin, or a point of the cell near it. Tells how far off that is.
    pub fn place(&mut self, cells: &Cells, cell: usize, position: DVec3) -> f64 {
        let nodes = cells.nodes(cell);
        let node = |k: usize| cells.point(nodes[k] as usize).as_dvec3();
        self.cell = cell;
        if let Some(element) = Element::of(cells.cell_type(cell), nodes.len()) {
            let at = element.mapping(node).inverse(position, element.domain.center());
            element.weights(element.domain.clamp(at), &mut self.weights);
        } else {
            self.weights.clear();
            self.weights.resize(nodes.len(), 0.0);
            let is_placed = if form(cells, cell).is_volume() {
                self.place_in_polyhedron(cells, position)
            } else {
                self.place_on_pieces(cells, position, node)
            };
            if !is_placed {
                return f64::INFINITY;
            }
        }
        self.position(cells).distance(position)
    }

    fn place_in_polyhedron(&mut self, cells: &Cells, position: DVec3) -> bool {
        let (nodes, mut deepest, mut holders) = (cells.nodes(self.cell), f64::NEG_INFINITY, [0; 2]);
        let least = |weights: [f64; 4]| weights.into_iter().fold(f64::INFINITY, f64::min);
        each_sector(cells, self.cell, |sector| {
            let weights = sector.barycentric(position);
            if !weights.iter().all(|weight| weight.is_finite()) {
                return;
            }
            if least(weights) > -1e-3 {
                // A nudge takes the point off the walls between sectors, where two would count it.
                let nudge = dvec3(0.5377, 0.8622, 0.3188) * 1e-9 * sector.corners[0].distance(position);
                for (count, nudge) in holders.iter_mut().zip([nudge, -nudge]) {
                    *count += usize::from(least(sector.barycentric(position + nudge)) > 0.0);
                }
            }
            if least(weights) > deepest {
                deepest = least(weights);
                let clamped = weights.map(|weight| weight.max(0.0));
                let amounts = clamped.map(|weight| weight / clamped.iter().sum::<f64>());
                self.weights.fill(amounts[0] / nodes.len() as f64);
                sector.spread(&nodes, amounts, &mut self.weights);
            }
        });
        // The sectors of a concave cell reach outside it, where an even number of them overlap.
        deepest.is_finite() && !holders.iter().all(|&count| count > 0 && count % 2 == 0)
    }

    fn place_on_pieces(&mut self, cells: &Cells, position: DVec3, node: impl Fn(usize) -> DVec3) -> bool {
        let mut nearest = (f64::INFINITY, [0; 3], [0.0; 3]);
        each_flat_piece(cells, self.cell, |piece| {
            let places: [usize; 3] = std::array::from_fn(|k| piece[k % piece.len()]);
            let first = node(places[0]);
            let (u, v, to) = (node(places[1]) - first, node(places[2]) - first, position - first);
            let normal = u.cross(v);
            let at = match piece.len() {
                1 => DVec3::ZERO,
                2 => DVec3::X * (u.dot(to) / u.length_squared()),
                _ => dvec3(to.cross(v).dot(normal), u.cross(to).dot(normal), 0.0) / normal.length_squared(),
            };
            let at = if at.is_finite() { Domain::Triangle.clamp(at) } else { DVec3::ZERO };
            let at = if piece.len() == 2 { at.with_y(0.0) } else { at };
            let distance = (u * at.x + v * at.y).distance(to);
            if distance < nearest.0 {
                nearest = (distance, places, [1.0 - at.x - at.y, at.x, at.y]);
            }
        });
        if nearest.0.is_finite() {
            nearest.1.into_iter().zip(nearest.2).for_each(|(place, weight)| self.weights[place] += weight);
        }
        nearest.0.is_finite()
    }

    /// Its offset from the cells' origin.
    #[inline]
    pub fn position(&self, cells: &Cells) -> DVec3 {
        let nodes = cells.nodes(self.cell);
        nodes.iter().zip(&self.weights).map(|(&node, &weight)| cells.point(node as usize).as_dvec3() * weight).sum()
    }

    #[inline]
    pub fn value(&self, cells: &Cells, values: &Values) -> DVec3 {
        if values.location == Location::Cell {
            return values.tuple(self.cell);
        }
        if values.location == Location::Point {
            let nodes = cells.nodes(self.cell);
            let first = values.tuple(nodes[0] as usize);
            let rest =
                nodes.iter().zip(&self.weights).map(|(&node, &weight)| (values.tuple(node as usize) - first) * weight);
            let value = first + rest.sum::<DVec3>();
            // A missing value counts only if it has weight, which the slower way below finds out.
            if value.is_finite() {
                return value;
            }
        }
        let weighted = values.at_nodes(cells, self.cell).zip(&self.weights);
        let mut weighted = weighted.filter(|(_, weight)| weight.abs() > LEAST_WEIGHT);
        // Differences from one node keep a constant field exactly constant.
        let Some((first, _)) = weighted.next() else { return DVec3::NAN };
        first + weighted.map(|(value, &weight)| (value - first) * weight).sum::<DVec3>()
    }

    /// Adds the chain of blends that makes this point, and gives its number. `first_blend` is the number of `blends[0]`.
    pub fn link(&self, cells: &Cells, first_blend: usize, blends: &mut Vec<Blend>) -> u32 {
        let nodes = cells.nodes(self.cell);
        let weighted = || nodes.iter().copied().zip(self.weights.iter().copied());
        // With the negative weights last, the running total never comes near zero.
        let mut ordered = (weighted().filter(|&(_, weight)| weight > LEAST_WEIGHT))
            .chain(weighted().filter(|&(_, weight)| weight < -LEAST_WEIGHT));
        let (mut point, mut total) = ordered.next().unwrap_or((nodes[0], 1.0));
        for (node, weight) in ordered {
            total += weight;
            blends.push(Blend { from: point, to: node, t: weight / total });
            point = (first_blend + blends.len() - 1) as u32;
        }
        point
    }
}
