use glam::Vec2;

use super::*;

pub const ENCODINGS: [&str; 3] = ["ascii", "binary_little_endian", "binary_big_endian"];

/// A file from the lines of its header, with `;` between them, and its records.
///
/// A value is a float unless it ends in `b` (uchar), `i` (int) or `d` (double).
pub fn file(encoding: &str, header: &str, records: &str) -> Vec<u8> {
    let mut bytes = format!("ply;format {encoding} 1.0;{header};end_header;").replace(';', "\n").into_bytes();
    if encoding == "ascii" {
        return [bytes, records.replace(['b', 'i', 'd'], "").replace(';', "\n").into_bytes()].concat();
    }
    for word in records.split([' ', ';']).filter(|word| !word.is_empty()) {
        let value: f64 = word.trim_end_matches(['b', 'i', 'd']).parse().unwrap();
        let mut encoded = match word.chars().last() {
            Some('b') => vec![value as u8],
            Some('i') => (value as i32).to_le_bytes().into(),
            Some('d') => value.to_le_bytes().into(),
            _ => (value as f32).to_le_bytes().into(),
        };
        if encoding == "binary_big_endian" {
            encoded.reverse();
        }
        bytes.extend(encoded);
    }
    bytes
}

pub const VERTICES: &str = "element vertex 4;property float x;property float y;property float z";
pub const INDICES: &str = "property list uchar int vertex_indices";
pub const SQUARE: &str = "0 0 0;1 0 0;1 1 0;0 1 0";

fn in_each_encoding(header: &str, records: &str) -> [Model; 3] {
    ENCODINGS.map(|encoding| parse("a.ply", file(encoding, header, records)))
}

#[test]
fn faces_may_come_first_among_remarks_and_other_elements() {
    let header = format!("obj_info by hand;element face 1;{INDICES};element camera 1;property float f;{VERTICES}");
    for model in in_each_encoding(&header, &format!("4b 0i 1i 2i 3i;35;{SQUARE}")) {
        assert_eq!((model.mesh.area(), facing(&model, 1)), (1.0, Vec3::Z));
        assert_eq!(messages(&model), ["data that is not drawn: camera"]);
    }
}

#[test]
fn a_binary_body_may_follow_any_line_end_and_begin_with_one() {
    let header = format!("element tag 1;property uchar t;{VERTICES};element face 1;{INDICES}");
    let bytes = file(ENCODINGS[1], &header, &format!("10b;{SQUARE};3b 0i 1i 2i"));
    let (header, body) = bytes.split_at(bytes.len() - 62);
    for line_end in ["\n", "\r\n", "\r"] {
        let header = str::from_utf8(header).unwrap().replace('\n', line_end);
        assert_eq!(parse("a.ply", [header.as_bytes(), body].concat()).mesh.area(), 0.5);
    }
}

#[test]
fn fields_follow_triangles_and_split_vertices() {
    let header = format!(
        "{VERTICES};property double heat;element face 3;{INDICES};property list uchar float texcoord;property int zone;\
         property list uchar float flow"
    );
    let faces =
        "4b 0i 1i 2i 3i 8b 0 0 1 0 1 1 0 1 7i 2b 3 4;2b 0i 1i 0b 8i 2b 0 0;3b 2i 1i 0i 6b .5 .5 1 0 .25 0 9i 2b 6 8";
    for model in in_each_encoding(&header, &format!("0 0 0 10d;1 0 0 11d;1 1 0 12d;0 1 0 1000000001d;{faces}")) {
        let [heat, zone, flow] = ["heat", "zone", "flow"].map(|name| model.field(name).unwrap());
        assert_eq!(heat.read(&Default::default()).unwrap().range(), Some([10.0, 1_000_000_001.0]));
        assert_eq!(
            model.mesh.triangles[2]
                .map(|v| heat.read(&Default::default()).unwrap().magnitude(model.links.point(v as usize))),
            [12.0, 11.0, 10.0]
        );
        assert_eq!(
            [0, 1, 2].map(|triangle| zone.read(&Default::default()).unwrap().magnitude(model.links.cell(triangle))),
            [7.0, 7.0, 9.0]
        );
        assert_eq!(flow.read(&Default::default()).unwrap().magnitude(model.links.cell(2)), 10.0);
        assert_eq!(at_corners(&model, &model.mesh.uvs, 2), [Vec2::splat(0.5), Vec2::X, Vec2::new(0.25, 0.0)]);
        assert_eq!((model.mesh.positions.len(), messages(&model)), (6, vec![]));
        assert_eq!(model.lines.unwrap().links.cell(0), 1);
    }
}

#[test]
fn colours_of_vertices_and_faces_are_read() {
    let rgba = |kind: &str| ["red", "green", "blue", "alpha"].map(|name| format!("property {kind} {name}")).join(";");
    let vertices = |color: &str| SQUARE.replace(';', &format!(" {color};")) + " " + color;
    for (kind, color) in [("uchar", "255b 51b 0b 255b"), ("uchar", "255b 51b 0b 0b"), ("float", "1 0.2 0 1")] {
        let header = format!("{VERTICES};{};element face 1;{INDICES}", rgba(kind));
        for model in in_each_encoding(&header, &format!("{};3b 0i 1i 2i", vertices(color))) {
            assert_eq!(at_corners(&model, &model.mesh.colors, 0), [[255, 51, 0, 255]; 3]);
            assert_eq!((material(&model, 0).diffuse, model.fields.len()), (glam::Vec4::ONE, 0));
        }
    }
    let header = format!("{VERTICES};element face 2;{INDICES};{}", rgba("uchar"));
    for model in in_each_encoding(&header, &format!("{SQUARE};3b 0i 1i 2i 1b 2b 3b 255b;3b 0i 2i 3i 4b 5b 6b 128b")) {
        assert_eq!(
            [0, 1].map(|face| at_corners(&model, &model.mesh.colors, face)),
            [[[1, 2, 3, 255]; 3], [[4, 5, 6, 128]; 3]]
        );
    }
}

#[test]
fn texture_comments_give_each_face_its_picture() {
    let comments = "comment TextureFile  my skin.jpg ;comment TextureFile gone.png";
    let header = format!(
        "{comments};{VERTICES};property float s;property float t;element face 2;{INDICES};property int texnumber"
    );
    let bytes = file("ascii", &header, "0 0 0 0 0;1 0 0 1 0;1 1 0 1 1;0 1 0 0 1;3 0 1 2 1;3 0 2 3 0");
    let model = read_files(&[("a.ply", &bytes), ("My Skin.JPG", b".")]);
    assert!(material(&model, 0).texture.is_none() && picture(&model, 1).name().ends_with("My Skin.JPG"));
    assert_eq!(at_corners(&model, &model.mesh.uvs, 1), [Vec2::ZERO, Vec2::ONE, Vec2::Y]);
    assert_eq!(model.warnings[0].missing_file, Some("gone.png".into()));
}

#[test]
fn strips_keep_one_winding() {
    let header = format!("{VERTICES};element tristrips 1;property list int int vertex_indices");
    for model in in_each_encoding(&header, &format!("{SQUARE};8i 0i 1i 3i 2i -1i 0i 1i 2i")) {
        assert_eq!([0, 1, 2].map(|triangle| facing(&model, triangle)), [Vec3::Z; 3]);
    }
}

#[test]
fn mixed_polygons_in_the_millions_hold_across_a_large_file() {
    let count = 20_000;
    let columns = (0..=count).map(|x| format!("{0}.001d 0d 0d;{0}.001d 0.002d 0d;", 5_000_000 + x));
    let faces = (0..count).map(|x| [0, 2, 3, 1].map(|k| 2 * x + k)).enumerate().map(|(x, [a, b, c, d])| match x % 3 {
        0 => format!("3b {a}i {b}i {c}i;"),
        _ => format!("4b {a}i {b}i;{c}i {d}i;"),
    });
    let vertices = VERTICES.replace("float", "double").replace('4', &(2 * count + 2).to_string());
    for model in in_each_encoding(
        &format!("{vertices};element face {count};{INDICES}"),
        &columns.chain(faces).collect::<String>(),
    ) {
        assert!((model.mesh.area() - 0.001 * f64::from(6667 + 2 * 13333)).abs() < 1e-4);
        assert!((model.mesh.point(20_000).x - 5_010_000.001).abs() < 1e-6);
    }
}
