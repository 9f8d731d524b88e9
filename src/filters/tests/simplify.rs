use super::*;
use crate::base::Progress;
use crate::data::Part;
use crate::filters::{NormalMode, Recipe, is_solid, prepare, simplified};

fn parts(length: usize, count: usize) -> Vec<Part> {
    (0..count).map(|part| Part { triangles: part * length..(part + 1) * length, ..Part::default() }).collect()
}

fn reduced(mesh: &Mesh, parts: &[Part], values: Option<&[f32]>, target: usize) -> (Mesh, Vec<std::ops::Range<usize>>) {
    let result = simplified(mesh, parts, values, target, &Progress::default()).unwrap();
    assert!((target * 3 / 4..=target).contains(&result.triangles.len()), "{}", result.triangles.len());
    (Mesh { triangles: Arc::new(result.triangles), ..mesh.clone() }, result.part_ranges)
}

#[test]
fn a_torus_in_two_parts_stays_closed_and_keeps_its_parts_and_seams() {
    let torus = shape(ShapeKind::Torus, [200, 100]).mesh;
    let (draft, ranges) = reduced(&torus, &parts(20_000, 2), None, 3000);
    assert!(is_solid(&draft));
    assert!((draft.area() / torus.area() - 1.0).abs() < 0.01);
    for (range, v_range) in ranges.into_iter().zip([0.5..=1.0, 0.0..=0.5]) {
        for triangle in &draft.triangles[range] {
            let [a, b, c] = triangle.map(|vertex| torus.uvs.as_ref().unwrap()[vertex as usize]);
            assert!([a, b, c].iter().all(|uv| v_range.contains(&uv.y)));
            assert!(a.distance(b).max(a.distance(c)) < 0.3);
        }
    }
}

#[test]
fn a_deep_cut_leaves_no_patch_hollow() {
    let (draft, _) = reduced(&shape(ShapeKind::Sphere, [300, 150]).mesh, &parts(90_000, 1), None, 1000);
    let depth = |&triangle: &[u32; 3]| 1.0 - (draft.corners(triangle).iter().sum::<Vec3>() / 3.0).length();
    assert!(draft.triangles.iter().all(|triangle| depth(triangle) < 0.05));
}

#[test]
fn separate_facets_are_simplified_too() {
    let recipe = Recipe { normals: NormalMode::Flat, facet_normals_needed: true, ..Recipe::default() };
    let facets =
        prepare(&surface(soup(&shape(ShapeKind::Torus, [80, 40]).mesh)), &recipe, &Progress::default()).unwrap();
    assert!(is_solid(&reduced(&facets.mesh, &facets.parts, None, 1000).0));
}

#[test]
fn many_small_parts_keep_their_own_vertices() {
    let torus = shape(ShapeKind::Torus, [12, 8]).mesh;
    let all: Vec<_> = (0..120).map(|i| placed(&torus, |point| point + Vec3::X * 3.0 * i as f32)).collect();
    let (draft, ranges) = reduced(&together(&all), &parts(192, 120), None, 6000);
    for (part, range) in ranges.into_iter().enumerate() {
        assert!(range.len() > 20);
        assert!(draft.triangles[range].as_flattened().iter().all(|&vertex| vertex as usize / (13 * 9) == part));
    }
}

#[test]
fn a_hot_spot_on_a_flat_sheet_survives() {
    let plane = shape(ShapeKind::Plane, [60, 60]);
    let field = |point: Vec3| (-30.0 * point.length_squared()).exp();
    let values: Vec<f32> = plane.mesh.positions.iter().copied().map(field).collect();
    let (draft, _) = reduced(&plane.mesh, &plane.parts, Some(&values), 500);
    for &triangle in draft.triangles.iter() {
        let corners = draft.corners(triangle);
        assert!(
            (corners.map(field).iter().sum::<f32>() / 3.0 - field(corners.iter().sum::<Vec3>() / 3.0)).abs() < 0.04
        );
    }
}

#[test]
fn a_cancelled_job_stops() {
    let progress = Progress::default();
    progress.cancel();
    assert_eq!(simplified(&cube(), &parts(12, 1), None, 4, &progress), Err(crate::base::Error::Cancelled));
}
