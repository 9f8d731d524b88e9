//! glTF's maps: what each does, and where it lies.

use glam::DMat3;

use super::specification::{Surface, decoded, encoded, stored};
use super::*;

pub const BASE: [[u8; 4]; 4] = [[220, 120, 60, 255], [40, 200, 90, 255], [150, 150, 250, 255], [240, 240, 240, 255]];
pub const NORMALS: [[u8; 4]; 4] =
    [[180, 128, 240, 255], [128, 190, 238, 255], [70, 90, 230, 255], [128, 128, 255, 255]];
/// Occlusion, roughness and metal.
pub const FINISH: [[u8; 4]; 4] = [[255, 120, 0, 255], [40, 200, 255, 255], [128, 255, 128, 255], [0, 150, 30, 255]];
pub const GLOW: [[u8; 4]; 4] = [[0, 0, 0, 255], [120, 0, 0, 255], [0, 90, 30, 255], [20, 20, 140, 255]];
pub const WAY: DVec3 = DVec3::new(0.48, 0.36, 0.8);
/// As in OpenGL, a mirrored object shows its back faces, whose normals two-sided lighting would reverse.
pub const MIRRORED: [&str; 2] = ["objects.0.scale=[-1,1,1]", "lighting.two_sided=false"];

/// A material with every map, in the order of [`write`]'s pictures.
pub fn material() -> Value {
    json!({
        "pbrMetallicRoughness": {
            "baseColorTexture": { "index": 0 }, "metallicRoughnessTexture": { "index": 2 },
            "metallicFactor": 0.9, "roughnessFactor": 0.8,
        },
        "normalTexture": { "index": 1, "scale": 0.7 }, "occlusionTexture": { "index": 2, "strength": 0.6 },
        "emissiveTexture": { "index": 3 }, "emissiveFactor": [0.5, 1, 0.8], "doubleSided": true,
    })
}

pub fn write(material: Value, tangent: Option<Vec4>) -> Folder {
    let (folder, names) = (Folder::new(), ["base.png", "normal.png", "finish.png", "glow.png"]);
    names.into_iter().zip([BASE, NORMALS, FINISH, GLOW]).for_each(|(name, colors)| folder.quarters(name, colors));
    folder.gltf(material, &names, tangent);
    folder
}

/// One quarter of [`material`], whose tangent, bitangent and normal are the columns of `frame`.
fn surface(quarter: usize, frame: DMat3) -> Surface {
    let (finish, normal) = (stored(FINISH[quarter]), 2.0 * stored(NORMALS[quarter]) - 1.0);
    let normal = frame * (normal * DVec3::new(0.7, 0.7, 1.0)).normalize();
    Surface { base_color: decoded(BASE[quarter]), metallic: 0.9 * finish.z, roughness: 0.8 * finish.y, normal }
}

fn glow(quarter: usize) -> DVec3 {
    decoded(GLOW[quarter]) * DVec3::new(0.5, 1.0, 0.8)
}

#[test]
fn every_map_acts_in_the_right_tangent_frame() {
    let check = |folder: &Folder, settings: &[&str], frame: DMat3, order: [usize; 4]| {
        let (side, way) = (frame.z_axis, WAY.with_z(WAY.z * frame.z_axis.z));
        let found = folder.colors("a.gltf", &[&[DARK[0], DARK[1], &light(way)], settings].concat());
        assert_near(found, order.map(|quarter| encoded(surface(quarter, frame).lit(way, side) + glow(quarter))), 1);
    };
    let (mirror, swapped) = (DMat3::from_diagonal(DVec3::new(-1.0, 1.0, 1.0)), [1, 0, 3, 2]);
    let askew = (Some(Vec4::new(0.0, 1.0, 0.0, -1.0)), DMat3::from_cols(DVec3::Y, DVec3::X, DVec3::Z));
    for (tangent, frame) in [(None, DMat3::IDENTITY), askew] {
        let folder = write(material(), tangent);
        check(&folder, &[], frame, [0, 1, 2, 3]);
        check(&folder, &["camera.eye=[0,0,-4]"], -frame, swapped);
        check(&folder, &MIRRORED, mirror * frame, swapped);
        let text = std::fs::read_to_string(folder.path("a.gltf")).unwrap();
        folder.write("a.gltf", text.replace("\"mesh\":0", "\"mesh\":0,\"scale\":[-1,1,1]"));
        check(&folder, &[], mirror * frame, swapped);
    }
}

#[test]
fn occlusion_dims_only_the_light_from_all_around() {
    let found = write(material(), None).colors("a.gltf", &[DARK[0], "lighting.ambient=[1,1,1]", "lights=[]"]);
    let wanted = [0, 1, 2, 3].map(|quarter| {
        let occlusion = 1.0 + 0.6 * (stored(FINISH[quarter]).x - 1.0);
        encoded(surface(quarter, DMat3::IDENTITY).surrounded(|_| DVec3::ONE, DVec3::Z) * occlusion + glow(quarter))
    });
    assert_near(found, wanted, 2);
}

/// [`material`] with its occlusion on the second uv, and its emission given a quarter turn.
pub fn displaced() -> Value {
    let mut material = material();
    material["occlusionTexture"]["texCoord"] = 1.into();
    material["emissiveTexture"]["extensions"] =
        json!({ "KHR_texture_transform": { "rotation": std::f64::consts::FRAC_PI_2, "offset": [0, 1] } });
    material
}

#[test]
fn a_map_has_its_own_uv_and_transform_and_can_be_seen_alone() {
    let folder = write(displaced(), None);
    let alone = |kind: &str| folder.colors("a.gltf", &[&format!("objects.0.material.show_map={kind}")]);
    let grey = |value: f64| [(255.0 * value).round() as u8; 3];
    assert_near(alone("roughness"), FINISH.map(|texel| grey(0.8 * stored(texel).y)), 1);
    assert_near(alone("occlusion"), [3, 2, 1, 0].map(|quarter| grey(0.4 + 0.6 * stored(FINISH[quarter]).x)), 1);
    // The extension's matrix takes (u, v) to (v, 1 - u).
    assert_near(alone("emissive"), [2, 0, 3, 1].map(|quarter| encoded(glow(quarter))), 1);
}

#[test]
fn the_probe_gives_the_steps() {
    let folder = write(material(), None);
    let (words, settings) = (["probe", "a.gltf", "--at", "48,16"], [DARK[0], DARK[1], &light(WAY)]);
    let [text, _] = folder.run(&[&words[..], &["--json"]].concat(), &settings);
    let (pbr, wanted) =
        (&serde_json::from_str::<Value>(&text).unwrap()["layers"][0]["pbr"], surface(1, DMat3::IDENTITY));
    let vector = |value: &Value| serde_json::from_value::<DVec3>(value.clone()).unwrap();
    assert!((pbr["roughness"].as_f64().unwrap() - wanted.roughness).abs() < 1e-3, "{pbr}");
    assert!(vector(&pbr["base_color"]).abs_diff_eq(wanted.base_color, 1e-3));
    let light = &pbr["radiance"]["lights"][0];
    assert!((vector(&light["diffuse"]) + vector(&light["specular"])).abs_diff_eq(wanted.lit(WAY, DVec3::Z), 2e-3));
    assert!(vector(&pbr["radiance"]["sum"]).abs_diff_eq(wanted.lit(WAY, DVec3::Z) + glow(1), 2e-3));
    assert!(folder.run(&words, &settings)[0].contains("normal.png"));
}

#[test]
fn a_missing_or_damaged_map_is_named_and_the_rest_is_drawn() {
    let folder = write(material(), None);
    let off = ["objects.0.material.maps.normal.enabled=false", "objects.0.material.maps.emissive.enabled=false"];
    let wanted = folder.colors("a.gltf", &off);
    std::fs::remove_file(folder.path("normal.png")).unwrap();
    folder.write("glow.png", &std::fs::read(folder.path("glow.png")).unwrap()[..50]);
    let (picture, warnings) = folder.render("a.gltf", &[]);
    assert!(warnings.contains("normal.png") && warnings.contains("glow.png"), "{warnings}");
    assert_eq!(quarters_of(&picture), wanted);
}
