//! Results, steps or fields side by side.

use serde::{Deserialize, Serialize};

use super::check::{Checked, each, require, within};
use super::{
    Camera, Component, Contour, MAX_VARIANTS, Object, ObjectId, ObjectRef, Pinned, Scene, StepChoice, Variant, View,
    walk, walk_mut,
};
use crate::base::Result;

/// One pane of a figure. What it leaves out is as the scene has it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PaneSettings {
    /// Left out: a letter, and what tells it from the other panes.
    pub label: Option<String>,
    /// It shows here, and the objects that other panes name do not.
    pub object: Option<ObjectRef>,
    pub step: Option<StepChoice>,
    pub field: Option<String>,
    pub component: Option<Component>,
    /// Plots the difference from this object.
    pub minus: Option<ObjectRef>,
    /// Of its legend, and so of the panes that share that.
    pub title: Option<String>,
    /// Any other settings, each as for `--set`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub set: Vec<String>,
}

impl PaneSettings {
    /// Its `set`, which a grid's variant already knows how to check and apply.
    pub(super) fn variant(&self) -> Variant {
        Variant { set: self.set.clone(), ..Variant::default() }
    }

    /// `look` as this pane shows it. `all` are the figure's panes.
    pub fn apply(&self, look: &Pinned, all: &[Self]) -> Result<Pinned> {
        let own = self.object.as_ref().map(|it| it.find(&look.objects, None).map(Object::id)).transpose()?;
        let named = all.iter().filter_map(|pane| pane.object.as_ref()?.find(&look.objects, None).ok());
        let named: Vec<_> = named.map(Object::id).collect();
        let mut look = look.clone();
        walk_mut(&mut look.objects, &mut |object| {
            if own.is_some() && named.contains(&object.id()) {
                object.visible = own == Some(object.id());
            }
            if own.is_none() {
                self.change(object, false);
            } else if own == Some(object.id()) {
                let is_alone = !object.is_group();
                walk_mut(std::slice::from_mut(object), &mut |object| self.change(object, is_alone));
            }
        });
        if !self.set.is_empty() {
            look = self.variant().apply(&look)?;
        }
        Ok(look)
    }

    /// An object that has no contours gets them only if the pane `is_named` after it.
    fn change(&self, object: &mut Object, is_named: bool) {
        object.step = self.step.or(object.step);
        let before = object.contour.as_ref().and_then(Contour::named_quantity);
        if let Some(field) = self.field.as_ref().filter(|_| is_named) {
            object.contour.get_or_insert_with(|| Contour::of(field));
        }
        let Some(contour) = &mut object.contour else { return };
        if let Some(field) = self.field.as_ref().filter(|&field| !contour.plots_field(field)) {
            contour.set_field(field);
        }
        if self.component.is_some() && self.component != contour.component {
            // The bands stay, since a field's components share a legend.
            (contour.component, contour.title) = (self.component.clone(), None);
        }
        if self.minus.is_some() {
            contour.set_minus(self.minus.clone());
        }
        contour.title = self.title.clone().or(contour.title.take());
        if let Some((before, after)) = before.zip(contour.named_quantity()) {
            object.hold_levels(&before, &after);
        }
    }
}

impl Contour {
    fn plots_field(&self, field: &str) -> bool {
        self.field.as_deref() == Some(field) && self.formula.is_none() && self.distance_to.is_none()
    }
}

pub(super) fn check_panes(panes: &[PaneSettings], columns: Option<u32>) -> Checked {
    require(panes.len() <= MAX_VARIANTS, "panes", format_args!("there can be at most {MAX_VARIANTS}"))?;
    within(columns, 1..=MAX_VARIANTS as u32, "pane_columns")?;
    each("panes", panes, |pane| pane.variant().check())
}

impl Scene {
    /// Whether its panes show. A comparison of looks takes their place while it lasts.
    pub fn is_side_by_side(&self) -> bool {
        !self.panes.is_empty() && !self.compare.has_grid() && self.compare.layout == super::Layout::Single
    }

    /// Gives each of `ids` a pane, after those that there are.
    pub fn add_panes_for(&mut self, ids: &[ObjectId]) {
        let is_named = |id: ObjectId| {
            let mut named = self.panes.iter().filter_map(|pane| pane.object.as_ref()?.find(&self.objects, None).ok());
            named.any(|object| object.id() == id)
        };
        let new: Vec<_> = ids.iter().copied().filter(|&id| !is_named(id)).collect();
        // Two objects of one name are both renamed, and not only the first.
        let names: Vec<_> = new.iter().map(|&id| self.clone().refer_to(id)).collect();
        for (id, name) in new.into_iter().zip(names).take(MAX_VARIANTS.saturating_sub(self.panes.len())) {
            if let Some(ObjectRef::Name(name)) = name.filter(|it| it.find(&self.objects, None).is_err()) {
                self.rename(id, Some(name));
            }
            let object = self.refer_to(id);
            self.panes.push(PaneSettings { object, ..PaneSettings::default() });
        }
    }

    /// The notes of the other panes stay with them.
    pub fn remove_pane(&mut self, index: usize) {
        self.panes.remove(index);
        self.notes.retain(|note| note.pane != Some(index));
        self.notes.iter_mut().flat_map(|note| &mut note.pane).for_each(|pane| *pane -= usize::from(*pane > index));
    }

    /// The objects that panes name, with those below them, each once.
    pub fn pane_objects(&self) -> Vec<ObjectId> {
        let named = self.panes.iter().filter_map(|pane| pane.object.as_ref()?.find(&self.objects, None).ok());
        let mut ids = Vec::new();
        for object in named.flat_map(|object| walk(std::slice::from_ref(object))) {
            ids.extend(Some(object.id()).filter(|id| !ids.contains(id)));
        }
        ids
    }
}

impl Camera {
    /// A camera that looks the way that `view` does, and fits the scene however its panes are arranged.
    pub fn refitted(&self, view: &View) -> Self {
        let (side, up) = (Some(view.axes().z_axis), Some(view.up));
        if self.is_fitted() { *self } else { Self { eye: None, target: None, height: None, side, up, ..*self } }
    }
}
