//! Words about the picture as a whole.

use egui::epaint::{Pos2, Rect, Vec2, vec2};
use egui::{Align, Align2};

use super::bar::title_of;
use super::pen::{BODY, HEADING, LEADING, PADDING, Pen};
use super::place::{Part, Place};
use super::template::filled;
use crate::analysis::Scalars;
use crate::base::{format_value, to_digits};
use crate::data::Step;
use crate::workspace::{Item, Pane, Stage};

const MOST_CAPTIONS: usize = 6;
/// Between two captions in one row.
const GAP: f32 = 18.0;
const ROW: f32 = BODY * LEADING;

#[derive(Clone, PartialEq)]
pub(super) struct Caption {
    pub text: String,
    /// It names the step, and the scene's `caption` takes its place.
    pub is_step: bool,
}

fn title_rows(pen: &mut Pen<'_, '_>, stage: &Stage, width: f32) -> Vec<String> {
    let title = stage.title.as_ref().map(|title| filled(title, stage.main_pane(), None));
    pen.paragraph(&title.unwrap_or_default(), HEADING, width)
}

/// The scene's title, at the top of `room`.
pub(super) fn title(pen: &mut Pen<'_, '_>, stage: &Stage, room: Rect) {
    let (mut at, mut whole) = (room.center_top(), Rect::NOTHING);
    for row in title_rows(pen, stage, room.width()) {
        let rect = Align2::CENTER_TOP.anchor_size(at, vec2(pen.tag_size(&row, HEADING).x, HEADING * LEADING));
        pen.tag(rect, &row, HEADING);
        (at.y, whole) = (rect.bottom(), whole.union(rect));
    }
    if whole.is_positive() {
        pen.offer(Part::Title, Place::fixed(whole));
    }
}

/// The step that a pane shows, and the ways in which its shape is not to scale.
pub(super) fn of_pane(stage: &Stage, pane: &Pane) -> Vec<Caption> {
    let own = stage.lettering.caption.as_ref().map(|caption| filled(caption, pane, None));
    let facts = |item: &Item| {
        let (source, exaggeration) = (&item.content.source, item.main.surface.recipe.exaggeration);
        let times = |name: &str, factor: f64| format!("{name} × {}", format_value(factor));
        let has_steps = source.step_count() > 1 || source.shown_step().is_some_and(Step::is_mode);
        [
            (own.clone().or(source.caption().filter(|_| has_steps)), true),
            (item.content.threshold.as_ref().and_then(|(scalars, range)| threshold(scalars, *range)), false),
            (isolines(item), false),
            (item.content.deformation_scale.map(|scale| times("Deformation", scale)), false),
            ((exaggeration != 1.0 && item.plot.is_some()).then(|| times("Heights", exaggeration)), false),
        ]
    };
    let mut captions = Vec::new();
    for (text, is_step) in pane.items.iter().flat_map(facts) {
        let caption = text.filter(|text| !text.trim().is_empty()).map(|text| Caption { text, is_step });
        captions.extend(caption.filter(|caption| captions.len() < MOST_CAPTIONS && !captions.contains(caption)));
    }
    captions
}

/// The captions of the whole figure. Side by side, those are the ones that every pane has.
pub(super) fn shared(stage: &Stage) -> Vec<Caption> {
    let mut captions = of_pane(stage, stage.main_pane());
    for pane in stage.panes.iter().filter(|_| stage.is_side_by_side()) {
        let own = of_pane(stage, pane);
        captions.retain(|caption| own.contains(caption));
    }
    captions
}

/// Captions with their rows and places from the top left, in `width`. They are side by side unless they are `stacked`.
fn flowed(pen: &mut Pen<'_, '_>, stage: &Stage, width: f32, stacked: bool) -> Vec<(Rect, Vec<String>, bool)> {
    let (mut placed, mut at, mut bottom) = (Vec::new(), Pos2::ZERO, 0.0_f32);
    for Caption { text, is_step } in shared(stage) {
        let rows = pen.paragraph(&text, BODY, width);
        let size = vec2(pen.widest(&rows, BODY), rows.len() as f32 * ROW);
        if stacked || at.x + size.x > width {
            at = Pos2::new(0.0, bottom);
        }
        placed.push((Rect::from_min_size(at, size), rows, is_step));
        (at.x, bottom) = (at.x + size.x + GAP, bottom.max(at.y + size.y));
    }
    placed
}

fn extent(placed: &[(Rect, Vec<String>, bool)]) -> Vec2 {
    placed.iter().fold(Vec2::ZERO, |size, (rect, ..)| size.max(rect.max.to_vec2()))
}

/// The height of the title and the captions under it.
pub(super) fn header_height(pen: &mut Pen<'_, '_>, stage: &Stage, width: f32) -> f32 {
    title_rows(pen, stage, width).len() as f32 * HEADING * LEADING + extent(&flowed(pen, stage, width, false)).y
}

/// Writes the captions under the title in the `header`, or else in a corner of the `scene`.
pub(super) fn state(pen: &mut Pen<'_, '_>, stage: &Stage, header: Option<Rect>, scene: Rect) {
    let placed = flowed(pen, stage, header.map_or(scene.width() - 2.0 * PADDING, |it| it.width()), header.is_none());
    let write = |pen: &mut Pen<'_, '_>, origin: Vec2| {
        placed.iter().for_each(|(rect, rows, _)| _ = pen.rows(rect.min + origin, Align::Min, rows, BODY));
        extent(&placed)
    };
    let origin = match header {
        _ if placed.is_empty() => return,
        Some(header) => {
            let title = title_rows(pen, stage, header.width()).len() as f32 * HEADING * LEADING;
            // They are centred under a title, as that is.
            let indent = if title > 0.0 { (header.width() - extent(&placed).x) / 2.0 } else { 0.0 };
            let origin = header.min.to_vec2() + vec2(indent, title);
            write(pen, origin);
            origin
        }
        None => {
            let block = pen.block(|pen| write(pen, Vec2::ZERO));
            let corner =
                pen.free_corner(block.size, scene, &[Align2::LEFT_TOP, Align2::RIGHT_TOP]).unwrap_or(scene).min;
            pen.put(block, corner);
            corner.to_vec2() + Vec2::splat(PADDING)
        }
    };
    if let Some((rect, ..)) = placed.iter().find(|(.., is_step)| *is_step) {
        pen.offer(Part::Caption, Place::fixed(rect.translate(origin)));
    }
}

/// Isolines that are drawn alone have no legend to say what they are.
fn isolines(item: &Item) -> Option<String> {
    let plot = item.plot.as_ref().filter(|plot| !plot.contour.fill)?;
    let (edges, title) = (&plot.bands.edges, title_of(item)?);
    let step = edges[1] - edges[0];
    let is_even = edges.windows(2).all(|pair| (pair[1] - pair[0] - step).abs() <= 1e-6 * step);
    let interval = is_even.then(|| format!(", every {}", format_value(to_digits(step, 6))));
    Some(format!("Isolines of {title}{}", interval.unwrap_or_default()))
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
