//! Words about the picture as a whole.

use egui::epaint::{Pos2, Rect, Stroke, Vec2, pos2, vec2};
use egui::{Align, Align2};

use super::Mark;
use super::page::{MARGIN, Page};
use super::pen::{BODY, HEADING, LEADING, Pen, TITLE};
use crate::analysis::Scalars;
use crate::base::format_value;
use crate::data::Step;
use crate::workspace::{Item, Stage};

const MOST_CAPTIONS: usize = 6;
/// Between two captions in one row.
const GAP: f32 = 18.0;

/// Names and borders the panes, and returns the place of a split's divider.
pub(super) fn panes(pen: &mut Pen<'_, '_>, page: &Page<'_>) -> Option<f32> {
    let (stage, whole) = (page.stage, page.rect());
    let areas = stage.areas(page.size);
    let divider = stage.is_split().then(|| areas[1].columns[0] as f32 / page.scale);
    if let Some(x) = divider {
        pen.cased_line(&[pos2(x, 0.0), pos2(x, whole.bottom())], 1.5);
        let (center, rim) = (pos2(x, whole.center().y), Stroke::new(1.5, pen.ink));
        pen.marks.push(Mark::Disc { center, radius: 11.0, fill: pen.paper, rim });
        for side in [-1.0, 1.0] {
            pen.line([[3.0, -4.0], [7.0, 0.0], [3.0, 4.0]].map(|at| center + Vec2::from(at) * side), 1.5, pen.ink);
        }
    }
    for (index, (pane, area)) in stage.panes.iter().zip(areas).enumerate() {
        let [origin, size] =
            [area.origin, area.size].map(|pixels| Vec2::from(pixels.as_vec2().to_array()) / page.scale);
        let rect = Rect::from_min_size(origin.to_pos2(), size);
        if divider.is_none() && stage.panes.len() > 1 {
            border(pen, rect, whole);
        }
        let Some(label) = &pane.label else { continue };
        let top = rect.top() + MARGIN;
        let (at, anchor) = match divider {
            Some(x) if index == 0 => (pos2(x - MARGIN, top), Align2::RIGHT_TOP),
            Some(x) => (pos2(x + MARGIN, top), Align2::LEFT_TOP),
            None => (pos2(rect.center().x, top), Align2::CENTER_TOP),
        };
        let width = match divider {
            Some(x) => (if index == 0 { x } else { whole.right() - x }).max(120.0),
            None => rect.width(),
        };
        let texts = [(label, TITLE)].into_iter().chain(pane.note.iter().map(|note| (note, BODY)));
        let rows = texts.flat_map(|(text, size)| {
            pen.wrap(text, size, width - 3.0 * MARGIN).into_iter().map(move |row| (row, size))
        });
        for (row, size) in rows.collect::<Vec<_>>() {
            // Each row goes under the title and the rows before it.
            let extent = pen.tag_size(&row, size);
            let mut lower = (0..60).map(|step| anchor.anchor_size(at + Vec2::Y * 3.0 * step as f32, extent));
            lower.find(|rect| pen.is_free(*rect)).into_iter().for_each(|rect| pen.tag(rect, &row, size));
        }
    }
    divider
}

/// The sides of a pane that do not lie along the picture's own border.
fn border(pen: &mut Pen<'_, '_>, pane: Rect, whole: Rect) {
    let corners = [pane.left_top(), pane.right_top(), pane.right_bottom(), pane.left_bottom(), pane.left_top()];
    for side in corners.windows(2).filter(|side| whole.shrink(4.0).contains(side[0].lerp(side[1], 0.5))) {
        pen.hairline(side[0], side[1], pen.paper.lerp_to_gamma(pen.ink, 0.3));
    }
}

fn title_rows(pen: &mut Pen<'_, '_>, stage: &Stage, width: f32) -> Vec<String> {
    stage.title.iter().flat_map(|title| title.lines()).flat_map(|line| pen.wrap(line, HEADING, width)).collect()
}

/// The scene's title, at the top of `room`.
pub(super) fn title(pen: &mut Pen<'_, '_>, stage: &Stage, room: Rect) {
    let mut at = room.center_top();
    for row in title_rows(pen, stage, room.width()) {
        let size = vec2(pen.tag_size(&row, HEADING).x, HEADING * LEADING);
        pen.tag(Align2::CENTER_TOP.anchor_size(at, size), &row, HEADING);
        at.y += size.y;
    }
}

/// The step that shows, and the ways in which the shape is not to scale.
fn captions(stage: &Stage) -> Vec<String> {
    let facts = |item: &Item| {
        let (source, exaggeration) = (&item.content.source, item.main.surface.recipe.exaggeration);
        let times = |name: &str, factor: f64| format!("{name} × {}", format_value(factor));
        [
            source.caption().filter(|_| source.step_count() > 1 || source.shown_step().is_some_and(Step::is_mode)),
            item.content.threshold.as_ref().and_then(|(scalars, range)| threshold(scalars, *range)),
            item.content.deformation_scale.map(|scale| times("Deformation", scale)),
            (exaggeration != 1.0 && item.plot.is_some()).then(|| times("Heights", exaggeration)),
        ]
    };
    let mut rows = Vec::new();
    for row in stage.main_pane().items.iter().flat_map(facts) {
        rows.extend(row.filter(|row| rows.len() < MOST_CAPTIONS && !rows.contains(row)));
    }
    rows
}

/// The captions side by side in rows of `width`, each with its offset, and the height that they take.
fn flowed(pen: &mut Pen<'_, '_>, stage: &Stage, width: f32) -> (Vec<(Vec2, String)>, f32) {
    let (mut placed, mut at) = (Vec::new(), Vec2::ZERO);
    for caption in captions(stage) {
        let length = pen.width(&caption, BODY);
        if at.x > 0.0 && at.x + length > width {
            at = vec2(0.0, at.y + BODY * LEADING);
        }
        placed.push((at, caption));
        at.x += length + GAP;
    }
    let height = if placed.is_empty() { 0.0 } else { at.y + BODY * LEADING };
    (placed, height)
}

/// The height of the title and the captions under it.
pub(super) fn header_height(pen: &mut Pen<'_, '_>, stage: &Stage, width: f32) -> f32 {
    title_rows(pen, stage, width).len() as f32 * HEADING * LEADING + flowed(pen, stage, width).1
}

/// Writes the captions under the title in the `header`, or else in a corner of the `scene`.
pub(super) fn state(pen: &mut Pen<'_, '_>, stage: &Stage, header: Option<Rect>, scene: Rect) {
    if let Some(header) = header {
        let top = title_rows(pen, stage, header.width()).len() as f32 * HEADING * LEADING + BODY * LEADING / 2.0;
        for (at, caption) in flowed(pen, stage, header.width()).0 {
            pen.text(header.min + at + Vec2::Y * top, Align::Min, caption, BODY);
        }
    } else if let Some(rows) = Some(captions(stage)).filter(|rows| !rows.is_empty()) {
        let block = pen.block(|pen| pen.rows(Pos2::ZERO, Align::Min, &rows, BODY));
        let free = pen.free_corner(block.size, scene, &[Align2::LEFT_TOP, Align2::RIGHT_TOP]);
        pen.put(block, free.unwrap_or(scene).min);
    }
}

/// An end of the range that no value passes is not worth naming.
fn threshold(scalars: &Scalars, [from, to]: [f64; 2]) -> Option<String> {
    let ([min, max], title) = (scalars.range?, &scalars.title);
    match [(from > min, from), (to < max, to)].map(|(cuts, end)| cuts.then(|| format_value(end))) {
        [Some(from), Some(to)] => Some(format!("Elements with {title} from {from} to {to}")),
        [Some(from), None] => Some(format!("Elements with {title} ≥ {from}")),
        [None, Some(to)] => Some(format!("Elements with {title} ≤ {to}")),
        [None, None] => None,
    }
}
