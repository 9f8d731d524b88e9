//! The Charts pane.

use drape::ui::Command;
use egui::Role;
use egui_kittest::kittest::Queryable;

use super::{on_screen, open, wait_for};
use crate::window_harness::{SIZE, Window};

fn saved_rows(window: &mut Window) -> (String, Vec<Vec<f64>>) {
    let path = window.path("chart.csv");
    window.push("Save CSV…");
    window.choose(&path);
    let text = std::fs::read_to_string(path).unwrap();
    let numbers = |line: &str| line.split(',').map(|cell| cell.parse().unwrap()).collect();
    (text.lines().next().unwrap().to_owned(), text.lines().skip(1).map(numbers).collect())
}

#[test]
fn a_typed_line_opens_the_pane_whose_curves_are_added_saved_and_removed() {
    let mut window = open("block.vtk", "");
    window.run(Command::Toggle("Measure"));
    wait_for(&mut window, "Volume: 64");
    window.type_text("Line from", "1, 0.5, 1");
    assert!(!window.context().is_open("Charts"));
    window.type_text("Line to", "5, 3.5, 1");
    wait_for(&mut window, "Point at the chart");
    assert!(window.app().viewport_rect().height() > 0.5 * SIZE.y as f32);

    window.run(Command::Toggle("Measure"));
    window.push("Add a curve");
    window.harness.hover_at(window.harness.get_by_role_and_label(Role::Canvas, "Chart").rect().center());
    wait_for(&mut window, "·  velocity");
    let (_, rows) = saved_rows(&mut window);
    assert!((rows.last().unwrap()[0] - 5.0).abs() < 1e-9);
    for row in rows {
        let (heat, speed) = (10.0 + 8.0 * row[0], 1.5 + 0.6 * row[0]);
        assert!((row[1] - heat).abs() < 1e-4 && (row[2] - speed).abs() < 1e-4, "{row:?}");
    }
    window.push("Remove curve 2");
    assert!(window.object().chart.curves.is_empty());
    window.context().scene.objects[0].line_plot = None;
    window.settle();
    assert!(!window.context().is_open("Charts"));
}

#[test]
fn the_cursor_of_a_line_is_tied_to_the_scene_both_ways() {
    let mut window = open("block.vtk", "line_plot = [[0, 0, 1], [8, 0, 1]]");
    wait_for(&mut window, "Point at the chart");
    let middle = on_screen(&mut window, [4.0, 0.0, 1.0]);
    window.harness.hover_at(middle);
    wait_for(&mut window, "Distance: 4  ·  heat: 40  ·  at 4, 0, 1");

    window.look_away();
    let ring = on_screen(&mut window, [8.0, 0.0, 1.0]) + egui::vec2(0.0, 8.5);
    let before = window.color_at(ring);
    let chart = window.harness.get_by_role_and_label(Role::Canvas, "Chart").rect();
    window.harness.hover_at(chart.right_center() - egui::vec2(2.0, 0.0));
    wait_for(&mut window, "Distance: 8  ·  heat: 80");
    assert_ne!(window.color_at(ring), before);

    window.click("Close Charts");
    assert!(!window.context().is_open("Charts"));
}

#[test]
fn one_click_charts_a_probes_history_and_a_click_in_it_sets_the_step() {
    let mut window = open("run_*.vtk", "probes = [[2.5, 1, 1]]");
    window.run(Command::Toggle("Measure"));
    wait_for(&mut window, "Volume: 64");
    window.tick("History");
    wait_for(&mut window, "heat at P1: ");
    let values: Vec<_> = saved_rows(&mut window).1.iter().map(|row| (row[1] * 1e6).round() / 1e6).collect();
    assert_eq!(values, [2.5, 10.0, 22.5]);

    let chart = window.harness.get_by_role_and_label(Role::Canvas, "Chart").rect();
    window.click_at(chart.center(), 1);
    assert_eq!(window.context().stage.main_pane().items[0].content.source.step, 1);
    window.look_away();
    assert!(window.shows("heat at P1: 10"));
}
