use super::*;
use crate::filters::{NormalMode, Recipe, prepare};

fn with_mode(mesh: &Mesh, normals: NormalMode, crease_degrees: f32) -> Mesh {
    let recipe = Recipe { normals, crease_degrees, facet_normals_needed: true, ..Recipe::default() };
    prepare(&surface(mesh.clone()), &recipe, &Progress::default()).unwrap().mesh
}

/// Compares each corner's normal with the mean of the faces at its position that `counts`, given both faces' normals.
fn assert_normals(mesh: &Mesh, counts: impl Fn(Vec3, Vec3) -> bool) {
    let faces: Vec<_> = mesh.triangles.iter().map(|&triangle| (triangle, unit_normal(mesh, triangle))).collect();
    for &(triangle, own) in faces.iter().filter(|(_, normal)| *normal != Vec3::ZERO) {
        for vertex in triangle.map(|vertex| vertex as usize) {
            let around = faces.iter().filter(|(other, _)| mesh.corners(*other).contains(&mesh.positions[vertex]));
            let sum: Vec3 = around.map(|&(_, normal)| normal).filter(|&normal| counts(own, normal)).sum();
            assert!(mesh.normals.as_ref().unwrap()[vertex].abs_diff_eq(sum.normalize(), 1e-4));
        }
    }
}

#[test]
fn smooth_normals_cross_seams_and_poles_at_any_scale() {
    let sphere = shape(ShapeKind::Sphere, [9, 5]).mesh;
    for scale in [1.0, 1e-14, 1e14] {
        let lumpy = placed(&sphere, |point| point * (1.5 + point.x * point.z + 0.3 * point.y) * scale);
        for form in [soup(&lumpy), welded(&lumpy), lumpy] {
            assert_normals(&with_mode(&form, NormalMode::Smooth, 40.0), |_, _| true);
        }
    }
}

#[test]
fn the_wave_has_smooth_normals() {
    assert_normals(&shape(ShapeKind::Wave, [11, 7]).mesh, |_, _| true);
}

#[test]
fn a_cylinder_is_creased_only_at_its_rims() {
    let sphere = shape(ShapeKind::Sphere, [24, 3]).mesh;
    let cylinder = placed(&sphere, |point| point.with_y(point.y.signum()));
    for form in [soup(&cylinder), welded(&cylinder), cylinder] {
        assert_normals(&with_mode(&form, NormalMode::Crease, 40.0), |own, other| own.dot(other) > 0.5);
    }
}

#[test]
fn the_crease_angle_decides_whether_a_cube_splits() {
    let cube = welded(&cube());
    assert_eq!(with_mode(&cube, NormalMode::Crease, 89.0).positions.len(), 24);
    assert_eq!(with_mode(&cube, NormalMode::Crease, 0.0).positions.len(), 24);
    assert!(Arc::ptr_eq(&with_mode(&cube, NormalMode::Crease, 90.0).triangles, &cube.triangles));
}

#[test]
fn a_mesh_large_enough_for_several_threads_is_creased_throughout() {
    let plane = shape(ShapeKind::Plane, [200, 200]).mesh;
    let zigzag = placed(&plane, |point| point.with_z((point.x * 100.0).round().rem_euclid(2.0) / 100.0));
    let result = with_mode(&zigzag, NormalMode::Crease, 40.0);
    assert_eq!(result.positions.len(), 400 * 201);
    for &triangle in result.triangles.iter() {
        let normals = triangle.map(|vertex| result.normals.as_ref().unwrap()[vertex as usize]);
        assert!(normals.iter().all(|normal| normal.abs_diff_eq(unit_normal(&result, triangle), 1e-4)));
    }
}

#[test]
fn flat_normals_split_vertices_only_when_needed() {
    let cube = welded(&cube());
    assert_normals(&with_mode(&cube, NormalMode::Flat, 40.0), |own, other| own == other);
    let facets = prepare(&Model::from_mesh(ModelKind::Facets, cube.clone()), &Recipe::default(), &Progress::default())
        .unwrap()
        .mesh;
    assert!(facets.normals.is_none() && Arc::ptr_eq(&facets.positions, &cube.positions));
}

#[test]
fn only_the_normals_that_a_file_lacks_are_made_up() {
    let normals = Some(Arc::new(vec![Vec3::X, Vec3::ZERO, Vec3::X, Vec3::NAN]));
    let plane = Mesh { normals, ..shape(ShapeKind::Plane, [1, 1]).mesh };
    assert_eq!(*with_mode(&plane, NormalMode::File, 40.0).normals.unwrap(), [Vec3::X, Vec3::Z, Vec3::X, Vec3::Z]);
}
