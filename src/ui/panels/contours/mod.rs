//! The Contours panel.

mod against;
mod annotations;
mod areas;
mod axis;
mod bar;
mod colors;
mod data;
mod editor;
mod field;
mod files;
mod spread;
mod units;
mod views;

use std::collections::HashMap;

pub use editor::band_editor_id;
use egui::Ui;
pub use files::save as save_file;

use self::data::{Data, edit, whiten};
use crate::analysis::first_quantity;
use crate::base::{Handle, Patience, Progress};
use crate::data::{Material, Model};
use crate::scene::{Contour, MaterialSettings, Object, ObjectId};
use crate::ui::Context;
use crate::ui::clock::is_moving;
use crate::ui::widgets::{Row, Section, error, note};
use crate::workspace::{Content, Values};

/// What the panel remembers besides the document.
#[derive(Default)]
pub struct State {
    editor: editor::Editor,
    areas: areas::Areas,
    /// The values whose histogram is shown.
    measured: Option<Handle<Values>>,
    /// The plots that were turned off, so that turning them on again loses nothing.
    shelved: HashMap<ObjectId, Contour>,
}

pub fn show(ui: &mut Ui, context: &mut Context<'_>, id: ObjectId, state: &mut State) {
    ui.add_space(4.0);
    if views::takes_over(ui, context, id) {
        return;
    }
    let workspace = context.workspace;
    let Some((content, object)) = workspace.content(id).zip(context.scene.object_mut(id)) else {
        return note(ui, "This object has not been loaded.");
    };
    if switch(ui, object, content, &mut state.shelved) {
        start_plot(context, id, content.source.model.clone());
    }
    against::show(ui, context, id);
    let Some(before) = context.scene.object(id).and_then(|object| object.contour.clone()) else {
        return note(ui, "Colours the surface in bands, by one of its fields, by x, y or z, or by a formula.");
    };
    let (mut contour, imported) = (before.clone(), colors::imported(ui.ctx()));
    field::show(ui, &mut contour, content);
    match &content.main.values {
        Some(values) => {
            // A swinging mode has new areas in every frame, and their histogram would never be ready.
            state.measured.take_if(|held| held.scalars != values.scalars || !is_moving(context.shown()));
            let values = &state.measured.get_or_insert_with(|| values.clone()).clone();
            let histogram = values.histogram(workspace.waker(), Patience::none());
            // Panes that share a legend span the values of them all.
            let plotted = context.stage.item(id).and_then(|item| item.plot.as_ref()?.contour.range);
            let shared = plotted.filter(|_| context.stage.is_side_by_side() && before.range.is_none());
            let data = Data { range: shared.or(content.field_range).unwrap_or([0.0, 1.0]), histogram };
            Section::open("Bands").show(ui, |ui| {
                state.editor.show(ui, &mut contour, data);
                spread::show(ui, &mut contour, data, content.source.step_count() > 1, &imported);
                files::band_sets(ui, context, id, &contour, data);
            });
            Section::open("Colours").show(ui, |ui| {
                colors::show(ui, context, id, &mut contour, data, &imported);
            });
            annotations::show(ui, context, id, &mut contour, &values.scalars.title);
            Section::open("Area in each band").show(ui, |ui| state.areas.show(ui, context, id));
        }
        None => {
            content.problems.iter().filter(|problem| problem.is_error).for_each(|problem| error(ui, &problem.message))
        }
    }
    Section::open_if("Columns from a table", context.scene.object(id).is_some_and(|object| !object.columns.is_empty()))
        .show(ui, |ui| field::columns(ui, context, id, &mut contour, content));
    if contour != before {
        edit(context, id, |stored| *stored = contour);
    }
}

/// Says whether contours were turned on for the first time, so that a field has yet to be found.
fn switch(ui: &mut Ui, object: &mut Object, content: &Content, shelved: &mut HashMap<ObjectId, Contour>) -> bool {
    let mut is_on = object.contour.is_some();
    let row = Row::new("Contours", "Colours the surface by a value, as a 1-D texture would.\nglTexCoord1f");
    if !row.named("Show contours").checkbox(ui, &mut is_on) {
        return false;
    }
    // Bands multiply the lit colour, so OpenGL's grey would dull them.
    let is_grey = content.main.table.slots.iter().all(|slot| slot.material.diffuse == Material::default().diffuse);
    match object.contour.take() {
        Some(contour) => {
            shelved.insert(object.id(), contour);
            if is_grey && object.material == MaterialSettings::white() && !content.main.table.has_pictures() {
                object.material = MaterialSettings::default();
            }
        }
        None => {
            object.contour = shelved.remove(&object.id()).map(|contour| Contour { automatic: false, ..contour });
            if is_grey && object.material.diffuse.is_none() {
                whiten(&mut object.material);
            }
        }
    }
    is_on && object.contour.is_none()
}

/// Finding the field that is worth a plot may read several, so it is done in the background.
fn start_plot(context: &mut Context<'_>, id: ObjectId, model: Handle<Model>) {
    let find = move |progress: &Progress| {
        let quantity = first_quantity(&model, progress).unwrap_or_else(|| Contour::default().quantity(&model));
        progress.check().map(|()| quantity)
    };
    context.work("Choosing a field", find, move |context, quantity| {
        let contour =
            Contour { location: quantity.location, component: quantity.component, ..Contour::of(&quantity.field) };
        context.edit(Some(id), |object| _ = object.contour.get_or_insert(contour));
    });
}
