//! The fuzz targets, of which `./run` starts one. A parser may refuse any input, but must not panic, hang or give a
//! broken model.

#![no_main]

#[path = "../tests/suite/meshes/sound.rs"]
mod sound;
#[path = "../tests/suite/solvers/sound.rs"]
mod sound_result;

use std::path::{Component, Path};
use std::sync::LazyLock;

use drape::base::Progress;
use drape::formats::images::ImageFile;
use drape::formats::{self, ReadContext, Source};

/// Begins a line that names the next file of an input that holds several.
const NEXT_FILE: &[u8] = b"\n@@@ ";
/// Larger images are sound inputs that would only slow the search.
const MAX_TEXELS: u64 = 1 << 18;

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("DRAPE_FUZZ_TARGET").unwrap_or_default());

libfuzzer_sys::fuzz_target!(
    // libFuzzer's own hook aborts even on a library's panic that Drape catches. One that escapes still aborts.
    init: std::panic::set_hook(Box::new(|panic| eprintln!("{panic}"))),
    |bytes: &[u8]| match TARGET.as_str() {
        "image" => check_image(bytes),
        "scene" => drop(drape::scene::Scene::parse(&String::from_utf8_lossy(bytes))),
        "mtl" => check_materials(bytes),
        extension @ ("frd" | "foam" | "e" | "xdmf" | "vtkhdf" | "case" | "vtk" | "vtu" | "msh") => check_result(extension, bytes),
        extension => check_model(&source(extension, bytes)),
    }
);

/// `bytes` as a file with this extension, and with no other file beside it.
fn source(extension: &str, bytes: &[u8]) -> Source {
    let is_known = formats::model_formats().any(|format| format.extensions.contains(&extension));
    assert!(is_known || extension == "tga", "there is no target {extension:?}");
    Source::from_bytes(Path::new("no such folder/input").with_extension(extension), bytes.to_vec())
}

fn check_model(source: &Source) {
    if let Ok(model) = formats::parse_model(source, &ReadContext::default()) {
        sound::assert_sound(&model);
    }
}

/// The input is a result's own file, followed by those beside it.
fn check_result(extension: &str, bytes: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("input").with_extension(extension);
    let mut ends = memchr::memmem::find_iter(bytes, NEXT_FILE).chain([bytes.len()]);
    let mut start = ends.next().unwrap();
    std::fs::write(&path, &bytes[..start]).unwrap();
    for end in ends {
        let file = &bytes[std::mem::replace(&mut start, end) + NEXT_FILE.len()..end];
        let Some(name_len) = memchr::memchr(b'\n', file) else { continue };
        let name = Path::new(str::from_utf8(&file[..name_len]).unwrap_or_default());
        if name.components().all(|part| matches!(part, Component::Normal(_))) {
            let side = folder.path().join(name);
            // A name that cannot be a file's only leaves that file out.
            std::fs::create_dir_all(side.parent().unwrap())
                .and_then(|()| std::fs::write(side, &file[name_len + 1..]))
                .ok();
        }
    }
    if let Ok(model) = formats::read_model(&path, &ReadContext::default()) {
        sound_result::assert_sound_result(&model);
    }
}

fn check_materials(bytes: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("m.mtl"), bytes).unwrap();
    let model = b"mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    check_model(&Source::from_bytes(folder.path().join("m.obj"), model.to_vec()));
}

fn check_image(bytes: &[u8]) {
    // The content tells every format but TGA.
    if let Ok(file) = ImageFile::open(&source("tga", bytes))
        && file.size().map(u64::from).iter().product::<u64>() <= MAX_TEXELS
        && let Ok(image) = file.decode(&Progress::default())
    {
        assert_eq!([image.width, image.height], file.size());
        assert_eq!(image.pixels.len(), image.width as usize * image.height as usize * image.channels.count());
    }
}
