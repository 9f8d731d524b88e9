//! Four ways to show a picture: flat, as a plane in space, on a globe, and all around the eye.

use glam::{DVec3, dvec3};

use crate::data::{Bounds, Wrap};
use crate::filters::{Shape, ShapeKind};
use crate::scene::{Camera, Object, ObjectId, Projection, Rotation, Subject};
use crate::ui::Context;
use crate::ui::shown::picture_of;

/// Brings longitude 0, which a sphere has on its x axis, to the front.
const FACING_FRONT: Rotation = Rotation { axis: DVec3::Y, degrees: -90.0 };

/// A little north of the equator.
const GLOBE_SIDE: DVec3 = dvec3(0.0, 0.3, 1.0);

pub fn lay_flat(context: &mut Context<'_>) {
    if let Some((id, half)) = plane(context) {
        look(context, id, half, DVec3::Z, true);
    }
}

pub fn stand_in_space(context: &mut Context<'_>) {
    if let Some((id, half)) = plane(context) {
        look(context, id, half, dvec3(0.5, 0.3, 1.0), false);
    }
}

pub fn enter_panorama(context: &mut Context<'_>) {
    let shown = context.shown();
    let Some(id) = shown.lone(ShapeKind::Plane).or(shown.lone(ShapeKind::Sphere)).map(|item| item.id) else { return };
    context.edit(Some(id), Object::make_panorama);
    let center = context.scene.world_from_object(id, context.time).translation;
    context.scene.camera = Camera { eye: (center != DVec3::ZERO).then_some(center), ..Camera::in_panorama() };
}

pub fn wrap_globe(context: &mut Context<'_>) {
    let shown = context.shown();
    let panorama = shown.lone(ShapeKind::Sphere).filter(|_| shown.scene.camera.inside);
    let Some(id) = shown.lone(ShapeKind::Plane).or(panorama).map(|item| item.id) else {
        // It is a globe already, which an undo may have left with the flat view's camera.
        return fit(context, &context.stage.subject, GLOBE_SIDE, false);
    };
    context.edit(Some(id), |object| {
        object.make_sphere();
        (object.rotate, object.scale, object.material.unlit) = (FACING_FRONT, DVec3::ONE, None);
    });
    let center = context.scene.world_from_object(id, context.time).translation;
    let subject = Subject { bounds: Bounds { min: center - 1.0, max: center + 1.0 }, radius: 1.0, up: DVec3::Y };
    fit(context, &subject, GLOBE_SIDE, false);
}

/// The pictured plane and half of its size. A globe is unrolled to make one.
fn plane(context: &mut Context<'_>) -> Option<(ObjectId, DVec3)> {
    let shown = context.shown();
    if let Some(item) = shown.plane() {
        return Some((item.id, item.main.surface.bounds.size() / 2.0));
    }
    let globe = shown.lone(ShapeKind::Sphere)?;
    let (id, [width, height]) = (globe.id, picture_of(globe)?.size().map(f64::from));
    context.edit(Some(id), |object| {
        object.shape = Some(Shape { size: Some([2.0 * width / height, 2.0]), ..Shape::new(ShapeKind::Plane) });
        (object.rotate, object.scale, object.spin) = (Rotation::default(), DVec3::ONE, None);
        (object.material.unlit, object.texture.wrap) = (Some(true), Some([Wrap::ClampToEdge; 2]));
    });
    context.notify("Unrolled the globe onto a plane");
    Some((id, dvec3(width / height, 1.0, 0.0)))
}

/// Fits the plane from `side`, which is given in its own axes.
fn look(context: &mut Context<'_>, id: ObjectId, half: DVec3, side: DVec3, flat: bool) {
    let place = context.scene.world_from_object(id, context.time);
    let (right, up) = (place.matrix3.x_axis.normalize_or(DVec3::X), place.matrix3.y_axis.normalize_or(DVec3::Y));
    let bounds = Bounds { min: -half, max: half }.transformed(&place);
    let subject = Subject { bounds, radius: bounds.diagonal() / 2.0, up };
    fit(context, &subject, side.x * right + side.y * up + side.z * right.cross(up), flat);
}

fn fit(context: &mut Context<'_>, subject: &Subject, side: DVec3, flat: bool) {
    let projection = if flat { Projection::Orthographic } else { Projection::Perspective };
    let fov = if context.scene.camera.inside { Camera::default().fov } else { context.scene.camera.fov };
    let aspect = context.stage.areas(context.viewport_size)[0].aspect();
    let camera = Camera { eye: Some(side), up: Some(subject.up), projection, fov, flat, ..Camera::default() };
    let mut view = camera.resolve(subject, aspect);
    view.fit(subject, aspect);
    context.scene.camera = view.into();
}
