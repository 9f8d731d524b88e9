//! Running the `drape` binary on inputs that it must accept.

use std::process::Command;

use image::RgbImage;

/// Standard output of a run that succeeds.
fn run(arguments: &[&str]) -> Vec<u8> {
    let cache = tempfile::tempdir().unwrap();
    let output =
        Command::new(env!("CARGO_BIN_EXE_drape")).args(arguments).env("XDG_CACHE_HOME", cache.path()).output().unwrap();
    assert!(output.status.success(), "drape {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// What a subcommand prints with `--json`.
pub fn json(arguments: &[&str]) -> serde_json::Value {
    serde_json::from_slice(&run(&[arguments, &["--json"]].concat())).unwrap()
}

pub fn render(input: &str, [width, height]: [u32; 2], options: &[&str]) -> RgbImage {
    let folder = tempfile::tempdir().unwrap();
    let (out, size) = (folder.path().join("out.png"), format!("{width}x{height}"));
    run(&[&["render", input, "-o", out.to_str().unwrap(), "--size", &size], options].concat());
    image::open(out).unwrap().into_rgb8()
}

/// [`render`] on the text of a scene file.
pub fn render_scene(text: &str, size: [u32; 2], options: &[&str]) -> RgbImage {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    std::fs::write(&path, text).unwrap();
    render(path.to_str().unwrap(), size, options)
}
