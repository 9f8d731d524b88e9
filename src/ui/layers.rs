//! The texture layer that is being edited, which the Texture panel and the decal's handle share.

use egui::Id;

use crate::scene::{Object, ObjectId};

fn selection_id(object: ObjectId) -> Id {
    Id::unique(("texture layer", object))
}

/// The object's `texture` is 0. Until the user chooses, it is the first layer that has something to edit.
pub fn selected(egui: &egui::Context, object: &Object, has_own_picture: bool) -> usize {
    let is_first_idle = !has_own_picture && object.texture.file.is_none();
    let usual = usize::from(is_first_idle && object.layers.first().is_some_and(|layer| layer.is_overlay()));
    egui.data(|data| data.get_temp(selection_id(object.id())))
        .filter(|&layer| layer <= object.layers.len())
        .unwrap_or(usual)
}

pub fn select(egui: &egui::Context, object: ObjectId, layer: usize) {
    egui.data_mut(|data| data.insert_temp(selection_id(object), layer));
}

/// Asks for the handle of a decal. It shows for as long as a panel asks in every frame.
pub fn ask_for_handle(egui: &egui::Context, object: ObjectId, layer: usize) {
    let now = egui.cumulative_pass_nr();
    egui.data_mut(|data| data.insert_temp(Id::unique("decal handle"), (object, layer, now)));
}

pub fn handle_asked_for(egui: &egui::Context) -> Option<(ObjectId, usize)> {
    let (object, layer, when) =
        egui.data(|data| data.get_temp::<(ObjectId, usize, u64)>(Id::unique("decal handle")))?;
    (when + 1 >= egui.cumulative_pass_nr()).then_some((object, layer))
}
