//! One terrain less another, against the planes that they were made from.

use super::support::{GeoTiff, assert_near};
use crate::common::json;

#[test]
fn terrains_are_compared_at_the_same_place_on_the_map() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, size, [west, north]: [f64; 2], cell: f64, raised: f64| {
        let height = |x: f64, y: f64| {
            raised + 900.0 * (west + (x + 0.5) * cell - 6.0) + 400.0 * (north - (y + 0.5) * cell - 49.0)
        };
        GeoTiff { size, corner: [west, north], cell, epsg: 4326 }.write(folder.path(), name, height)
    };
    write("new.tif", [30, 20], [6.1, 49.9], 0.01, 7.0);
    write("same.tif", [30, 20], [6.1, 49.9], 0.01, 0.0);
    write("large.tif", [1100, 1000], [6.2, 50.0], 0.0003, 0.0);
    std::fs::write(
        folder.path().join("points.csv"),
        "lon,lat,z\n6.2,49.7,460\n6.3,49.7,550\n6.2,49.8,500\n6.3,49.8,590\n",
    )
    .unwrap();
    for (own, other, wanted) in [
        ("new.tif", "same.tif", 7.0),
        ("new.tif", "large.tif", 7.0),
        ("large.tif", "new.tif", -7.0),
        ("points.csv", "new.tif", -7.0),
    ] {
        let scene = format!(
            "version = 1\n[[objects]]\nfile = '{own}'\nprojection_center = [6.2, 49.8]\n\
             contour = {{ field = 'height', minus = 'other' }}\n\
             [[objects]]\nname = 'other'\nfile = '{other}'\nprojection_center = [6, 49]\n"
        );
        let path = folder.path().join("a.toml");
        std::fs::write(&path, scene).unwrap();
        let measured = json(&["measure", path.to_str().unwrap()]);
        ["min", "max"].into_iter().for_each(|end| assert_near(measured[end].clone(), wanted, 0.01));
    }
}
