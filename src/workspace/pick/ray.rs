//! The ray through a pixel, and where it meets triangles or passes through lines and points as they are drawn.

use glam::{DAffine3, DVec2, DVec3};

use crate::analysis::{Hit, Picker};
use crate::data::{Bounds, Primitive};
use crate::scene::{Projection, View};
use crate::workspace::lod::greatest_stretch;
use crate::workspace::{Drawable, PaneArea, PointSize};

/// How far outside a line or a point the pointer may be, in points.
const TOLERANCE: f64 = 3.0;

/// In the world.
pub struct Ray {
    origin: DVec3,
    /// Of unit length.
    direction: DVec3,
    /// The length that a pixel spans is x plus y times the distance along the ray.
    pixel_length: DVec2,
    pixels_per_point: f64,
}

impl Ray {
    pub fn new(view: &View, area: PaneArea, bounds: Bounds, pixel: DVec2, pixels_per_point: f64) -> Self {
        let (origin, direction) = view.ray(area.to_device(pixel), area.aspect(), bounds);
        let per_pixel = 2.0 / (view.clip_from_eye(area.aspect(), bounds).y_axis.y * f64::from(area.size.y));
        let pixel_length = match view.projection {
            Projection::Perspective => DVec2::Y * per_pixel * -direction.dot(view.axes().z_axis),
            Projection::Orthographic => DVec2::X * per_pixel,
        };
        Self { origin, direction, pixel_length, pixels_per_point }
    }

    pub fn in_object(&self, object_from_world: DAffine3) -> (DVec3, DVec3) {
        (object_from_world.transform_point3(self.origin), object_from_world.transform_vector3(self.direction))
    }

    /// A quick test that spares building the drawable's index.
    pub fn may_meet(&self, drawable: &Drawable) -> bool {
        let (surface, object_from_world) = (&drawable.surface, drawable.world_from_object.inverse());
        let (origin, direction) = self.in_object(object_from_world);
        let furthest = self.origin.distance(drawable.bounds().center()) + drawable.bounds().diagonal();
        let reach = self.reach(drawable).dot(DVec2::new(1.0, furthest)) * greatest_stretch(object_from_world.matrix3);
        let misses =
            (surface.bounds.center() - origin).reject_from(direction).length() > 1.001 * surface.radius + reach;
        !misses && object_from_world.is_finite()
    }

    /// How far from the ray a primitive may lie and be picked, as [`Ray::pixel_length`] is written.
    fn reach(&self, drawable: &Drawable) -> DVec2 {
        drawn_size(drawable).map_or(DVec2::ZERO, |size| {
            DVec2::X * size.in_world + self.pixel_length * (size.least + TOLERANCE) * self.pixels_per_point
        })
    }

    /// The hits on `drawable` that are drawn.
    pub fn hits(&self, drawable: &Drawable, picker: &Picker, is_drawn: impl Fn(&Hit) -> bool) -> Vec<Hit> {
        let (mesh, object_from_world) = (&drawable.surface.model.mesh, drawable.world_from_object.inverse());
        let (origin, direction) = self.in_object(object_from_world);
        let Some(size) = drawn_size(drawable) else {
            return picker.hits(mesh, origin, direction).into_iter().filter(is_drawn).collect();
        };
        // Each hit with how many pixels outside its line or disc the ray passes.
        let measure = |primitive: usize, along: f64| {
            let ends = mesh.segments.get(primitive).copied().unwrap_or([primitive as u32; 2]);
            let place =
                drawable.world_from_object.transform_point3(mesh.point(ends[0]).lerp(mesh.point(ends[1]), along));
            let distance = (place - self.origin).dot(self.direction);
            let pixel = self.pixel_length.dot(DVec2::new(1.0, distance));
            let off = place.distance(self.origin + self.direction * distance) / pixel;
            let radius = size.radius(1.0 / pixel, self.pixels_per_point);
            // It is drawn bulging toward the eye, and so in front of a surface that it lies in.
            let distance = distance - 0.5 * pixel * (radius - off).max(0.1);
            (Hit { triangle: primitive, distance, weights: [1.0 - along, along, 0.0], is_front: true }, off - radius)
        };
        let reach = self.reach(drawable) * greatest_stretch(object_from_world.matrix3);
        let near = picker
            .near(mesh, origin, direction, reach.x, reach.y)
            .into_iter()
            .map(|it| measure(it.primitive, it.along));
        let near: Vec<_> = near.filter(|(hit, _)| is_drawn(hit)).collect();
        let closest = near.iter().map(|&(_, outside)| outside).fold(f64::INFINITY, f64::min);
        let limit = closest.clamp(0.0, TOLERANCE * self.pixels_per_point);
        near.into_iter().filter(|&(_, outside)| outside <= limit).map(|(hit, _)| hit).collect()
    }
}

/// The radius of a drawable's lines or points. Triangles have none.
fn drawn_size(drawable: &Drawable) -> Option<PointSize> {
    match drawable.primitive() {
        Primitive::Triangles => None,
        Primitive::Lines => Some(PointSize::fixed(drawable.line_style.width)),
        Primitive::Points => Some(drawable.point_size()),
    }
}
