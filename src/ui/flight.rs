//! The camera's smooth move from one view to another.

use glam::{DQuat, DVec3};

use crate::scene::{Camera, View};

const SECONDS: f64 = 0.45;

pub struct Flight {
    from: View,
    pub to: View,
    start: Option<f64>,
    /// The camera as the flight last left it. If anything else moves it, the flight ends.
    last: Camera,
}

impl Flight {
    /// `camera` is the one whose view is `from`.
    pub fn new(camera: Camera, from: View, to: View) -> Self {
        Self { from, to, start: None, last: camera }
    }

    /// Moves `camera` to where it is at the time `now`, and says whether the flight goes on.
    pub fn advance(&mut self, camera: &mut Camera, now: f64) -> bool {
        if self.last != *camera {
            return false;
        }
        let share = (now - *self.start.get_or_insert(now)) / SECONDS;
        let goes_on = share < 1.0 && self.from.inside == self.to.inside;
        *camera = if goes_on { between(&self.from, &self.to, share) } else { self.to }.into();
        self.last = *camera;
        goes_on
    }
}

/// The view when `share` of a flight's time has passed.
fn between(from: &View, to: &View, share: f64) -> View {
    let eased = share * share * (3.0 - 2.0 * share);
    let grow = |from: f64, to: f64| from * (to / from).powf(eased);
    // Moving in step with the zoom keeps the destination from swinging out of the picture.
    let zoom = to.visible_height() / from.visible_height();
    let along = if (zoom - 1.0).abs() > 1e-3 { (zoom.powf(eased) - 1.0) / (zoom - 1.0) } else { eased };
    let target = from.target.lerp(to.target, along);
    let turned = DQuat::from_mat3(&from.axes()).slerp(DQuat::from_mat3(&to.axes()), eased);
    let back = turned * DVec3::Z * grow(from.distance(), to.distance());
    if to.inside {
        let eye = from.eye.lerp(to.eye, eased);
        return View { eye, target: eye - back, fov: grow(from.fov, to.fov), ..*to };
    }
    let (eye, upside_down) = (target + back, (turned * DVec3::Y).dot(to.up) < -1e-9);
    View { eye, target, upside_down, height: grow(from.visible_height(), to.visible_height()), ..*to }
}
