//! A result's parts, steps and fields in the window.

use drape::scene::StepChoice;
use drape::ui::Command;
use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;

use crate::tools::read_out;
use crate::window_harness::Window;

/// `count` unit squares in a row, each a physical group `cell N` with element label 100 + N and the value N.
fn strip(count: usize) -> String {
    let lines = |line: &dyn Fn(usize) -> String, count| (0..count).map(|index| line(index) + "\n").collect::<String>();
    let names = lines(&|cell| format!("2 {} \"cell {cell}\"", cell + 1), count);
    let nodes = lines(&|node| format!("{} {} {} 0", node + 11, node / 2, node % 2), 2 * count + 2);
    let element = |cell: usize| {
        let [a, b, c, d] = [0, 2, 3, 1].map(|corner| 2 * cell + 11 + corner);
        format!("{} 3 2 {group} {group} {a} {b} {c} {d}", cell + 100, group = cell + 1)
    };
    let values = lines(&|cell| format!("{} {cell}.5", cell + 100), count);
    format!(
        "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$PhysicalNames\n{count}\n{names}$EndPhysicalNames\n$Nodes\n{}\n{nodes}$EndNodes\n\
         $Elements\n{count}\n{}$EndElements\n$ElementData\n1\n\"load\"\n1\n0\n3\n0\n1\n{count}\n{values}$EndElementData\n",
        2 * count + 2,
        lines(&element, count),
    )
}

/// A unit square whose field `heat` runs from 0 to `top` at its points, and is 7 in its cell.
pub fn square(top: f64) -> String {
    format!(
        "# vtk DataFile Version 3.0\nsquare\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS 4 double\n0 0 0 1 0 0 1 1 0 0 1 0\n\
         CELLS 1 5\n4 0 1 2 3\nCELL_TYPES 1\n9\nPOINT_DATA 4\nSCALARS heat double\nLOOKUP_TABLE default\n0 {top} {top} 0\n\
         CELL_DATA 1\nSCALARS heat double\nLOOKUP_TABLE default\n7\n"
    )
}

impl Window {
    pub fn of_file(name: &str, text: &str) -> Self {
        let mut window = Self::of_scene("");
        window.run(Command::OpenPath(window.write(name, text)));
        window
    }

    pub fn field_range(&mut self) -> Option<[f64; 2]> {
        self.context().stage.main_pane().items.first()?.content.field_range
    }

    fn click_row(&mut self, name: &str, modifiers: Modifiers) {
        self.let_pass(1.0);
        self.harness.get_by_role_and_label(Role::TreeItem, name).click_modifiers(modifiers);
        self.settle();
    }
}

#[test]
fn parts_are_hidden_and_isolated_several_at_once_and_the_range_follows() {
    let mut window = Window::of_file("strip.msh", &strip(5));
    assert_eq!(window.field_range(), Some([0.5, 4.5]));
    window.click("Hide cell 4");
    assert_eq!(window.field_range(), Some([0.5, 3.5]));
    window.click("Show cell 4");
    assert!(window.object().parts.is_empty());

    window.click_row("cell 1", Modifiers::NONE);
    window.click_row("cell 3", Modifiers::SHIFT);
    window.press(Modifiers::NONE, Key::Slash);
    assert_eq!(window.field_range(), Some([1.5, 3.5]));
    window.click_row("cell 2", Modifiers::COMMAND);
    window.press(Modifiers::NONE, Key::V);
    assert_eq!(window.field_range(), Some([2.5, 2.5]));
    window.click("Show cell 0");
    assert_eq!(window.field_range(), Some([0.5, 2.5]));
    window.press(Modifiers::SHIFT, Key::V);
    assert_eq!((window.field_range(), window.object().parts.len()), (Some([0.5, 4.5]), 0));
}

#[test]
fn one_of_thousands_of_parts_is_found_by_name() {
    let mut window = Window::of_file("strip.msh", &strip(3000));
    window.click("Unfold Blocks (3,000)");
    assert!(window.harness.query_all_by_role(Role::TreeItem).count() < 50);
    window.type_text("Find a part", "CELL 298");
    window.click_row("Blocks (11)", Modifiers::NONE);
    window.run(Command::Isolate);
    assert_eq!(window.field_range(), Some([298.5, 2989.5]));
}

#[test]
fn the_readout_names_the_element_the_node_and_the_part_as_the_file_does() {
    let mut window = Window::of_file("strip.msh", &strip(3));
    let position = super::place_of(&mut window, glam::dvec3(1.8, 0.7, 0.0));
    assert_eq!(read_out(&mut window, position, "Element "), "101, near node 16");
    assert_eq!(read_out(&mut window, position, "In "), "cell 1");
}

#[test]
fn one_file_of_a_run_offers_the_rest_whose_steps_are_no_edits_and_grow_by_themselves() {
    let mut window = Window::of_scene("");
    let files = [1, 2, 3].map(|step| window.write(&format!("run_{step}.vtk"), square(f64::from(step) * 10.0)));
    window.run(Command::OpenPath(files[1].clone()));
    window.click("Open them as steps");
    assert_eq!(window.field_range(), Some([0.0, 30.0]));
    window.press(Modifiers::NONE, Key::Comma);
    assert_eq!((window.field_range(), window.object().step), (Some([0.0, 20.0]), None));
    window.run(Command::Undo);
    assert_eq!(window.field_range(), Some([0.0, 20.0]));
    window.click("Next step");
    assert_eq!(window.object().step, Some(StepChoice::Last));

    window.write("run_4.vtk", square(40.0));
    window.wait_until(|window| window.field_range() == Some([0.0, 40.0]));
    assert!(window.shows("4 of 4") && !window.shows("changed on disk"));
    window.press(Modifiers::NONE, Key::Space);
    window.wait_until(|window| window.context().selected_item().unwrap().content.source.step == 1);
    assert_eq!(window.field_range(), Some([0.0, 40.0]));
    assert!(!window.app().title().starts_with('*'));
}

#[test]
fn point_and_cell_fields_of_one_name_are_both_listed_and_a_unit_is_converted() {
    let mut window = Window::of_file("square.vtk", &square(2e6));
    window.pick("Convert", "Pa to MPa");
    assert_eq!((window.field_range(), window.contour().unit.as_deref()), (Some([0.0, 2.0]), Some("MPa")));
    window.pick("Field", "heat (cells)");
    assert_eq!((window.field_range(), window.contour().unit), (Some([7.0, 7.0]), None));
    window.pick("Convert", "Scale and offset");
    window.type_number("Conversion offset", "-2");
    assert_eq!(window.field_range(), Some([5.0, 5.0]));
}

#[test]
fn a_table_is_switched_between_heights_and_points() {
    let rows = (0..36).map(|point| format!("{},{},{}\n", point % 6, point / 6, f64::from(point % 5) / 10.0));
    let mut window = Window::of_file("survey.csv", &format!("x,y,z\n{}", rows.collect::<String>()));
    window.tab("Surface");
    assert!(window.shows("50 triangles") && !window.shows("Point size"));
    window.pick("Show as", "Points");
    assert!(window.shows("36 points") && !window.shows("Cull"));
    window.visibly(|window| window.type_number("Point size", "30"));
}
