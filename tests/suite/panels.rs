//! The Light, Material, Texture, Surface and View panels.

use drape::data::{MinFilter, Wrap};
use drape::filters::{ShapeKind, UvProjection};
use drape::scene::{Color, Diagnostic, Environment, Layout, Projection, Scene, Shading, Space, Style};
use drape::ui::Selection;
use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use glam::{DVec2, DVec3};

use crate::window_harness::{Window, changed_share};

const TABS: [&str; 6] = ["Light", "Material", "Texture", "Surface", "Contours", "View"];
const BALL: &str = "camera.eye = [0, 0, 5]\n[[objects]]\nshape.kind = 'sphere'";
/// A white square that faces one white light.
const SQUARE: &str = "camera.eye = [0, 0, 5]\nlighting.ambient = [0, 0, 0]\n[[lights]]\n[[objects]]\n\
    shape.kind = 'plane'\nmaterial.diffuse = [1, 1, 1]";

#[track_caller]
fn assert_near(found: [u8; 3], wanted: [u8; 3]) {
    assert!((0..3).all(|channel| found[channel].abs_diff(wanted[channel]) <= 1), "{found:?} is not {wanted:?}");
}

#[test]
fn looking_and_tabbing_change_nothing_and_every_control_fits_and_has_a_name() {
    for example in ["example:fish", "example:stress"] {
        let mut window = Window::open_with(&[example], &["animation.playing=false"]);
        let first = drape::scene::walk(&window.scene().objects).find(|object| !object.is_group()).unwrap().id();
        *window.context().selection = Some(first.into());
        window.settle();
        let (scene, viewport) = (window.scene(), window.app().viewport_rect());
        for tab in TABS {
            window.tab(tab);
            let controls = window.harness.query_all_by(|node| egui::accessibility::is_input(node.role()));
            let in_panel: Vec<_> = controls.filter(|node| node.rect().left() > viewport.right()).collect();
            assert!(in_panel.len() > TABS.len(), "{tab}");
            for control in &in_panel {
                let name = control.accesskit_node().label().unwrap_or_default();
                assert!(
                    !name.is_empty() && control.rect().right() <= 1271.0,
                    "{tab}: {name:?} at {:?}",
                    control.rect()
                );
            }
            let count = in_panel.len();
            window.harness.get_by_role_and_label(Role::Tab, "View").focus();
            for _ in 0..count {
                window.harness.key_press(Key::Tab);
                window.step();
            }
            window.press(Modifiers::NONE, Key::Escape);
            assert_eq!(window.scene(), scene, "{tab}");
        }
    }
}

#[test]
fn a_lights_intensity_is_dragged_typed_and_reset() {
    let mut window = Window::of_scene(SQUARE);
    window.tab("Light");
    let beside_handle = window.at([0.44, 0.57]);
    window.slide("Intensity", 0.2);
    let dragged = window.scene().lights[0].intensity;
    assert!((0.4..0.7).contains(&dragged), "{dragged}");
    assert_near(window.color_at(beside_handle), [(dragged * 255.0).round() as u8; 3]);
    window.type_number("Intensity", "5");
    window.type_text("Diffuse code", "#200800");
    assert_eq!(window.scene().lights[0].intensity, 5.0);
    assert_near(window.color_at(beside_handle), [160, 40, 0]);
    window.push("Reset diffuse");
    window.type_number("Intensity", "1");
    window.type_number("Around", "60");
    assert_near(window.color_at(beside_handle), [128; 3]);
    window.tick("Lighting");
    assert_eq!(window.color_at(beside_handle), [255; 3]);
}

#[test]
fn lights_are_added_turned_into_spots_and_fixed_to_the_world() {
    let mut window = Window::of_scene(&BALL.replace("[0, 0, 5]", "[3, 2, 4]"));
    window.tab("Light");
    window.visibly(|window| window.push("Add light"));
    window.visibly(|window| window.pick("Kind", "Spot"));
    let before = window.viewport();
    window.pick("Fixed to", "World");
    assert_eq!(changed_share(&before, &window.viewport()), 0.0);
    window.visibly(|window| window.type_number("Attenuation linear", "1"));
    window.type_number("Cutoff", "400");
    let light = window.scene().lights[2];
    assert_eq!((light.space, light.position.w, light.spot.unwrap().cutoff), (Space::World, 1.0, 90.0));
    window.visibly(|window| window.pick("Shading", "Flat"));
    assert_eq!(window.scene().lighting.shading, Shading::Flat);
    (0..6).for_each(|_| window.push("Add light"));
    assert_eq!(window.scene().lights.len(), 8);
    window.push("Remove light");
    assert_eq!(window.scene().lights.len(), 7);
}

#[test]
fn a_material_shows_the_files_value_and_a_part_is_edited_alone() {
    let mut window = Window::of_scene(BALL);
    window.write("two.mtl", "newmtl red\nKd 1 0 0\nKs 1 1 1\nNs 20\nnewmtl blue\nKd 0 0 1");
    let obj =
        "mtllib two.mtl\nv -2 -1 0\nv 0 -1 0\nv -1 2 0\nv 2 -1 0\nv 1 2 0\nusemtl red\nf 1 2 3\nusemtl blue\nf 2 4 5";
    window.run(drape::ui::Command::OpenPath(window.write("two.obj", obj)));
    window.tab("Material");
    window.tick("Unlit");
    let object = window.object().id();
    *window.context().selection = Some(Selection::of_part(object, "blue"));
    window.settle();
    assert_eq!(window.harness.get_by_label("Diffuse code").value().unwrap(), "#0000ff");
    assert!(window.object().parts.is_empty());
    window.type_text("Diffuse code", "40c080");
    let [left, right] = [-1.0, 1.0].map(|x| crate::window::place_of(&mut window, DVec3::new(x, 0.0, 0.0)));
    assert_eq!([window.color_at(left), window.color_at(right)], [[255, 0, 0], [0x40, 0xc0, 0x80]]);
    assert_eq!((window.object().material.diffuse, window.object().parts[0].name.as_str()), (None, "blue"));
    window.visibly(|window| window.slide("Opacity", 0.3));
    window.push("Reset diffuse");
    assert!(window.object().parts.is_empty());
    window.visibly(|window| window.pick("Preset", "Gold"));
    assert_eq!(window.object().parts[0].material.shininess, Some(40.0));
}

#[test]
fn a_picture_is_opened_combined_placed_resampled_and_removed() {
    let mut window = Window::of_scene(&SQUARE.replace("[1, 1, 1]", "[0.5, 0.5, 0.5]"));
    let halves = image::RgbImage::from_fn(12, 6, |x, _| if x < 8 { [200, 100, 0] } else { [0, 0, 255] }.into());
    halves.save(window.path("halves.png")).unwrap();
    window.tab("Texture");
    window.push("Open…");
    window.choose(&window.path("halves.png"));
    assert!(window.shows("12 × 6"));
    assert_near(window.middle_color(), [100, 50, 0]);
    window.pick("Mode", "Replace");
    assert_near(window.middle_color(), [200, 100, 0]);
    window.visibly(|window| window.pick("Magnify", "Nearest"));
    window.pick("Minify", "Nearest mipmap linear");
    window.visibly(|window| window.tick("Flip across"));
    window.visibly(|window| window.slide("Rotation", 0.9));
    window.pick("Wrap u", "Clamp to border");
    window.type_text("Border code", "#00ff00");
    window.type_number("Offset u", "3");
    assert_near(window.middle_color(), [0, 255, 0]);
    window.pick("Projection", "Box");
    window.activate(Role::DisclosureTriangle, "Resampling");
    window.tick("Resample");
    window.pick("Height", "512");
    assert!(window.shows("16 × 512"));
    window.activate(Role::DisclosureTriangle, "Large pictures");
    window.pick("Cell size", "128");
    let texture = window.object().texture;
    assert_eq!((texture.env, texture.min_filter), (Some(Environment::Replace), Some(MinFilter::NearestMipmapLinear)));
    assert_eq!((texture.wrap, texture.offset), (Some([Wrap::ClampToBorder, Wrap::Repeat]), Some(DVec2::new(3.0, 0.0))));
    assert_eq!((texture.mesh_projection(), window.scene().tiles.cell_size), (Some(UvProjection::Box), 128));
    window.push("Remove");
    assert_near(window.middle_color(), [128; 3]);
}

#[test]
fn a_shape_is_rebuilt_moved_and_clipped() {
    let mut window = Window::of_scene(BALL);
    window.tab("Surface");
    window.visibly(|window| window.slide("Longitude", 0.0));
    window.type_number("Latitude", "2");
    assert_eq!(window.object().shape.unwrap().resolution, Some([3, 2]));
    window.pick("Kind", "Formula");
    window.type_text("Height", "sin(x");
    assert!(window.shows("at the end of the formula"));
    assert_eq!(window.object().shape.unwrap().formula, None);
    window.visibly(|window| window.type_text("Height", "x * y"));
    assert!(!window.shows("at the end of the formula") && window.shows("32,768"));
    window.visibly(|window| window.type_number("Position y", "0,5"));
    assert_eq!(window.object().translate, DVec3::new(0.0, 0.5, 0.0));

    window.visibly(|window| window.tick("Clip"));
    window.wait_until(|window| window.shows("Plane position"));
    window.visibly(|window| window.type_number("Plane position", "0.25"));
    assert!((window.context().stage.main_pane().items[0].content.main.surface.bounds.max.x - 0.25).abs() < 1e-6);
    window.type_number("Normal x", "0");
    assert_eq!(window.object().clip.unwrap().normal, DVec3::X);
    window.visibly(|window| window.pick("Style", "Wireframe"));
    assert_eq!(window.object().style, Style::Wireframe);
    window.pick("Add a shape", "Torus");
    assert_eq!(window.scene().objects[1].shape.as_ref().unwrap().kind, ShapeKind::Torus);
}

#[test]
fn the_view_is_set_and_a_look_is_pinned() {
    let mut window = Window::of_scene(BALL);
    window.tab("View");
    window.pick("Background preset", "White");
    assert_eq!((window.scene().background, window.viewport().get_pixel(3, 3).0), (Color::WHITE, [255; 3]));
    window.visibly(|window| window.slide("Field of view", 0.7));
    window.pick("Projection", "Orthographic");
    window.type_number("Eye z", "0");
    assert_eq!(window.scene().camera.projection, Projection::Orthographic);
    window.push("Pin as A");
    window.pick("Diagnostic", "Normals");
    let Scene { compare, display, .. } = window.scene();
    assert_eq!((compare.layout, display.diagnostic), (Layout::Split, Diagnostic::Normals));
    assert_eq!(compare.pinned.unwrap().diagnostic, Diagnostic::None);
    window.push("Unpin");
    assert_eq!(window.scene().compare, Default::default());
}
