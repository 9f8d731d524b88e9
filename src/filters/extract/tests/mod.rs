//! Extracts and true numbers, against closed forms on uneven meshes of every cell type.

mod cuts;
mod flow;
mod numbers;

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DVec3, dvec3};

use super::Volume;
use super::cell::{Element, Values};
use crate::analysis::{Quantity, Scalars};
use crate::base::Progress;
use crate::data::cells::{Elements, Grid, Lattice, Points, Topology, cell_type, unflatten};
use crate::data::{Cells, Field, Location, Model, Tuples};
use crate::filters::skin::face::each_ring;

const HEXAHEDRON: &[&[usize]] = &[&[0, 1, 2, 3, 4, 5, 6, 7]];
const TETRAHEDRA: &[&[usize]] =
    &[&[0, 1, 2, 6], &[0, 3, 2, 6], &[0, 3, 7, 6], &[0, 4, 7, 6], &[0, 4, 5, 6], &[0, 1, 5, 6]];
const WEDGES: &[&[usize]] = &[&[0, 1, 2, 4, 5, 6], &[0, 2, 3, 4, 6, 7]];
/// Corner 8 is the middle of the box.
const PYRAMIDS: &[&[usize]] =
    &[&[0, 1, 2, 3, 8], &[4, 5, 6, 7, 8], &[0, 1, 5, 4, 8], &[3, 2, 6, 7, 8], &[0, 3, 7, 4, 8], &[1, 2, 6, 5, 8]];
const QUAD: &[&[usize]] = &[&[0, 1, 2, 3]];
const TRIANGLES: &[&[usize]] = &[&[0, 1, 2], &[0, 2, 3]];

/// Uneven stops from 0 to 1.
fn stops(count: usize) -> Vec<f64> {
    (0..=count).map(|k| k as f64 / count as f64).map(|t| t * (0.5 + 0.5 * t)).collect()
}

/// The unit cube or square as boxes, each split into cells of `kind`, whose corners are those of a `linear` type.
fn mesh(count: usize, linear: u8, kind: u8, pieces: &[&[usize]]) -> Cells {
    let (corners, element) = (Element::of(linear, 8).unwrap(), Element::of(kind, 27).unwrap());
    let (mut elements, mut points, mut numbers, mut weights) =
        (Elements::default(), Vec::new(), HashMap::new(), Vec::new());
    let size = [count, count, if element.domain.dimension() == 3 { count } else { 1 }];
    let (stops, cube) = (stops(count), &Element::of(cell_type::HEXAHEDRON, 8).unwrap().nodes);
    let mut boxes: Vec<_> = (0..size.iter().product()).map(|index| unflatten(index, size)).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut boxes);
    for place in boxes {
        let [low, high] = [0, 1].map(|step| DVec3::from(place.map(|k| stops[k + step])));
        for piece in pieces {
            let nodes = element.nodes.iter().map(|&node| {
                corners.weights(node, &mut weights);
                let corner = |k: usize| cube.get(k).copied().unwrap_or(DVec3::splat(0.5));
                let at = low + (high - low) * piece.iter().zip(&weights).map(|(&k, &w)| corner(k) * w).sum::<DVec3>();
                *numbers.entry((at * 1e6 + 0.37).as_ivec3()).or_insert_with(|| {
                    points.push(at.as_vec3());
                    points.len() as u32 - 1
                })
            });
            elements.push(kind, nodes);
        }
    }
    Cells::new(DVec3::ZERO, Points::Listed(points.into()), Topology::Listed(Arc::new(elements)))
}

fn lattice(count: usize) -> Cells {
    let lattice = Lattice { axes: [stops(count), stops(count), stops(count)], point_from_axes: DAffine3::IDENTITY };
    Cells::new(
        DVec3::ZERO,
        Points::Lattice(lattice.into()),
        Topology::Grid(Grid { size: [count + 1; 3], hidden: None }),
    )
}

fn moved(cells: &Cells, mut place: impl FnMut(DVec3) -> DVec3) -> Cells {
    cells.with_points((0..cells.point_count()).map(|k| place(cells.point(k).as_dvec3()).as_vec3()).collect())
}

/// With the inner points shaken, so that no cell is a box.
fn shaken(cells: &Cells, count: usize) -> Cells {
    let mut random = fastrand::Rng::with_seed(2);
    moved(cells, |at| {
        let is_inner = at.cmpgt(DVec3::ZERO) & at.cmplt(DVec3::ONE);
        at + DVec3::select(is_inner, dvec3(random.f64(), random.f64(), random.f64()) - 0.5, DVec3::ZERO) * 0.15
            / count as f64
    })
}

fn as_polyhedra(cells: &Cells) -> Cells {
    let mut elements = Elements::default();
    for cell in 0..cells.len() {
        let mut stream = Vec::new();
        each_ring(cells, cell, |_, ring| stream.extend([ring.len() as u32].iter().chain(ring)));
        elements.polyhedra.push((cell as u32, stream.into()));
        elements.push(cell_type::POLYHEDRON, cells.nodes(cell).to_vec());
    }
    Cells::new(cells.origin, cells.points.clone(), Topology::Listed(Arc::new(elements)))
}

fn linear_cubes(count: usize) -> Vec<(&'static str, Cells)> {
    let uneven = |kind, pieces| shaken(&mesh(count, kind, kind, pieces), count);
    vec![
        ("lattice", lattice(count)),
        ("curvilinear grid", shaken(&lattice(count), count)),
        ("hexahedra", uneven(12, HEXAHEDRON)),
        ("collapsed hexahedra", uneven(12, &[&[0, 1, 2, 2, 4, 5, 6, 6], &[0, 0, 2, 3, 4, 4, 6, 7]])),
        ("voxels", mesh(count, 12, 11, HEXAHEDRON)),
        ("tetrahedra", uneven(10, TETRAHEDRA)),
        ("wedges", uneven(13, WEDGES)),
        ("pyramids", uneven(14, PYRAMIDS)),
        ("polyhedra", as_polyhedra(&uneven(13, WEDGES))),
    ]
}

fn quadratic_cubes(count: usize) -> Vec<(&'static str, Cells)> {
    vec![
        ("10-node tetrahedra", mesh(count, 10, 24, TETRAHEDRA)),
        ("20-node hexahedra", mesh(count, 12, 25, HEXAHEDRON)),
        ("24-node hexahedra", mesh(count, 12, 33, HEXAHEDRON)),
        ("27-node hexahedra", mesh(count, 12, 29, HEXAHEDRON)),
        ("15-node wedges", mesh(count, 13, 26, WEDGES)),
        ("18-node wedges", mesh(count, 13, 32, WEDGES)),
        ("13-node pyramids", mesh(count, 14, 27, PYRAMIDS)),
    ]
}

fn linear(at: DVec3) -> f64 {
    1.0 + 2.0 * at.x - 3.0 * at.y + 5.0 * at.z
}

fn quadratic(at: DVec3) -> f64 {
    3.0 * at.x * at.x + 2.0 * at.y * at.z - at.z * at.z + at.x * at.y
}

fn vectors(cells: &Cells, field: impl Fn(DVec3) -> DVec3) -> Values {
    let numbers: Vec<_> = (0..cells.point_count()).flat_map(|k| field(cells.point(k).as_dvec3()).to_array()).collect();
    Values { location: Location::Point, tuples: Tuples { components: 3, values: numbers.into() } }
}

struct Case {
    model: Model,
    volume: Volume,
    scalars: Scalars,
}

fn case(cells: Cells, field: impl Fn(DVec3) -> f64) -> Case {
    let progress = Progress::default();
    let numbers: Vec<_> = (0..cells.point_count()).map(|k| field(cells.point(k).as_dvec3())).collect();
    let mut model = crate::filters::skin::model_of(cells, &progress).unwrap();
    model.fields.push(Field::new("f", Location::Point, 1, numbers));
    let scalars = Scalars::evaluate(&model, &Quantity { field: "f".into(), ..Quantity::default() }, &progress).unwrap();
    Case { volume: Volume::new(&model, None, &progress).unwrap(), model, scalars }
}

#[track_caller]
fn assert_near(found: impl Into<Option<f64>>, wanted: f64, tolerance: f64, name: &str) {
    let found = found.into();
    assert!(found.is_some_and(|found| (found - wanted).abs() <= tolerance), "{name}: {found:?} is not {wanted}");
}
