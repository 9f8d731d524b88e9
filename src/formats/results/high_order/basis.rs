//! The shape functions of an element of any order.

use super::nodes;
use super::shape::{Place, Shape};

/// Cell types of Drape's own, to which a [`Shape`] is added, for Gmsh's elements in Gmsh's node order.
pub const GMSH_COMPLETE: u8 = 240;
/// These have nodes on their edges alone.
pub const GMSH_INCOMPLETE: u8 = 248;
const VTK_LAGRANGE: u8 = 68;
const VTK_BEZIER: u8 = 75;

pub const MAX_ORDER: i32 = 32;
const MAX_NODES: usize = 2200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Lagrange,
    /// Only the corners lie on the cell. The other nodes are control points.
    Bezier,
    Gmsh,
    /// Blended from its edges, which are numbered as Gmsh's or else as VTK's.
    Edges {
        is_gmsh: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Basis {
    pub shape: Shape,
    pub family: Family,
    /// Along each axis.
    pub orders: Place,
}

fn complete_count(shape: Shape, orders: Place) -> usize {
    let [x, y, z] = orders.map(|order| order as usize + 1);
    match shape {
        Shape::Line => x,
        Shape::Triangle => x * (x + 1) / 2,
        Shape::Quad => x * y,
        Shape::Tetrahedron => x * (x + 1) * (x + 2) / 6,
        Shape::Hexahedron => x * y * z,
        Shape::Wedge => x * (x + 1) / 2 * z,
        Shape::Pyramid => x * (x + 1) * (2 * x + 1) / 6,
    }
}

impl Basis {
    /// The shape and family of a cell type that may have any order.
    pub fn family(cell_type: u8) -> Option<(Shape, Family)> {
        let families = [
            (VTK_LAGRANGE, Family::Lagrange),
            (VTK_BEZIER, Family::Bezier),
            (GMSH_COMPLETE, Family::Gmsh),
            (GMSH_INCOMPLETE, Family::Edges { is_gmsh: true }),
        ];
        let of = |(first, family)| Some((*Shape::ALL.get(usize::from(cell_type.checked_sub(first)?))?, family));
        families.into_iter().find_map(of)
    }

    /// That of a cell with so many nodes, and with the `stated` orders if they suit that number.
    pub fn of(cell_type: u8, node_count: usize, stated: Option<Place>) -> Option<Self> {
        let (shape, family) = Self::family(cell_type).filter(|_| node_count <= MAX_NODES)?;
        let count = |orders: Place| match family {
            Family::Edges { .. } => {
                shape.corners(orders).len() + nodes::gmsh_edges(shape).len() * (orders[0] as usize - 1)
            }
            _ => complete_count(shape, orders),
        };
        let stated = stated.and_then(|[x, y, z]| match shape {
            Shape::Quad => Some([x, y, 1]),
            Shape::Hexahedron => Some([x, y, z]),
            Shape::Wedge => Some([x, x, z]),
            _ => None,
        });
        let stated = stated.filter(|orders| orders.iter().all(|order| (1..=MAX_ORDER).contains(order)));
        let orders = stated
            .into_iter()
            .chain((1..=MAX_ORDER).map(|order| [order; 3]))
            .find(|&orders| count(orders) == node_count);
        match (shape, family, orders) {
            (Shape::Pyramid, Family::Lagrange | Family::Bezier, _) => None,
            (Shape::Pyramid, _, Some(orders)) => Some(Self { shape, family: Family::Edges { is_gmsh: true }, orders }),
            (_, _, Some(orders)) => Some(Self { shape, family, orders }),
            // VTK also has quadratic cells with a node more in each triangle and in the middle.
            (Shape::Triangle | Shape::Tetrahedron | Shape::Wedge, Family::Lagrange, None) => {
                let family = Family::Edges { is_gmsh: false };
                [7, 15, 21]
                    .contains(&node_count)
                    .then_some(Self { shape, family, orders: [2; 3] })
                    .filter(|basis| basis.nodes().len() < node_count)
            }
            _ => None,
        }
    }

    pub fn order(self) -> i32 {
        self.orders.into_iter().max().unwrap_or(1)
    }

    fn edges(self) -> &'static [[usize; 2]] {
        if self.family == (Family::Edges { is_gmsh: true }) {
            nodes::gmsh_edges(self.shape)
        } else {
            nodes::vtk_edges(self.shape)
        }
    }

    /// Where the nodes that it uses are.
    pub fn nodes(self) -> Vec<Place> {
        match self.family {
            Family::Lagrange | Family::Bezier => nodes::vtk(self.shape, self.orders),
            Family::Gmsh => nodes::gmsh(self.shape, self.orders[0]),
            Family::Edges { .. } => nodes::outline(self.shape, self.orders, self.edges()),
        }
    }

    /// The weight of each of its `nodes` at a place given from 0 to 1.
    pub fn weights(self, nodes: &[Place], at: [f64; 3]) -> Vec<f64> {
        if let Family::Edges { .. } = self.family {
            return self.edge_weights(at);
        }
        // Each shape is a product of simplices: lines, a triangle or a tetrahedron.
        let simplices: &[&[usize]] = match self.shape {
            Shape::Line => &[&[0]],
            Shape::Triangle => &[&[0, 1]],
            Shape::Quad => &[&[0], &[1]],
            Shape::Tetrahedron => &[&[0, 1, 2]],
            Shape::Wedge => &[&[0, 1], &[2]],
            Shape::Hexahedron | Shape::Pyramid => &[&[0], &[1], &[2]],
        };
        let is_bezier = self.family == Family::Bezier;
        let weight = |node: &Place, axes: &[usize]| {
            simplex_weight(is_bezier, self.orders[axes[0]], axes.iter().map(|&axis| (node[axis], at[axis])))
        };
        nodes.iter().map(|node| simplices.iter().map(|axes| weight(node, axes)).product()).collect()
    }

    /// The linear element, plus each edge's departure from a straight line, which fades toward the other edges.
    fn edge_weights(self, at: [f64; 3]) -> Vec<f64> {
        let (linear, edges, order) = (self.shape.corner_weights(at), self.edges(), self.orders[0]);
        let is_edge = |a: usize, b: usize| edges.contains(&[a, b]) || edges.contains(&[b, a]);
        let mut weights = linear.clone();
        // Rounding can leave a weight just below zero, which would put a place far beyond the ends of an edge.
        let linear: Vec<_> = linear.into_iter().map(|weight| weight.max(0.0)).collect();
        for &[a, b] in edges {
            let in_triangles = (0..linear.len()).filter(|&c| is_edge(a, c) && is_edge(b, c)).map(|c| linear[c]);
            let reach = (linear[a] + linear[b] + in_triangles.sum::<f64>()).max(f64::MIN_POSITIVE);
            let (blend, along) = (linear[a] * linear[b] / reach, (1.0 + (linear[b] - linear[a]) / reach) / 2.0);
            let place = |node: i32| f64::from(node) / f64::from(order);
            for node in 1..order {
                let others = (1..order).filter(|&other| other != node);
                let basis: f64 = others.map(|other| (along - place(other)) / (place(node) - place(other))).product();
                let weight = blend * basis / (place(node) * (1.0 - place(node)));
                weights[a] -= weight * (1.0 - place(node));
                weights[b] -= weight * place(node);
                weights.push(weight);
            }
        }
        weights
    }
}

/// A Bernstein or Lagrange polynomial on a simplex. `axes` gives the node's step and the coordinate along each axis.
fn simplex_weight(is_bezier: bool, order: i32, axes: impl Iterator<Item = (i32, f64)> + Clone) -> f64 {
    let rest = axes.clone().fold((order, 1.0), |rest, (step, at)| (rest.0 - step, rest.1 - at));
    let (mut weight, mut degree) = (1.0, 0.0);
    for (step, at) in axes.chain([rest]) {
        for k in (0..step).map(f64::from) {
            degree += 1.0;
            weight *= if is_bezier { at * degree } else { at * f64::from(order) - k } / (k + 1.0);
        }
    }
    weight
}
