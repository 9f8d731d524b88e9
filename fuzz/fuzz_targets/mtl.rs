#![no_main]

use drape::formats::Source;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("m.mtl"), bytes).unwrap();
    let model = b"mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    drape_fuzz::check_model(&Source::from_bytes(folder.path().join("m.obj"), model.to_vec()));
});
