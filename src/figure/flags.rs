//! A label at the end of a short line from a point.

use egui::Align2;
use egui::epaint::{Pos2, Rect, Vec2, vec2};

use super::notes::WIDTH;
use super::pen::{BODY, Pen};

/// Where the usual places are all taken, the room is searched at this many places each way.
const SEARCH_STEPS: u32 = 16;

/// Writes `text` at an `offset` from `at`, or else in the nearest free place of `room`, and returns where.
pub(super) fn flag(pen: &mut Pen<'_, '_>, room: Rect, at: Pos2, text: &str, offset: Option<Vec2>) -> Option<Rect> {
    let rows = Some(pen.paragraph(text, BODY, WIDTH.min(room.width() - BODY))).filter(|rows| !rows.is_empty())?;
    let size = pen.label_size(&rows, BODY);
    let mut corners = [Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM, Align2::LEFT_TOP, Align2::RIGHT_TOP];
    // Pointing away from the middle covers less of the subject.
    let outward = at - room.center();
    corners.sort_by(|a, b| a.to_sign().dot(outward).total_cmp(&b.to_sign().dot(outward)));
    let usual = [16.0, 36.0, 60.0, 90.0, 130.0].into_iter().flat_map(|reach| {
        corners.map(|corner| corner.anchor_size(at - corner.to_sign() * vec2(0.8, 1.0) * reach, size))
    });
    // In a narrow picture a long label fits only once it is pushed back from the border.
    let within =
        |rect: Rect| rect.translate((room.min - rect.min).max(Vec2::ZERO) + (room.max - rect.max).min(Vec2::ZERO));
    let is_free = |rect: &Rect| room.expand(0.01).contains_rect(*rect) && pen.is_free(*rect);
    let anywhere = || {
        let share = |step: u32| step as f32 / (SEARCH_STEPS - 1) as f32;
        let centers = (0..SEARCH_STEPS.pow(2))
            .map(|step| room.lerp_inside([step % SEARCH_STEPS, step / SEARCH_STEPS].map(share)));
        let free = centers.map(|center| within(Rect::from_center_size(center, size))).filter(is_free);
        free.min_by(|a, b| a.distance_to_pos(at).total_cmp(&b.distance_to_pos(at)))
    };
    let chosen = offset.map(|offset| within(Rect::from_center_size(at + offset, size))).filter(Rect::is_finite);
    let mut places = chosen.into_iter().chain(usual.clone()).chain(usual.map(within));
    let Some(rect) = places.find(is_free).or_else(anywhere) else {
        pen.left_out.push(format!("the label \"{text}\""));
        return None;
    };
    let end = rect.shrink(1.5).clamp(at);
    pen.cased_line(&[at + (end - at).normalized() * 5.0, end], 1.0);
    pen.label(rect, &rows, BODY);
    Some(rect)
}
