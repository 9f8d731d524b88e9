//! What each example promises, checked through the command line.

mod by_hand;
mod lessons;

use std::collections::HashSet;
use std::f64::consts::PI;

use drape::assets::{self, EXAMPLES};
use drape::formats::{ReadContext, read_model};
use glam::DVec3;
use image::{Rgb, RgbImage};

use crate::common::{json, render, render_scene};

const SIZE: [u32; 2] = [480, 300];
const CLASSIC_BANDS: [u32; 8] = [0x0000a0, 0x0000ff, 0x00a0ff, 0x00a040, 0x00ff00, 0xffff00, 0xffcc00, 0xff0000];

/// The bare picture of an example at `time`, with `settings` for `--set`.
fn example(name: &str, time: f64, settings: &[&str]) -> RgbImage {
    let time = time.to_string();
    let options: Vec<_> =
        settings.iter().flat_map(|setting| ["--set", setting]).chain(["--bare", "--time", &time]).collect();
    render(&format!("example:{name}"), SIZE, &options)
}

fn embedded_picture(name: &str) -> RgbImage {
    image::load_from_memory(&assets::bytes(name).unwrap()).unwrap().into_rgb8()
}

fn difference(a: &Rgb<u8>, b: &Rgb<u8>) -> u8 {
    (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap()
}

fn changed_pixels(a: &RgbImage, b: &RgbImage) -> usize {
    a.pixels().zip(b.pixels()).filter(|(a, b)| difference(a, b) > 3).count()
}

fn band_color(band: usize) -> Rgb<u8> {
    let [_, rgb @ ..] = CLASSIC_BANDS[band].to_be_bytes();
    Rgb(rgb)
}

#[test]
fn every_example_looks_like_its_thumbnail() {
    for entry in EXAMPLES {
        let thumbnail = image::load_from_memory(entry.thumbnail).unwrap().into_rgb8();
        assert_eq!(thumbnail.dimensions(), (320, 200));
        // This is the size that the script draws them at. Lines keep their width in pixels at any other.
        let picture = render(&format!("example:{}", entry.name), [640, 400], &["--bare"]);
        let [thumbnail, picture] = [thumbnail, picture].map(|large| image::imageops::thumbnail(&large, 32, 20));
        let worst = thumbnail.pixels().zip(picture.pixels()).map(|(a, b)| difference(a, b)).max().unwrap();
        assert!(worst < 24, "{} is {worst}/255 from its thumbnail: run scripts/make-assets", entry.name);
    }
}

#[test]
fn the_welcome_scene_is_still() {
    assert_eq!(example("welcome", 0.0, &[]), example("welcome", 1.7, &[]));
}

#[test]
fn the_octahedron_turns_under_a_still_light() {
    let after_two_seconds = "version = 1
        background = [0.1, 0.1, 0.1]
        camera = { eye = [1, 1, 4] }
        lighting = { shading = 'vertex', ambient = [0.4, 0.4, 0.4] }
        lights = [{ position = [1, 0, 1, 1], space = 'world', intensity = 1.5 }]
        [[objects]]
        shape = { kind = 'octahedron' }
        rotate = { axis = [1, 1, 1], degrees = 60 }
        cull = 'back'
        material = { ambient = [1, 1, 1], diffuse = [1, 1, 1] }
        texture = { file = 'example:/sunrise.bmp', resample = [128, 128], mag_filter = 'nearest', min_filter = 'nearest' }";
    let picture = example("octahedron", 2.0, &["camera={ eye = [1, 1, 4] }"]);
    assert_eq!(changed_pixels(&picture, &render_scene(after_two_seconds, SIZE, &["--bare"])), 0);
}

#[test]
fn bmps_of_8_and_24_bits_show_their_own_colors_on_the_octahedron() {
    for (name, bits) in [("sunrise.bmp", 8), ("crate.bmp", 24)] {
        assert_eq!(assets::bytes(name).unwrap()[28], bits);
        let filters = "mag_filter = 'nearest', min_filter = 'nearest'";
        let texture = format!("objects.0.texture={{ file = 'example:/{name}', env = 'replace', {filters} }}");
        let picture = example("octahedron", 0.0, &["antialias=false", &texture]);
        let drawn: HashSet<_> = picture.pixels().copied().filter(|&pixel| pixel != picture[(0, 0)]).collect();
        assert!(drawn.len() > 100 && drawn.is_subset(&embedded_picture(name).pixels().copied().collect()), "{name}");
    }
}

#[test]
fn the_fish_swings_ten_degrees_each_way() {
    for (time, degrees) in [(PI / 12.0, 10), (PI / 4.0, -10), (PI / 36.0, 5)] {
        let turned = example("fish", 0.0, &[&format!("objects.1.rotate={{ axis = [0, 1, 0], degrees = {degrees} }}")]);
        assert!(changed_pixels(&example("fish", time, &[]), &turned) < 5, "at {time} s");
    }
}

#[test]
fn the_fish_is_a_deep_flat_textured_obj_between_the_wave_and_the_box() {
    let info = json(&["info", "example:/fish.obj"]);
    assert_eq!((&info["textures"], &info["warnings"]), (&2.into(), &serde_json::json!([])));
    let [low, high]: [DVec3; 2] = serde_json::from_value(info["bounds"].clone()).unwrap();
    let size = high - low;
    assert!(size.y > 0.55 * size.x && size.z < 0.3 * size.x, "{size}");

    let empty = example("fish", 0.0, &["objects=[]"]);
    let mean_row = |shown: usize| {
        let hidden = [1, 2].map(|other| format!("objects.{}.visible=false", (shown + other) % 3));
        let alone = example("fish", 0.0, &[&hidden[0], &hidden[1]]);
        let rows: Vec<_> =
            alone.enumerate_pixels().filter(|&(x, y, pixel)| *pixel != empty[(x, y)]).map(|(_, y, _)| y).collect();
        rows.iter().sum::<u32>() / rows.len() as u32
    };
    let [wave, fish, wooden_box] = [0, 1, 2].map(mean_row);
    assert!(wooden_box < fish && fish < wave);
}

#[test]
fn the_panorama_has_details_one_texel_wide() {
    let panorama = embedded_picture("panorama.bmp");
    assert_eq!(panorama.dimensions(), (8000, 3000));
    let stands_alone = |x: u32, y: u32| {
        let [left, middle, right] = [x - 1, x, x + 1].map(|x| panorama[(x, y)]);
        difference(&left, &right) < 8 && difference(&left, &middle) > 50
    };
    let details = (0..3000).flat_map(|y| (1..7999).filter(move |&x| stands_alone(x, y))).count();
    assert!(details > 1000, "{details}");
}

#[test]
fn the_triangle_has_all_eight_bands_and_the_top_one_at_its_maximum() {
    let alone = ["antialias=false", "objects.1.visible=false", "objects.2.visible=false"];
    let picture = example("contours", 0.0, &alone);
    let drawn: Vec<_> = picture.pixels().filter(|&&pixel| pixel != picture[(0, 0)]).collect();
    assert_eq!(*drawn[0], band_color(7));
    // The share of a triangle with corner values 0.1, 0.7 and 1 that lies below a value.
    let below = |value: f64| match value {
        ..0.7 => (value - 0.1).max(0.0).powi(2) / (0.6 * 0.9),
        _ => 1.0 - (1.0 - value).powi(2) / (0.3 * 0.9),
    };
    for band in 0..8 {
        let share = drawn.iter().filter(|&&&pixel| pixel == band_color(band)).count() as f64 / drawn.len() as f64;
        let wanted = below((band + 1) as f64 / 8.0) - below(band as f64 / 8.0);
        assert!(share > 0.0 && (share - wanted).abs() < 0.01, "band {band} covers {share}, not {wanted}");
    }
}

#[test]
fn light_and_blending_never_touch_the_legend() {
    let dimmed = ["--set", "lights.0.intensity=0.1", "--set", "objects.2.material.diffuse=[1, 0.5, 0.5, 0.3]"];
    let [usual, dimmed] = [&[][..], &dimmed].map(|options| render("example:contours", SIZE, options));
    assert!(changed_pixels(&usual, &dimmed) > 2000);
    let bare = example("contours", 0.0, &[]);
    for band in 0..8 {
        let swatch: Vec<_> = usual
            .enumerate_pixels()
            .filter(|&(x, y, pixel)| *pixel == band_color(band) && bare[(x, y)] == bare[(0, 0)])
            .collect();
        assert!(swatch.len() > 20 && swatch.iter().all(|&(x, y, pixel)| dimmed[(x, y)] == *pixel), "band {band}");
    }
}

const PLANETS: [&str; 8] = ["mercury", "venus", "earth", "mars", "jupiter", "saturn", "uranus", "neptune"];

#[test]
fn the_planets_maps_have_no_seam_and_agree_at_the_poles() {
    for planet in PLANETS {
        let map = embedded_picture(&format!("{planet}.jpg"));
        let (width, height) = map.dimensions();
        let step = |a: u32, b: u32| (0..height).map(|y| u32::from(difference(&map[(a, y)], &map[(b, y)]))).sum::<u32>();
        // JPEG's blocks of 8 leave small steps of their own.
        let usual = (8..width).step_by(8).map(|x| step(x - 1, x)).max().unwrap();
        assert!(step(width - 1, 0) <= usual, "{planet} has a seam");
        for pole in [0, height - 1] {
            assert!((0..width).all(|x| difference(&map[(x, pole)], &map[(0, pole)]) < 24), "{planet} is pinched");
        }
    }
}

#[test]
fn earth_has_sand_forest_sea_and_ice_where_they_belong() {
    let map = embedded_picture("earth.jpg");
    let at = |east: f64, north: f64| {
        map[(((east + 180.0) / 360.0 * 2048.0) as u32, ((90.0 - north) / 180.0 * 1024.0) as u32)].0
    };
    let [sahara, congo, atlantic, greenland] = [at(15.0, 23.0), at(22.0, -2.0), at(-40.0, 22.0), at(-40.0, 73.0)];
    assert!(sahara[0] > 160 && sahara[0] > sahara[2] + 40, "{sahara:?}");
    assert!(congo[1] > congo[0] && congo[1] > congo[2], "{congo:?}");
    assert!(atlantic[2] > atlantic[0] + 50, "{atlantic:?}");
    assert!(greenland.iter().all(|&level| level > 220), "{greenland:?}");
}

#[test]
fn all_planets_turn_and_no_pole_takes_the_others_color() {
    let scene = drape::scene::Scene::load("example:/planets.toml".as_ref()).unwrap();
    assert_eq!(scene.objects.iter().map(|planet| planet.label().to_lowercase()).collect::<Vec<_>>(), PLANETS);
    let earth = scene.objects[2].shape.as_ref().unwrap();
    assert!((1.0 / earth.flattening.unwrap() - 298.26).abs() < 0.01);
    assert!(scene.objects.iter().all(|planet| planet.spin.is_some() && planet.rotate.degrees > 0.0));

    // Saturn's north pole is blue and its south pole brown. This looks at the last texel before the north pole.
    let from_above = "camera={ eye = [0, 9, 0], up = [0, 0, 1], projection = 'orthographic', height = 0.002 }";
    let settings = [
        from_above,
        "objects.2.visible=false",
        "objects.5.translate=[0, 0, 0]",
        "objects.5.rotate.degrees=0",
        "lighting.enabled=false",
    ];
    let (pole, wanted) = (example("planets", 0.0, &settings), embedded_picture("saturn.jpg")[(0, 0)]);
    assert!(pole.pixels().all(|pixel| difference(pixel, &wanted) < 8));
}

#[test]
fn the_background_shows_through_saturns_ring() {
    let ring_over = |background| example("planets", 0.0, &["antialias=false", background]);
    let [on_black, on_white] = ["background=[0, 0, 0]", "background=[1, 1, 1]"].map(ring_over);
    let partly_covered =
        on_black.pixels().zip(on_white.pixels()).filter(|(a, b)| (10..245).contains(&difference(a, b)));
    assert!(partly_covered.count() > 2000);
}

#[test]
fn the_plates_stress_peaks_at_three_times_the_pull() {
    let ends = |component: &str| {
        let contour = format!("objects.0.contour={{ field = 'stress', component = '{component}', spacing = 'equal' }}");
        let bands = json(&["bands", "example:stress", "--set", &contour])["bands"].take();
        let bands = bands.as_array().unwrap();
        [&bands[0]["from"], &bands[bands.len() - 1]["to"]].map(|edge| edge.as_f64().unwrap())
    };
    assert!((ends("xx")[1] - 300.0).abs() < 0.01);
    assert!((ends("von_mises")[1] - 300.0).abs() < 0.01);
    assert!((ends("yy")[0] + 100.0).abs() < 0.01);
    assert_eq!(json(&["bands", "example:stress"])["above"], 0.0);
}

#[test]
fn the_plates_hole_is_free_of_load_and_stretches_into_an_ellipse() {
    let model = read_model("example:/plate.vtu".as_ref(), &ReadContext::default()).unwrap();
    let [stress, displacement] = ["stress", "displacement"].map(|name| model.field(name).unwrap());
    let vertices =
        (0..model.mesh.positions.len()).map(|vertex| (model.mesh.point(vertex as u32), model.links.point(vertex)));
    let rim: Vec<_> = vertices.filter(|(at, _)| at.truncate().length() < 16.001).collect();
    assert!(rim.len() >= 256);
    for (at, point) in rim {
        let [xx, yy, xy] =
            [0, 1, 3].map(|component| stress.read(&Default::default()).unwrap().component(point, component));
        assert!((xx * at.x + xy * at.y).hypot(xy * at.x + yy * at.y) < 0.01, "traction at {at}");
        // The rim moves by 3σx/E along the pull and by -σy/E across it.
        let moved = [0, 1].map(|component| {
            displacement.read(&Default::default()).unwrap().component(point, component) * 200_000.0 / 100.0
        });
        assert!((moved[0] - 3.0 * at.x).hypot(moved[1] + at.y) < 0.001, "displacement at {at}");
    }
}
