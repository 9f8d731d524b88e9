//! From the files that a user names to a scene.

use std::path::{Path, PathBuf};

use glam::DVec3;

use super::FileCache;
use super::file_cache::{LoadHandle, ModelFile, ModelOptions};
use crate::assets::{self, EXAMPLES, Example};
use crate::base::{Handle, Progress, Result};
use crate::data::picture::Picture;
use crate::data::{Field, Model, ModelKind, PictureSource, Wrap};
use crate::filters::{Shape, ShapeKind};
use crate::formats;
use crate::scene::{self, Camera, Color, Contour, MaterialSettings, Object, ObjectId, Projection, Scene, StepChoice};

/// Files that were all read without fault. Holding it keeps their data in the cache.
#[derive(Clone)]
pub struct Opened {
    /// The scene file among them, if any.
    pub scene: Option<(PathBuf, Scene)>,
    models: Vec<(PathBuf, LoadHandle<ModelFile>)>,
    pictures: Vec<(PathBuf, LoadHandle<Handle<Picture>>)>,
    /// What the scene file names, which may still be on its way or fail.
    ahead: (Vec<LoadHandle<ModelFile>>, Vec<LoadHandle<Handle<Picture>>>),
}

impl Opened {
    /// Reads scene, model and picture files and `example:NAME`, side by side, and waits for them.
    pub fn read(inputs: &[PathBuf], file_cache: &FileCache, progress: &Progress) -> Result<Self> {
        let mut opened = Self { scene: None, models: Vec::new(), pictures: Vec::new(), ahead: Default::default() };
        for input in inputs {
            let path = locate(input)?;
            if formats::extension(&path) == scene::EXTENSION {
                let scene = Scene::load(&path)?;
                if let Some((first, _)) = opened.scene.replace((path, scene)) {
                    return Err(format!(
                        "{} and {} are both scenes; open one at a time",
                        first.display(),
                        input.display()
                    )
                    .into());
                }
            } else if formats::is_picture(&path) {
                opened.pictures.push((path.clone(), file_cache.picture(&PictureSource::File(path), None, false)));
            } else {
                opened.models.push((path.clone(), file_cache.model(&path, &ModelOptions::default(), None)));
            }
        }
        opened.models.iter().try_for_each(|(_, load)| load.wait_unless_cancelled(progress).map(drop))?;
        opened.pictures.iter().try_for_each(|(_, load)| load.wait_unless_cancelled(progress).map(drop))?;
        Ok(opened)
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
        let first = self.models.first().and_then(|(_, load)| load.value());
        match first.map(|file| &file.model) {
            Some(model) => {
                scene.camera.up = (model.kind != ModelKind::Surface).then_some(DVec3::Z);
                scene.animation.playing = model.timeline.is_none();
            }
            None => {
                scene.camera = Camera { projection: Projection::Orthographic, flat: true, ..Camera::default() };
                scene.display.axes = false;
            }
        }
        let added = self.add_to(&mut scene, None);
        // A plot is meant for a page, and the dark end of a colour map would be lost on the usual background.
        if scene.objects.iter().any(|object| object.contour.is_some()) {
            scene.background = Color::WHITE;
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
        for (path, model) in self.models.iter().filter_map(|(path, load)| Some((path, &load.value()?.model))) {
            added.push(object_for_model(path, model, pictures.next().map(|(path, _)| path.as_path())));
        }
        let mut right_edge = None;
        for (path, picture) in pictures {
            let (mut plane, half_width) = plane_for_picture(path, picture);
            plane.translate.x = right_edge.map_or(0.0, |edge| edge + 0.1 + half_width);
            right_edge = Some(plane.translate.x + half_width);
            added.push(plane);
        }
        last = added.last().map(Object::id).or(last);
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
        _ => Ok(scene::resolve(Path::new("."), input)),
    }
}

/// A result opens contoured by its first field that varies, unless it has colours of its own or is given a picture.
fn object_for_model(path: &Path, model: &Model, picture: Option<&Path>) -> Object {
    let mut object = Object { file: Some(path.to_owned()), ..Object::default() };
    let has_colors = model.mesh.colors.is_some() || model.materials.iter().any(|material| material.texture.is_some());
    let varies = |field: &&Field| {
        field.read(&Progress::default()).ok().and_then(|tuples| tuples.range()).is_some_and(|[min, max]| min < max)
    };
    if let Some(field) = model.fields.iter().find(varies).or(model.fields.first()).filter(|_| !has_colors) {
        object.contour = Some(Contour { automatic: true, ..Contour::of(&field.name) });
    }
    if let Some(picture) = picture {
        object.set_picture(picture.to_owned());
    }
    if model.materials.is_empty() && (object.contour.is_some() || picture.is_some()) {
        object.material = MaterialSettings::white();
    }
    if model.kind == ModelKind::Heights {
        object.exaggeration = formats::heights::suggested_exaggeration(model);
        object.texture.wrap = Some([Wrap::ClampToEdge; 2]);
    }
    object
}

/// An unlit plane 2 units tall in the picture's proportions, and half its width.
fn plane_for_picture(path: &Path, picture: &Picture) -> (Object, f64) {
    let [width, height] = picture.size().map(f64::from);
    let mut plane = Object {
        name: path.file_name().map(|name| name.to_string_lossy().into_owned()),
        shape: Some(Shape { size: Some([2.0 * width / height, 2.0]), ..Shape::new(ShapeKind::Plane) }),
        material: MaterialSettings { unlit: Some(true), ..MaterialSettings::white() },
        ..Object::default()
    };
    plane.set_picture(path.to_owned());
    plane.texture.wrap = Some([Wrap::ClampToEdge; 2]);
    (plane, width / height)
}
