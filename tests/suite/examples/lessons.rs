//! The lessons, and the grids that they are made of.

use drape::assets::{EXAMPLES, Example};
use drape::base::Patience;
use drape::image_cache::Purpose;
use drape::scene::{Scene, walk};
use drape::workspace::Workspace;
use glam::UVec2;
use image::{GenericImageView, RgbImage};

use super::changed_pixels;
use crate::common::{render, render_scene};

const SIZE: [u32; 2] = [600, 400];

fn scene_of(example: &Example) -> Scene {
    Scene::load(&example.path()).unwrap()
}

/// Each pane of `scene`'s bare picture.
fn panes(scene: &Scene) -> Vec<RgbImage> {
    let stage = Workspace::headless(Purpose::OneShot).stage(scene, 0.0, Patience::Forever);
    assert_eq!(stage.problems, []);
    let picture = render_scene(&toml::to_string(scene).unwrap(), SIZE, &["--bare"]);
    let areas = stage.areas(UVec2::from(SIZE));
    areas.iter().map(|area| picture.view(area.origin.x, area.origin.y, area.size.x, area.size.y).to_image()).collect()
}

#[test]
fn the_choices_on_every_slide_look_different() {
    for lesson in EXAMPLES.iter().filter(|example| example.is_lesson) {
        let mut scene = scene_of(lesson);
        let views = std::mem::take(&mut scene.views);
        assert_eq!((&Some(scene.look()), scene.camera), (&views[0].look, views[0].camera), "{}", lesson.name);
        for view in views {
            scene.camera = view.camera;
            scene.set_look(view.look.unwrap());
            let panes = panes(&scene);
            assert!(panes.len() > 1 && !view.caption.is_empty(), "{}", view.name);
            for (a, b) in (0..panes.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
                let share = changed_pixels(&panes[a], &panes[b]) as f64 / panes[a].pixels().len() as f64;
                assert!(share > 0.01, "{}: panes {a} and {b} differ in only {share}", view.name);
            }
        }
    }
}

#[test]
fn every_example_has_its_main_object() {
    for example in EXAMPLES {
        assert!(walk(&scene_of(example).objects).any(|object| object.label() == example.subject), "{}", example.name);
    }
}

#[test]
fn a_pane_of_a_grid_is_the_scene_with_that_setting() {
    let mut scene = scene_of(Example::named("octahedron").unwrap());
    let key = "objects.0.texture.env";
    let grid = [format!("compare.key={key}"), "compare.values=['replace', 'add']".into()];
    scene.assign(&grid.map(|text| text.parse().unwrap()), None).unwrap();
    for (pane, mode) in panes(&scene).iter().zip(["replace", "add"]) {
        let alone =
            render("example:octahedron", pane.dimensions().into(), &["--bare", "--set", &format!("{key}={mode}")]);
        assert_eq!(changed_pixels(pane, &alone), 0);
    }
}

#[test]
fn a_grid_names_its_mistakes() {
    let refusal = Scene::parse("version = 1\ncompare = { key = 'camera.fov', values = [20, 30] }").unwrap_err();
    assert!(refusal.to_string().contains("`camera.fov` is the same in all panes"), "{refusal}");
    let text = "version = 1\ncompare = { key = 'objects.0.stile', values = [1] }\n[[objects]]\nshape = {}";
    let stage = Workspace::headless(Purpose::OneShot).stage(&Scene::parse(text).unwrap(), 0.0, Patience::Forever);
    assert!(stage.error().unwrap().message.contains("did you mean `style`?"));
}
