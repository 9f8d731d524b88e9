//! Notes that are pinned to the frame. Those at a point are among the callouts.

use egui::epaint::{Pos2, Rect};
use egui::{Align, Align2};

use super::page::Page;
use super::pen::{BODY, PADDING, Pen};
use super::place::{Part, Place};
use super::template::filled;

/// A note's rows are wrapped to this width at most.
pub(super) const WIDTH: f32 = 240.0;

/// Writes the notes that have a `position`, or else those that take a free corner.
pub(super) fn place(pen: &mut Pen<'_, '_>, page: &Page<'_>, have_position: bool) {
    let (stage, cells) = (page.stage, page.cells());
    for (index, (note, _)) in stage.lettering.notes.iter().enumerate() {
        if note.at.is_some() || note.position.is_some() != have_position {
            continue;
        }
        let own = note.pane.filter(|&pane| stage.is_side_by_side() && pane < cells.len());
        let room = own.map_or(page.scene_rect(), |pane| cells[pane]);
        let text = filled(&note.text, own.map_or(stage.main_pane(), |pane| &stage.panes[pane]), None);
        let rows = pen.paragraph(&text, BODY, WIDTH.min(room.width() - 2.0 * PADDING));
        if rows.is_empty() {
            continue;
        }
        let block = pen.block(|pen| pen.rows(Pos2::ZERO, Align::Min, &rows, BODY));
        let corners = [Align2::LEFT_TOP, Align2::LEFT_BOTTOM, Align2::RIGHT_TOP, Align2::RIGHT_BOTTOM];
        let rect = match note.position {
            Some(position) => Place::within(room, block.size, position).rect,
            None => pen.free_corner(block.size, room, &corners).unwrap_or(Rect::from_min_size(room.min, block.size)),
        };
        pen.put(block, rect.min);
        pen.offer(Part::Note(index), Place { rect, room, pin: None });
    }
}
