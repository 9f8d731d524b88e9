//! Saving, stepping through a folder, and locating what is missing.

use std::path::{Path, PathBuf};

use super::dialogs::Question;
use super::document::name_of;
use super::opening::{Intent, model_extensions};
use super::status::Next;
use super::{App, FileChoice};
use crate::assets;
use crate::base::Result;
use crate::formats::{self, Source, images};
use crate::scene::{self, ObjectId, Scene};

impl App {
    /// Does `next` once any unsaved changes are saved or given up. `other` is one more way to answer.
    pub(super) fn unless_unsaved(
        &mut self,
        other: Option<(&'static str, Next)>,
        next: impl FnOnce(&mut App) + Clone + 'static,
    ) {
        if !self.session.document.has_unsaved_changes() {
            return next(self);
        }
        let after_saving = next.clone();
        let save: Next = Box::new(|app| app.save_then(after_saving));
        self.dialogs.ask(Question {
            title: format!("Save the changes to {}?", self.session.document.name()),
            text: "They will be lost if you don't.".to_owned(),
            answers: [("Save", save), ("Don't save", Box::new(next))].into_iter().chain(other).collect(),
        });
    }

    /// `next` happens only if the scene is saved.
    pub(super) fn save_then(&mut self, next: impl FnOnce(&mut App) + 'static) {
        match self.session.document.home.clone() {
            Some(path) => self.save_to(path, next),
            None => self.save_as_then(next),
        }
    }

    pub(super) fn save_as_then(&mut self, next: impl FnOnce(&mut App) + 'static) {
        let stem = self.session.document.opened_from().and_then(Path::file_stem).unwrap_or("scene".as_ref());
        let name = format!("{}.{}", stem.display(), scene::EXTENSION);
        let choice = FileChoice::save("Save the scene", &name).filter("Scenes", &[scene::EXTENSION]);
        self.choose(choice, |app, paths| app.save_to(scene::resolve(Path::new("."), &paths[0]), next));
    }

    fn save_to(&mut self, path: PathBuf, next: impl FnOnce(&mut App) + 'static) {
        let (scene, serial) = (self.session.document.scene.clone(), self.session.document.serial);
        let (running, over) = std::sync::mpsc::channel();
        let earlier = self.saving.replace(over);
        let save = move |_: &_| {
            // Saves take turns, so that an older one never lands on a newer.
            _ = earlier.map(|earlier| earlier.recv());
            let outcome = scene.save(&path);
            drop(running);
            match outcome {
                Ok(()) => Ok((scene, path)),
                Err(error) => {
                    Err(format!("could not save {}: {error}. Nothing on disk was changed.", path.display()).into())
                }
            }
        };
        self.start_task(save, move |app, (scene, path)| {
            app.context().notify(format!("Saved {}", path.display()));
            app.remember(&path);
            if app.session.document.serial == serial {
                (app.session.document.saved, app.session.document.home) = (Some(scene), Some(path));
                app.messages.clear_errors();
                app.withdraw_reload_offer();
                next(app);
            }
        });
    }

    /// The file whose neighbours Next and Previous open.
    pub(super) fn browsing_from(&self) -> Option<&Path> {
        self.browsed.as_deref().or(self.session.document.opened_from()).filter(|path| assets::name_of(path).is_none())
    }

    /// Opens the neighbouring file of the same sort, so that a model's textures are passed over.
    pub(super) fn browse(&mut self, is_forward: bool) {
        let Some(from) = self.browsing_from().map(Path::to_owned) else { return };
        let find = move |_: &_| {
            let sorts = [images::EXTENSIONS.to_vec(), model_extensions(), vec![scene::EXTENSION]];
            let sort_of = |path: &Path| sorts.iter().position(|sort| sort.contains(&formats::extension(path).as_str()));
            let entries = list_folder(from.parent().unwrap_or(&from))?.into_iter().filter(|entry| !entry.is_folder);
            let mut files: Vec<_> =
                entries.map(|entry| entry.path).filter(|it| sort_of(it) == sort_of(&from)).collect();
            if !is_forward {
                files.reverse();
            }
            let after = files.iter().position(|file| *file == from).map_or(0, |index| index + 1);
            Ok(files.get(after).or(files.first()).filter(|file| **file != from).cloned())
        };
        self.start_task(find, |app, neighbour| match neighbour {
            Some(path) => {
                app.browsed = Some(path.clone()).filter(|_| !app.session.document.has_unsaved_changes());
                app.open(vec![path], Intent::Replace);
            }
            None => app.context().notify("The folder has no other file of this sort"),
        });
    }

    /// Asks where `missing` is now.
    pub(super) fn locate(&mut self, object: ObjectId, missing: PathBuf) {
        self.choose(FileChoice::open(&format!("Locate {}", name_of(&missing))), move |app, paths| {
            let found = scene::resolve(Path::new("."), &paths[0]);
            relocate(&mut app.session.document.scene, object, &missing, &found);
            // It may have been put back where the scene already looks.
            app.session.workspace.reload(&found);
        });
    }
}

/// Points the scene at `found`, and at any other missing files that moved along with it.
fn relocate(scene: &mut Scene, object: ObjectId, missing: &Path, found: &Path) {
    let (old_folder, new_folder) = (missing.parent().unwrap_or(missing), found.parent().unwrap_or(found));
    let mut is_named = false;
    scene.for_each_path(|path| {
        if path == missing {
            (*path, is_named) = (found.to_owned(), true);
        } else if !Source::exists(path)
            && let Some(moved) = pathdiff::diff_paths(&*path, old_folder).map(|rest| scene::resolve(new_folder, &rest))
            && moved.exists()
        {
            *path = moved;
        }
    });
    // Otherwise the model names it.
    if let Some(object) = scene.object_mut(object).filter(|_| !is_named) {
        object.search.retain(|folder| folder != new_folder);
        object.search.push(new_folder.to_owned());
    }
}

#[derive(Clone)]
pub struct Entry {
    pub path: PathBuf,
    pub is_folder: bool,
}

/// All that is not hidden: folders first, and `step2` before `step10`.
pub fn list_folder(folder: &Path) -> Result<Vec<Entry>> {
    let entries = folder.read_dir().map_err(|error| format!("{}: {error}", folder.display()))?;
    let shown = entries.flatten().map(|entry| entry.path()).filter(|path| !name_of(path).starts_with('.'));
    let mut entries: Vec<_> = shown.map(|path| Entry { is_folder: path.is_dir(), path }).collect();
    entries.sort_by_cached_key(|entry| (!entry.is_folder, natural_key(&name_of(&entry.path)), entry.path.clone()));
    Ok(entries)
}

/// The name in lower case, with each number padded to one width.
fn natural_key(name: &str) -> String {
    let letters: Vec<_> = name.to_lowercase().chars().collect();
    let padded = |run: &[char]| {
        let width = if run[0].is_ascii_digit() { 20 } else { 0 };
        format!("{:0>width$}", String::from_iter(run))
    };
    letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(padded).collect()
}
