//! Panoramas, the poles, and which way is up.

use std::f64::consts::{PI, TAU};

use drape::ui::tools::ToolCommand;
use drape::ui::{Command, Side, Up};
use egui::{PointerButton, vec2};
use glam::{DQuat, DVec3};
use image::{Rgb, RgbImage};

use super::TWO_BALLS;
use crate::common::render;
use crate::window_harness::Window;

/// Red rises to the east and green to the south, each through all of its values.
fn write_panorama(path: &std::path::Path) {
    RgbImage::from_fn(512, 256, |x, y| Rgb([(x / 2) as u8, y as u8, 0])).save(path).unwrap();
}

#[test]
fn a_panorama_shows_in_each_direction_what_the_equirectangular_formula_gives() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("room.png");
    write_panorama(&path);
    let settings = ["camera.inside=true", "camera.heading=50", "camera.pitch=-20", "camera.fov=80"];
    let picture = render(path.to_str().unwrap(), [240, 160], &settings.map(|it| ["--set", it]).concat());
    let head = DQuat::from_rotation_y(-50f64.to_radians()) * DQuat::from_rotation_x(-20f64.to_radians());
    for (x, y, pixel) in picture.enumerate_pixels() {
        let ahead = DVec3::new(f64::from(x) - 119.5, 79.5 - f64::from(y), -80.0 / 40f64.to_radians().tan());
        let ray = head * ahead.normalize();
        let expected = [0.5 + ray.x.atan2(-ray.z) / TAU, 0.5 - ray.y.asin() / PI].map(|share| 256.0 * share - 0.5);
        assert!((0..2).all(|channel| (f64::from(pixel[channel]) - expected[channel]).abs() < 1.1), "{x}, {y}");
    }
}

#[test]
fn a_two_to_one_picture_is_offered_from_inside_where_dragging_looks_around_and_the_wheel_zooms() {
    let mut window = Window::open(&["example:/checker.png"]);
    assert!(!window.shows("Look around inside it"));
    write_panorama(&window.path("room.png"));
    window.run(Command::OpenPath(window.path("room.png")));
    window.click("Look around inside it");
    let (middle, aside) = (window.at([0.5, 0.5]), window.at([0.5, 0.5]) + vec2(90.0, 60.0));
    let grabbed = window.color_at(middle);
    window.drag(PointerButton::Primary, middle, aside);
    window.scroll(aside, 150.0);
    window.look_away();
    let (camera, there) = (window.scene().camera, window.color_at(aside));
    assert!((0..2).all(|channel| there[channel].abs_diff(grabbed[channel]) <= 1), "{grabbed:?} became {there:?}");
    assert!(camera.inside && camera.eye.is_none() && camera.fov < 50.0 && !window.app().title().starts_with('*'));

    window.run(Command::Tool(ToolCommand::FlatView));
    assert!(window.scene().camera.flat && window.scene().objects[0].may_be_panorama());
    window.run(Command::Undo);
    assert!(window.scene().camera.inside && window.scene().objects[0].scale.z < 0.0);
}

#[test]
fn a_drag_goes_over_the_pole_and_a_side_view_stands_the_scene_up_again() {
    let mut window = Window::of_scene(TWO_BALLS);
    // Half a turn leaves the red ball at the left, seen from behind and upside down.
    let top = window.at([0.5, 0.05]);
    window.drag(PointerButton::Primary, top, top + vec2(0.0, (PI / 0.007) as f32));
    let view = window.context().stage.view(glam::UVec2::ONE);
    assert!(view.axes().abs_diff_eq(glam::DMat3::from_rotation_x(PI), 0.01) && view.up == DVec3::Y);
    window.run(Command::LookFrom(Side::Front));
    assert!(window.context().stage.view(glam::UVec2::ONE).axes().abs_diff_eq(glam::DMat3::IDENTITY, 1e-9));

    window.run(Command::SetUp(Up::MinusX));
    window.run(Command::LookFrom(Side::Front));
    window.look_away();
    let picture = window.viewport();
    let row_of = |color| picture.enumerate_pixels().find(|(.., pixel)| pixel.0 == color).unwrap().1;
    assert!(row_of([255, 0, 0]) + picture.height() / 3 < row_of([0, 255, 0]));
}
