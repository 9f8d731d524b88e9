//! Copies of unsaved work, which outlive a crash.
//!
//! Each window with unsaved work has a folder, and holds a lock on a file in it. The system lets go of the lock however
//! the process ends, so a folder that can be locked is one whose window is gone.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use crate::base::write_atomically;
use crate::scene::Scene;

const LOCK: &str = "lock";
const SCENE: &str = "scene.toml";
/// Holds [`Unsaved::home`] and [`Unsaved::origin`].
const PATHS: &str = "paths.json";

/// A scene with unsaved changes.
pub struct Unsaved {
    pub scene: Scene,
    /// Where it was last saved.
    pub home: Option<PathBuf>,
    /// The file or example that it began as.
    pub origin: Option<PathBuf>,
}

/// Keeps one window's copy up to date, on a thread of its own.
pub struct Recovery {
    writer: Option<(Sender<Option<Unsaved>>, JoinHandle<()>)>,
    failures: Receiver<io::Error>,
}

/// What a window that is gone left behind. Unless it is discarded, it is found again.
pub struct Orphan {
    pub unsaved: Unsaved,
    claim: Claim,
}

/// A folder that no other window will touch.
struct Claim {
    folder: PathBuf,
    lock: File,
}

impl Recovery {
    /// Writes nothing under `root` until there is work to keep.
    pub fn new(root: PathBuf) -> Self {
        let ((sender, states), (fail, failures)) = (mpsc::channel::<Option<Unsaved>>(), mpsc::channel());
        let thread = std::thread::spawn(move || {
            let mut claim = None;
            while let Ok(state) = states.recv() {
                match states.try_iter().last().unwrap_or(state) {
                    Some(unsaved) => write(&root, &mut claim, &unsaved).unwrap_or_else(|error| _ = fail.send(error)),
                    None => claim.take().into_iter().for_each(Claim::remove),
                }
            }
        });
        Self { writer: Some((sender, thread)), failures }
    }

    /// Replaces the copy. `None` removes it.
    pub fn keep(&self, unsaved: Option<Unsaved>) {
        if let Some((sender, _)) = &self.writer {
            _ = sender.send(unsaved);
        }
    }

    /// Why a copy could not be written, if one could not since the last call.
    pub fn failure(&self) -> Option<io::Error> {
        self.failures.try_iter().last()
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}

fn write(root: &Path, claim: &mut Option<Claim>, unsaved: &Unsaved) -> io::Result<()> {
    let claim = match claim {
        Some(claim) => claim,
        None => {
            std::fs::create_dir_all(root)?;
            claim.insert(Claim::of(tempfile::Builder::new().prefix("window").tempdir_in(root)?.keep())?)
        }
    };
    let paths = [&unsaved.home, &unsaved.origin].map(|path| path.as_deref().and_then(Path::to_str));
    write_atomically(&claim.folder.join(PATHS), |file| Ok(serde_json::to_writer(file, &paths)?))?;
    unsaved.scene.save(&claim.folder.join(SCENE))
}

impl Claim {
    fn of(folder: PathBuf) -> io::Result<Self> {
        let lock = File::options().create(true).append(true).read(true).open(folder.join(LOCK))?;
        lock.try_lock()?;
        Ok(Self { folder, lock })
    }

    fn remove(self) {
        // The scene goes while the lock is held, so that no other window offers it meanwhile.
        _ = std::fs::remove_file(self.folder.join(SCENE));
        drop(self.lock);
        _ = std::fs::remove_dir_all(self.folder);
    }
}

impl Orphan {
    /// The newest under `root`.
    pub fn find(root: &Path) -> Option<Self> {
        let dated = |folder: PathBuf| Some((folder.join(SCENE).metadata().ok()?.modified().ok()?, folder));
        let mut folders: Vec<_> = root.read_dir().ok()?.filter_map(|entry| dated(entry.ok()?.path())).collect();
        folders.sort();
        folders.into_iter().rev().find_map(|(_, folder)| {
            let claim = Claim::of(folder).ok()?;
            let scene = Scene::load(&claim.folder.join(SCENE)).ok()?;
            let [home, origin] = serde_json::from_slice(&std::fs::read(claim.folder.join(PATHS)).ok()?).ok()?;
            Some(Self { unsaved: Unsaved { scene, home, origin }, claim })
        })
    }

    pub fn discard(self) {
        self.claim.remove();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_work_that_is_unsaved_and_unclaimed_is_found() {
        let root = tempfile::tempdir().unwrap();
        let scene = Scene { antialias: false, ..Scene::default() };
        let unsaved = || Some(Unsaved { scene: scene.clone(), home: Some("/a/b.toml".into()), origin: None });
        let tidy = Recovery::new(root.path().to_owned());
        tidy.keep(unsaved());
        tidy.keep(None);
        drop(tidy);
        assert!(Orphan::find(root.path()).is_none());

        Recovery::new(root.path().to_owned()).keep(unsaved());
        let orphan = Orphan::find(root.path()).unwrap();
        assert_eq!((&orphan.unsaved.scene, orphan.unsaved.home.as_deref()), (&scene, Some(Path::new("/a/b.toml"))));
        assert!(Orphan::find(root.path()).is_none());
        orphan.discard();
        assert_eq!(root.path().read_dir().unwrap().count(), 0);
    }
}
