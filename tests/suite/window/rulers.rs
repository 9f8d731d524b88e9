//! Measuring between two points.

use drape::ui::Command;
use egui::{Key, Modifiers, PointerButton, Pos2, vec2};
use glam::DVec3;

use crate::window_harness::Window;

/// Where a point of the world shows.
fn place(window: &mut Window, point: [f64; 3]) -> Pos2 {
    let (rect, context) = (window.app().viewport_rect(), window.context());
    let area = context.stage.areas(context.viewport_size)[0];
    let pixel = area.to_pixel(context.stage.view(context.viewport_size).project(point.into(), area.aspect()).unwrap());
    rect.min + vec2(pixel.x as f32, pixel.y as f32)
}

fn wait_for_indices(window: &mut Window) {
    window.wait_until(|it| !it.context().stage.main_pane().drawables.iter().any(|it| it.surface.is_indexing()));
    window.settle();
}

fn measure(window: &mut Window, ends: [[f64; 3]; 2]) {
    window.press(Modifiers::NONE, Key::R);
    for end in ends {
        let near = place(window, end) + vec2(2.0, -2.0);
        window.click_at(near, 1);
        wait_for_indices(window);
    }
}

const SLABS: &str = "camera.eye = [0, 0, 20]
[[objects]]
shape = { kind = 'plane', size = [3, 4], resolution = [1, 1] }
scale = [2, 2, 2]
chart.length_unit = 'mm'
[[objects]]
shape = { kind = 'plane', size = [1, 1], resolution = [1, 1] }
translate = [4.5, 0.5, 0]
";

#[test]
fn clicks_snap_to_corners_and_an_end_can_be_dragged_onto_another_object() {
    let mut window = Window::of_scene(SLABS);
    measure(&mut window, [[-3.0, -4.0, 0.0], [3.0, 4.0, 0.0]]);
    let ruler = window.scene().objects[0].rulers[0];
    assert_eq!([ruler.from, ruler.to], [DVec3::new(-1.5, -2.0, 0.0), DVec3::new(1.5, 2.0, 0.0)]);
    let first = window.scene().objects[0].id();
    *window.context().selection = Some(first.into());
    window.tab("Surface");
    assert!(window.shows("10 mm") && window.shows("6, 8, 0"));

    let [from, to] = [[3.0, 4.0, 0.0], [5.0, 0.0, 0.0]].map(|point| place(&mut window, point));
    window.drag(PointerButton::Primary, from, to);
    wait_for_indices(&mut window);
    assert!(window.shows("8.9443 mm"));
    window.run(Command::Undo);
    assert_eq!(window.scene().objects[0].rulers, [ruler]);
}

#[test]
fn a_figure_gives_the_true_length_on_an_exaggerated_model() {
    let folder = tempfile::tempdir().unwrap();
    let figure = folder.path().join("figure.svg");
    let settings = ["objects.0.exaggeration=7", "objects.0.rulers=[{from=[0, 0, 0], to=[0.2, 0.3, 0.6]}]"];
    let mut drape = std::process::Command::new(env!("CARGO_BIN_EXE_drape"));
    drape.args(["render", "example:/hills.ply", "-o"]).arg(&figure).args(settings.map(|it| ["--set", it]).concat());
    assert!(drape.status().unwrap().success());
    assert!(std::fs::read_to_string(figure).unwrap().contains(">0.7</text>"));
}
