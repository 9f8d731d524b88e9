//! Making a figure in the window, as a user does.

use drape::scene::{Edges, ObjectRef};
use drape::ui::Command;
use egui::{Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::kittest::Queryable;

use crate::run_files::{cube, write_run};
use crate::window_harness::Window;

fn with_result() -> Window {
    let mut window = Window::open(&["example:/triangle.ply"]);
    let path = window.write("a.vtk", cube(5.0));
    window.run(Command::OpenPath(path));
    window
}

fn place_of(window: &Window, label: &str) -> Pos2 {
    window.harness.get_by_label(label).rect().center()
}

fn retype(window: &mut Window, label: &str, text: &str) {
    window.click_at(place_of(window, label), 2);
    window.enter(text);
}

#[test]
fn notes_are_placed_typed_dragged_and_undone_in_the_viewport() {
    let mut window = with_result();
    for (share, text) in [([0.5, 0.5], "Weld"), ([0.2, 0.04], "Draft")] {
        window.run(Command::Act("Note"));
        window.click_at(window.at(share), 1);
        window.enter(text);
    }
    let notes = window.scene().notes;
    assert_eq!([&notes[0].text, &notes[1].text], ["Weld", "Draft"]);
    // The point is on a face of the unit cube.
    assert!(((notes[0].at.unwrap() - 0.5).abs().max_element() - 0.5).abs() < 1e-6 && notes[1].at.is_none());
    for label in ["Note 1", "Note 2"] {
        let from = place_of(&window, label);
        window.drag(PointerButton::Primary, from, from + vec2(30.0, 60.0));
        assert!(place_of(&window, label).distance(from + vec2(30.0, 60.0)) < 1.5);
    }
    window.click_at(place_of(&window, "Note 1"), 2);
    window.harness.event(egui::Event::Text("Dropped".into()));
    window.press(Modifiers::NONE, Key::Escape);
    assert_eq!(window.scene().notes[0].text, "Weld");
    (0..2).for_each(|_| window.run(Command::Undo));
    assert_eq!(window.scene().notes, notes);
    window.run(Command::Undo);
    assert_eq!(window.scene().notes, notes[..1]);
}

#[test]
fn the_title_caption_scale_bar_and_axes_are_edited_where_they_show() {
    let mut window = with_result();
    window.run(Command::OpenPath(write_run(&window.path(""), &[1.0, 2.0])));
    window.run(Command::Act("Title"));
    window.enter("First");
    retype(&mut window, "Figure title", "Bracket");
    retype(&mut window, "Step caption", "t = {time} s");
    ["Scale bar", "Axes with ticks"].into_iter().for_each(|name| window.run(Command::Act(name)));
    retype(&mut window, "Scale bar handle", "0.25 m");
    retype(&mut window, "Title of the z axis", "Height [m]");
    let scene = window.scene();
    let (bar, axes) = (scene.scale_bar.unwrap(), scene.axes.unwrap());
    let typed = [scene.title, scene.caption, bar.unit, axes.unit, Some(axes.titles[2].clone())];
    assert_eq!(
        (typed.map(Option::unwrap), bar.length),
        (["Bracket", "t = {time} s", "m", "m", "Height"].map(String::from), Some(0.25))
    );
}

#[test]
fn a_second_result_that_is_dropped_can_go_beside_the_first_or_be_subtracted() {
    for is_edited in [false, true] {
        let mut window = with_result();
        if is_edited {
            window.context().scene.objects[0].contour.as_mut().unwrap().set_field("damage");
            window.settle();
        }
        std::fs::create_dir(window.path("fine")).unwrap();
        window.drop_file(&window.write("fine/a.vtk", cube(20.0)), window.at([0.5, 0.5]));
        window.click(if is_edited { "Side by side" } else { "Plot the difference" });
        let (scene, context) = (window.scene(), window.context());
        let panes = &context.stage.panes;
        let plot = |pane: usize| panes[pane].items[0].plot.as_ref().unwrap();
        assert!(scene.objects.len() == 2 && panes.iter().all(|pane| pane.items.len() == 1));
        if is_edited {
            assert_eq!(scene.panes[1].object, Some(ObjectRef::Name("fine/a.vtk".into())));
            assert!(plot(0).bands == plot(1).bands && plot(1).contour.field.as_deref() == Some("damage"));
            retype(&mut window, "Label of pane 2", "Fine");
            assert_eq!(window.scene().panes[1].label.as_deref(), Some("Fine"));
        } else {
            assert_eq!(panes[0].items[0].content.field_range, Some([-15.0, 0.0]));
        }
    }
}

#[test]
fn a_look_is_pasted_onto_a_file_that_is_opened_later_without_what_that_lacks() {
    let mut window = with_result();
    let settings = ["contour.field=damage", "contour.bands=4", "edges=element", "deform.field=shift"];
    window.context().scene.assign(&settings.map(|it| format!("objects.0.{it}").parse().unwrap()), None).unwrap();
    window.run(Command::Act("Copy the look"));
    window.run(Command::Undo);
    window.run(Command::OpenPath(window.write("b.vtk", cube(2.0).replace("shift", "velocity"))));
    window.run(Command::Act("Paste the look"));
    let object = window.scene().objects.remove(0);
    let contour = object.contour.unwrap();
    assert_eq!(
        (contour.field.as_deref(), contour.bands, object.edges, object.deform),
        (Some("damage"), 4, Edges::Element, None)
    );
    assert!(object.file.unwrap().ends_with("b.vtk") && window.shows("has no field \"shift\""));
}

#[test]
fn the_contours_panel_plots_the_distance_to_an_object_and_follows_its_new_name() {
    let ball = |name: &str, scale: f64| {
        format!("[[objects]]\nname = '{name}'\nshape = {{}}\nscale = [{scale}, {scale}, {scale}]\n")
    };
    let mut window = Window::of_scene(&(ball("Scan", 1.5) + &ball("Design", 1.0)));
    window.click("Scan");
    window.tab("Contours");
    window.pick("Compare with", "Distance to Design");
    window.click("Design");
    window.run(Command::Rename);
    window.enter("Drawing");
    let context = window.context();
    let [item] = &context.stage.main_pane().items[..] else { panic!("the design would cover the plot") };
    let scalars = item.content.scalars.as_ref().unwrap();
    assert!(
        scalars.title == "Distance to Drawing" && scalars.range.unwrap().iter().all(|end| (end - 0.5).abs() < 1e-5)
    );
}

#[test]
fn the_view_panel_puts_steps_side_by_side_and_changes_a_pane() {
    let mut window = with_result();
    window.run(Command::OpenPath(write_run(&window.path(""), &[1.0, 2.0, 3.0])));
    window.tab("View");
    window.activate(egui::Role::DisclosureTriangle, "Side by side");
    window.push("Steps");
    window.pick("Pane 1 step", "Time 0.5");
    let steps = |window: &mut Window| {
        window.context().stage.panes.iter().map(|it| it.items[0].content.source.step).collect::<Vec<_>>()
    };
    assert_eq!(steps(&mut window), [1, 2]);
    (0..2).for_each(|_| window.run(Command::Undo));
    assert_eq!(steps(&mut window), [2]);
}
