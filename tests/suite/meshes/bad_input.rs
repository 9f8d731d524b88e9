use std::process::Command;

use serde_json::json;

use super::gltf::{container, document, glb};
use super::ply::{ENCODINGS, INDICES, VERTICES};
use super::*;

fn ply_square(encoding: &str, faces: u64, records: &str) -> Vec<u8> {
    ply::file(encoding, &format!("{VERTICES};element face {faces};{INDICES}"), records)
}

fn cut(mut bytes: Vec<u8>, by: usize) -> Vec<u8> {
    bytes.truncate(bytes.len() - by);
    bytes
}

/// Runs the program on each file, with 4 GB of address space where a shell can set that.
fn assert_refused(name: &str, cases: impl IntoIterator<Item = (Vec<u8>, &'static str)>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    for (bytes, expected) in cases.into_iter().chain([(Vec::new(), "the file is empty")]) {
        std::fs::write(&path, bytes).unwrap();
        let drape = env!("CARGO_BIN_EXE_drape");
        let mut command = Command::new(if cfg!(target_os = "linux") { "sh" } else { drape });
        if cfg!(target_os = "linux") {
            command.args(["-c", r#"ulimit -v 4000000 && exec "$0" "$@""#, drape]).env("RAYON_NUM_THREADS", "4");
        }
        let output = command.arg("info").arg(&path).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{expected}: {message}");
        assert!(message.contains(name) && message.contains(expected), "{expected}: {message}");
    }
}

#[test]
fn bad_obj_files_are_refused() {
    let cases = [
        ("f 1 2 5\n", "line 5: vertex index 5 is out of range"),
        ("f 0 1 2\n", "line 5: vertex index 0 is out of range"),
        ("f 1 2 -5\n", "line 5: vertex index -5 is out of range"),
        ("f 1 2 2000000000\n", "line 5: vertex index 2000000000 is out of range"),
        ("f 1 2 99999999999999999999\n", "line 5: expected a corner"),
        ("f 1/1 2/1 3/1\n", "line 5: texture coordinate index 1 is out of range"),
        ("f 1 2 3\nf 1 2", "line 6: expected three corners, but the file ends"),
        ("v 1 2\nf 1 2 3\n", "line 5: expected a number, but the line ends"),
        ("v 1 nan 2\n", "line 5: a coordinate is infinite"),
        ("v 1 1e39 2\n", "line 5: a coordinate is infinite"),
        ("l 1 2\nl 2 7\n", "line 6: vertex index 7 is out of range"),
    ];
    assert_refused("bad.obj", cases.map(|(rest, expected)| (format!("{}{rest}", obj::SQUARE).into_bytes(), expected)));
}

#[test]
fn bad_ply_files_are_refused() {
    let with_face = |encoding, faces, face: &str| ply_square(encoding, faces, &format!("{};{face}", ply::SQUARE));
    let huge_list = format!("{VERTICES};element face 1;property list uint int vertex_indices");
    assert_refused(
        "bad.ply",
        [
            (b"PK".to_vec(), "line 1: a PLY file begins with"),
            (b"ply\nformat ascii 1.0\nelement vertex 3\n".to_vec(), "line 4: the header has no end_header"),
            (ply::file("ascii", "element vertex -1", ""), "line 3: expected a count"),
            (ply::file("ascii", "element vertex 0", ""), "no vertices"),
            (with_face("ascii", 2, "3 0 1 2;;3 0 1 4"), "line 16: vertex index 4 is out of range"),
            (with_face("ascii", 1, "-3 0 1 2"), "line 14: a list cannot have -3 entries"),
            (with_face("ascii", 2, "3 0 1 2;3 0"), "line 15: the file ends after 1 of the 2 records"),
            (with_face("ascii", 1, "3 0 x 2"), "line 14: expected a number, found \"x\""),
            (with_face(ENCODINGS[1], 1, "3b 0i 1i -1i"), "byte 217: vertex index -1 is out of range"),
            (with_face(ENCODINGS[1], 1, "3b 0i 1i"), "byte 217: the file ends after 0 of the 1 records"),
            (with_face(ENCODINGS[2], 4_000_000_000, "3b 0i 1i 2i"), "line 7: the file is too short to hold 4000000000"),
            (ply::file(ENCODINGS[1], &huge_list, &format!("{};2000000000i 0i", ply::SQUARE)), "the file ends after 0"),
            (ply_square("ascii", 1, "0 0 0;nan 0 0;1 1 0;0 1 0;3 0 1 2"), "line 11: a coordinate is infinite"),
        ],
    );
}

#[test]
fn bad_stl_files_are_refused() {
    let (text, binary) = (stl::ascii("a", &stl::SQUARE), stl::binary(b"solid", &stl::SQUARE, |_| 0));
    assert_refused(
        "bad.stl",
        [
            (cut(binary.clone(), 1), "byte 80: the header counts 2 facets, but the file holds only 1"),
            ([&binary[..80], &[255; 4], &binary[84..]].concat(), "byte 80: the header counts 4294967295"),
            (vec![1; 40], "byte 40: the file ends within its header"),
            (stl::binary(b"", &[stl::SQUARE[0], [f32::NAN; 9]], |_| 0), "byte 134: a coordinate is infinite"),
            (cut(text.clone().into_bytes(), 11), "line 15: the file ends early"),
            (text.replacen("vertex 1e0 0 0", "", 1).into_bytes(), "line 7: a facet has fewer than three vertices"),
            (text.replacen("1e0", "inf", 1).into_bytes(), "line 5: a coordinate is infinite"),
            (b"solid a\nendsolid a\n".to_vec(), "no faces"),
        ],
    );
}

#[test]
fn bad_gltf_files_are_refused() {
    let chain: Vec<_> = (1..=100_000).map(|next| json!({"children": [next]})).chain([json!({"mesh": 0})]).collect();
    let zeros = json!({"componentType": 5126, "count": 3_000_000, "type": "VEC3"});
    let bare = ("/meshes/0/primitives/0", json!({"attributes": {"POSITION": 0}}));
    let many_nodes = [("/nodes", json!(vec![json!({"mesh": 0}); 5000])), ("/scenes", json!([]))];
    let pretty = format!("{:#}", json!({"asset": {"version": "2.0"}, "nodes": [{}, {"children": [1]}]}));
    assert_refused(
        "bad.glb",
        [
            (cut(glb(&[]), 1), "byte 8: the header counts"),
            (b"{\n\"asset\": {".to_vec(), "line 2: the JSON is not valid glTF"),
            ("[".repeat(100_000).into_bytes(), "line 1: the JSON is not valid glTF"),
            (pretty.into_bytes(), "line 7: nodes[1]: its ancestors form a loop"),
            (glb(&[("/asset/version", json!("1.0"))]), "the glTF version is \"1.0\""),
            (glb(&[("/extensionsRequired", json!(["KHR_texture_basisu"]))]), "requires KHR_texture_basisu"),
            (glb(&[("/nodes", json!([{"children": [1, 2]}, {"children": [2]}, {}]))]), "nodes[2]: it has two parents"),
            (glb(&[("/nodes", json!(chain))]), "nodes[256]: it is nested more than"),
            (glb(&[("/nodes/0/mesh", json!(7))]), "nodes[0]: index 7 is out of range: there are 1 meshes"),
            (glb(&[("/accessors/0/count", json!(u64::MAX))]), "accessors[0]: 18446744073709551615 values"),
            (glb(&[("/accessors/3/count", json!(7))]), "meshes[0]: vertex index 128 at corner 6 is out of range"),
            (glb(&[("/nodes/0/scale", json!([1e300, 1, 1]))]), "meshes[0]: at vertex 1, a coordinate is infinite"),
            (glb(&[&many_nodes[..], &[("/accessors/0", zeros), bare]].concat()), "add up to more than the limit"),
            (glb(&[("/buffers/0/uri", json!("gone.bin"))]), "buffers[0]: the file \"gone.bin\" was not found"),
            (glb(&[("/buffers/0/uri", json!("/dev/null"))]), "buffers[0]: the file \"/dev/null\" was not found"),
        ],
    );
}

#[test]
fn a_file_that_shrinks_while_it_is_open_is_refused() {
    let file = tempfile::Builder::new().suffix(".obj").tempfile().unwrap();
    std::fs::write(&file, format!("{}f 1 2 3\n", obj::SQUARE)).unwrap();
    let source = Source::open(file.path()).unwrap();
    file.as_file().set_len(10).unwrap();
    let error = formats::parse_model(&source, &ReadContext::default()).unwrap_err();
    assert_eq!(error.cause(), "the file ends early");
}

/// Damages the bytes a little, favouring the digits and signs that counts and indices are made of.
fn mutated(bytes: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..bytes.len());
        let digit = bytes[at..].iter().position(u8::is_ascii_digit).map_or(at, |ahead| at + ahead);
        let number =
            random.choice(["0", "1", "2", "3", "7", "-1", "4294967295", "1e38", "18446744073709551615"]).unwrap();
        match random.u8(..8) {
            0 => bytes.truncate(at + 1),
            1 => bytes[at] = random.u8(..),
            2 => bytes.insert(at, random.choice(*b" \n/-\\\0\xff").unwrap()),
            _ => drop(bytes.splice(digit..=digit, number.bytes())),
        }
    }
    bytes
}

#[test]
fn damaged_files_are_refused_or_give_sound_models() {
    let obj =
        "vt 0 1\nvn 0 0 1\nv 2 2 0 1 0 0\no a\ns 1\nf 1/1 2/1 3/1 5/1 4/1\ng b\ns off\nusemtl m\nf -1//1 2 3\nl 1 2\n";
    let header = format!("{VERTICES};element face 2;{INDICES};property list uchar float texcoord;property float q");
    let records = format!("{};4b 0i 1i 2i 3i 2b 1 1 5;3b 2i 1i 0i 6b 0 0 1 0 0 1 6", ply::SQUARE);
    let mut seeds = vec![
        ("a.obj", format!("{}{obj}", obj::SQUARE).into_bytes()),
        ("a.stl", stl::ascii("a", &stl::SQUARE).into_bytes()),
        ("a.stl", stl::binary(b"COLOR=abcd", &stl::SQUARE, |facet| facet as u16)),
        ("a.glb", glb(&[])),
        ("json.glb", document(&[]).to_string().into_bytes()),
    ];
    seeds.extend(ENCODINGS.map(|encoding| ("a.ply", ply::file(encoding, &header, &records))));
    let mut random = fastrand::Rng::with_seed(1);
    for (name, seed) in seeds {
        let wrap =
            |bytes: Vec<u8>| if name == "json.glb" { container(&String::from_utf8_lossy(&bytes)) } else { bytes };
        let read = (0..1500).filter(|_| try_parse(name, wrap(mutated(&seed, &mut random))).is_ok()).count();
        assert!((1..1500).contains(&read), "{name}: {read}");
    }
}
