//! Elements of high order become linear cells, so that the skin, cuts and samples all show their shape and solution.

mod basis;
mod nodes;
mod pattern;
mod shape;
#[cfg(test)]
mod tests;
mod values;

use std::sync::Arc;

use glam::DVec3;
use rustc_hash::FxHashMap;

use self::basis::Family;
pub use self::basis::{Basis, GMSH_COMPLETE, GMSH_INCOMPLETE};
pub use self::nodes::gmsh as gmsh_nodes;
use self::pattern::Pattern;
pub use self::shape::Shape;
use self::values::Subdivision;
use super::dataset::{Coordinates, DataSet};
use crate::base::{Progress, Result};
use crate::data::cells::{Elements, Topology, cell_type};
use crate::data::{Location, Numbers, Shared, Tuples};
use crate::filters::skin::Form;

/// VTK's names for the arrays that give each cell's orders, and the weights of a rational Bézier cell's points.
pub const ORDERS: &str = "HigherOrderDegrees";
pub const WEIGHTS: &str = "RationalWeights";

/// A mesh that would have fewer cells than this is divided more finely than its nodes are.
const SMALL_MESH: usize = 400_000;
/// Dividing more finely than the nodes stops at so many steps along an edge.
const FINE_STEPS: i32 = 16;

/// Subdivides the elements that need it, if any do, and then returns the [`crate::data::Cells::element_sides`].
/// The file's points keep their numbers.
pub fn subdivide(data: &mut DataSet, progress: &Progress) -> Result<Option<Shared<u8>>> {
    let (Topology::Listed(elements), Coordinates::Listed(points)) = (data.topology.clone(), data.coordinates.clone())
    else {
        return Ok(None);
    };
    let needs_it = |cell: usize| match (elements.types[cell], elements.corners(cell).len()) {
        (68, count) => count > 3,
        (75, count) => count > 2,
        (kind, count) => kind > 68 && Basis::family(kind).is_some() && !matches!(Form::of(kind, count), Form::Fixed(_)),
    };
    if elements.types.iter().fold(0, |last, &kind| last.max(kind)) < 68 || !(0..elements.types.len()).any(needs_it) {
        return Ok(None);
    }
    let array = |name: &str, location| {
        let array = data.arrays.iter().find(|array| array.field.name == name && array.field.location == location);
        array.map(|array| array.field.read(progress)).transpose()
    };
    let (bases, basis_of_cell) = bases(&elements, array(ORDERS, Location::Cell)?.as_ref());
    let steps = steps(&bases, elements.connectivity.len());
    let patterns = bases.iter().map(|&(basis, _)| Pattern::new(basis, steps, progress)).collect::<Result<_>>()?;
    let mut subdivision = Subdivision {
        elements: with_hexahedra_renumbered(elements, &points, &bases, &basis_of_cell),
        rational_weights: array(WEIGHTS, Location::Point)?.map(|weights| weights.values),
        patterns,
        pattern_of_cell: basis_of_cell,
        point_count: points.len() / 3,
        new_points: Vec::new(),
        first_pieces: vec![0],
    };
    let (linear, element_sides) = linear_cells(&mut subdivision, progress)?;
    data.topology = Topology::Listed(Arc::new(linear));
    Arc::new(subdivision).carry_over(data, &points, progress)?;
    Ok(Some(element_sides.into()))
}

/// Each basis with its number of cells, and each cell's place in that list.
fn bases(elements: &Elements, orders: Option<&Tuples>) -> (Vec<(Basis, usize)>, Vec<Option<u32>>) {
    let (mut bases, mut known) = (Vec::new(), FxHashMap::default());
    let basis_of = |cell: usize| {
        let stated = orders
            .filter(|orders| orders.components == 3)
            .map(|orders| [0, 1, 2].map(|axis| orders.component(cell, axis) as i32));
        let key = (elements.types[cell], elements.corners(cell).len(), stated);
        let index = *known.entry(key).or_insert_with(|| {
            let basis = Basis::of(key.0, key.1, stated)?;
            bases.iter().position(|&(other, _)| other == basis).or_else(|| {
                bases.push((basis, 0));
                Some(bases.len() - 1)
            })
        });
        bases[index?].1 += 1;
        index.map(|index| index as u32)
    };
    let basis_of_cell = (0..elements.types.len()).map(basis_of).collect();
    (bases, basis_of_cell)
}

/// How many steps every edge gets, so that neighbours agree: a multiple of the highest order, unless a few elements of
/// such an order would make all the others too many.
fn steps(bases: &[(Basis, usize)], corner_count: usize) -> i32 {
    let order = bases.iter().map(|(basis, _)| basis.order()).max().unwrap_or(1);
    let cost = |steps: i32| -> usize {
        let pieces = |basis: Basis| (steps as usize).pow(basis.shape.dimension() as u32);
        // A pattern's weights take room too.
        bases.iter().map(|&(basis, count)| pieces(basis) * (count + basis.nodes().len() / 8)).sum()
    };
    let finer =
        (2..=4).rev().map(|times| times * order).find(|&steps| steps <= FINE_STEPS && cost(steps) <= SMALL_MESH);
    finer.or_else(|| (1..=order).rev().find(|&steps| cost(steps) <= 2 * SMALL_MESH + 8 * corner_count)).unwrap_or(1)
}

/// VTK 9 swapped the last two edges of the Lagrange hexahedron, and legacy files do not say which order they follow.
/// Each of the two edges lies nearer to its own corners.
fn with_hexahedra_renumbered(
    mut elements: Arc<Elements>,
    points: &Numbers,
    bases: &[(Basis, usize)],
    basis_of_cell: &[Option<u32>],
) -> Arc<Elements> {
    let position = |point: &u32| DVec3::from([0, 1, 2].map(|axis| points.get(3 * *point as usize + axis)));
    for (cell, basis) in
        basis_of_cell.iter().enumerate().filter_map(|(cell, index)| Some((cell, bases[(*index)? as usize].0)))
    {
        if basis.shape == Shape::Hexahedron && matches!(basis.family, Family::Lagrange | Family::Bezier) {
            let [x, y, z] = basis.orders.map(|order| order as usize - 1);
            let (nodes, start) = (elements.nodes(cell), 8 + 4 * (x + y) + 2 * z);
            let [third, fourth] =
                [start, start + z].map(|start| nodes[start..start + z].iter().map(position).sum::<DVec3>());
            let [c2, c3, c6, c7] = [2, 3, 6, 7].map(|corner| position(&nodes[corner]));
            if (third - fourth).dot(c2 + c6 - c3 - c7) < 0.0 {
                let start = elements.corners(cell).start + start;
                Arc::make_mut(&mut elements).connectivity[start..start + 2 * z].rotate_left(z);
            }
        }
    }
    elements
}

/// The linear cells with their [`crate::data::Cells::element_sides`]. It notes the new points in `subdivision`.
fn linear_cells(subdivision: &mut Subdivision, progress: &Progress) -> Result<(Elements, Vec<u8>)> {
    let Subdivision { elements, patterns, pattern_of_cell, point_count, new_points, first_pieces, .. } = subdivision;
    let (mut linear, mut sides) = (Elements::default(), Vec::new());
    let (mut shared, mut points) = (FxHashMap::default(), Vec::new());
    for (cell, pattern) in pattern_of_cell.iter().enumerate() {
        progress.check()?;
        let nodes = elements.nodes(cell);
        if let Some(pattern) = pattern.map(|index| &patterns[index as usize]) {
            points.clear();
            for (index, sample) in pattern.samples.iter().enumerate() {
                let mut point = || match sample.weights[..] {
                    [(node, _)] => nodes[node],
                    _ => {
                        new_points.push([cell as u32, index as u32]);
                        (*point_count + new_points.len() - 1) as u32
                    }
                };
                let is_inside = pattern.is_solid && sample.sides == 0;
                points.push(if is_inside { point() } else { *shared.entry(sample.print(nodes)).or_insert_with(point) });
            }
            for (kind, samples) in &pattern.pieces {
                linear.push(*kind, samples.iter().map(|&sample| points[sample]));
                sides.extend(samples.iter().map(|&sample| pattern.samples[sample].sides));
            }
        } else {
            if elements.types[cell] == cell_type::POLYHEDRON {
                let faces = elements.polyhedra.binary_search_by_key(&(cell as u32), |(cell, _)| *cell);
                linear
                    .polyhedra
                    .extend(faces.map(|index| (linear.types.len() as u32, elements.polyhedra[index].1.clone())));
            }
            linear.push(elements.types[cell], nodes.iter().copied());
            sides.resize(linear.connectivity.len(), u8::MAX);
        }
        if linear.connectivity.len() + *point_count >= u32::MAX as usize {
            return Err(format!("the subdivided cells have more than {} nodes in all", u32::MAX).into());
        }
        first_pieces.push(linear.types.len() as u32);
    }
    Ok((linear, sides))
}
