//! Turning a view: orbiting, looking around, and choosing which way is up.

use std::f64::consts::FRAC_PI_2;
use std::ops::RangeInclusive;

use glam::{DMat3, DQuat, DVec2, DVec3};

use super::View;

/// Exactly at a pole a view would lose its heading, so it stays this many radians off.
const OFF_THE_POLE: f64 = 1e-4;
const STEEPEST: f64 = FRAC_PI_2 - OFF_THE_POLE;
/// What zooming makes of the field of view from inside, in degrees. A wider one stretches the corners past recognition.
const FOV_INSIDE: RangeInclusive<f64> = 0.5..=120.0;

impl View {
    /// The world's right, up and front, where the front is the side that the front view looks from.
    pub fn sides(&self) -> DMat3 {
        let up = self.up.normalize_or(DVec3::Y);
        let front = if up.z.abs() > up.x.abs().max(up.y.abs()) { DVec3::NEG_Y } else { DVec3::Z };
        let right = up.cross(front).normalize();
        DMat3::from_cols(right, up, right.cross(up))
    }

    /// Turns about the up axis and tilts toward it, in radians. It goes over the poles, except from inside.
    pub fn orbit(&mut self, turn: f64, tilt: f64) {
        let (axes, up) = (self.axes(), self.up.normalize_or(DVec3::Y));
        let elevation = axes.z_axis.dot(up).atan2(axes.y_axis.dot(up));
        let wanted = elevation + tilt;
        let wanted = match wanted.cos().abs() < OFF_THE_POLE {
            _ if self.inside => wanted.clamp(-STEEPEST, STEEPEST),
            true => STEEPEST.copysign(wanted.sin()),
            false => wanted,
        };
        // What faces the viewer moves the same way in the picture whichever way up it is.
        let turn = if self.upside_down { -turn } else { turn };
        let rotation = DQuat::from_axis_angle(up, turn) * DQuat::from_axis_angle(axes.x_axis, elevation - wanted);
        self.look_from(rotation * axes.z_axis);
        self.upside_down = wanted.cos() < 0.0;
    }

    /// Looks at the target from the direction `side`, the right way up. From inside, it is the target that moves.
    pub fn look_from(&mut self, side: DVec3) {
        let back = side.normalize_or(DVec3::Z) * self.distance();
        if self.inside {
            self.target = self.eye - back;
        } else {
            self.eye = self.target + back;
        }
        self.upside_down = false;
    }

    /// Where it looks, in radians to the right of the front view's direction and above level.
    pub fn bearing(&self) -> [f64; 2] {
        let ahead = self.sides().transpose() * (self.target - self.eye);
        [ahead.x.atan2(-ahead.z), ahead.y.atan2(ahead.x.hypot(ahead.z))]
    }

    pub fn set_bearing(&mut self, [heading, pitch]: [f64; 2]) {
        let turn = DQuat::from_rotation_y(-heading) * DQuat::from_rotation_x(pitch.clamp(-STEEPEST, STEEPEST));
        self.look_from(self.sides() * (turn * DVec3::Z));
    }

    /// [`View::zoom`] from inside. It turns so that `anchor` stays about where it is.
    pub(super) fn narrow(&mut self, factor: f64, anchor: DVec3) {
        let (seen, before) = (self.project(anchor, 1.0).unwrap_or_default(), self.half_fov_tan());
        let (least, most) = (FOV_INSIDE.start().min(self.fov), FOV_INSIDE.end().max(self.fov));
        self.fov = (2.0 * (before / factor).atan().to_degrees()).clamp(least, most);
        self.height = self.perspective_height();
        let angles = |half_fov_tan: f64| (seen * half_fov_tan).map(f64::atan);
        let DVec2 { x: right, y: up } = angles(before) - angles(self.half_fov_tan());
        self.orbit(-right, -up);
    }

    /// Makes the top of the picture the scene's up, which leaves the picture as it is.
    pub fn level(&mut self) {
        (self.up, self.upside_down) = (self.axes().y_axis, false);
    }

    /// Makes this the view from above, which leaves the picture as it is.
    pub fn make_top_view(&mut self) {
        let axes = self.axes();
        (self.up, self.upside_down) = (axes.z_axis, false);
        self.look_from(DQuat::from_axis_angle(axes.x_axis, OFF_THE_POLE) * axes.z_axis);
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;
    use crate::data::Bounds;
    use crate::scene::{Camera, Subject};

    fn view(camera: Camera) -> View {
        camera.resolve(&Subject { bounds: Bounds::of([DVec3::NEG_ONE, DVec3::ONE]), radius: 2.0, up: DVec3::Y }, 1.5)
    }

    #[test]
    fn tilting_goes_over_both_poles_without_a_jump_and_survives_the_document() {
        for up in [DVec3::Y, DVec3::Z, DVec3::NEG_X, DVec3::new(0.6, 0.0, 0.8)] {
            let mut camera = Camera { eye: Some(DVec3::new(1.0, -2.0, 3.0)), up: Some(up), ..Camera::default() };
            let start = view(camera).axes();
            for step in 1..=40 {
                let mut tilted = view(camera);
                tilted.orbit(0.0, TAU / 40.0);
                camera = tilted.into();
                let expected = DMat3::from_axis_angle(start.x_axis, -TAU * f64::from(step) / 40.0) * start;
                assert!(view(camera).axes().abs_diff_eq(expected, 1e-9) && camera.up == Some(up), "{up} {step}");
            }
        }
    }

    #[test]
    fn a_new_up_leaves_the_picture_as_it_is() {
        let before = view(Camera { eye: Some(DVec3::new(1.0, -2.0, 3.0)), upside_down: true, ..Camera::default() });
        let (mut level, mut top) = (before, before);
        level.level();
        top.make_top_view();
        assert!(level.axes().abs_diff_eq(before.axes(), 1e-12) && level.up == before.axes().y_axis);
        assert!(top.axes().abs_diff_eq(before.axes(), 2e-4) && top.up == before.axes().z_axis);
    }
}
