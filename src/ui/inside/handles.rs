//! The handle of the selected slice or streamlines in the viewport.

use egui::Ui;
use glam::DVec3;

use super::placement::Placement;
use super::seeds::{SeedHandle, SeedShape, Seeds};
use crate::scene::{Extract, ExtractKind};
use crate::ui::extent::Extent;
use crate::ui::tools::handle::Lens;
use crate::ui::tools::plane_handle::{Plane, PlaneEdit, PlaneHandle};
use crate::ui::{Context, Tool, Viewport};

#[derive(Default)]
pub struct Handles {
    extent: Extent,
    placement: Placement,
    plane: PlaneHandle,
    seeds: SeedHandle,
}

/// What of the selected extract has a place in the scene.
enum Placed {
    /// With its normal as the document has it.
    Slice(Plane, DVec3),
    Seeds(Seeds),
}

impl Handles {
    fn placed(&mut self, context: &Context<'_>) -> Option<Placed> {
        let index = context.selection.as_ref()?.extract()?;
        let extract = context.selected()?.extracts.get(index).filter(|extract| extract.visible)?;
        let (item, waker) = (context.selected_item()?, context.workspace.waker());
        let bounds = self.extent.in_file(&item.content, waker)?;
        match extract.kind {
            ExtractKind::Slice => {
                let (point, normal) = extract.plane(bounds);
                let [world_from_file] = self.placement.near(item, [point], waker);
                Some(Placed::Slice(Plane::new(Some(point), normal, bounds, world_from_file)?, normal))
            }
            ExtractKind::Streamlines => {
                let shape = SeedShape::of(extract, bounds)?;
                let places = self.placement.near(item, shape.anchors(), waker);
                Some(Placed::Seeds(Seeds::new(shape, bounds, places)?))
            }
            ExtractKind::Isosurface | ExtractKind::Arrows => None,
        }
    }
}

fn edit(context: &mut Context<'_>, change: impl FnMut(&mut Extract)) {
    let Some(index) = context.selection.as_ref().and_then(|selection| selection.extract()) else { return };
    context.edit(context.selected_id(), |object| object.extracts.get_mut(index).into_iter().for_each(change));
}

impl Tool for Handles {
    fn interact(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) -> bool {
        let lens = Lens::new(viewport, context.stage);
        match self.placed(context) {
            Some(Placed::Slice(plane, old)) => match self.plane.interact(ui, &lens, plane, "slice") {
                Some(PlaneEdit::Moved { point, normal }) => edit(context, |extract| {
                    (extract.point, extract.normal) = (Some(point), Some(normal.unwrap_or(old)));
                }),
                Some(PlaneEdit::Flipped) => edit(context, |extract| extract.normal = Some(DVec3::ZERO - old)),
                None => {}
            },
            Some(Placed::Seeds(seeds)) => {
                if let Some(shape) = self.seeds.interact(ui, &lens, seeds) {
                    edit(context, |extract| shape.apply(extract));
                }
            }
            // What was grabbed may be gone in the middle of a drag, as by undo.
            None => (self.plane, self.seeds) = Default::default(),
        }
        false
    }

    fn underlay(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) {
        if let Some(Placed::Slice(plane, _)) = self.placed(context) {
            self.plane.underlay(ui, &Lens::new(viewport, context.stage), plane);
        }
    }

    fn paint(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) {
        let lens = Lens::new(viewport, context.stage);
        match self.placed(context) {
            Some(Placed::Slice(plane, _)) => self.plane.paint(ui, &lens, plane),
            Some(Placed::Seeds(seeds)) => self.seeds.paint(ui, &lens, seeds),
            None => {}
        }
    }
}
