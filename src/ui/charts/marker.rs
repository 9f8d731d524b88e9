//! The viewport's side of the charts: it hands the overlay's numbers to the panes, and marks the cursor's point.

use egui::{Color32, Pos2, Stroke, Ui};

use super::kind::{ChartId, PANE_NAME, wanted};
use crate::base::lock;
use crate::figure::Chart;
use crate::scene::ObjectId;
use crate::ui::inside::Readings;
use crate::ui::tools::handle::{ACCENT, CASING, Lens, cased_ring};
use crate::ui::{Command, Context, Tool, Viewport};

/// The pointer is at a line when it is this near to one of its points.
const REACH: f32 = 14.0;

#[derive(Default)]
pub struct Marker {
    /// The charts that there were when it last looked.
    known: Option<Vec<ChartId>>,
}

impl Marker {
    /// Opens the pane for a new chart, and closes it when the last one goes. In between, the user's choice stands.
    fn follow(&mut self, context: &mut Context<'_>) {
        let all = wanted(context.stage);
        let known = self.known.replace(all.clone());
        let is_due = match context.is_open(PANE_NAME) {
            true => all.is_empty() && known.is_none_or(|known| !known.is_empty()),
            false => all.iter().any(|id| known.as_ref().is_none_or(|known| !known.contains(id))),
        };
        if is_due {
            context.run(Command::Toggle(PANE_NAME));
        }
    }
}

impl Tool for Marker {
    fn paint(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) {
        // The viewport must keep its size while a line is being drawn in it.
        if !ui.input(|input| input.pointer.any_down()) {
            self.follow(context);
        }
        let (readings, lens) = (Readings::of(ui.ctx()), Lens::new(viewport, context.stage));
        let (readings, charts) = (&mut *lock(&readings), &viewport.sheet.charts);
        let pointer = viewport.response.hover_pos().filter(|_| context.is_open(PANE_NAME));
        let in_scene = pointer.and_then(|pointer| nearest_row(charts, &lens, pointer));
        if readings.take_from(&viewport.sheet)
            | (std::mem::replace(&mut readings.pointed_in_scene, in_scene) != in_scene)
        {
            ui.ctx().request_repaint();
        }
        let marked = readings.pointed_in_chart.take().or(in_scene).and_then(|(object, row)| {
            let line = charts.iter().filter(|chart| chart.object == object).find_map(|chart| chart.line.as_ref())?;
            lens.position(line.get(row)?.drawn)
        });
        if let Some(center) = marked {
            ui.painter().circle(center, 3.0, Color32::WHITE, Stroke::new(1.0, CASING));
            cased_ring(ui.painter(), center, 8.0, ACCENT);
        }
    }
}

fn nearest_row(charts: &[Chart], lens: &Lens<'_>, pointer: Pos2) -> Option<(ObjectId, usize)> {
    let rows = charts.iter().flat_map(|chart| {
        let samples = chart.line.iter().flatten().enumerate();
        samples.filter_map(|(row, sample)| Some((lens.position(sample.drawn)?.distance(pointer), (chart.object, row))))
    });
    rows.filter(|(distance, _)| *distance < REACH).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, row)| row)
}
