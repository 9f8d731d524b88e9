//! Layers, lights, handles, comparisons and slides, in the window.

use drape::scene::{Environment, Shading};
use egui::{Key, Modifiers, PointerButton, Pos2, Role, vec2};
use glam::DVec3;
use image::{Rgb, RgbImage};

use crate::window_harness::Window;

/// A world unit at the origin is a quarter of the viewport's height.
const BALL: &str = "camera = { eye = [0, 0, 9], projection = 'orthographic', height = 4 }
    lights = [{ position = [0, 0, 1, 0] }]
    [[objects]]
    shape = { kind = 'sphere' }
    material = { ambient = [1, 1, 1], diffuse = [1, 1, 1] }";

impl Window {
    fn handle(&mut self, name: &str) -> Pos2 {
        self.reach(Role::Button, name).center()
    }

    fn right_click(&mut self, role: Role, name: &str) {
        let pos = self.reach(role, name).center();
        self.harness.event(egui::Event::PointerMoved(pos));
        for pressed in [true, false] {
            self.harness.event(egui::Event::PointerButton {
                pos,
                button: PointerButton::Secondary,
                pressed,
                modifiers: Modifiers::NONE,
            });
        }
        (0..12).for_each(|_| self.step());
        self.settle();
    }

    fn pane_labels(&mut self) -> Vec<String> {
        self.context().stage.panes.iter().filter_map(|pane| pane.label.clone()).collect()
    }
}

#[test]
fn layers_are_added_switched_reordered_and_removed() {
    let mut window = Window::of_scene(&format!("lighting.enabled = false\n{BALL}"));
    for (name, color) in [("a.png", [200, 100, 0]), ("b.png", [0, 255, 0])] {
        let path = window.path(name);
        RgbImage::from_pixel(4, 4, Rgb(color)).save(&path).unwrap();
        window.push("Add layer…");
        window.choose(&path);
    }
    window.pick("Mode", "Blend");
    window.type_text("Blend colour code", "#ffffff");
    assert_eq!(window.object().layers[0].env, Some(Environment::Blend));
    assert_eq!(window.middle_color(), [200, 255, 0]);
    window.tick("Layer 2 on");
    assert_eq!(window.middle_color(), [200, 100, 0]);
    window.tick("Layer 2 on");
    // Blending white toward white gives white, which the other picture then multiplies.
    window.push("Move layer 1 down");
    assert_eq!((window.object().texture.env, window.middle_color()), (Some(Environment::Blend), [200, 100, 0]));
    window.push("Remove");
    assert!(window.object().layers.is_empty() && window.object().texture.file.unwrap().ends_with("a.png"));
}

#[test]
fn a_light_is_dragged_while_its_panel_is_open() {
    let mut window = Window::of_scene(BALL);
    assert!(!window.shows("Move light 1"));
    window.tab("Light");
    let (from, radius) = (window.handle("Move light 1"), 0.42 * window.app().viewport_rect().size().min_elem());
    window.drag(PointerButton::Primary, from, from + vec2(0.6 * radius, 0.0));
    assert!(window.scene().lights[0].position.truncate().distance(DVec3::new(0.6, 0.0, 0.8)) < 0.01);
}

#[test]
fn the_handle_moves_turns_and_scales() {
    let mut window = Window::of_scene(BALL);
    window.press(Modifiers::NONE, Key::M);
    let (from, unit) = (window.handle("Move along x"), window.app().viewport_rect().height() / 4.0);
    window.drag(PointerButton::Primary, from, from + vec2(unit / 2.0, 30.0));
    assert!(window.object().translate.distance(DVec3::X / 2.0) < 0.01);
    let (middle, from) = (window.handle("Move the object"), window.handle("Scale the object"));
    window.drag(PointerButton::Primary, from, middle + (from - middle) * 1.5);
    assert_eq!(window.object().scale, DVec3::splat(1.5));
    let from = window.handle("Turn about z");
    window.drag(PointerButton::Primary, from, middle + (from - middle).rot90());
    let turned = window.object().parent_from_object(0.0).transform_point3(DVec3::X);
    assert!(turned.distance(DVec3::new(0.5, 1.5, 0.0)) < 0.02, "{turned}");
}

#[test]
fn a_right_click_compares_a_setting_without_changing_it() {
    let mut window = Window::of_scene(BALL);
    let before = window.scene().pin();
    window.tab("Light");
    window.right_click(Role::CheckBox, "Two-sided");
    assert_eq!(window.pane_labels(), ["Two-sided: off", "Two-sided: on"]);
    window.right_click(Role::Slider, "Intensity");
    let intensities: Vec<_> = window.context().stage.panes.iter().map(|pane| pane.lights[0].intensity).collect();
    assert_eq!(intensities, [0.0, 0.6, 1.2, 1.8, 2.4, 3.0]);
    assert!(window.scene().pin() == before && !window.app().title().starts_with('*'));
    window.right_click(Role::Slider, "Intensity");
    assert_eq!(window.pane_labels(), [""; 0]);
}

#[test]
fn slides_are_paged_full_screen_and_leaving_a_lesson_asks_nothing() {
    let mut window = Window::open(&["example:shading"]);
    let ordinary = window.app().viewport_rect();
    assert!(window.shows("1 of 3") && window.context().selected().is_some());
    window.press(Modifiers::NONE, Key::F11);
    assert!(window.app().viewport_rect().width() > ordinary.width() + 300.0);
    window.press(Modifiers::NONE, Key::ArrowRight);
    let scene = window.scene();
    assert!(window.shows("Gouraud shading needs vertices") && scene.camera == scene.views[1].camera);
    window.press(Modifiers::NONE, Key::Escape);
    assert_eq!((window.scene().lighting.shading, window.app().viewport_rect()), (Shading::Vertex, ordinary));
    window.press(Modifiers::COMMAND, Key::N);
    assert_eq!(window.scene().objects, []);
}
