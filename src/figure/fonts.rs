//! The system's fonts, for scripts that the built-in ones lack.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use egui::epaint::text::{FallbackRequest, FontData, FontInsert, FontProvider};
use skrifa::MetadataProvider;

use crate::base::lock;

static INSTALLED: LazyLock<fontdb::Database> = LazyLock::new(|| {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    database
});

/// The installed fonts that have been read.
static LOADED: LazyLock<Mutex<HashMap<fontdb::ID, FontData>>> = LazyLock::new(Mutex::default);

/// For `egui::Context::add_font_provider`. It reads nothing until some text needs a letter that is not built in.
pub fn system_fonts() -> Arc<dyn FontProvider> {
    Arc::new(|request: &FallbackRequest<'_>| {
        let (name, data) = system_font_for(request.cluster.chars().next()?)?;
        Some(FontInsert::new(name, data, Vec::new()))
    })
}

/// The plainest installed font that has `letter`, with its name.
pub fn system_font_for(letter: char) -> Option<(&'static str, FontData)> {
    let mut faces: Vec<_> = INSTALLED.faces().collect();
    faces.sort_by_key(|face| {
        let is_sans = face.post_script_name.contains("Sans");
        let oddness = (face.style != fontdb::Style::Normal, face.weight.0.abs_diff(400), face.monospaced, !is_sans);
        (oddness, &face.post_script_name)
    });
    let has_letter = |bytes: &[u8], index| {
        skrifa::FontRef::from_index(bytes, index).is_ok_and(|font| font.charmap().map(letter).is_some())
    };
    let face = faces.into_iter().find(|face| INSTALLED.with_face_data(face.id, has_letter) == Some(true))?;
    let mut loaded = lock(&LOADED);
    let read =
        || INSTALLED.with_face_data(face.id, |bytes, index| FontData::from_blob(Arc::new(bytes.to_vec()), index));
    let data = loaded.get(&face.id).cloned().or_else(read)?;
    loaded.insert(face.id, data.clone());
    Some((&face.post_script_name, data))
}
