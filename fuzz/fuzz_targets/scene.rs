#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(drape::scene::Scene::parse(&String::from_utf8_lossy(bytes))));
