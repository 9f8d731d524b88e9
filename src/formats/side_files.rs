//! Finding the files that a model refers to, which it often names as they were on another machine.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{ReadContext, Source};
use crate::data::Warning;

/// How many trailing parts of a path are tried beside the model.
const MAX_TAIL: usize = 4;

/// Finds one model's side files. It only ever answers with an ordinary local file.
pub struct SideFiles<'a> {
    model: &'a Path,
    search_folders: &'a [PathBuf],
    /// Each folder's entries, by their names in lower case.
    listings: HashMap<PathBuf, HashMap<String, OsString>>,
}

impl<'a> SideFiles<'a> {
    pub fn new(model: &'a Path, context: &'a ReadContext) -> Self {
        Self { model, search_folders: &context.search_folders, listings: HashMap::new() }
    }

    /// The file that the model calls `name`.
    pub fn find(&mut self, name: &str) -> Option<PathBuf> {
        self.find_from(self.model, name)
    }

    /// The file that the side file `referrer` calls `name`.
    ///
    /// The path is tried as written, then ever shorter ends of it, in any letter case: beside the referrer, beside the
    /// model, in the search folders, and in a folder called `textures` in each of those.
    pub fn find_from(&mut self, referrer: &Path, name: &str) -> Option<PathBuf> {
        let name = name.trim().trim_matches('"').replace('\\', "/");
        // Even asking whether a network path exists would connect to its host.
        let is_remote = name.starts_with("//") || name.starts_with("/??/") || name.contains("://");
        if !is_remote && Path::new(&name).is_absolute() && Source::exists(Path::new(&name)) {
            return Some(name.into());
        }
        // Joining a part with a drive letter would replace the folder.
        let is_drive = |part: &str| cfg!(windows) && part.contains(':');
        let parts: Vec<_> = name.split('/').filter(|part| !matches!(*part, "" | ".") && !is_drive(part)).collect();
        let beside = [referrer, self.model].into_iter().filter_map(Path::parent);
        let mut folders: Vec<_> = beside.chain(self.search_folders.iter().map(PathBuf::as_path)).collect();
        folders.dedup();
        let in_textures = ["textures", parts.last()?];
        let tails = (0..parts.len()).filter(|&start| start == 0 || start + MAX_TAIL >= parts.len());
        let mut tails = tails.map(|start| &parts[start..]).chain([&in_textures[..]]);
        tails.find_map(|tail| folders.iter().find_map(|folder| self.follow(folder, tail)))
    }

    /// The file right beside the model that is called `name` in any letter case.
    pub fn beside(&mut self, name: &std::ffi::OsStr) -> Option<PathBuf> {
        let exact = self.model.with_file_name(name);
        if Source::exists(&exact) { Some(exact) } else { self.follow(self.model.parent()?, &[name.to_str()?]) }
    }

    fn follow(&mut self, folder: &Path, parts: &[&str]) -> Option<PathBuf> {
        let mut path = folder.to_owned();
        path.extend(parts);
        if Source::exists(&path) {
            return Some(path);
        }
        let path = parts.iter().try_fold(folder.to_owned(), |folder, part| self.entry(&folder, part))?;
        Source::exists(&path).then_some(path)
    }

    /// The entry of `folder` that is called `name` in any letter case.
    fn entry(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        let path = folder.join(name);
        if path.exists() {
            return Some(path);
        }
        let listing =
            self.listings.entry(Path::new(".").join(folder).canonicalize().ok()?).or_insert_with_key(|folder| {
                let names = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
                names.map(|name| (name.to_string_lossy().to_lowercase(), name)).collect()
            });
        Some(folder.join(listing.get(&name.to_lowercase())?))
    }
}

/// The notice for a side file that was not found. `what` is its role, such as "texture".
pub fn missing(what: &str, name: &str) -> Warning {
    let name = name.trim().trim_matches('"');
    Warning {
        message: format!("the {what} \"{name}\" was not found"),
        missing_file: Some(name.replace('\\', "/").into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_from_other_machines_are_found_and_only_files_are() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        for name in ["Maps/Old Wood.PNG", "skin.jpg", "Textures/bark.png", "elsewhere/far.png"] {
            std::fs::create_dir_all(at(name).parent().unwrap()).unwrap();
            std::fs::write(at(name), name).unwrap();
        }
        let mut context = ReadContext::default();
        context.search_folders.push(at("elsewhere"));
        let model = at("model.obj");
        let mut files = SideFiles::new(&model, &context);
        let mut found = |name| files.find(name).map(|path| std::fs::read_to_string(path).unwrap());
        for (name, file) in [
            (r".\maps\old wood.png", "Maps/Old Wood.PNG"),
            (r#""C:\Users\ann\Maps\Old Wood.PNG""#, "Maps/Old Wood.PNG"),
            ("/home/ann/a/b/c/d/SKIN.jpg", "skin.jpg"),
            ("Maps/../skin.jpg", "skin.jpg"),
            ("bark.png", "Textures/bark.png"),
            ("far.png", "elsewhere/far.png"),
        ] {
            assert_eq!(found(name).as_deref(), Some(file), "{name}");
        }
        for name in ["", "Maps", "absent.png", "/dev/null"] {
            assert_eq!(found(name), None, "{name}");
        }
    }
}
