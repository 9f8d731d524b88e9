//! Opening, dropping, saving and reloading.

use std::path::PathBuf;

use drape::scene::Scene;
use drape::ui::Command;
use egui::{Key, Modifiers, Role};
use glam::DVec3;

use crate::window::{CTRL, NONE, TWO_BALLS, place_of, selected_name};
use crate::window_harness::Window;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
const SQUARE: &str = "v 0 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\nf 1 2 3 4\n";

fn paint(window: &Window, name: &str, color: [u8; 3]) -> PathBuf {
    image::RgbImage::from_pixel(8, 4, color.into()).save(window.path(name)).unwrap();
    window.path(name)
}

fn labels(window: &mut Window) -> Vec<String> {
    window.scene().objects.iter().map(|object| object.label()).collect()
}

fn triangles(window: &mut Window) -> usize {
    window.context().stage.main_pane().items.iter().map(|item| item.main.surface.model.mesh.triangles.len()).sum()
}

#[test]
fn open_replaces_add_joins_and_a_bad_file_changes_nothing() {
    let mut window = Window::open(&["example:welcome"]);
    window.press(CTRL, Key::O);
    window.choose(&window.write("a.obj", TRIANGLE));
    assert_eq!((labels(&mut window), window.app().title()), (vec!["a.obj".into()], "a.obj - Drape"));
    window.press(CTRL | Modifiers::SHIFT, Key::O);
    window.choose(&window.write("b.obj", SQUARE));
    assert_eq!((triangles(&mut window), selected_name(&mut window).as_deref()), (3, Some("b.obj")));

    let before = window.scene();
    window.press(CTRL, Key::O);
    window.choose(&window.write("bad.obj", "v 0 0 0\nf 1 2 9\n"));
    assert!(window.shows("bad.obj: line 2"));
    assert_eq!(window.scene(), before);
}

#[test]
fn a_dropped_model_replaces_only_what_is_untouched() {
    let mut window = Window::open(&["example:welcome"]);
    let middle = window.at([0.5, 0.5]);
    window.drop_file(&window.write("a.obj", TRIANGLE), middle);
    window.drop_file(&window.write("b.obj", SQUARE), middle);
    assert_eq!(labels(&mut window), ["b.obj"]);
    window.press(NONE, Key::W);
    window.drop_file(&window.path("a.obj"), middle);
    assert_eq!(labels(&mut window), ["b.obj", "a.obj"]);
}

#[test]
fn a_picture_goes_onto_the_object_under_the_drop_or_the_selected_one() {
    let mut window = Window::of_scene(TWO_BALLS);
    let [red, green] = [-2.0, 2.0].map(|x| place_of(&mut window, DVec3::new(x, 0.0, 1.0)));
    window.click_at(red, 1);
    window.drop_file(&paint(&window, "dim.png", [100, 100, 100]), green);
    assert_eq!([window.color_at(red), window.color_at(green)], [[255, 0, 0], [0, 100, 0]]);
    window.click_at(red, 1);
    window.press(CTRL, Key::O);
    window.choose(&paint(&window, "dark.png", [50, 50, 50]));
    assert_eq!([window.color_at(red), window.color_at(green)], [[50, 0, 0], [0, 100, 0]]);
}

#[test]
fn unsaved_changes_are_asked_about_and_saved() {
    let mut window = Window::open(&["example:welcome"]);
    window.press(NONE, Key::G);
    assert_eq!(window.app().title(), "Welcome - Drape", "an example is only played with until it holds a file");
    window.run(Command::Add);
    window.choose(&window.write("mine.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"));
    let edited = window.scene();
    window.press(CTRL, Key::N);
    window.click("Cancel");
    assert_eq!(window.scene(), edited);

    window.press(CTRL, Key::N);
    window.click_role(Role::Button, "Save");
    window.choose(&window.path("my.work"));
    assert_eq!(Scene::load(&window.path("my.work.toml")).unwrap(), edited);
    assert_eq!(window.app().title(), "Untitled - Drape");

    window.press(CTRL, Key::K);
    window.enter("my.work");
    assert_eq!(window.scene(), edited);
    window.press(NONE, Key::G);
    window.press(CTRL, Key::N);
    window.click("Don't save");
    assert!(window.scene().objects.is_empty() && Scene::load(&window.path("my.work.toml")).unwrap().display.grid);
}

#[test]
fn a_save_never_replaces_a_file_unasked_and_a_failed_one_says_why() {
    let mut window = Window::of_scene(TWO_BALLS);
    window.press(NONE, Key::G);
    let other = window.write("other.toml", "precious");
    window.run(Command::SaveAs);
    window.choose(&window.path("other"));
    assert!(window.shows("Replace other.toml?"));
    window.click("Cancel");
    assert_eq!(std::fs::read_to_string(other).unwrap(), "precious");

    let mut permissions = window.path("scene.toml").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(window.path("scene.toml"), permissions).unwrap();
    window.press(CTRL, Key::N);
    window.click_role(Role::Button, "Save");
    assert!(window.shows("the file is read-only"));
    assert_eq!(window.app().title(), "*scene.toml - Drape");
    assert!(!Scene::load(&window.path("scene.toml")).unwrap().display.grid);
}

#[test]
fn closing_the_window_asks_first() {
    let mut window = Window::of_scene(TWO_BALLS);
    window.press(NONE, Key::G);
    let root = window.harness.input_mut().viewports.entry(egui::ViewportId::ROOT).or_default();
    root.events.push(egui::ViewportEvent::Close);
    window.step();
    let commands = &window.harness.output().viewport_output[&egui::ViewportId::ROOT].commands;
    assert!(commands.contains(&egui::ViewportCommand::CancelClose));
    window.settle();
    assert!(window.shows("Save the changes to scene.toml?"));
}

#[test]
fn locating_one_missing_file_finds_those_beside_it() {
    let mut window =
        Window::of_scene("[[objects]]\nfile = 'old/a.obj'\nscale = [2, 2, 2]\n[[objects]]\nfile = 'old/b.obj'");
    assert!(window.shows("2 problems"));
    window.write("b.obj", SQUARE);
    window.click("Locate…");
    window.choose(&window.write("a.obj", TRIANGLE));
    assert_eq!((triangles(&mut window), window.scene().objects[0].scale.x), (3, 2.0));
    assert!(!window.shows("problem"));
}

#[test]
fn changed_files_reload_and_a_half_written_one_leaves_the_last_good_data() {
    let mut window = Window::of_scene("");
    window.run(Command::OpenPath(window.write("a.obj", TRIANGLE)));
    let view = |window: &mut Window| {
        let context = window.context();
        context.stage.view(context.viewport_size).eye
    };
    // Data that fills the same box leaves the camera to follow the viewport's shape.
    let eye = view(&mut window);
    window.write("a.obj", format!("{TRIANGLE}f 1 2 3\nf 3 1 2\nf 1 3 2\n"));
    window.wait_until(|window| triangles(window) > 2);
    assert!(window.context().scene.camera.is_fitted());
    window.write("a.obj", SQUARE);
    window.wait_until(|window| triangles(window) == 2);
    assert_eq!(view(&mut window), eye);
    window.write("a.obj", "v 0 0 0\nf 1 2 3\n");
    window.wait_until(|window| window.context().stage.error().is_some());
    assert_eq!(triangles(&mut window), 2);

    window.run(Command::OpenPath(paint(&window, "map.png", [200, 0, 0])));
    let texel = window.at([0.56, 0.55]);
    assert_eq!(window.color_at(texel), [200, 0, 0]);
    paint(&window, "map.png", [0, 0, 200]);
    window.wait_until(|window| window.color_at(texel) == [0, 0, 200]);
}

#[test]
fn a_changed_scene_file_reloads_unless_there_are_unsaved_changes() {
    let mut window = Window::of_scene(TWO_BALLS);
    window.press(NONE, Key::Num3);
    let camera = window.scene().camera;
    window.write("scene.toml", format!("version = 1\n{}", TWO_BALLS.replace("Red", "Cherry")));
    window.wait_until(|window| labels(window)[0] == "Cherry");
    assert_eq!(window.scene().camera, camera);

    window.press(NONE, Key::G);
    window.write("scene.toml", format!("version = 1\n{}", TWO_BALLS.replace("Red", "Plum")));
    window.wait_until(|window| window.shows("has changed on disk"));
    window.settle();
    assert!(window.scene().display.grid);
    window.click("Reload it");
    assert_eq!((labels(&mut window)[0].as_str(), window.app().title()), ("Plum", "scene.toml - Drape"));
}

#[test]
fn next_and_previous_go_in_number_order_and_past_a_bad_file() {
    let mut window = Window::of_scene("");
    window.write("part10.obj", SQUARE);
    window.write("part3.obj", "f 1 2 3\n");
    paint(&window, "part4.png", [0; 3]);
    window.run(Command::OpenPath(window.write("part2.obj", TRIANGLE)));
    window.press(NONE, Key::PageDown);
    assert!(window.shows("part3.obj") && labels(&mut window) == ["part2.obj"]);
    window.press(NONE, Key::PageDown);
    assert_eq!(labels(&mut window), ["part10.obj"]);
    (0..2).for_each(|_| window.press(NONE, Key::PageUp));
    assert_eq!(labels(&mut window), ["part2.obj"]);
}
