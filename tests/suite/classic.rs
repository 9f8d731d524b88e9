//! Drape's shaders against real fixed-function OpenGL, on random scenes.

use std::ops::Range;
use std::path::Path;

use image::RgbImage;
use serde_json::Value;

use crate::classic_reference;
use crate::classic_scenes::{random_scene, scene_with_all_state};
use crate::common::render;

const SIZE: [u32; 2] = [400, 300];
/// Of 255, in each channel.
const TOLERANCE: u8 = 3;
/// Of the drawn pixels: silhouettes and texel borders may round either way.
const ALLOWED_SHARE: f64 = 0.01;

/// The pixels beyond the tolerance, as a share of those that the reference draws.
fn differing_share(reference: &RgbImage, background: [f64; 3], picture: &RgbImage) -> f64 {
    let drawn =
        reference.pixels().filter(|pixel| (0..3).any(|c| (f64::from(pixel[c]) - 255.0 * background[c]).abs() > 1.0));
    let pairs = reference.pixels().zip(picture.pixels());
    let differing = pairs.filter(|(wanted, got)| (0..3).any(|c| wanted[c].abs_diff(got[c]) > TOLERANCE));
    differing.count() as f64 / drawn.count().max(1) as f64
}

/// Keeps the scene and both pictures of each seed that fails.
fn compare(seeds: Range<u64>, scene_of: fn(u64, &Path) -> Value) {
    let mut failures = Vec::new();
    for seed in seeds {
        let folder = tempfile::tempdir().unwrap();
        let (scene, path) = (scene_of(seed, folder.path()), folder.path().join("scene.toml"));
        std::fs::write(&path, toml::to_string(&scene).unwrap()).unwrap();
        let reference = classic_reference::draw(&scene, folder.path(), SIZE);
        let picture = render(path.to_str().unwrap(), SIZE, &["--bare"]);
        let background = serde_json::from_value(scene["background"].clone()).unwrap();
        let share = differing_share(&reference, background, &picture);
        if share > ALLOWED_SHARE {
            let folder = folder.keep();
            reference.save(folder.join("reference.png")).unwrap();
            picture.save(folder.join("drape.png")).unwrap();
            failures.push(format!("seed {seed}: {:.2}% differ; see {}", 100.0 * share, folder.display()));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn random_scenes_match_the_fixed_function_pipeline() {
    compare(0..40, random_scene);
}

#[test]
fn so_do_layers_combiners_fog_blending_and_the_rest_of_its_state() {
    compare(0..28, scene_with_all_state);
}

#[test]
#[ignore = "takes minutes"]
fn many_more_random_scenes_match_it_too() {
    compare(40..500, random_scene);
    compare(28..200, scene_with_all_state);
}
