//! Lines and clouds, alone and beside faces.

use drape::data::{Geometry, ModelKind};
use serde_json::json;

use super::ply::{ENCODINGS, INDICES, SQUARE, VERTICES, file};
use super::*;

const OBJ_SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
const COLORS: &str = "property uchar red;property uchar green;property uchar blue";

/// Each segment as the file's numbers of its ends.
fn segments(model: &Model) -> Vec<[usize; 2]> {
    let Geometry { mesh, links } = model.lines.as_ref().unwrap();
    mesh.segments.iter().map(|ends| ends.map(|vertex| links.point(vertex as usize))).collect()
}

fn segment_colors(model: &Model) -> Vec<[[u8; 4]; 2]> {
    let mesh = &model.lines.as_ref().unwrap().mesh;
    mesh.segments.iter().map(|ends| ends.map(|vertex| mesh.colors.as_ref().unwrap()[vertex as usize])).collect()
}

#[test]
fn an_obj_has_polylines_and_points_in_their_materials_colours() {
    let text =
        format!("mtllib a.mtl\n{OBJ_SQUARE}vt 0 0\nusemtl red\nl 1/1 2/1 -2/1\np 4 1\nusemtl blue\nf 3 4\nf 1 2 3\n");
    let library = b"newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n";
    let model = read_files(&[("a.obj", text.as_bytes()), ("a.mtl", library)]);
    let (red, blue) = ([255, 0, 0, 255], [0, 0, 255, 255]);
    assert_eq!((segments(&model), model.mesh.area()), (vec![[0, 1], [1, 2], [2, 3]], 0.5));
    assert_eq!(segment_colors(&model), [[red; 2], [red; 2], [blue; 2]]);
    assert_eq!(*model.points.unwrap().mesh.positions, [Vec3::Y, Vec3::ZERO]);
    assert!(parse("a.obj", format!("{OBJ_SQUARE}l 1 2\n")).points.is_none());
}

#[test]
fn an_obj_of_bare_vertices_is_a_cloud() {
    let mesh = parse("a.obj", "vn 0 0 2\nv 0 0 0 1 0 0\nvn 0 1 0\nv 1 2 3 0 0.2 1\n").points.unwrap().mesh;
    assert_eq!((mesh.point(1), mesh.colors.unwrap()[1]), (DVec3::new(1.0, 2.0, 3.0), [0, 51, 255, 255]));
    assert_eq!(*mesh.normals.unwrap(), [Vec3::Z, Vec3::Y]);
}

#[test]
fn ply_edges_have_colours_and_fields_beside_those_of_faces() {
    let edges = format!("element edge 2;property int vertex1;property int vertex2;{COLORS};property float force");
    let header = format!("{VERTICES};element face 1;{INDICES};property float area;{edges}");
    for encoding in ENCODINGS {
        let records = format!("{SQUARE};3b 0i 1i 2i 0.5;2i 3i 9b 8b 7b -4;3i 0i 1b 2b 3b 6");
        let model = parse("a.ply", file(encoding, &header, &records));
        assert_eq!(segments(&model), [[2, 3], [3, 0]]);
        assert_eq!(segment_colors(&model), [[[9, 8, 7, 255]; 2], [[1, 2, 3, 255]; 2]]);
        let value = |name, cell| model.field(name).unwrap().read(&Default::default()).unwrap().magnitude(cell);
        let last = model.lines.as_ref().unwrap().links.cell(1);
        assert_eq!((value("force", last), value("area", model.links.cell(0))), (6.0, 0.5));
        assert!(value("area", last).is_nan() && value("force", 0).is_nan());
        let bad = try_parse("a.ply", file(encoding, &header, &records.replace("3i 0i", "4i 0i")));
        assert!(bad.unwrap_err().cause().contains("vertex index 4 is out of range"));
    }
}

#[test]
fn a_ply_cloud_leaves_out_what_the_camera_did_not_see() {
    let header = format!("{VERTICES};{COLORS};property float intensity;element face 0;{INDICES}");
    for encoding in ENCODINGS {
        let records = "0 0 0 1b 2b 3b 10;nan nan nan 0b 0b 0b 0;1 2 3 4b 5b 6b 30;4 4 4 0b 0b 0b 40";
        let model = parse("a.ply", file(encoding, &header, records));
        let mesh = &model.points.as_ref().unwrap().mesh;
        assert_eq!((mesh.primitive_count(), mesh.point(1)), (3, DVec3::new(1.0, 2.0, 3.0)));
        assert_eq!(mesh.colors.as_ref().unwrap()[1], [4, 5, 6, 255]);
        assert_eq!(model.fields[0].read(&Default::default()).unwrap().magnitude(1), 30.0);
    }
}

#[test]
fn gltf_has_every_mode_of_lines_and_points() {
    let with_mode = |mode: u32| {
        let primitive = json!({"attributes": {"POSITION": 0}, "mode": mode, "material": 0});
        let green = json!({"pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 1]}});
        let moved = ("/nodes/0/translation", json!([0, 0, 5]));
        parse("a.glb", gltf::glb(&[("/meshes/0/primitives/0", primitive), ("/materials/0", green), moved]))
    };
    assert_eq!(segments(&with_mode(1)), [[0, 1], [2, 3]]);
    assert_eq!(segments(&with_mode(2)), [[0, 1], [1, 2], [2, 3], [3, 0]]);
    assert_eq!(segments(&with_mode(3)), [[0, 1], [1, 2], [2, 3]]);
    let cloud = with_mode(0).points.unwrap().mesh;
    assert_eq!((cloud.point(3), cloud.colors.unwrap()[3]), (DVec3::new(1.0, 1.0, 5.0), [0, 255, 0, 255]));
}

#[test]
fn map_coordinates_make_a_survey() {
    for (corner, kind) in [
        ([500_000.0, 4_100_000.0, 200.0], ModelKind::Survey),
        ([-300.0, -35_000.0, 12.0], ModelKind::Survey),
        ([5000.0, 7000.0, 100.0], ModelKind::Survey),
        ([500_000.0, 2000.0, -4_100_000.0], ModelKind::Surface),
        ([0.0, 2000.0, 0.0], ModelKind::Surface),
        ([0.0; 3], ModelKind::Surface),
    ] {
        let points = DVec3::AXES.map(|axis| DVec3::from(corner) + axis * 50.0);
        let cloud = points.map(|point| format!("v {} {} {}\n", point.x, point.y, point.z)).concat();
        assert_eq!([parse("a.obj", &cloud).kind, parse("a.obj", cloud + "f 1 2 3\n").kind], [kind; 2], "{corner:?}");
    }
}
