//! The Contours panel and its band editor.

use drape::analysis::{Component, Measure, Spacing};
use drape::scene::{Color, Contour};
use drape::ui::Command;
use egui::{Key, Modifiers, PointerButton, Pos2, Role};
use egui_kittest::kittest::Queryable;
use glam::DVec3;

use crate::window::place_of;
use crate::window_harness::Window;

/// A 4 × 2 plate on which `heat` is 25 x, `huge` is 1e9 - 1 + x / 2, and `flow` is (3, 4 x, 0).
const PLATE: &str = "# vtk DataFile Version 3.0\nplate\nASCII\nDATASET POLYDATA\nPOINTS 4 double\n\
    0 0 0 4 0 0 4 2 0 0 2 0\nPOLYGONS 1 5\n4 0 1 2 3\nPOINT_DATA 4\n\
    SCALARS heat double\nLOOKUP_TABLE default\n0 100 100 0\n\
    SCALARS huge double\nLOOKUP_TABLE default\n999999999 1000000001 1000000001 999999999\n\
    VECTORS flow double\n3 0 0 3 16 0 3 16 0 3 0 0\n";

fn plate() -> Window {
    let mut window = Window::of_scene("");
    window.run(Command::OpenPath(window.write("plate.vtk", PLATE)));
    window
}

fn edges(window: &mut Window) -> Vec<f64> {
    window.context().stage.main_pane().items[0].plot.as_ref().unwrap().bands.edges.clone()
}

fn color_at_x(window: &mut Window, x: f64) -> [u8; 3] {
    let place = place_of(window, DVec3::new(x, 1.0, 0.0));
    window.color_at(place)
}

/// The place on the bar that is `share` of the way from the first edge to the last.
fn on_bar(window: &mut Window, share: f32) -> Pos2 {
    window.reach(Role::Slider, "Band editor").lerp_inside([0.035 + 0.93 * share, 0.4])
}

#[test]
fn a_result_opens_on_contours_and_the_classic_bands_show_their_true_colours() {
    let mut window = plate();
    assert!(window.contour().automatic);
    window.pick("Colour map", "Classic");
    window.tick("Unlit");
    assert!(!window.contour().automatic);
    assert_eq!(edges(&mut window), [0.0, 12.5, 25.0, 37.5, 50.0, 62.5, 75.0, 87.5, 100.0]);
    assert_eq!([0.25, 2.25].map(|x| color_at_x(&mut window, x)), [[0, 0, 0xa0], [0, 0xff, 0]]);
    window.tick("Reverse");
    assert_eq!(color_at_x(&mut window, 0.25), [0xff, 0, 0]);
    window.push("Hide");
    assert_eq!(color_at_x(&mut window, 0.25), window.scene().background.to_rgb8());
    window.visibly(|window| window.pick("Filter", "Linear"));
    window.type_text("Unit", "K");
    window.tick("Isolines");
    let before = window.contour();
    assert_eq!((before.unit.as_deref(), before.isolines), (Some("K"), true));
    window.tick("Show contours");
    window.tick("Show contours");
    assert_eq!(window.contour(), before);
}

#[test]
fn contours_on_a_grey_shape_are_not_dulled() {
    let mut window = Window::of_scene("lighting.enabled = false\n[[objects]]\nshape.kind = 'plane'");
    window.tab("Contours");
    window.tick("Show contours");
    window.pick("Field", "x");
    window.pick("Colour map", "Classic");
    let place = place_of(&mut window, DVec3::new(0.1, 0.0, 0.0));
    assert_eq!(window.color_at(place), [0, 0xff, 0]);
}

#[test]
fn edges_are_dragged_added_removed_and_typed() {
    let mut window = plate();
    window.type_number("Count", "4");
    window.pick("Spacing", "Equal steps");
    let [from, to, past] = [0.5, 0.6, 0.9].map(|share| on_bar(&mut window, share));
    window.visibly(|window| window.drag(PointerButton::Primary, from, to));
    assert_eq!(window.contour().edges.unwrap(), [0.0, 25.0, 60.0, 75.0, 100.0]);
    window.click_at(past, 2);
    assert_eq!(edges(&mut window), [0.0, 25.0, 60.0, 75.0, 90.0, 100.0]);
    window.drag(PointerButton::Primary, to, past);
    assert!((73.0..75.0).contains(&edges(&mut window)[2]));
    let first_band = on_bar(&mut window, 0.1);
    window.click_at(first_band, 1);
    window.type_number("Band to", "95");
    window.push("Merge");
    assert_eq!(edges(&mut window)[2..], [75.0, 90.0, 100.0]);
    window.type_text("Edges", "30; 10; 20,5");
    assert_eq!(edges(&mut window), [10.0, 20.5, 30.0]);
    window.activate(Role::TextInput, "Edges");
    window.press(Modifiers::COMMAND, Key::A);
    window.harness.event(egui::Event::Paste("10\r\n25\r\n30\r\n".into()));
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(edges(&mut window), [10.0, 25.0, 30.0]);
    window.type_text("Edges", "1 two");
    assert!(window.shows("\"two\" is not a number"));
    window.type_number("Range from", "50");
    assert_eq!(edges(&mut window), [50.0, 60.0, 70.0]);
    window.push("Reset range");
    assert_eq!(edges(&mut window), [0.0, 50.0, 100.0]);
}

#[test]
fn the_bar_works_at_a_billion_on_a_logarithmic_axis_and_from_the_keyboard_with_256_bands() {
    let mut window = plate();
    window.pick("Field", "huge");
    window.type_number("Count", "2");
    let [from, to] = [0.5, 0.75].map(|share| on_bar(&mut window, share));
    window.drag(PointerButton::Primary, from, to);
    assert_eq!(edges(&mut window), [1e9 - 1.0, 1e9 + 0.5, 1e9 + 1.0]);

    window.pick("Field", "heat");
    assert_eq!((window.contour().edges, window.contour().range), (None, None));
    window.type_number("Range from", "0.01");
    window.pick("Spacing", "Logarithmic");
    window.drag(PointerButton::Primary, from, to);
    assert_eq!(edges(&mut window), [0.01, 10.0, 100.0]);

    window.type_number("Count", "999");
    let before = edges(&mut window);
    assert_eq!((before.len(), window.contour().spacing), (257, Spacing::Logarithmic));
    let start = on_bar(&mut window, -0.02);
    window.click_at(start, 1);
    (0..3).for_each(|_| window.press(Modifiers::NONE, Key::ArrowRight));
    window.press(Modifiers::SHIFT, Key::ArrowRight);
    let nudged = edges(&mut window);
    assert!(before[4] < nudged[4] && nudged[5..] == before[5..] && nudged[..4] == before[..4]);
    window.press(Modifiers::NONE, Key::Delete);
    assert_eq!(edges(&mut window), [&before[..4], &before[5..]].concat());
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(edges(&mut window).len(), 257);
}

#[test]
fn a_bands_colour_is_picked_and_the_set_is_saved_and_loaded() {
    let mut window = plate();
    window.tick("Unlit");
    window.push("Next band");
    window.activate(Role::ColorWell, "Band colour");
    window.harness.get_by_role_and_label(Role::SpinButton, "Red").set_value_accesskit(250.0);
    window.settle();
    window.press(Modifiers::NONE, Key::Escape);
    let picked = window.contour();
    let second = picked.colors.as_ref().unwrap()[1].to_rgb8();
    assert_eq!((second[0], color_at_x(&mut window, 0.6)), (250, second));

    window.push("Save bands…");
    window.press(Modifiers::COMMAND, Key::A);
    window.choose(&window.path("mine.toml"));
    window.pick("Colour map", "Classic");
    window.push("Load bands…");
    window.choose(&window.path("mine.toml"));
    assert_eq!((window.contour().edges, window.contour().colors), (picked.edges, picked.colors));

    window.pick("Colour map", "Import from ParaView…");
    let map = r#"[{"Name": "Dusk", "ColorSpace": "RGB", "RGBPoints": [0, 0, 0, 0, 1, 1, 0, 0]}]"#;
    window.choose(&window.write("dusk.json", map));
    window.type_number("Count", "1");
    window.type_number("Count", "2");
    assert_eq!(window.contour().colors.unwrap(), [Color::BLACK, Color([1.0, 0.0, 0.0, 1.0])]);
}

#[test]
fn components_formulas_and_table_columns_are_plotted() {
    let mut window = plate();
    window.pick("Field", "flow");
    window.pick("Component", "y");
    assert_eq!(
        (window.contour().component, edges(&mut window).pop()),
        (Some(Component::Measure(Measure::Y)), Some(16.0))
    );
    window.pick("Field", "Formula");
    window.type_text("Formula", "haet * 2");
    assert!(window.shows("no variable \"haet\""));
    assert_eq!(window.contour().formula.as_deref(), Some("flow_y"));
    window.type_text("Formula", "heat * 2");
    assert_eq!(edges(&mut window).pop(), Some(200.0));

    window.activate(Role::DisclosureTriangle, "Columns from a table");
    window.push("Attach CSV…");
    window.choose(&window.write("short.csv", "wear\n1\n2\n3"));
    assert!(window.shows("3 rows") && window.object().columns.is_empty());
    window.push("Attach CSV…");
    window.choose(&window.write("wear.csv", "wear\n0\n5\n5\n0"));
    assert_eq!((window.contour().field.as_deref(), edges(&mut window).pop()), (Some("wear"), Some(5.0)));
    window.push("Detach wear.csv");
    assert_eq!(window.contour(), Contour::of("heat"));
}

#[test]
fn the_areas_are_shown_copied_and_saved() {
    let mut window = plate();
    window.type_text("Edges", "0 10 75");
    window.wait_until(|window| window.harness.query_by_label("Copy").is_some());
    window.reach(Role::Button, "Copy");
    window.reach(Role::DisclosureTriangle, "Columns from a table");
    window.wait_until(|window| window.shows("65.0%"));
    window.harness.get_by_label("Copy").click_accesskit();
    window.step();
    let table =
        "From\tTo\tArea\tShare\nAbove\t75\t2\t25.0%\n10\t75\t5.2\t65.0%\n0\t10\t0.8\t10.0%\nTotal\t\t8\t100.0%\n";
    assert_eq!(window.harness.output().platform_output.commands, [egui::OutputCommand::CopyText(table.into())]);
    window.push("Save as CSV…");
    window.press(Modifiers::COMMAND, Key::A);
    window.choose(&window.path("out.csv"));
    let saved = std::fs::read_to_string(window.path("out.csv")).unwrap();
    let area: f64 = saved.lines().nth(2).unwrap().strip_prefix("heat,2,10.0,75.0,").unwrap().parse().unwrap();
    assert!((area - 5.2).abs() < 1e-12);
}

#[test]
fn a_result_is_deformed_held_at_a_step_and_ranged_over_all_steps() {
    let mut window = Window::of_scene("");
    window.write("a.vtk", PLATE);
    window.write("b.vtk", PLATE.replace("0 100 100 0", "0 500 500 0"));
    let steps = r#"<DataSet timestep="0" file="a.vtk"/><DataSet timestep="2.5" file="b.vtk"/>"#;
    let collection = format!(r#"<VTKFile type="Collection"><Collection>{steps}</Collection></VTKFile>"#);
    window.run(Command::OpenPath(window.write("run.pvd", collection)));
    window.run(Command::PreviousStep);
    assert_eq!(edges(&mut window).pop(), Some(100.0));
    window.pick("Range over", "All steps");
    assert_eq!(edges(&mut window).pop(), Some(500.0));

    window.tab("Surface");
    window.visibly(|window| window.pick("Deform by", "flow"));
    window.type_number("Factor", "0.5");
    assert_eq!(window.context().stage.main_pane().items[0].content.main.surface.bounds.max, DVec3::new(5.5, 10.0, 0.0));
    window.type_number("Held step", "7");
    assert_eq!(window.object().step, Some(drape::scene::StepChoice::Number(1)));
}
