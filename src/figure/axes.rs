//! Axes with ticks, along the box around the scene.
//!
//! Each lies on an edge of the box's outline as the camera sees it, so it never crosses the model and needs no depth test.

use egui::Align;
use egui::epaint::{Pos2, Rect, Vec2, vec2};
use glam::DVec3;

use super::Mark;
use super::bar::with_unit;
use super::page::Page;
use super::pen::{BODY, LEADING, Pen, SMALL};
use super::place::{Part, Place, clipped};
use super::scale_bar::length_unit;
use super::ticks::ticks_within;
use crate::base::{NumberFormat, edge_labels};
use crate::workspace::{PaneArea, Stage};

const TICK: f32 = 4.0;
/// Between a tick and its label, and between the labels and the title.
const GAP: f32 = 3.0;
/// An axis that shows shorter than this is seen nearly end on, and is left out.
const SHORTEST: f32 = 14.0;
const MOST_TICKS: u32 = 8;

/// One axis as it shows in a pane.
struct Axis {
    index: usize,
    ends: [Pos2; 2],
    /// Away from the box.
    outward: Vec2,
    /// Each tick's place on the line, with its label and the label's place.
    ticks: Vec<(Pos2, String, Rect)>,
    title: String,
    title_rect: Rect,
    /// The title reads upward.
    is_steep: bool,
}

/// Half of how far a rectangle of `size` reaches along a `direction`.
fn reach(size: Vec2, direction: Vec2) -> f32 {
    (size / 2.0).dot(direction.abs())
}

/// Map coordinates are read in full, however round they are.
fn labels_of(ticks: &[f64]) -> Vec<String> {
    let is_plain = (1.0..1e8).contains(&ticks.iter().fold(0.0, |most: f64, tick| most.max(tick.abs())));
    edge_labels(ticks, if is_plain { NumberFormat::Fixed } else { NumberFormat::Automatic }, None)
}

/// The numbers at the ends of each axis. Exaggerated heights are given as they truly are.
fn ranges(stage: &Stage) -> [DVec3; 2] {
    let (bounds, items) = (stage.subject.bounds, &stage.main_pane().items);
    let Some(first) = items.first() else { return [bounds.min, bounds.max] };
    let (factor, place) = (first.main.surface.recipe.exaggeration, first.world_from_object);
    let is_shared = factor.is_normal() && items.iter().all(|item| item.main.surface.recipe.exaggeration == factor);
    let upward = place.matrix3.z_axis.abs().max_position();
    [bounds.min, bounds.max].map(|mut end| {
        if is_shared {
            end[upward] = place.translation[upward] + (end[upward] - place.translation[upward]) / factor;
        }
        end
    })
}

/// Of the box's edges along `axis` that are on its outline, the lowest or leftmost, as its first corner and its normal.
/// Bit `k` of a corner's number is set where it is at the far end of axis `k`.
fn outer_edge(corners: &[Pos2; 8], axis: usize, up: DVec3) -> Option<(usize, Vec2)> {
    let upward = up.abs().max_position();
    let edges = (0..8).filter(|corner| corner >> axis & 1 == 0);
    let both_sides = edges.flat_map(|first: usize| {
        let along = corners[first | 1 << axis] - corners[first];
        [1.0, -1.0].map(|side| (along.length() >= SHORTEST).then(|| (first, along.normalized().rot90() * side)))
    });
    let is_outer =
        |&(first, outward): &(usize, Vec2)| corners.iter().all(|it| (*it - corners[first]).dot(outward) < 0.5);
    let merit = |&(first, outward): &(usize, Vec2)| {
        let is_on_floor = axis != upward && (first >> upward & 1 == 0) == (up[upward] > 0.0);
        outward.dot(vec2(-1.0, 1.01)) + if is_on_floor { 4.0 } else { 0.0 }
    };
    both_sides.flatten().filter(is_outer).max_by(|a, b| merit(a).total_cmp(&merit(b)))
}

fn axes_in(pen: &mut Pen<'_, '_>, page: &Page<'_>, area: &PaneArea) -> Option<Vec<Axis>> {
    let (stage, view, bounds) = (page.stage, page.stage.view(page.size), page.stage.subject.bounds);
    let settings = stage.lettering.axes.as_ref().filter(|_| !bounds.is_empty())?;
    let corner = |number: usize| {
        DVec3::from_array([0, 1, 2].map(|k| if number >> k & 1 == 0 { bounds.min[k] } else { bounds.max[k] }))
    };
    let seen = |point: DVec3| Some(page.to_point(area.to_pixel(view.project(point, area.aspect())?)));
    let corners: [Pos2; 8] = (0..8).map(|number| seen(corner(number))).collect::<Option<Vec<_>>>()?.try_into().ok()?;
    let (unit, [low, high]) = (settings.unit.as_deref().or(length_unit(stage)), ranges(stage));
    let axis = |index: usize| {
        let (first, outward) = outer_edge(&corners, index, view.up)?;
        let last = first | 1 << index;
        // The line would hide a beam, or a plate that is seen on edge.
        let depth = corners.iter().map(|corner| (corners[first] - *corner).dot(outward)).fold(0.0, f32::max);
        let aside = outward * (2.0 * TICK - depth).max(0.0);
        let range = [low[index].min(high[index]), low[index].max(high[index])];
        let mut with_ticks = |most: u32| {
            let values = ticks_within(range, most as f32);
            let tick = |(value, label): (&f64, String)| {
                let at =
                    seen(corner(first).lerp(corner(last), (value - low[index]) / (high[index] - low[index])))? + aside;
                let size = vec2(pen.width(&label, SMALL), SMALL);
                Some((at, label, Rect::from_center_size(at + outward * (TICK + GAP + reach(size, outward)), size)))
            };
            values.iter().zip(labels_of(&values)).filter_map(tick).collect::<Vec<_>>()
        };
        let is_roomy = |ticks: &Vec<(Pos2, String, Rect)>| {
            ticks.windows(2).all(|pair| !pair[0].2.expand2(vec2(12.0, 7.0)).intersects(pair[1].2))
        };
        let ticks = (2..=MOST_TICKS).rev().map(&mut with_ticks).find(is_roomy).unwrap_or_else(|| with_ticks(2));
        let (ends, is_steep) = ([corners[first] + aside, corners[last] + aside], outward.x.abs() > 0.85);
        let title =
            if settings.titles[index].is_empty() { String::new() } else { with_unit(&settings.titles[index], unit) };
        let size = vec2(pen.width(&title, BODY), BODY * LEADING);
        let size = if is_steep { size.yx() } else { size };
        let labels = ticks.iter().map(|(.., rect)| 2.0 * reach(rect.size(), outward)).fold(0.0, f32::max);
        let middle = ends[0].lerp(ends[1], 0.5) + outward * (TICK + 2.0 * GAP + labels + reach(size, outward));
        Some(Axis { index, ends, outward, ticks, title, title_rect: Rect::from_center_size(middle, size), is_steep })
    };
    Some((0..3).filter_map(axis).collect())
}

/// Room around a pane that holds the labels from any side.
pub(super) fn usual_gutters(pen: &mut Pen<'_, '_>, stage: &Stage) -> [Vec2; 2] {
    if stage.lettering.axes.is_none() || stage.subject.bounds.is_empty() {
        return [Vec2::ZERO; 2];
    }
    let [low, high] = ranges(stage);
    let labels = (0..3).flat_map(|k| labels_of(&ticks_within([low[k], high[k]], 5.0)));
    let beside = TICK + 2.0 * GAP + BODY * LEADING;
    let width = beside + pen.widest(&labels.collect::<Vec<_>>(), SMALL);
    [vec2(width, SMALL / 2.0), vec2(width, beside + SMALL)]
}

/// How far the labels reach past a pane's left and top, and past its right and bottom.
pub(super) fn overflow(pen: &mut Pen<'_, '_>, page: &Page<'_>) -> [Vec2; 2] {
    let area = page.stage.areas(page.size)[0];
    let (pane, axes) = (page.rect_of([area.origin, area.size]), axes_in(pen, page, &area).unwrap_or_default());
    let rects = axes.iter().flat_map(|axis| axis.ticks.iter().map(|(.., rect)| *rect).chain([axis.title_rect]));
    let all = rects.fold(pane, Rect::union);
    [pane.min - all.min, all.max - pane.max]
}

pub(super) fn place(pen: &mut Pen<'_, '_>, page: &Page<'_>) {
    let panes = page.stage.areas(page.size).into_iter().zip(page.cells());
    for (area, cell) in panes.take(if page.stage.is_split() { 1 } else { usize::MAX }) {
        let has_room = |pen: &Pen<'_, '_>, rect: Rect| cell.expand(1.0).contains_rect(rect) && pen.is_free(rect);
        let mut lines = Vec::new();
        for axis in axes_in(pen, page, &area).unwrap_or_default() {
            let Some(line) = clipped(axis.ends, cell) else { continue };
            pen.line(line, 0.9, pen.ink);
            lines.push(line);
            for (at, label, rect) in axis.ticks.into_iter().filter(|(at, ..)| cell.contains(*at)) {
                pen.line([at, at + axis.outward * TICK], 0.9, pen.ink);
                // Where two axes meet, the first keeps its label.
                if has_room(pen, rect) {
                    pen.text(rect.center(), Align::Center, label, SMALL);
                    pen.take(rect.expand2(vec2(2.0, 0.0)));
                }
            }
            let (rect, text) = (axis.title_rect, axis.title);
            let nudged = (0..6).map(|step| rect.translate(axis.outward * 3.0 * step as f32));
            let Some(rect) = nudged.into_iter().find(|rect| !text.is_empty() && has_room(pen, *rect)) else { continue };
            match axis.is_steep {
                true => pen.marks.push(Mark::Upward { center: rect.center(), text, size: BODY, color: pen.ink }),
                false => pen.text(rect.center(), Align::Center, text, BODY),
            }
            pen.take(rect);
            pen.offer(Part::AxisTitle(axis.index), Place::fixed(rect));
        }
        // Other labels keep off the lines too.
        for [from, to] in lines {
            let along = |piece: u8| from.lerp(to, f32::from(piece) / 16.0);
            (0..16).for_each(|piece| pen.take(Rect::from_two_pos(along(piece), along(piece + 1))));
        }
    }
}
