//! Explaining a pixel: against the drawn picture, against sums done by hand, and in the window.

use std::path::Path;

use drape::base::Patience;
use drape::gl::{Headless, Profile};
use drape::image_cache::Purpose;
use drape::render::probe::{Explanation, Layer, Prober, Question, bytes};
use drape::render::{Frame, Renderer};
use drape::scene::Shading;
use drape::workspace::Workspace;
use egui::{Key, Modifiers};
use glam::{DVec3, UVec2, Vec3, Vec4};
use serde_json::{Value, json};

use crate::classic_scenes::scene_with_all_state;
use crate::command_line::{drape, json};
use crate::probe_scenes;
use crate::window::{TWO_BALLS, place_of};
use crate::window_harness::Window;

const SIZE: UVec2 = UVec2::new(96, 72);

/// Explanations of `count` random pixels, each holding the colour that a whole frame has there.
fn explain(input: &Path, settings: &[&str], count: usize) -> Vec<Explanation> {
    let (context, mut workspace) = (Headless::new(Profile::Core).unwrap(), Workspace::headless(Purpose::OneShot));
    let mut scene = workspace.open(&[input.to_owned()]).unwrap();
    scene.assign(&Vec::from_iter(settings.iter().map(|setting| setting.parse().unwrap())), None).unwrap();
    let (stage, frame) = (workspace.stage(&scene, 0.0, Patience::Forever), Frame::of_size(SIZE));
    assert_eq!(stage.error(), None);
    let (mut renderer, mut prober) = (Renderer::new(context.gl().clone()).unwrap(), Prober::default());
    renderer.draw(&stage, &frame).unwrap();
    let (picture, mut rng) = (renderer.read(), fastrand::Rng::with_seed(7));
    let explain = |_| {
        let pixel = UVec2::new(rng.u32(12..84), rng.u32(8..64));
        let [r, g, b, _] = picture[(pixel.x, pixel.y)].0;
        assert_eq!(renderer.pixel(pixel), [r, g, b]);
        let question = Question { workspace: &workspace, stage: &stage, frame, pixel, patience: Patience::Forever };
        prober.explain(&mut renderer, question, Some([r, g, b])).unwrap()
    };
    (0..count).map(explain).collect()
}

fn is_the_drawn_pixel(explanation: &Explanation) -> bool {
    bytes(explanation.result).into_iter().zip(explanation.drawn.unwrap()).all(|(a, b)| a.abs_diff(b) <= 1)
}

/// The parts that are shown must come to the totals that are shown.
fn check_sums(layer: &Layer) {
    if let Some(lighting) = &layer.lighting {
        let specular = f32::from(!lighting.separate_specular);
        let lights: Vec3 = lighting.lights.iter().map(|it| it.ambient + it.diffuse + specular * it.specular).sum();
        assert!((lighting.emission + lighting.scene_ambient + lights).abs_diff_eq(lighting.sum, 1e-4), "{layer:#?}");
        let is_clamp = lighting.sum.saturate().abs_diff_eq(layer.primary.truncate(), 1e-5);
        assert!(is_clamp || lighting.shading == Shading::Vertex, "{layer:#?}");
    }
    if let Some(fog) = layer.fog {
        assert!((fog.settings.factor(fog.distance.into()) - f64::from(fog.factor)).abs() < 1e-3, "{fog:?}");
        let mixed = fog.settings.color.unwrap().rgb().lerp(layer.unfogged, fog.factor).saturate();
        assert!(mixed.abs_diff_eq(layer.color.truncate(), 1e-4), "{layer:#?}");
    }
    for texture in layer.textures() {
        let taps = texture.levels.iter().flat_map(|level| &level.taps);
        let sum: Vec4 = taps.map(|tap| Vec4::from(tap.color.unwrap().map(f32::from)) * tap.weight).sum();
        // Drivers filter with weights of eight bits, and round after each of the three blends.
        assert!(
            texture.format.source_color(sum / 255.0).abs_diff_eq(texture.sample, 4.0 / 255.0),
            "{sum} from {texture:#?}"
        );
    }
}

#[test]
fn the_chain_adds_up_to_the_drawn_pixel_in_random_scenes() {
    let (mut hits, mut blends) = (0, 0);
    for seed in 0..24 {
        let folder = tempfile::tempdir().unwrap();
        for explanation in explain(&probe_scenes::write(seed, folder.path()), &[], 40) {
            assert!(is_the_drawn_pixel(&explanation), "seed {seed}: {explanation:#?}");
            explanation.layers.iter().for_each(check_sums);
            hits += usize::from(!explanation.layers.is_empty());
            blends += usize::from(explanation.layers.len() > 1);
        }
    }
    assert!(hits > 400 && blends > 50, "{hits} hits, of which {blends} blend");
}

#[test]
fn every_stage_of_the_classic_pipeline_has_its_step_and_adds_up() {
    let mut text = String::new();
    for seed in 0..8 {
        let folder = tempfile::tempdir().unwrap();
        let (scene, path) = (scene_with_all_state(seed, folder.path()), folder.path().join("scene.toml"));
        std::fs::write(&path, toml::to_string(&scene).unwrap()).unwrap();
        for explanation in explain(&path, &[], 40) {
            assert!(is_the_drawn_pixel(&explanation), "seed {seed}: {explanation:#?}");
            explanation.layers.iter().for_each(check_sums);
            text += &explanation.to_string();
        }
    }
    let steps =
        ["Texture 3", ": combine", "Generated", "Biased", "Base format", "Highlight", "Fog", "Alpha test: kept"];
    for step in steps.into_iter().chain(["is dropped", "GL_ONE", "last corner"]) {
        assert!(text.contains(step), "{step}");
    }
}

#[test]
fn it_holds_for_tiles_tiny_triangles_and_every_view() {
    for (input, settings) in [
        ("example:fish", &["tiles.force=true", "tiles.cell_size=64"][..]),
        ("example:fish", &["objects.0.texture.anisotropy=8", "compare.layout=environments"]),
        ("example:fish", &["display.diagnostic=mip_level"]),
        ("example:fish", &["display.diagnostic=checker"]),
        // Its fins are translucent, so its frames are antialiased with four whole samples, which the chain follows.
        ("example:fish", &["antialias=true"]),
        ("example:contours", &["objects.0.contour.isolines=true"]),
        (
            "example:welcome",
            &["objects=[{ shape = { kind = 'sphere', resolution = [400, 200] } }]", "display.graticule=true"],
        ),
    ] {
        let explanations = explain(Path::new(input), &[&["antialias=false"], settings].concat(), 80);
        assert!(explanations.iter().any(|explanation| !explanation.layers.is_empty()), "{settings:?}");
        for explanation in explanations {
            assert!(is_the_drawn_pixel(&explanation), "{settings:?}: {explanation:#?}");
        }
    }
}

#[test]
fn it_says_when_antialiasing_or_a_line_mixes_in_something_else() {
    for (settings, word) in [
        (&["antialias=true"][..], "antialiasing"),
        (&["antialias=false", "objects.0.style=wireframe_over_solid"], "line"),
    ] {
        let explanations = explain(Path::new("example:octahedron"), settings, 300);
        let (same, mixed): (Vec<_>, Vec<_>) = explanations.into_iter().partition(is_the_drawn_pixel);
        assert!(!mixed.is_empty() && same.len() > 250, "{settings:?}: {} of 300", same.len());
        assert!(same.iter().all(|explanation| explanation.difference.is_none()));
        assert!(mixed.iter().all(|explanation| explanation.to_string().contains(word)), "{mixed:#?}");
    }
}

#[test]
fn a_wireframe_is_traced_on_its_lines() {
    let mut explanations =
        explain(Path::new("example:octahedron"), &["antialias=false", "objects.0.style=wireframe"], 400);
    explanations.retain(|explanation| explanation.drawn != Some(bytes(explanation.background)));
    assert!(explanations.len() > 10 && explanations.iter().all(is_the_drawn_pixel), "{explanations:#?}");
}

/// A plane that fills a picture of 200×100, under one light 60° off its normal, with a picture of 4×2 texels.
const PLANE: &str = "version = 1\ncamera = { eye = [0, 0, 4], projection = 'orthographic', height = 2 }\n\
    [[lights]]\nposition = [1.7320508, 0, 1, 0]\nambient = [0.5, 0.5, 0.5]\n\
    [[objects]]\nshape = { kind = 'plane', size = [4, 2] }\n\
    material = { diffuse = [0.8, 0.6, 0.4], specular = [0.4, 0.4, 1], shininess = 2 }\n\
    texture = { file = 'steps.png', mag_filter = 'nearest' }\n\
    contour = { formula = '1e9 + x / 2', range = [999999999, 1000000001], colors = ['#0000ff', '#ff80ff'] }";

fn folder_with_plane() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let picture = image::RgbImage::from_fn(4, 2, |x, y| [60 * x as u8, 200 - 100 * y as u8, 250].into());
    picture.save(folder.path().join("steps.png")).unwrap();
    std::fs::write(folder.path().join("plane.toml"), PLANE).unwrap();
    folder
}

#[track_caller]
fn assert_near(found: &Value, expected: &[f64], tolerance: f64) {
    let numbers: Vec<_> =
        found.as_array().unwrap_or(&vec![found.clone()]).iter().map(|it| it.as_f64().unwrap()).collect();
    assert!(
        numbers.len() == expected.len() && numbers.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance),
        "{found}"
    );
}

#[test]
fn the_command_prints_figures_that_can_be_worked_out_by_hand() {
    let folder = folder_with_plane();
    let found = json(folder.path(), &["probe", "plane.toml", "--at", "170,20", "--size", "200x100", "--json"]);
    assert_eq!((&found["hit"], &found["texel"]), (&json!(true), &json!([3, 0])));
    assert_near(&found["position"], &[1.41, 0.59, 0.0], 1e-9);
    assert_near(&found["uv"], &[0.8525, 0.795], 1e-9);
    assert_near(&found["lod"], &[0.02f64.log2()], 1e-3);
    assert_near(&found["value"], &[1e9 + 0.705], 1e-6);
    let layer = &found["layers"][0];
    let light = &layer["lighting"]["lights"][0];
    assert_near(&light["ambient"], &[0.1; 3], 1e-5);
    assert_near(&light["diffuse"], &[0.4, 0.3, 0.2], 1e-5);
    assert_near(&light["specular"], &[0.3, 0.3, 0.75], 1e-4);
    assert_near(&layer["lighting"]["sum"], &[0.84, 0.74, 1.09], 1e-4);
    assert_near(&layer["primary"], &[0.84, 0.74, 1.0, 1.0], 1e-4);
    assert_eq!(layer["band"]["index"], 1);
    assert_near(&found["color"], &[0.84 * 180.0, 0.74 * 200.0 * 128.0 / 255.0, 250.0], 1.0);

    let text =
        String::from_utf8(drape(folder.path(), &["probe", "plane.toml", "--at", "170,20", "--size", "200x100"]).stdout)
            .unwrap();
    assert!(text.contains("R 0.840 × 0.706 = 0.593") && text.contains("1000000000.705"), "{text}");
}

#[test]
fn the_command_agrees_with_render_and_refuses_a_pixel_outside() {
    let folder = tempfile::tempdir().unwrap();
    let common = ["example:fish", "--size", "160x90", "--set", "tiles.force=true", "--set", "display.grid=true"];
    assert!(drape(folder.path(), &[&["render", "-o", "fish.png", "--bare"], &common[..]].concat()).status.success());
    let picture = image::open(folder.path().join("fish.png")).unwrap().into_rgb8();
    for (x, y) in [(80, 45), (61, 30), (159, 89)] {
        let found = json(folder.path(), &[&["probe", "--json", "--at", &format!("{x},{y}")], &common[..]].concat());
        assert_eq!(found["color"], json!(picture[(x, y)].0));
        assert_eq!(found["hit"], found.get("position").is_some());
    }
    for at in ["160,0", "-1,3", "4"] {
        assert_eq!(
            drape(folder.path(), &[&["probe", "--at", at], &common[..]].concat()).status.code(),
            Some(2),
            "{at}"
        );
    }
}

#[test]
fn the_pane_follows_a_click_an_edit_and_the_camera_without_redrawing() {
    let mut window = Window::of_scene(TWO_BALLS);
    let green = place_of(&mut window, DVec3::new(2.0, 0.0, 1.0));
    window.click_at(green, 1);
    window.press(Modifiers::NONE, Key::E);
    window.wait_until(|window| window.shows("0, 255, 0"));

    window.context().scene.assign(&["objects.1.material.diffuse=[0.2, 0.4, 1]".parse().unwrap()], None).unwrap();
    window.context().scene.camera.eye = Some(DVec3::new(5.0, 3.0, 20.0));
    window.wait_until(|window| window.shows("51, 102, 255"));

    window.harness.remove_cursor();
    window.wait_until(|window| !window.harness.ctx.has_requested_repaint());
    let (red, redraws) = (place_of(&mut window, DVec3::new(-2.0, 0.0, 1.0)), window.app().redraw_count());
    window.click_at(red, 1);
    window.wait_until(|window| window.shows("255, 0, 0"));
    assert_eq!(window.app().redraw_count(), redraws);
}
