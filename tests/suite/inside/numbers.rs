//! The Measure pane.

use drape::ui::Command;
use egui::{Key, Modifiers, OutputCommand, Role};
use egui_kittest::kittest::Queryable;
use glam::dvec3;

use super::{open, wait_for};
use crate::window_harness::Window;

fn copied_by(window: &mut Window, button: &str) -> String {
    window.harness.get_by_label(button).click();
    window.harness.step();
    let text =
        |command: &OutputCommand| if let OutputCommand::CopyText(text) = command { Some(text.clone()) } else { None };
    window.harness.output().platform_output.commands.iter().find_map(text).unwrap()
}

#[test]
fn the_figures_follow_the_selection_and_have_units() {
    let keys = "contour.unit = 'K'\nchart.length_unit = 'm'\nextracts = [{ kind = 'slice', point = [3, 0, 0], normal = [1, 0, 0] }]";
    let mut window = open("block.vtk", keys);
    window.press(Modifiers::SHIFT, Key::M);
    wait_for(&mut window, "Volume: 64 m³");
    for figure in ["Area: 112 m²", "Mean: 40 K", "Integral: 2560 K·m³", "Nodal sum: 5400 K"] {
        assert!(window.shows(figure), "{figure}");
    }
    window.click_role(Role::TreeItem, "Slice");
    wait_for(&mut window, "Integral: 240 K·m²");
    assert!(window.shows("Area: 8 m²") && !window.shows("Volume:"));

    // The integral of 1 + y over 4 by 2 is 24.
    window.tab("View");
    window.pick("Field", "velocity");
    wait_for(&mut window, "Flux: 24");
    assert_eq!(window.contour().field.as_deref(), Some("heat"));
    let copied = copied_by(&mut window, "Copy all");
    let flux = copied.lines().find_map(|line| line.strip_prefix("Flux\t")).unwrap();
    assert!(copied.starts_with("Region\tSlice\n") && (flux.trim().parse::<f64>().unwrap() - 24.0).abs() < 1e-9);
}

#[test]
fn a_threshold_gives_the_volume_that_it_keeps() {
    let mut window = open("block.vtk", "threshold.range = [55, 1000]");
    window.run(Command::Toggle("Measure"));
    wait_for(&mut window, "Volume: 24");
    assert!(window.shows("Mean: 65"));
}

#[test]
fn probes_are_typed_as_coordinates_or_nodes_and_list_their_values() {
    let mut window = open("block.vtk", "");
    window.run(Command::Toggle("Measure"));
    wait_for(&mut window, "Volume: 64");
    window.type_text("Add a probe", "2,375 1,5 0,5");
    wait_for(&mut window, "23.75");
    window.type_text("Add a probe", "node 16");
    assert_eq!(window.object().probes, [dvec3(2.375, 1.5, 0.5), dvec3(7.0, 1.0, 0.0)]);
    window.type_text("Add a probe", "135");
    assert!(window.shows("There is no node 135") && window.object().probes.len() == 2);

    window.type_text("P1 at", "12, 1, 1");
    wait_for(&mut window, "off the model, so the value is that at 8, 1, 1");
    window.push("Remove P1");
    assert_eq!(window.object().probes, [dvec3(7.0, 1.0, 0.0)]);
}

#[test]
fn a_click_on_a_patch_gives_its_flux() {
    // A unit cube, whose face at x = 1 is the outlet, with the velocity (3, 4, 0).
    let nodes: String =
        (0..8).map(|node| format!("{} {} {} {}\n", node + 1, node & 1, node >> 1 & 1, node >> 2)).collect();
    let values: String = (1..=8).map(|node| format!("{node} 3 4 0\n")).collect();
    let mut window = Window::of_file(
        "cube.msh",
        &format!(
            "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$PhysicalNames\n2\n2 1 \"outlet\"\n3 2 \"air\"\n$EndPhysicalNames\n\
             $Nodes\n8\n{nodes}$EndNodes\n$Elements\n2\n1 3 2 1 1 2 4 8 6\n2 5 2 2 2 1 2 4 3 5 6 8 7\n$EndElements\n\
             $NodeData\n1\n\"velocity\"\n1\n0\n3\n0\n3\n8\n{values}$EndNodeData\n"
        ),
    );
    window.click_role(Role::Button, "Measure");
    window.click_role(Role::TreeItem, "outlet");
    wait_for(&mut window, "Area: 1");
    assert!(window.shows("Mean: 5"));
    assert!((copied_by(&mut window, "Flux: 3").parse::<f64>().unwrap() - 3.0).abs() < 1e-9);
}
