//! A GLB export keeps a physically based material.

use super::maps::{MIRRORED, WAY, displaced, material, write};
use super::*;

/// Exports under `settings`, checks that the file looks as the scene did, and gives its JSON.
#[track_caller]
fn exported(folder: &Folder, input: &str, settings: &[&str]) -> Value {
    let light = light(WAY);
    let wanted = folder.colors(input, &[settings, &[&light]].concat());
    folder.run(&["render", input, "-o", "out.glb"], settings);
    assert_near(folder.colors("out.glb", &[&light]), wanted, 2);
    let bytes = std::fs::read(folder.path("out.glb")).unwrap();
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    serde_json::from_slice(&bytes[20..20 + length]).unwrap()
}

#[test]
fn factors_maps_uv_sets_and_tangents_are_kept() {
    let file = exported(&write(displaced(), Some(Vec4::new(0.0, 1.0, 0.0, -1.0))), "a.gltf", &[]);
    let (material, near) =
        (&file["materials"][0], |value: &Value, wanted: f64| (value.as_f64().unwrap() - wanted).abs() < 1e-6);
    assert!(
        near(&material["pbrMetallicRoughness"]["metallicFactor"], 0.9)
            && near(&material["normalTexture"]["scale"], 0.7)
    );
    assert_eq!(material["occlusionTexture"]["texCoord"], 1);
    assert!(near(
        &material["emissiveTexture"]["extensions"]["KHR_texture_transform"]["rotation"],
        std::f64::consts::FRAC_PI_2
    ));
    assert_eq!(file["extensionsUsed"], json!(["KHR_texture_transform"]));
    assert_eq!(file["images"].as_array().unwrap().len(), 4);
}

#[test]
fn the_users_changes_are_kept() {
    let folder = write(material(), None);
    exported(&folder, "a.gltf", &[MIRRORED[0], MIRRORED[1], "objects.0.texture.rotation=90"]);
    exported(&folder, "a.gltf", &["objects.0.material.maps.roughness.file=base.png"]);
    exported(&folder, "a.gltf", &["objects.0.material.maps.metallic.enabled=false", "objects.0.material.metallic=0.5"]);
}

#[test]
fn other_models_are_converted() {
    let older = json!({ "specularGlossinessTexture": { "index": 2 }, "glossinessFactor": 0.6, "diffuseFactor": [0.2, 0.3, 0.1, 1] });
    let extensions = json!({ "KHR_materials_pbrSpecularGlossiness": older, "KHR_materials_emissive_strength": { "emissiveStrength": 3 } });
    let folder = write(
        json!({ "extensions": extensions, "emissiveTexture": { "index": 3 }, "emissiveFactor": [1, 1, 1] }),
        None,
    );
    let file = exported(&folder, "a.gltf", &[]);
    assert_eq!(file["extensionsUsed"], json!(["KHR_materials_emissive_strength", "KHR_materials_specular"]));
    folder.obj("Kd 0.5 0.4 0.3\nNs 30\nmap_Ks base.png\nnorm normal.png\nmap_Pm finish.png", [1.0; 2]);
    exported(&folder, "a.obj", &[]);
}
