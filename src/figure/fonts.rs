//! The system's fonts, for scripts that the built-in ones lack.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use egui::epaint::text::{FallbackRequest, FontData, FontInsert, FontProvider};
use skrifa::MetadataProvider;

static INSTALLED: LazyLock<fontdb::Database> = LazyLock::new(|| {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    database
});

/// For `egui::Context::add_font_provider`. It reads nothing until some text needs a letter that is not built in.
pub fn system_fonts() -> Arc<dyn FontProvider> {
    let loaded = Mutex::new(HashMap::<fontdb::ID, FontData>::new());
    Arc::new(move |request: &FallbackRequest<'_>| {
        let letter = request.cluster.chars().next()?;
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
        let mut loaded = loaded.lock().ok()?;
        let data = match loaded.get(&face.id) {
            Some(data) => data.clone(),
            None => INSTALLED
                .with_face_data(face.id, |bytes, index| FontData::from_blob(Arc::new(bytes.to_vec()), index))?,
        };
        loaded.insert(face.id, data.clone());
        Some(FontInsert::new(&face.post_script_name, data, Vec::new()))
    })
}
