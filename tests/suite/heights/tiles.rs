//! Tiles against the grid that they were cut from.

use std::path::PathBuf;

use drape::image_cache::Purpose;
use drape::scene::Scene;
use drape::workspace::Workspace;

use super::support::GeoTiff;
use crate::common::{json, render};

fn hills(x: f64, y: f64) -> f64 {
    200.0 + 90.0 * (x / 7.0).sin() * (y / 5.0).cos()
}

fn open(paths: &[&String]) -> Scene {
    Workspace::headless(Purpose::OneShot).open(&paths.iter().map(PathBuf::from).collect::<Vec<_>>()).unwrap()
}

#[test]
fn adjoining_tiles_are_the_whole_grid_also_from_a_scene_file() {
    let folder = tempfile::tempdir().unwrap();
    for (epsg, [west, north], cell) in [(32632, [5e5, 5e6], 30.0), (4326, [6.0, 50.0], 1.0 / 1200.0)] {
        let part = |name: &str, [left, top]: [f64; 2], size| {
            let tiff = GeoTiff { size, corner: [west + left * cell, north - top * cell], cell, epsg };
            tiff.write(folder.path(), name, |x, y| hills(x + left, y + top))
        };
        let whole = part("whole.tif", [0.0, 0.0], [40, 30]);
        // The first two abut, and the third repeats a row of each.
        let tiles = [
            part("b.tif", [20.0, 0.0], [20, 16]),
            part("a.tif", [0.0, 0.0], [20, 16]),
            part("c.tif", [0.0, 15.0], [40, 15]),
        ];
        let (scene, saved) = (open(&tiles.each_ref()), folder.path().join("tiles.toml"));
        assert_eq!(scene.objects.len(), 1);
        scene.save(&saved).unwrap();
        assert!(std::fs::read_to_string(&saved).unwrap().contains(r#"adjoining = ["a.tif", "c.tif"]"#));
        let saved = saved.to_str().unwrap();
        assert_eq!(json(&["info", saved])["triangles"], 2 * 39 * 29);
        let [joined, uncut] = [saved, &whole].map(|input| render(input, [160, 120], &["--bare"]));
        assert!(joined.iter().zip(uncut.iter()).all(|(a, b)| a.abs_diff(*b) <= 2));
    }
}

#[test]
fn other_grids_stay_apart_and_share_their_projection() {
    let folder = tempfile::tempdir().unwrap();
    let grid = |name: &str, west: f64, cell: f64| {
        GeoTiff { size: [10, 10], corner: [west, 50.0], cell, epsg: 4326 }.write(folder.path(), name, hills)
    };
    let first = grid("a.tif", 6.0, 0.01);
    let over_it = open(&[&first, &grid("same.tif", 6.0, 0.01)]).objects;
    assert_eq!(over_it.iter().map(|it| it.columns.len()).collect::<Vec<_>>(), [1]);
    for other in [grid("far.tif", 6.5, 0.01), grid("finer.tif", 6.1, 0.005), grid("off.tif", 6.105, 0.01)] {
        let objects = open(&[&first, &other]).objects;
        assert_eq!(objects.iter().map(|it| it.projection_center).collect::<Vec<_>>(), [Some([6.05, 49.95].into()); 2]);
    }
}
