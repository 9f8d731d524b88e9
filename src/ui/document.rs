//! The scene being edited, with its history and its file.

use std::path::{Path, PathBuf};

use crate::assets::{self, Example};
use crate::scene::{Assignment, History, Scene};

pub struct Document {
    pub scene: Scene,
    pub history: History,
    /// The scene file that Save writes.
    pub home: Option<PathBuf>,
    /// The model, picture or example that a scene without a file began as.
    pub origin: Option<PathBuf>,
    /// The scene as it was opened or last saved. Recovered work has none.
    pub saved: Option<Scene>,
    /// What the command line set. It is set again when the file is reloaded, until a save puts it in the file.
    pub assignments: Vec<Assignment>,
    /// The file that Next and Previous last tried, which may not have opened.
    pub browsed: Option<PathBuf>,
    /// Lets work that was started for one document see that another has taken its place.
    pub serial: u64,
}

impl Document {
    pub fn new(scene: Scene) -> Self {
        Self {
            history: History::new(&scene),
            home: None,
            origin: None,
            saved: Some(scene.clone()),
            assignments: Vec::new(),
            browsed: None,
            serial: 0,
            scene,
        }
    }

    /// Makes a change that is only a way of looking, such as going to another step. It is neither undone nor unsaved.
    pub fn amend(&mut self, change: impl Fn(&mut Scene)) {
        self.saved.iter_mut().chain([&mut self.scene]).for_each(&change);
        self.history.amend(change);
    }

    /// An example is there to be played with. It becomes work once it is saved, or holds a file of the user.
    pub fn has_unsaved_changes(&self) -> bool {
        self.is_edited() && (!self.is_example() || self.has_own_files())
    }

    fn has_own_files(&self) -> bool {
        let mut has_one = false;
        self.scene.clone().for_each_path(|path| has_one |= assets::name_of(path).is_none());
        has_one
    }

    fn is_edited(&self) -> bool {
        self.saved.as_ref().is_none_or(|saved| !saved.is_same_work(&self.scene))
    }

    /// Whether it is only being looked at: an empty scene, an example or a single file, with no edits.
    pub fn is_untouched(&self) -> bool {
        self.home.is_none() && !self.is_edited() && (self.is_example() || self.scene.objects.len() <= 1)
    }

    pub fn is_example(&self) -> bool {
        self.opened_from().is_some_and(|path| assets::name_of(path).is_some())
    }

    pub fn opened_from(&self) -> Option<&Path> {
        self.home.as_deref().or(self.origin.as_deref())
    }

    pub fn name(&self) -> String {
        self.opened_from().map_or_else(|| "Untitled".to_owned(), name_of)
    }
}

/// What the user calls a file: an example's title, or else the last part of its path.
pub fn name_of(path: &Path) -> String {
    match Example::at(path) {
        Some(example) => example.title.to_owned(),
        None => path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned(),
    }
}
