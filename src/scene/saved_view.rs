//! Views that the user kept, which are also the slides of a lesson.

use serde::{Deserialize, Serialize};

use super::check::{self, Checked, under};
use super::{
    Axes, Camera, Color, Compare, Display, Fog, Legend, Light, Lighting, Note, Object, PaneSettings, ScaleBar, Scene,
    is_default,
};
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
    pub caption: Option<String>,
    pub font: Option<String>,
    pub pane_columns: Option<u32>,
    pub background: Color,
    pub antialias: bool,
    pub lighting: Lighting,
    pub fog: Option<Fog>,
    pub display: Display,
    pub legend: Legend,
    pub scale_bar: Option<ScaleBar>,
    pub axes: Option<Axes>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub panes: Vec<PaneSettings>,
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
        under("look", super::notes::check_notes(&look.notes, look.scale_bar.as_ref()))?;
        under("look", super::panes::check_panes(&look.panes, look.pane_columns))?;
        under("look.compare", look.compare.check())
    }
}

/// Writes the copying both ways from one list. The compiler refuses a list that lacks a field of [`Look`].
macro_rules! look_of_fields {
    ($($field:ident),+) => {
        impl Scene {
            pub fn look(&self) -> Look {
                Look { $($field: Clone::clone(&self.$field)),+ }
            }

            pub fn set_look(&mut self, look: Look) {
                $(self.$field = look.$field;)+
            }
        }
    };
}

look_of_fields! {
    title, caption, font, pane_columns, background, antialias, lighting, fog, display, legend, scale_bar, axes, notes,
    panes, lights, objects, compare
}

impl Scene {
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
        let saved = self.views.iter_mut().flat_map(|view| &mut view.look).map(|it| (&mut it.compare, &mut it.panes));
        for (compare, panes) in saved.chain([(&mut self.compare, &mut self.panes)]) {
            compare.for_each_grid_path(visit);
            for pane in panes {
                let mut variant = pane.variant();
                variant.for_each_path(visit);
                pane.set = variant.set;
            }
        }
    }
}
