//! The flat view of a picture, and the picture on a globe.

use drape::filters::ShapeKind;
use drape::ui::Command;
use egui::{Key, Pos2, Vec2, vec2};
use egui_kittest::kittest::Queryable;
use glam::DVec3;
use image::{Rgb, RgbImage};

use crate::tools::{drag, handle, key, object, read_out, undo};
use crate::window::place_of;
use crate::window_harness::{Window, changed_share};

/// Any blending between texels shows in it.
fn noise(width: u32, height: u32) -> RgbImage {
    let mut rng = fastrand::Rng::with_seed(5);
    RgbImage::from_fn(width, height, |_, _| Rgb([rng.u8(..), rng.u8(..), rng.u8(..)]))
}

fn open(picture: &RgbImage) -> Window {
    let mut window = Window::of_scene("");
    picture.save(window.path("picture.png")).unwrap();
    window.run(Command::OpenPath(window.path("picture.png")));
    window
}

fn texel_at(window: &mut Window, position: Pos2) -> [u32; 2] {
    let text = read_out(window, position, "Texel ");
    let (x, y) = text.split_once(", ").unwrap();
    [x, y].map(|number| number.parse().unwrap())
}

/// A block of the screen is the picture itself, from the texel that the readout names.
fn assert_crisp(window: &mut Window, picture: &RgbImage) {
    assert!(window.shows("100%"));
    let corner = window.at([0.4, 0.4]).floor();
    let [left, top] = texel_at(window, corner);
    window.harness.remove_cursor();
    window.settle();
    let screen = window.picture();
    for (x, y) in (0..100).flat_map(|x| (0..100).map(move |y| (x, y))) {
        let (drawn, texel) = (screen[(corner.x as u32 + x, corner.y as u32 + y)], picture[(left + x, top + y)]);
        assert!((0..3).all(|channel| drawn[channel].abs_diff(texel[channel]) <= 1), "{drawn:?} is not {texel:?}");
    }
}

#[test]
fn actual_size_puts_each_texel_on_a_pixel_and_stays_crisp() {
    let picture = noise(1201, 900);
    let mut window = open(&picture);
    let fitted = format!("{:.0}%", 100.0 * window.app().viewport_rect().width() / 1201.0);
    assert!(window.shows(&fitted) && !window.shows("Overview map"));
    window.scroll(window.at([0.43, 0.52]), 37.0);
    window.click("1:1");
    assert_crisp(&mut window, &picture);

    let from = window.at([0.5, 0.5]).floor();
    let [x, y] = texel_at(&mut window, from);
    drag(&mut window, from, from + vec2(40.3, -30.2));
    assert_eq!(texel_at(&mut window, from + vec2(40.0, -30.0)), [x, y]);
    assert_crisp(&mut window, &picture);
    window.run(Command::Outliner);
    assert_crisp(&mut window, &picture);
    window.run(Command::Outliner);
    window.click("Fit");
    assert!(window.shows(&fitted));
}

#[test]
fn the_overview_map_moves_the_view() {
    let mut window = open(&noise(3000, 1500));
    key(&mut window, Key::Num0);
    let (map, middle) = (window.harness.get_by_label("Overview map").rect(), window.at([0.5, 0.5]));
    let assert_centred = |window: &mut Window, expected: [u32; 2]| {
        let texel = texel_at(window, middle);
        assert!((0..2).all(|side| texel[side].abs_diff(expected[side]) <= 1), "{texel:?} is not {expected:?}");
    };
    window.click_at(map.lerp_inside([0.2, 0.6]), 1);
    assert_centred(&mut window, [600, 900]);
    // Grabbed off its middle, the rectangle does not jump.
    let grip = map.lerp_inside([0.25, 0.5]);
    drag(&mut window, grip, grip + map.size() * vec2(0.5, -0.2));
    assert_centred(&mut window, [2100, 600]);
    assert!(window.shows("100%"));
}

#[test]
fn close_up_the_readout_names_the_texel_and_a_grid_parts_it_from_the_next() {
    let picture = noise(10, 7);
    let mut window = open(&picture);
    window.click("Sharp texels");
    let rect = window.app().viewport_rect();
    let side = rect.width() / 10.0;
    let place = |x: f32, y: f32| rect.center() + vec2(x - 5.0, y - 3.5) * side;
    let Rgb([red, green, blue]) = picture[(7, 2)];
    assert_eq!(texel_at(&mut window, place(7.9, 2.1)), [7, 2]);
    assert_eq!(read_out(&mut window, place(7.9, 2.1), "R "), format!("{red}  G {green}  B {blue}"));

    let across: Vec<_> = (-2..=2).map(|step| window.color_at(place(3.0, 4.5) + Vec2::X * step as f32)).collect();
    let texels = [picture[(2, 4)].0, picture[(3, 4)].0];
    assert_eq!([across[0], across[4]], texels);
    assert_eq!(across.iter().filter(|color| !texels.contains(color)).count(), 1, "{across:?}");
}

#[test]
fn a_globe_has_north_up_and_east_to_the_right_and_unrolls_again() {
    // The north is red and the east is green.
    let map = RgbImage::from_fn(360, 180, |x, y| Rgb([255 * u8::from(y < 90), 255 * u8::from(x >= 180), 0]));
    let mut window = open(&map);
    let flat = object(&mut window);
    window.click("Picture on a globe");
    assert_eq!(object(&mut window).shape.unwrap().kind, ShapeKind::Sphere);
    for (latitude, longitude, hemispheres) in [(40.5_f64, 30.5_f64, ["N", "E"]), (-20.5, -35.5, ["S", "W"])] {
        let ((up, level), (right, front)) = (latitude.to_radians().sin_cos(), longitude.to_radians().sin_cos());
        let at = place_of(&mut window, DVec3::new(level * right, up, level * front));
        let offset = at - window.at([0.5, 0.5]);
        assert_eq!([offset.y < 0.0, offset.x > 0.0], [latitude > 0.0, longitude > 0.0]);
        assert_eq!(texel_at(&mut window, at), [(180.0 + longitude) as u32, (90.0 - latitude) as u32]);
        let text = window.harness.get_by_label_contains(&format!("° {}, ", hemispheres[0])).value().unwrap();
        for ((angle, expected), hemisphere) in text.split(", ").zip([latitude, longitude]).zip(hemispheres) {
            let degrees: f64 = angle.strip_suffix(&format!("° {hemisphere}")).unwrap().parse().unwrap();
            assert!((degrees - expected.abs()).abs() < 0.3, "{text}");
        }
        let [red, green, _] = window.color_at(at);
        assert_eq!([red > 60, green > 60], [latitude > 0.0, longitude > 0.0]);
    }
    let plain = window.viewport();
    window.click("Latitude and longitude");
    assert!(window.scene().display.graticule && changed_share(&plain, &window.viewport()) > 0.01);

    key(&mut window, Key::Num2);
    assert!(window.scene().camera.flat);
    assert_eq!(object(&mut window), flat);
    undo(&mut window);
    assert_eq!(object(&mut window).shape.unwrap().kind, ShapeKind::Sphere);
}

#[test]
fn in_3d_a_drag_orbits_and_the_flat_view_comes_back() {
    let mut window = open(&noise(64, 32));
    let (at, back) =
        (window.at([0.8, 0.4]), |window: &mut Window| window.context().stage.view([4, 3].into()).axes().z_axis);
    let texel = texel_at(&mut window, at);
    window.click("Picture in 3D");
    let before = back(&mut window);
    drag(&mut window, at, at + vec2(-60.0, 0.0));
    assert!(back(&mut window).angle_between(before) > 0.2 && !window.shows("1:1"));
    let button = handle(&mut window, "Flat picture");
    window.click_at(button, 1);
    assert_eq!((back(&mut window), texel_at(&mut window, at)), (DVec3::Z, texel));
}
