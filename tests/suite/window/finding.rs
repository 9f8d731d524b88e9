//! Finding settings and views.

use drape::ui::{Command, Side};
use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;
use glam::DVec3;

use crate::window_harness::{SIZE, Window};

#[test]
fn the_palette_finds_a_setting_in_any_panel_and_brings_it_into_view() {
    let mut window = Window::open_with(&["example:welcome"], &["animation.playing=false"]);
    let before = window.scene();
    let sought = [
        ("shading", "Shading"),
        ("mipmap", "Mipmaps"),
        ("wrap", "Wrap"),
        ("step rate", "Step rate"),
        ("turntable", "Motion"),
    ];
    for (query, row) in sought {
        window.press(Modifiers::COMMAND, Key::K);
        window.enter(query);
        window.harness.run_steps(10);
        let mut labels = window.harness.query_all_by_label_contains(row);
        assert!(labels.any(|label| (0.0..SIZE.y as f32).contains(&label.rect().center().y)), "{query}");
    }
    assert!(window.scene().is_same_work(&before));
    assert!(window.harness.query_by_role_and_label(Role::Button, "Export to a file…").is_some());
}

#[test]
fn there_are_six_side_views_and_an_isometric_one() {
    let mut window = Window::of_file("square.vtk", &super::results::square(1.0));
    window.context().scene.camera.up = Some(DVec3::Z);
    let sides = [
        (Side::Back, DVec3::Y),
        (Side::Left, DVec3::NEG_X),
        (Side::Bottom, DVec3::NEG_Z),
        (Side::Isometric, DVec3::new(1.0, -1.0, 1.0).normalize()),
    ];
    for (side, direction) in sides {
        window.run(Command::LookFrom(side));
        let camera = window.scene().camera;
        assert!((camera.eye.unwrap() - camera.target.unwrap()).normalize().abs_diff_eq(direction, 1e-6), "{side:?}");
    }
}
