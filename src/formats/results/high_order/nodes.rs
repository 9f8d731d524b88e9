//! Where each node of an element is. The orders follow VTK's higher-order cell classes and the Gmsh manual.

use super::shape::{Place, Shape};

type Edges = &'static [[usize; 2]];
type Faces = &'static [&'static [usize]];

const TRIANGLE_EDGES: Edges = &[[0, 1], [1, 2], [2, 0]];

/// The edges of a Gmsh element, in the order and direction of their nodes.
pub fn gmsh_edges(shape: Shape) -> Edges {
    match shape {
        Shape::Line => &[[0, 1]],
        Shape::Triangle => TRIANGLE_EDGES,
        Shape::Quad => &[[0, 1], [1, 2], [2, 3], [3, 0]],
        Shape::Tetrahedron => &[[0, 1], [1, 2], [2, 0], [3, 0], [3, 2], [3, 1]],
        Shape::Hexahedron => {
            &[[0, 1], [0, 3], [0, 4], [1, 2], [1, 5], [2, 3], [2, 6], [3, 7], [4, 5], [4, 7], [5, 6], [6, 7]]
        }
        Shape::Wedge => &[[0, 1], [0, 2], [0, 3], [1, 2], [1, 4], [2, 5], [3, 4], [3, 5], [4, 5]],
        Shape::Pyramid => &[[0, 1], [0, 3], [0, 4], [1, 2], [1, 4], [2, 3], [2, 4], [3, 4]],
    }
}

pub fn vtk_edges(shape: Shape) -> Edges {
    match shape {
        Shape::Line | Shape::Triangle | Shape::Pyramid => gmsh_edges(shape),
        Shape::Quad => &[[0, 1], [1, 2], [3, 2], [0, 3]],
        Shape::Tetrahedron => &[[0, 1], [1, 2], [2, 0], [0, 3], [1, 3], [2, 3]],
        Shape::Hexahedron => {
            &[[0, 1], [1, 2], [3, 2], [0, 3], [4, 5], [5, 6], [7, 6], [4, 7], [0, 4], [1, 5], [2, 6], [3, 7]]
        }
        Shape::Wedge => &[[0, 1], [1, 2], [2, 0], [3, 4], [4, 5], [5, 3], [0, 3], [1, 4], [2, 5]],
    }
}

/// One step from `from` toward `to`, and how many steps that takes.
fn stride(from: Place, to: Place) -> (Place, i32) {
    let span = [0, 1, 2].map(|axis| to[axis] - from[axis]);
    (span.map(i32::signum), span.map(i32::abs).into_iter().max().unwrap_or(0))
}

/// The corners, and then the nodes along each edge.
pub fn outline(shape: Shape, orders: Place, edges: Edges) -> Vec<Place> {
    let mut nodes = shape.corners(orders);
    for &[from, to] in edges {
        let (start, (step, count)) = (nodes[from], stride(nodes[from], nodes[to]));
        nodes.extend((1..count).map(|k| [0, 1, 2].map(|axis| start[axis] + k * step[axis])));
    }
    nodes
}

/// Adds the nodes inside each face. `inside` lists them for a shape and its orders, from the face's first corner toward
/// its second and its last.
fn add_faces(nodes: &mut Vec<Place>, faces: Faces, inside: impl Fn(Shape, [i32; 2]) -> Vec<Place>) {
    for face in faces {
        let start = nodes[face[0]];
        let [(u, columns), (v, rows)] = [face[1], face[face.len() - 1]].map(|corner| stride(start, nodes[corner]));
        let places = inside(if face.len() == 3 { Shape::Triangle } else { Shape::Quad }, [columns, rows]);
        nodes.extend(places.iter().map(|&[i, j, _]| [0, 1, 2].map(|axis| start[axis] + i * u[axis] + j * v[axis])));
    }
}

/// The nodes inside an element, numbered as a smaller element of the same shape.
fn nested(shape: Shape, order: i32, nodes: fn(Shape, i32) -> Vec<Place>) -> Vec<Place> {
    let loss = match shape {
        Shape::Tetrahedron => 4,
        Shape::Triangle | Shape::Pyramid => 3,
        _ => 2,
    };
    let inner = match order - loss {
        ..0 => Vec::new(),
        0 => vec![[0; 3]],
        order => nodes(shape, order),
    };
    inner.iter().map(|place| [0, 1, 2].map(|axis| place[axis] + i32::from(axis < shape.dimension()))).collect()
}

/// The nodes inside a surface, row by row.
fn rows(shape: Shape, [columns, rows]: [i32; 2]) -> Vec<Place> {
    let row = |j| (1..if shape == Shape::Triangle { columns - j } else { columns }).map(move |i| [i, j, 0]);
    (1..rows).flat_map(row).collect()
}

/// The nodes of a complete Gmsh element.
pub fn gmsh(shape: Shape, order: i32) -> Vec<Place> {
    let faces: Faces = match shape {
        Shape::Line | Shape::Triangle | Shape::Quad => &[],
        Shape::Tetrahedron => &[&[0, 2, 1], &[0, 1, 3], &[0, 3, 2], &[3, 1, 2]],
        Shape::Hexahedron => {
            &[&[0, 3, 2, 1], &[0, 1, 5, 4], &[0, 4, 7, 3], &[1, 2, 6, 5], &[2, 3, 7, 6], &[4, 5, 6, 7]]
        }
        Shape::Wedge => &[&[0, 2, 1], &[3, 4, 5], &[0, 1, 4, 3], &[0, 3, 5, 2], &[1, 2, 5, 4]],
        Shape::Pyramid => &[&[0, 1, 4], &[3, 0, 4], &[1, 2, 4], &[2, 3, 4], &[0, 3, 2, 1]],
    };
    let mut nodes = outline(shape, [order; 3], gmsh_edges(shape));
    add_faces(&mut nodes, faces, |face, _| nested(face, order, gmsh));
    match shape {
        Shape::Line => {}
        Shape::Wedge => {
            let column = |[i, j, _]: Place| nested(Shape::Line, order, gmsh).into_iter().map(move |[k, ..]| [i, j, k]);
            nodes.extend(nested(Shape::Triangle, order, gmsh).into_iter().flat_map(column));
        }
        _ => nodes.extend(nested(shape, order, gmsh)),
    }
    nodes
}

/// The nodes of a Lagrange or Bézier cell other than a pyramid, with an order for each axis.
pub fn vtk(shape: Shape, orders: Place) -> Vec<Place> {
    let uniform = |shape, order| vtk(shape, [order; 3]);
    let mut nodes = outline(shape, orders, vtk_edges(shape));
    let layers = |base: Shape| {
        (1..orders[2]).flat_map(move |k| rows(base, [orders[0], orders[1]]).into_iter().map(move |[i, j, _]| [i, j, k]))
    };
    match shape {
        Shape::Line | Shape::Pyramid => {}
        Shape::Triangle => nodes.extend(nested(shape, orders[0], uniform)),
        Shape::Quad => nodes.extend(rows(shape, [orders[0], orders[1]])),
        Shape::Tetrahedron => {
            add_faces(&mut nodes, &[&[0, 1, 3], &[2, 3, 1], &[0, 3, 2], &[0, 2, 1]], |face, _| {
                nested(face, orders[0], uniform)
            });
            nodes.extend(nested(shape, orders[0], uniform));
        }
        Shape::Hexahedron => {
            let faces: Faces =
                &[&[0, 3, 7, 4], &[1, 2, 6, 5], &[0, 1, 5, 4], &[3, 2, 6, 7], &[0, 1, 2, 3], &[4, 5, 6, 7]];
            add_faces(&mut nodes, faces, rows);
            nodes.extend(layers(Shape::Quad));
        }
        Shape::Wedge => {
            add_faces(&mut nodes, &[&[0, 1, 2], &[3, 4, 5], &[0, 1, 4, 3], &[1, 2, 5, 4], &[2, 0, 3, 5]], rows);
            nodes.extend(layers(Shape::Triangle));
        }
    }
    nodes
}
