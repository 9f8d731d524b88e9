//! Elements of any order, from VTK and Gmsh themselves and in closed form.

use std::f64::consts::{FRAC_1_SQRT_2, PI};

use drape::data::Model;
use drape::filters::{EdgeKind, edges};
use glam::{DVec3, dvec3};

use super::support::{Grid, array, assert_near, enclosed_volume, fixture, quantity, scalars};
use super::{gmsh, parse};

/// In cells with straight sides, nodes in the right order put every point on a lattice that has so many `steps`.
fn assert_on_lattice(model: &Model, steps: f32) {
    let cells = model.cells.as_ref().unwrap();
    for cell in 0..cells.len() {
        let points: Vec<_> = cells.nodes(cell).iter().map(|&node| cells.point(node as usize) * steps).collect();
        assert!(
            points.iter().all(|at| at.distance(points[0]) < 7.0 && at.distance(at.round()) < 1e-3),
            "cell {cell} is distorted: {points:?}"
        );
    }
}

#[test]
fn the_nodes_of_vtk_and_gmsh_are_in_their_places() {
    let model = fixture("fourth_order.vtu");
    assert_near(model.mesh.area(), 2.0 + 3.0 * 6.0);
    assert_on_lattice(&model, 32.0);
    for shape in ["tet", "hex", "prism"] {
        let model = fixture(&format!("fourth_order_{shape}.msh"));
        assert_near(model.mesh.area(), 6.0);
        assert_near(enclosed_volume(&model), 1.0);
        assert_on_lattice(&model, 32.0);
    }
}

#[test]
fn only_the_elements_own_edges_are_edges() {
    let mesh = fixture("fourth_order_hex.msh").mesh;
    let edges = edges(&mesh, EdgeKind::Elements, &Default::default()).unwrap();
    assert_near(edges.iter().map(|&[a, b]| mesh.point(a).distance(mesh.point(b))).sum(), 12.0);
}

#[test]
fn a_solution_is_interpolated_between_the_nodes_of_unequal_orders() {
    let nodes = [[0, 0], [3, 0], [3, 2], [0, 2], [1, 0], [2, 0], [3, 1], [1, 2], [2, 2], [0, 1], [1, 1], [2, 1]];
    let solution = |at: DVec3| at.x.powi(3) * at.y * (2.0 - at.y);
    let mut grid = Grid::default();
    grid.add(70, nodes.map(|[x, y]| dvec3(x.into(), y.into(), 0.0)), true);
    grid.point_data = array("u", "", grid.points.iter().map(|&at| solution(at)));
    grid.cell_data = array("HigherOrderDegrees", r#"NumberOfComponents="3""#, [3, 2, 0]);
    let model = grid.model();
    let values = scalars(&model, &quantity("u")).at_vertices(&model);
    assert!(values.len() > 100 && model.warnings.is_empty());
    (0..values.len()).for_each(|vertex| assert_near(values[vertex], solution(model.mesh.point(vertex as u32))));
}

#[test]
fn a_rational_bezier_cell_is_a_true_arc_and_its_control_values_are_not_the_range() {
    let mut grid = Grid::default();
    grid.add(76, [[0., 0.], [1., 0.], [0., 1.], [0.5, 0.], [1., 1.], [0., 0.5]].map(|[x, y]| dvec3(x, y, 0.0)), true);
    grid.point_data =
        array("RationalWeights", "", [1.0, 1.0, 1.0, 1.0, FRAC_1_SQRT_2, 1.0]) + &array("u", "", [0, 0, 0, 0, 1, 0]);
    let model = grid.model();
    assert!((model.mesh.area() - PI / 4.0).abs() < 0.01);
    assert!(model.mesh.positions.iter().all(|at| at.length() < 1.000_001));
    assert_near(scalars(&model, &quantity("u")).range.unwrap()[1], FRAC_1_SQRT_2 / (1.0 + FRAC_1_SQRT_2));
}

#[test]
fn a_linear_view_spreads_over_a_cubic_gmsh_element() {
    let thirds = [[1, 0], [2, 0], [2, 1], [1, 2], [0, 2], [0, 1], [1, 1]];
    let nodes: String = thirds
        .iter()
        .zip(5..)
        .map(|([x, y], tag)| format!("{tag} {} {} 0\n", f64::from(*x) / 3.0, f64::from(*y) / 3.0))
        .collect();
    let element = "$Elements\n1\n8 21 0 1 2 3 5 6 7 8 9 10 11\n$EndElements\n";
    let view = "$ElementNodeData\n1\n\"v\"\n0\n3\n0\n1\n1\n8 3 0 2 5\n$EndElementNodeData";
    let model = parse("msh", gmsh(&format!("$Nodes\n7\n{nodes}$EndNodes\n{element}{view}"))).unwrap();
    for (vertex, value) in scalars(&model, &quantity("v")).at_vertices(&model).into_iter().enumerate() {
        assert_near(value, model.mesh.point(vertex as u32).dot(dvec3(2.0, 5.0, 0.0)));
    }
    assert!(
        model.warnings.is_empty()
            && (0..model.mesh.triangles.len()).all(|k| model.labels.cell(model.links.cell(k)) == 8)
    );
}
