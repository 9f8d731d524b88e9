//! The diagnostic views and the uv fields, on surfaces whose answers are known.

use image::{Rgb, RgbImage, imageops};
use serde_json::Value;
use tempfile::TempDir;

use crate::command_line::{drape, json};

const MAGNIFIED: [u8; 3] = [0xf4, 0xf1, 0xea];
const FACE_ON: &str = "[camera]\neye = [0, 0, 4]\nprojection = 'orthographic'\nheight = 2\n";

/// A folder with `scene.toml`, and a picture of 256 by 256 texels in `square.png`.
struct Bench(TempDir);

impl Bench {
    fn of(scene: &str) -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        RgbImage::from_pixel(256, 256, Rgb([90, 40, 10])).save(bench.0.path().join("square.png")).unwrap();
        bench.write("scene.toml", &format!("version = 1\n{scene}"));
        bench
    }

    /// A 2 by 2 plane that fills a square picture.
    fn plane() -> Self {
        Self::of(&format!("{FACE_ON}[[objects]]\nshape = {{ kind = 'plane' }}\ntexture.file = 'square.png'"))
    }

    /// Five triangles of area 0.5 in a row: sound, flipped, two that overlap, and collapsed.
    fn faulty() -> Self {
        let bench = Self::of(&format!("{FACE_ON}[[objects]]\nfile = 'faulty.obj'\ntranslate = [-2.5, -0.5, 0]"));
        let uvs = ["0 0|.25 0|0 .25", ".75 0|.5 0|.75 .25", "0 .5|.5 .5|0 1", "0 .5|.5 .5|0 1", "1 1|1 1|1 1"];
        let triangle = |(x, uvs): (u32, &str)| {
            let uvs = uvs.replace('|', "\nvt ");
            format!("v {x} 0 0\nv {} 0 0\nv {x} 1 0\nvt {uvs}\nf -3/-3 -2/-2 -1/-1\n", x + 1)
        };
        let triangles: String = (0..).zip(uvs).map(triangle).collect();
        bench.write("faulty.obj", &format!("mtllib faulty.mtl\nusemtl skin\n{triangles}"));
        bench.write("faulty.mtl", "newmtl skin\nmap_Kd square.png\n");
        bench
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn with<'a>(arguments: &[&'a str], settings: &[&'a str]) -> Vec<&'a str> {
        arguments.iter().copied().chain(settings.iter().flat_map(|setting| ["--set", setting])).collect()
    }

    fn render(&self, view: &str, size: &str, settings: &[&str]) -> RgbImage {
        let view = format!("display.diagnostic={view}");
        let arguments = ["render", "scene.toml", "--bare", "-o", "out.png", "--size", size, "--set", &view];
        let output = drape(self.0.path(), &Self::with(&arguments, settings));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        image::open(self.0.path().join("out.png")).unwrap().to_rgb8()
    }

    /// The bands that have any area, each as its ends and its area.
    fn bands(&self, settings: &[&str]) -> Vec<[f64; 3]> {
        let table = json(self.0.path(), &Self::with(&["bands", "scene.toml", "--json", "--size", "64x64"], settings));
        let row = |band: &Value| ["from", "to", "area"].map(|key| (band[key].as_f64().unwrap() * 1e4).round() / 1e4);
        table["bands"].as_array().unwrap().iter().map(row).filter(|[.., area]| *area > 0.0).collect()
    }
}

/// The colour of a picture that has only one.
fn only_color(picture: &RgbImage) -> [u8; 3] {
    assert!(picture.pixels().all(|pixel| pixel == picture.get_pixel(0, 0)));
    picture.get_pixel(0, 0).0
}

#[test]
fn the_mip_view_shows_the_level_that_the_filter_samples() {
    let own = [
        "objects.0.contour.field=mip_level",
        "objects.0.contour.edges=[0, 1, 2, 3, 4]",
        "objects.0.contour.colors=['#0a0000', '#140000', '#1e0000', '#280000']",
    ];
    let bench = Bench::plane();
    for (size, setting, level) in [
        ("256x256", "antialias=true", 0),
        ("64x64", "antialias=true", 2),
        ("64x64", "tiles.force=true", 2),
        ("64x64", "objects.0.texture.scale=[2, 1]", 3),
        ("64x64", "objects.0.texture.min_filter=linear", 0),
        // 256 / 80 is 2 to the power 1.68.
        ("80x80", "antialias=false", 1),
        ("80x80", "objects.0.texture.min_filter=linear_mipmap_nearest", 2),
    ] {
        let picture = bench.render("mip_level", size, &[&own[..], &[setting]].concat());
        assert_eq!(only_color(&picture), [10 * (level + 1), 0, 0], "{size} {setting}");
    }
    assert_eq!(only_color(&bench.render("mip_level", "300x300", &[])), MAGNIFIED);
}

#[test]
fn the_areas_of_mip_levels_follow_the_view() {
    let bench = Bench::plane();
    assert_eq!(bench.bands(&["display.diagnostic=mip_level"]), [[2.0, 3.0, 4.0]]);
    let squeezed = ["display.diagnostic=mip_level", "objects.0.texture.scale=[1, 4]"];
    assert_eq!(bench.bands(&squeezed), [[4.0, 5.0, 4.0]]);
    assert_eq!(bench.bands(&[&squeezed[..], &["objects.0.texture.anisotropy=4"]].concat()), [[2.0, 3.0, 4.0]]);

    // A floor in perspective has a closed form for its level.
    let floor = ["camera.projection=perspective", "camera.fov=90", "camera.eye=[0, -2, 0.5]", "camera.up=[0, 0, 1]"];
    let fine = [&floor[..], &["objects.0.shape.resolution=[100, 100]", "display.diagnostic=mip_level"]].concat();
    let counted: f64 = bench.bands(&fine).iter().filter(|[from, ..]| *from < 5.0).map(|[.., area]| area).sum();
    let level = |x: f64, y: f64| {
        // The eye is 0.5 above the floor and looks at its middle, and the focal length is 32 pixels.
        let (slant, ahead) = (2_f64.hypot(0.5), y + 2.0);
        let depth = (2.0 * ahead + 0.25) / slant;
        let along = depth * depth / (32.0 * 0.5);
        (128.0 * along * 1_f64.hypot(x * 2.0 / slant / depth)).log2()
    };
    let places = || (0..200).map(|step| f64::from(step) / 100.0 - 0.995);
    let expected = places().flat_map(|x| places().map(move |y| level(x, y))).filter(|&level| level < 5.0).count();
    assert!((counted - expected as f64 / 1e4).abs() < 0.03 && counted > 1.0, "{counted} {expected}");
}

#[test]
fn density_and_stretch_follow_the_picture_the_texture_and_the_object() {
    let bench = Bench::plane();
    let around = |field: &str, value: f64, settings: &[&str]| {
        let field = format!("objects.0.contour.field={field}");
        let range = format!("objects.0.contour.edges=[{}, {}]", value * 0.999, value * 1.001);
        assert_eq!(bench.bands(&[settings, &[&field, &range]].concat()).len(), 1, "{field} {settings:?}");
    };
    around("texel_density", 128.0, &[]);
    around("texel_density", 256.0, &["objects.0.texture.scale=[4, 1]"]);
    around("texel_density", 32.0, &["objects.0.scale=[4, 4, 4]"]);
    around("texel_density", 64.0, &["objects.0.texture.resample=[64, 256]"]);
    around("uv_stretch", 1.0, &["objects.0.texture.rotation=30"]);
    around("uv_stretch", 4.0, &["objects.0.texture.scale=[4, 1]", "objects.0.texture.rotation=30"]);
    around("uv_stretch", 1.5, &["objects.0.texture.scale=[2, 1]", "objects.0.scale=[3, 1, 1]"]);
}

#[test]
fn an_even_value_is_one_band_of_one_colour() {
    let bench = Bench::plane();
    let fine = ["objects.0.shape.resolution=[97, 89]", "objects.0.shape.size=[2.3, 2.3]"];
    for field in ["objects.0.contour.field=texel_density", "objects.0.contour.field=uv_stretch"] {
        assert_eq!(bench.bands(&[&fine[..], &[field]].concat()).len(), 1);
    }
    // The value lies exactly on an edge, and depth varies across the triangles.
    let slanted = ["camera.projection=perspective", "camera.fov=10", "camera.eye=[2, 1, 3]", "lighting.enabled=false"];
    only_color(&bench.render("stretch", "64x64", &[&fine[..], &slanted, &["objects.0.texture.scale=[2, 1]"]].concat()));
}

#[test]
fn faults_are_counted_and_coloured() {
    let bench = Bench::faulty();
    let uv = &json(bench.0.path(), &["info", "faulty.obj", "--json"])["uv"];
    assert_eq!((&uv["flipped_triangles"], &uv["collapsed_triangles"]), (&1.into(), &1.into()));
    for (found, expected) in [
        (&uv["coverage"], 3.0 / 16.0),
        (&uv["overlap"], 2.0 / 3.0),
        (&uv["texel_density"]["min"], 64.0),
        (&uv["texel_density"]["spread"], 2.0),
        (&uv["stretch"]["max"], 1.0),
    ] {
        assert!((found.as_f64().unwrap() - expected).abs() < 2e-3, "{uv}");
    }
    let picture = bench.render("uv_faults", "100x40", &[]);
    let colors = [0, 1, 2, 3, 4].map(|triangle| picture.get_pixel(20 * triangle + 5, 25).0);
    let blue = [0x3b, 0x82, 0xf0];
    assert_eq!(colors, [[0xe4, 0xe7, 0xec], [0xe8, 0x3a, 0x3a], blue, blue, [0xf5, 0xc2, 0x1b]]);
}

#[test]
fn back_faces_show_even_where_they_are_culled() {
    let bench = Bench::plane();
    let [red, _, blue] = only_color(&bench.render("back_faces", "16x16", &[]));
    assert!(blue > red);
    let behind = ["camera.eye=[0, 0, -4]", "objects.0.cull=back"];
    assert_eq!(only_color(&bench.render("back_faces", "16x16", &behind)), [0xf0, 0x44, 0x3c]);
}

#[test]
fn normals_are_those_of_the_world_from_either_side() {
    let bench = Bench::plane();
    for (eye, shading) in [("[4, 0, 0]", "pixel"), ("[-4, 0, 0]", "vertex"), ("[-4, 0, 0]", "flat")] {
        let (eye, shading) = (format!("camera.eye={eye}"), format!("lighting.shading={shading}"));
        let color = only_color(&bench.render("normals", "16x16", &["objects.0.rotate.degrees=90", &eye, &shading]));
        assert!(color.iter().zip([255, 128, 128]).all(|(found, expected)| found.abs_diff(expected) <= 1), "{color:?}");
    }
}

#[test]
fn a_seam_is_drawn_only_where_the_uv_is_cut() {
    let bench = Bench::of(&format!("{FACE_ON}[[objects]]\nfile = 'strip.obj'"));
    // Three quads side by side, cut between the second and the third, at x = 0.5.
    let points: String = [-1.0, -0.5, 0.5, 1.0].map(|x| format!("v {x} -1 0\nv {x} 1 0\n")).concat();
    let uvs: String = [0.0, 0.2, 0.4, 0.8, 1.0].map(|u| format!("vt {u} 0\nvt {u} 1\n")).concat();
    bench.write("strip.obj", &format!("{points}{uvs}f 1/1 3/3 4/4 2/2\nf 3/3 5/5 6/6 4/4\nf 5/7 7/9 8/10 6/8\n"));
    let picture = bench.render("seams", "40x40", &[]);
    let red: Vec<_> = (0..40).filter(|&x| picture.get_pixel(x, 20)[1] < 128).collect();
    assert_eq!(red, [29, 30]);
}

#[test]
fn the_checker_has_a_label_of_its_own_in_each_cell_and_shows_mirroring() {
    let bench = Bench::plane();
    let picture = bench.render("checker", "256x256", &[]);
    let ink = |cell: u32| {
        let pixels = imageops::crop_imm(&picture, cell % 8 * 32, cell / 8 * 32, 32, 32).to_image();
        pixels.pixels().map(|pixel| pixel.0.iter().all(|&part| part < 70)).collect::<Vec<_>>()
    };
    let labels: std::collections::HashSet<_> = (0..64).map(ink).filter(|ink| ink.contains(&true)).collect();
    assert_eq!(labels.len(), 64);

    let differs = |other: &RgbImage| crate::window_harness::changed_share(&picture, other);
    assert!(differs(&bench.render("checker", "256x256", &["objects.0.texture.enabled=false"])) < 0.001);
    let mirrored = bench.render("checker", "256x256", &["objects.0.texture.flip=[true, false]"]);
    assert!(differs(&mirrored) > 0.5 && differs(&imageops::flip_horizontal(&mirrored)) < 0.001);
}
