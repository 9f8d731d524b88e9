//! Finding settings and views.

use drape::ui::{Command, Side};
use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;
use glam::DVec3;

use crate::window_harness::{SIZE, Window};

#[test]
fn the_palette_finds_a_setting_in_any_panel_and_brings_it_into_view() {
    let mut window = Window::open_with(&["example:welcome"], &["animation.playing=false"]);
    let before = window.scene();
    let sought = [
        ("shading", "Shading"),
        ("mipmap", "Mipmaps"),
        ("wrap", "Wrap"),
        ("step rate", "Step rate"),
        ("turntable", "Motion"),
    ];
    for (query, row) in sought {
        window.press(Modifiers::COMMAND, Key::K);
        window.enter(query);
        window.harness.run_steps(10);
        let mut labels = window.harness.query_all_by_label_contains(row);
        assert!(labels.any(|label| (0.0..SIZE.y as f32).contains(&label.rect().center().y)), "{query}");
    }
    assert!(window.scene().is_same_work(&before));
    assert!(window.harness.query_by_role_and_label(Role::Button, "Export to a file…").is_some());
    assert!(window.shows("Frame rate"), "naming a choice makes it");
}

#[test]
fn there_are_six_side_views_and_an_isometric_one() {
    let mut window = Window::of_file("square.vtk", &super::results::square(1.0));
    window.context().scene.camera.up = Some(DVec3::Z);
    let sides = [
        (Side::Back, DVec3::Y),
        (Side::Left, DVec3::NEG_X),
        (Side::Bottom, DVec3::NEG_Z),
        (Side::Isometric, DVec3::new(1.0, -1.0, 1.0).normalize()),
    ];
    for (side, direction) in sides {
        window.run(Command::LookFrom(side));
        let camera = window.scene().camera;
        assert!((camera.eye.unwrap() - camera.target.unwrap()).normalize().abs_diff_eq(direction, 1e-6), "{side:?}");
    }
}

#[test]
fn a_click_on_an_axis_looks_along_it_and_a_second_from_the_other_side() {
    let mut window = Window::open_with(&["example:octahedron"], &["animation.playing=false", "display.axes=true"]);
    for direction in [DVec3::X, DVec3::NEG_X] {
        window.click("Look along x");
        let camera = window.scene().camera;
        assert!((camera.eye.unwrap() - camera.target.unwrap()).normalize().abs_diff_eq(direction, 1e-6));
    }
}

#[test]
fn several_objects_are_edited_at_once_and_undo_names_the_step() {
    let objects = ["a", "b", "c"].map(|name| format!("[[objects]]\nname = '{name}'\nshape.kind = 'sphere'\n"));
    let mut window = Window::of_scene(&(objects.concat() + "material.shininess = 7\n"));
    window.click_role(Role::TreeItem, "a");
    window.let_pass(1.0);
    window.harness.get_by_role_and_label(Role::TreeItem, "c").click_modifiers(Modifiers::COMMAND);
    window.tab("Surface");
    window.type_number("Rotation", "30");
    let degrees = |window: &mut Window| window.scene().objects.iter().map(|it| it.rotate.degrees).collect::<Vec<_>>();
    assert_eq!(degrees(&mut window), [30.0, 0.0, 30.0]);
    let last = window.scene().objects.remove(2);
    assert_eq!((last.label().as_str(), last.material.shininess), ("c", Some(7.0)));
    window.click("Edit");
    window.click("Undo the change of rotate");
    assert!(degrees(&mut window) == [0.0; 3] && window.shows("Undid the change of rotate"));
    window.run(Command::Delete);
    assert_eq!(window.scene().objects.iter().map(|it| it.label()).collect::<Vec<_>>(), ["b"]);
}

#[test]
fn enter_exports_a_figure_of_a_printed_size() {
    let mut window = Window::of_file("square.vtk", &super::results::square(1.0));
    window.press(Modifiers::COMMAND, Key::E);
    window.pick("Size", "Column, 85 × 65 mm");
    window.type_number("Dots per inch", "127");
    window.press(Modifiers::NONE, Key::Enter);
    window.choose(&window.path("figure.png"));
    assert_eq!(image::image_dimensions(window.path("figure.png")).unwrap(), (425, 325));
}

#[test]
fn the_palette_says_what_a_setting_needs_and_goes_to_the_one_that_gives_it() {
    let mut window = Window::of_scene("[[objects]]\nshape.kind = 'box'");
    let mut search = |query: &str, reason: &str| {
        window.press(Modifiers::COMMAND, Key::K);
        window.harness.event(egui::Event::Text(query.to_owned()));
        window.settle();
        window.wait_until(|window| window.shows(reason));
        window.press(Modifiers::NONE, Key::Enter);
    };
    search("point size", "needs a point cloud");
    search("streamlines", "needs a result with a vector field");
    search("spin rate", "needs Spin ticked");
    window.harness.run_steps(10);
    window.click_role(Role::CheckBox, "Spin");
    assert!(window.shows("Spin rate"));
}

/// The name and the start of the tooltip of each row that the source spells out.
fn rows_in_source(path: &std::path::Path) -> Vec<[String; 2]> {
    if let Ok(entries) = path.read_dir() {
        return entries.flat_map(|entry| rows_in_source(&entry.unwrap().path())).collect();
    }
    let source = std::fs::read_to_string(path).unwrap();
    let row = regex_lite::Regex::new(r#"Row::new\(\s*"([^"]*)",\s*(?:"([^"\\]*))?[^;]*;"#).unwrap();
    let settings = row.captures_iter(&source).filter(|row| !row[0].contains(".fact("));
    let parts = |row: regex_lite::Captures<'_>| {
        let name = row[0].split_once(".named(\"").and_then(|(_, rest)| rest.split('"').next()).unwrap_or(&row[1]);
        [name, row.get(2).map_or("", |tip| tip.as_str())].map(str::to_owned)
    };
    settings.map(parts).collect()
}

#[test]
fn the_palette_knows_every_row_of_the_panels() {
    let catalogue = drape::ui::Catalogue::build(&Default::default()).unwrap();
    let ui = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/ui");
    let rows = rows_in_source(&ui);
    let is_known = |[label, tip]: &&[String; 2]| {
        let is_named = |name: &str| name.to_lowercase().contains(&label.to_lowercase());
        catalogue.rows().any(|row| if tip.is_empty() { is_named(&row.name) } else { row.words.starts_with(tip) })
    };
    let unknown: Vec<_> = rows.iter().filter(|row| !is_known(row)).collect();
    assert!(rows.len() > 100 && unknown.is_empty(), "no scene in ui/settings/specimens.rs shows {unknown:#?}");
}

#[test]
fn the_toolbar_lies_beside_the_viewport_and_a_lesson_is_presented_without_it() {
    let mut window = Window::open(&["example:shading"]);
    assert!(window.harness.get_by_label("Measure a distance").rect().right() <= window.app().viewport_rect().left());
    window.press(Modifiers::NONE, Key::F11);
    assert!(!window.shows("Measure a distance"));
}
