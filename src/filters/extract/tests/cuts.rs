//! Slices, isosurfaces and clipping.

use std::f64::consts::PI;

use super::*;
use crate::analysis::volume::{Figures, Fit, Measured, of_geometry};
use crate::data::{Geometry, Mesh, Primitive};
use crate::filters::clipped;
use crate::filters::extract::{Planes, ValueIndex, isosurfaces, slices};
use crate::filters::skin::face::sides;

impl Case {
    fn slices(&self, point: DVec3, normal: DVec3, count: usize) -> Vec<Geometry> {
        slices(&self.volume, &Planes { point, normal, count, spacing: 0.3 }, &Progress::default()).unwrap()
    }

    fn isosurface(&self, level: f64) -> Geometry {
        let progress = Progress::default();
        let field = ValueIndex::new(&self.volume.cells, &self.volume.index, self.scalars.numbers(), &progress).unwrap();
        isosurfaces(&self.volume, &field, &[level], &progress).unwrap().remove(0)
    }

    fn figures(&self, geometry: &Geometry, fit: Fit) -> Figures {
        let measured = Measured { vectors: Some(vectors(&self.volume.cells, |at| at)), ..Measured::of(&self.scalars) };
        of_geometry(&self.model.with_geometry(geometry.clone()), &measured, fit, &Progress::default()).unwrap()
    }

    #[track_caller]
    fn assert_values(&self, model: &Model, field: impl Fn(DVec3) -> f64, name: &str) {
        for (value, vertex) in self.scalars.at_vertices(model).into_iter().zip(0..) {
            assert_near(value, field(model.mesh.point(vertex)), 1e-5, name);
        }
    }
}

/// Whether each side, told by its vertices' numbers, is run along once each way.
fn is_closed(mesh: &Mesh) -> bool {
    let mut balance = HashMap::new();
    for (a, b) in mesh.triangles.iter().flat_map(|triangle| sides(triangle)) {
        *balance.entry((a.min(b), a.max(b))).or_insert(0) += a.cmp(&b) as i32;
    }
    balance.values().all(|&balance| balance == 0)
}

#[test]
fn slices_have_their_area_values_and_flux() {
    let linears = linear_cubes(5).into_iter().map(|cube| (cube, linear as fn(DVec3) -> f64, 2.0));
    let quadratics = quadratic_cubes(2).into_iter().map(|cube| (cube, quadratic as _, 1.46));
    for ((name, cells), field, mean) in linears.chain(quadratics) {
        let case = case(cells, field);
        let hexagon = case.slices(DVec3::splat(0.5), DVec3::ONE, 1).remove(0);
        assert_near(hexagon.mesh.area(), 0.75 * 3_f64.sqrt(), 1e-5, name);
        case.assert_values(&case.model.with_geometry(hexagon), field, name);
        let figures = case.figures(&case.slices(DVec3::splat(0.3), DVec3::Z, 1)[0], Fit::Faces);
        assert_near(figures.mean, mean, 1e-5, name);
        assert_near(figures.flux, 0.3, 1e-5, name);
        for (height, normal) in [(0.0, 1.0), (0.0, -1.0), (1.0, 1.0), (1.0, -1.0)] {
            let face = case.slices(DVec3::splat(height), DVec3::Y * normal, 1).remove(0);
            assert_near(face.mesh.area(), 1.0, 1e-5, name);
            let nodes = (0..case.volume.cells.point_count()).map(|point| case.volume.cells.point(point).as_dvec3());
            let sum = nodes.filter(|at| (at.y - height).abs() < 1e-9).map(field).sum();
            assert_near(case.figures(&face, Fit::Faces).nodal_sum, sum, 1e-5, name);
            assert_near(case.figures(&face, Fit::Vertices).flux, height * normal, 1e-5, name);
        }
        assert!(case.slices(DVec3::splat(1.1), DVec3::X, 1).is_empty());
        assert_near(case.slices(DVec3::splat(0.5), DVec3::X, 3)[0].mesh.area(), 3.0, 1e-5, name);
    }
}

#[test]
fn an_isosurface_of_distance_is_a_closed_sphere() {
    let (center, radius) = (dvec3(0.45, 0.5, 0.48), 0.4);
    let linears = linear_cubes(11).into_iter().map(|cube| (cube, 0.04));
    for ((name, cells), error) in linears.chain(quadratic_cubes(3).into_iter().map(|cube| (cube, 0.004))) {
        let case = case(cells, |at| at.distance_squared(center));
        let sphere = case.isosurface(radius * radius);
        let figures = case.figures(&sphere, Fit::Vertices);
        assert!(is_closed(&sphere.mesh), "{name}");
        assert_near(figures.area.unwrap() / (4.0 * PI * radius.powi(2)), 1.0, error, name);
        assert_near(figures.flux.unwrap() / (4.0 * PI * radius.powi(3)), 1.0, 1.5 * error, name);
        assert_near(figures.min, radius * radius, 1e-7, name);
        assert_near(figures.max, radius * radius, 1e-7, name);
        for (normal, vertex) in sphere.mesh.normals.iter().flat_map(|normals| normals.iter()).zip(0..) {
            assert!(normal.as_dvec3().dot((sphere.mesh.point(vertex) - center).normalize()) > 0.95, "{name}");
        }
    }
}

#[test]
fn shells_are_cut_in_lines() {
    for (corners, kind, pieces, count) in
        [(5, 5, TRIANGLES, 40), (9, 9, QUAD, 40), (5, 22, TRIANGLES, 4), (9, 23, QUAD, 4)]
    {
        let (case, name) = (case(mesh(count, corners, kind, pieces), DVec3::length_squared), format!("type {kind}"));
        let line = case.slices(DVec3::X * 0.9, dvec3(1.0, 1.0, 0.0), 1).remove(0);
        assert_eq!(line.mesh.primitive, Primitive::Lines);
        assert_near(case.figures(&line, Fit::Faces).length, 0.9 * 2_f64.sqrt(), 1e-5, &name);
        assert_near(case.figures(&case.isosurface(0.64), Fit::Vertices).length, 0.4 * PI, 1e-3, &name);
    }
}

#[test]
fn hidden_cells_are_not_cut() {
    for (name, cells) in linear_cubes(3) {
        let mut case = case(cells, linear);
        let whole = case.slices(DVec3::splat(0.4), DVec3::Z, 1).remove(0);
        case.volume.cells.hidden = Some(Arc::new((0..case.volume.cells.len()).map(|cell| cell % 2 == 0).collect()));
        let shown = whole.mesh.triangles.iter().enumerate().filter(|&(index, _)| whole.links.cell(index) % 2 == 1);
        let area = shown.map(|(_, &triangle)| whole.mesh.triangle_area(triangle)).sum();
        assert_near(case.slices(DVec3::splat(0.4), DVec3::Z, 1)[0].mesh.area(), area, 1e-6, name);
    }
}

#[test]
fn a_filled_cut_has_the_values_of_second_order_cells() {
    for (name, cells) in quadratic_cubes(2) {
        let case = case(cells, quadratic);
        let normal = dvec3(1.0, 0.4, 0.2);
        let [open, filled] = [false, true]
            .map(|fill| clipped(&case.model, DVec3::splat(0.55), normal, fill, &Progress::default()).unwrap());
        let values = case.scalars.at_vertices(&filled);
        for triangle in &filled.mesh.triangles[open.mesh.triangles.len()..] {
            let middle = triangle.iter().map(|&vertex| filled.mesh.point(vertex)).sum::<DVec3>() / 3.0;
            let drawn = triangle.iter().map(|&vertex| values[vertex as usize]).sum::<f64>() / 3.0;
            if filled.mesh.triangle_area(*triangle) > 1e-6 {
                assert_near(drawn, quadratic(middle), 0.01, name);
            }
            for &vertex in triangle {
                assert_near(values[vertex as usize], quadratic(filled.mesh.point(vertex)), 1e-5, name);
            }
        }
    }
}

#[test]
fn lines_and_points_are_clipped() {
    let case = case(mesh(5, 9, 9, QUAD), linear);
    let lines = case.slices(DVec3::splat(0.5), DVec3::Y, 2).remove(0);
    let mut points = lines.clone();
    (points.mesh.primitive, points.mesh.segments, points.links.cell_of_primitive) =
        (Primitive::Points, Arc::default(), None);
    let [lines, points] = [lines, points].map(|geometry| {
        clipped(&case.model.with_geometry(geometry), DVec3::X * 0.3, DVec3::X, false, &Progress::default()).unwrap()
    });
    let length = of_geometry(&lines, &Measured::default(), Fit::Vertices, &Progress::default()).unwrap().length;
    assert_near(length, 0.6, 1e-6, "lines");
    // The stops before 0.3 are 0, 0.12 and 0.28.
    assert_eq!(points.mesh.primitive_count(), 6);
    case.assert_values(&lines, linear, "lines");
    case.assert_values(&points, linear, "points");
}
