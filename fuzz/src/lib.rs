//! What the fuzz targets share. A parser may refuse any input, but must not panic, hang or give a broken model.

#[path = "../../tests/suite/meshes/sound.rs"]
mod sound;

use std::path::Path;

use drape::formats::{self, ReadContext, Source};

/// `bytes` as a file with this extension, and with no other file beside it.
pub fn source(extension: &str, bytes: &[u8]) -> Source {
    Source::from_bytes(Path::new("no such folder/input").with_extension(extension), bytes.to_vec())
}

pub fn check_model(source: &Source) {
    if let Ok(model) = formats::parse_model(source, &ReadContext::default()) {
        sound::assert_sound(&model);
    }
}
