//! The files in use, each read once however many objects name it.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

use crate::base::{Handle, Job, Progress, Result, Waker, lock};
use crate::data::picture::{Picture, Status};
use crate::data::{Model, PictureSource};
use crate::formats::{self, ReadContext};
use crate::image_cache;
use crate::image_cache::{PictureOptions, Purpose};

/// A file that is being read or has been. It stays in the library for as long as someone holds this.
pub type Loan<T> = Arc<Job<T>>;

/// A model, and what was opened to read it.
pub struct ModelFile {
    pub model: Handle<Model>,
    pub files: Vec<PathBuf>,
    /// Held so that pictures which began to decode during the read are not dropped before their first use.
    _announced: Vec<Loan<Handle<Picture>>>,
}

/// A read in progress, for the status bar.
pub struct Activity {
    pub file: PathBuf,
    pub progress: Progress,
}

type Shelf<K, T> = Arc<Mutex<HashMap<K, Weak<Job<T>>>>>;

/// Clones share their files.
#[derive(Clone)]
pub struct Library {
    models: Shelf<(PathBuf, Vec<PathBuf>), ModelFile>,
    pictures: Shelf<(PictureSource, PictureOptions), Handle<Picture>>,
    purpose: Purpose,
    pub waker: Waker,
}

impl Library {
    pub(super) fn new(purpose: Purpose, waker: Waker) -> Self {
        Self { models: Shelf::default(), pictures: Shelf::default(), purpose, waker }
    }

    /// `search` has more folders in which to look for the model's side files.
    pub fn model(&self, path: &Path, search: &[PathBuf]) -> Loan<ModelFile> {
        let (library, path, search) = (self.clone(), path.to_owned(), search.to_vec());
        self.lend(&self.models, (path.clone(), search.clone()), move |progress| {
            let announced = Arc::new(Mutex::new(Vec::new()));
            let keep = announced.clone();
            let mut context = ReadContext::default();
            (context.progress, context.search_folders) = (progress.clone(), search);
            context.on_picture = Some(Box::new(move |source| lock(&keep).push(library.picture(source, None, false))));
            let model = formats::read_model(&path, &context)?;
            let announced = std::mem::take(&mut *lock(&announced));
            Ok(ModelFile { model: Handle::new(model), files: context.opened_files(), _announced: announced })
        })
    }

    pub fn picture(
        &self,
        source: &PictureSource,
        resample: Option<[u32; 2]>,
        force_tiles: bool,
    ) -> Loan<Handle<Picture>> {
        let options = PictureOptions { resample, force_tiles, purpose: self.purpose };
        // A large picture can fail, or be cancelled, after it has opened. It is then tried again.
        lock(&self.pictures).retain(|_, job| {
            !job.upgrade()
                .is_some_and(|job| job.value().is_some_and(|picture| matches!(picture.status(), Status::Failed(_))))
        });
        let (source, waker) = (source.clone(), self.waker.clone());
        self.lend(&self.pictures, (source.clone(), options.clone()), move |progress| {
            let picture = image_cache::open(&source, &options, progress)?;
            picture.set_waker(waker);
            Ok(Handle(picture))
        })
    }

    fn lend<K: Eq + Hash, T: Send + Sync + 'static>(
        &self,
        shelf: &Shelf<K, T>,
        key: K,
        read: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) -> Loan<T> {
        let mut shelf = lock(shelf);
        // A read that failed is tried again, since the file may have been mended.
        let held = shelf.get(&key).and_then(Weak::upgrade).filter(|job| job.is_running() || job.value().is_some());
        held.unwrap_or_else(|| {
            let loan = Arc::new(Job::start(self.waker.clone(), read));
            shelf.retain(|_, job| job.strong_count() > 0);
            shelf.insert(key, Arc::downgrade(&loan));
            loan
        })
    }

    /// Makes the next loan of anything that came from `path` read it afresh.
    pub(super) fn forget(&self, path: &Path) {
        // A model that lacked a side file is read again too, in case this is the one.
        let is_stale = |file: &ModelFile| {
            file.files.iter().any(|file| file == path)
                || file.model.warnings.iter().any(|warning| warning.missing_file.is_some())
        };
        lock(&self.models).retain(|(main, _), job| {
            main != path && !job.upgrade().is_some_and(|job| job.value().is_some_and(is_stale))
        });
        lock(&self.pictures).retain(|(source, _), _| !files_of(source).contains(&path));
    }

    /// The files that are being read now.
    pub fn activities(&self) -> Vec<Activity> {
        fn running<T>(file: &Path, job: &Weak<Job<T>>) -> Option<Activity> {
            let job = job.upgrade().filter(|job| job.is_running())?;
            Some(Activity { file: file.to_owned(), progress: job.progress().clone() })
        }
        let mut activities: Vec<_> =
            lock(&self.models).iter().filter_map(|((path, _), job)| running(path, job)).collect();
        activities.extend(lock(&self.pictures).iter().filter_map(|((source, _), job)| running(source.name(), job)));
        activities
    }
}

/// The files on disk that a picture is made from.
pub fn files_of(source: &PictureSource) -> Vec<&Path> {
    match source {
        PictureSource::File(path) => vec![path],
        PictureSource::Embedded { .. } => Vec::new(),
        PictureSource::Masked { color, opacity } => {
            color.iter().chain([opacity]).flat_map(|source| files_of(source)).collect()
        }
    }
}
