//! Views that the user kept, which are also the slides of a lesson.

use serde::{Deserialize, Serialize};

use super::check::{self, Checked, under};
use super::{Camera, Color, Compare, Display, Fog, Legend, Light, Lighting, Object, Scene, is_default};
use crate::base::Result;

/// A camera that the user kept, and perhaps the whole look with it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SavedView {
    pub name: String,
    /// Shown under the picture.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub caption: String,
    pub camera: Camera,
    pub look: Option<Look>,
}

/// All that decides a scene's picture, apart from the camera and the clock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    pub title: Option<String>,
    pub background: Color,
    pub antialias: bool,
    pub lighting: Lighting,
    pub fog: Option<Fog>,
    pub display: Display,
    pub legend: Legend,
    pub lights: Vec<Light>,
    pub objects: Vec<Object>,
    #[serde(skip_serializing_if = "is_default")]
    pub compare: Compare,
}

impl Default for Look {
    fn default() -> Self {
        Scene::default().look()
    }
}

impl SavedView {
    /// Every list of objects that it holds.
    pub(super) fn object_lists(&mut self) -> impl Iterator<Item = &mut Vec<Object>> {
        self.look.iter_mut().flat_map(|Look { objects, compare, .. }| {
            compare.pinned.iter_mut().map(|pinned| &mut pinned.objects).chain([objects])
        })
    }

    pub(super) fn check(&self) -> Checked {
        under("camera", check::camera(&self.camera))?;
        let Some(look) = &self.look else { return Ok(()) };
        under("look", check::look(look.fog.as_ref(), &look.lights, &look.objects))?;
        under("look.compare", look.compare.check())
    }
}

impl Scene {
    pub fn look(&self) -> Look {
        let Self { title, background, antialias, lighting, fog, display, legend, lights, objects, compare, .. } =
            self.clone();
        Look { title, background, antialias, lighting, fog, display, legend, lights, objects, compare }
    }

    pub fn set_look(&mut self, look: Look) {
        let Look { title, background, antialias, lighting, fog, display, legend, lights, objects, compare } = look;
        let rest = std::mem::take(self);
        *self = Self { title, background, antialias, lighting, fog, display, legend, lights, objects, compare, ..rest };
    }

    /// Takes the camera of the saved view `index`, and its look if it has one.
    pub fn show_view(&mut self, index: usize) {
        let Some(SavedView { camera, look, .. }) = self.views.get(index).cloned() else { return };
        self.camera = camera;
        look.into_iter().for_each(|look| self.set_look(look));
    }

    /// The index of the saved view that has this name, in any letter case, or this number counted from 1.
    pub fn find_view(&self, name: &str) -> Result<usize> {
        let named = self.views.iter().position(|view| view.name.to_lowercase() == name.trim().to_lowercase());
        let numbered = || name.trim().parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < self.views.len());
        named.or_else(numbered).ok_or_else(|| {
            let listed = self.views.iter().enumerate().map(|(index, view)| format!("{} `{}`", index + 1, view.name));
            match listed.collect::<Vec<_>>().join(", ") {
                list if list.is_empty() => "the scene has no saved views".into(),
                list => format!("there is no saved view `{name}`; the scene has {list}").into(),
            }
        })
    }

    /// The scene's own lighting, and that of its saved and pinned looks.
    pub(super) fn lightings_mut(&mut self) -> impl Iterator<Item = &mut Lighting> {
        let saved = self.views.iter_mut().flat_map(|view| &mut view.look).map(|it| (&mut it.lighting, &mut it.compare));
        let looks = saved.chain([(&mut self.lighting, &mut self.compare)]);
        looks.flat_map(|(own, compare)| compare.pinned.iter_mut().map(|pinned| &mut pinned.lighting).chain([own]))
    }

    /// Visits the paths that the grids of the scene and of its saved views name.
    pub(super) fn for_each_grid_path(&mut self, visit: &mut impl FnMut(&mut std::path::PathBuf)) {
        let saved = self.views.iter_mut().flat_map(|view| &mut view.look).map(|look| &mut look.compare);
        saved.chain([&mut self.compare]).for_each(|compare| compare.for_each_grid_path(visit));
    }
}
