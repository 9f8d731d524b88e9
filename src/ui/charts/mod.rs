//! The charts of a line and of the probes' histories, in a pane under the viewport.

mod curves;
mod kind;
mod marker;
mod plot;

use egui::{ScrollArea, Ui, UiBuilder};
use kind::{ChartId, wanted};
pub use marker::Marker;

use super::inside::Readings;
use super::panels::save_file;
use super::widgets::{Row, buttons, note};
use super::{Context, FileChoice, Menu, Pane, PaneKind, Place};
use crate::base::{lock, write_atomically};
use crate::data::StepKind;
use crate::figure::Chart;

pub const PANE: PaneKind = PaneKind {
    name: kind::PANE_NAME,
    menu: Menu::Tools,
    shortcut: None,
    place: Place::Below,
    new: || Box::<ChartsPane>::default(),
};

/// The width of the settings beside the chart, where the pane has the room.
const SETTINGS_WIDTH: f32 = 250.0;

#[derive(Default)]
struct ChartsPane {
    chosen: Option<ChartId>,
    /// Those that there were in the last frame. A new one comes to the front.
    known: Vec<ChartId>,
}

impl Pane for ChartsPane {
    fn show(&mut self, ui: &mut Ui, context: &mut Context<'_>) {
        let all = wanted(context.stage);
        let new = all.iter().find(|id| !self.known.contains(id)).copied();
        self.chosen = new.or(self.chosen.filter(|id| all.contains(id))).or(all.first().copied());
        self.known = all;
        let Some(chosen) = self.chosen else {
            return note(
                ui,
                "There is nothing to chart yet. Press L and drag across a result, or pin a probe on a result with \
                 steps and tick History under Tools › Measure.",
            );
        };
        let readings = Readings::of(ui.ctx());
        let readings = &mut *lock(&readings);
        let chart = readings.charts.iter().find(|chart| ChartId::of(chart) == chosen);
        let room = ui.available_rect_before_wrap();
        let (left, right) = room.split_left_right_at_x(room.right() - SETTINGS_WIDTH.min(0.5 * room.width()));
        let plot_ui =
            &mut ui.new_child(UiBuilder::new().id_salt("plot").max_rect(left.with_max_x(left.right() - 14.0)));
        match chart {
            Some(chart) => {
                let in_scene = readings.pointed_in_scene.filter(|(id, _)| *id == chart.object).map(|(_, row)| row);
                let row = plot::show(plot_ui, context, chart, in_scene);
                readings.pointed_in_chart = row.filter(|_| chart.line.is_some()).map(|row| (chart.object, row));
            }
            None => note(plot_ui, if chosen.is_history { "Reading the steps…" } else { "Measuring the line…" }),
        }
        let ui = &mut ui.new_child(UiBuilder::new().id_salt("settings").max_rect(right));
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            self.settings(ui, context, chosen, chart);
        });
    }
}

impl ChartsPane {
    fn settings(&mut self, ui: &mut Ui, context: &mut Context<'_>, chosen: ChartId, chart: Option<&Chart>) {
        if self.known.len() > 1 {
            let has_others = self.known.iter().any(|id| id.object != chosen.object);
            let label = |id: &ChartId| match context.stage.item(id.object).filter(|_| has_others) {
                Some(item) => format!("{} of {}", id.name(), item.label),
                None => id.name().to_owned(),
            };
            let options = self.known.iter().map(|id| (Some(*id), label(id)));
            Row::new("Chart", "Which chart shows here.").options(ui, &mut self.chosen, options);
        }
        let [copy, save] = buttons(
            ui,
            [
                ("Copy CSV", "Copies every point of every curve.", chart.is_some()),
                ("Save CSV…", "Writes every point of every curve to a file.", chart.is_some()),
            ],
        );
        if let Some(chart) = chart.filter(|_| copy) {
            ui.ctx().copy_text(chart.csv());
            context.notify(format!("Copied {} rows as CSV", chart.x.len()));
        } else if let Some(text) = chart.filter(|_| save).map(Chart::csv) {
            let name = format!("{}.csv", chosen.name().to_lowercase());
            save_file(context, FileChoice::save("Save the chart", &name).filter("Tables", &["csv"]), move |path| {
                write_atomically(path, |file| std::io::Write::write_all(file, text.as_bytes()))
            });
        }
        let Some((item, object)) = context.stage.item(chosen.object).zip(context.scene.object_mut(chosen.object))
        else {
            return;
        };
        let settings = &mut object.chart;
        Row::new("In figures", "Draws the charts in exported pictures, and in the view while this pane is closed.")
            .checkbox(ui, &mut settings.visible);
        let (label, unit, hint) = match chosen.is_history {
            true => ("Time unit", &mut settings.time_unit, "such as s"),
            false => ("Length unit", &mut settings.length_unit, "such as mm"),
        };
        if !chosen.is_history || item.content.source.shown_step().is_some_and(|step| step.kind == StepKind::Time) {
            Row::new(label, "It labels the axis, and converts nothing.").named("Axis unit").text(ui, unit, hint);
        }
        curves::show(ui, &mut settings.curves, item);
    }
}
