//! Turning a right-click on a control into a grid of its values.
//!
//! A control knows its values but not where they go in the document. So it takes one in each of the next few frames,
//! as if the user had chosen it, and what that did to the scene is noted and undone.

use egui::{Id, Ui};

use crate::scene::{Pinned, Variant};
use crate::ui::Context;
use crate::ui::widgets::Sweep;

/// Shows `panel`, and compares the values of any of its controls that is right-clicked.
pub fn around_panel(ui: &mut Ui, context: &mut Context<'_>, panel: impl FnOnce(&mut Ui, &mut Context<'_>)) {
    let egui = ui.ctx().clone();
    let Some(sweep) = Sweep::current(&egui) else { return panel(ui, context) };
    let (before, request_count) = (context.scene.clone(), context.requests.len());
    panel(ui, context);
    let edited = std::mem::replace(context.scene, before);
    context.requests.truncate(request_count);

    let id = Id::unique("compared looks");
    let mut looks: Vec<(String, Pinned)> = egui.data_mut(|data| data.remove_temp(id)).unwrap_or_default();
    looks.truncate(sweep.step);
    looks.push((sweep.labels[sweep.step].clone(), edited.pin()));
    if sweep.advance(&egui) {
        egui.data_mut(|data| data.insert_temp(id, looks));
        return;
    }
    let variants = Variant::of_edits(&context.scene.pin(), &looks);
    let compare = &mut context.scene.compare;
    if variants.iter().all(|variant| variant.set.is_empty() && variant.unset.is_empty()) {
        context.notify("This setting is the same in every pane, so it cannot be compared");
    } else if compare.variants == variants {
        compare.clear_grid();
    } else {
        compare.clear_grid();
        compare.variants = variants;
        context.notify("Right-click the control again to stop comparing");
    }
}
