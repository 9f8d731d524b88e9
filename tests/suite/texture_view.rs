//! The texture view, in the window and in exports.

use drape::scene::Channel;
use drape::ui::Command;
use egui::{Key, Modifiers, PointerButton, Pos2, Rect, Vec2};
use egui_kittest::kittest::Queryable;
use image::{Rgb, RgbImage};

use crate::command_line::drape;
use crate::window_harness::Window;

/// Upper left, upper right, lower left and lower right.
const QUARTERS: [[u8; 3]; 4] = [[200, 0, 0], [0, 160, 0], [0, 0, 120], [40, 80, 200]];
const RING: [u8; 3] = [255, 224, 64];
const PLANE: &str = "lighting.enabled = false
[camera]
eye = [0, 0, 4]
projection = 'orthographic'
height = 6
[[objects]]
shape = { kind = 'plane' }
texture = { file = 'quarters.png', env = 'replace' }
";

fn quarters() -> RgbImage {
    RgbImage::from_fn(64, 64, |x, y| Rgb(QUARTERS[(y / 32 * 2 + x / 32) as usize]))
}

/// A plane that fills a third of the viewport's height, with the texture view open.
fn window(tiled: bool) -> Window {
    let mut window = Window::open(&["example:octahedron"]);
    quarters().save(window.path("quarters.png")).unwrap();
    let scene = window.write("scene.toml", format!("version = 1\ntiles.force = {tiled}\n{PLANE}"));
    window.run(Command::OpenPath(scene));
    window.press(Modifiers::NONE, Key::U);
    window
}

/// Where the picture is in the pane, going by the handles at its corners, until one of them is moved.
fn picture_rect(window: &Window) -> Rect {
    let corner = |name| window.harness.get_by_label(name).rect().center();
    Rect::from_two_pos(corner("Uv corner 1"), corner("Uv corner 3"))
}

fn on_plane(window: &Window, x: f32, y: f32) -> Pos2 {
    let viewport = window.app().viewport_rect();
    viewport.center() + Vec2::new(x, -y) * viewport.height() / 6.0
}

fn wait_for_color(window: &mut Window, position: Pos2, color: [u8; 3]) {
    window.wait_until(|window| window.color_at(position) == color);
}

/// The middle of the ring that marks a point within `rect`.
fn wait_for_ring(window: &mut Window, rect: Rect) -> Pos2 {
    let mut ring = Rect::NOTHING;
    window.wait_until(|window| {
        let picture = window.picture();
        let bright = picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 == RING);
        let places = bright.map(|(x, y, _)| Pos2::new(x as f32 + 0.5, y as f32 + 0.5));
        places.filter(|&place| rect.contains(place)).for_each(|place| ring.extend_with(place));
        ring.is_positive()
    });
    ring.center()
}

#[test]
fn it_shows_the_picture_upright_and_steps_through_levels_and_channels() {
    for tiled in [false, true] {
        let mut window = window(tiled);
        let rect = picture_rect(&window);
        let (upper_left, lower_right) = (rect.lerp_inside([0.2, 0.3]), rect.lerp_inside([0.8, 0.7]));
        wait_for_color(&mut window, upper_left, QUARTERS[0]);
        assert_eq!(window.color_at(lower_right), QUARTERS[3]);
        (0..7).for_each(|_| window.click("Coarser level"));
        assert_eq!(window.scene().texture_view.level, 6);
        wait_for_color(&mut window, upper_left, [60, 60, 80]);
        window.click("Finer level");
        window.click_role(egui::Role::ComboBox, "Channel");
        window.click("Green");
        assert_eq!(window.scene().texture_view.channel, Channel::Green);
        wait_for_color(&mut window, lower_right, [80; 3]);
        assert!(window.scene().texture_view.visible && !window.app().title().starts_with('*'));
    }
}

#[test]
fn hovering_in_either_marks_the_same_point_in_the_other() {
    let mut window = window(false);
    let (rect, viewport) = (picture_rect(&window), window.app().viewport_rect());
    window.harness.hover_at(on_plane(&window, 0.6, -0.4));
    assert!(wait_for_ring(&mut window, rect).distance(rect.lerp_inside([0.8, 0.7])) < 1.5);
    assert!(window.shows("Texel 51, 44:  40 80 200 255"));
    window.harness.hover_at(rect.lerp_inside([0.25, 0.1]));
    assert!(wait_for_ring(&mut window, viewport).distance(on_plane(&window, -0.5, 0.8)) < 1.5);
}

#[test]
fn the_surface_follows_a_dragged_corner_and_undo_puts_it_back() {
    let mut window = window(false);
    let (rect, near_corner) = (picture_rect(&window), on_plane(&window, -0.9, -0.9));
    assert_eq!(window.color_at(near_corner), QUARTERS[2]);
    window.drag(PointerButton::Primary, rect.left_bottom(), rect.lerp_inside([0.25, 0.25]) + Vec2::X * 2.0);
    assert_eq!(window.scene().objects[0].shape.as_ref().unwrap().corner_uvs.as_ref().unwrap()[0], [0.25, 0.75]);
    wait_for_color(&mut window, near_corner, QUARTERS[0]);
    window.run(Command::Undo);
    assert_eq!(window.scene().objects[0].shape.as_ref().unwrap().corner_uvs, None);
}

#[test]
fn it_zooms_toward_the_pointer_pans_and_fits_again() {
    let mut window = window(false);
    let fitted = picture_rect(&window);
    let pointer = fitted.lerp_inside([0.3, 0.4]);
    window.scroll(pointer, -200.0);
    let small = picture_rect(&window);
    assert!(small.width() < 0.9 * fitted.width() && small.lerp_inside([0.3, 0.4]).distance(pointer) < 0.5);
    window.drag(PointerButton::Primary, pointer, pointer + Vec2::new(0.0, 60.0));
    assert!((picture_rect(&window).top() - small.top() - 60.0).abs() < 0.5);
    window.click("Fit");
    assert_eq!(picture_rect(&window), fitted);
}

#[test]
fn clicking_a_part_shows_its_own_picture() {
    let mut window = window(false);
    RgbImage::new(8, 8).save(window.path("black.png")).unwrap();
    window.write("two.mtl", "newmtl a\nmap_Kd quarters.png\nnewmtl b\nmap_Kd black.png\n");
    let points = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\n";
    window.write("two.obj", format!("mtllib two.mtl\n{points}usemtl a\nf 1/1 2/2 3/3\nusemtl b\nf 3/1 4/2 1/3\n"));
    let camera = PLANE.split("[[objects]]").next().unwrap();
    let scene = window.write("two.toml", format!("version = 1\n{camera}[[objects]]\nfile = 'two.obj'"));
    window.run(Command::OpenPath(scene));
    let second = on_plane(&window, -0.5, 0.5);
    window.harness.hover_at(second);
    window.wait_until(|window| window.shows("That part: black.png"));
    window.click_at(second, 1);
    assert_eq!(window.scene().texture_view.picture, 1);
}

#[test]
fn render_draws_it_beside_the_scene() {
    let folder = tempfile::tempdir().unwrap();
    quarters().save(folder.path().join("quarters.png")).unwrap();
    std::fs::write(folder.path().join("scene.toml"), format!("version = 1\ntexture_view.visible = true\n{PLANE}"))
        .unwrap();
    let render = |setting: &str| {
        let arguments = ["render", "scene.toml", "--bare", "--size", "200x64", "-o", "out.png", "--set", setting];
        let output = drape(folder.path(), &arguments);
        (image::open(folder.path().join("out.png")).unwrap().to_rgb8(), String::from_utf8(output.stderr).unwrap())
    };
    let flat = |picture: &RgbImage| image::imageops::crop_imm(picture, 136, 0, 64, 64).to_image();
    let (picture, _) = render("texture_view.layout=false");
    assert_eq!(flat(&picture), quarters());
    assert_eq!(picture.get_pixel(68 - 5, 32 - 5).0, QUARTERS[0]);

    // The plane's one inner edge is a diagonal.
    let inked = flat(&render("texture_view.layout=true").0);
    let is_inked = |x, y| inked.get_pixel(x, y) != quarters().get_pixel(x, y);
    assert!(is_inked(0, 20) && is_inked(20, 20) != is_inked(20, 43) && !is_inked(20, 32));

    // Two repeats across halve the picture, and the second is dimmed.
    let twice = flat(&render("objects.0.texture.scale=[2, 1]").0);
    assert_eq!([5, 37].map(|x| twice.get_pixel(x, 21).0), [QUARTERS[0], [(200 + 0x24) / 2, 0x27 / 2, 0x2e / 2]]);
    assert!(render("texture_view.object=cow").1.contains("no visible object named \"cow\""));
}

#[test]
fn a_diagnostic_view_hands_its_bands_to_the_contours_panel() {
    let mut window = Window::open_with(&["example:octahedron"], &["display.diagnostic=stretch"]);
    drape::ui::panels::select(&window.harness.ctx, drape::ui::panels::Tab::Contours);
    window.settle();
    window.click("Edit its bands");
    assert_eq!(window.scene().objects[0].contour.as_ref().unwrap().field.as_deref(), Some("uv_stretch"));
    assert!(window.shows("Area in each band"));
}
