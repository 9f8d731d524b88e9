//! The pane that says how a pixel got its colour.

mod spot;
mod steps;
mod summary;
mod swatch;
mod texels;

use std::time::Duration;

use egui::{ScrollArea, Ui};
use glam::UVec2;
pub use spot::Pointer;
use spot::{KEY, NAME, has_indexes};

use super::widgets::{error, note};
use super::{Context, Menu, Pane, PaneKind, Place};
use crate::analysis::Rgb8;
use crate::base::{Patience, Result};
use crate::render::Frame;
use crate::render::probe::{Explanation, Prober, Question};
use crate::workspace::Stage;

pub const PANE: PaneKind = PaneKind {
    name: NAME,
    menu: Menu::Inspect,
    shortcut: Some(KEY),
    place: Place::Beside,
    new: || Box::new(Explain::default()),
};

/// The viewport is painted after the pane is laid out, so the pane looks again for the final frame.
const LOOK_AGAIN: Duration = Duration::from_millis(40);

#[derive(Default)]
struct Explain {
    prober: Prober,
    answer: Option<Answer>,
    /// Which of several layers is shown.
    layer: usize,
}

/// An explanation, with all that it depends on.
struct Answer {
    stage: Stage,
    key: (Frame, UVec2, Option<Rgb8>),
    explanation: Result<Explanation>,
}

impl Explain {
    fn update(&mut self, ui: &Ui, context: &Context<'_>, pixel: UVec2) {
        let Context { stage, workspace, viewport_size, .. } = *context;
        let frame = Frame { scale: ui.pixels_per_point(), ..Frame::of_size(viewport_size) };
        let drawn = context.live().shown_pixel(stage, &frame, pixel);
        if drawn.is_none() {
            ui.ctx().request_repaint_after(LOOK_AGAIN);
        }
        let key = (frame, pixel, drawn);
        let is_current = |answer: &Answer| {
            answer.key == key
                && answer.stage.draws_as(stage)
                && !answer.explanation.as_ref().is_ok_and(Explanation::lacks_texels)
        };
        if !self.answer.as_ref().is_some_and(is_current) && has_indexes(context, pixel.as_dvec2() + 0.5) {
            let question = Question { workspace, stage, frame, pixel, patience: Patience::none() };
            let explanation = context.with_renderer(|renderer| self.prober.explain(renderer, question, drawn));
            self.answer = Some(Answer { stage: stage.clone(), key, explanation });
        }
    }
}

impl Pane for Explain {
    fn width(&self, room: f32) -> f32 {
        (0.55 * room).min(320.0)
    }

    fn show(&mut self, ui: &mut Ui, context: &mut Context<'_>) {
        let Some(pixel) = spot::pixel(ui.ctx(), context) else {
            return note(ui, "The point is out of view. Click the surface to explain another.");
        };
        self.update(ui, context, pixel);
        match self.answer.as_ref().map(|answer| &answer.explanation) {
            None => note(ui, "Finding the surface…"),
            Some(Err(message)) => error(ui, message),
            Some(Ok(explanation)) => {
                summary::show(ui, explanation, &mut self.layer);
                let mut all = explanation.layers.get(self.layer).map(|layer| layer.steps()).unwrap_or_default();
                all.extend(explanation.closing_steps());
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    steps::show(ui, &all);
                    if explanation.layers.is_empty() {
                        note(ui, "Click a surface to see how it got its colour.");
                    }
                });
            }
        }
    }
}
