//! Arranging and labelling panes.

use egui::epaint::{Rect, Stroke, Vec2, pos2};
use egui::{Align, Align2};

use super::Mark;
use super::captions::{self, Caption};
use super::page::{MARGIN, Page};
use super::pen::{BODY, LEADING, Pen, SMALL, TITLE};
use super::place::{Part, Place};
use super::template::filled;
use crate::scene::{Camera, View};
use crate::workspace::{Item, Pane, Stage};

/// Half of the space between panes that are side by side.
pub(super) const GAP: f32 = 3.0;

/// Half the width and half the height of the subject's box in a square picture whose sides are 2 long.
pub fn subject_reach(stage: &Stage, view: &View) -> Option<glam::DVec2> {
    let corners = stage.subject.bounds.corners().map(|corner| view.project(corner, 1.0));
    let reach = corners.into_iter().try_fold(glam::DVec2::ZERO, |reach, corner| Some(reach.max(corner?.abs())))?;
    Some(reach).filter(|reach| reach.is_finite() && reach.max_element() > 0.0)
}

/// The columns that show the subject largest in a scene of `size`, and the least aspect that a pane needs.
/// Unless the picture `is_still` they suit the first view, so that they do not change while the camera moves.
pub(super) fn grid(stage: &Stage, size: Vec2, gutters: Vec2, is_still: bool) -> (u32, f64) {
    let camera = if is_still { stage.camera } else { Camera::default() };
    let reach = subject_reach(stage, &camera.resolve(&stage.subject, 1.5));
    let aspect = reach.map_or(1.0, |reach| reach.x / reach.y).clamp(0.25, 6.0) as f32;
    let count = stage.panes.len() as u32;
    let height = |columns: &u32| {
        let cell = size / Vec2::new(*columns as f32, count.div_ceil(*columns) as f32) - gutters;
        // A row reads best, so another arrangement must be clearly better.
        (cell.x / aspect).min(cell.y - 1.5 * BODY * LEADING) * if *columns == count { 1.1 } else { 1.0 }
    };
    let best = (1..=count).rev().max_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or(1);
    let columns = stage.lettering.pane_columns.unwrap_or(best).min(count);
    (columns, 0.9 * f64::from(if is_still { aspect } else { aspect.min(1.0) }))
}

pub(super) fn letter(index: usize) -> String {
    format!("({})", char::from(b'a' + index as u8))
}

/// A letter, and whichever of the object, the plotted value and the step tell the pane from the others.
pub fn automatic_label(stage: &Stage, index: usize) -> String {
    let objects = |pane: &Pane| {
        let is_own = |item: &&Item| !stage.panes.iter().all(|pane| pane.items.iter().any(|it| it.id == item.id));
        pane.items.iter().find(is_own).map(|item| item.label.clone())
    };
    let plotted = |pane: &Pane| {
        let item = pane.items.iter().find(|item| item.plot.is_some())?;
        Some((item.content.against.is_some(), item.main.values.as_ref()?.scalars.title.clone()))
    };
    let step = |pane: &Pane| captions::of_pane(stage, pane).into_iter().find(|it| it.is_step).map(|it| it.text);
    let pane = &stage.panes[index];
    let own_plot = plotted(pane);
    let is_against = own_plot.as_ref().is_some_and(|(is_against, _)| *is_against);
    let kinds = || stage.panes.iter().filter_map(plotted);
    // A difference among plain values is told apart by being one, and the legend gives its full title.
    let value = match kinds().filter(|other| other.0 == is_against).any(|other| Some(&other) != own_plot.as_ref()) {
        true => own_plot.map(|(_, title)| title),
        false => (is_against && kinds().any(|other| !other.0)).then(|| {
            let is_distance = pane.items.iter().flat_map(|item| &item.plot).any(|it| it.contour.distance_to.is_some());
            (if is_distance { "distance" } else { "difference" }).to_owned()
        }),
    };
    let step = step(pane).filter(|own| stage.panes.iter().any(|other| step(other).as_ref() != Some(own)));
    let words: Vec<_> = [objects(pane), value, step].into_iter().flatten().collect();
    format!("{} {}", letter(index), words.join(", ")).trim_end().to_owned()
}

/// The rows of a pane's label, and then those of the captions that are not true of all panes.
fn label_rows(pen: &mut Pen<'_, '_>, stage: &Stage, index: usize, width: f32) -> [Vec<String>; 2] {
    let (pane, shared) = (&stage.panes[index], captions::shared(stage));
    let label = stage.lettering.pane_labels[index].as_ref();
    let label = label.map_or_else(|| automatic_label(stage, index), |label| filled(label, pane, None));
    let is_own = |caption: &Caption| !caption.is_step && !shared.contains(caption);
    let own: Vec<_> = captions::of_pane(stage, pane).into_iter().filter(is_own).map(|caption| caption.text).collect();
    let width = width - 2.0 * GAP;
    // A label that is too long breaks between its parts first.
    let label = if pen.width(&label, BODY) > width { label.replace(", ", ",\n") } else { label };
    [pen.paragraph(&label, BODY, width), pen.paragraph(&own.join("\n"), SMALL, width)]
}

/// The height of the tallest label over panes of `width`.
pub(super) fn label_height(pen: &mut Pen<'_, '_>, stage: &Stage, width: f32) -> f32 {
    let height = |index: usize| {
        let [label, captions] = label_rows(pen, stage, index, width);
        (label.len() as f32 * BODY + captions.len() as f32 * SMALL) * LEADING
    };
    (0..stage.panes.len()).map(height).fold(0.0, f32::max) + 2.0 * GAP
}

/// Names the panes, and returns the place of a split's divider.
pub(super) fn place(pen: &mut Pen<'_, '_>, page: &Page<'_>) -> Option<f32> {
    if !page.stage.is_side_by_side() {
        return name_looks(pen, page);
    }
    for (index, cell) in page.cells().into_iter().enumerate() {
        let [label, captions] = label_rows(pen, page.stage, index, cell.width());
        let top = cell.center_top() + Vec2::Y * 2.0 * GAP;
        let size = pen.rows(top, Align::Center, &label, BODY);
        let more = pen.rows(top + Vec2::Y * size.y, Align::Center, &captions, SMALL);
        pen.take(Align2::CENTER_TOP.anchor_size(top, Vec2::new(size.x.max(more.x), size.y + more.y)));
        if !label.is_empty() {
            pen.offer(Part::PaneLabel(index), Place::fixed(Align2::CENTER_TOP.anchor_size(top, size)));
        }
    }
    None
}

/// Names and borders looks that are compared, over the scene.
fn name_looks(pen: &mut Pen<'_, '_>, page: &Page<'_>) -> Option<f32> {
    let (stage, whole) = (page.stage, page.scene_rect());
    let areas = stage.areas(page.size);
    let divider = stage.is_split().then(|| areas[1].columns[0] as f32 / page.scale);
    if let Some(x) = divider {
        pen.cased_line(&[pos2(x, whole.top()), pos2(x, whole.bottom())], 1.5);
        let (center, rim) = (pos2(x, whole.center().y), Stroke::new(1.5, pen.ink));
        pen.marks.push(Mark::Disc { center, radius: 11.0, fill: pen.paper, rim });
        for side in [-1.0, 1.0] {
            pen.line([[3.0, -4.0], [7.0, 0.0], [3.0, 4.0]].map(|at| center + Vec2::from(at) * side), 1.5, pen.ink);
        }
    }
    for (index, (pane, rect)) in stage.panes.iter().zip(page.cells()).enumerate() {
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
            Some(x) => (if index == 0 { x - whole.left() } else { whole.right() - x }).max(120.0),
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
