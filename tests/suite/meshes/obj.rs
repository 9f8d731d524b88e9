use std::fmt::Write;

use glam::{DVec3, Vec2, Vec3};

use super::*;

pub const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

/// Two faces at a right angle, along the y axis.
const HINGE: &str = "v 0 0 0\nv 0 1 0\nv 1 0 0\nv 0 0 1\nvt 0 0\nvt 1 1\n";

#[test]
fn every_index_form_is_read() {
    let faces = "f 1 2 3\nf 1/1 2/2 3/1\nf 1//1 2//1 3//1\nf -4/-1/-1 -3/1/1 -2/2/1 # remark\n";
    let model = parse("a.OBJ", format!("{SQUARE}vt 0.25\nvt 0.5 0.75 0\nvn 0 2 0\n{faces}"));
    assert!((1..4).all(|triangle| corners(&model, triangle) == corners(&model, 0)));
    let (first, second) = (Vec2::new(0.25, 0.0), Vec2::new(0.5, 0.75));
    assert_eq!(at_corners(&model, &model.mesh.uvs, 1), [first, second, first]);
    assert_eq!(at_corners(&model, &model.mesh.uvs, 3), [second, first, second]);
    let normals = [0, 1, 2, 3].map(|triangle| at_corners(&model, &model.mesh.normals, triangle)[1]);
    assert_eq!(normals, [Vec3::Z, Vec3::Z, Vec3::Y, Vec3::Y]);
    assert_eq!(model.parts.iter().map(|part| part.has_uvs).collect::<Vec<_>>(), [false, true, false, true]);
}

#[test]
fn alternating_blocks_with_negative_indices_hold_across_a_large_file() {
    let mut text = String::new();
    for x in 0..30_000 {
        writeln!(text, "v {x} 0 0\nv {x} 1 0\nv {x} 1 1\nv {x} 0 1\nf -4 -3 -2 -1").unwrap();
    }
    let model = parse("a.obj", &text);
    assert!((0..60_000).all(|triangle| corners(&model, triangle).map(|at| at.x) == [(triangle / 2) as f64; 3]));
    assert_eq!(model.mesh.area(), 30_000.0);
    let error = try_parse("a.obj", text + "f 1 2 120001\n").unwrap_err().to_string();
    assert!(error.contains("line 150001: vertex index 120001 is out of range"), "{error}");
}

#[test]
fn faces_may_come_long_before_their_vertices() {
    assert_eq!(parse("a.obj", format!("f 1 2 3 4\n{}{SQUARE}", "# padding\n".repeat(60_000))).mesh.area(), 1.0);
}

#[test]
fn the_way_text_was_saved_changes_nothing() {
    let text = format!("{SQUARE}f 1 2 3 4");
    let utf16: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let forms = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace(' ', " \t"),
        format!("\u{feff}{text}"),
        text.replace("1 1 0", "1,0 1,0 0,0"),
        text.replace("f 1 2 ", "f 1 \\\r\n 2\\\n").replace("v 1 1", "v 1 \\\n1"),
        format!("# C:\\models\\\n{text}\n\0"),
    ];
    for bytes in forms.map(String::into_bytes).into_iter().chain([utf16]) {
        let model = parse("a.obj", &bytes);
        assert_eq!((model.mesh.area(), model.warnings.len()), (1.0, 0), "{bytes:?}");
    }
}

#[test]
fn bytes_that_are_not_utf8_pass_in_comments_and_names() {
    let model = parse("a.obj", [b"# \xff\xfe\ng caf\xe9\n", SQUARE.as_bytes(), b"f 1 2 3\n"].concat());
    assert_eq!(node_names(&model), [("caf\u{fffd}", None)]);
}

#[test]
fn groups_lie_within_objects() {
    let body = "o empty\no car\ng left door\nf 1 2 3\ng roof\nf 1 2 3\ng left door\nf 1 2 3\no tree\nf 1 2 3\n";
    let model = parse("a.obj", format!("{SQUARE}{body}"));
    assert_eq!(node_names(&model), [("car", None), ("left door", Some(0)), ("roof", Some(0)), ("tree", None)]);
    assert_eq!(model.parts.iter().map(|part| part.node.unwrap()).collect::<Vec<_>>(), [1, 2, 1, 3]);
}

#[test]
fn thousands_of_short_runs_become_a_part_for_each_group() {
    let model = parse("a.obj", format!("{SQUARE}{}", "g a\nf 1 2 3\ng b\nf 4 3 2 1\n".repeat(2000)));
    assert_eq!(model.parts.iter().map(|part| part.triangles.clone()).collect::<Vec<_>>(), [0..2000, 2000..6000]);
    assert!((0..6000).all(|triangle| (facing(&model, triangle).z > 0.0) == (triangle < 2000)));
}

#[test]
fn a_face_with_a_hole_keeps_its_area_and_its_edges() {
    let points = "v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nv 1 1 0\nv 1 3 0\nv 3 3 0\nv 3 1 0\n";
    let mesh = parse("a.obj", format!("{points}f 1 2 3 4 1 5 6 7 8 5\n")).mesh;
    assert_eq!((mesh.area(), mesh.triangles.len()), (12.0, 8));
    assert_eq!(mesh.diagonals.unwrap().iter().map(|bits| 3 - bits.count_ones()).sum::<u32>(), 10);
}

#[test]
fn smoothing_groups_decide_normals_across_uv_seams() {
    let normal = |first: &str, second: &str| {
        let model = parse("a.obj", format!("{HINGE}{first}\nf 1/1 3/1 2/1\n{second}\nf 1/2 2/2 4/2\n"));
        model.mesh.normals.is_some().then(|| at_corners(&model, &model.mesh.normals, 0)[0])
    };
    assert_eq!(normal("", ""), None);
    assert_eq!(normal("s off", ""), Some(Vec3::Z));
    assert_eq!(normal("s 1", "s 2"), Some(Vec3::Z));
    assert!(normal("s 7", "").unwrap().abs_diff_eq(Vec3::new(1.0, 0.0, 1.0).normalize(), 1e-6));
}

#[test]
fn unusable_normals_give_way_to_the_faces() {
    let normals = "vn 0 0 0\nvn -1.#IND00 nan 0\nvn 0 1 0\n";
    let model = parse("a.obj", format!("{SQUARE}{normals}f 1//1 2//2 3//3\n"));
    assert_eq!(at_corners(&model, &model.mesh.normals, 0), [Vec3::Z, Vec3::Z, Vec3::Y]);
    assert!(parse("a.obj", format!("{SQUARE}{normals}f 1//1 2//1 3//2\n")).mesh.normals.is_none());
}

#[test]
fn vertex_colours_count_to_one_or_255_and_a_weight_is_none() {
    for full in [1, 255] {
        let model = parse("a.obj", format!("v 0 0 0 {full} 0 0\nv 1 0 0 0 {full} 0\nv 0 1 0\nf 1 2 3\n"));
        assert_eq!(at_corners(&model, &model.mesh.colors, 0), [[255, 0, 0, 255], [0, 255, 0, 255], [255; 4]]);
        assert_eq!(material(&model, 0).diffuse, glam::Vec4::ONE);
    }
    let weighted = parse("a.obj", "v 0 0 0 2\nv 1 0 0 2\nv 0 1 0 2\nf 1 2 3\n").mesh;
    assert_eq!((weighted.area(), weighted.colors), (0.5, None));
}

#[test]
fn a_scan_in_the_millions_keeps_its_millimetres() {
    let model = parse("a.obj", "v 5400000.001 620000.002 3\nv 5400001.001 620000 3\nv 5400000 620001 3\nf 1 2 3\n");
    assert!(corners(&model, 0)[0].distance(DVec3::new(5_400_000.001, 620_000.002, 3.0)) < 1e-6);
}

#[test]
fn what_is_not_drawn_is_reported() {
    let model = parse("a.obj", format!("{SQUARE}p 1 2\nl 1 2 3\nf 1 2\ncurv 0 1 1 2\nf 1 2 3\n"));
    assert_eq!(messages(&model), ["statements that are not drawn: \"curv\""]);
}
