//! Translucent surfaces and motion through `drape render`, against answers worked out by hand.

use glam::{DVec2, DVec3, dvec2};
use image::RgbImage;

use crate::common::render_scene;

const SIZE: u32 = 200;
const BACKGROUND: DVec3 = DVec3::new(0.2, 0.4, 0.2);
const RED: DVec3 = DVec3::X;
const GREEN: DVec3 = DVec3::Y;
const BLUE: DVec3 = DVec3::Z;

/// Unlit `objects` in an orthographic view four units wide, from +z or (where `side` is -1) from -z.
fn picture(objects: &str, side: f64, options: &[&str]) -> RgbImage {
    let scene = format!(
        "version = 1
        background = {BACKGROUND}
        camera = {{ eye = [0, 0, {}], projection = 'orthographic', height = 4 }}
        lighting = {{ enabled = false }}
        {objects}",
        5.0 * side
    );
    render_scene(&scene, [SIZE; 2], &[&["--bare"], options].concat())
}

/// Checks the pixel at world `x` against colours and opacities listed from -z to +z.
fn assert_layers(picture: &RgbImage, side: f64, x: f64, layers: &[(DVec3, f64)]) {
    let over = |behind: DVec3, &(color, opacity): &(DVec3, f64)| behind.lerp(color, opacity);
    let wanted =
        if side > 0.0 { layers.iter().fold(BACKGROUND, over) } else { layers.iter().rev().fold(BACKGROUND, over) };
    let pixel = picture[((f64::from(SIZE) * (0.5 + x * side / 4.0)) as u32, SIZE / 2 - 3)];
    let drawn = DVec3::from(pixel.0.map(f64::from));
    assert!(drawn.abs_diff_eq(wanted * 255.0, 2.0), "from side {side} at x = {x}: {drawn}, not {:.0}", wanted * 255.0);
}

#[test]
fn crossing_translucent_planes_blend_in_order_from_both_sides() {
    // At positive x the red plane lies toward -z, and at negative x the blue one does. An opaque strip stands between them.
    let objects = "objects = [
        { shape = { kind = 'plane', size = [4, 2] }, rotate = { degrees = 30 }, material = { diffuse = [1, 0, 0, 0.5] } },
        { shape = { kind = 'plane', size = [4, 2] }, rotate = { degrees = -30 }, material = { diffuse = [0, 0, 1, 0.7] } },
        { shape = { kind = 'plane', size = [0.4, 2] }, translate = [1.3, 0, 0], material = { diffuse = [0, 1, 0] } },
    ]";
    for side in [1.0, -1.0] {
        let picture = picture(objects, side, &[]);
        assert_layers(&picture, side, 0.6, &[(RED, 0.5), (BLUE, 0.7)]);
        assert_layers(&picture, side, -0.6, &[(BLUE, 0.7), (RED, 0.5)]);
        assert_layers(&picture, side, 1.3, &[(RED, 0.5), (GREEN, 1.0), (BLUE, 0.7)]);
    }
}

#[test]
fn a_translucent_torus_blends_its_own_four_layers_from_both_sides() {
    // Seen edge on, its walls lie at z = -1, -0.4, 0.4 and 1, one in each band.
    let objects = "[[objects]]
        shape = { kind = 'torus', size = [0.7, 0.3] }
        material = { diffuse = [1, 1, 1, 0.4] }
        contour = { field = 'z', range = [-1.2, 1.2], colors = ['#ff0000', '#00ff00', '#0000ff', '#ffffff'] }";
    for side in [1.0, -1.0] {
        let layers = [RED, GREEN, BLUE, DVec3::ONE].map(|color| (color, 0.4));
        assert_layers(&picture(objects, side, &[]), side, 0.05, &layers);
    }
}

/// The angle in degrees at which a ball on an arm shows at `time`, when the arm has the `motion`.
fn arm_angle(motion: &str, time: f64) -> f64 {
    let ball = "shape = { kind = 'sphere' }, translate = [1.5, 0, 0], scale = [0.3, 0.3, 0.3]";
    let objects = format!("objects = [{{ {motion}, children = [{{ {ball} }}] }}]");
    let picture = picture(&objects, 1.0, &["--time", &time.to_string()]);
    let on_ball = picture.enumerate_pixels().filter(|(.., pixel)| pixel[0] > 128);
    let from_middle =
        |(x, y, _): (u32, u32, _)| (dvec2(x.into(), y.into()) + 0.5 - f64::from(SIZE) / 2.0) * dvec2(1.0, -1.0);
    on_ball.map(from_middle).sum::<DVec2>().to_angle().to_degrees()
}

#[test]
fn time_sets_spin_and_swing() {
    for time in [0.0, 0.4, 2.3] {
        let spun = arm_angle("spin = { axis = [0, 0, 1], rate = 50 }", time);
        assert!((spun - 50.0 * time).abs() < 0.2, "spun {spun} degrees at {time} s");
        let swung = arm_angle("swing = { axis = [0, 0, 1], amplitude = 40, rate = 6 }", time);
        assert!((swung - 40.0 * (6.0 * time).sin()).abs() < 0.2, "swung {swung} degrees at {time} s");
    }
}
