//! The scene file.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::de::{DeTable, DeValue};
use toml::{Spanned, Table, Value};

use super::{Invalid, SavedView, Scene, ranges, walk_mut};
use crate::assets;
use crate::base::{Error, Result, write_atomically};
use crate::formats::Source;

/// The format that this release writes.
pub const VERSION: i64 = 1;
/// The folder that stands in the path of a model that a program built.
pub const IN_MEMORY: &str = "memory:";
pub const EXTENSION: &str = "toml";

impl Scene {
    /// Reads a scene file. Its paths come back absolute.
    pub fn load(path: &Path) -> Result<Self> {
        let source = Source::open(path)?;
        let read = || {
            if source.len() > ranges::MAX_SCENE_BYTES {
                return Err(Error::new(format!("a scene file can be at most {} MB", ranges::MAX_SCENE_BYTES >> 20)));
            }
            Self::parse(&encoding_rs::UTF_8.decode(&source.read_all()?).0)
        };
        let mut scene = read().map_err(|fault| fault.in_file(path))?;
        let (folder, named_folder) = (real_folder_of(path), folder_of(path));
        scene.for_each_path(|path| {
            // Drape 0.1.0 saved through a link with paths from the link's folder.
            let is_beside_link =
                folder != named_folder && !folder.join(&*path).exists() && named_folder.join(&*path).exists();
            *path = resolve(if is_beside_link { &named_folder } else { &folder }, path);
        });
        Ok(scene)
    }

    /// Reads a scene's text, leaving its paths as they are.
    pub fn parse(text: &str) -> Result<Self> {
        // serde takes a large frame for each level of groups, and the caller's stack may be small.
        std::thread::scope(|scope| {
            let parsing =
                std::thread::Builder::new().stack_size(16 << 20).spawn_scoped(scope, || Self::parse_here(text))?;
            parsing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn parse_here(text: &str) -> Result<Self> {
        let at = |offset: usize, cause: String| Error::in_text(text.as_bytes(), offset, cause);
        let toml_fault =
            |error: toml::de::Error| at(error.span().map_or(0, |span| span.start), with_suggestion(error.message()));
        let spans = DeTable::parse(text).map_err(toml_fault)?;
        let located = |invalid: Invalid| at(offset_of(spans.get_ref(), &invalid.key), invalid.to_string());
        let table = Table::deserialize(toml::Deserializer::from(spans.clone())).map_err(toml_fault)?;
        // The version comes first, since a newer file's keys would otherwise be reported as mistakes.
        check_version(&table).and_then(|()| check_finite(&table)).map_err(located)?;
        let mut scene = Self::deserialize(toml::Deserializer::from(spans.clone())).map_err(toml_fault)?;
        super::migration::apply(&mut scene, &table);
        scene.check().map_err(located)?;
        Ok(scene)
    }

    /// The scene's text as a file at `path`, with paths relative to it.
    pub fn to_text(&self, path: &Path) -> Result<String> {
        let (mut scene, folder, mut unspellable) = (self.clone(), real_folder_of(path), None);
        scene.for_each_path(|path| {
            *path = relative(&folder, path);
            unspellable = unspellable.take().or_else(|| path.to_str().is_none().then(|| path.clone()));
        });
        match unspellable {
            Some(path) => Err(Error::new("a scene can only name files in UTF-8, so rename this one").in_file(&path)),
            None => toml::to_string(&scene).map_err(Error::new),
        }
    }

    /// Writes the scene whole or not at all.
    pub fn save(&self, path: &Path) -> std::io::Result<()> {
        self.check().map_err(std::io::Error::other)?;
        let text = self.to_text(path)?;
        write_atomically(path, |file| file.write_all(text.as_bytes()))
    }

    /// Visits every path that the document holds.
    pub fn for_each_path(&mut self, mut visit: impl FnMut(&mut PathBuf)) {
        self.for_each_grid_path(&mut visit);
        self.lightings_mut().flat_map(|lighting| &mut lighting.environment.file).for_each(&mut visit);
        let pinned = self.compare.pinned.iter_mut().map(|pinned| &mut pinned.objects);
        for objects in pinned.chain(self.views.iter_mut().flat_map(SavedView::object_lists)).chain([&mut self.objects])
        {
            walk_mut(objects, &mut |object| {
                object.map_files_mut().for_each(&mut visit);
                let textures = object
                    .parts
                    .iter_mut()
                    .map(|part| &mut part.texture)
                    .chain([&mut object.texture])
                    .chain(&mut object.layers);
                let paths =
                    textures.flat_map(|texture| &mut texture.file).chain(&mut object.file).chain(&mut object.search);
                paths
                    .chain(&mut object.adjoining)
                    .chain(object.columns.iter_mut().map(|column| &mut column.file))
                    .for_each(&mut visit);
            });
        }
    }
}

/// `path` as the document holds it: absolute, or in the embedded folder.
pub fn resolve(folder: &Path, path: &Path) -> PathBuf {
    if assets::name_of(path).is_some() || path.starts_with(IN_MEMORY) {
        return path.to_owned();
    }
    let joined = folder.join(path);
    match joined.file_name() {
        Some(name) => folder_of(&joined).join(name),
        None => joined.canonicalize().unwrap_or(joined),
    }
}

/// The folder that holds `path`, with links followed so that `..` from it means what it seems to.
fn folder_of(path: &Path) -> PathBuf {
    if assets::name_of(path).is_some() {
        return PathBuf::from(assets::FOLDER);
    }
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().unwrap_or(&path);
    folder.canonicalize().unwrap_or_else(|_| folder.to_owned())
}

/// The folder of the file that `path` is a link to, or else its own.
fn real_folder_of(path: &Path) -> PathBuf {
    folder_of(&path.canonicalize().unwrap_or_else(|_| path.to_owned()))
}

fn relative(folder: &Path, path: &Path) -> PathBuf {
    match pathdiff::diff_paths(path, folder).filter(|_| path.is_absolute()) {
        Some(relative) if relative.as_os_str().is_empty() => ".".into(),
        // Forward slashes open on every platform.
        Some(relative) if cfg!(windows) => relative.to_string_lossy().replace('\\', "/").into(),
        Some(relative) => relative,
        None => path.to_owned(),
    }
}

pub(super) fn check_version(table: &Table) -> Result<(), Invalid> {
    let cause = match table.get("version").map(Value::as_integer) {
        Some(Some(VERSION)) => return Ok(()),
        Some(Some(newer)) if newer > VERSION => {
            format!("this scene is version {newer}, from a newer Drape; this one reads up to version {VERSION}")
        }
        _ => format!("a Drape scene begins with `version = {VERSION}`"),
    };
    Err(Invalid { key: "version".into(), cause })
}

pub(super) fn check_finite(table: &Table) -> Result<(), Invalid> {
    fn first_bad(key: &str, value: &Value) -> Option<String> {
        let below = match value {
            // Settings reach the GPU as f32.
            Value::Float(number) => return (!(*number as f32).is_finite()).then(|| key.to_owned()),
            Value::Array(items) => {
                items.iter().enumerate().find_map(|(index, item)| first_bad(&index.to_string(), item))
            }
            Value::Table(table) => table.iter().find_map(|(key, value)| first_bad(key, value)),
            _ => None,
        };
        below.map(|below| format!("{key}.{below}"))
    }
    let key = table.iter().find_map(|(key, value)| first_bad(key, value));
    key.map_or(Ok(()), |key| Err(Invalid { key, cause: "must be a finite number below 3e38".into() }))
}

/// Where the dotted `key` is in the text, or else the nearest table that would hold it.
fn offset_of(table: &DeTable<'_>, key: &str) -> usize {
    let mut words = key.split('.');
    let first = words.next().and_then(|word| table.get(word));
    let values = std::iter::successors(first, |value: &&Spanned<DeValue<'_>>| {
        let word = words.next()?;
        word.parse::<usize>().map_or_else(|_| value.get_ref().get(word), |index| value.get_ref().get(index))
    });
    values.last().map_or(0, |value| value.span().start)
}

/// Turns serde's "unknown field `x`, expected one of `a`, `b`" into a suggestion, where a name is close.
pub(super) fn with_suggestion(message: &str) -> String {
    let message = message.trim().replace("unknown field", "unknown key").replace("unknown variant", "unknown value");
    let Some((mistake, expected)) = message.split_once(", expected").filter(|_| message.starts_with("unknown")) else {
        return message;
    };
    let typed = mistake.split('`').nth(1).unwrap_or_default().to_lowercase();
    let scored = expected.split('`').skip(1).step_by(2).map(|known| (likeness(&typed, known), known));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, known)) if likeness > 0.75 => format!("{mistake}; did you mean `{known}`?"),
        _ => message,
    }
}

/// From 0 to 1. Jaro-Winkler suits a word that was cut short, but misses two swapped letters in a short one.
fn likeness(typed: &str, known: &str) -> f64 {
    if strsim::damerau_levenshtein(typed, known) <= 1 && typed.len() > 2 {
        1.0
    } else {
        strsim::jaro_winkler(typed, known)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(text: &str) -> String {
        Scene::parse(text).unwrap_err().to_string()
    }

    #[test]
    fn mistakes_are_named_with_their_line() {
        assert_eq!(refusal("version = 1\n[camera]\nfvo = 3"), "line 3: unknown key `fvo`; did you mean `fov`?");
        assert_eq!(
            refusal("version = 1\n[[objects]]\ntexture.env = 'Decal'"),
            "line 3: unknown value `Decal`; did you mean `decal`?"
        );
        assert_eq!(
            refusal("version = 1\n[[objects]]\n[[objects]]\ncontour.edges = [1, 1]"),
            "line 4: objects.1.contour.edges: must rise"
        );
        assert!(
            refusal("version = 1\n\ncamera.eye = [0, nan, 1]").starts_with("line 3: camera.eye.1: must be a finite")
        );
        assert!(refusal("version = 2\nholograms = true").contains("newer Drape"));
        let fine_spheres = "[[objects]]\nshape.resolution = [4096, 4096]\n".repeat(3);
        assert!(refusal(&format!("version = 1\n{fine_spheres}")).contains("70 million triangles"));
        assert!(refusal("").contains("version = 1"));
    }

    #[test]
    fn deep_nesting_is_refused_and_the_stated_depth_is_saved() {
        let nested = |depth: usize| {
            (0..depth).fold("version = 1\n".to_owned(), |text, level| {
                format!("{text}[[objects{}]]\n", ".children".repeat(level))
            })
        };
        let deepest = Scene::parse(&(nested(ranges::MAX_OBJECT_DEPTH) + "material.shininess = 3")).unwrap();
        assert_eq!(Scene::parse(&deepest.to_text(Path::new("a.toml")).unwrap()).unwrap(), deepest);
        assert!(refusal(&nested(ranges::MAX_OBJECT_DEPTH + 1)).contains("nest"));
        assert!(Scene::parse(&nested(1000)).is_err());
        assert!(Scene::parse(&format!("version = 1\nobjects = {}", "[{children = ".repeat(100_000))).is_err());
    }

    #[test]
    fn a_scene_moves_with_its_data() {
        let folder = tempfile::tempdir().unwrap();
        let (old, new) = (folder.path().join("old"), folder.path().canonicalize().unwrap().join("new"));
        std::fs::create_dir_all(old.join("data")).unwrap();
        let mut scene = Scene::parse("version = 1\n[[objects]]\ntexture.file = 'example:/map.png'").unwrap();
        scene.objects[0].file = Some(resolve(&old, Path::new("data/a.obj")));
        scene.save(&old.join("scene.toml")).unwrap();
        std::fs::rename(&old, &new).unwrap();
        scene.objects[0].file = Some(new.join("data/a.obj"));
        assert_eq!(Scene::load(&new.join("scene.toml")).unwrap(), scene);
    }

    #[test]
    fn a_failed_write_keeps_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.toml");
        std::fs::write(&path, "old").unwrap();
        let full_disk =
            |file: &mut std::fs::File| file.write_all(b"half").and(Err(std::io::ErrorKind::StorageFull.into()));
        assert!(write_atomically(&path, full_disk).is_err());
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
