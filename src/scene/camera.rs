//! The camera as the document holds it, and fitting it to a subject.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{View, is_default};
use crate::base::choice;
use crate::data::Bounds;

choice! {
    /// `glFrustum` or `glOrtho`.
    pub enum Projection { #[default] Perspective = "perspective", Orthographic = "orthographic" }
}

/// Without `eye`, the camera fits the scene.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Camera {
    pub eye: Option<DVec3>,
    pub target: Option<DVec3>,
    pub up: Option<DVec3>,
    /// The way from the scene to a camera that fits it. Left out: a corner, or face on to what is flat.
    pub side: Option<DVec3>,
    pub projection: Projection,
    /// Vertical, in degrees.
    pub fov: f64,
    /// The world units that an orthographic view shows from bottom to top.
    pub height: Option<f64>,
    /// The flat view of a picture, in which dragging pans.
    #[serde(skip_serializing_if = "is_default")]
    pub flat: bool,
    /// The view of a 360° picture: the eye stays where it is, at the origin unless it is given, and looks around.
    #[serde(skip_serializing_if = "is_default")]
    pub inside: bool,
    /// Where an `inside` camera without a `target` looks, in degrees to the right of straight ahead and above level.
    #[serde(skip_serializing_if = "is_default")]
    pub heading: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub pitch: f64,
    /// It has orbited over a pole, so `up` points down in the picture.
    #[serde(skip_serializing_if = "is_default")]
    pub upside_down: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            eye: None,
            target: None,
            up: None,
            side: None,
            projection: Projection::Perspective,
            fov: 40.0,
            height: None,
            flat: false,
            inside: false,
            heading: 0.0,
            pitch: 0.0,
            upside_down: false,
        }
    }
}

/// What a camera is fitted to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Subject {
    pub bounds: Bounds,
    /// Of a ball about the middle of `bounds` that holds everything. It fits round things closer than the box does.
    pub radius: f64,
    pub up: DVec3,
}

impl Subject {
    /// The way from the subject to a camera that shows it well: face on if it is nearly flat, and otherwise from a corner.
    pub fn best_side(&self, up: DVec3) -> DVec3 {
        let size = self.bounds.size();
        if size.min_element() < 0.02 * size.max_element() {
            return [DVec3::X, DVec3::NEG_Y, DVec3::Z][size.min_position()]
                * if size.min_position() == 1 && up.y > 0.5 { -1.0 } else { 1.0 };
        }
        let up = up.normalize_or(DVec3::Y);
        let is_z_up = up.z.abs() > 0.5;
        let front = if is_z_up { DVec3::NEG_Y } else { DVec3::Z };
        (front + 0.55 * up.cross(front) + if is_z_up { 0.85 } else { 0.4 } * up).normalize()
    }
}

impl Camera {
    /// Whether it follows the subject alone.
    pub fn is_fitted(&self) -> bool {
        self.eye.is_none() && self.target.is_none() && self.height.is_none() && !self.inside
    }

    /// The view of `subject` in a picture whose width is `aspect` times its height.
    pub fn resolve(&self, subject: &Subject, aspect: f64) -> View {
        let mut view = View {
            eye: DVec3::Z,
            target: DVec3::ZERO,
            up: self.up.unwrap_or(if self.eye.is_some() { DVec3::Y } else { subject.up }),
            projection: self.projection,
            fov: self.fov,
            height: 2.0,
            flat: self.flat && !self.inside,
            inside: self.inside,
            upside_down: self.upside_down,
        };
        if self.inside {
            let (eye, reach) = (self.eye.unwrap_or_default(), if subject.radius > 0.0 { subject.radius } else { 1.0 });
            (view.eye, view.target, view.projection) = (eye, eye + reach * DVec3::X, Projection::Perspective);
            match self.target {
                Some(target) => view.look_from(eye - target),
                None => view.set_bearing([self.heading, self.pitch].map(f64::to_radians)),
            }
            view.height = view.perspective_height();
        } else if let Some(eye) = self.eye {
            (view.eye, view.target) = (eye, self.target.unwrap_or_default());
            view.height = view.perspective_height();
        } else {
            view.eye = self.side.and_then(DVec3::try_normalize).unwrap_or_else(|| subject.best_side(view.up));
            view.fit(subject, aspect);
            view.target = self.target.unwrap_or(view.target);
        }
        view.height = self.height.unwrap_or(view.height);
        view
    }
}

impl From<View> for Camera {
    fn from(view: View) -> Self {
        let View { eye, target, up, projection, fov, height, flat, inside, upside_down } = view;
        let common = Self { up: Some(up), projection, fov, flat, inside, upside_down, ..Self::default() };
        if inside {
            let [heading, pitch] = view.bearing().map(f64::to_degrees);
            return Self { eye: (eye != DVec3::ZERO).then_some(eye), heading, pitch, ..common };
        }
        let height = (projection == Projection::Orthographic).then_some(height);
        Self { eye: Some(eye), target: Some(target), height, ..common }
    }
}
