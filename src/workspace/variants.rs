//! The looks that a scene compares.

use std::borrow::Cow;

use super::{Item, Pane, Problem, ResolvedMaterial};
use crate::base::{Choice, SharedList};
use crate::data::MinFilter;
use crate::scene::{Diagnostic, Environment, Fog, Layout, Light, Lighting, Object, PaneSettings, Pinned, Scene};

/// The scene's own look, or another that is shown beside it.
pub(super) struct SceneVariant<'a> {
    /// Tells its objects' data from that of the other variants, whose objects have the same ids. The scene's own is 0.
    pub key: usize,
    pub diagnostic: Diagnostic,
    pub lighting: Lighting,
    pub objects: Cow<'a, [Object]>,
    /// Why it is the scene's own look and not the one that was asked for.
    pub problem: Option<Problem>,
    label: Option<String>,
    note: Option<String>,
    fog: Option<Fog>,
    lights: Vec<Light>,
    place: Place,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// As the scene's layout has it.
    InLayout,
    InGrid,
    /// The scene's own look behind a grid. Its data is still built, for the panels.
    Unseen,
}

impl<'a> SceneVariant<'a> {
    /// In the order of their panes.
    pub fn all(scene: &'a Scene) -> Vec<Self> {
        let own = Self {
            key: 0,
            diagnostic: scene.display.diagnostic,
            lighting: scene.lighting.clone(),
            objects: Cow::Borrowed(&scene.objects),
            problem: None,
            label: None,
            note: None,
            fog: scene.fog,
            lights: scene.lights.clone(),
            place: Place::InLayout,
        };
        let mut all = match (&scene.compare.pinned, scene.compare.layout) {
            _ if scene.compare.has_grid() => {
                let look = scene.pin();
                let cells = (1..).zip(scene.compare.grid()).map(|(key, variant)| {
                    let made = variant.apply(&look).map_err(|error| format!("compare, pane {key}: {error}"));
                    Self::cell(key, variant.label, made, &look)
                });
                [Self { place: Place::Unseen, ..own }].into_iter().chain(cells).collect()
            }
            _ if scene.is_side_by_side() => {
                let look = scene.pin();
                let pane = |(key, pane): (usize, &PaneSettings)| {
                    let made = pane.apply(&look, &scene.panes).map_err(|it| format!("panes.{}: {it}", key - 1));
                    Self::cell(key, String::new(), made, &look)
                };
                [Self { place: Place::Unseen, ..own }].into_iter().chain((1..).zip(&scene.panes).map(pane)).collect()
            }
            (Some(pinned), Layout::Split) => {
                let [a, b] = pinned.differences(&scene.pin()).map_or([None, None], |notes| notes.map(Some));
                let first = Self { note: a, ..Self::other(1, "A".into(), pinned.clone()) };
                vec![first, Self { label: Some("B".into()), note: b, ..own }]
            }
            _ => vec![own],
        };
        all.iter_mut()
            .flat_map(|variant| &mut variant.fog)
            .for_each(|fog| _ = fog.color.get_or_insert(scene.background));
        all
    }

    fn other(key: usize, label: String, Pinned { diagnostic, lighting, fog, lights, objects }: Pinned) -> Self {
        let (label, objects, place) = (Some(label).filter(|label| !label.is_empty()), objects.into(), Place::InLayout);
        Self { key, diagnostic, lighting, objects, problem: None, label, note: None, fog, lights, place }
    }

    /// One that could not be `made` shows the scene's own `look`.
    fn cell(key: usize, label: String, made: Result<Pinned, String>, look: &Pinned) -> Self {
        let problem = made.as_ref().err().map(|error| Problem::error(error.clone(), []));
        Self { problem, place: Place::InGrid, ..Self::other(key, label, made.unwrap_or_else(|_| look.clone())) }
    }

    /// The panes that show `items` in this look.
    pub fn panes(&self, items: SharedList<Item>, layout: Layout) -> Vec<Pane> {
        let pane = Pane {
            label: self.label.clone(),
            note: self.note.clone(),
            is_in_grid: self.place == Place::InGrid,
            lighting: self.lighting.clone(),
            fog: self.fog,
            lights: self.lights.iter().map(|light| light.as_drawn()).collect(),
            diagnostic: self.diagnostic,
            drawables: items.iter().flat_map(|item| item.drawables.iter().cloned()).collect(),
            items,
        };
        match (self.place, layout) {
            (Place::Unseen, _) => Vec::new(),
            (Place::InGrid, _) | (_, Layout::Single | Layout::Split) => vec![pane],
            (_, Layout::Environments) => {
                // A combiner that has not been set up is modulate again.
                let modes = Environment::ALL.iter().filter(|&&env| env != Environment::Combine);
                modes.map(|&env| with(&pane, env, |resolved| resolved.base.texturing.env = env)).collect()
            }
            (_, Layout::Filters) => {
                let filtered = |&filter: &MinFilter| {
                    with(&pane, filter, |resolved| {
                        let sampler = &mut resolved.base.texturing.sampler;
                        (sampler.min_filter, sampler.mag_filter) = (filter, filter.within_level());
                    })
                };
                MinFilter::ALL.iter().map(filtered).collect()
            }
        }
    }
}

/// `pane` with `change` made to every material, and labelled with `value`.
fn with(pane: &Pane, value: impl Choice, change: impl Fn(&mut ResolvedMaterial)) -> Pane {
    let mut pane = Pane { label: Some(value.label()), ..pane.clone() };
    let drawables = pane.drawables.iter_mut().chain(pane.items.iter_mut().map(|item| &mut item.main));
    drawables.flat_map(|drawable| drawable.materials.iter_mut().flatten()).for_each(change);
    pane
}
