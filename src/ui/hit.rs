//! What lies under the pointer, for a click, a drag or a drop.

use std::time::{Duration, Instant};

use egui::Pos2;
use glam::DVec3;

use super::session::Session;
use super::viewport::pixel_of;
use crate::base::Patience;
use crate::scene::ObjectId;
use crate::workspace::Role;

/// How long a frame waits for the index of a surface that has not been picked before.
const PICK_PATIENCE: Duration = Duration::from_millis(15);

pub struct SurfaceHit {
    pub object: ObjectId,
    pub role: Role,
    pub part: Option<String>,
    /// In the world.
    pub point: DVec3,
}

/// The nearest surface at `position`, if any. The outer `None` means that it is too soon to tell.
pub fn hit(session: &Session, position: Pos2) -> Option<Option<SurfaceHit>> {
    let (size, deadline) = (session.viewport_size, Instant::now() + PICK_PATIENCE);
    let pixel = pixel_of(session.viewport_rect, size, position);
    let pick = || session.workspace.pick(&session.stage, size, pixel, Patience::Until(deadline));
    let mut picks = pick();
    if picks.is_empty() && Instant::now() >= deadline {
        if session.stage.main_pane().drawables.iter().any(|drawable| drawable.surface.is_indexing()) {
            return None;
        }
        picks = pick();
    }
    Some(picks.first().map(|pick| SurfaceHit {
        object: pick.item.id,
        role: pick.drawable.role,
        part: pick.part_name(),
        point: pick.world_position(),
    }))
}
