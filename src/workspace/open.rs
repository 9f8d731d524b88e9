//! From the files that a user names to a scene.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::draping::{self, Raster, Site};
use super::file_cache::{LoadHandle, ModelFile, ModelOptions};
use super::{FileCache, first_look};
use crate::assets::{self, EXAMPLES, Example};
use crate::base::{Handle, Progress, Result};
use crate::data::PictureSource;
use crate::data::picture::Picture;
use crate::formats;
use crate::formats::Run;
use crate::scene::{self, Camera, MaterialSettings, Object, ObjectId, Projection, Scene, StepChoice};

/// Files that were all read without fault. Holding it keeps their data in the cache.
#[derive(Clone)]
pub struct Opened {
    /// The scene file among them, if any.
    pub scene: Option<(PathBuf, Scene)>,
    /// Each with the object that first shows it.
    models: Vec<(Object, LoadHandle<ModelFile>)>,
    pictures: Vec<(PathBuf, LoadHandle<Handle<Picture>>)>,
    /// What the scene file names, which may still be on its way or fail.
    ahead: (Vec<LoadHandle<ModelFile>>, Vec<LoadHandle<Handle<Picture>>>),
}

impl Opened {
    /// Reads scene, model and picture files and `example:NAME`, side by side, and waits for them.
    pub fn read(inputs: &[PathBuf], file_cache: &FileCache, progress: &Progress) -> Result<Self> {
        let paths: Vec<_> = inputs.iter().map(|input| locate(input)).collect::<Result<_>>()?;
        let (mut aside, mut _held) = (draping::set_aside(&paths), None);
        // A raster that no model takes is read as any other file. The models stay in the cache meanwhile.
        loop {
            let others = paths.iter().filter(|path| aside.iter().all(|raster| raster.path != **path));
            let mut opened = Self::read_each(others.cloned().collect(), file_cache, progress)?;
            let taken = opened.drape(&aside)?;
            if taken.len() == aside.len() {
                return Ok(opened);
            }
            (aside, _held) = (taken, Some(opened));
        }
    }

    /// Puts `rasters` on the models that they belong to, and returns those that found one.
    fn drape(&mut self, rasters: &[Raster]) -> Result<Vec<Raster>> {
        let mut models = Vec::new();
        for (object, load) in self.models.iter_mut().filter(|_| !rasters.is_empty()) {
            let Some(ModelFile { model, .. }) = load.value() else { continue };
            let site = Site::new(object, model, model.bounds().into());
            models.push((object, &**model, site));
        }
        let taken =
            |raster: &Raster| draping::share_out(raster, &mut models).map(|it| it.then(|| raster.clone())).transpose();
        rasters.iter().filter_map(taken).collect()
    }

    fn read_each(paths: Vec<PathBuf>, file_cache: &FileCache, progress: &Progress) -> Result<Self> {
        let mut opened = Self { scene: None, models: Vec::new(), pictures: Vec::new(), ahead: Default::default() };
        let (paths, tiles): (Vec<_>, Vec<_>) = formats::heights::group_tiles(paths).into_iter().unzip();
        let mut tiles: HashMap<_, _> =
            paths.iter().cloned().zip(tiles).filter(|(_, tiles)| !tiles.is_empty()).collect();
        for (path, numbers) in with_runs_joined(paths) {
            if formats::extension(&path) == scene::EXTENSION {
                let scene = Scene::load(&path)?;
                if let Some((first, _)) = opened.scene.replace((path.clone(), scene)) {
                    return Err(format!(
                        "{} and {} are both scenes; open one at a time",
                        first.display(),
                        path.display()
                    )
                    .into());
                }
            } else if formats::is_picture(&path) {
                opened.pictures.push((path.clone(), file_cache.picture(&PictureSource::File(path), None, false)));
            } else {
                let adjoining = tiles.remove(&path).unwrap_or_default();
                let object = Object { file: Some(path.clone()), numbers, adjoining, ..Object::default() };
                let load = file_cache.model(&path, &ModelOptions::of(&object), None);
                opened.models.push((object, load));
            }
        }
        for (object, load) in &mut opened.models {
            let (model, path) = (&load.wait_unless_cancelled(progress)?.model, object.file.take().unwrap_or_default());
            *object = Object {
                numbers: std::mem::take(&mut object.numbers),
                adjoining: std::mem::take(&mut object.adjoining),
                ..first_look::object_for_model(&path, model, progress)
            };
        }
        opened.pictures.iter().try_for_each(|(_, load)| load.wait_unless_cancelled(progress).map(drop))?;
        Ok(opened)
    }

    /// One model, whatever its name ends in.
    pub(super) fn of_model(path: PathBuf, file_cache: &FileCache, progress: &Progress) -> Result<Self> {
        let load = file_cache.model(&path, &ModelOptions::default(), None);
        let object = first_look::object_for_model(&path, &load.wait_unless_cancelled(progress)?.model, progress);
        Ok(Self { scene: None, models: vec![(object, load)], pictures: Vec::new(), ahead: Default::default() })
    }

    /// Starts on the files that the scene names, without waiting for them.
    pub fn read_ahead(&mut self, file_cache: &FileCache) {
        let Some((_, scene)) = &self.scene else { return };
        for object in scene::walk(&scene.objects).filter(|object| object.visible) {
            let picture = |file: &PathBuf| {
                file_cache.picture(&PictureSource::File(file.clone()), object.texture.resample, scene.tiles.force)
            };
            let step = match object.step {
                Some(StepChoice::Number(step)) => Some(step),
                Some(StepChoice::Last) => None,
                None => Some(0),
            };
            self.ahead.0.extend(object.file.iter().map(|file| file_cache.model(file, &ModelOptions::of(object), step)));
            self.ahead.1.extend(object.texture.file.iter().map(picture));
        }
    }

    /// The run that the one model among the files is a step of, if the others were not given. Open its pattern to
    /// get them all. This lists the file's folder.
    pub fn rest_of_run(&self) -> Option<Run> {
        let [(object, _)] = &self.models[..] else { return None };
        Run::around(object.file.as_deref()?)
    }

    /// Whether there are only pictures, which can go onto an object that is already there.
    pub fn is_pictures_only(&self) -> bool {
        self.scene.is_none() && self.models.is_empty()
    }

    /// A scene of these files alone, and the last object that they added to it.
    pub fn new_scene(&self) -> (Scene, Option<ObjectId>) {
        if let Some((_, scene)) = &self.scene {
            let mut scene = scene.clone();
            let added = self.add_to(&mut scene, None);
            return (scene, added);
        }
        let mut scene = Scene::default();
        let added = self.add_to(&mut scene, None);
        match self.models.first().and_then(|(_, load)| load.value()) {
            Some(file) => first_look::set_up(&mut scene, &file.model),
            None => {
                scene.camera = Camera { projection: Projection::Orthographic, flat: true, ..Camera::default() };
                scene.display.axes = false;
            }
        }
        (scene, added)
    }

    /// Adds the models to `scene`, and returns the object to select.
    ///
    /// Pictures go onto the models in turn, or with no models onto `selected`. Any left over lie on planes.
    pub fn add_to(&self, scene: &mut Scene, selected: Option<ObjectId>) -> Option<ObjectId> {
        let mut pictures = self.pictures.iter().filter_map(|(path, load)| Some((path, load.value()?)));
        let mut last = None;
        if let Some(object) =
            selected.and_then(|id| scene.object_mut(id)).filter(|object| self.models.is_empty() && !object.is_group())
        {
            pictures.next().into_iter().for_each(|(path, _)| object.set_picture(path.clone()));
            last = selected;
        }
        let mut added = Vec::new();
        for (first, load) in &self.models {
            let mut object = Object { identity: Default::default(), ..first.clone() };
            if let Some((path, _)) = pictures.next() {
                object.set_picture(path.clone());
                if load.value().is_some_and(|file| file.model.materials.is_empty()) {
                    object.material = MaterialSettings::white();
                }
            }
            added.push(object);
        }
        let mut right_edge = None;
        for (path, picture) in pictures {
            let (mut plane, half_width) = first_look::plane_for_picture(path, picture);
            plane.translate.x = right_edge.map_or(0.0, |edge| edge + 0.1 + half_width);
            right_edge = Some(plane.translate.x + half_width);
            added.push(plane);
        }
        last = added.last().map(Object::id).or(last);
        first_look::share_projection(scene, &mut added);
        scene.objects.append(&mut added);
        last
    }
}

/// An input's path as the document holds it.
pub fn locate(input: &Path) -> Result<PathBuf> {
    match assets::name_of(input) {
        Some(name) if !assets::exists(name) => Example::named(name).map(Example::path).ok_or_else(|| {
            let names: Vec<_> = EXAMPLES.iter().map(|example| example.name).collect();
            format!("{}: there is no such example; there are {}", input.display(), names.join(", ")).into()
        }),
        _ => {
            let path = scene::resolve(Path::new("."), input);
            Ok(formats::results::solvers::case_file(&path).unwrap_or(path))
        }
    }
}

/// Each path, except that the files of a run become its pattern, in the place of the first. With the pattern come the
/// run's numbers, unless they are all that there are on disk, in which case later ones will be taken too.
fn with_runs_joined(paths: Vec<PathBuf>) -> Vec<(PathBuf, Vec<String>)> {
    let runs = Run::among(&paths);
    let run_of: HashMap<_, _> =
        runs.iter().enumerate().flat_map(|(index, run)| run.files().map(move |file| (file, index))).collect();
    let mut waiting: Vec<_> = runs.into_iter().map(Some).collect();
    let joined = |path: PathBuf| {
        let Some(&index) = run_of.get(&path) else { return Some((path, Vec::new())) };
        let run = waiting[index].take()?;
        let is_whole = Run::find(&run.pattern).is_ok_and(|on_disk| on_disk == run);
        Some((run.pattern, if is_whole { Vec::new() } else { run.numbers }))
    };
    paths.into_iter().filter_map(joined).collect()
}
