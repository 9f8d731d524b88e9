//! An MTL's maps, and UDIM sets.

use image::{GrayImage, Luma, Rgb, RgbImage};

use super::maps::{BASE, GLOW, NORMALS, WAY};
use super::specification::{Surface, decoded, encoded, stored};
use super::*;

#[test]
fn an_mtl_has_normal_and_emissive_maps() {
    let folder = maps::write(json!({}), None);
    let wanted = [0, 1, 2, 3].map(|quarter| {
        let normal = (2.0 * stored(NORMALS[quarter]) - 1.0).normalize();
        let surface = Surface { base_color: decoded(BASE[quarter]), metallic: 0.25, roughness: 0.5, normal };
        encoded(surface.lit(WAY, DVec3::Z) + decoded(GLOW[quarter]))
    });
    // Blender writes a normal map as `map_Bump`.
    for keyword in ["norm", "map_Bump -bm 1.0"] {
        folder.obj(&format!("Pr 0.5\nPm 0.25\nmap_Kd base.png\n{keyword} normal.png\nmap_Ke glow.png"), [1.0; 2]);
        assert_near(folder.colors("a.obj", &[DARK[0], DARK[1], &light(WAY)]), wanted, 1);
    }
}

#[test]
fn a_bump_map_tilts_the_surface_down_its_slope() {
    let folder = Folder::new();
    let ramp = |x: u32, y: u32| Luma([(2 * (x % 512) + y % 512).saturating_sub(664).min(255) as u8]);
    GrayImage::from_fn(1024, 1024, ramp).save(folder.path("heights.png")).unwrap();
    folder.obj("bump -bm 3 heights.png", [1.0; 2]);
    // White stands 1% of the width high, times the multiplier. The picture's rows run down.
    let slope = 0.01 * 3.0 * 1024.0 / 255.0;
    let normal = DVec3::new(-2.0 * slope, slope, 1.0).normalize();
    let found = folder.colors("a.obj", &["objects.0.material.show_map=normal"]);
    assert_near(found, [(127.5 * normal + 128.0).as_u8vec3().to_array(); 4], 2);
}

const TILES: [(u32, [u8; 3]); 4] =
    [(1011, [200, 0, 0]), (1012, [0, 160, 0]), (1001, [0, 0, 120]), (1002, [250, 200, 40])];
const UNLIT: [&str; 1] = ["lighting.enabled=false"];

/// Two by two tiles, of several sizes.
fn udim_set() -> Folder {
    let folder = Folder::new();
    for ((number, color), side) in TILES.into_iter().zip([16, 300, 512, 64]) {
        RgbImage::from_pixel(side, side, Rgb(color)).save(folder.path(&format!("skin.{number}.png"))).unwrap();
    }
    folder
}

#[test]
fn each_square_of_uv_has_its_udim_tile() {
    let folder = udim_set();
    for name in ["skin.<UDIM>.png", "skin.1001.png"] {
        folder.obj(&format!("Kd 1 1 1\nmap_Kd {name}"), [2.0; 2]);
        let (picture, warnings) = folder.render("a.obj", &UNLIT);
        assert_eq!((quarters_of(&picture), &*warnings), (TILES.map(|tile| tile.1), ""));
    }
}

#[test]
fn a_picture_numbered_1001_repeats_if_it_is_alone() {
    let folder = Folder::new();
    folder.quarters("photo1001.png", [BASE[0]; 4]);
    folder.obj("Kd 1 1 1\nmap_Kd photo1001.png", [2.0; 2]);
    assert_eq!(folder.colors("a.obj", &UNLIT), [[220, 120, 60]; 4]);
}

#[test]
fn a_missing_or_damaged_tile_is_named_and_the_others_are_drawn() {
    let folder = udim_set();
    std::fs::remove_file(folder.path("skin.1011.png")).unwrap();
    folder.write("skin.1012.png", "not a picture");
    folder.obj("Kd 1 1 1\nmap_Kd skin.<UDIM>.png", [2.0; 2]);
    let (picture, warnings) = folder.render("a.obj", &UNLIT);
    assert!(warnings.contains("1011") && warnings.contains("skin.1012.png"), "{warnings}");
    assert_eq!(quarters_of(&picture)[2..], [TILES[2].1, TILES[3].1]);
}
