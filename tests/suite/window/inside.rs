//! Adding slices, isosurfaces, thresholds and flow in the window, and editing them.

use drape::scene::Skin;
use drape::ui::Command;
use drape::workspace::Role as Drawn;
use egui::{Key, Modifiers, Role};

use crate::window_harness::Window;

/// A box of 8 by 4 by 2 in unit cells. `heat` is 1000 x, and `velocity` runs along x.
fn room() -> Window {
    let heat: String = (0..9 * 5 * 3).map(|point| format!("{} ", 1000 * (point % 9))).collect();
    let text = format!(
        "# vtk DataFile Version 3.0\nroom\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 9 5 3\nORIGIN 0 0 0\nSPACING 1 1 1\n\
         POINT_DATA 135\nSCALARS heat double\nLOOKUP_TABLE default\n{heat}\nVECTORS velocity double\n{}\n",
        "1 0 0 ".repeat(135)
    );
    Window::of_file("room.vtk", &text)
}

/// The least and greatest corner of a drawable, to a thousandth.
fn corners(window: &mut Window, role: Drawn) -> Option<[[f64; 3]; 2]> {
    let bounds = window.context().stage.main_pane().drawables.iter().find(|drawable| drawable.role == role)?.bounds();
    Some([bounds.min, bounds.max].map(|corner| ((corner * 1e3).round() / 1e3).to_array()))
}

#[test]
fn a_key_adds_a_slice_which_is_moved_hidden_deleted_and_brought_back() {
    let mut window = room();
    window.visibly(|window| window.press(Modifiers::NONE, Key::S));
    assert_eq!(corners(&mut window, Drawn::Extract(0)), Some([[0.0, 0.0, 1.0], [8.0, 4.0, 1.0]]));
    assert_eq!(window.object().skin(), Skin::Ghost);
    window.pick("Across", "y");
    window.type_number("Slice position", "0.5");
    assert_eq!(corners(&mut window, Drawn::Extract(0)), Some([[0.0, 0.5, 0.0], [8.0, 0.5, 2.0]]));

    window.press(Modifiers::NONE, Key::S);
    assert_eq!(corners(&mut window, Drawn::Extract(1)), Some([[4.0, 0.0, 0.0], [4.0, 4.0, 2.0]]));
    window.click("Hide Slice 2");
    assert_eq!(corners(&mut window, Drawn::Extract(1)), None);
    window.click_role(Role::TreeItem, "Slice");
    window.press(Modifiers::NONE, Key::Delete);
    window.press(Modifiers::NONE, Key::Delete);
    assert_eq!(window.object().extracts.iter().map(|it| it.label()).collect::<Vec<_>>(), ["Slice 2"]);
    window.run(Command::Undo);
    assert_eq!(window.object().extracts.len(), 2);
}

#[test]
fn an_isosurface_says_when_it_finds_nothing_and_stays_put_under_another_unit_or_field() {
    let mut window = room();
    window.press(Modifiers::NONE, Key::I);
    window.type_number("Value", "9000");
    assert!(window.shows("No values reach 9000"));
    window.type_number("Value", "2500");
    let at_2500 = Some([[2.5, 0.0, 0.0], [2.5, 4.0, 2.0]]);
    assert_eq!(corners(&mut window, Drawn::Extract(0)), at_2500);
    window.tab("Contours");
    window.pick("Convert", "Pa to kPa");
    assert_eq!(
        (corners(&mut window, Drawn::Extract(0)), &window.object().extracts[0].values[..]),
        (at_2500, &[2.5][..])
    );
    window.pick("Field", "y");
    assert_eq!(corners(&mut window, Drawn::Extract(0)), at_2500);
}

#[test]
fn a_threshold_starts_on_the_upper_half_and_keeps_its_field() {
    let mut window = room();
    window.click_role(Role::Button, "Threshold");
    assert_eq!(corners(&mut window, Drawn::Skin), Some([[3.0, 0.0, 0.0], [8.0, 4.0, 2.0]]));
    window.type_number("At most", "5500");
    window.tab("Contours");
    window.pick("Field", "z");
    assert_eq!(corners(&mut window, Drawn::Skin), Some([[3.0, 0.0, 0.0], [6.0, 4.0, 2.0]]));
}

#[test]
fn streamlines_start_from_a_line_across_the_flow_and_arrows_show() {
    let mut window = room();
    window.press(Modifiers::SHIFT, Key::S);
    window.pick("Seeds", "Line");
    window.pick("Direction", "Forward");
    assert_eq!(corners(&mut window, Drawn::Extract(0)), Some([[4.0, 0.2, 1.0], [8.0, 3.8, 1.0]]));
    window.visibly(|window| window.press(Modifiers::SHIFT, Key::A));
    assert!(window.scene().compare.pinned.is_none());
}
