//! The files in use, each read once however many objects name it.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

use crate::base::{Error, Handle, Job, Progress, Result, Waker, lock};
use crate::data::picture::{Picture, Status};
use crate::data::{Model, PictureSource};
use crate::formats::{self, ReadContext, TableAs};
use crate::image_cache;
use crate::image_cache::{PictureOptions, Purpose};
use crate::scene::Object;

/// A file that is being read or has been. It stays in the cache for as long as someone holds this.
pub type LoadHandle<T> = Arc<Job<T>>;

/// A model as its file opened.
pub struct ModelFile {
    pub model: Handle<Model>,
    /// Held so that pictures which began to decode during the read are not dropped before their first use.
    _announced: Vec<LoadHandle<Handle<Picture>>>,
}

/// A read in progress, for the status bar.
pub struct Activity {
    pub file: PathBuf,
    pub progress: Progress,
}

type Loads<K, T> = Arc<Mutex<HashMap<K, Weak<Job<T>>>>>;

/// The settings of an object that change how its file is read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ModelOptions {
    search: Vec<PathBuf>,
    numbers: Vec<String>,
    adjoining: Vec<PathBuf>,
    table: TableAs,
}

impl ModelOptions {
    pub fn of(object: &Object) -> Self {
        Self {
            search: object.search.clone(),
            numbers: object.numbers.clone(),
            adjoining: object.adjoining.clone(),
            table: object.table,
        }
    }
}

/// Clones share their files.
#[derive(Clone)]
pub struct FileCache {
    models: Loads<(PathBuf, ModelOptions), ModelFile>,
    pictures: Loads<(PictureSource, PictureOptions), Handle<Picture>>,
    /// The models that a program gave in place of files.
    provided: Arc<Mutex<HashMap<PathBuf, Model>>>,
    purpose: Purpose,
    pub waker: Waker,
}

impl PartialEq for FileCache {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.models, &other.models)
    }
}

impl FileCache {
    pub(super) fn new(purpose: Purpose, waker: Waker) -> Self {
        Self { models: Loads::default(), pictures: Loads::default(), provided: Arc::default(), purpose, waker }
    }

    pub(super) fn provide(&self, path: &Path, model: Model) {
        lock(&self.provided).insert(path.to_owned(), Model { files: vec![path.to_owned()], ..model });
    }

    pub(super) fn is_for_window(&self) -> bool {
        self.purpose != Purpose::OneShot
    }

    /// If the file is not open yet, it is read at `step`, or with none at the step on which it opens.
    pub fn model(&self, path: &Path, options: &ModelOptions, step: Option<usize>) -> LoadHandle<ModelFile> {
        let (file_cache, path, options) = (self.clone(), path.to_owned(), options.clone());
        self.share(&self.models, (path.clone(), options.clone()), move |progress| {
            if let Some(model) = lock(&file_cache.provided).get(&path) {
                return Ok(ModelFile { model: Handle::new(model.clone()), _announced: Vec::new() });
            }
            if formats::is_picture(&path) {
                return Err(Error::new("this is a picture, so name it in `texture.file`").in_file(&path));
            }
            let announced = Arc::new(Mutex::new(Vec::new()));
            let keep = announced.clone();
            let mut context = ReadContext::within(progress);
            context.run_numbers = options.numbers;
            (context.search_folders, context.table, context.step) = (options.search, options.table, step);
            context.on_picture =
                Some(Box::new(move |source| lock(&keep).push(file_cache.picture(source, None, false))));
            let model = match &options.adjoining[..] {
                [] => formats::read_model(&path, &context)?,
                tiles => formats::heights::read_tiles(&path, tiles, &context)?,
            };
            let announced = std::mem::take(&mut *lock(&announced));
            Ok(ModelFile { model: Handle::new(model), _announced: announced })
        })
    }

    pub fn picture(
        &self,
        source: &PictureSource,
        resample: Option<[u32; 2]>,
        force_tiles: bool,
    ) -> LoadHandle<Handle<Picture>> {
        let options = PictureOptions { resample, force_tiles, purpose: self.purpose };
        // A large picture can fail, or be cancelled, after it has opened. It is then tried again.
        lock(&self.pictures).retain(|_, job| {
            !job.upgrade()
                .is_some_and(|job| job.value().is_some_and(|picture| matches!(picture.status(), Status::Failed(_))))
        });
        let (source, waker) = (source.clone(), self.waker.clone());
        self.share(&self.pictures, (source.clone(), options.clone()), move |progress| {
            let picture = image_cache::open(&source, &options, progress)?;
            picture.set_waker(waker);
            Ok(Handle(picture))
        })
    }

    fn share<K: Eq + Hash, T: Send + Sync + 'static>(
        &self,
        loads: &Loads<K, T>,
        key: K,
        read: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) -> LoadHandle<T> {
        let mut loads = lock(loads);
        // A read that failed is tried again, since the file may have been mended.
        let held = loads.get(&key).and_then(Weak::upgrade).filter(|job| job.is_running() || job.value().is_some());
        held.unwrap_or_else(|| {
            let load = Arc::new(Job::start(self.waker.clone(), read));
            loads.retain(|_, job| job.strong_count() > 0);
            loads.insert(key, Arc::downgrade(&load));
            load
        })
    }

    /// Makes the next load of anything that came from `path` read it afresh.
    pub(super) fn forget(&self, path: &Path) {
        // A model that lacked a side file is read again too, in case this is the one.
        let is_stale = |file: &ModelFile| {
            file.model
                .files
                .iter()
                .chain(file.model.timeline.iter().flat_map(|timeline| &timeline.folders))
                .any(|file| file == path)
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
