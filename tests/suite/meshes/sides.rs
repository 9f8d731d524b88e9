//! Which faces are seen from behind, and in what colour.

use serde_json::json;

use super::*;

#[test]
fn gltf_is_single_sided_unless_it_says_otherwise() {
    assert!(material(&parse("a.glb", gltf::glb(&[])), 0).single_sided);
    assert!(!material(&parse("a.glb", gltf::glb(&[("/materials/0/doubleSided", json!(true))])), 0).single_sided);
}

#[test]
fn only_faces_that_lie_back_to_back_become_single_sided() {
    // The back has vertices of its own, and starts at another corner. The triangle is there twice, facing one way.
    let square = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
    let faces = "usemtl front\nf 1 2 3 4\nf 1 2 9\nusemtl back\nf 8 7 6 5\nusemtl other\nf 2 9 1\n";
    let text = format!("mtllib a.mtl\n{square}{square}v 0 0 1\n{faces}");
    let model = read_files(&[("a.obj", text.as_bytes()), ("a.mtl", b"newmtl front\nnewmtl back\nnewmtl other\n")]);
    let look = |part: usize| {
        (model.parts[part].triangles.len(), material(&model, part).name.as_str(), material(&model, part).single_sided)
    };
    let looks: Vec<_> = (0..model.parts.len()).map(look).collect();
    assert_eq!(looks, [(2, "front", true), (1, "front", false), (2, "back", true), (1, "other", false)]);
}

#[test]
fn a_grey_leaves_a_picture_at_full_brightness_and_a_colour_tints_it() {
    let colors = |statements: &str| {
        let text = b"mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
        let library = format!("newmtl a\n{statements}\n");
        let model = read_files(&[("a.obj", text), ("a.mtl", library.as_bytes()), ("a.png", b"")]);
        [material(&model, 0).ambient, material(&model, 0).diffuse.truncate()]
    };
    assert_eq!(colors("Ka 0.6 0.6 0.6\nKd 0.6 0.6 0.6\nmap_Kd a.png"), [Vec3::ONE; 2]);
    assert_eq!(colors("Ka 1 1 1\nKd 0.64 0.64 0.64\nmap_Kd a.png"), [Vec3::ONE; 2]);
    assert_eq!(colors("Kd 1 0.5 0\nmap_Kd a.png")[1], Vec3::new(1.0, 0.5, 0.0));
    assert_eq!(colors("Kd 0.6 0.6 0.6")[1], Vec3::splat(0.6));
}
