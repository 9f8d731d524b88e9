//! Choosing what is plotted.

use egui::{Button, Label, Ui};

use super::{files, units};
use crate::data::{Location, ModelKind};
use crate::scene::{Contour, DENSITY_FIELD, MIP_FIELD, ObjectId, STRETCH_FIELD};
use crate::ui::Context;
use crate::ui::panels::quantity::{Picked, Picker};
use crate::ui::widgets::{Row, buttons, note, place};
use crate::workspace::Content;

pub fn show(ui: &mut Ui, contour: &mut Contour, content: &Content) {
    if contour.distance_to.is_some() {
        return units::show(ui, contour, None);
    }
    let model = &content.source.model;
    let current = contour.quantity(model);
    let picker = Picker {
        model,
        tip: "The value that picks the colour. x, y and z are the object's own coordinates.",
        default: None,
        built_in: if content.main.table.has_pictures() { &[DENSITY_FIELD, STRETCH_FIELD, MIP_FIELD] } else { &[] },
    };
    match picker.show(ui, Some(&current)) {
        Some(Picked::Field(quantity)) => {
            contour.set_field(&quantity.field);
            contour.set_location(quantity.location);
        }
        Some(Picked::Component(component)) => contour.set_component(component),
        // The values are those that are already plotted, so the bands still fit.
        Some(Picked::SameAsFormula(text)) => contour.formula = Some(text),
        Some(Picked::Formula(text)) => contour.set_formula(text),
        Some(Picked::Default) | None => {}
    }
    let has_cells = content.scalars.as_ref().is_some_and(|scalars| scalars.location != Location::Point);
    if contour.average || (has_cells && current.field != MIP_FIELD) {
        Row::new("Average", "Averages the elements' values at the nodes, which gives smooth bands and lower peaks.")
            .checkbox(ui, &mut contour.average);
    }
    if matches!(model.kind, ModelKind::Result | ModelKind::Heights) || current.conversion.is_some() {
        let field = current.field_in(model).filter(|_| current.formula.is_none());
        units::show(ui, contour, field.and_then(|field| field.unit.as_deref()));
    }
}

/// The tables whose columns are fields of this object.
pub fn columns(ui: &mut Ui, context: &mut Context<'_>, id: ObjectId, contour: &mut Contour, content: &Content) {
    let Some(object) = context.scene.object_mut(id) else { return };
    let attached = object.columns.len();
    let mut index = 0;
    object.columns.retain(|column| {
        index += 1;
        let name = column.file.file_name().unwrap_or_default().to_string_lossy();
        !Row::new(&format!("Table {index}"), &column.file.to_string_lossy()).custom(ui, |ui, rect| {
            let (label, button) = rect.split_left_right_at_x(rect.right() - 62.0);
            place(ui, label, Label::new(&*name).truncate());
            ui.place(button, Button::new("Detach")).accessible_name(format!("Detach {name}")).clicked()
        })
    });
    let first = &content.source.opened;
    let is_attached = |name: &String| first.field(name).is_none() && content.source.model.field(name).is_some();
    if object.columns.len() < attached && contour.field.as_ref().is_some_and(is_attached) {
        let name = Contour::default().quantity(first).field;
        contour.set_field(&name);
    }
    note(ui, "A table with a row for each node, or for each element, adds its columns to the fields.");
    if let [true] = buttons(ui, [("Attach CSV…", "Chooses a table, and plots its first column of values.", true)]) {
        files::attach_table(context, id, first.clone());
    }
}
