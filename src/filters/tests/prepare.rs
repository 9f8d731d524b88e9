use glam::{Vec2, vec2, vec3};

use super::*;
use crate::analysis::{flipped_uvs, uv_stretch};
use crate::base::Choice;
use crate::data::cells::{Elements, Points, Topology, cell_type};
use crate::data::{Blend, Cells, Field, Location, Part};
use crate::filters::{Deformation, Recipe, UvProjection, automatic_deformation_scale, is_solid, prepare};

#[test]
fn the_default_recipe_shares_everything() {
    let model = shape(ShapeKind::Torus, [8, 8]);
    let (before, after) = (
        &model.mesh,
        prepare(&model, &Recipe { uvs_needed: true, ..Recipe::default() }, &Progress::default()).unwrap().mesh,
    );
    assert!(Arc::ptr_eq(&before.positions, &after.positions) && Arc::ptr_eq(&before.triangles, &after.triangles));
    assert!(Arc::ptr_eq(before.normals.as_ref().unwrap(), &after.normals.unwrap()));
    assert!(Arc::ptr_eq(before.uvs.as_ref().unwrap(), &after.uvs.unwrap()));
}

#[test]
fn split_vertices_keep_their_points_and_belong_to_one_cell() {
    let mut model = surface(welded(&cube()));
    model.links.cell_of_primitive = Some(Arc::new((0..12).map(|triangle| triangle / 2).collect()));
    let recipe = Recipe { projection: Some(UvProjection::Box), separate_cells: true, ..Recipe::default() };
    let result = prepare(&model, &recipe, &Progress::default()).unwrap();
    assert_eq!(result.mesh.positions.len(), 24);
    let mut owners = [None; 24];
    for (index, (new, old)) in result.mesh.triangles.iter().zip(model.mesh.triangles.iter()).enumerate() {
        assert_eq!(new.map(|vertex| result.links.point(vertex as usize) as u32), *old);
        assert_eq!(result.mesh.corners(*new), model.mesh.corners(*old));
        assert!(new.iter().all(|&vertex| *owners[vertex as usize].get_or_insert(index / 2) == index / 2));
    }
}

fn projected(model: &Model, projection: Option<UvProjection>) -> Model {
    prepare(model, &Recipe { projection, uvs_needed: true, ..Recipe::default() }, &Progress::default()).unwrap()
}

fn corner_uvs(mesh: &Mesh) -> Vec<Vec2> {
    mesh.triangles.as_flattened().iter().map(|&vertex| mesh.uvs.as_ref().unwrap()[vertex as usize]).collect()
}

#[test]
fn wrapping_projections_neither_mirror_nor_smear() {
    let sphere = welded(&shape(ShapeKind::Sphere, [25, 12]).mesh);
    for &projection in &UvProjection::ALL[1..] {
        let result = projected(&surface(sphere.clone()), Some(projection));
        assert!(!flipped_uvs(&result).contains(&1.0), "{projection:?}");
        assert!(!uv_stretch(&result, &[]).contains(&f32::INFINITY), "{projection:?}");
        for (uvs, &triangle) in corner_uvs(&result.mesh).chunks(3).zip(sphere.triangles.iter()) {
            let is_narrow = (0..3).all(|k| (uvs[k].x - uvs[(k + 1) % 3].x).abs() < 0.2);
            assert!(is_narrow || unit_normal(&sphere, triangle) == Vec3::ZERO, "{projection:?}");
        }
    }
}

#[test]
fn pictures_are_upright_whichever_axis_is_up() {
    let y_up = welded(&shape(ShapeKind::Sphere, [12, 6]).mesh);
    let z_up = Model::from_mesh(ModelKind::Result, placed(&y_up, |point| vec3(point.x, -point.z, point.y)));
    for &projection in UvProjection::ALL {
        let result = projected(&surface(y_up.clone()), Some(projection)).mesh;
        assert_eq!(corner_uvs(&result), corner_uvs(&projected(&z_up, Some(projection)).mesh));
        for &[vertex, ..] in result.triangles.iter().filter(|&&triangle| unit_normal(&result, triangle).z > 0.8) {
            let (point, uv) = (result.positions[vertex as usize], result.uvs.as_ref().unwrap()[vertex as usize]);
            assert!((uv - 0.5).dot(point.truncate()) >= 0.15 * point.truncate().length_squared(), "{projection:?}");
        }
    }
}

#[test]
fn a_cube_and_a_sheet_get_the_whole_picture_on_each_side() {
    assert_eq!(corner_uvs(&projected(&surface(welded(&cube())), None).mesh), corner_uvs(&cube()));
    let plane = shape(ShapeKind::Plane, [2, 2]).mesh;
    let turns: [fn(Vec3) -> Vec3; 3] =
        [|p| vec3(p.x, 0.0, -3.0 * p.y), |p| vec3(-p.x, p.y, 5.0), |p| vec3(p.x, p.y, p.x)];
    for turn in turns {
        let uvs = corner_uvs(&projected(&surface(placed(&welded(&plane), turn)), None).mesh);
        assert!(uvs.iter().zip(corner_uvs(&plane)).all(|(uv, wanted)| uv.abs_diff_eq(wanted, 1e-6)));
    }
}

#[test]
fn parts_with_uv_keep_it_where_they_share_vertices_with_bare_ones() {
    let mut model = shape(ShapeKind::Plane, [2, 1]);
    let part = |triangles, has_uvs| Part { triangles, has_uvs, ..Part::default() };
    model.parts = Arc::new(vec![part(0..2, false), part(2..4, true)]);
    let uvs = corner_uvs(&projected(&model, None).mesh);
    assert_eq!(uvs[..3], [Vec2::Y, Vec2::ZERO, vec2(1.0, 0.0)]);
    assert_eq!(uvs[6..], corner_uvs(&model.mesh)[6..]);
}

#[test]
fn deformation_moves_points_and_blends() {
    let mut model = surface(mesh(vec![Vec3::ZERO, Vec3::X * 30.0, Vec3::Y * 40.0, Vec3::X * 15.0], vec![[0, 1, 2]]));
    model.links.point_count = 3;
    model.links.blends = Arc::new(vec![Blend { from: 0, to: 1, t: 0.5 }]);
    let values = vec![0.0, 0.01, 0.02, 0.0, f64::NAN, 0.0];
    model.fields.push(Field::new("shift", Location::Point, 2, values));
    assert_eq!(automatic_deformation_scale(&model, "shift", &Progress::default()), Ok(Some(200.0)));

    let by = |field: &str| Recipe {
        deformation: Some(Deformation { field: field.into(), scale: 200.0 }),
        ..Recipe::default()
    };
    let positions = prepare(&model, &by("shift"), &Progress::default()).unwrap().mesh.positions;
    assert_eq!(*positions, [Vec3::Y * 2.0, Vec3::X * 34.0, Vec3::Y * 40.0, vec3(17.0, 1.0, 0.0)]);
    assert!(prepare(&model, &by("stress"), &Progress::default()).unwrap_err().cause().contains("\"shift\""));
}

#[test]
fn exaggeration_scales_heights_about_zero_and_renews_normals() {
    let slope = placed(&shape(ShapeKind::Plane, [1, 1]).mesh, |point| point.with_z(point.x / 4.0));
    let model = Model::from_mesh(ModelKind::Heights, Mesh { origin: DVec3::new(7.0, 8.0, 100.0), ..slope });
    let result =
        prepare(&model, &Recipe { exaggeration: 4.0, ..Recipe::default() }, &Progress::default()).unwrap().mesh;
    assert_eq!(result.point(1), DVec3::new(8.0, 9.0, 401.0));
    assert!(result.normals.unwrap()[1].abs_diff_eq(vec3(-1.0, 0.0, 1.0).normalize(), 1e-6));
}

#[test]
fn a_stretched_hexahedron_is_clipped_where_it_is_drawn_and_the_cut_stays_flat() {
    let ring = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)];
    let points: Vec<_> = [0.0, 1.0].into_iter().flat_map(|z| ring.map(|(x, y)| vec3(x, y, z))).collect();
    let mut elements = Elements::default();
    elements.push(cell_type::HEXAHEDRON, 0..8);
    let mut model = Model::from_mesh(ModelKind::Result, placed(&cube(), |point| (point + 1.0) / 2.0));
    let point_at = |position: &Vec3| points.iter().position(|point| point == position).unwrap() as u32;
    model.links.point_of_vertex = Some(Arc::new(model.mesh.positions.iter().map(point_at).collect()));
    (model.links.point_count, model.links.cell_of_primitive) = (8, Some(Arc::new(vec![0; 12])));
    let topology = Topology::Listed(Arc::new(elements));
    model.cells = Some(Cells::new(DVec3::ZERO, Points::Listed(Arc::new(points)), topology));

    let clip = Some((DVec3::Z * 3.0, DVec3::Z));
    let recipe = Recipe { exaggeration: 4.0, clip, separate_cells: true, ..Recipe::default() };
    let result = prepare(&model, &recipe, &Progress::default()).unwrap().mesh;
    assert!((result.area() - 14.0).abs() < 1e-6 && is_solid(&result));
    for &triangle in result.triangles.iter() {
        let normal = result.normals.as_ref().unwrap()[triangle[0] as usize];
        assert!(normal.abs_diff_eq(unit_normal(&result, triangle), 1e-6));
    }
}
