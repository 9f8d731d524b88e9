//! Choosing what is plotted.

use egui::{Button, Label, Ui};

use super::files;
use crate::analysis::{Component, Quantity};
use crate::base::Formula;
use crate::data::{Location, Model};
use crate::scene::{Contour, DENSITY_FIELD, MIP_FIELD, ObjectId, STRETCH_FIELD};
use crate::ui::Context;
use crate::ui::widgets::{Row, XYZ, buttons, note, place};
use crate::workspace::Content;

/// How many of the model's variables the formula's tooltip lists.
const NAMES_IN_TIP: usize = 40;

pub fn show(ui: &mut Ui, contour: &mut Contour, content: &Content) {
    let model = &content.source.model;
    let current = contour.quantity(model).field;
    let of_pictures =
        [DENSITY_FIELD, STRETCH_FIELD, MIP_FIELD].into_iter().filter(|_| content.main.table.has_pictures());
    let built_in = XYZ.into_iter().chain(of_pictures).filter(|name| model.field(name).is_none());
    let names: Vec<_> = model.fields.iter().map(|field| field.name.as_str()).chain(built_in).collect();
    let labels = [&names[..], &["Formula"]].concat();
    let selected =
        if contour.formula.is_some() { Some(names.len()) } else { names.iter().position(|name| *name == current) };
    let row = Row::new("Field", "The value that picks the colour. x, y and z are the object's own coordinates.");
    match row.custom(ui, |ui, rect| row.list(ui, rect, &labels, selected)).filter(|&index| Some(index) != selected) {
        Some(index) if index < names.len() => contour.set_field(names[index]),
        // The formula starts as what is already plotted, so the bands still fit.
        Some(_) => contour.formula = Some(as_formula(model, &current, contour.component.as_ref())),
        None => {}
    }
    match contour.formula.clone() {
        Some(text) => formula(ui, contour, model, &text),
        None => component(ui, contour, model),
    }
    let has_cells = content.main.values.as_ref().is_some_and(|values| values.scalars.location != Location::Point);
    if contour.average || (has_cells && current != MIP_FIELD) {
        Row::new("Average", "Averages the elements' values at the nodes, which gives smooth bands and lower peaks.")
            .checkbox(ui, &mut contour.average);
    }
}

fn as_formula(model: &Model, field: &str, component: Option<&Component>) -> String {
    let name = match model.field(field).filter(|field| field.components > 1) {
        Some(stored) => format!("{field}_{}", component.unwrap_or(&Component::natural(stored)).key()),
        None => field.to_owned(),
    };
    let names = Quantity::variable_names(model);
    let stands_for_it = |text: &String| {
        Formula::parse(text, &names).is_ok_and(|formula| matches!(formula.variables(), &[only] if names[only] == name))
    };
    [name.clone(), format!("{{{name}}}")].into_iter().find(stands_for_it).unwrap_or_else(|| "z".to_owned())
}

fn formula(ui: &mut Ui, contour: &mut Contour, model: &Model, text: &str) {
    let names = Quantity::variable_names(model);
    let listed = names[..names.len().min(NAMES_IN_TIP)].join(", ");
    let tip = format!(
        "Arithmetic such as sqrt(x^2 + y^2) / 1e6. Enter applies it. Put a name with spaces in {{braces}}.\nNames: {listed}"
    );
    let check = |text: &str| Formula::parse(text, &names).map(|_| text.to_owned());
    if let Some(text) = Row::new("Formula", &tip).checked_text(ui, text, "", check) {
        contour.set_formula(text);
    }
}

fn component(ui: &mut Ui, contour: &mut Contour, model: &Model) {
    let Some(field) = model.field(&contour.quantity(model).field).filter(|field| field.components > 1) else { return };
    let offered = Component::offered(field);
    let current = contour.component.clone().unwrap_or_else(|| Component::natural(field));
    let mut index = offered.iter().position(|component| *component == current).unwrap_or(usize::MAX);
    let row = Row::new("Component", "Which number of each vector or tensor is plotted.");
    if row.options(ui, &mut index, offered.iter().map(Component::label).enumerate()) {
        contour.set_component(offered[index].clone());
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
