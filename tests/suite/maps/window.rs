//! Maps and decals by hand.

use drape::scene::TextureProjection;
use egui::{PointerButton, Role, vec2};
use glam::{DVec2, DVec3};

use super::decals::logo;
use super::{assert_near, fixture, from_above};
use crate::window::place_of;
use crate::window_harness::Window;

fn window_with_logo() -> Window {
    let view = from_above(DVec2::ZERO, 3.0).replace("version = 1\n", "");
    let window = Window::of_scene(&(view + "[[objects]]\nshape.kind = 'box'\nmaterial.diffuse = [0, 0, 1]"));
    logo().save(window.path("logo.png")).unwrap();
    window
}

#[test]
fn a_dropped_picture_is_a_decal_with_a_handle_until_it_is_made_the_texture() {
    let mut window = window_with_logo();
    let at = place_of(&mut window, DVec3::new(0.1, -0.1, 1.0));
    window.drop_file(&window.path("logo.png"), at);
    let decal = |window: &mut Window| window.object().layers[0].decal.unwrap();
    let dropped = decal(&mut window);
    assert!(dropped.position.unwrap().truncate().distance(DVec2::new(0.1, -0.1)) < 0.01 && dropped.normal == DVec3::Z);
    window.look_away();
    assert_eq!([-14.0, 14.0].map(|down| window.color_at(at + vec2(-20.0, down))), [[255, 0, 0], [0, 255, 0]]);

    let to = place_of(&mut window, DVec3::new(-0.1, 0.0, 0.0));
    window.drag(PointerButton::Primary, at, to);
    assert!(decal(&mut window).position.unwrap().truncate().distance(DVec2::new(-0.1, 0.0)) < 0.01);
    let corner = window.reach(Role::Button, "Size the decal").center();
    window.drag(PointerButton::Primary, corner, to.lerp(corner, 0.5));
    assert!((decal(&mut window).width.unwrap() / dropped.width.unwrap() - 0.5).abs() < 0.02);
    let knob = window.reach(Role::Button, "Turn the decal").center();
    window.drag(PointerButton::Primary, knob, to + vec2(-80.0, 1.0));
    assert_eq!(window.object().layers[0].rotation, Some(90.0));
    window.type_number("Position x", "0.25");
    assert_eq!(decal(&mut window).position.unwrap().x, 0.25);

    window.click("Use it as the texture");
    assert!(window.object().layers.is_empty() && window.object().texture.file.is_some());
}

#[test]
fn a_picture_that_is_dropped_beside_the_model_is_its_texture_and_can_be_projected() {
    let mut window = window_with_logo();
    window.context().scene.camera = drape::scene::Camera { eye: Some(DVec3::new(3.0, 2.0, 4.0)), ..Default::default() };
    window.settle();
    window.drop_file(&window.path("logo.png"), window.at([0.02, 0.5]));
    assert!(window.object().layers.is_empty() && window.object().texture.file.is_some());
    window.push("Project from this view");
    assert_eq!(window.object().layers[0].projection, Some(TextureProjection::Decal));
    // On whichever face they lie, the picture's edges run straight through the middle of the view.
    let middle = window.at([0.5, 0.5]);
    let colors =
        [[-40.0, -15.0], [40.0, -15.0], [-40.0, 15.0], [40.0, 15.0]].map(|[x, y]| window.color_at(middle + vec2(x, y)));
    assert_eq!(colors, [[255, 0, 0], [255, 0, 0], [0, 255, 0], [0, 0, 255]]);
}

#[test]
fn a_grey_raster_that_is_dropped_on_a_terrain_switches_between_picture_and_field() {
    let mut window =
        Window::open_with(&[fixture("ground.tif")], &["lighting.enabled=false", "objects.0.exaggeration=1"]);
    let east = place_of(&mut window, DVec3::new(500_160.0, 4_100_100.0, 100.0));
    window.drop_file(&fixture("grey.tif"), east);
    assert!(window.scene().objects.len() == 1 && window.object().contour.is_none());
    assert_near(window.color_at(east + vec2(-2.0, -2.0)), [90; 3]);
    // gdaltransform gives 37.04712 and 15.00180.
    assert!(window.shows("37.0471") && window.shows("° N, 15.001"));

    window.pick("Show as", "Field");
    assert_eq!((window.contour().field.as_deref(), window.object().layers.len()), (Some("grey"), 0));
    assert_eq!(window.context().stage.main_pane().items[0].content.field_range, Some([90.0, 90.0]));
    window.pick("Show as", "Picture");
    assert!(window.object().columns.is_empty() && window.object().layers[0].projection == Some(TextureProjection::Map));

    window.type_text("Map's system", "EPSG:32634");
    assert!(window.shows("misses the model"));
}
