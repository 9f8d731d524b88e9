//! Where maps land, what they become when they are opened, and what exports make of them.

use drape::data::Crs;
use glam::{DAffine2, DVec2, dvec2};
use image::{RgbImage, RgbaImage};

use super::{assert_near, from_above, numbered, rgb, world_file};
use crate::command_line::json;
use crate::export_support::Desk;

const BLUE_GROUND: &str = "material.diffuse = [0, 0, 1]\n";
const NUMBERED_LAYER: &str =
    "[[objects.layers]]\nfile = 'map.png'\nprojection = 'map'\nmag_filter = 'nearest'\nmin_filter = 'nearest'\n";
/// 400 km of UTM zone 33, over which a map in degrees is far from straight.
const MIDDLE: DVec2 = dvec2(600_000.0, 6_600_000.0);
const SIDE: f64 = 400_000.0;

/// Writes `map.png` with its side files, and `ground.obj`, which is a square of two triangles.
fn desk_with_map(map_from_raster: DAffine2, system: &str) -> Desk {
    let desk = Desk::new();
    numbered().save(desk.path("map.png")).unwrap();
    desk.write("map.PGW", &world_file(map_from_raster));
    desk.write("map.prj", system);
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|it| MIDDLE + DVec2::from(it) * SIDE / 2.0);
    desk.write("ground.obj", &(corners.map(|it| format!("v {} {} 0\n", it.x, it.y)).concat() + "f 1 2 3 4\n"));
    desk
}

fn turned_in_degrees() -> DAffine2 {
    DAffine2::from_scale_angle_translation(dvec2(0.02, -0.009), 0.1, dvec2(13.0, 60.4))
}

fn scene_of(file: &str, more: &str) -> String {
    format!(
        "{}{more}\n[[objects]]\nfile = '{file}'\ncrs = 'EPSG:32633'\n{BLUE_GROUND}{NUMBERED_LAYER}",
        from_above(MIDDLE, SIDE)
    )
}

fn ground_under(x: u32, y: u32) -> DVec2 {
    MIDDLE + (dvec2(x.into(), y.into()) - 49.5) * dvec2(1.0, -1.0) * SIDE / 100.0
}

/// Checks each pixel against the place in texels that it should show, and that enough are on and off the map.
#[track_caller]
fn assert_placed(picture: &RgbaImage, slack: f64, off_the_map: [u8; 3], texel_at: impl Fn(u32, u32) -> Option<DVec2>) {
    let (mut on, mut off) = (0, 0);
    for (x, y, _) in picture.enumerate_pixels() {
        let (Some(right), found) = (texel_at(x, y), rgb(picture, x, y)) else { continue };
        match (right - 128.0).abs().max_element() {
            ..126.0 => {
                let middle = dvec2(found[0].into(), found[1].into()) + 0.5;
                assert!(
                    (middle - right).abs().max_element() <= slack && found[2] == 0,
                    "{found:?} at {x}, {y}, not {right}"
                );
                on += 1;
            }
            132.0.. => {
                assert_eq!(found, off_the_map, "at {x}, {y}");
                off += 1;
            }
            _ => {}
        }
    }
    assert!(on > 300 && off > 300, "{on} pixels are on the map and {off} off it");
}

#[test]
fn a_map_lands_within_a_texel_in_any_system_whole_or_in_cells() {
    let in_utm = DAffine2::from_scale_angle_translation(dvec2(900.0, -1100.0), -0.5, dvec2(530_000.0, 6_850_000.0));
    for (map_from_raster, system) in [(in_utm, "EPSG:32633"), (turned_in_degrees(), "EPSG:4326")] {
        let desk = desk_with_map(map_from_raster, system);
        let to_map = Crs::from_epsg(32633).unwrap().to(&Crs::parse(system).unwrap());
        let texel_at = |x, y| Some(map_from_raster.inverse().transform_point2(to_map.apply(ground_under(x, y))?));
        for tiles in ["", "tiles = { force = true, cell_size = 64 }"] {
            let (picture, warnings) = desk.draw(&scene_of("ground.obj", tiles));
            assert_eq!(warnings, "");
            assert_placed(&picture, 0.65, [0, 0, 255], texel_at);
        }
    }
}

#[test]
fn a_cloud_takes_the_colour_under_each_point() {
    let desk = desk_with_map(turned_in_degrees(), "EPSG:4326");
    let places = (0..10_000).map(|index| ground_under(index % 100, index / 100));
    let header = "ply\nformat ascii 1.0\nelement vertex 10000\nproperty double x\nproperty double y\nproperty double z\nend_header\n";
    desk.write("cloud.ply", &places.fold(header.to_owned(), |text, it| text + &format!("{} {} 0\n", it.x, it.y)));
    desk.write("scene.toml", &scene_of("cloud.ply", ""));
    desk.render("scene.toml -o out.obj");
    let (to_map, mut picture) = (Crs::from_epsg(32633).unwrap().to(&Crs::wgs84()), RgbaImage::new(100, 100));
    for (pixel, line) in picture.pixels_mut().zip(desk.text("out.obj").lines().filter(|line| line.starts_with("v "))) {
        let shares: Vec<f64> = line.split(' ').skip(4).map(|share| share.parse().unwrap()).collect();
        pixel.0 = [0, 1, 2, 0].map(|channel| (shares[channel] * 255.0).round() as u8);
    }
    let texel_at = |x, y| Some(turned_in_degrees().inverse().transform_point2(to_map.apply(ground_under(x, y))?));
    assert_placed(&picture, 0.65, [204; 3], texel_at);
}

#[test]
fn a_map_lands_on_the_globe_across_its_seam_and_over_its_pole() {
    let across = DAffine2::from_scale_angle_translation(dvec2(0.25, -0.25), 0.0, dvec2(150.0, 30.0));
    let polar = DAffine2::from_scale_angle_translation(dvec2(2e4, -2e4), 0.0, dvec2(-2.56e6, 2.56e6));
    // Longitude 0 faces +x, and longitude 90 faces -z.
    let views =
        [(across, "EPSG:4326", "[-9, 0, 0], up = [0, 1, 0]"), (polar, "EPSG:3413", "[0, 9, 0], up = [0, 0, -1]")];
    for (map_from_raster, system, eye) in views {
        let desk = desk_with_map(map_from_raster, system);
        let camera = format!("camera = {{ eye = {eye}, target = [0, 0, 0], projection = 'orthographic', height = 2 }}");
        let globe = format!(
            "[[objects]]\nshape = {{ kind = 'sphere', resolution = [720, 360] }}\n{BLUE_GROUND}{NUMBERED_LAYER}"
        );
        let (picture, _) =
            desk.draw(&format!("version = 1\nantialias = false\nlighting.enabled = false\n{camera}\n{globe}"));
        let to_map = Crs::wgs84().to(&Crs::parse(system).unwrap());
        let texel_at = |x: u32, y: u32| {
            let DVec2 { x: right, y: up } = (dvec2(x.into(), y.into()) - 49.5) / dvec2(50.0, -50.0);
            let out = Some((1.0 - right * right - up * up).sqrt()).filter(|out| *out > 0.3)?;
            let [x, y, z] = if system == "EPSG:4326" { [-out, up, right] } else { [right, out, -up] };
            let place = dvec2((-z).atan2(x).to_degrees().rem_euclid(360.0), y.asin().to_degrees());
            Some(map_from_raster.inverse().transform_point2(to_map.apply(place)?))
        };
        assert_placed(&picture, 1.0, [0, 0, 255], texel_at);
    }
}

#[test]
fn maps_stack_and_one_that_misses_says_so() {
    let whole = DAffine2::from_scale_angle_translation(dvec2(SIDE, -SIDE), 0.0, MIDDLE + dvec2(-0.5, 0.5) * SIDE);
    let desk = desk_with_map(DAffine2::IDENTITY, "");
    for (name, color, east) in [("red", [200, 0, 0], 0.0), ("green", [0, 200, 0], 0.5), ("far", [9, 9, 9], 3.0)] {
        RgbImage::from_pixel(1, 1, color.into()).save(desk.path(&format!("{name}.png"))).unwrap();
        desk.write(&format!("{name}.wld"), &world_file(whole * DAffine2::from_translation(DVec2::X * east)));
    }
    let layer = |name: &str, opacity: f64| {
        format!("[[objects.layers]]\nfile = '{name}.png'\nprojection = 'map'\nopacity = {opacity}\n")
    };
    let layers = [layer("red", 0.5), layer("green", 0.25), layer("far", 1.0)].concat();
    let (picture, warnings) =
        desk.draw(&format!("{}[[objects]]\nfile = 'ground.obj'\n{BLUE_GROUND}{layers}", from_above(MIDDLE, SIDE)));
    assert_near(rgb(&picture, 25, 50), [100, 0, 128]);
    assert_near(rgb(&picture, 75, 50), [75, 50, 96]);
    let extents = "the map covers x 1600000 to 2000000 and y 6400000 to 6800000 in no stated system; the model covers x 400000 to 800000";
    assert!(
        warnings.lines().count() == 1 && warnings.contains("far.png: it misses") && warnings.contains(extents),
        "{warnings}"
    );
}

#[test]
fn a_raster_that_is_opened_with_a_terrain_is_its_map_or_its_field() {
    let desk = Desk::new();
    desk.copy(&["ground.tif", "grey.tif", "rain.tif"]);
    let view = "--set camera.eye=[500100,4100100,999] --set camera.target=[500100,4100100,0] --set camera.up=[0,1,0] \
                --set camera.projection=orthographic --set camera.height=180 --set lighting.enabled=false \
                --set objects.0.exaggeration=1 --bare --size 100x100 -o out.png";
    for files in ["ground.tif grey.tif", "grey.tif ground.tif"] {
        desk.render(&format!("{files} {view}"));
        assert_eq!([10, 90].map(|x| rgb(&desk.picture("out.png"), x, 50)), [[204; 3], [90; 3]]);
    }
    // Its measurements run from black to white.
    desk.render(&format!("ground.tif grey.tif --set objects.0.layers.0.file=rain.tif {view}"));
    assert_near(rgb(&desk.picture("out.png"), 10, 50), [204; 3]);
    assert_near(rgb(&desk.picture("out.png"), 77, 50), [(4.45f32 / 9.0 * 255.0) as u8; 3]);

    desk.write(
        "scene.toml",
        "version = 1\n[[objects]]\nfile = 'ground.tif'\ncolumns = [{ file = 'rain.tif' }]\ncontour.field = 'rain'",
    );
    let found = json(&desk.path(""), &["measure", "scene.toml", "--json"]);
    assert_eq!([&found["min"], &found["max"]].map(|end| end.as_f64().unwrap()), [500.0, 590.0]);
    desk.render("ground.tif rain.tif -o out.svg");
    assert!(desk.text("out.svg").contains(">rain<"));
}

#[test]
fn isolines_lie_alone_on_a_map_and_index_lines_are_heavier() {
    let desk = Desk::new();
    let lines = "--set objects.0.contour={field='load',edges=[5,10,15,20,25,30],fill=false,index_every=4,isoline_color='#000000'}";
    desk.render(&format!(
        "ramp.toml {lines} --set objects.0.material.diffuse=[0,1,0] --bare --size 400x200 -o out.png"
    ));
    let picture = desk.picture("out.png");
    let ink = |value: u32| {
        (10 * value - 5..10 * value + 5).map(|x| 1.0 - f64::from(rgb(&picture, x, 70)[1]) / 255.0).sum::<f64>()
    };
    assert_eq!([20, 125, 350].map(|x| rgb(&picture, x, 100)), [[0, 255, 0]; 3]);
    assert!([10, 15, 25].iter().all(|&value| (ink(20) / ink(value) - 2.0).abs() < 0.1), "{} and {}", ink(20), ink(10));
}

#[test]
fn exported_surfaces_look_as_the_map_does() {
    let desk = desk_with_map(turned_in_degrees(), "EPSG:4326");
    RgbImage::from_pixel(2, 2, [255, 255, 255].into()).save(desk.path("white.png")).unwrap();
    let to_map = Crs::from_epsg(32633).unwrap().to(&Crs::wgs84());
    // The first is baked into a picture. The second has a picture of its own, and so gets a patch.
    for own in ["", "texture.file = 'white.png'\n"] {
        desk.write("scene.toml", &scene_of("ground.obj", "").replace(BLUE_GROUND, &format!("{BLUE_GROUND}{own}")));
        desk.render("scene.toml -o out.obj");
        let (_, warnings) = desk.try_render("scene.toml -o out.c");
        assert!(warnings.contains("cannot change a map's projection"), "{warnings}");
        let exported = "[[objects]]\nfile = 'out.obj'\ntexture.min_filter = 'nearest'";
        let (again, _) = desk.draw(&(from_above(MIDDLE, SIDE) + exported));
        let texel_at = |x, y| Some(turned_in_degrees().inverse().transform_point2(to_map.apply(ground_under(x, y))?));
        assert_placed(&again, 1.5, [0, 0, 255], texel_at);
    }
}
