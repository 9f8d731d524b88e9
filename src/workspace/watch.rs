//! Noticing that files have changed on disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::assets;
use crate::base::{Error, Result, Waker};

/// A file is reported once its writer has left it alone for this long.
const QUIET: Duration = Duration::from_millis(250);
/// A solver may write its steps without a pause, so their folder is reported after this long in any case.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// Watches folders and not files, since many programs save by putting a new file in the old one's place.
pub struct Watch {
    files: BTreeSet<PathBuf>,
    messages: Sender<Message>,
    changes: Receiver<PathBuf>,
}

enum Message {
    /// The sender learns when the watches are in place.
    Follow(BTreeSet<PathBuf>, Sender<()>),
    Event(Event),
    Stop,
}

impl Watch {
    /// `waker` is called when [`Watch::changes`] has something new.
    pub fn new(waker: Waker) -> Result<Self> {
        let ((messages, inbox), (report, changes)) = (mpsc::channel(), mpsc::channel());
        let events = messages.clone();
        let on_event = move |event: notify::Result<Event>| {
            let write = event.ok().filter(|event| !matches!(event.kind, EventKind::Access(_)));
            _ = write.map(|event| events.send(Message::Event(event)));
        };
        let watcher = notify::recommended_watcher(on_event).map_err(Error::new)?;
        let (aliases, newest, watched, touched) = Default::default();
        let follower = Follower { watcher, aliases, newest, watched, touched };
        std::thread::spawn(move || {
            follower.run(&inbox, |file| {
                _ = report.send(file);
                waker();
            });
        });
        Ok(Self { files: BTreeSet::new(), messages, changes })
    }

    /// Watches `files`, which are absolute, and no others. A folder among them changes when it gains or loses an entry.
    pub fn follow(&mut self, mut files: BTreeSet<PathBuf>) {
        files.retain(|file| file.is_absolute() && assets::name_of(file).is_none());
        if files != self.files {
            let (done, in_place) = mpsc::channel();
            _ = self.messages.send(Message::Follow(files.clone(), done));
            // A change straight after this call must not be missed, but a slow disk must not hold up the window.
            _ = in_place.recv_timeout(Duration::from_millis(20));
            self.files = files;
        }
    }

    /// The files that have changed since the last call.
    pub fn changes(&self) -> Vec<PathBuf> {
        BTreeSet::from_iter(self.changes.try_iter()).into_iter().collect()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        _ = self.messages.send(Message::Stop);
    }
}

/// The thread that turns the system's events into changed files.
struct Follower {
    watcher: RecommendedWatcher,
    /// From each path that an event may name to the path that the document uses. They differ for a link.
    aliases: BTreeMap<PathBuf, PathBuf>,
    /// The last entry to appear in each followed folder. It may still be being written, so its changes are the folder's.
    newest: BTreeMap<PathBuf, PathBuf>,
    watched: BTreeSet<PathBuf>,
    /// When each file that has changed is to be reported, and the latest that this may be put off to.
    touched: BTreeMap<PathBuf, (Instant, Option<Instant>)>,
}

impl Follower {
    fn run(mut self, inbox: &Receiver<Message>, report: impl Fn(PathBuf)) {
        loop {
            let now = Instant::now();
            self.touched.extract_if(.., |_, (due, _)| *due <= now).for_each(|(file, _)| report(file));
            let wait = self.touched.values().map(|(due, _)| *due - now).min().unwrap_or(Duration::MAX);
            match inbox.recv_timeout(wait) {
                Ok(Message::Follow(files, done)) => {
                    let names = |file: &PathBuf| {
                        file.canonicalize().into_iter().chain([file.clone()]).zip([file.clone(), file.clone()])
                    };
                    self.aliases = files.iter().flat_map(names).collect();
                    self.newest.retain(|folder, _| self.aliases.contains_key(folder));
                    self.place_watches();
                    _ = done.send(());
                }
                Ok(Message::Event(event)) => event.paths.iter().for_each(|path| self.take_in(path, event.kind)),
                Err(RecvTimeoutError::Timeout) => {}
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn take_in(&mut self, path: &Path, kind: EventKind) {
        let comes_or_goes =
            matches!(kind, EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let folder = path.parent().filter(|folder| comes_or_goes && !is_hidden && self.aliases.contains_key(*folder));
        if let Some(folder) = folder {
            self.newest.insert(folder.to_owned(), path.to_owned());
        }
        let gaining = self.newest.iter().filter(|(_, entry)| path.starts_with(entry)).map(|(folder, _)| (folder, true));
        // When a folder comes or goes, so does everything in it.
        let beneath =
            self.aliases.range(path.to_owned()..).map(|(alias, _)| alias).take_while(|alias| alias.starts_with(path));
        let changed = beneath.filter(|alias| comes_or_goes || *alias == path).map(|alias| (alias, false));
        let (now, mut is_ours) = (Instant::now(), false);
        for (alias, is_folder) in gaining.chain(changed) {
            let (due, limit) =
                self.touched.entry(self.aliases[alias].clone()).or_insert((now, is_folder.then(|| now + LONGEST_WAIT)));
            *due = limit.map_or(now + QUIET, |limit| limit.min(now + QUIET));
            is_ours = true;
        }
        if comes_or_goes && (is_ours && path.is_dir() || self.watched.contains(path)) {
            // A watch belongs to the folder that had the name, not to a new one that takes it.
            for stale in self.watched.extract_if(.., |folder| folder.starts_with(path)) {
                _ = self.watcher.unwatch(&stale);
            }
            self.place_watches();
        }
    }

    /// Watches each folder that holds a followed file. For one that is missing, it watches the nearest above it.
    fn place_watches(&mut self) {
        loop {
            let followed = self.aliases.keys().chain(self.newest.values());
            let folders: BTreeSet<_> =
                followed.flat_map(|path| path.parent().into_iter().chain(path.is_dir().then_some(&**path))).collect();
            let existing = folders.into_iter().filter_map(|folder| folder.ancestors().find(|folder| folder.is_dir()));
            let wanted: BTreeSet<_> = existing.map(Path::to_owned).collect();
            // A folder may have been made before the watch above it was in place, so this goes round until none was.
            if wanted == self.watched {
                return;
            }
            self.watched.difference(&wanted).for_each(|folder| _ = self.watcher.unwatch(folder));
            wanted
                .difference(&self.watched)
                .for_each(|folder| _ = self.watcher.watch(folder, RecursiveMode::NonRecursive));
            self.watched = wanted;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::sync::Arc;

    use super::*;

    /// A watch on `path` under a new folder, which already holds `run/a/result.vtu`.
    fn watching(path: &str) -> (tempfile::TempDir, PathBuf, impl Fn() -> Vec<PathBuf> + use<>) {
        let keep = tempfile::tempdir().unwrap();
        let root = keep.path().canonicalize().unwrap();
        fs::create_dir_all(root.join("run/a")).unwrap();
        fs::write(root.join("run/a/result.vtu"), "old").unwrap();
        let (wake, woken) = mpsc::channel();
        let watch = Watch::new(Arc::new(move || _ = wake.send(()))).unwrap();
        let (done, in_place) = mpsc::channel();
        watch.messages.send(Message::Follow([root.join(path)].into(), done)).unwrap();
        in_place.recv().unwrap();
        let next_changes = move || loop {
            woken.recv_timeout(Duration::from_secs(60)).unwrap();
            match watch.changes() {
                changes if changes.is_empty() => {}
                changes => return changes,
            }
        };
        (keep, root, next_changes)
    }

    #[test]
    fn a_replaced_file_is_reported_and_its_neighbour_is_not() {
        let (_keep, root, next_changes) = watching("run/a/result.vtu");
        let [file, other] = ["result.vtu", "other.vtu"].map(|name| root.join("run/a").join(name));
        fs::write(&other, "new").unwrap();
        fs::rename(&other, &file).unwrap();
        assert_eq!(next_changes(), [file]);
    }

    #[test]
    fn a_file_is_still_followed_after_its_folders_are_removed_and_made_again() {
        let (_keep, root, next_changes) = watching("run/a/result.vtu");
        let file = [root.join("run/a/result.vtu")];
        fs::remove_dir_all(root.join("run")).unwrap();
        assert_eq!(next_changes(), file);
        fs::create_dir_all(root.join("run/a")).unwrap();
        for text in ["new", "newer"] {
            fs::write(&file[0], text).unwrap();
            assert_eq!(next_changes(), file);
        }
    }

    #[test]
    fn a_folder_changes_when_a_step_appears_and_again_as_that_is_filled() {
        let (_keep, root, next_changes) = watching("run");
        fs::create_dir(root.join("run/0.5")).unwrap();
        assert_eq!(next_changes(), [root.join("run")]);
        fs::write(root.join("run/0.5/U"), "values").unwrap();
        assert_eq!(next_changes(), [root.join("run")]);
    }
}
