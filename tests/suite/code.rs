//! The exported C program, compiled and run, and the Code pane.

use std::path::Path;
use std::process::Command;

use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use image::RgbImage;

use crate::command_line::drape;
use crate::probe_scenes;
use crate::window_harness::Window;

fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
}

/// Returns what Drape warned of.
fn export(folder: &Path, input: &str, output: &str, settings: &[&str]) -> String {
    let mut arguments = vec!["render", input, "-o", output, "--bare", "--size", "200x150"];
    arguments.extend(settings.iter().flat_map(|setting| ["--set", setting]));
    let outcome = drape(folder, &arguments);
    let warnings = String::from_utf8(outcome.stderr).unwrap();
    assert!(outcome.status.success(), "{warnings}");
    warnings
}

/// The share of pixels at which the program's picture is more than 8/255 from Drape's.
fn share_off(folder: &Path, input: &str, settings: &[&str]) -> f64 {
    let settings = [&["lighting.shading=vertex", "antialias=false"], settings].concat();
    export(folder, input, "scene.c", &settings);
    let flags = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "scene.c", "-o", "scene", "-lGL", "-lEGL"];
    succeed(Command::new("cc").args(flags).current_dir(folder));
    share_off_after(folder, input, &settings, 0.0)
}

/// The same for the program that was built last, once `seconds` have passed.
fn share_off_after(folder: &Path, input: &str, settings: &[&str], seconds: f64) -> f64 {
    export(folder, input, "drape.png", &[settings, &[&format!("animation.time={seconds}")]].concat());
    let (program, picture) = (folder.join("scene"), folder.join("out.ppm"));
    succeed(Command::new(program).arg(picture).arg(seconds.to_string()).env_remove("DISPLAY"));
    let ppm = std::fs::read(folder.join("out.ppm")).unwrap();
    let theirs = RgbImage::from_raw(200, 150, ppm.strip_prefix(b"P6\n200 150\n255\n").unwrap().to_vec()).unwrap();
    let ours = image::open(folder.join("drape.png")).unwrap().into_rgb8();
    assert!(ours.pixels().filter(|pixel| *pixel != ours.get_pixel(0, 0)).count() > 300, "{input} shows nothing");
    let is_off = |(a, b): &(&image::Rgb<u8>, &image::Rgb<u8>)| (0..3).any(|k| a[k].abs_diff(b[k]) > 8);
    ours.pixels().zip(theirs.pixels()).filter(is_off).count() as f64 / (200.0 * 150.0)
}

#[test]
fn the_program_draws_the_examples_as_drape_does() {
    let folder = tempfile::tempdir().unwrap();
    for (input, settings) in [
        ("example:octahedron", &[][..]),
        ("example:octahedron", &["objects.0.style=wireframe_over_solid", "lighting.shading=flat"]),
        ("example:octahedron", &["antialias=true"]),
        ("example:octahedron", &["objects.0.style=wireframe"]),
        ("example:fish", &[]),
        ("example:contours", &["objects.0.contour.isolines=false", "objects.0.edges=feature"]),
    ] {
        let share = share_off(folder.path(), input, settings);
        assert!(share < 0.005, "{input} {settings:?}: {share}");
    }
}

#[test]
fn the_program_is_short_moves_as_the_scene_does_and_is_also_cpp() {
    let (folder, settings) = (tempfile::tempdir().unwrap(), ["lighting.shading=vertex", "antialias=false"]);
    for input in ["example:fish", "example:planets"] {
        export(folder.path(), input, "scene.c", &settings);
        let source = std::fs::read_to_string(folder.path().join("scene.c")).unwrap();
        assert!(source.lines().count() < 400 && source.contains("glRotated") && !source.contains("MultMatrix"));
        let flags =
            ["-x", "c++", "-pedantic", "-Wall", "-Wextra", "-Werror", "scene.c", "-o", "scene", "-lGL", "-lEGL"];
        succeed(Command::new("c++").args(flags).current_dir(folder.path()));
        let share = share_off_after(folder.path(), input, &settings, 7.1);
        assert!(share < 0.005, "{input}: {share}");
    }
}

#[test]
fn the_program_has_the_whole_pipeline() {
    let (folder, mut failures) = (tempfile::tempdir().unwrap(), Vec::new());
    let scene = "version = 1
        background = [0.2, 0.3, 0.2]
        camera = { eye = [1, 1.5, 3], up = [0.3, 1, 0] }
        lights = [{ position = [0.4, 0.6, 1, 0] }, { position = [-2, 0, 2, 1], space = 'world', diffuse = [0, 0, 1] }]
        [[objects]]
        shape = { kind = 'sphere', resolution = [16, 8] }
        cull = 'back'
        material = { diffuse = [0.3, 0.3, 0.3], specular = [0.2, 0.2, 0.2], shininess = 12 }
        texture.file = 'example:/bricks.jpg'
        layers = [{ file = 'example:/flower.png', env = 'decal' }, { file = 'example:/light-map.png' }]
        [[objects]]
        file = 'example:/colored-triangle.ply'
        translate = [0, 0, -1.5]
        scale = [3, 3, 3]";
    std::fs::write(folder.path().join("all.toml"), scene).unwrap();
    let combine = "{ rgb = 'interpolate', rgb_sources = ['1-texture', 'primary', 'texture.alpha'], rgb_scale = 2, alpha = 'add' }";
    for settings in [
        &["lighting.local_viewer=true", "lighting.separate_specular=true", "fog={ start = 2, end = 6 }"][..],
        &["lighting.shading=last_vertex", "lights.1.enabled=false", "objects.1.material.color_material=emission"],
        &[
            "objects.0.layers.0.env=combine",
            &format!("objects.0.layers.0.combine={combine}"),
            "fog.mode=exp2",
            "fog.density=0.2",
        ],
        &[
            "objects.0.layers.0.projection=sphere_map",
            "objects.0.texture.projection=eye_linear",
            "objects.0.layers.1.projection=object_linear",
        ],
        &[
            "objects.0.layers.0.format=luminance_alpha",
            "objects.0.texture.format=intensity",
            "objects.0.alpha_test=0.8",
        ],
        &["objects.0.blend=additive", "objects.0.texture.enabled=false", "objects.0.layers.0.lod_bias=2"],
        &["objects.0.blend=multiply", "objects.1.material.diffuse=[0.5, 1, 1]", "objects.0.contour.field=y"],
        &["objects.0.shape={ kind = 'box' }", "objects.0.texture.interpolation=affine"],
    ] {
        let share = share_off(folder.path(), "all.toml", settings);
        failures.extend((share >= 0.005).then(|| format!("{settings:?}: {share}")));
    }
    assert_eq!(failures, [""; 0]);
}

#[test]
fn lines_and_points_are_drawn_at_their_size() {
    let folder = tempfile::tempdir().unwrap();
    let camera = "camera={ eye = [0, 0, 5], projection = 'orthographic', height = 3 }";
    // A unit is 50 pixels, so the line is 100 long and 6 wide, and each of the two points is 10 a side.
    for (text, wanted) in [("v -1 0 0\nv 1 0 0\nl 1 2\n", 600), ("v -1 0 0\nv 1 1 0\np 1 2\n", 200)] {
        std::fs::write(folder.path().join("thin.obj"), text).unwrap();
        export(
            folder.path(),
            "thin.obj",
            "scene.c",
            &[camera, "antialias=false", "objects.0.lines.width=6", "objects.0.points.size=10"],
        );
        succeed(Command::new("cc").args(["scene.c", "-o", "scene", "-lGL", "-lEGL"]).current_dir(folder.path()));
        succeed(Command::new(folder.path().join("scene")).arg(folder.path().join("out.ppm")));
        let ppm = std::fs::read(folder.path().join("out.ppm")).unwrap();
        let pixels = ppm[ppm.len() - 3 * 200 * 150..].as_chunks::<3>().0;
        assert_eq!(pixels.iter().filter(|&pixel| *pixel != pixels[0]).count(), wanted);
    }
}

#[test]
fn the_program_draws_random_scenes_as_drape_does() {
    for seed in 0..16 {
        let folder = tempfile::tempdir().unwrap();
        probe_scenes::write(seed, folder.path());
        let share = share_off(folder.path(), "scene.toml", &[]);
        assert!(share < 0.005, "seed {seed}: {share}");
    }
}

#[test]
fn vertex_colours_missing_values_and_distant_origins_carry_over_and_names_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    let ply = "ply\nformat ascii 1.0\nelement vertex 3\nproperty double x\nproperty double y\nproperty double z\n\
               property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 1\n\
               property list uchar int vertex_indices\nend_header\n\
               5400000 0 0 255 0 0\n5400001 0 0 0 255 0\n5400000 1 0 0 0 255\n3 0 1 2\n";
    std::fs::write(folder.path().join("far.ply"), ply).unwrap();
    let name = r#"objects.0.name="*/\n#error escaped\n/* @data@ ??/""#;
    assert!(share_off(folder.path(), "far.ply", &[name]) < 0.005);
    let plane = "objects=[{ shape = { kind = 'plane', resolution = [8, 8] }, contour.formula = 'sqrt(x)' }]";
    assert!(share_off(folder.path(), "far.ply", &[plane]) < 0.005);
}

#[test]
fn it_says_what_it_cannot_express_and_refuses_what_is_too_large() {
    let folder = tempfile::tempdir().unwrap();
    let settings = ["lighting.enabled=true", "lighting.shading=pixel", "objects.0.contour.edges=[0, 1, 5]"];
    let warnings = export(folder.path(), "example:contours", "scene.c", &settings);
    let source = std::fs::read_to_string(folder.path().join("scene.c")).unwrap();
    for words in ["lights vertices, not pixels", "uneven bands"] {
        assert!(warnings.contains(words) && source.contains(words), "{warnings}");
    }
    let dense = "objects=[{ shape = { kind = 'plane', resolution = [1100, 1000] } }]";
    let refusal = drape(folder.path(), &["render", "example:fish", "-o", "large.c", "--set", dense]);
    assert!(
        String::from_utf8_lossy(&refusal.stderr)
            .contains("2200000 triangles, lines and points, and a C program draws at most 2000000")
    );
    assert!(refusal.status.code() == Some(1) && !folder.path().join("large.c").exists());
}

#[test]
fn the_pane_marks_the_last_edit_and_exports() {
    let mut window = Window::open(&["example:octahedron"]);
    window.press(Modifiers::SHIFT, Key::E);
    let marked = |window: &Window| -> Vec<String> {
        let labels = window.harness.query_all_by_role(Role::Label).map(|node| node.accesskit_node());
        labels
            .filter(|node| node.description().is_some_and(|text| text.contains("last edit")))
            .filter_map(|node| node.value())
            .collect()
    };
    assert!(window.shows("glEnable(GL_LIGHT0);"));
    assert_eq!(marked(&window), [""; 0]);
    window.context().scene.assign(&["objects.0.texture.env=add".parse().unwrap()], None).unwrap();
    window.settle();
    assert_eq!(marked(&window), ["glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_ADD);"]);

    window.click("Export program…");
    let path = window.path("scene.c");
    window.choose(&path);
    assert!(std::fs::read_to_string(path).unwrap().contains(&marked(&window)[0]));
}
