//! The system's fonts, for a scene that chooses one and for scripts that the built-in ones lack.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use egui::epaint::FontFamily;
use egui::epaint::text::{FallbackRequest, FontData, FontDefinitions, FontInsert, FontProvider};
use skrifa::MetadataProvider;

use super::Typeface;
use crate::base::lock;

pub(super) static INSTALLED: LazyLock<fontdb::Database> = LazyLock::new(|| {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    database
});

/// The installed fonts that have been read.
static LOADED: LazyLock<Mutex<HashMap<fontdb::ID, FontData>>> = LazyLock::new(Mutex::default);

struct SystemFonts;

impl FontProvider for SystemFonts {
    /// A named family is the installed font of that name, and then the built-in ones for the letters that it lacks.
    fn fonts_for_family(&self, family: &FontFamily) -> Vec<FontInsert> {
        let FontFamily::Name(name) = family else { return Vec::new() };
        let chosen = Typeface::find(name).ok().map(|it| FontInsert::new(&it.post_script_name, it.data, Vec::new()));
        chosen.into_iter().chain(FontDefinitions::default().fonts_for_family(&FontFamily::Proportional)).collect()
    }

    fn font_for(&self, request: &FallbackRequest<'_>) -> Option<FontInsert> {
        let (name, data) = system_font_for(request.cluster.chars().next()?)?;
        Some(FontInsert::new(name, data, Vec::new()))
    }
}

/// For `egui::Context::add_font_provider`. It reads nothing until some text needs a font that is not built in.
pub fn system_fonts() -> Arc<dyn FontProvider> {
    Arc::new(SystemFonts)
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
    Some((&face.post_script_name, data_of(face)?))
}

pub(super) fn data_of(face: &fontdb::FaceInfo) -> Option<FontData> {
    let mut loaded = lock(&LOADED);
    let read =
        || INSTALLED.with_face_data(face.id, |bytes, index| FontData::from_blob(Arc::new(bytes.to_vec()), index));
    let data = loaded.get(&face.id).cloned().or_else(read)?;
    loaded.insert(face.id, data.clone());
    Some(data)
}
