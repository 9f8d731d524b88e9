//! The clipping plane in the viewport.

use egui::Ui;
use glam::DVec3;

use super::handle::Lens;
use super::plane_handle::{Plane, PlaneEdit, PlaneHandle};
use crate::scene::Clip;
use crate::ui::extent::Extent;
use crate::ui::{Context, Tool, Viewport};
use crate::workspace::Item;

#[derive(Default)]
pub struct ClipHandle {
    extent: Extent,
    handle: PlaneHandle,
}

impl ClipHandle {
    /// While an extract is selected, its own handle shows instead.
    fn plane(&mut self, context: &Context<'_>) -> Option<Plane> {
        let has_other = context.selection.as_ref().is_some_and(|selection| selection.extract().is_some());
        let (item, object) = context.shown().subject().filter(|_| !has_other)?;
        let clip = object.clip?;
        let bounds = self.extent.of(object, &item.content, context.workspace.waker())?;
        Plane::new(clip.point, clip.normal, bounds, item.world_from_object)
    }
}

impl Tool for ClipHandle {
    fn interact(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) -> bool {
        let lens = Lens::new(viewport, context.stage);
        match self.plane(context).and_then(|plane| self.handle.interact(ui, &lens, plane, "plane")) {
            Some(PlaneEdit::Moved { point, normal }) => {
                edit(context, |clip| *clip = Clip { point: Some(point), normal: normal.unwrap_or(clip.normal) });
            }
            Some(PlaneEdit::Flipped) => flip(context),
            None => {}
        }
        false
    }

    fn underlay(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) {
        if let Some(plane) = self.plane(context) {
            self.handle.underlay(ui, &Lens::new(viewport, context.stage), plane);
        }
    }

    fn paint(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) {
        if let Some(plane) = self.plane(context) {
            self.handle.paint(ui, &Lens::new(viewport, context.stage), plane);
        }
    }
}

/// Removes the subject's plane, or gives it one whose cut faces the viewer.
pub fn toggle(context: &mut Context<'_>) {
    let Some((item, object)) = context.shown().subject() else { return };
    let back = context.stage.view(context.viewport_size).axes().z_axis;
    let clip = object.clip.is_none().then(|| Clip { point: None, normal: axis_toward(item, back) });
    context.edit(Some(item.id), |object| object.clip = clip);
}

/// The item's own axis that is nearest to `direction`, leaving out one along which it is a mere sheet.
pub fn axis_toward(item: &Item, direction: DVec3) -> DVec3 {
    let (size, toward) =
        (item.main.surface.bounds.size(), item.world_from_object.inverse().transform_vector3(direction));
    let is_thick = size.cmpge(DVec3::splat(0.3 * size.max_element()));
    let axis = DVec3::select(is_thick, toward.abs(), DVec3::NEG_ONE).max_position();
    DVec3::AXES[axis] * if toward[axis] < 0.0 { -1.0 } else { 1.0 } + 0.0
}

pub fn flip(context: &mut Context<'_>) {
    edit(context, |clip| clip.normal = DVec3::ZERO - clip.normal);
}

fn edit(context: &mut Context<'_>, change: impl FnMut(&mut Clip)) {
    let id = context.shown().subject().map(|(item, _)| item.id);
    context.edit(id, |object| object.clip.iter_mut().for_each(change));
}
