//! The chart of a value along a line.

use egui::epaint::{Pos2, Rect, Vec2, pos2, vec2};
use egui::{Align, Align2};

use super::bar::title_of;
use super::findings::{Found, Profile};
use super::pen::{BODY, LEADING, Pen, SMALL};
use crate::analysis::{LinePoint, Spacing, band_edges};
use crate::base::{NumberFormat, edge_labels};

const PLOT: Vec2 = vec2(220.0, 110.0);

pub(super) fn place(pen: &mut Pen<'_, '_>, found: &Found<'_>, room: Rect) {
    let Some((profile, title)) = found.profile.as_deref().and_then(Option::as_ref).zip(title_of(found.item)) else {
        return;
    };
    let block = pen.block(|pen| draw(pen, profile, &title));
    let corners = [Align2::LEFT_TOP, Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM, Align2::RIGHT_TOP];
    if let Some(rect) = pen.free_corner(block.size, room, &corners) {
        pen.put(block, rect.min);
    }
}

/// About `count` round numbers that span `range`, with their labels.
fn ticks(range: [f64; 2], count: usize) -> (Vec<f64>, Vec<String>) {
    let values = band_edges(Spacing::Round, range, count, None);
    let labels = edge_labels(&values, NumberFormat::Automatic, None);
    (values, labels)
}

fn draw(pen: &mut Pen<'_, '_>, profile: &Profile, title: &str) -> Vec2 {
    let values = profile.runs.iter().flatten().map(|point| point.value);
    let range = values.fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)]);
    let ((levels, level_labels), (distances, distance_labels)) = (ticks(range, 4), ticks([0.0, profile.length], 4));
    let (left, row) = (pen.widest(&level_labels, SMALL) + 6.0, SMALL * LEADING);
    let title = pen.wrap(&format!("{title} from A to B"), BODY, left + PLOT.x);
    let head = pen.rows(Pos2::ZERO, Align::Min, &title, BODY).y + row / 2.0 + 3.0;
    let plot = Rect::from_min_size(pos2(left, head), PLOT);
    let (low, high) = (levels[0], levels[levels.len() - 1]);
    let spot = |distance: f64, value: f64| {
        plot.lerp_inside([(distance / profile.length) as f32, ((high - value) / (high - low)) as f32])
    };

    let faint = pen.paper.lerp_to_gamma(pen.ink, 0.18);
    for (&level, label) in levels.iter().zip(level_labels) {
        pen.hairline(spot(0.0, level), spot(profile.length, level), faint);
        pen.text(spot(0.0, level) - Vec2::X * 6.0, Align::Max, label, SMALL);
    }
    let mut right = f32::MIN;
    for (&distance, label) in distances.iter().zip(distance_labels).filter(|(at, _)| **at <= profile.length * 1.0001) {
        let (at, half) = (spot(distance, low), pen.width(&label, SMALL) / 2.0);
        pen.hairline(spot(distance, high), at, faint);
        if at.x - half > right + 6.0 {
            pen.text(at + Vec2::Y * (row / 2.0 + 7.0), Align::Center, label, SMALL);
            right = at.x + half;
        }
    }
    pen.outline(plot);
    for run in &profile.runs {
        let points: Vec<_> = run.iter().map(|&LinePoint { distance, value, .. }| spot(distance, value)).collect();
        pen.line(thinned(&points), 1.5, pen.ink);
    }
    vec2(plot.right().max(right), plot.bottom() + row + 7.0)
}

/// Of the points in each half-point column, only the lowest and highest, so that peaks survive.
fn thinned(points: &[Pos2]) -> Vec<Pos2> {
    let ends = |column: &[Pos2]| {
        let by_height = |a: &(usize, &Pos2), b: &(usize, &Pos2)| a.1.y.total_cmp(&b.1.y);
        let mut ends = [column.iter().enumerate().min_by(by_height), column.iter().enumerate().max_by(by_height)];
        ends.sort_by_key(|end| end.map(|(index, _)| index));
        ends.map(|end| end.map(|(_, point)| *point))
    };
    let columns = points.chunk_by(|a, b| (a.x * 2.0).floor() == (b.x * 2.0).floor());
    let mut kept: Vec<_> = columns.flat_map(ends).flatten().collect();
    kept.dedup_by(|a, b| a.distance(*b) < 0.05);
    kept
}
