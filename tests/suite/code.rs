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
    for output in ["scene.c", "drape.png"] {
        export(folder, input, output, &settings);
    }
    let flags = ["-std=c99", "-Wall", "-Wextra", "-Werror", "scene.c", "-o", "scene", "-lGL", "-lEGL"];
    succeed(Command::new("cc").args(flags).current_dir(folder));
    succeed(Command::new(folder.join("scene")).arg(folder.join("out.ppm")).env_remove("DISPLAY"));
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
    let dense = "objects=[{ shape = { kind = 'plane', resolution = [400, 400] } }]";
    let refusal = drape(folder.path(), &["render", "example:fish", "-o", "large.c", "--set", dense]);
    assert!(
        String::from_utf8_lossy(&refusal.stderr).contains("320000 triangles, and a C program holds at most 250000")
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
