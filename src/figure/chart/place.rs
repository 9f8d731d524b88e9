//! Where a figure's charts go.

use egui::Align2;
use egui::epaint::{Rect, Vec2, vec2};

use super::Chart;
use crate::figure::pen::{PADDING, Pen};

/// A chart in a row of its own is at least this wide where the page allows, and never wider than the other.
const WIDTHS: [f32; 2] = [230.0, 720.0];
/// The sizes that a chart over the scene tries in turn.
const FLOATING: [Vec2; 3] = [vec2(300.0, 190.0), vec2(240.0, 150.0), vec2(180.0, 120.0)];

fn in_a_row(count: usize, width: f32) -> usize {
    count.min((width / WIDTHS[0]) as usize).max(1)
}

/// The height that `count` charts take along the foot of a page.
pub fn rows_height(count: usize, page: Vec2) -> f32 {
    let rows = count.div_ceil(in_a_row(count, page.x));
    (rows as f32 * (0.36 * page.y).clamp(130.0, 260.0)).min(0.62 * page.y)
}

pub fn place_in_rows(pen: &mut Pen<'_, '_>, charts: &[&Chart], room: Rect) {
    let rows = charts.chunks(in_a_row(charts.len(), room.width()));
    let height = room.height() / rows.len().max(1) as f32;
    for (row, charts) in rows.enumerate() {
        let size = vec2((room.width() / charts.len() as f32).min(WIDTHS[1]), height);
        for (column, chart) in charts.iter().enumerate() {
            let block = pen.block(|pen| chart.draw(pen, size - Vec2::splat(2.0 * PADDING)).1);
            pen.put(block, room.center_top() + size * vec2(column as f32 - charts.len() as f32 / 2.0, row as f32));
        }
    }
}

/// Lays a chart over the scene, in a free corner if there is one.
pub fn place_in_corner(pen: &mut Pen<'_, '_>, chart: &Chart, room: Rect) {
    let corners = [Align2::LEFT_TOP, Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM, Align2::RIGHT_TOP];
    let free = FLOATING.into_iter().find_map(|size| pen.free_corner(size, room, &corners));
    let rect = free.unwrap_or(Rect::from_min_size(room.min, FLOATING[2]));
    let block = pen.block(|pen| chart.draw(pen, rect.size() - Vec2::splat(2.0 * PADDING)).1);
    pen.put(block, rect.min);
}
