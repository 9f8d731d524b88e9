//! The font that a scene chooses for its figure.

use std::collections::{BTreeSet, HashMap};
use std::sync::{LazyLock, Mutex};

use egui::epaint::FontFamily;
use egui::epaint::text::FontData;
use fontdb::{FaceInfo, Style};
use skrifa::MetadataProvider;
use skrifa::instance::{LocationRef, Size};

use super::fonts::{INSTALLED, data_of};
use crate::base::{Result, lock, suggestion};

/// Fonts whose letters have the same widths, so that one can stand in for another. The first name is CSS's for the kind.
const ALIKE: [&[&str]; 3] = [
    &["sans-serif", "Arial", "Helvetica", "Liberation Sans", "Arimo", "Nimbus Sans"],
    &["serif", "Times New Roman", "Times", "Liberation Serif", "Tinos", "Nimbus Roman"],
    &["monospace", "Courier New", "Courier", "Liberation Mono", "Cousine", "Nimbus Mono PS"],
];

/// One installed face.
#[derive(Clone)]
pub struct Typeface {
    pub family: String,
    /// It tells the face from all others.
    pub post_script_name: String,
    pub weight: u16,
    pub is_italic: bool,
    pub data: FontData,
    /// From the middle of a row of text to its baseline, for each point of its size.
    pub baseline: f32,
}

/// Names are compared without their spaces, hyphens and letter case.
fn plain(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn family_of(face: &FaceInfo) -> &str {
    face.families.first().map_or(&face.post_script_name, |(name, _)| name)
}

/// The face that has this name of its own, or the plainest of the family, perhaps followed by "Bold" or "Italic".
fn installed(name: &str) -> Option<&'static FaceInfo> {
    let name = plain(name);
    let styles = [("", 400, false), ("bold", 700, false), ("italic", 400, true), ("bolditalic", 700, true)];
    let in_family = styles.into_iter().find_map(|(suffix, weight, is_italic)| {
        let family = name.strip_suffix(suffix)?;
        let faces = INSTALLED.faces().filter(|face| face.families.iter().any(|(own, _)| plain(own) == family));
        faces.min_by_key(|face| {
            let is_other_style = (face.style != Style::Normal) != is_italic;
            (
                is_other_style,
                face.stretch.to_number().abs_diff(5),
                face.weight.0.abs_diff(weight),
                &face.post_script_name,
            )
        })
    });
    in_family.or_else(|| INSTALLED.faces().find(|face| plain(&face.post_script_name) == name))
}

fn alike(name: &str) -> Option<&'static [&'static str]> {
    ALIKE.into_iter().find(|names| names.iter().any(|other| plain(other) == plain(name)))
}

impl Typeface {
    /// The installed font that `name` means.
    pub fn find(name: &str) -> Result<Self> {
        static FOUND: LazyLock<Mutex<HashMap<String, Result<Typeface>>>> = LazyLock::new(Mutex::default);
        lock(&FOUND).entry(name.to_owned()).or_insert_with(|| Self::read(name)).clone()
    }

    fn read(name: &str) -> Result<Self> {
        let stand_in = alike(name).and_then(|names| Some((names[0], names[1..].iter().find_map(|it| installed(it))?)));
        let face = match (installed(name), stand_in) {
            (Some(face), _) => face,
            (None, Some((kind, face))) if plain(kind) == plain(name) => face,
            (None, stand_in) => {
                let hint = stand_in.map(|(_, face)| format!("; \"{}\" has the same widths", family_of(face)));
                let hint = hint.unwrap_or_else(|| suggestion(name, installed_families()));
                return Err(format!("the font \"{name}\" is not installed{hint}").into());
            }
        };
        let damaged = || format!("the font \"{name}\" cannot be read");
        let data = data_of(face).ok_or_else(damaged)?;
        let font = skrifa::FontRef::from_index(data.bytes(), data.index).map_err(|_| damaged())?;
        font.outline_glyphs().format().ok_or_else(|| format!("the font \"{name}\" has no outlines"))?;
        let metrics = font.metrics(Size::new(1.0), LocationRef::default());
        Ok(Self {
            family: family_of(face).to_owned(),
            post_script_name: face.post_script_name.clone(),
            weight: face.weight.0,
            is_italic: face.style != Style::Normal,
            baseline: (metrics.ascent + metrics.descent - metrics.leading) / 2.0,
            data,
        })
    }

    /// Its family, and then those that a viewer which lacks it had best use.
    pub fn with_stand_ins(&self) -> Vec<&str> {
        let is_serif = self.family.contains("Serif") && !self.family.contains("Sans");
        let others = alike(&self.family).unwrap_or(ALIKE[usize::from(is_serif)]);
        let others = others[1..].iter().chain(&others[..1]).copied().filter(|other| *other != self.family);
        [self.family.as_str()].into_iter().chain(others).collect()
    }
}

/// The family to lay text out in. It is the built-in one if the font is missing.
pub(super) fn family(font: Option<&str>) -> FontFamily {
    font.filter(|name| Typeface::find(name).is_ok())
        .map_or(FontFamily::Proportional, |name| FontFamily::Name(name.into()))
}

/// The names of the installed fonts' families, in order.
pub fn installed_families() -> impl Iterator<Item = &'static str> + Clone {
    static NAMES: LazyLock<BTreeSet<&str>> =
        LazyLock::new(|| INSTALLED.faces().map(family_of).filter(|name| !name.starts_with('.')).collect());
    NAMES.iter().copied()
}
