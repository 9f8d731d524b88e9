//! A material's factors under lights and environments.

use image::{Rgb, Rgb32FImage};

use super::specification::{Surface, decoded, encoded};
use super::*;

fn plain(folder: &Folder, base_color: DVec3, metallic: f64, roughness: f64) -> Surface {
    let factors =
        json!({ "baseColorFactor": base_color.extend(1.0), "metallicFactor": metallic, "roughnessFactor": roughness });
    folder.gltf(json!({ "pbrMetallicRoughness": factors }), &[], None);
    Surface { base_color, metallic, roughness, normal: DVec3::Z }
}

fn middle(folder: &Folder, view: DVec3, settings: &[&str]) -> [[u8; 3]; 1] {
    let eye = format!("camera.eye={:?}", (4.0 * view).to_array());
    let picture = folder.render("a.gltf", &[settings, &[&eye]].concat()).0;
    [[0, 1, 2].map(|channel| picture[(SIDE / 2, SIDE / 2)][channel])]
}

#[test]
fn a_light_is_reflected_as_the_specification_says() {
    let (folder, mut rng) = (Folder::new(), fastrand::Rng::with_seed(3));
    for case in 0..9 {
        let mut any = || DVec3::new(rng.f64(), rng.f64(), rng.f64());
        let surface = plain(&folder, any(), f64::from(case % 3) / 2.0, 0.2 + 0.1 * f64::from(case));
        let view = (2.0 * any() - DVec3::new(1.0, 1.0, -0.3)).normalize();
        let way = (view * DVec3::new(-1.0, -1.0, 1.0) + 0.3 * any()).normalize();
        let found = middle(&folder, view, &[DARK[0], DARK[1], &light(way)]);
        assert_near(found, [encoded(surface.lit(way, view))], 1);
    }
}

#[test]
fn a_panorama_is_reflected_as_the_sum_over_its_directions() {
    let folder = Folder::new();
    // Red comes from above, green from +x, and blue from +z, which is at the picture's two ends.
    let radiance = |way: DVec3| 0.5 + 0.45 * DVec3::new(way.y, way.x, way.z);
    let texel = |x: u32, y: u32| {
        let [around, down] = [x, y].map(|at| (f64::from(at) + 0.5) / 64.0 * std::f64::consts::PI);
        let way = DVec3::new(-around.sin() * down.sin(), down.cos(), around.cos() * down.sin());
        Rgb(radiance(way).as_vec3().to_array())
    };
    Rgb32FImage::from_fn(128, 64, texel).save(folder.path("sky.hdr")).unwrap();
    let view = DVec3::new(0.4, -0.3, 0.8).normalize();
    for (metallic, roughness) in [(0.0, 1.0), (0.0, 0.4), (1.0, 0.3), (1.0, 0.7), (0.5, 0.55)] {
        let surface = plain(&folder, DVec3::new(0.9, 0.7, 0.5), metallic, roughness);
        let found = middle(&folder, view, &["lighting.environment.file=sky.hdr", DARK[1]]);
        // The split sum is an approximation.
        assert_near(found, [encoded(surface.surrounded(radiance, view))], 6);
    }
}

#[test]
fn unlit_it_is_the_base_color_multiplied_in_linear_light() {
    let (folder, texels) = (Folder::new(), [[200, 30, 90, 255], [10, 250, 128, 255], [255; 4], [70, 70, 3, 255]]);
    folder.quarters("base.png", texels);
    let factors = json!({ "baseColorFactor": [0.5, 0.2, 1, 1], "baseColorTexture": { "index": 0 } });
    folder.gltf(json!({ "pbrMetallicRoughness": factors }), &["base.png"], None);
    let wanted = texels.map(|texel| encoded(decoded(texel) * DVec3::new(0.5, 0.2, 1.0)));
    assert_near(folder.colors("a.gltf", &["lighting.enabled=false"]), wanted, 1);
}

#[test]
fn a_saved_scene_keeps_classic_shading() {
    let folder = Folder::new();
    plain(&folder, DVec3::new(0.9, 0.6, 0.2), 1.0, 0.3);
    folder.write("old.toml", "version = 1\n[[objects]]\nfile = 'a.gltf'\n");
    let [new, old] = ["a.gltf", "old.toml"].map(|input| folder.colors(input, &[]));
    assert_ne!(new, old);
    assert_eq!(old, folder.colors("a.gltf", &["objects.0.material.model=classic"]));
    assert_eq!(new, folder.colors("old.toml", &["objects.0.material.model=pbr"]));
}
