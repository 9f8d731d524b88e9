use base64::Engine;
use drape::data::{AlphaMode, Filter, MinFilter, Sampler, Wrap};
use glam::{Vec2, Vec4};
use serde_json::{Value, json};

use super::*;

/// A unit square's positions, normals and uv, interleaved, then its indices and a shift along z.
pub fn buffer() -> Vec<u8> {
    let vertices = [[0., 0.], [1., 0.], [0., 1.], [1., 1.]].map(|[x, y]: [f32; 2]| [x, y, 0., 0., 0., 1., x, y]);
    let floats = |values: &[f32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>();
    [floats(vertices.as_flattened()), vec![0, 1, 2, 2, 1, 3, 128, 255], floats(&[0., 0., 5.])].concat()
}

/// The square's document, with the values at some JSON pointers replaced or added.
pub fn document(changes: &[(&str, Value)]) -> Value {
    let floats = |offset: u32, kind: &str| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 4, "type": kind});
    let mut document = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3, "material": 0}]}],
        "accessors": [
            floats(0, "VEC3"), floats(12, "VEC3"), floats(24, "VEC2"),
            {"bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR"},
            {"bufferView": 1, "byteOffset": 8, "componentType": 5126, "count": 1, "type": "VEC3"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 128, "byteStride": 32}, {"buffer": 0, "byteOffset": 128, "byteLength": 20}],
        "buffers": [{"byteLength": 148}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"bufferView": 1}],
    });
    for (pointer, value) in changes {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match document.pointer_mut(parent).unwrap() {
            Value::Array(list) => list[key.parse::<usize>().unwrap()] = value.clone(),
            object => object[key] = value.clone(),
        }
    }
    document
}

pub fn container(json: &str) -> Vec<u8> {
    let json = format!("{json}{}", " ".repeat(json.len().wrapping_neg() % 4));
    let chunk = |kind: &[u8], bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), kind, bytes].concat();
    let body = [chunk(b"JSON", json.as_bytes()), chunk(b"BIN\0", &buffer())].concat();
    [b"glTF\x02\0\0\0", &(body.len() as u32 + 12).to_le_bytes()[..], &body].concat()
}

pub fn glb(changes: &[(&str, Value)]) -> Vec<u8> {
    container(&document(changes).to_string())
}

fn square(changes: &[(&str, Value)]) -> Model {
    parse("a.glb", glb(changes))
}

const PRIMITIVE: &str = "/meshes/0/primitives/0";

#[test]
fn buffers_and_pictures_may_be_embedded_or_beside_the_file() {
    assert!(matches!(picture(&square(&[]), 0), PictureSource::Embedded { bytes, .. } if *bytes.0 == buffer()[128..]));
    let data = format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(buffer()));
    for uri in [&data, "my%20data.bin", "My Data.bin"] {
        let text = document(&[("/buffers/0/uri", json!(uri)), ("/images/0", json!({"uri": "100%.png"}))]).to_string();
        let model = read_files(&[("a.gltf", text.as_bytes()), ("my data.bin", &buffer()), ("100%.png", b".")]);
        assert!(model.mesh.area() == 1.0 && picture(&model, 0).name().ends_with("100%.png"));
    }
    assert_eq!(square(&[("/images/0", json!({"uri": "gone.png"}))]).warnings[0].missing_file, Some("gone.png".into()));
}

#[test]
fn transforms_are_baked_down_the_hierarchy() {
    let turn = std::f64::consts::FRAC_1_SQRT_2;
    let nodes = json!([
        {"name": "site", "translation": [5_400_000.001, 0, 0], "children": [1, 2]},
        {"name": "camera"},
        {"name": "wall", "mesh": 0, "rotation": [0, turn, 0, turn], "scale": [2, 3, 1]},
    ]);
    let model = square(&[("/nodes", nodes)]);
    assert_eq!(node_names(&model), [("site", None), ("wall", Some(0))]);
    assert!(corners(&model, 1)[2].distance(DVec3::new(5_400_000.001, 3.0, -2.0)) < 1e-6);
    assert!(at_corners(&model, &model.mesh.normals, 0)[0].abs_diff_eq(Vec3::X, 1e-6));
}

#[test]
fn whole_numbers_may_be_written_as_decimals() {
    assert_eq!(square(&[("/accessors/3/count", json!(3.0))]).mesh.area(), 0.5);
}

#[test]
fn a_mirror_keeps_faces_and_normals_agreed() {
    let model = square(&[("/nodes/0/matrix", json!([-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]))]);
    assert_eq!((facing(&model, 0), at_corners(&model, &model.mesh.normals, 0)), (Vec3::Z, [Vec3::Z; 3]));
}

#[test]
fn strips_and_fans_without_normals_are_flat() {
    let strip = square(&[(PRIMITIVE, json!({"attributes": {"POSITION": 0}, "mode": 5}))]);
    assert_eq!([0, 1].map(|triangle| at_corners(&strip, &strip.mesh.normals, triangle)), [[Vec3::Z; 3]; 2]);
    let fan = square(&[(PRIMITIVE, json!({"attributes": {"POSITION": 0}, "mode": 6}))]);
    assert_eq!([0, 1].map(|triangle| at_corners(&fan, &fan.mesh.normals, triangle)), [[Vec3::Z; 3], [-Vec3::Z; 3]]);
}

#[test]
fn a_primitive_takes_only_the_vertices_that_it_uses() {
    let model = square(&[("/accessors/3/byteOffset", json!(3)), ("/accessors/3/count", json!(3))]);
    assert_eq!((model.mesh.positions.len(), corners(&model, 0)), (3, [DVec3::Y, DVec3::X, DVec3::X + DVec3::Y]));
}

#[test]
fn sparse_values_morphs_skins_and_instances_move_vertices() {
    let at = |offset: u32| json!({"bufferView": 1, "byteOffset": offset, "componentType": 5121});
    let sparse = json!({"componentType": 5126, "count": 4, "type": "VEC3", "sparse": {"count": 1, "indices": at(1), "values": at(8)}});
    let targets = ("/meshes/0/primitives/0/targets", json!([{"POSITION": 4}]));
    let morphed = square(&[("/accessors/4", sparse), targets, ("/meshes/0/weights", json!([0.5]))]);
    assert_eq!(corners(&morphed, 0).map(|corner| corner.z), [0.0, 2.5, 0.0]);

    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}});
    let copies = square(&[("/nodes/0/extensions", instancing)]).mesh;
    assert_eq!((copies.area(), copies.bounds().max), (4.0, DVec3::new(2.0, 2.0, 0.0)));

    let skinned = square(&[
        ("/nodes", json!([{"mesh": 0, "skin": 0, "scale": [9, 9, 9]}, {"translation": [0, 0, 7]}])),
        ("/skins", json!([{"joints": [1]}])),
        ("/accessors/1", json!({"componentType": 5121, "count": 4, "type": "VEC4"})),
        ("/accessors/2", json!({"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 4, "type": "VEC4"})),
        ("/meshes/0/primitives/0/attributes", json!({"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2})),
    ]);
    assert_eq!(corners(&skinned, 0)[1], DVec3::new(1.0, 0.0, 7.0));
}

#[test]
fn a_texture_transform_reaches_the_texel_that_the_specification_gives() {
    let transform = json!({"KHR_texture_transform": {"offset": [0.1, 0.2], "rotation": 0.5, "scale": [2, 3]}});
    let sampler = json!([{"magFilter": 9728, "minFilter": 9985, "wrapS": 33071, "wrapT": 33648}]);
    let extensions = "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions";
    let model = square(&[(extensions, transform), ("/samplers", sampler), ("/textures/0/sampler", json!(0))]);
    let texture = material(&model, 0).texture.as_ref().unwrap();
    let (sin, cos) = 0.5_f32.sin_cos();
    for (uv, at) in model.mesh.uvs.as_ref().unwrap().iter().zip(model.mesh.positions.iter()) {
        let from_top = Vec2::new(0.1 + 2.0 * at.x * cos + 3.0 * at.y * sin, 0.2 - 2.0 * at.x * sin + 3.0 * at.y * cos);
        assert!(texture.uv_transform.transform_point2(*uv).abs_diff_eq(Vec2::new(from_top.x, 1.0 - from_top.y), 1e-5));
    }
    let wrap = [Wrap::ClampToEdge, Wrap::MirroredRepeat];
    assert_eq!(
        texture.sampler,
        Sampler { mag_filter: Filter::Nearest, min_filter: MinFilter::LinearMipmapNearest, wrap }
    );
}

#[test]
fn linear_colours_become_srgb_and_alpha_follows_its_mode() {
    for (mode, expected, alpha) in [
        ("OPAQUE", AlphaMode::Opaque, 1.0),
        ("BLEND", AlphaMode::Blend, 0.5),
        ("MASK", AlphaMode::Mask { cutoff: 0.5 }, 0.5),
    ] {
        let pbr = json!({"baseColorFactor": [0.21404, 1, 0, 0.5]});
        let model = square(&[("/materials/0", json!({"alphaMode": mode, "pbrMetallicRoughness": pbr}))]);
        assert_eq!(material(&model, 0).alpha_mode, expected);
        assert!(material(&model, 0).diffuse.abs_diff_eq(Vec4::new(0.5, 1.0, 0.0, alpha), 1e-4));
    }
    let colors = json!({"bufferView": 1, "byteOffset": 6, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC3"});
    let model = square(&[("/accessors/4", colors), ("/meshes/0/primitives/0/attributes/COLOR_0", json!(4))]);
    assert_eq!(at_corners(&model, &model.mesh.colors, 0)[0], [188, 255, 0, 255]);
}

#[test]
fn what_is_not_drawn_is_reported() {
    let primitives = [4, 0, 1].map(|mode| json!({"attributes": {"POSITION": 0}, "mode": mode}));
    let model =
        square(&[("/meshes/0/primitives", json!(primitives)), ("/extensionsUsed", json!(["KHR_lights_punctual"]))]);
    assert_eq!(messages(&model), ["extensions that are not followed: KHR_lights_punctual"]);
}
