//! Drawing on a forward-compatible context, which is the only kind that macOS has.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use image::RgbImage;
use regex_lite::Regex;

use crate::window_harness::changed_share;

/// Between them they use each vertex shader and each kind of pass.
const SCENES: &[&[&str]] = &[
    &["example:welcome", "--set", "lighting.shading=vertex", "--set", "display.grid=true"],
    &["example:stress", "--set", "objects.0.edges=element"],
    &["example:stress", "--set", "objects.0.material.diffuse=[1, 1, 1, 0.5]", "--set", "objects.0.edges=none"],
    &["example:flow"],
    &["example:octahedron", "--set", "objects.0.style=wireframe", "--set", "tiles.force=true"],
];

/// With a folder for Mesa to save the `shaders` in, the context is forward-compatible and must report no error.
fn render(arguments: &[&str], shaders: Option<&Path>) -> RgbImage {
    let folder = tempfile::tempdir().unwrap();
    let (out, mut drape) = (folder.path().join("out.png"), Command::new(env!("CARGO_BIN_EXE_drape")));
    drape.arg("render").args(arguments).args(["--bare", "--size", "320x240", "-o"]).arg(&out);
    drape.env_remove("MESA_GL_VERSION_OVERRIDE").env_remove("MESA_LOG_FILE").env("LIBGL_ALWAYS_SOFTWARE", "1");
    if let Some(shaders) = shaders {
        drape.env("MESA_GL_VERSION_OVERRIDE", "3.3FC").env("MESA_DEBUG", "1").env("MESA_SHADER_CAPTURE_PATH", shaders);
    }
    let output = drape.output().unwrap();
    let messages = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !messages.contains("User error"), "{arguments:?}: {messages}");
    image::open(out).unwrap().into_rgb8()
}

/// What the reference compiler prints, once it has accepted its files.
fn glslang(option: &str, files: &[impl AsRef<std::ffi::OsStr>]) -> String {
    let output = Command::new("glslangValidator").arg(option).args(files).output().expect("glslang is installed");
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{text}");
    text
}

/// Checks one of Mesa's captured programs, which lists its stages in order.
fn check_program(capture: &Path) {
    let (text, mut files) = (std::fs::read_to_string(capture).unwrap(), Vec::new());
    let heading = Regex::new(r"\[(vert|geom|frag)\w+ shader\]").unwrap();
    for (stage, source) in heading.captures_iter(&text).zip(heading.split(&text).skip(1)) {
        files.push(capture.with_extension(&stage[1]));
        std::fs::write(files.last().unwrap(), source.trim_start()).unwrap();
    }
    glslang("-l", &files);
    let output = Regex::new(r"\bout \w+ (\w+)").unwrap();
    for file in files.iter().filter(|file| file.extension().unwrap() != "frag") {
        // Without the branches that this variant leaves out.
        let source = glslang("-E", &[file]);
        for varying in output.captures_iter(&source).map(|found| found[1].to_owned()) {
            let is_written = Regex::new(&format!(r"\b{varying}(\[.*\])? *=[^=]")).unwrap().is_match(&source);
            assert!(is_written, "Apple's linker refuses {varying}, which is never written, in\n{source}");
        }
        let has_place = source.contains("u_clip_from");
        assert!(!has_place || source.contains("invariant gl_Position"), "passes may differ in depth with\n{source}");
    }
}

#[test]
fn pictures_are_the_same_with_no_error_and_the_shaders_suit_a_strict_linker() {
    let mut programs = BTreeSet::new();
    for arguments in SCENES {
        let shaders = tempfile::tempdir().unwrap();
        let (usual, strict) = (render(arguments, None), render(arguments, Some(shaders.path())));
        assert!(changed_share(&usual, &strict) < 0.01, "{arguments:?}");
        let captures: Vec<_> = shaders.path().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
        captures.iter().filter(|it| programs.insert(std::fs::read(it).unwrap())).for_each(|it| check_program(it));
    }
    assert!(programs.len() >= SCENES.len());
}

#[test]
fn wide_lines_are_as_wide_as_where_the_driver_draws_them() {
    let wires = ["example:octahedron", "--set", "objects.0.style=wireframe", "--set", "background=#000000"];
    let shaders = tempfile::tempdir().unwrap();
    for scale in ["2", "5"] {
        let arguments = [&wires[..], &["--scale", scale]].concat();
        let ink = |picture: RgbImage| picture.iter().map(|&level| f64::from(level)).sum::<f64>();
        let ratio = ink(render(&arguments, Some(shaders.path()))) / ink(render(&arguments, None));
        assert!((0.85..1.15).contains(&ratio), "{ratio} at a scale of {scale}");
    }
}
