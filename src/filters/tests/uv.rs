use glam::{Vec2, vec2};

use super::*;
use crate::analysis::{flipped_uvs, overlapping_uvs, texel_density, uv_report, uv_stretch};
use crate::data::Part;

fn with_uvs(mesh: Mesh, uv: impl Fn(Vec3) -> Vec2) -> Model {
    surface(Mesh { uvs: Some(Arc::new(mesh.positions.iter().copied().map(uv).collect())), ..mesh })
}

fn assert_near(value: f64, wanted: f64) {
    assert!((value - wanted).abs() < 2e-3 * wanted.max(1.0), "{value} is not {wanted}");
}

#[test]
fn a_plain_grid_covers_its_picture_once() {
    let plane = shape(ShapeKind::Plane, [64, 37]);
    let report = uv_report(&plane, &[Some([800.0, 200.0])]).unwrap();
    assert_eq!((report.coverage, report.overlap, report.flipped_triangles), (1.0, 0.0, 0));
    let (density, stretch) = (report.texel_density.unwrap(), report.stretch.unwrap());
    assert_near(density.median, 200.0);
    assert_near(density.spread, 1.0);
    assert_near(stretch.max, 4.0);
    assert!(overlapping_uvs(&plane).iter().all(|&value| value == 0.0));
    assert_eq!(uv_report(&surface(welded(&cube())), &[None]), None);
}

#[test]
fn a_shear_stretches_by_the_square_of_the_golden_ratio() {
    let model = with_uvs(shape(ShapeKind::Plane, [1, 1]).mesh, |point| vec2(point.x + point.y, point.y));
    assert_near(uv_stretch(&model, &[None])[0].into(), (3.0 + 5f64.sqrt()) / 2.0);
    assert_near(texel_density(&model, &[Some([64.0; 2])])[1].into(), 64.0);
}

#[test]
fn a_fold_is_flipped_and_overlaps_what_it_lies_on() {
    // Four columns, of which the first is folded back over the second.
    let model =
        with_uvs(shape(ShapeKind::Plane, [4, 1]).mesh, |point| vec2((point.x + 0.5).abs(), point.y + 1.0) / 2.0);
    assert_eq!(flipped_uvs(&model), [1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    assert_eq!(overlapping_uvs(&model), [1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0]);
    let report = uv_report(&model, &[None]).unwrap();
    assert_near(report.coverage, 0.75);
    assert_near(report.overlap, 1.0 / 3.0);
}

#[test]
fn uv_outside_the_picture_wraps_into_it_without_overlap() {
    for (scale, coverage) in [(0.25, 0.25), (40.0, 1.0)] {
        let model = with_uvs(shape(ShapeKind::Plane, [3, 3]).mesh, |point| point.truncate() * scale - 3.0);
        let report = uv_report(&model, &[None]).unwrap();
        assert_near(report.coverage, coverage);
        assert_eq!(report.overlap, 0.0);
    }
}

#[test]
fn parts_overlap_only_within_one_material() {
    let mut model = surface(cube());
    let part = |triangles, material| Part { triangles, material, has_uvs: true, ..Part::default() };
    model.materials = Arc::new(vec![Default::default()]);
    model.parts = Arc::new(vec![part(0..2, Some(0)), part(2..4, None), part(4..12, None)]);
    assert_eq!(overlapping_uvs(&model)[..6], [0.0, 0.0, 1.0, 1.0, 1.0, 1.0]);
    assert_near(uv_report(&model, &[None; 3]).unwrap().overlap, 0.5);
}

#[test]
fn collapsed_uv_is_counted_and_stretches_without_end() {
    let model = with_uvs(shape(ShapeKind::Plane, [1, 1]).mesh, |point| Vec2::splat(point.x));
    let report = uv_report(&model, &[None]).unwrap();
    assert_eq!((report.collapsed_triangles, report.coverage, report.stretch), (2, 0.0, None));
    assert_eq!(uv_stretch(&model, &[None]), [f32::INFINITY; 2]);
}
