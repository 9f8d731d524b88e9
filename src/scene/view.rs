//! A camera with every value settled: its matrices, and the moves that the mouse makes.

use glam::{DAffine3, DMat3, DMat4, DVec2, DVec3, DVec4};

use super::{Projection, Subject};
use crate::data::Bounds;

/// Points in the picture are given in normalised device coordinates: -1 to 1, with y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub eye: DVec3,
    pub target: DVec3,
    pub up: DVec3,
    pub projection: Projection,
    pub fov: f64,
    pub height: f64,
    pub flat: bool,
    pub inside: bool,
    pub upside_down: bool,
}

impl View {
    pub fn distance(&self) -> f64 {
        self.eye.distance(self.target)
    }

    /// The eye's right, up and backward directions in the world.
    pub fn axes(&self) -> DMat3 {
        let back = (self.eye - self.target).normalize_or(DVec3::Z);
        // Looking straight along `up` leaves the roll open. X to the right is how a map is read.
        let right = Some(self.up.normalize_or_zero().cross(back)).filter(|right| right.length() > 1e-9);
        let right = right.unwrap_or(DVec3::X.reject_from_normalized(back)).normalize_or(DVec3::NEG_Z);
        let right = if self.upside_down { -right } else { right };
        DMat3::from_cols(right, back.cross(right), back)
    }

    pub fn eye_from_world(&self) -> DAffine3 {
        let rotation = self.axes().transpose();
        DAffine3::from_mat3_translation(rotation, -(rotation * self.eye))
    }

    pub(super) fn half_fov_tan(&self) -> f64 {
        (self.fov.to_radians() / 2.0).tan()
    }

    pub(super) fn perspective_height(&self) -> f64 {
        2.0 * self.distance() * self.half_fov_tan()
    }

    /// The world units from the bottom to the top of the picture, at the target.
    pub fn visible_height(&self) -> f64 {
        match self.projection {
            Projection::Perspective => self.perspective_height(),
            Projection::Orthographic => self.height,
        }
    }

    /// The distances to the near and far planes that hold `bounds` as closely as is safe.
    pub fn depth_range(&self, bounds: Bounds) -> [f64; 2] {
        let bounds = if bounds.is_empty() { Bounds::of([self.target]) } else { bounds };
        let in_eye = bounds.transformed(&self.eye_from_world());
        let margin = 0.02 * bounds.diagonal().max(1e-3 * self.distance());
        let (near, far) = (-in_eye.max.z - margin, -in_eye.min.z + margin);
        match self.projection {
            Projection::Orthographic => [near, far],
            Projection::Perspective => {
                let near = near.max(self.distance().min(far.abs()) / 200.0);
                [near, far.max(2.0 * near)]
            }
        }
    }

    /// The matrix of `glFrustum` or `glOrtho`, with a depth range that holds `bounds`.
    pub fn clip_from_eye(&self, aspect: f64, bounds: Bounds) -> DMat4 {
        let [near, far] = self.depth_range(bounds);
        let depth = near - far;
        let (zoom, z, w) = match self.projection {
            Projection::Perspective => (
                1.0 / self.half_fov_tan(),
                DVec4::new(0.0, 0.0, (far + near) / depth, -1.0),
                DVec4::Z * 2.0 * far * near / depth,
            ),
            Projection::Orthographic => {
                (2.0 / self.height, DVec4::Z * 2.0 / depth, DVec4::new(0.0, 0.0, (far + near) / depth, 1.0))
            }
        };
        DMat4::from_cols(DVec4::X * zoom / aspect, DVec4::Y * zoom, z, w)
    }

    /// Where `point` lies in the picture, unless it is behind the eye.
    pub fn project(&self, point: DVec3, aspect: f64) -> Option<DVec2> {
        let in_eye = self.axes().transpose() * (point - self.eye);
        let half_height = match self.projection {
            Projection::Perspective => -in_eye.z * self.half_fov_tan(),
            Projection::Orthographic => self.height / 2.0,
        };
        (half_height > 0.0).then(|| in_eye.truncate() / DVec2::new(aspect, 1.0) / half_height)
    }

    /// The point at the target's depth that shows at `at`.
    pub fn point_at(&self, at: DVec2, aspect: f64) -> DVec3 {
        self.target + self.axes() * (at * DVec2::new(aspect, 1.0) * self.visible_height() / 2.0).extend(0.0)
    }

    /// The start and unit direction of the ray through `at`. It starts in front of all that is drawn of `bounds`.
    pub fn ray(&self, at: DVec2, aspect: f64, bounds: Bounds) -> (DVec3, DVec3) {
        let (through, back) = (self.point_at(at, aspect), self.axes().z_axis);
        match self.projection {
            Projection::Perspective => (self.eye, (through - self.eye).normalize_or(-back)),
            Projection::Orthographic => (through + back * (self.distance() - self.depth_range(bounds)[0]), -back),
        }
    }

    /// Keeps the direction, and moves so that `subject` fills the picture. A view from inside stays as it is.
    pub fn fit(&mut self, subject: &Subject, aspect: f64) {
        if self.inside {
            return;
        }
        let (axes, tan) = (self.axes(), self.half_fov_tan());
        let margin = if self.flat { 1.0 } else { 1.1 };
        let mut center = subject.bounds.center();
        let (mut half_height, mut distance) = (1.0, 1.0 / tan);
        if subject.radius > 0.0 {
            let corners = subject.bounds.corners().map(|corner| axes.transpose() * (corner - center));
            let reach = |corner: DVec3| margin * corner.y.abs().max(corner.x.abs() / aspect);
            let ball = margin * subject.radius;
            half_height = corners.map(reach).into_iter().fold(0.0, f64::max).min(ball / aspect.min(1.0));
            // In perspective the near, low corner is the first to leave the picture, so aiming lower gets closer.
            // The target stays on the upright through the middle, so that orbiting keeps the subject centred.
            let up = self.up.normalize_or_zero();
            let up_in_eye = axes.transpose() * up;
            let aimed = |lift: f64| {
                let needed = |corner: DVec3| corner.z + reach(corner - lift * up_in_eye) / tan;
                (corners.map(needed).into_iter().fold(0.0, f64::max), lift)
            };
            let lifts =
                [0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5, -6, 6].map(|step| f64::from(step) * 0.05 * subject.radius);
            let can_aim = self.projection == Projection::Perspective && up_in_eye.y > 0.3;
            let around_ball = (ball / (tan * aspect.min(1.0)).atan().sin(), 0.0);
            let choices = lifts.into_iter().take(if can_aim { lifts.len() } else { 1 }).map(aimed);
            let (from_middle, lift) =
                choices.fold(around_ball, |best, choice| if choice.0 < best.0 { choice } else { best });
            (center, distance) = (center + lift * up, from_middle - lift * up_in_eye.z);
        }
        (self.target, self.eye, self.height) = (center, center + axes.z_axis * distance, 2.0 * half_height);
    }

    /// Backs away from a subject that a narrow picture cuts off, at most until it shows as wide as a square one would.
    /// A close-up is left alone.
    pub fn make_room(&mut self, subject: &Subject, aspect: f64) {
        let share_of_height = 2.0 * subject.radius / self.visible_height();
        if (aspect..2.0).contains(&share_of_height) && aspect < 1.0 && !self.inside {
            self.zoom(aspect / share_of_height.min(1.0), self.target);
        }
    }

    /// Slides so that what lies at the target's depth moves by `step` in the picture.
    pub fn pan(&mut self, step: DVec2, aspect: f64) {
        let shift = self.target - self.point_at(step, aspect);
        self.eye += shift;
        self.target += shift;
    }

    /// Magnifies by `factor`, keeping `anchor` where it is in the picture. From inside, it narrows the field of view.
    pub fn zoom(&mut self, factor: f64, anchor: DVec3) {
        if self.inside {
            return self.narrow(factor, anchor);
        }
        // Past these, f64 can no longer tell the eye from the target, or squares overflow.
        let distance = self.distance() / factor;
        if distance > 1e-12 * self.target.length().max(1e-30) && distance < 1e30 {
            self.eye = anchor + (self.eye - anchor) / factor;
            self.target = anchor + (self.target - anchor) / factor;
            self.height /= factor;
        }
    }

    /// Changes the projection, keeping the target's size in the picture.
    pub fn set_projection(&mut self, projection: Projection) {
        self.height = self.visible_height();
        self.eye = self.target + self.axes().z_axis * self.height / (2.0 * self.half_fov_tan());
        self.projection = projection;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Choice;
    use crate::scene::Camera;

    fn random_point(rng: &mut fastrand::Rng) -> DVec3 {
        DVec3::from_array(std::array::from_fn(|_| rng.f64() * 20.0 - 10.0))
    }

    fn random_views() -> impl Iterator<Item = (View, Bounds, f64)> {
        let mut rng = fastrand::Rng::with_seed(1);
        (0..200).map(move |round| {
            let bounds = Bounds::of([random_point(&mut rng), random_point(&mut rng)]);
            let subject = Subject { bounds, radius: bounds.diagonal() / 2.0, up: [DVec3::Y, DVec3::Z][round / 2 % 2] };
            let camera =
                Camera { projection: Projection::ALL[round % 2], fov: 10.0 + 80.0 * rng.f64(), ..Camera::default() };
            let aspect = 0.3 + 2.0 * rng.f64();
            (camera.resolve(&subject, aspect), bounds, aspect)
        })
    }

    #[test]
    fn a_fitted_subject_is_inside_the_clip_volume_and_large() {
        for (view, bounds, aspect) in random_views() {
            let clip_from_world = view.clip_from_eye(aspect, bounds) * DMat4::from(view.eye_from_world());
            let seen = Bounds::of(bounds.corners().map(|corner| clip_from_world.project_point3(corner)));
            let reach = seen.max.max(-seen.min);
            assert!(reach.max_element() < 1.0 && reach.truncate().max_element() > 0.85, "{view:?} shows {seen:?}");
        }
    }

    #[test]
    fn rays_and_zooms_agree_with_the_projection() {
        let at = DVec2::new(0.3, -0.7);
        for (mut view, bounds, aspect) in random_views() {
            let (start, direction) = view.ray(at, aspect, bounds);
            let anchor = start + 3.0 * direction;
            assert!(view.project(anchor, aspect).unwrap().distance(at) < 1e-9);
            view.zoom(1.7, anchor);
            assert!(view.project(anchor, aspect).unwrap().distance(at) < 1e-9);
        }
    }
}
