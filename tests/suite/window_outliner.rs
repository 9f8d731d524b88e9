//! The list of objects.

use drape::ui::Command;
use egui::{Key, PointerButton, Pos2, Role};
use egui_kittest::kittest::Queryable;
use glam::DVec3;

use crate::window::{CTRL, NONE, TWO_BALLS, place_of, selected_name};
use crate::window_harness::{Window, changed_share, crop};

fn row(window: &Window, name: &str) -> Pos2 {
    window.harness.get_by_role_and_label(Role::TreeItem, name).rect().center()
}

fn names(objects: &[drape::scene::Object]) -> Vec<String> {
    objects.iter().map(|object| object.label()).collect()
}

#[test]
fn objects_are_hidden_renamed_duplicated_and_deleted() {
    let mut window = Window::of_scene(TWO_BALLS);
    let red = place_of(&mut window, DVec3::new(-2.0, 0.0, 1.0));
    window.click("Hide Red");
    assert_eq!(window.color_at(red), [0, 0, 0]);
    window.click("Show Red");
    assert_eq!(window.color_at(red), [255, 0, 0]);

    window.click_at(row(&window, "Green"), 2);
    window.enter("緑の球");
    window.press(CTRL, Key::D);
    assert_eq!(names(&window.scene().objects), ["Red", "緑の球", "緑の球 copy"]);
    window.click_role(Role::TreeItem, "Red");
    window.press(NONE, Key::Delete);
    assert_eq!((window.color_at(red), selected_name(&mut window)), ([0, 0, 0], None));
    (0..3).for_each(|_| window.press(CTRL, Key::Z));
    assert_eq!(names(&window.scene().objects), ["Red", "Green"]);
}

#[test]
fn objects_move_into_a_group_by_drag_and_out_by_menu() {
    let mut window = Window::of_scene(TWO_BALLS);
    window.click("Add an object");
    window.click("Group");
    window.drag(PointerButton::Primary, row(&window, "Red"), row(&window, "Group"));
    assert_eq!(names(&window.scene().objects[1].children), ["Red"]);
    window.drag(PointerButton::Primary, row(&window, "Group"), row(&window, "Red"));
    assert_eq!(names(&window.scene().objects), ["Green", "Group"]);

    window.harness.get_by_role_and_label(Role::TreeItem, "Red").click_secondary();
    window.settle();
    window.harness.get_by_label_contains("Move into").click();
    window.settle();
    window.click("The top level");
    assert_eq!(names(&window.scene().objects), ["Green", "Group", "Red"]);
}

#[test]
fn a_models_parts_are_selected_and_hidden() {
    let mut window = Window::open(&["example:/fish.obj"]);
    let whole = window.viewport();
    window.click("Unfold fish.obj");
    window.click_role(Role::TreeItem, "tail");
    assert_eq!(window.context().selection.clone().unwrap().part.as_deref(), Some("tail"));
    window.run(Command::Hide);
    assert!(changed_share(&whole, &window.viewport()) > 0.002);
    window.click("Show tail");
    assert!(window.scene().objects[0].parts.is_empty());
    window.look_away();
    assert!(window.viewport() == whole);
}

#[test]
fn names_in_other_scripts_are_drawn() {
    let mut window = Window::of_scene("[[objects]]\nname = '山'\n[[objects]]\nname = '川'\n[[objects]]\nname = '山'");
    let rows: Vec<_> = window.harness.query_all_by_role(Role::TreeItem).map(|row| row.rect()).collect();
    let picture = window.picture();
    let [mountain, river, again] = [0, 1, 2].map(|index| crop(&picture, rows[index]));
    // Letters that no font has would all be the same box.
    assert_eq!(changed_share(&mountain, &again), 0.0);
    assert!(changed_share(&mountain, &river) > 0.005);
}

#[test]
fn only_the_rows_in_view_are_laid_out_and_the_selection_is_scrolled_to() {
    let mut window =
        Window::of_scene(&String::from_iter((0..2000).map(|n| format!("[[objects]]\nname = 'Row {n}'\n"))));
    assert!(window.harness.query_all_by_role(Role::TreeItem).count() < 50);
    *window.context().selection = Some(window.scene().objects[1500].id().into());
    window.harness.run_steps(20);
    assert!(window.harness.query_by_role_and_label(Role::TreeItem, "Row 1500").is_some());
}
