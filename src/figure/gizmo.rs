//! The world's axes, as the camera sees them.

use egui::epaint::{Color32, Pos2, Rect, Stroke, Vec2, vec2};
use egui::{Align, Align2};

use super::Mark;
use super::pen::{Pen, SMALL, opaque};
use crate::analysis::Rgb8;
use crate::scene::View;

const ARM: f32 = 29.0;
const TIP: f32 = 8.0;
const AXES: [(&str, Rgb8); 3] = [("X", [205, 66, 66]), ("Y", [58, 143, 66]), ("Z", [56, 116, 214])];

/// The side of the square that it takes in a margin.
pub(super) const SMALL_SIDE: f32 = 62.0;

/// Draws it in its `own` room, or else in a corner of the `scene`. Returns each axis with its tip, from back to front.
pub(super) fn place(
    pen: &mut Pen<'_, '_>,
    view: &View,
    own: Option<Rect>,
    scene: Rect,
    is_print: bool,
) -> Vec<(usize, Pos2)> {
    let corners = [Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM, Align2::LEFT_TOP];
    let Some(rect) = own.or_else(|| pen.free_corner(Vec2::splat(2.0 * (ARM + TIP)), scene, &corners)) else {
        return Vec::new();
    };
    let arm = if own.is_some() { SMALL_SIDE / 2.0 - TIP - 2.0 } else { ARM };
    let eye_from_world = view.axes().transpose().as_mat3();
    let mut arms: Vec<_> = (0..3).map(|axis| (eye_from_world.col(axis), axis)).collect();
    arms.sort_by(|a, b| a.0.z.total_cmp(&b.0.z));
    let tips: Vec<_> =
        arms.into_iter().map(|(seen, axis)| (axis, rect.center() + vec2(seen.x, -seen.y) * arm)).collect();
    if is_print {
        // The letters keep off all three shafts, since one axis may point along another.
        for &(_, tip) in &tips {
            pen.take(Rect::from_two_pos(rect.center().lerp(tip, 0.5), rect.center().lerp(tip, 0.9)));
        }
        tips.iter().for_each(|&(axis, tip)| arrow(pen, rect.center(), tip, AXES[axis].0));
    }
    for &(axis, center) in tips.iter().filter(|_| !is_print) {
        let (name, fill) = (AXES[axis].0, opaque(AXES[axis].1));
        pen.line([rect.center(), center], 2.0, fill);
        pen.marks.push(Mark::Disc { center, radius: TIP, fill, rim: Stroke::NONE });
        let (align, color) = (Align::Center, Color32::WHITE);
        pen.marks.push(Mark::Text { at: center, align, text: name.into(), size: SMALL, color });
    }
    pen.take(rect);
    tips
}

/// An axis as a drawing has it: a thin arrow with its letter beyond the head. One that is seen end on is left out.
fn arrow(pen: &mut Pen<'_, '_>, from: Pos2, to: Pos2, name: &str) {
    const HEAD: f32 = 4.5;
    let way = (to - from).normalized();
    if from.distance(to) > HEAD {
        let to = to - way * 2.0;
        pen.line([from, to], 0.9, pen.ink);
        pen.line(
            [-0.4, 0.0, 0.4].map(|side: f32| to + (way.rot90() * side - way * side.abs() * 2.5) * HEAD),
            0.9,
            pen.ink,
        );
        let places =
            [0.0, 7.0, -7.0].map(|aside| Rect::from_center_size(to + way * 8.0 + way.rot90() * aside, vec2(7.0, 9.0)));
        let place = places.into_iter().find(|place| pen.is_free(*place)).unwrap_or(places[0]);
        pen.text(place.center(), Align::Center, name.to_lowercase(), SMALL);
        pen.take(place);
    }
}
