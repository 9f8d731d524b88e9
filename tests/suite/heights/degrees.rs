//! Terrains in longitude and latitude, and slope and aspect, against closed forms.

use super::support::{GeoTiff, assert_near, total_area};
use crate::common::json;

const MAJOR: f64 = 6_378_137.0;
const ECCENTRICITY: f64 = 0.081_819_190_842_6;

/// The area on WGS 84 of `width` degrees of longitude between two latitudes.
fn zone_area(width: f64, latitudes: [f64; 2]) -> f64 {
    let from_equator = |latitude: f64| {
        let (sine, e) = (latitude.to_radians().sin(), ECCENTRICITY);
        MAJOR * MAJOR * (1.0 - e * e) / 2.0 * (sine / (1.0 - (e * sine).powi(2)) + (e * sine).atanh() / e)
    };
    width.to_radians() * (from_equator(latitudes[1]) - from_equator(latitudes[0]))
}

#[test]
fn areas_are_those_of_the_ellipsoid() {
    let folder = tempfile::tempdir().unwrap();
    // Luxembourg, a tile across the date line, and the whole earth.
    for (west, south, cell, size, tolerance) in [
        (5.7, 49.4, 0.01, [81, 81], 1e-6),
        (179.0, -71.0, 0.05, [41, 21], 1e-5),
        (-180.0, -90.0, 1.0, [361, 181], 1e-3),
    ] {
        let [width, north] = [cell * f64::from(size[0] - 1), south + cell * f64::from(size[1] - 1)];
        let tiff = GeoTiff { size, corner: [west - cell / 2.0, north + cell / 2.0], cell, epsg: 4326 };
        let (path, wanted) = (tiff.write(folder.path(), "a.tif", |x, _| x * 1e-3), zone_area(width, [south, north]));
        assert_near(total_area(&json(&["bands", &path])), wanted, tolerance * wanted);
        assert_near(json(&["info", &path])["area"].clone(), wanted, tolerance * wanted);
    }
}

#[test]
fn a_scene_from_before_stays_in_degrees() {
    let folder = tempfile::tempdir().unwrap();
    GeoTiff { size: [11, 11], corner: [5.95, 51.05], cell: 0.1, epsg: 4326 }.write(folder.path(), "a.tif", |x, _| x);
    let bounds = |settings: &str| {
        let scene = folder.path().join("a.toml");
        std::fs::write(&scene, format!("version = 1\n[[objects]]\nfile = 'a.tif'\n{settings}")).unwrap();
        json(&["info", scene.to_str().unwrap()])["bounds"][1].clone()
    };
    assert_near(bounds("")[0].clone(), 7.0, 1e-5);
    // Half a degree of the parallel at 50° north is 35,848 m.
    assert_near(bounds("projection_center = [6.5, 50.5]")[0].clone(), 35_848.0, 5.0);
}

#[test]
fn a_plane_has_one_slope_and_aspect_up_to_its_holes_and_borders() {
    let folder = tempfile::tempdir().unwrap();
    // It rises 3 m for 10 m eastward and 4 m for 10 m southward, so it faces north-west.
    let plane = |x: f64, y: f64| if (x, y) == (4.0, 4.0) { f64::NAN } else { 3.0 * x + 4.0 * y };
    let grid =
        GeoTiff { size: [9, 9], corner: [5e5, 5e6], cell: 10.0, epsg: 32632 }.write(folder.path(), "a.tif", plane);
    let table = folder.path().join("a.csv");
    std::fs::write(&table, "x,y,z\n0,0,0\n10,0,3\n0,-10,4\n20,-30,18\n").unwrap();
    for path in [&grid, table.to_str().unwrap()] {
        let fields = json(&["info", path])["fields"].clone();
        for (field, wanted) in [(1, 0.5_f64.atan().to_degrees()), (2, 360.0 - 0.75_f64.atan().to_degrees())] {
            ["min", "max"].into_iter().for_each(|end| assert_near(fields[field][end].clone(), wanted, 1e-3));
        }
    }
}

#[test]
fn an_srtm_tile_is_placed_by_its_name_and_sampled_in_degrees() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s61w073.hgt");
    let height = |at: i16| if at == 0 { i16::MIN } else { 100 * (at % 21) };
    std::fs::write(&path, (0..21 * 21).flat_map(|at| height(at).to_be_bytes()).collect::<Vec<_>>()).unwrap();
    let path = path.to_str().unwrap();
    assert_eq!(json(&["info", path])["triangles"], 2 * 20 * 20 - 1);
    let sample =
        &json(&["sample", path, "--at=-72.75,-60.5,500", "--set", "objects.0.contour.field=slope"])["samples"][0];
    assert_eq!(sample["position"], serde_json::json!([-72.75, -60.5, 500.0]));
    // A degree of the parallel at 60.5° is 54,954 m.
    assert_near(sample["value"].clone(), (2000.0_f64 / 54_954.0).atan().to_degrees(), 1e-3);
}

#[test]
fn aspect_passes_north_the_short_way() {
    let folder = tempfile::tempdir().unwrap();
    // It falls northward, and from column to column a little to the east or to the west.
    let fluted = |x: f64, y: f64| y + 0.1 * (x * 1.3).sin();
    for size in [[40, 30], [1100, 1000]] {
        let path =
            GeoTiff { size, corner: [-0.5, 1000.5], cell: 1.0, epsg: 32632 }.write(folder.path(), "a.tif", fluted);
        let aspect = ["--set", "objects.0.contour.field=aspect", "--set", "objects.0.contour.edges=[0,10,350,360]"];
        let table = json(&[&["bands", &path], &aspect[..]].concat());
        let area = json(&["info", &path])["area"].as_f64().unwrap();
        assert_near(total_area(&table), area, 1e-5 * area);
        assert_near(table["bands"][0]["area"].clone(), area / 2.0, 0.05 * area);
        assert_eq!(table["bands"][1]["area"], 0.0);
        let ends = [1.0, 2.0].map(|x| format!("{x},995,{}", fluted(x, 5.0)));
        let line =
            json(&[&["sample", &path, "--at", &ends[0], "--to", &ends[1], "--count", "9"], &aspect[..]].concat());
        let mut values = line["samples"].as_array().unwrap().iter().map(|sample| sample["value"].as_f64().unwrap());
        assert!(values.all(|value| !(10.0..350.0).contains(&value)), "{line}");
    }
}
