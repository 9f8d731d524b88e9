#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drape_fuzz::check_model(&drape_fuzz::source("vtu", bytes)));
