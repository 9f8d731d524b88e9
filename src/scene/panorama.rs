//! A 360° picture, seen from the middle of a sphere.

use glam::DVec3;

use super::{Camera, Object, Rotation, Scene, Shape, ShapeKind};
use crate::data::Wrap;

/// Wide enough to take in a room, in degrees.
const FOV: f64 = 70.0;

impl Object {
    /// Whether it is a plane with a picture, twice as wide as it is tall, as an equirectangular picture is.
    pub fn may_be_panorama(&self) -> bool {
        let size = self.shape.as_ref().filter(|shape| shape.kind == ShapeKind::Plane).and_then(|shape| shape.size);
        self.texture.file.is_some() && size.is_some_and(|[width, height]| (width / height - 2.0).abs() < 0.01)
    }

    /// Makes it a sphere that its picture wraps as a world map does.
    pub fn make_sphere(&mut self) {
        self.shape = Some(Shape { resolution: Some([256, 128]), ..Shape::new(ShapeKind::Sphere) });
        // East meets west, but one pole must not bleed into the other.
        self.texture.wrap = Some([Wrap::Repeat, Wrap::ClampToEdge]);
    }

    /// Makes it a sphere about the origin whose picture reads rightly from inside, with its middle straight ahead.
    pub fn make_panorama(&mut self) {
        self.make_sphere();
        (self.translate, self.scale) = (DVec3::ZERO, DVec3::new(1.0, 1.0, -1.0));
        (self.rotate, self.spin, self.swing) = (Rotation { axis: DVec3::Y, degrees: 90.0 }, None, None);
        (self.material.unlit, self.cull) = (Some(true), super::Cull::None);
    }
}

impl Camera {
    /// At the middle of a panorama, looking straight ahead.
    pub fn in_panorama() -> Self {
        Self { inside: true, fov: FOV, ..Self::default() }
    }
}

impl Scene {
    /// Completes `--set camera.inside=true` on a picture that is alone in the scene, by wrapping it around the eye.
    pub(super) fn follow_camera_inside(&mut self, keeps_fov: bool) {
        let is_picture = |object: &Object| {
            let kind = object.shape.as_ref().map(|shape| shape.kind);
            object.texture.file.is_some() && matches!(kind, Some(ShapeKind::Plane | ShapeKind::Sphere))
        };
        if let [object] = &mut self.objects[..]
            && is_picture(object)
        {
            object.make_panorama();
            let Camera { heading, pitch, fov, .. } = self.camera;
            self.camera = Camera { heading, pitch, fov: if keeps_fov { fov } else { FOV }, ..Camera::in_panorama() };
        }
    }
}
