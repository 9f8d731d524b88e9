//! The cells that extracts and samples are taken from.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::cell::Values;
use crate::data::cells::{Elements, Points, Topology, cell_type};
use crate::data::{Cells, Links, Mesh, Model, Primitive};
use crate::filters::skin::face::sides;

/// A model's cells. A plain mesh has its faces, lines and points as cells, numbered as its fields are.
pub fn cells_of(model: &Model) -> Cow<'_, Cells> {
    if let Some(cells) = &model.cells {
        return Cow::Borrowed(cells);
    }
    let mut points = vec![Vec3::NAN; model.links.point_count];
    let mut elements = Elements::default();
    for (mesh, links) in model.geometries() {
        let shift = (mesh.origin - model.mesh.origin).as_vec3();
        for (vertex, &position) in mesh.positions.iter().enumerate() {
            points.resize(points.len().max(links.point(vertex) + 1), Vec3::NAN);
            points[links.point(vertex)] = position + shift;
        }
        add_primitives(mesh, links, &mut elements);
    }
    let topology = Topology::Listed(Arc::new(elements));
    Cow::Owned(Cells::new(model.mesh.origin, Points::Listed(points.into()), topology))
}

/// Adds a cell for each run of primitives that has one number.
fn add_primitives(mesh: &Mesh, links: &Links, elements: &mut Elements) {
    let point = |vertex: u32| links.point(vertex as usize) as u32;
    let mut first = 0;
    while first < mesh.primitive_count() {
        let cell = links.cell(first);
        let run =
            first..(first..mesh.primitive_count()).find(|&k| links.cell(k) != cell).unwrap_or(mesh.primitive_count());
        first = run.end;
        (elements.types.len()..cell).for_each(|_| elements.push(cell_type::EMPTY, []));
        match mesh.primitive {
            Primitive::Points => elements.push(cell_type::POLY_VERTEX, run.map(|vertex| point(vertex as u32))),
            Primitive::Lines => {
                let ends = mesh.segments[run.clone()].iter().map(|&[_, end]| end);
                elements.push(cell_type::POLY_LINE, [mesh.segments[run.start][0]].into_iter().chain(ends).map(point));
            }
            Primitive::Triangles => match &mesh.triangles[run] {
                [triangle] => elements.push(cell_type::TRIANGLE, triangle.map(point)),
                triangles => elements.push(cell_type::POLYGON, outline(triangles.iter().map(|t| t.map(point)))),
            },
        }
    }
}

/// The ring around the triangles of one polygon.
fn outline(triangles: impl Iterator<Item = [u32; 3]>) -> Vec<u32> {
    let triangles: Vec<_> = triangles.collect();
    let mut all: Vec<_> = triangles.iter().flat_map(|triangle| sides(triangle)).collect();
    all.sort_unstable();
    let outer: Vec<_> = all.iter().copied().filter(|&(a, b)| all.binary_search(&(b, a)).is_err()).collect();
    let next = |&point: &u32| outer.get(outer.partition_point(|&(from, _)| from < point)).map(|&(_, to)| to);
    std::iter::successors(Some(triangles[0][0]), next).take(outer.len()).collect()
}

/// Whether one [`super::CellIndex`] serves both, as for the steps of a mesh that does not move.
pub fn same_mesh(a: &Cells, b: &Cells) -> bool {
    let same_points = || match (&a.points, &b.points) {
        (Points::Listed(a), Points::Listed(b)) => Arc::ptr_eq(a, b) || a == b,
        (Points::Lattice(a), Points::Lattice(b)) => a.axes == b.axes && a.point_from_axes == b.point_from_axes,
        _ => false,
    };
    let same_nodes = || match (&a.topology, &b.topology) {
        (Topology::Listed(a), Topology::Listed(b)) => {
            Arc::ptr_eq(a, b) || (a.types == b.types && a.offsets == b.offsets && a.connectivity == b.connectivity)
        }
        (Topology::Grid(a), Topology::Grid(b)) => a.size == b.size,
        _ => false,
    };
    a.origin == b.origin && same_points() && same_nodes()
}

/// A point field at the first `count` vertices of a mesh with these links.
pub fn point_values(links: &Links, count: usize, values: &Values) -> Vec<DVec3> {
    let mut blended: Vec<DVec3> = Vec::new();
    let at = |blended: &[DVec3], point: usize| match point.checked_sub(links.point_count) {
        Some(blend) => blended[blend],
        None => values.tuple(point),
    };
    for blend in links.blends.iter().filter(|_| count > 0) {
        let from = at(&blended, blend.from as usize);
        blended.push(from + (at(&blended, blend.to as usize) - from) * blend.t);
    }
    (0..count).map(|vertex| at(&blended, links.point(vertex))).collect()
}
