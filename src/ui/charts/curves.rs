//! Adding, changing and removing the curves that are plotted besides the contoured value.

use egui::Ui;

use crate::analysis::{Component, Quantity};
use crate::data::Model;
use crate::scene::CurveSettings;
use crate::ui::figure::{entry_heading, in_scope};
use crate::ui::inside::applied;
use crate::ui::panels::quantity::Picker;
use crate::ui::widgets::{Row, buttons};
use crate::workspace::Item;

pub fn show(ui: &mut Ui, curves: &mut Vec<CurveSettings>, item: &Item) {
    let (model, Some(plot)) = (&item.content.source.model, &item.plot) else { return };
    let contoured = plot.contour.quantity(model);
    if let [true] = buttons(ui, [("Add a curve", "Plots another field, component or formula as well.", true)]) {
        curves.push(settings_of(unplotted(model, &contoured, curves)));
    }
    let mut number = 1;
    curves.retain_mut(|curve| {
        number += 1;
        in_scope(ui, ("curve", number), |ui| edit(ui, curve, number, model, &contoured))
    });
}

/// Says whether the curve is kept.
fn edit(ui: &mut Ui, curve: &mut CurveSettings, number: usize, model: &Model, contoured: &Quantity) -> bool {
    let label = format!("Curve {number}");
    let is_removed = entry_heading(ui, &label, "The contoured value is the first curve.");
    let current = curve.quantity(contoured);
    let picker = Picker { model, tip: "What this curve plots.", default: None, built_in: &[] };
    if let Some(quantity) = picker.show(ui, Some(&current)).and_then(|picked| applied(picked, Some(current))) {
        *curve = CurveSettings { name: curve.name.take(), ..settings_of(quantity) };
    }
    Row::new("Name", "What the key calls it.").named(&format!("{label} name")).text(ui, &mut curve.name, "Automatic");
    let unit = Row::new("Unit", "Curves of one unit share a y axis. It converts nothing.");
    unit.named(&format!("{label} unit")).text(ui, &mut curve.unit, "Automatic");
    !is_removed
}

fn settings_of(Quantity { field, location, formula, component, .. }: Quantity) -> CurveSettings {
    CurveSettings { field: formula.is_none().then_some(field), location, component, formula, name: None, unit: None }
}

/// What has no curve yet: another component of the contoured field, which shares its unit, or else another field.
fn unplotted(model: &Model, contoured: &Quantity, curves: &[CurveSettings]) -> Quantity {
    let plotted = curves.iter().map(|curve| curve.quantity(contoured)).chain([contoured.clone()]);
    let plotted: Vec<_> = plotted.filter(|it| it.formula.is_none()).map(|it| it.variable_name(model)).collect();
    let components = contoured.field_in(model).filter(|field| field.components > 1).into_iter().flat_map(|field| {
        let of = move |component| Quantity { component: Some(component), ..Quantity::of_field(model, field) };
        Component::offered(field).into_iter().map(of)
    });
    let mut all = components.chain(model.fields.iter().map(|field| Quantity::of_field(model, field)));
    let height = || Quantity { field: "z".into(), ..Quantity::default() };
    all.find(|quantity| !plotted.contains(&quantity.variable_name(model))).unwrap_or_else(height)
}
