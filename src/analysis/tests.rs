//! Checks on whole surfaces, against answers known in closed form.

use std::f64::consts::PI;
use std::sync::Arc;

use glam::{DMat3, DVec3};

use super::*;
use crate::base::Progress;
use crate::data::cells::{Elements, Points, Topology, cell_type};
use crate::data::{Blend, Cells, Field, Links, Location, Mesh, Model, ModelKind};

/// The unit square, with no vertex shared between triangles.
fn square(side: u32) -> Mesh {
    let corners =
        |cell| [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)].map(|(x, y)| (cell % side + x, cell / side + y));
    let points: Vec<_> = (0..side * side).flat_map(corners).map(|(x, y)| DVec3::new(x.into(), y.into(), 0.0)).collect();
    let points: Vec<_> = points.into_iter().map(|point| point / f64::from(side)).collect();
    Mesh::from_points(&points, (0..side * side * 2).map(|index| [0, 1, 2].map(|k| index * 3 + k)).collect())
}

fn values_of(mesh: &Mesh, value: impl Fn(DVec3) -> f64) -> Vec<f64> {
    mesh.positions.iter().map(|position| value(position.as_dvec3())).collect()
}

fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let agree = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(agree, "{found:?} is not {expected:?}");
}

fn field(name: &str, location: Location, components: usize, values: &[f64]) -> Field {
    Field::new(name, location, components, values.to_vec())
}

fn quantity(field: &str) -> Quantity {
    Quantity { field: field.into(), ..Quantity::default() }
}

/// Two tetrahedra on one face, of which only the first one's face 0 1 2 is on the surface.
fn solid() -> Model {
    let mesh = Mesh::from_points(&[DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z, DVec3::ONE], vec![[0, 1, 2]]);
    let mut elements = Elements::default();
    elements.push(cell_type::TETRAHEDRON, 0..4);
    elements.push(cell_type::TETRAHEDRON, 1..5);
    let (points, topology) = (Points::Listed(mesh.positions.clone()), Topology::Listed(elements.into()));
    let cells = Cells::new(DVec3::ZERO, points, topology);
    let fields = vec![
        field("heat", Location::Point, 1, &[1.0, 2.0, f64::INFINITY, 1.0, 9.0]),
        field("flow", Location::Cell, 2, &[3.0, 4.0, 6.0, 8.0]),
        field("strain", Location::Corner, 1, &[0.0, 1.0, 2.0, 3.0, 5.0, 6.0, 7.0, 8.0]),
    ];
    Model { cells: Some(cells), fields, ..Model::from_mesh(ModelKind::Result, mesh) }
}

#[test]
fn extremes_know_the_interior() {
    let model = solid();
    let extremes =
        |name| Scalars::evaluate(&model, &quantity(name), &Progress::default()).unwrap().extremes(&model).unwrap();
    let [least, greatest] = extremes("heat");
    assert_eq!(least, Extreme { value: 1.0, position: DVec3::ZERO, site: Site::Point(0), is_interior: false });
    assert_eq!(greatest, Extreme { value: 9.0, position: DVec3::ONE, site: Site::Point(4), is_interior: true });
    let center = DVec3::splat(0.5);
    assert_eq!(extremes("flow")[1], Extreme { value: 10.0, position: center, site: Site::Cell(1), is_interior: true });
    assert_eq!(extremes("strain")[1].site, Site::Point(4));
}

#[test]
fn values_follow_links_and_blends_to_a_cut() {
    let model = solid();
    let links = Links {
        point_count: 5,
        point_of_vertex: Some(Arc::new(vec![1, 5, 6])),
        blends: Arc::new(vec![Blend { from: 1, to: 4, t: 0.5 }, Blend { from: 5, to: 3, t: 0.5 }]),
        cell_of_primitive: Some(Arc::new(vec![1])),
    };
    let cut = Model { links, mesh: Mesh::from_points(&DVec3::AXES, vec![[0, 1, 2]]), ..model.clone() };
    let on_cut = |quantity| Scalars::evaluate(&model, &quantity, &Progress::default()).unwrap().at_vertices(&cut);
    assert_eq!(on_cut(quantity("heat")), [2.0, 5.5, 3.25]);
    assert_eq!(on_cut(quantity("z")), [0.0, 0.5, 0.75]);
    assert_eq!(on_cut(quantity("strain")), [5.0, 6.5, 6.75]);
    assert_eq!(on_cut(Quantity { component: Some(Component::Measure(Measure::Y)), ..quantity("flow") }), [8.0; 3]);
    assert_eq!(on_cut(Quantity { averaged: true, ..quantity("flow") }), [7.5, 8.75, 8.125]);
    assert_eq!(on_cut(Quantity { formula: Some("flow_x * flow_1 + x".into()), ..quantity("") }), [48.5; 3]);
    assert!(
        Scalars::evaluate(&model, &quantity("heat"), &Progress::default()).unwrap().at_vertices(&model)[2].is_nan()
    );
}

#[test]
fn unknown_quantities_are_explained() {
    let error = Scalars::evaluate(&solid(), &quantity("Strian"), &Progress::default()).unwrap_err();
    assert!(
        error.cause().contains("did you mean \"strain\"") && error.cause().contains("heat, flow, strain, x, y, z"),
        "{error}"
    );
    let error = Scalars::evaluate(
        &solid(),
        &Quantity { component: Some(Component::Measure(Measure::Z)), ..quantity("flow") },
        &Progress::default(),
    )
    .unwrap_err();
    assert!(error.cause().contains("magnitude, x, y"), "{error}");
}

#[test]
fn band_areas_are_exact_at_any_offset_and_scale() {
    let mesh = square(4);
    for (offset, scale) in [(0.0, 1.0), (1e9, 1.0), (0.0, 1e-12)] {
        let values = values_of(&mesh, |point| offset + (point.x + point.y) * scale);
        let edges = [0.375, 1.0, 1.5].map(|edge| offset + edge * scale);
        let areas = band_areas(&mesh, &values, &edges, DMat3::from_diagonal(DVec3::new(2.0, -4.0, 7.0)));
        assert_close(&[areas.below, areas.bands[0], areas.bands[1], areas.above], &[0.5625, 3.4375, 3.0, 1.0], 1e-12);
    }
}

#[test]
fn flat_and_missing_triangles_go_to_one_class() {
    let values = [2.0, 2.0, 2.0, 0.0, f64::NAN, 1.0];
    let areas = |edges| band_areas(&square(1), &values, edges, DMat3::IDENTITY);
    let expected = BandAreas { bands: vec![0.0, 0.5], below: 0.0, above: 0.0, missing: 0.5 };
    assert_eq!(areas(&[0.0, 1.0, 2.0]), expected);
    assert_eq!(areas(&[0.0, 2.0, 3.0]), expected);
}

#[test]
fn clipped_polygons_have_the_bands_areas() {
    let mesh = Mesh::from_points(&DVec3::AXES, vec![[0, 1, 2]]);
    let (mut random, edges) = (fastrand::Rng::with_seed(2), [1.0, 2.0, 2.5, 4.0]);
    for _ in 0..500 {
        let values = [(); 3].map(|()| f64::from(random.u8(0..6)));
        let mut clipped = BandAreas { bands: vec![0.0; 3], ..BandAreas::default() };
        for (class, polygon) in band_polygons(values, &edges) {
            let fan = polygon[1..].windows(2).map(|side| (side[0] - polygon[0]).cross(side[1] - polygon[0]));
            *match class {
                Class::Below => &mut clipped.below,
                Class::Band(band) => &mut clipped.bands[band],
                Class::Above => &mut clipped.above,
                Class::Missing => &mut clipped.missing,
            } += fan.sum::<DVec3>().dot(DVec3::ONE.normalize()) / 2.0;
        }
        let all = |areas: BandAreas| [areas.bands, vec![areas.below, areas.above, areas.missing]].concat();
        assert_close(&all(clipped), &all(band_areas(&mesh, &values, &edges, DMat3::IDENTITY)), 1e-12);
    }
}

#[test]
fn equal_area_bands_are_equal_on_skewed_data() {
    for side in [1, 150] {
        let mesh = square(side);
        let values = values_of(&mesh, |point| (40.0 * point.x * point.y + point.x).exp());
        let histogram = Histogram::new(&mesh, &values, DMat3::IDENTITY);
        let edges = band_edges(Spacing::EqualArea, [1.0, 41_f64.exp()], 10, Some(&histogram));
        assert_close(&band_areas(&mesh, &values, &edges, DMat3::IDENTITY).bands, &[0.1; 10], 1e-3);
        assert_close(&histogram.areas(&edges), &[0.1; 10], 1e-3);
    }
}

#[test]
fn isolines_run_unbroken_across_split_vertices() {
    let mesh = square(32);
    let radii = values_of(&mesh, |point| point.distance(DVec3::new(0.5, 0.5, 0.0)));
    // The circle of radius 0.25 passes exactly through four vertices.
    for radius in [0.25, 0.4] {
        let [circle] = &isolines(&mesh, &radii, radius)[..] else { panic!("not one line") };
        let length: f32 = circle.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        assert_eq!(circle.first(), circle.last());
        assert_close(&[length.into()], &[2.0 * PI * radius], 0.01);
    }
    assert_eq!(isolines(&mesh, &radii, 0.6).len(), 4);
}

#[test]
fn a_line_takes_the_top_surface_and_breaks_at_missing_values() {
    let top = square(4);
    let both: Vec<_> =
        [0.0, -1.0].iter().flat_map(|&z| top.positions.iter().map(move |at| at.as_dvec3().with_z(z))).collect();
    let mesh = Mesh::from_points(&both, (0..64).map(|index| [0, 1, 2].map(|k| index * 3 + k)).collect());
    let values = values_of(&mesh, |point| if point.x == 0.5 { f64::NAN } else { 10.0 * point.x + 100.0 * point.z });
    for y in [0.0, 0.3, 1.0] {
        let runs =
            values_along_line(&mesh, &values, DVec3::new(0.1, y, 0.0), DVec3::new(0.9, y, 0.0), DVec3::Z + DVec3::X);
        let ends: Vec<_> = runs.iter().flat_map(|run| [run[0].distance, run[run.len() - 1].distance]).collect();
        assert_close(&ends, &[0.0, 0.15, 0.65, 0.8], 1e-9);
        assert!(runs.concat().iter().all(|point| (point.value - 1.0 - 10.0 * point.distance).abs() < 1e-9));
    }
}
