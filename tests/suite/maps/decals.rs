//! Where decals show, how they are lit, and what Explain and exports say of them.

use glam::DVec2;
use image::RgbaImage;

use super::{assert_near, from_above, rgb};
use crate::command_line::json;
use crate::export_support::{Desk, share_apart};

/// A square of side 4 at z = 0, and a strip above its middle from x = -0.4 to 0, at z = 0.2. Neither has uv.
const SHELF: &str = "v -2 -2 0\nv 2 -2 0\nv 2 2 0\nv -2 2 0\nf 1 2 3 4\nv -0.4 -2 0.2\nv 0 -2 0.2\nv 0 2 0.2\nv -0.4 2 0.2\nf 5 6 7 8\n";
const BLUE: [u8; 3] = [0, 0, 255];
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];

/// Twice as wide as high. Its top is red, its bottom left is green, and its bottom right is clear.
pub fn logo() -> RgbaImage {
    RgbaImage::from_fn(64, 32, |x, y| {
        (if y < 16 { [255, 0, 0, 255] } else { [0, 255, 0, if x < 32 { 255 } else { 0 }] }).into()
    })
}

fn desk() -> Desk {
    let desk = Desk::new();
    logo().save(desk.path("logo.png")).unwrap();
    desk.write("shelf.obj", SHELF);
    desk
}

/// A pixel is 0.04 wide, and the origin is at the corner of pixel 50, 50.
fn scene(object: &str, layer: &str) -> String {
    let object = format!("[[objects]]\nfile = 'shelf.obj'\nmaterial.diffuse = [0, 0, 1]\n{object}");
    format!(
        "{}{object}\n[[objects.layers]]\nfile = 'logo.png'\nprojection = 'decal'\n{layer}",
        from_above(DVec2::ZERO, 4.0)
    )
}

const PLAIN: &str = "decal = { position = [0, 0, 0], width = 2 }";

#[test]
fn a_decal_keeps_its_proportions_and_cuts_no_hole() {
    let desk = desk();
    // A stretched or mirrored object leaves it as it is.
    for object in ["", "scale = [-2, 1, 0.5]"] {
        let (picture, _) = desk.draw(&scene(object, PLAIN));
        let row = |y| [23, 27, 73, 77].map(|x| rgb(&picture, x, y));
        assert_eq!(
            [35, 40, 60, 65].map(row),
            [[BLUE; 4], [BLUE, RED, RED, BLUE], [BLUE, GREEN, BLUE, BLUE], [BLUE; 4]]
        );
    }
    let (turned, _) = desk.draw(&scene("", &format!("{PLAIN}\nrotation = 90\nopacity = 0.5")));
    assert_near(rgb(&turned, 42, 30), [128, 0, 128]);
    assert_near(rgb(&turned, 58, 70), [0, 128, 128]);
}

#[test]
fn a_decal_shows_only_on_the_side_that_faces_it_and_not_in_shadow() {
    let desk = desk();
    let (behind, _) = desk.draw(&scene("rotate = { axis = [0, 1, 0], degrees = 180 }", PLAIN));
    assert!(behind.pixels().all(|pixel| pixel.0[..3] == BLUE));
    // From 45 degrees to the left, the strip's shadow reaches to x = 0.2.
    let (slanted, _) = desk.draw(&scene("", "decal = { position = [0, 0, 0], normal = [-1, 0, 1], width = 2 }"));
    assert_eq!([45, 52, 58].map(|x| rgb(&slanted, x, 44)), [RED, BLUE, RED]);
}

#[test]
fn a_decal_is_lit_as_a_white_surface_and_explained_as_it_is_drawn() {
    let desk = desk();
    let lights = "lighting.ambient = [0.1, 0.1, 0.1]\nlights = [{ position = [0, 3, 4, 0], intensity = 0.5 }]";
    let lit = scene("", &format!("{PLAIN}\nopacity = 0.8")).replace("lighting.enabled = false", lights);
    let (picture, _) = desk.draw(&lit);
    // White gets 0.1 + 0.5 × 0.8, and the surface has 0.02 of ambient light in each channel and 0.4 of blue.
    let right = [0.8 * 0.5 + 0.2 * 0.02, 0.2 * 0.02, 0.2 * 0.42].map(|share: f64| (share * 255.0).round() as u8);
    assert_near(rgb(&picture, 60, 44), right);
    let probe = |pixel| json(&desk.path(""), &["probe", "scene.toml", "--size", "100x100", "--at", pixel, "--json"]);
    let (on, off) = (probe("60,44"), probe("90,90"));
    let overlay = &on["layers"][0]["texture"]["overlay"];
    assert!((overlay["factor"][0].as_f64().unwrap() - 0.5).abs() < 1e-3 && overlay["coverage"] == 1.0, "{overlay}");
    assert_eq!(on["layers"][0]["texture"]["texel"], serde_json::json!([45, 8]));
    assert!(on["difference"].is_null() && off["layers"][0]["texture"]["overlay"]["coverage"] == 0.0);
}

#[test]
fn a_decal_lies_over_the_bands() {
    let banded =
        scene("contour = { field = 'x', edges = [-9, 9], colors = ['#000080'] }", &format!("{PLAIN}\nopacity = 0.75"));
    let (picture, _) = desk().draw(&banded);
    assert_near(rgb(&picture, 60, 44), [191, 0, 32]);
    assert_near(rgb(&picture, 90, 90), [0, 0, 128]);
}

#[test]
fn a_decal_is_paint_on_a_physically_shaded_metal() {
    let desk = desk();
    let shaded = |text: String| desk.draw(&text.replace("lighting.enabled = false", "")).0;
    let metal = shaded(scene("material.model = 'pbr'\nmaterial.metallic = 1", PLAIN));
    let paint = shaded(
        scene("material.model = 'pbr'\nmaterial.metallic = 0", "enabled = false").replace("[0, 0, 1]", "[1, 0, 0]"),
    );
    assert_near(rgb(&metal, 60, 44), rgb(&paint, 60, 44));
    assert!(rgb(&metal, 90, 90)[2] > rgb(&metal, 90, 90)[0] + 50);
}

#[test]
fn exports_keep_a_decal_with_its_shadow_and_its_perspective() {
    let desk = desk();
    let (drawn, _) = desk
        .draw(&scene("", "decal = { position = [0, 0, 0], normal = [-1, 0, 1], width = 2, distance = 3, depth = 2 }"));
    let bare = RgbaImage::from_pixel(100, 100, [0, 0, 255, 255].into());
    assert!(share_apart(&drawn, &bare, 40) > 0.08);
    for name in ["out.glb", "out.obj"] {
        desk.render(&format!("scene.toml -o {name}"));
        desk.write("again.toml", &format!("{}[[objects]]\nfile = '{name}'", from_above(DVec2::ZERO, 4.0)));
        desk.render("again.toml --bare --size 100x100 -o again.png");
        assert!(share_apart(&drawn, &desk.picture("again.png"), 40) < 0.02, "{name}");
    }
}
