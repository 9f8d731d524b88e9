//! The viewport, the commands and undo, as a user meets them.

mod camera;
mod finding;
mod inside;
mod results;
mod rulers;
mod work;

use drape::base::Result;
use drape::scene::{Environment, Projection, Style};
use drape::ui::Command;
use egui::{Key, Modifiers, PointerButton, Role, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use glam::{DVec2, DVec3};

use crate::window_harness::{Window, changed_share};

/// A red ball left of a green one, unlit, on black.
pub const TWO_BALLS: &str = r##"
background = "#000000"
camera.eye = [0, 0, 12]
lighting.enabled = false
[[objects]]
name = "Red"
shape.kind = "sphere"
translate = [-2, 0, 0]
material.diffuse = [1, 0, 0]
[[objects]]
name = "Green"
shape.kind = "sphere"
translate = [2, 0, 0]
material.diffuse = [0, 1, 0]
"##;

pub const NONE: Modifiers = Modifiers::NONE;
pub const CTRL: Modifiers = Modifiers::COMMAND;

/// Where a point of the world shows in the window.
pub fn place_of(window: &mut Window, point: DVec3) -> egui::Pos2 {
    let rect = window.app().viewport_rect();
    let context = window.context();
    let device = context.stage.view(context.viewport_size).project(point, rect.aspect_ratio().into()).unwrap();
    rect.center() + vec2(device.x as f32, -device.y as f32) * rect.size() / 2.0
}

pub fn selected_name(window: &mut Window) -> Option<String> {
    window.context().selected().map(|object| object.label())
}

#[test]
fn it_opens_on_the_welcome_scene_and_draws_it_only_once() {
    let mut window = Window::open(&[] as &[&str]);
    assert_eq!(window.app().title(), "Welcome - Drape");
    assert_eq!(selected_name(&mut window).as_deref(), Some("Scarf"));
    let picture = window.viewport();
    let background = window.scene().background.to_rgb8();
    assert_eq!(picture.get_pixel(3, 3).0, background);
    assert!(
        changed_share(&picture, &image::RgbImage::from_pixel(picture.width(), picture.height(), background.into()))
            > 0.1
    );

    let redraws = window.app().redraw_count();
    window.click_role(Role::Tab, "Material");
    assert_eq!(window.app().redraw_count(), redraws);
    window.look_away();
    assert!(window.viewport() == picture);
    window.harness.run_steps(40);
    assert!(!window.harness.ctx.has_requested_repaint(), "{:?}", window.harness.ctx.repaint_causes());
}

#[test]
fn a_click_selects_and_keys_act_on_the_selection_or_on_all() {
    let mut window = Window::of_scene(TWO_BALLS);
    let green = place_of(&mut window, DVec3::new(2.0, 0.0, 1.0));
    assert_eq!(window.color_at(green), [0, 255, 0]);
    window.click_at(green, 1);
    assert_eq!(selected_name(&mut window).as_deref(), Some("Green"));
    window.press(NONE, Key::W);
    assert_eq!(Vec::from_iter(window.scene().objects.iter().map(|it| it.style)), [Style::Solid, Style::Wireframe]);

    window.click_at(window.at([0.5, 0.1]), 1);
    assert_eq!(selected_name(&mut window), None);
    window.press(NONE, Key::T);
    assert!(window.scene().objects.iter().all(|object| object.texture.env == Some(Environment::Decal)));
}

#[test]
fn zooming_holds_the_point_under_the_pointer_down_to_a_texel() {
    let mut window = Window::of_scene("[[objects]]\nshape = { kind = 'sphere', resolution = [512, 256] }");
    let pointer = window.at([0.55, 0.4]);
    let under_pointer = |window: &mut Window, pointer: egui::Pos2| {
        let pixel = pointer - window.app().viewport_rect().min;
        let (context, pixel) = (window.context(), DVec2::new(pixel.x.into(), pixel.y.into()));
        context.workspace.pick(context.stage, context.viewport_size, pixel, drape::base::Patience::Forever)[0]
            .world_position()
    };
    let point = under_pointer(&mut window, pointer);
    for _ in 0..3 {
        window.scroll(pointer, 600.0);
    }
    // A texel of a map 20,000 wide is 0.0003 across on this globe.
    assert!(window.scene().camera.eye.unwrap().distance(point) < 0.001);
    assert!(place_of(&mut window, point).distance(pointer) < 0.5);

    let moved = pointer + vec2(-80.0, 50.0);
    window.drag(PointerButton::Middle, pointer, moved);
    assert!(place_of(&mut window, point).distance(moved) < 1.0);
    window.drag(PointerButton::Primary, moved, moved + vec2(30.0, 0.0));
    assert!(place_of(&mut window, point).distance(moved) < 100.0);
    assert_eq!(window.app().title(), "scene.toml - Drape");
}

#[test]
fn a_double_click_flies_to_an_object_and_keys_look_along_the_axes() {
    let mut window = Window::of_scene(TWO_BALLS);
    let green = place_of(&mut window, DVec3::new(2.0, 0.0, 1.0));
    window.click_at(green, 2);
    let target = window.scene().camera.target.unwrap();
    assert!(target.distance(DVec3::X * 2.0) < 1e-6);
    assert_eq!(window.color_at(window.at([0.5, 0.25])), [0, 255, 0]);

    for (key, side) in [(Key::Num3, DVec3::X), (Key::Num7, DVec3::Y), (Key::Num1, DVec3::Z)] {
        window.press(NONE, key);
        assert!((window.scene().camera.eye.unwrap() - target).normalize().distance(side) < 1e-6);
    }
    window.press(NONE, Key::Num5);
    window.press(NONE, Key::Home);
    let camera = window.scene().camera;
    assert!(camera.projection == Projection::Orthographic && camera.target.unwrap().length() < 1e-6);
}

#[test]
fn one_drag_is_one_undo_and_the_camera_is_left_alone() {
    let mut window = Window::open(&["example:welcome"]);
    window.run(Command::SaveAs);
    window.choose(&window.path("mine.toml"));
    window.click_role(Role::Tab, "Light");
    window.look_away();
    let (lights, before) = (window.scene().lights, window.viewport());
    let slider = window.harness.get_by_role_and_label(Role::Slider, "Intensity").rect();
    window.drag(PointerButton::Primary, slider.center(), slider.left_center());
    window.look_away();
    let (dragged, dim) = (window.scene().lights, window.viewport());
    assert!(dragged != lights && changed_share(&before, &dim) > 0.1);
    assert_eq!(window.app().title(), "*mine.toml - Drape");

    window.press(CTRL, Key::Z);
    assert_eq!(window.scene().lights, lights);
    assert!(window.viewport() == before);
    assert_eq!(window.app().title(), "mine.toml - Drape");
    window.drag(PointerButton::Primary, window.at([0.5, 0.5]), window.at([0.7, 0.5]));
    let camera = window.scene().camera;
    window.press(CTRL | Modifiers::SHIFT, Key::Z);
    assert_eq!((window.scene().lights, window.scene().camera), (dragged, camera));
}

#[test]
fn menus_and_the_palette_run_commands_and_typing_does_not() {
    let mut window = Window::of_scene(TWO_BALLS);
    window.click_role(Role::Button, "View");
    window.click_role(Role::MenuItemCheckBox, "Grid");
    assert!(window.scene().display.grid);
    window.press(CTRL, Key::K);
    window.press(NONE, Key::G);
    window.enter("add tor");
    assert_eq!(selected_name(&mut window).as_deref(), Some("Torus"));
    assert!(window.scene().display.grid);

    window.press(NONE, Key::H);
    assert!(window.shows("Next texture mode"));
    window.press(NONE, Key::H);
    assert!(!window.shows("Next texture mode"));
}

#[test]
fn a_saved_view_brings_the_camera_back() {
    let mut window = Window::of_scene(TWO_BALLS);
    window.run(Command::SaveView);
    window.press(NONE, Key::ArrowLeft);
    assert_ne!(window.scene().camera.eye, Some(DVec3::Z * 12.0));
    window.click_role(Role::Button, "View");
    window.click_role(Role::MenuItem, "View 1");
    assert_eq!(window.scene().camera.eye, Some(DVec3::Z * 12.0));
}

#[test]
fn the_clock_follows_real_time_at_any_frame_rate() {
    let mut window = Window::open_with(&["example:octahedron"], &["animation.speed=2"]);
    let time = window.scene().animation.time;
    [0.01, 0.69, 2.3].into_iter().for_each(|seconds| window.let_pass(seconds));
    assert!((window.scene().animation.time - time - 6.0).abs() < 1e-6);
    assert_eq!(window.app().title(), "Textured octahedron - Drape");

    window.click("Pause");
    window.look_away();
    let paused = window.viewport();
    window.settle();
    assert!(window.viewport() == paused);
    window.click("Back to the start");
    assert_eq!(window.scene().animation.time, 0.0);
    window.press(NONE, Key::Space);
    assert!(window.scene().animation.time > 0.0);
}

#[test]
fn a_narrow_viewport_still_shows_every_planet() {
    let mut window = Window::open(&["example:planets"]);
    let middles: Vec<_> = window.scene().objects.iter().map(|planet| planet.translate).collect();
    let inside = window.app().viewport_rect().shrink(30.0);
    assert!(middles.into_iter().all(|middle| inside.contains(place_of(&mut window, middle))));
}

#[test]
fn time_steps_get_a_slider() {
    let mut window = Window::of_scene("");
    let step = |time: f32, value: u8| {
        format!("$NodeData\n1\n\"heat\"\n1\n{time}\n3\n{value}\n1\n3\n1 {value}\n2 5\n3 9\n$EndNodeData\n")
    };
    let mesh = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n3\n1 0 0 0\n2 1 0 0\n3 0 1 0\n$EndNodes\n$Elements\n1\n1 2 0 1 2 3\n$EndElements\n";
    window.run(Command::OpenPath(
        window.write("heat.msh", [mesh, &step(0.0, 0), &step(0.25, 1), &step(0.5, 2)].concat()),
    ));
    assert!(window.shows("Time 0.5  ·  3 of 3"));
    window.click("Back to the start");
    assert!(window.shows("Time 0  ·  1 of 3"));
    let slider = window.harness.get_by_role_and_label(Role::Slider, "Time step").rect();
    window.drag(PointerButton::Primary, slider.center(), slider.right_center());
    assert!(window.shows("Time 0.5"));
    assert_eq!(window.context().selected_item().unwrap().content.source.step, 2);
}

#[test]
fn tab_reaches_every_part_of_the_window_and_each_stop_has_a_name() {
    let mut window = Window::open_with(&["example:octahedron"], &["animation.playing=false"]);
    let mut names = Vec::new();
    for _ in 0..90 {
        window.harness.key_press(Key::Tab);
        window.harness.run_steps(2);
        let focused = window.harness.query_all_by(|node| node.is_focused() && node.role() != Role::Window);
        names.extend(
            focused.map(|node| (node.accesskit_node().role(), node.accesskit_node().label().unwrap_or_default())),
        );
    }
    assert!(names.iter().all(|(_, name)| !name.is_empty()), "{names:?}");
    for wanted in ["File", "Light", "Add an object", "Play", "Scrub", "Viewport"] {
        assert!(names.iter().any(|(_, name)| name == wanted), "{wanted} is not among {names:?}");
    }
}

#[test]
fn background_work_shows_its_progress_and_can_be_cancelled() {
    let mut window = Window::of_scene("");
    let endless = |progress: &drape::base::Progress| -> Result<()> {
        loop {
            progress.report(0.5)?;
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
    };
    window.context().work("Counting sheep", endless, |_, ()| unreachable!());
    window.wait_until(|window| window.shows("Counting sheep"));
    window.click("Cancel");
    assert!(window.shows("Cancelled") && !window.shows("Counting sheep"));
}

#[test]
fn the_examples_menu_opens_an_example() {
    let mut window = Window::open(&["example:welcome"]);
    window.click("Examples");
    window.click("Contour bands");
    assert_eq!(window.app().title(), "Contour bands - Drape");
    assert!(window.shows("Switch between nearest and linear"));
}
