//! The files in use, each read once however many objects name it.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

use crate::base::{Error, Handle, Job, Progress, Result, Waker, lock};
use crate::data::picture::{Picture, Status};
use crate::data::{EnvironmentMap, Model, PictureSource, UdimSet, Warning};
use crate::filters::environment;
use crate::formats::{self, ReadContext, TableAs};
use crate::image_cache;
use crate::image_cache::{Budget, PictureOptions, Purpose, mosaic};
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
    environments: Loads<PathBuf, Handle<EnvironmentMap>>,
    budget: Arc<Budget>,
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
        let (models, pictures, environments, provided) = Default::default();
        Self { models, pictures, environments, budget: Budget::new(purpose), provided, purpose, waker }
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

    /// A model that has been read. Asking starts nothing.
    pub(super) fn loaded_model(&self, path: &Path, options: ModelOptions) -> Option<Handle<Model>> {
        let load = lock(&self.models).get(&(path.to_owned(), options))?.upgrade()?;
        load.value().map(|file| file.model.clone())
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
        let (source, files) = (source.clone(), self.clone());
        self.share(&self.pictures, (source.clone(), options.clone()), move |progress| {
            let picture = match &source {
                PictureSource::Udim(set) => files.udim_set(set, &options, progress)?,
                _ => image_cache::open(&files.budget, &source, &options, progress)?,
            };
            picture.set_waker(files.waker);
            Ok(Handle::new(picture))
        })
    }

    /// A tile that cannot be read is named in a warning and left blank, unless none can.
    fn udim_set(&self, set: &UdimSet, options: &PictureOptions, progress: &Progress) -> Result<Picture> {
        let sizes: Vec<_> = set.tiles.iter().map(|(_, tile)| image_cache::size_of(tile).ok()).collect();
        let side = mosaic::tile_side(sizes.iter().filter_map(|&size| options.resample.or(size)));
        let start = |((_, tile), size): (&(_, PictureSource), &Option<[u32; 2]>)| {
            self.picture(tile, Some([side; 2]).filter(|wanted| Some(*wanted) != *size), options.force_tiles)
        };
        let loads: Vec<_> = set.tiles.iter().zip(&sizes).map(start).collect();
        let (mut tiles, mut warnings, mut first_fault) = (Vec::new(), Vec::new(), None);
        for ((place, source), load) in set.tiles.iter().zip(&loads) {
            match load.wait_unless_cancelled(progress) {
                Ok(picture) => {
                    warnings.extend_from_slice(picture.warnings());
                    tiles.push((*place, picture.0.clone()));
                }
                Err(fault) => {
                    progress.check()?;
                    warnings.push(Warning::new(format!("a tile of the UDIM set is left blank: {fault}")));
                    first_fault = first_fault.or(Some(fault.in_file(source.name())));
                }
            }
        }
        match first_fault.filter(|_| tiles.is_empty()) {
            Some(fault) => Err(fault),
            None => Ok(mosaic::join(set, side, tiles, &self.budget)?.with_warnings(warnings).holding(loads)),
        }
    }

    /// A panorama as the light that surrounds a scene.
    pub fn environment(&self, path: &Path) -> LoadHandle<Handle<EnvironmentMap>> {
        let path = path.to_owned();
        self.share(&self.environments, path.clone(), move |progress| {
            let read =
                formats::images::read_light(&formats::Source::open(&path)?, environment::PANORAMA_WIDTH, progress);
            let (size, texels) = read.map_err(|fault| fault.in_file(&path))?;
            environment::of_panorama(size, &texels, progress).map(Handle::new)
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
        lock(&self.environments).remove(path);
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
        activities.extend(lock(&self.environments).iter().filter_map(|(path, job)| running(path, job)));
        activities
    }
}

/// The files on disk that a picture is made from.
pub fn files_of(source: &PictureSource) -> Vec<&Path> {
    source.leaves().into_iter().filter(|leaf| matches!(leaf, PictureSource::File(_))).map(PictureSource::name).collect()
}
