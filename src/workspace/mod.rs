//! A document's data: read, reshaped and evaluated in the background, and joined with the document as a [`Stage`].

mod content;
mod diagnostic;
mod draft;
mod library;
mod lines;
mod open;
mod outfit;
mod pick;
mod problem;
mod recovery;
mod request;
mod slot;
mod source;
mod stage;
mod surface;
mod values;
mod watch;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use content::Content;
pub use diagnostic::{Sight, Survey, UvFault, UvField, colors as diagnostic_colors};
pub use draft::{Draft, Drafts};
use glam::DAffine3;
pub use library::{Activity, Library, files_of};
pub use lines::{LineKind, Lines};
pub use open::{Opened, locate};
pub use outfit::{Look, Outfit, Wardrobe, names_of};
pub use pick::Pick;
pub use problem::Problem;
pub use recovery::{Orphan, Recovery, Unsaved};
use request::Request;
use slot::Slot;
pub use source::Source;
pub use stage::{Item, Pane, PaneArea, Plot, Stage, pane_grid, subject_of};
pub use surface::Surface;
pub use values::{Packing, Values};
pub use watch::Watch;

pub use crate::base::Patience;
use crate::base::{Handle, Result, Waker};
use crate::image_cache::Purpose;
use crate::scene::{self, Contour, Cull, Diagnostic, Layout, Light, Lighting, Object, ObjectId, Scene};

/// Holds the data of whichever scene it is last given.
pub struct Workspace {
    library: Library,
    slots: HashMap<(Side, ObjectId), Slot>,
    generation: u64,
    /// Keeps files that were just opened in the library until the scene has taken them up.
    opened: Option<Opened>,
}

/// A pinned look has the same object ids as the scene that it was copied from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    Pinned,
    Live,
}

/// The scene's own look, or the pinned one.
#[derive(Clone, Copy)]
struct Cast<'a> {
    side: Side,
    diagnostic: Diagnostic,
    lighting: &'a Lighting,
    lights: &'a [Light],
    objects: &'a [Object],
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
        Self { library: Library::new(purpose, waker), slots: HashMap::new(), generation: 0, opened: None }
    }

    /// For a command that waits for all of its data.
    pub fn headless(purpose: Purpose) -> Self {
        Self::new(purpose, Arc::new(|| {}))
    }

    /// Another workspace that starts with this one's data, for work that must not disturb it.
    pub fn fork(&self) -> Self {
        let slots = self.slots.iter().map(|(key, slot)| (*key, slot.fork())).collect();
        Self { library: self.library.clone(), slots, generation: self.generation, opened: None }
    }

    pub fn library(&self) -> &Library {
        &self.library
    }

    pub fn waker(&self) -> &Waker {
        &self.library.waker
    }

    /// Reads `inputs`, waiting for them, and makes a scene of them.
    pub fn open(&mut self, inputs: &[PathBuf]) -> Result<Scene> {
        let opened = Opened::read(inputs, &self.library)?;
        let (scene, _) = opened.new_scene();
        self.keep(opened);
        Ok(scene)
    }

    /// Keeps `opened`'s data until the next stage is complete, so that it is not read twice.
    pub fn keep(&mut self, opened: Opened) {
        self.opened = Some(opened);
    }

    /// `scene` at `time`, with as much of its data as is built within `patience`.
    pub fn stage(&mut self, scene: &Scene, time: f64, patience: Patience) -> Stage {
        let Scene { lighting, lights, objects, display, compare, .. } = scene;
        let live = Cast { side: Side::Live, diagnostic: display.diagnostic, lighting, lights, objects };
        let pinned = compare.pinned.as_ref().filter(|_| compare.layout == Layout::Split).map(|pinned| Cast {
            side: Side::Pinned,
            diagnostic: pinned.diagnostic,
            lighting: &pinned.lighting,
            lights: &pinned.lights,
            objects: &pinned.objects,
        });
        let casts: Vec<_> = pinned.into_iter().chain([live]).collect();
        let mut staging = Staging { scene, time, patience: Patience::none(), problems: Vec::new(), is_pending: false };
        // Every job is started before any is waited for.
        let mut panes: Vec<_> = casts.iter().map(|cast| self.pane(cast, &mut staging)).collect();
        if staging.is_pending {
            staging = Staging { patience, problems: Vec::new(), is_pending: false, ..staging };
            panes = casts.iter().map(|cast| self.pane(cast, &mut staging)).collect();
        }
        let in_use: HashSet<_> =
            casts.iter().flat_map(|cast| scene::walk(cast.objects).map(|object| (cast.side, object.id()))).collect();
        self.slots.retain(|key, _| in_use.contains(key));
        self.opened.take_if(|_| !staging.is_pending);

        let at_rest = visible(objects, DAffine3::IDENTITY, 0.0);
        let subject =
            subject_of(at_rest.iter().filter_map(|(object, place)| Some((&**self.content(object.id())?, *place))));
        if let [a, b] = &mut panes[..] {
            (a.label, b.label) = (Some("A".into()), Some("B".into()));
        }
        Stage {
            panes: panes.into_iter().flat_map(|pane| pane.variants(compare.layout)).collect(),
            layout: compare.layout,
            divider: compare.divider,
            camera: scene.camera,
            subject,
            background: scene.background,
            antialias: scene.antialias,
            display: *display,
            legend: scene.legend,
            tiles: scene.tiles,
            problems: staging.problems,
            is_pending: staging.is_pending,
        }
    }

    fn pane(&mut self, cast: &Cast<'_>, staging: &mut Staging<'_>) -> Pane {
        let placed = visible(cast.objects, DAffine3::IDENTITY, staging.time);
        let mut items: Vec<_> =
            placed.into_iter().filter_map(|(object, place)| self.item(object, place, cast, staging)).collect();
        diagnostic::settle_plots(&mut items);
        Pane { label: None, lighting: *cast.lighting, lights: cast.lights.to_vec(), diagnostic: cast.diagnostic, items }
    }

    fn item(&mut self, object: &Object, place: DAffine3, cast: &Cast<'_>, staging: &mut Staging<'_>) -> Option<Item> {
        let slot = self.slots.entry((cast.side, object.id())).or_default();
        let step_for = |slot: &Slot| {
            let count = slot.content.as_ref().map_or(1, |content| content.source.step_count());
            object.step.unwrap_or_else(|| staging.scene.animation.step_at(staging.time, count))
        };
        // Only the loaded model knows how many steps there are, so the step may change once it is there.
        let is_settled = loop {
            let step = step_for(slot);
            let request = Request::new(object, place.matrix3, cast, step, staging.scene.tiles.force, self.generation);
            let is_settled = slot.settle(&request, &self.library, staging.patience);
            if step == step_for(slot) {
                break is_settled;
            }
        };
        staging.is_pending |= !is_settled;
        let problems = slot
            .failure
            .iter()
            .map(|(_, problem)| problem)
            .chain(slot.content.iter().flat_map(|content| &content.problems));
        for problem in problems.filter(|_| cast.side == Side::Live || slot.content.is_none()) {
            staging.problems.push((object.id(), problem.clone()));
        }
        staging.problems.dedup();

        let content = slot.content.clone()?;
        // Values that are still those of another view would be shown under the wrong legend.
        let is_built = |contour: &Contour| {
            UvField::named_by(contour) == content.request.contour.as_ref().and_then(UvField::named_by)
        };
        let contour = diagnostic::contour_in(cast.diagnostic, object).filter(is_built);
        let plot = contour.as_ref().zip(content.values.as_ref()).map(|(contour, values)| {
            let histogram = contour.needs_histogram().then(|| values.histogram(&self.library.waker, staging.patience));
            staging.is_pending |= matches!(histogram, Some(None));
            Plot {
                contour: contour.clone(),
                bands: contour.resolve(content.field_range.unwrap_or([0.0, 1.0]), histogram.flatten()),
            }
        });
        let mut item = Item::new(object, content, place, plot);
        if cast.diagnostic == Diagnostic::BackFaces {
            item.cull = Cull::None;
        }
        Some(item)
    }

    /// An object's latest data. A hidden object keeps what it last had.
    pub fn content(&self, id: ObjectId) -> Option<&Handle<Content>> {
        self.slots.get(&(Side::Live, id))?.content.as_ref()
    }

    /// Starts simplifying the surfaces that are too large to draw smoothly, and waits for them within `patience`.
    pub fn prepare_drafts(&self, stage: &Stage, patience: Patience) {
        let count = |item: &Item| item.content.surface.model.mesh.triangles.len();
        let total: usize = stage.main_pane().items.iter().map(count).sum();
        for item in stage.panes.iter().flat_map(|pane| &pane.items).filter(|_| !stage.is_pending) {
            let Content { drafts, surface, values, .. } = &*item.content;
            drafts.prepare(surface, values.as_ref(), count(item) as f64 / total.max(1) as f64, patience);
        }
    }

    /// Every file that the last stage was made from, or that it lacked.
    pub fn files(&self) -> BTreeSet<PathBuf> {
        let used = self.slots.values().flat_map(|slot| &slot.content).flat_map(|content| content.files());
        let failed =
            self.slots.values().flat_map(|slot| &slot.failure).flat_map(|(request, _)| request.source.file.as_deref());
        used.chain(failed).map(Path::to_owned).collect()
    }

    /// Reads `path` again for the next stage. If that fails, the data from before stays.
    pub fn reload(&mut self, path: &Path) {
        self.library.forget(path);
        self.generation += 1;
    }
}

/// The visible objects that have a surface, each with its place in the world.
fn visible(objects: &[Object], world_from_parent: DAffine3, time: f64) -> Vec<(&Object, DAffine3)> {
    let mut placed = Vec::new();
    for object in objects.iter().filter(|object| object.visible) {
        let place = world_from_parent * object.parent_from_object(time);
        placed.extend((!object.is_group()).then_some((object, place)));
        placed.extend(visible(&object.children, place, time));
    }
    placed
}
