//! Shape functions and subdivisions, against polynomials and volumes.

use std::collections::HashSet;

use glam::DVec3;

use super::basis::{Basis, Family};
use super::shape::Shape;

fn bases(order: i32) -> impl Iterator<Item = Basis> {
    let families = [Family::Lagrange, Family::Bezier, Family::Gmsh, Family::Edges { is_gmsh: true }];
    let all = Shape::ALL
        .into_iter()
        .flat_map(move |shape| families.map(|family| Basis { shape, family, orders: [order; 3] }));
    all.filter(|basis| basis.shape != Shape::Pyramid || matches!(basis.family, Family::Edges { .. }))
}

#[test]
fn complete_elements_have_a_node_at_each_place() {
    for basis in (1..=7).flat_map(bases).filter(|basis| !matches!(basis.family, Family::Edges { .. })) {
        let (nodes, lattice) = (basis.nodes(), basis.shape.lattice(basis.order()));
        assert_eq!(nodes.len(), lattice.len(), "{basis:?}");
        assert_eq!(HashSet::<_>::from_iter(nodes), HashSet::from_iter(lattice), "{basis:?}");
    }
}

#[test]
fn shape_functions_reproduce_polynomials() {
    for basis in bases(4) {
        // Control points reproduce what is linear, and edges alone what is quadratic.
        let degree = match (basis.family, basis.shape) {
            (Family::Bezier, _) | (_, Shape::Pyramid) => 1,
            (Family::Edges { .. }, _) => 2,
            _ => 4,
        };
        let polynomial = |at: DVec3| (0.3 + at.dot(DVec3::new(1.0, -2.0, 0.7))).powi(degree);
        let nodes = basis.nodes();
        for at in basis.shape.lattice(7).into_iter().map(|place| place.map(|step| f64::from(step) / 7.0)) {
            let values = nodes.iter().map(|node| polynomial(DVec3::from(node.map(f64::from)) / 4.0));
            let found: f64 =
                basis.weights(&nodes, at).into_iter().zip(values).map(|(weight, value)| weight * value).sum();
            assert!((found - polynomial(at.into())).abs() < 1e-10, "{basis:?} at {at:?}");
        }
    }
}

#[test]
fn pieces_fill_their_shape_and_are_not_inverted() {
    let sixths = |shape: Shape| [6, 3, 6, 1, 6, 3, 2][shape as usize];
    for shape in Shape::ALL {
        let pieces = shape.pieces(5);
        assert_eq!(
            pieces.iter().map(|&(piece, _)| sixths(piece)).sum::<i32>(),
            sixths(shape) * 5_i32.pow(shape.dimension() as u32)
        );
        for (piece, corners) in pieces {
            let unit = piece.corners([1; 3]);
            let side = |axis: usize| {
                let corner = unit.iter().position(|&place| DVec3::from(place.map(f64::from)) == DVec3::AXES[axis]);
                corner.map_or(DVec3::AXES[axis], |k| {
                    DVec3::from([0, 1, 2].map(|a| f64::from(corners[k][a] - corners[0][a])))
                })
            };
            assert!(side(0).cross(side(1)).dot(side(2)) > 0.0, "{shape:?} {corners:?}");
        }
    }
}
