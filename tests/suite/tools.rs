//! The viewport's tools for results and for comparing, as a user meets them.

use drape::scene::{Layout, Object, Orientation};
use drape::ui::tools::{Mode, ToolCommand};
use drape::ui::{Command, Context};
use egui::{Event, Key, Modifiers, OutputCommand, PointerButton, Pos2, Role, vec2};
use egui_kittest::kittest::Queryable;
use glam::{DVec3, dvec3};

use crate::window::place_of;
use crate::window_harness::{Window, changed_share};

const BLUE: [u8; 3] = [0, 0, 255];
const RED: [u8; 3] = [255, 0, 0];

/// A square from -1 to 1 whose value is 10 x + 3 y.
const PLATE: &str = r##"
background = "#000000"
lighting.enabled = false
camera = { eye = [0, 0, 5], projection = "orthographic", height = 4 }
[[objects]]
shape = { kind = "plane", resolution = [4, 4] }
material.diffuse = [1, 1, 1]
contour = { formula = "10 * x + 3 * y", title = "Stress", unit = "MPa", edges = [-13, 0, 13], colors = ["#0000ff", "#ff0000"] }
"##;

/// A cube from -1 to 1, seen from a corner.
const CUBE: &str = r##"
background = "#000000"
lighting.enabled = false
camera.eye = [3, 2, 7]
[[objects]]
shape.kind = "box"
translate = [0.25, 0, 0]
material.diffuse = [1, 0, 0]
"##;

pub fn object(window: &mut Window) -> Object {
    window.scene().objects.remove(0)
}

pub fn key(window: &mut Window, key: Key) {
    window.press(Modifiers::NONE, key);
}

pub fn undo(window: &mut Window) {
    window.press(Modifiers::COMMAND, Key::Z);
}

pub fn drag(window: &mut Window, from: Pos2, to: Pos2) {
    window.drag(PointerButton::Primary, from, to);
}

/// The middle of a handle, once background work has made it appear.
pub fn handle(window: &mut Window, name: &str) -> Pos2 {
    window.wait_until(|window| window.harness.query_by_label(name).is_some());
    window.harness.get_by_label(name).rect().center()
}

/// The rest of the readout's row that begins with `start`, with the pointer at `position`.
pub fn read_out(window: &mut Window, position: Pos2, start: &str) -> String {
    window.harness.hover_at(position);
    window.step();
    let row = |window: &Window| {
        let labels = window.harness.query_all_by_role(Role::Label);
        let mut rows = labels.filter(|node| window.app().viewport_rect().contains_rect(node.rect()));
        rows.find_map(|node| Some(node.value()?.strip_prefix(start)?.to_owned()))
    };
    window.wait_until(|window| row(window).is_some());
    row(window).unwrap()
}

/// The point of the plate at `position`, worked out without the camera's code.
fn on_plate(window: &Window, position: Pos2) -> DVec3 {
    let rect = window.app().viewport_rect();
    let offset = position - rect.center();
    dvec3(offset.x.into(), (-offset.y).into(), 0.0) * 4.0 / f64::from(rect.height())
}

/// The middle of the pixel at which the plate's point shows.
fn pixel_of(window: &mut Window, x: f64, y: f64) -> Pos2 {
    place_of(window, dvec3(x, y, 0.0)).floor() + vec2(0.5, 0.5)
}

#[test]
fn the_readout_gives_the_value_its_unit_and_its_band() {
    let mut window = Window::of_scene(PLATE);
    for (x, y, band, color) in [(0.41, 0.3, "2: 0 to 13", RED), (-0.77, 0.2, "1: -13 to 0", BLUE)] {
        let at = pixel_of(&mut window, x, y);
        let (text, point) = (read_out(&mut window, at, "Stress: "), on_plate(&window, at));
        let value: f64 = text.strip_suffix(" MPa").unwrap().parse().unwrap();
        assert!((value - (10.0 * point.x + 3.0 * point.y)).abs() < 1e-4, "{text} at {point}");
        assert_eq!(read_out(&mut window, at, "Band "), band);
        assert_eq!(window.color_at(at), color);
    }
    window.harness.hover_at(window.at([0.3, 0.03]));
    window.settle();
    assert!(!window.shows("Stress: "));
}

#[test]
fn probes_are_pinned_moved_and_removed() {
    let mut window = Window::of_scene(PLATE);
    let (at, bare) = (pixel_of(&mut window, 0.5, 0.5), window.scene());
    window.click("Pin probes");
    window.click_at(at, 1);
    window.wait_until(|window| !object(window).probes.is_empty());
    assert!(object(&mut window).probes[0].distance(on_plate(&window, at)) < 1e-6);
    assert!(handle(&mut window, "Probe 1").distance(at) < 0.1);
    assert_ne!(window.color_at(at), RED);
    key(&mut window, Key::Escape);
    assert_eq!(*window.context().mode, Mode::Navigate);

    let to = pixel_of(&mut window, -0.5, 0.1);
    drag(&mut window, at, to);
    assert!(object(&mut window).probes[0].distance(on_plate(&window, to)) < 1e-6);
    undo(&mut window);
    window.wait_until(|window| handle(window, "Probe 1").distance(at) < 0.1);
    window.click_at(at, 1);
    assert_eq!(window.scene(), bare);
    assert_eq!(window.color_at(at), RED);
}

#[test]
fn a_line_drawn_past_the_edges_ends_on_them_and_its_values_are_copied() {
    let mut window = Window::of_scene(PLATE);
    let bare = window.scene();
    key(&mut window, Key::L);
    let [from, to] = [-1.2, 1.2].map(|x| place_of(&mut window, dvec3(x, 0.3, 0.0)));
    drag(&mut window, from, to);
    window.wait_until(|window| *window.context().mode == Mode::Navigate);
    let [a, b] = object(&mut window).line_plot.unwrap();
    assert!(a.distance(dvec3(-1.0, 0.3, 0.0)) < 1e-4 && b.distance(dvec3(1.0, 0.3, 0.0)) < 1e-4, "{a} {b}");

    let (end, goal) = (handle(&mut window, "Line end B"), pixel_of(&mut window, 0.6, -0.7));
    drag(&mut window, end, goal);
    let b = on_plate(&window, goal);
    assert!(object(&mut window).line_plot.is_some_and(|ends| ends[0] == a && ends[1].distance(b) < 1e-6));

    window.context().run(Command::Tool(ToolCommand::CopyLine));
    let mut copied = String::new();
    window.wait_until(|window| {
        if let [OutputCommand::CopyText(text)] = &window.harness.output().platform_output.commands[..] {
            copied.clone_from(text);
        }
        !copied.is_empty()
    });
    let (header, rows) = copied.split_once('\n').unwrap();
    assert_eq!(header, "distance,Stress [MPa],x,y,z,run");
    let rows: Vec<Vec<f64>> = rows.lines().map(|row| row.split(',').map(|it| it.parse().unwrap()).collect()).collect();
    assert!(rows.len() > 4 && rows[0][0] == 0.0 && (rows[rows.len() - 1][0] - a.distance(b)).abs() < 1e-6);
    for row in rows {
        let point = a.move_towards(b, row[0]);
        assert!((row[1] - (10.0 * point.x + 3.0 * point.y)).abs() < 1e-5, "{row:?}");
        assert!(point.distance(dvec3(row[2], row[3], row[4])) < 1e-5, "{row:?}");
    }
    undo(&mut window);
    undo(&mut window);
    assert_eq!(window.scene(), bare);
}

#[test]
fn a_line_ends_where_the_button_came_up_and_escape_takes_it_back() {
    let mut window = Window::of_scene(PLATE);
    let [from, via, to] = [-0.8, 0.0, 0.7].map(|x| pixel_of(&mut window, x, 0.2));
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let begin = |window: &mut Window| {
        let before = object(window).line_plot;
        key(window, Key::L);
        for event in [Event::PointerMoved(from), button(from, true), Event::PointerMoved(via)] {
            window.harness.event(event);
        }
        window.wait_until(|window| object(window).line_plot != before);
    };
    let goal = on_plate(&window, to);
    begin(&mut window);
    // Both in one frame, as when drawing is slow.
    window.harness.input_mut().events.extend([Event::PointerMoved(to), button(to, false)]);
    window.settle();
    let drawn = object(&mut window).line_plot;
    assert!(drawn.unwrap()[1].distance(goal) < 1e-6);
    window.click("Close Charts");

    window.context().scene.objects[0].line_plot = Some([DVec3::NEG_Y, DVec3::Y]);
    window.wait_until(|window| handle(window, "Line end A").distance(from) > 50.0);
    let before = window.scene();
    begin(&mut window);
    key(&mut window, Key::Escape);
    window.harness.event(button(via, false));
    window.settle();
    assert_eq!(window.scene(), before);
}

#[test]
fn the_legend_follows_a_drag_and_turns() {
    let mut window = Window::of_scene(PLATE);
    let (before, from, step) = (window.scene(), handle(&mut window, "Legend handle"), vec2(-40.0, -200.0));
    let on_bar = |window: &mut Window, middle: Pos2| {
        let picture = window.picture();
        (-60..60).any(|x| picture.get_pixel((middle.x as i32 + x) as u32, middle.y as u32 + 35).0 == BLUE)
    };
    assert!(on_bar(&mut window, from));
    drag(&mut window, from, from + step);
    assert!(handle(&mut window, "Legend handle").distance(from + step) < 0.01);
    assert!(on_bar(&mut window, from + step) && !on_bar(&mut window, from));
    undo(&mut window);
    assert_eq!(window.scene(), before);

    window.click_at(from, 2);
    assert_eq!(window.scene().legend.orientation, Orientation::Flat);
    let middle = handle(&mut window, "Legend handle");
    window.harness.hover_at(middle);
    window.settle();
    let button = handle(&mut window, "Turn the legend");
    window.click_at(button, 1);
    assert_eq!(window.scene(), before);
}

#[test]
fn the_clipping_plane_slides_under_the_pointer_and_stays_in_the_model() {
    let mut window = Window::of_scene(&format!("{CUBE}clip.normal = [1, 0, 0]"));
    let (before, disc) = (window.scene(), handle(&mut window, "Slide the plane"));
    let [goal, far, corner] =
        [[0.85, 0.0, 0.0], [2.2, 0.0, 0.0], [0.75, -0.9, 0.9]].map(|at| place_of(&mut window, at.into()));
    assert_eq!(window.color_at(corner), [0; 3]);
    drag(&mut window, disc, goal);
    let clip = object(&mut window).clip.unwrap();
    assert!(clip.normal == DVec3::X && clip.point.unwrap().distance(dvec3(0.6, 0.0, 0.0)) < 1e-4, "{clip:?}");
    assert!(handle(&mut window, "Slide the plane").distance(goal) < 0.01);
    window.harness.remove_cursor();
    window.settle();
    assert_eq!(window.color_at(corner), RED);

    drag(&mut window, goal, far);
    assert!(object(&mut window).clip.unwrap().point.unwrap().distance(DVec3::X) < 1e-9);
    undo(&mut window);
    undo(&mut window);
    assert_eq!(window.scene(), before);
}

#[test]
fn the_clipping_plane_starts_facing_the_viewer_and_tilts_snaps_and_flips() {
    let mut window = Window::of_scene(CUBE);
    key(&mut window, Key::C);
    assert_eq!(object(&mut window).clip.unwrap().normal, DVec3::Z);
    let (disc, tip) = (handle(&mut window, "Slide the plane"), handle(&mut window, "Tilt the plane"));
    drag(&mut window, tip, tip + vec2(0.0, -60.0));
    let normal = object(&mut window).clip.unwrap().normal;
    assert!(normal.y > 0.5 && normal.z > 0.3 && (normal.length() - 1.0).abs() < 1e-12, "{normal}");
    let along = place_of(&mut window, dvec3(0.25, 0.0, 0.0) + 0.01 * normal) - disc;
    let moved = handle(&mut window, "Tilt the plane");
    assert!(
        moved.distance(tip + vec2(0.0, -60.0)) < 0.1 && along.normalized().dot((moved - disc).normalized()) > 0.999
    );

    drag(&mut window, moved, tip + vec2(2.0, 0.0));
    assert_eq!(object(&mut window).clip.unwrap().normal, DVec3::Z);
    window.click_at(tip, 2);
    assert_eq!(object(&mut window).clip.unwrap().normal, DVec3::NEG_Z);
    window.click("Cut with a plane");
    assert_eq!(object(&mut window).clip, None);
}

#[test]
fn a_fitted_camera_holds_still_while_the_model_is_cut() {
    let scene = CUBE.replace("camera.eye = [3, 2, 7]", "");
    for settings in ["", "clip = {}"] {
        let mut window = Window::of_scene(&format!("{scene}{settings}"));
        let corner = place_of(&mut window, DVec3::NEG_ONE);
        if settings.is_empty() {
            key(&mut window, Key::C);
        }
        let disc = handle(&mut window, "Slide the plane");
        drag(&mut window, disc, disc + vec2(-20.0, 0.0));
        assert!(object(&mut window).clip.unwrap().point.is_some());
        assert!(place_of(&mut window, DVec3::NEG_ONE).distance(corner) < 1e-3);
    }
}

#[test]
fn the_divider_moves_between_the_pinned_look_and_the_new_one() {
    let mut window = Window::of_scene(PLATE);
    window.click("Pin the look as A");
    window.context().scene.objects[0].contour.as_mut().unwrap().reverse = true;
    window.settle();
    let [near, far, goal] = [0.3, 0.9, 0.6].map(|x| pixel_of(&mut window, x, 0.5));
    assert_eq!([near, far].map(|at| window.color_at(at)), [BLUE, BLUE]);
    let (before, knob) = (window.scene(), handle(&mut window, "Divider between A and B"));
    drag(&mut window, knob, Pos2::new(goal.x, knob.y));
    assert_eq!([near, far].map(|at| window.color_at(at)), [RED, BLUE]);
    let rect = window.app().viewport_rect();
    assert!((window.scene().compare.divider - f64::from((goal.x - rect.left()) / rect.width())).abs() < 1e-6);
    assert!(window.scene().is_same_work(&before), "comparing is no edit");
    window.click("Stop comparing");
    assert_eq!(window.scene().compare, Default::default());
}

#[test]
fn the_toolbar_offers_what_suits_the_scene_and_the_palette_reaches_it() {
    let mut window = Window::open(&["example:octahedron"]);
    window.run(Command::Play);
    assert!(!window.shows("Plot along a line") && !window.shows("Picture on a globe"));
    window.scroll(window.at([0.5, 0.5]), 5.0);
    let width_shown = |window: &mut Window| {
        let Context { stage, viewport_size, .. } = window.context();
        stage.view(viewport_size).visible_height() * stage.areas(viewport_size)[0].aspect()
    };
    let (single, width) = (window.viewport(), width_shown(&mut window));
    for (name, layout, panes) in
        [("Compare texture modes", Layout::Environments, 5), ("Compare filters", Layout::Filters, 6)]
    {
        window.click(name);
        assert_eq!((window.scene().compare.layout, window.context().stage.panes.len()), (layout, panes));
        assert!(changed_share(&single, &window.viewport()) > 0.05);
        assert!(width_shown(&mut window) > 0.99 * width);
    }
    window.press(Modifiers::COMMAND, Key::K);
    window.enter("compare filters");
    assert_eq!(window.scene().compare.layout, Layout::Single);
    assert!((width_shown(&mut window) / width - 1.0).abs() < 1e-9);
}
