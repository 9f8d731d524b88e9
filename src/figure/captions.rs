//! Words about the picture as a whole.

use egui::epaint::{Pos2, Rect, Stroke, Vec2, pos2};
use egui::{Align, Align2};

use super::pen::{BODY, Pen, TITLE};
use super::{Canvas, MARGIN, Mark};
use crate::base::format_value;
use crate::workspace::{Item, Stage};

/// Names the panes, and returns the place of a split's divider.
pub(super) fn panes(pen: &mut Pen<'_, '_>, canvas: &Canvas<'_>) -> Option<f32> {
    let (stage, whole) = (canvas.stage, canvas.rect());
    let areas = stage.areas(canvas.size);
    let divider = (areas.len() == 2).then(|| areas[1].columns[0] as f32 / canvas.scale);
    if let Some(x) = divider {
        pen.cased_line(&[pos2(x, 0.0), pos2(x, whole.bottom())], 1.5);
        let (center, rim) = (pos2(x, whole.center().y), Stroke::new(1.5, pen.ink));
        pen.marks.push(Mark::Disc { center, radius: 11.0, fill: pen.paper, rim });
        for side in [-1.0, 1.0] {
            pen.line([[3.0, -4.0], [7.0, 0.0], [3.0, 4.0]].map(|at| center + Vec2::from(at) * side), 1.5, pen.ink);
        }
    }
    for (index, (pane, area)) in stage.panes.iter().zip(areas).enumerate() {
        let Some(label) = &pane.label else { continue };
        let top = area.origin.y as f32 / canvas.scale + MARGIN;
        let (at, anchor) = match divider {
            Some(x) if index == 0 => (pos2(x - MARGIN, top), Align2::RIGHT_TOP),
            Some(x) => (pos2(x + MARGIN, top), Align2::LEFT_TOP),
            None => (pos2((area.origin.x + area.size.x / 2) as f32 / canvas.scale, top), Align2::CENTER_TOP),
        };
        let rect = anchor.anchor_size(at, pen.tag_size(label, TITLE));
        pen.tag(rect, label, TITLE);
    }
    divider
}

/// The time of the step, and the ways in which the shape is not to scale.
pub(super) fn state(pen: &mut Pen<'_, '_>, stage: &Stage, room: Rect) {
    let facts = |item: &Item| {
        let (source, recipe) = (&item.content.source, &item.main.surface.recipe);
        [
            ("Time ", source.time().filter(|_| source.step_count() > 1)),
            ("Deformation × ", recipe.deformation.as_ref().map(|deformation| deformation.scale)),
            ("Heights × ", Some(recipe.exaggeration).filter(|&factor| factor != 1.0 && item.plot.is_some())),
        ]
    };
    let mut rows = Vec::new();
    for (name, value) in stage.main_pane().items.iter().flat_map(facts) {
        let row = value.map(|value| format!("{name}{}", format_value(value)));
        rows.extend(row.filter(|row| rows.len() < 6 && !rows.contains(row)));
    }
    if !rows.is_empty() {
        let block = pen.block(|pen| pen.rows(Pos2::ZERO, Align::Min, &rows, BODY));
        if let Some(rect) = pen.free_corner(block.size, room, &[Align2::LEFT_TOP, Align2::RIGHT_TOP]) {
            pen.put(block, rect.min);
        }
    }
}
