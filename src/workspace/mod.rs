//! A document's data: read, reshaped and evaluated in the background, and joined with the document as a [`Stage`].

mod content;
mod diagnostic;
pub(crate) mod draping;
mod drawable;
mod file_cache;
mod first_look;
mod in_memory;
mod lettering;
mod lines;
mod lod;
mod materials;
mod object_data;
mod open;
mod overlays;
mod pane;
mod pick;
mod pipeline;
mod problem;
mod raster_field;
mod recovery;
mod shared_bands;
mod stage;
mod stages;
mod surface;
mod terrain;
mod values;
mod variants;
mod watch;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use content::{Content, Source};
pub use diagnostic::Sight;
pub(crate) use diagnostic::{Survey, UvFault, UvField, colors as diagnostic_colors};
pub use drawable::{Banding, Drawable, DrawableData, Role};
pub(crate) use file_cache::{Activity, FileCache, files_of};
use glam::{DAffine3, DMat3};
pub use lettering::Lettering;
pub use lines::{LineKind, Lines};
pub use lod::*;
pub use materials::*;
use object_data::ObjectData;
pub(crate) use open::{Opened, locate};
pub(crate) use overlays::Header;
pub use overlays::Overlays;
pub use pane::*;
pub use pick::*;
use pipeline::{Other, Request};
pub use problem::Problem;
pub(crate) use raster_field::is_raster;
pub(crate) use recovery::{Orphan, Recovery, Unsaved};
use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use shared_bands::are_comparable;
pub(crate) use stage::subject_of;
pub use stage::{Item, Plot, Stage};
pub(crate) use stages::against::Against;
pub(crate) use stages::extracts;
pub(crate) use stages::read::ReadStep;
pub(crate) use stages::steps::AllSteps;
pub use surface::Surface;
pub use terrain::Fineness;
pub(crate) use values::Packing;
pub use values::Values;
use variants::SceneVariant;
pub(crate) use watch::Watch;

pub use crate::base::Patience;
use crate::base::{Handle, Progress, Result, Waker};
use crate::data::{Model, Step};
use crate::image_cache::Purpose;
use crate::scene::{self, Contour, Cull, Diagnostic, Object, ObjectId, Scene, StepChoice};

/// Holds the data of whichever scene it is last given.
pub struct Workspace {
    file_cache: FileCache,
    /// By [`SceneVariant::key`] and object.
    objects: FxHashMap<(usize, ObjectId), ObjectData>,
    /// Keeps files that were just opened in the cache until the scene has taken them up.
    opened: Option<Opened>,
    /// The last stage if it was complete, with its scene and time. It serves until more than the camera changes.
    complete: Option<(Scene, f64, Stage)>,
}

/// What staging one scene gathers on the way.
struct Staging<'a> {
    scene: &'a Scene,
    time: f64,
    patience: Patience,
    problems: Vec<(ObjectId, Problem)>,
    is_pending: bool,
}

impl Workspace {
    /// `waker` is called, from any thread, whenever there is something new to show.
    pub fn new(purpose: Purpose, waker: Waker) -> Self {
        Self { file_cache: FileCache::new(purpose, waker), objects: FxHashMap::default(), opened: None, complete: None }
    }

    /// For a command that waits for all of its data.
    pub fn headless(purpose: Purpose) -> Self {
        Self::new(purpose, Arc::new(|| {}))
    }

    /// Another workspace that starts with this one's data, for work that must not disturb it.
    pub fn fork(&self) -> Self {
        let objects = self.objects.iter().map(|(key, data)| (*key, data.fork())).collect();
        Self { file_cache: self.file_cache.clone(), objects, opened: None, complete: None }
    }

    pub fn file_cache(&self) -> &FileCache {
        &self.file_cache
    }

    pub fn waker(&self) -> &Waker {
        &self.file_cache.waker
    }

    /// Reads `inputs`, waiting for them, and makes a scene of them.
    pub fn open(&mut self, inputs: &[PathBuf]) -> Result<Scene> {
        let opened = Opened::read(inputs, &self.file_cache, &Progress::default())?;
        let (scene, _) = opened.new_scene();
        self.keep(opened);
        Ok(scene)
    }

    /// Keeps `opened`'s data until the next stage is complete, so that it is not read twice.
    pub fn keep(&mut self, opened: Opened) {
        (self.opened, self.complete) = (Some(opened), None);
    }

    /// `scene` at `time`, with as much of its data as is built within `patience`.
    pub fn stage(&mut self, scene: &Scene, time: f64, patience: Patience) -> Stage {
        if let Some((staged, staged_time, stage)) = &mut self.complete {
            (staged.camera, stage.camera) = (scene.camera, scene.camera);
            // Objects compare without their ids.
            let ids = |scene| scene::walk(scene).map(Object::id);
            if (&*staged, *staged_time) == (scene, time) && ids(&staged.objects).eq(ids(&scene.objects)) {
                return stage.clone();
            }
        }
        let stage = self.new_stage(scene, time, patience);
        self.complete = (!stage.is_pending).then(|| (scene.clone(), time, stage.clone()));
        stage
    }

    fn new_stage(&mut self, scene: &Scene, time: f64, patience: Patience) -> Stage {
        let variants = SceneVariant::all(scene);
        let mut staging = Staging { scene, time, patience: Patience::none(), problems: Vec::new(), is_pending: false };
        // Every job is started before any is waited for.
        let mut panes = self.panes(&variants, &mut staging);
        if staging.is_pending {
            staging = Staging { patience, problems: Vec::new(), is_pending: false, ..staging };
            panes = self.panes(&variants, &mut staging);
        }
        let first = scene.objects.first().map(Object::id);
        staging.problems.extend(variants.iter().filter_map(|variant| first.zip(variant.problem.clone())));
        let mut problems = Vec::new();
        let lettering = Arc::new(Lettering::of(scene, &mut problems));
        staging.problems.extend(problems.into_iter().filter_map(|problem| first.zip(Some(problem))));
        let in_use: FxHashSet<_> = variants
            .iter()
            .flat_map(|variant| scene::walk(&variant.objects).map(|object| (variant.key, object.id())))
            .collect();
        self.objects.retain(|key, _| in_use.contains(key));
        self.opened.take_if(|_| !staging.is_pending);

        // Panes that are side by side may show what the scene itself does not, and one camera must hold it all.
        let fitted = variants.iter().filter(|variant| (variant.key != 0) == scene.is_side_by_side());
        let at_rest: Vec<_> = fitted
            .flat_map(|it| visible(&it.objects, DAffine3::IDENTITY, 0.0).into_iter().map(|placed| (it.key, placed)))
            .filter_map(|(key, (object, place))| Some((&**self.objects.get(&(key, object.id()))?.content()?, place)))
            .collect();
        let mut subject = subject_of(at_rest.iter().copied());
        if lettering.axes.is_some() {
            // The axes run along the box, which reaches further than the ball around a round thing.
            subject.radius = subject.radius.max(subject.bounds.diagonal() / 2.0);
        }
        let mut stage = Stage {
            panes,
            layout: scene.compare.layout,
            divider: scene.compare.divider,
            camera: scene.camera,
            subject,
            background: scene.background,
            antialias: scene.antialias,
            display: scene.display,
            title: scene.title.clone(),
            legend: scene.legend,
            legend_room: None,
            lettering,
            room: Room::default(),
            tiles: scene.tiles,
            problems: staging.problems,
            is_pending: staging.is_pending,
        };
        let Pane { diagnostic, items, .. } = stage.main_pane();
        let has_legend =
            *diagnostic != Diagnostic::None || items.iter().flat_map(|item| &item.plot).any(|it| it.contour.fill);
        stage.legend_room =
            (has_legend && scene.legend.visible && stage.panes.len() <= 2).then_some(scene.legend.orientation);
        stage
    }

    /// `scene` at `time` with all of its data, unless `progress` is cancelled first.
    pub fn complete_stage(&mut self, scene: &Scene, time: f64, progress: &Progress) -> Result<Stage> {
        loop {
            progress.check()?;
            let stage = self.stage(scene, time, Patience::Until(std::time::Instant::now() + CANCEL_INTERVAL));
            if !stage.is_pending {
                return Ok(stage);
            }
        }
    }

    fn panes(&mut self, variants: &[SceneVariant<'_>], staging: &mut Staging<'_>) -> Vec<Pane> {
        let (scene, mut looks) = (staging.scene, Vec::new());
        for variant in variants {
            let placed = visible(&variant.objects, DAffine3::IDENTITY, staging.time).into_iter();
            let mut plotted: Vec<_> = placed
                .filter_map(|(object, place)| Some((object, place, self.settle(object, place, variant, staging)?)))
                .collect();
            diagnostic::settle_plots(plotted.iter_mut().map(|(.., (content, plot))| (&**content, plot)).collect());
            looks.push((variant, plotted));
        }
        if scene.is_side_by_side() && scene.legend.shared != Some(false) {
            let shown = looks.iter_mut().filter(|(it, _)| it.key != 0 && it.diagnostic == Diagnostic::None);
            let mut plots = Vec::new();
            for (variant, plotted) in shown {
                let title = scene.panes[variant.key - 1].title.as_ref();
                plots.extend(
                    plotted.iter_mut().filter_map(|(.., (content, plot))| Some((&**content, plot.as_mut()?, title))),
                );
            }
            shared_bands::share_bands(plots, scene.legend.shared == Some(true), self.waker());
        }
        let mut panes = Vec::new();
        for (variant, plotted) in looks {
            let item = |(object, place, (content, plot)): (&Object, _, _)| {
                let data = self.objects.entry((variant.key, object.id())).or_default();
                let mut item = data.item(object, content, place, plot);
                if variant.diagnostic == Diagnostic::BackFaces {
                    item.drawables.iter_mut().chain([&mut item.main]).for_each(|drawable| drawable.cull = Cull::None);
                }
                item
            };
            panes.extend(variant.panes(plotted.into_iter().map(item).collect(), scene.compare.layout));
        }
        panes
    }

    /// Brings one object's content toward its settings, and gives the latest with its plot.
    fn settle(
        &mut self,
        object: &Object,
        place: DAffine3,
        variant: &SceneVariant<'_>,
        staging: &mut Staging<'_>,
    ) -> Option<(Handle<Content>, Option<Plot>)> {
        let (Staging { scene, time, .. }, files) = (&*staging, &self.file_cache);
        // Another look starts from the scene's own data, and so redoes only the stages in which it differs.
        let (key, own) = ((variant.key, object.id()), self.objects.get(&(0, object.id())));
        let start = own.filter(|_| !self.objects.contains_key(&key)).map(ObjectData::fork);
        let data = self.objects.entry(key).or_insert_with(|| start.unwrap_or_default());
        let contour = diagnostic::contour_in(variant.diagnostic, object);
        let counts_texels =
            matches!(contour.as_ref().and_then(UvField::named_by), Some(UvField::Density | UvField::Stretch));
        let step_and_phase = |data: &ObjectData| {
            let source = data.content().map(|content| &content.source);
            let by_clock = || StepChoice::Number(scene.animation.step_at(*time, source.map_or(1, Source::step_count)));
            let deform =
                object.deform.as_ref().filter(|_| source.and_then(Source::shown_step).is_some_and(Step::is_mode));
            (object.step.unwrap_or_else(by_clock), deform.map_or(1.0, |deform| deform.phase(*time)))
        };
        // Only the loaded model knows its steps, so the request may change once it is there.
        let (request, is_settled) = loop {
            let (step, phase) = step_and_phase(data);
            let request = Request {
                object: object.without_children(),
                other: Other::of(object, &variant.objects),
                step,
                phase,
                diagnostic: variant.diagnostic,
                lit_at_vertices: variant.lighting.shading.is_at_vertices(),
                force_tiles: scene.tiles.force,
                environment: variant.lighting.environment.file.clone(),
                stretch: if counts_texels { diagnostic::shape_of(place.matrix3) } else { DMat3::IDENTITY },
                revision: data.revision,
                files: files.clone(),
            };
            let is_settled = data.settle(&request, staging.patience);
            if (step, phase) == step_and_phase(data) {
                break (request, is_settled);
            }
        };
        if is_settled {
            let count = data.content().map_or(1, |content| content.source.step_count());
            let plays = files.is_for_window() && scene.animation.playing && object.step.is_none() && count > 1;
            let next = time + scene.animation.speed.signum() / scene.animation.steps_per_second;
            data.read_ahead(request, plays.then(|| scene.animation.step_at(next, count)));
        }
        staging.is_pending |= !is_settled;
        if (variant.key != 0) == staging.scene.is_side_by_side() || data.content().is_none() {
            let own = data.content().into_iter().flat_map(|content| content.problems.iter().cloned());
            for problem in data.failure().into_iter().chain(own).map(|problem| (object.id(), problem)) {
                staging.problems.extend(Some(problem).filter(|problem| !staging.problems.contains(problem)));
            }
        }

        let content = data.content()?.clone();
        // Values that are still those of another view would be shown under the wrong legend.
        let is_built =
            |contour: &Contour| UvField::named_by(contour) == content.contour.as_ref().and_then(UvField::named_by);
        let plot = contour.filter(is_built).zip(content.main.values.as_ref()).map(|(contour, values)| {
            let histogram = contour.needs_histogram().then(|| values.histogram(&files.waker, staging.patience));
            staging.is_pending |= matches!(histogram, Some(None));
            let bands = contour.resolve(content.field_range.unwrap_or([0.0, 1.0]), histogram.flatten());
            Plot { contour: Contour { unit: contour.unit.or_else(|| content.unit.clone()), ..contour }, bands }
        });
        Some((content, plot))
    }

    /// An object's latest data. A hidden object keeps what it last had.
    pub fn content(&self, id: ObjectId) -> Option<&Handle<Content>> {
        self.objects.get(&(0, id))?.content()
    }

    /// An object's model if it has been read, which it may be before the object has content, or while it is hidden.
    pub fn model_of(&self, object: &Object) -> Option<Handle<Model>> {
        let built = self.content(object.id()).map(|content| content.source.model.clone());
        built.or_else(|| self.file_cache.loaded_model(object.file.as_ref()?, file_cache::ModelOptions::of(object)))
    }

    /// Every file that the last stage was made from or lacked, and the folders in which new steps appear.
    pub fn files(&self) -> BTreeSet<PathBuf> {
        self.objects.values().flat_map(ObjectData::files).map(Path::to_owned).collect()
    }

    /// The reading and building that is going on now.
    pub fn activities(&self) -> Vec<Activity> {
        let mut activities = self.file_cache.activities();
        for (file, progress) in self.objects.values().filter_map(ObjectData::activity) {
            if !activities.iter().any(|activity| activity.file == file) {
                activities.push(Activity { file: file.to_owned(), progress: progress.clone() });
            }
        }
        activities
    }

    /// Reads `path` again for the next stage. If that fails, the data from before stays.
    pub fn reload(&mut self, path: &Path) {
        self.complete = None;
        self.file_cache.forget(path);
        self.objects.values_mut().for_each(|data| data.revision.0 += u64::from(data.may_depend_on(path)));
    }
}

/// How often a wait looks whether it has been cancelled.
const CANCEL_INTERVAL: std::time::Duration = std::time::Duration::from_millis(50);

/// The visible objects that have a model, each with its place in the world.
fn visible(objects: &[Object], world_from_parent: DAffine3, time: f64) -> Vec<(&Object, DAffine3)> {
    let mut placed = Vec::new();
    for object in objects.iter().filter(|object| object.visible) {
        let place = world_from_parent * object.parent_from_object(time);
        placed.extend((!object.is_group()).then_some((object, place)));
        placed.extend(visible(&object.children, place, time));
    }
    placed
}
