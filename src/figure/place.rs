//! Where the parts of a figure are, for moving and editing them in the window.

use egui::epaint::{Pos2, Rect, Vec2, vec2};
use glam::DVec2;

/// Something in a figure that the user wrote or added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Title,
    Caption,
    /// Into the scene's `notes`.
    Note(usize),
    ScaleBar,
    /// Of x, y or z.
    AxisTitle(usize),
    PaneLabel(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub rect: Rect,
    /// What its `position` is a share of.
    pub room: Rect,
    /// The point that a note is pinned to.
    pub pin: Option<Pos2>,
}

impl Place {
    pub(super) fn fixed(rect: Rect) -> Self {
        Self { rect, room: rect, pin: None }
    }

    /// Something of `size` at a `position` from 0 to 1 of `room`.
    pub(super) fn within(room: Rect, size: Vec2, position: DVec2) -> Self {
        let position = position.clamp(DVec2::ZERO, DVec2::ONE).as_vec2();
        let top_left = room.min + (room.size() - size).max(Vec2::ZERO) * vec2(position.x, position.y);
        Self { rect: Rect::from_min_size(top_left, size), room, pin: None }
    }

    /// The `position` that puts its top left corner nearest to `top_left`.
    pub fn position_at(&self, top_left: Pos2) -> DVec2 {
        let share = (top_left - self.room.min) / (self.room.size() - self.rect.size()).max(Vec2::splat(1.0));
        DVec2::new(share.x.into(), share.y.into()).clamp(DVec2::ZERO, DVec2::ONE)
    }
}

/// The part of a line that lies in `room`.
pub(super) fn clipped([a, b]: [Pos2; 2], room: Rect) -> Option<[Pos2; 2]> {
    let (mut enters, mut leaves) = (0f32, 1f32);
    for axis in 0..2 {
        // For a line along the other axis these are infinite, with one sign if it misses.
        let [low, high] = [room.min[axis], room.max[axis]].map(|border| (border - a[axis]) / (b[axis] - a[axis]));
        (enters, leaves) = (enters.max(low.min(high)), leaves.min(low.max(high)));
    }
    (enters <= leaves).then(|| [a.lerp(b, enters), a.lerp(b, leaves)])
}
