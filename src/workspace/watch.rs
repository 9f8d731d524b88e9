//! Noticing that files have changed on disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::assets;
use crate::base::{Error, Result, Waker};

/// A file is reported once its writer has left it alone for this long.
const QUIET: Duration = Duration::from_millis(250);

/// From each path that an event may name to the path that the document uses. They differ for a link.
type Aliases = Arc<Mutex<BTreeMap<PathBuf, PathBuf>>>;

/// Watches folders and not files, since many programs save by putting a new file in the old one's place.
pub struct Watch {
    watcher: RecommendedWatcher,
    files: BTreeSet<PathBuf>,
    folders: BTreeSet<PathBuf>,
    aliases: Aliases,
    changes: Receiver<PathBuf>,
}

impl Watch {
    /// `waker` is called when [`Watch::changes`] has something new.
    pub fn new(waker: Waker) -> Result<Self> {
        let ((touch, touches), (report, changes)) = (mpsc::channel(), mpsc::channel());
        let aliases = Aliases::default();
        let known = aliases.clone();
        let on_event = move |event: notify::Result<Event>| {
            let known = known.lock().expect("no panic while locked");
            let writes = event.iter().filter(|event| !matches!(event.kind, EventKind::Access(_)));
            for file in writes.flat_map(|event| &event.paths).filter_map(|path| known.get(path)) {
                _ = touch.send(file.clone());
            }
        };
        let watcher = notify::recommended_watcher(on_event).map_err(Error::new)?;
        std::thread::spawn(move || {
            while let Ok(first) = touches.recv() {
                let burst = std::iter::from_fn(|| touches.recv_timeout(QUIET).ok()).chain([first]);
                BTreeSet::from_iter(burst).into_iter().for_each(|file| _ = report.send(file));
                waker();
            }
        });
        Ok(Self { watcher, files: BTreeSet::new(), folders: BTreeSet::new(), aliases, changes })
    }

    /// Watches `files`, which are absolute, and no others.
    pub fn follow(&mut self, mut files: BTreeSet<PathBuf>) {
        files.retain(|file| assets::name_of(file).is_none());
        if files == self.files {
            return;
        }
        let names =
            |file: &PathBuf| file.canonicalize().into_iter().chain([file.clone()]).zip([file.clone(), file.clone()]);
        let aliases: BTreeMap<_, _> = files.iter().flat_map(names).collect();
        let folders: BTreeSet<_> = aliases.keys().filter_map(|file| file.parent()).map(Path::to_owned).collect();
        *self.aliases.lock().expect("no panic while locked") = aliases;
        // A folder that is missing cannot be watched, and its files are already reported as problems.
        for folder in self.folders.difference(&folders) {
            _ = self.watcher.unwatch(folder);
        }
        for folder in folders.difference(&self.folders) {
            _ = self.watcher.watch(folder, RecursiveMode::NonRecursive);
        }
        (self.files, self.folders) = (files, folders);
    }

    /// The files that have changed since the last call.
    pub fn changes(&self) -> Vec<PathBuf> {
        self.changes.try_iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replaced_file_is_reported_and_its_neighbour_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let [file, other] = ["a.obj", "b.obj"].map(|name| folder.path().canonicalize().unwrap().join(name));
        std::fs::write(&file, "old").unwrap();
        let (wake, woken) = mpsc::channel();
        let mut watch = Watch::new(Arc::new(move || _ = wake.send(()))).unwrap();
        watch.follow([file.clone()].into());
        std::fs::write(&other, "new").unwrap();
        std::fs::rename(&other, &file).unwrap();
        woken.recv_timeout(Duration::from_secs(60)).unwrap();
        assert_eq!(watch.changes(), [file]);
    }
}
