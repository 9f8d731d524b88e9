use std::f64::consts::PI;

use glam::{Vec3Swizzles, vec2, vec3};

use super::*;
use crate::analysis::flipped_uvs;
use crate::base::{Choice, Result};
use crate::filters::is_solid;

#[test]
fn every_shape_faces_its_normals_and_shows_its_picture_unmirrored() {
    for &kind in ShapeKind::ALL {
        let model = Shape::new(kind).build().unwrap();
        let mesh = &model.mesh;
        assert_eq!(is_solid(mesh), Shape::new(kind).is_closed(), "{kind:?}");
        assert!(!flipped_uvs(&model).contains(&1.0), "{kind:?}");
        for &triangle in mesh.triangles.iter() {
            let wanted = mesh.normals.as_ref().map_or(Vec3::Z, |normals| normals[triangle[0] as usize]);
            let normal = unit_normal(mesh, triangle);
            assert!(normal == Vec3::ZERO || normal.dot(wanted) > 0.7, "{kind:?}");
        }
    }
}

#[test]
fn areas_approach_those_of_the_true_shapes() {
    let areas = [
        (ShapeKind::Box, 24.0),
        (ShapeKind::Plane, 4.0),
        (ShapeKind::Sphere, 4.0 * PI),
        (ShapeKind::Torus, 4.0 * PI * PI * 0.7 * 0.3),
        (ShapeKind::Ring, PI * 0.75),
    ];
    for (kind, area) in areas {
        assert!((shape(kind, [200, 200]).mesh.area() / area - 1.0).abs() < 1e-3, "{kind:?}");
    }
}

#[test]
fn grids_run_across_then_down() {
    let plane = shape(ShapeKind::Plane, [2, 1]).mesh;
    assert_eq!(*plane.triangles, [[0, 3, 4], [0, 4, 1], [1, 4, 5], [1, 5, 2]]);
    assert_eq!((plane.positions[0], plane.uvs.unwrap()[0]), (vec3(-1.0, 1.0, 0.0), vec2(0.0, 1.0)));

    assert!(shape(ShapeKind::Wave, [8, 6]).mesh.positions[10].abs_diff_eq(vec3(-7.5, 2.0, -20.0 / 3.0), 1e-6));

    let sphere = shape(ShapeKind::Sphere, [4, 2]).mesh;
    assert_eq!(sphere.positions[4..9], [Vec3::Y, Vec3::NEG_X, Vec3::Z, Vec3::X, Vec3::NEG_Z]);
}

#[test]
fn a_flattened_sphere_has_the_ellipsoids_normals() {
    let mesh = Shape { flattening: Some(0.4), ..Shape::default() }.build().unwrap().mesh;
    for (point, normal) in mesh.positions.iter().zip(mesh.normals.unwrap().iter()) {
        assert!(((point / vec3(1.0, 0.6, 1.0)).length() - 1.0).abs() < 1e-6);
        assert!(normal.abs_diff_eq((point / vec3(1.0, 0.36, 1.0)).normalize(), 1e-6));
    }
}

#[test]
fn a_rings_u_runs_outward() {
    let mesh = Shape { size: Some([2.0, 6.0]), ..Shape::new(ShapeKind::Ring) }.build().unwrap().mesh;
    for (point, uv) in mesh.positions.iter().zip(mesh.uvs.unwrap().iter()) {
        assert!((point.xz().length() - (2.0 + 4.0 * uv.x)).abs() < 1e-5);
    }
}

fn formula(text: &str) -> Result<Model> {
    Shape { formula: Some(text.into()), resolution: Some([4, 4]), ..Shape::new(ShapeKind::Formula) }.build()
}

#[test]
fn a_formula_leaves_holes_where_it_has_no_value() {
    let model = formula("sqrt(x) + 2 * y").unwrap();
    assert_eq!((model.mesh.triangles.len(), model.mesh.diagonals.as_ref().unwrap().len()), (16, 16));
    assert_eq!(model.field("height").unwrap().read(&Default::default()).unwrap().range(), Some([-2.0, 3.0]));
    assert_eq!(model.mesh.point(4), DVec3::new(1.0, 1.0, 3.0));
    assert!(model.mesh.positions.iter().all(|position| position.is_finite()));
    assert!(formula("ln(-1)").unwrap_err().cause().contains("no finite value"));
}

#[test]
fn a_formula_far_from_zero_keeps_its_detail() {
    assert!((formula("1e9 + x / 10").unwrap().mesh.point(4).z - (1e9 + 0.1)).abs() < 1e-6);
}

#[test]
fn settings_out_of_range_are_named() {
    let cases = [
        ("resolution = [2, 8]", "resolution"),
        ("resolution = [8, 4097]", "resolution"),
        ("flattening = 1", "flattening"),
        ("kind = 'plane'\nsize = [nan, 1]", "size"),
        ("kind = 'ring'\nsize = [2, 1]", "inner radius"),
        ("kind = 'octahedron'\ncorner_uvs = [[0, 0]]", "3 pairs"),
    ];
    for (text, cause) in cases {
        assert!(toml::from_str::<Shape>(text).unwrap().build().unwrap_err().cause().contains(cause), "{text}");
    }
}
