//! Values at points, and integrals.

use super::*;
use crate::analysis::volume::{Measured, Sampler, Surface, line_profile, of_model, of_set, total_volume};
use crate::data::{Members, NamedSet, SetKind};

fn random_points(count: usize) -> impl Iterator<Item = DVec3> {
    let mut random = fastrand::Rng::with_seed(3);
    (0..count).map(move |_| dvec3(random.f64(), random.f64(), random.f64()))
}

#[test]
fn every_solid_reproduces_the_fields_of_its_order() {
    let linears = linear_cubes(3).into_iter().map(|cube| (cube, linear as fn(DVec3) -> f64, 3.0));
    let quadratics = quadratic_cubes(2).into_iter().map(|cube| (cube, quadratic as _, 17.0 / 12.0));
    for ((name, cells), field, integral) in linears.chain(quadratics) {
        let Case { model, volume, scalars } = case(cells, field);
        let sampler = Sampler(volume);
        for at in random_points(60).chain([DVec3::ZERO, DVec3::ONE, dvec3(1.0, 0.3, 0.4)]) {
            assert_near(sampler.value(&scalars, at), field(at), 1e-5, name);
        }
        assert_eq!(sampler.value(&scalars, dvec3(1.001, 0.5, 0.5)), None, "{name}");
        let measured = Measured { vectors: Some(vectors(&sampler.0.cells, |at| at)), ..Measured::of(&scalars) };
        let figures = of_model(&model, &measured, &Progress::default()).unwrap();
        assert_near(figures.volume, 1.0, 1e-6, name);
        assert_near(figures.area, 6.0, 1e-6, name);
        assert_near(figures.integral, integral, 1e-5, name);
        assert_near(figures.flux, 3.0, 1e-5, name);
    }
}

#[test]
fn every_shell_reproduces_the_fields_of_its_order() {
    let tilt = DAffine3::from_rotation_x(0.6);
    let shells = [(5, 5, TRIANGLES), (9, 9, QUAD), (9, 8, QUAD), (9, 30, QUAD)].map(|shell| (shell, true));
    let curved = [(5, 22, TRIANGLES), (5, 34, TRIANGLES), (9, 23, QUAD), (9, 28, QUAD)].map(|shell| (shell, false));
    for ((corners, kind, pieces), is_linear) in shells.into_iter().chain(curved) {
        let (field, integral) = if is_linear { (linear as fn(DVec3) -> f64, 0.5) } else { (quadratic as _, 1.25) };
        let cells = moved(&mesh(3, corners, kind, pieces), |at| tilt.transform_point3(at));
        let Case { model, volume, scalars } = case(cells, |at| field(tilt.inverse().transform_point3(at)));
        let (sampler, name) = (Sampler(volume), format!("type {kind}"));
        for at in random_points(20).map(|at| at.with_z(0.0)) {
            assert_near(sampler.value(&scalars, tilt.transform_point3(at.with_z(1e-5))), field(at), 1e-5, &name);
            assert_eq!(sampler.value(&scalars, tilt.transform_point3(at.with_z(0.01))), None);
        }
        let figures = of_model(&model, &Measured::of(&scalars), &Progress::default()).unwrap();
        assert_eq!(figures.volume, None);
        assert_near(figures.area, 1.0, 1e-6, &name);
        assert_near(figures.mean, integral, 1e-5, &name);
    }
}

#[test]
fn curved_cells_have_their_curved_volume_and_values() {
    // The bend is quadratic, so the cells take it exactly. Its Jacobian is 1 + x.
    let bend = |at: DVec3| dvec3(at.x + at.x * at.x / 2.0, at.y + 0.8 * at.x * (1.0 - at.x), at.z);
    for (name, cells) in quadratic_cubes(1) {
        let Case { model, volume, scalars } = case(moved(&cells, bend), linear);
        assert_near(total_volume(&model, &Progress::default()).unwrap(), 1.5, 1e-6, name);
        for at in random_points(30).chain([dvec3(0.4, 0.999, 0.5)]).map(bend) {
            assert_near(Sampler(volume.clone()).value(&scalars, at), linear(at), 1e-5, name);
        }
    }
}

fn listed(points: &[[f32; 3]], elements: Elements) -> Cells {
    let points: Vec<_> = points.iter().map(|&point| point.into()).collect();
    Cells::new(DVec3::ZERO, Points::Listed(points.into()), Topology::Listed(Arc::new(elements)))
}

#[test]
fn a_concave_polyhedron_has_nothing_in_its_hollow() {
    let outline = [[0., 0.], [3., 0.], [3., 3.], [2., 3.], [2., 1.], [1., 1.], [1., 3.], [0., 3.]];
    let points: Vec<_> = [0.0, 1.0].iter().flat_map(|&z| outline.map(|[x, y]| [x, y, z])).collect();
    let walls = (0..8).flat_map(|k| [4, k, (k + 1) % 8, 8 + (k + 1) % 8, 8 + k]);
    let stream: Vec<u32> = walls.chain([8].into_iter().chain(0..8)).chain([8].into_iter().chain(8..16)).collect();
    let mut elements = Elements { polyhedra: vec![(0, stream.into())], ..Elements::default() };
    elements.push(cell_type::POLYHEDRON, 0..16);
    let Case { model, volume, scalars } = case(listed(&points, elements), linear);
    assert_near(total_volume(&model, &Progress::default()).unwrap(), 7.0, 1e-9, "a channel");
    for at in random_points(100).map(|at| at * dvec3(3.0, 3.0, 1.0)) {
        let value = Sampler(volume.clone()).value(&scalars, at);
        match at.y > 1.0 && (1.0..2.0).contains(&at.x) {
            true => assert_eq!(value, None, "{at}"),
            false => assert_near(value, linear(at), 1e-9, "a channel"),
        }
    }
}

#[test]
fn beams_have_a_length_and_node_sets_a_sum() {
    let mut elements = Elements::default();
    elements.push(21, [0, 2, 1]);
    elements.push(cell_type::POLY_LINE, [2, 3, 4]);
    let points = [[0., 0., 0.], [0.5, 0., 0.], [1., 0., 0.], [1., 2., 0.], [1., 2., 3.]];
    let Case { model, volume, scalars } = case(listed(&points, elements), |at| at.x * at.x + at.y);
    assert_near(Sampler(volume.clone()).value(&scalars, dvec3(0.3, 0.0, 0.0)), 0.09, 1e-12, "quadratic");
    assert_near(Sampler(volume).value(&scalars, dvec3(1.0, 0.5, 0.0)), 1.5, 1e-12, "straight");
    let figures = of_model(&model, &Measured::of(&scalars), &Progress::default()).unwrap();
    assert_near(figures.length, 6.0, 1e-12, "length");
    assert_near(figures.integral, 1.0 / 3.0 + 4.0 + 9.0, 1e-12, "integral");
    let set = NamedSet { name: "fixed".into(), kind: SetKind::Selection, members: Members::Points(vec![1, 4]) };
    assert_eq!(of_set(&model, &set, &Measured::of(&scalars), &Progress::default()).unwrap().nodal_sum, Some(3.25));
}

#[test]
fn a_line_goes_through_material_and_over_a_hollow() {
    // An arch, whose chord between its feet is in the air and whose outer chord is in the material.
    let arch = |at: DVec3| (glam::DVec2::from_angle(at.x * 2.0) * (1.0 + at.y)).extend(at.z);
    let Case { model, volume, scalars } = case(moved(&lattice(8), arch), linear);
    let values = scalars.at_vertices(&model);
    let profile = |ends: [DVec3; 2], toward_viewer| {
        let surface = Surface { mesh: &model.mesh, values: &values, toward_viewer };
        line_profile(&Sampler(volume.clone()), &scalars, ends, Some(surface), &Progress::default()).unwrap()
    };
    let through = [arch(dvec3(0.2, 0.8, 0.5)), arch(dvec3(0.7, 0.8, 0.5))];
    let over = [arch(dvec3(0.0, 0.0, 0.5)), arch(dvec3(1.0, 0.0, 0.5))];
    let (straight, draped) = (profile(through, DVec3::Z), profile(over, -arch(dvec3(0.5, 0.0, 0.0))));
    assert_eq!((straight.len(), draped.len()), (1, 1));
    for point in &straight[0] {
        assert!(point.position.distance(through[0].move_towards(through[1], point.distance)) < 1e-9);
        assert_near(point.value, linear(point.position), 1e-5, "straight");
    }
    assert!(draped[0].iter().all(|point| (point.position.truncate().length() - 1.0).abs() < 0.02));
}

#[test]
fn the_index_takes_under_a_third_of_the_mesh() {
    for (kind, pieces, nodes) in [(10, TETRAHEDRA, 4), (12, HEXAHEDRON, 8)] {
        let Case { volume: Volume { cells, index }, .. } = case(mesh(12, kind, kind, pieces), linear);
        assert!(3 * index.bytes() < cells.len() * (5 + 4 * nodes) + 12 * cells.point_count());
    }
}
