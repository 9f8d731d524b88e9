//! The looks that a scene compares.

use super::{Item, Pane, ResolvedMaterial};
use crate::base::Choice;
use crate::data::MinFilter;
use crate::scene::{Diagnostic, Environment, Fog, Layout, Light, Lighting, Object, Scene};

/// The scene's own look, or another that is shown beside it.
pub(super) struct SceneVariant<'a> {
    /// Tells its objects' data from that of the other variants, whose objects have the same ids. The scene's own is 0.
    pub key: usize,
    pub label: Option<String>,
    pub diagnostic: Diagnostic,
    pub lighting: Lighting,
    pub fog: Option<Fog>,
    pub lights: &'a [Light],
    pub objects: &'a [Object],
}

impl<'a> SceneVariant<'a> {
    /// In the order of their panes.
    pub fn all(scene: &'a Scene) -> Vec<Self> {
        let pinned = scene.compare.pinned.as_ref().filter(|_| scene.compare.layout == Layout::Split);
        let colored = |fog: Option<Fog>| fog.map(|fog| Fog { color: fog.color.or(Some(scene.background)), ..fog });
        let own = Self {
            key: 0,
            label: pinned.map(|_| "B".into()),
            diagnostic: scene.display.diagnostic,
            lighting: scene.lighting,
            fog: colored(scene.fog),
            lights: &scene.lights,
            objects: &scene.objects,
        };
        let pinned = pinned.map(|pinned| Self {
            key: 1,
            label: Some("A".into()),
            diagnostic: pinned.diagnostic,
            lighting: pinned.lighting,
            fog: colored(pinned.fog),
            lights: &pinned.lights,
            objects: &pinned.objects,
        });
        pinned.into_iter().chain([own]).collect()
    }

    /// The panes that show `items` in this look.
    pub fn panes(&self, items: Vec<Item>, layout: Layout) -> Vec<Pane> {
        let pane = Pane {
            label: self.label.clone(),
            lighting: self.lighting,
            fog: self.fog,
            lights: self.lights.iter().map(|light| light.as_drawn()).collect(),
            diagnostic: self.diagnostic,
            drawables: items.iter().flat_map(|item| item.drawables.clone()).collect(),
            items,
        };
        match layout {
            Layout::Single | Layout::Split => vec![pane],
            Layout::Environments => each(&pane, |resolved, env: Environment| resolved.base.texturing.env = env),
            Layout::Filters => each(&pane, |resolved, filter: MinFilter| {
                let sampler = &mut resolved.base.texturing.sampler;
                (sampler.min_filter, sampler.mag_filter) = (filter, filter.within_level());
            }),
        }
    }
}

/// `pane` once for each value of a setting.
fn each<C: Choice>(pane: &Pane, apply: impl Fn(&mut ResolvedMaterial, C)) -> Vec<Pane> {
    let variant = |&value: &C| {
        let mut pane = Pane { label: Some(value.label()), ..pane.clone() };
        let drawables = pane.drawables.iter_mut().chain(pane.items.iter_mut().map(|item| &mut item.main));
        drawables
            .flat_map(|drawable| drawable.materials.iter_mut().flatten())
            .for_each(|resolved| apply(resolved, value));
        pane
    };
    C::ALL.iter().filter(|value| value.key() != Environment::Combine.key()).map(variant).collect()
}
