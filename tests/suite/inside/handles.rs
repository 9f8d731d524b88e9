//! Dragging slices and seeds in the viewport.

use drape::ui::Command;
use egui::{PointerButton, Role};
use glam::DVec3;

use super::{middle_of, on_screen, open};
use crate::window_harness::Window;

fn drag_to(window: &mut Window, handle: &str, point: [f64; 3]) {
    let (from, to) = (middle_of(window, handle), on_screen(window, point));
    window.drag(PointerButton::Primary, from, to);
}

#[track_caller]
fn assert_near(found: DVec3, expected: [f64; 3]) {
    assert!(found.distance(expected.into()) < 0.03, "{found} is not {expected:?}");
}

#[test]
fn a_selected_slice_slides_with_the_pointer_and_one_undo_takes_it_back() {
    let mut window = open("block.vtk", "translate = [1, 0, 0]\nextracts = [{ kind = 'slice', normal = [1, 0, 0] }]");
    assert!(!window.shows("Slide the slice"));
    window.click_role(Role::TreeItem, "Slice");
    drag_to(&mut window, "Slide the slice", [7.0, 2.0, 1.0]);
    assert_near(window.object().extracts[0].point.unwrap(), [6.0, 2.0, 1.0]);
    window.run(Command::Undo);
    assert_eq!(window.object().extracts[0].point, None);
}

#[test]
fn a_slices_handle_moves_with_the_deformed_material() {
    let keys = "deform = { field = 'shift', scale = 2 }\nextracts = [{ kind = 'slice', normal = [1, 0, 0] }]";
    let mut window = open("block.vtk", keys);
    window.click_role(Role::TreeItem, "Slice");
    window.wait_until(|it| middle_of(it, "Slide the slice").distance(on_screen(it, [4.0, 2.0, 3.0])) < 1.0);
    drag_to(&mut window, "Slide the slice", [2.0, 2.0, 3.0]);
    assert_near(window.object().extracts[0].point.unwrap(), [2.0, 2.0, 1.0]);
}

#[test]
fn a_line_of_seeds_moves_by_an_end_or_whole_and_stays_in_the_model() {
    let mut window = open("block.vtk", "extracts = [{ kind = 'streamlines', line = [[2, 2, 0.2], [2, 2, 1.8]] }]");
    window.click_role(Role::TreeItem, "Streamlines");
    drag_to(&mut window, "Move the seeds", [5.0, 2.0, 1.0]);
    drag_to(&mut window, "Move the seeds' end", [7.0, 2.0, 3.0]);
    let [start, end] = window.object().extracts[0].line.unwrap();
    assert_near(start, [5.0, 2.0, 0.2]);
    assert_near(end, [7.0, 2.0, 2.0]);
    window.run(Command::Undo);
    assert_near(window.object().extracts[0].line.unwrap()[1], [5.0, 2.0, 1.8]);
}

#[test]
fn a_ball_of_seeds_moves_and_grows() {
    let mut window = open("block.vtk", "extracts = [{ kind = 'streamlines', ball = [2, 2, 1], radius = 0.8 }]");
    window.click_role(Role::TreeItem, "Streamlines");
    drag_to(&mut window, "Move the seeds", [4.0, 2.0, 1.5]);
    drag_to(&mut window, "Resize the seeds", [5.6, 2.0, 1.5]);
    let extract = window.object().extracts.remove(0);
    assert_near(extract.ball.unwrap(), [4.0, 2.0, 1.5]);
    assert!((extract.radius.unwrap() - 1.6).abs() < 0.05, "{:?}", extract.radius);
}
