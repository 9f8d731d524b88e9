//! Probes and the plotted line, by typed coordinates or node labels.

use egui::{Label, RichText, Ui};
use glam::DVec3;

use super::readings::Readings;
use super::units::{with_unit, written};
use crate::base::number_text::parse_list;
use crate::base::{Result, lock};
use crate::figure::probe_name;
use crate::scene::ObjectId;
use crate::ui::Context;
use crate::ui::icons::{self, Icon};
use crate::ui::widgets::{Row, buttons, place, warning};
use crate::workspace::Item;
use crate::workspace::extracts::Place;

/// A probe that is further from the model than this share of its radius is said to be off it.
const OFF_THE_MODEL: f64 = 1e-3;
const HINT: &str = "x, y, z or a node";
const PLACE_TIP: &str =
    "Coordinates as the file has them, before any deformation, or a node's label. Enter applies it.";

#[derive(Default)]
pub struct State {
    /// The one end that has been typed of a line that the document does not hold yet.
    begun: Option<(ObjectId, [Option<DVec3>; 2])>,
}

impl State {
    pub fn probes(&self, ui: &mut Ui, context: &mut Context<'_>, item: &Item) {
        let (Some(object), source) = (context.scene.object_mut(item.id), &item.content.source) else { return };
        object.probes.extend(typed_place(ui, Row::new("Add at", PLACE_TIP).named("Add a probe"), None, item));
        if source.step_count() > 1 {
            ui.add_enabled_ui(!object.probes.is_empty() && item.plot.is_some(), |ui| {
                Row::new("History", "Charts each probe's value over all steps.")
                    .checkbox(ui, &mut object.chart.history);
            });
        }
        let readings = Readings::of(ui.ctx());
        let readings = lock(&readings);
        let read = readings.probes.iter().find(|(id, read)| *id == item.id && read.len() == object.probes.len());
        let unit = item.plot.as_ref().and_then(|plot| plot.contour.unit.as_deref());
        let mut index = 0;
        object.probes.retain_mut(|point| {
            let (probe, name) = (read.map(|(_, read)| &read[index]), probe_name(index));
            index += 1;
            let value = probe.filter(|_| item.plot.is_some()).map(|probe| with_unit(probe.value, unit));
            let is_removed = value_row(ui, &name, &value.unwrap_or_default());
            let at = format!("{name} at");
            *point = typed_place(ui, Row::new("", PLACE_TIP).named(&at), Some(*point), item).unwrap_or(*point);
            // While a probe is dragged, its reading is a moment behind.
            let is_off = |read: &DVec3| read.distance(*point) > OFF_THE_MODEL * item.main.surface.radius;
            if let Some(read) = probe.map(|probe| probe.position).filter(is_off)
                && !ui.input(|input| input.pointer.any_down())
            {
                let nearest = written(read, item.main.surface.radius);
                warning(ui, &format!("This is off the model, so the value is that at {nearest}."));
            }
            !is_removed
        });
    }

    pub fn line(&mut self, ui: &mut Ui, context: &mut Context<'_>, item: &Item) {
        let Some(object) = context.scene.object_mut(item.id) else { return };
        let begun = self.begun.take().filter(|(id, _)| *id == item.id).map(|(_, ends)| ends);
        let mut ends = object.line_plot.map(|ends| ends.map(Some)).or(begun).unwrap_or_default();
        for (end, (label, name)) in ends.iter_mut().zip([("From A", "Line from"), ("To B", "Line to")]) {
            *end = typed_place(ui, Row::new(label, PLACE_TIP).named(name), *end, item).or(*end);
        }
        match ends {
            [Some(from), Some(to)] if from != to => object.line_plot = Some([from, to]),
            [Some(from), Some(to)] if object.line_plot.is_some_and(|old| old != [from, to]) => {
                context.notify("The line's ends must differ.");
            }
            _ => self.begun = Some((item.id, ends)),
        }
        let Some(object) = context.scene.object_mut(item.id) else { return };
        let tip = "Automatic runs over the surface where that is smooth between the ends, and else straight.";
        Row::new("Path", tip).choice(ui, &mut object.chart.path);
        if let [true] = buttons(ui, [("Remove line", "Takes away the line and its chart.", object.line_plot.is_some())])
        {
            object.line_plot = None;
        }
    }
}

/// Says whether the probe is to be removed.
fn value_row(ui: &mut Ui, name: &str, value: &str) -> bool {
    Row::new(name, "The contoured value there.").custom(ui, |ui, rect| {
        let (left, right) = rect.split_left_right_at_x(rect.right() - rect.height());
        place(ui, left, Label::new(RichText::new(value).strong()).truncate());
        icons::button_in(ui, right, Icon::Close, &format!("Remove {name}"), false).clicked()
    })
}

/// A field for a position. Returns one that was just entered.
fn typed_place(ui: &mut Ui, row: Row<'_>, current: Option<DVec3>, item: &Item) -> Option<DVec3> {
    let text = current.map(|point| written(point, item.main.surface.radius)).unwrap_or_default();
    row.checked_text(ui, &text, HINT, |text| parse_place(text)?.position(&item.content.source.model))
}

/// A missing z is 0, which suits a 2D result.
fn parse_place(text: &str) -> Result<Place> {
    let text = text.trim().to_lowercase();
    if let Ok(label) = text.trim_start_matches("node").trim_start_matches(['n', '#', ' ']).parse() {
        return Ok(Place::Node(label));
    }
    match parse_list(&text)?[..] {
        [x, y, z] => Ok(Place::At(DVec3::new(x, y, z))),
        [x, y] => Ok(Place::At(DVec3::new(x, y, 0.0))),
        _ => Err("type three numbers, such as 0.5, -1, 2e-3, or a node's label".into()),
    }
}
