//! From the pointer and the camera to where a decal goes.

use glam::{DAffine3, DVec2, DVec3, UVec2};

use crate::base::Patience;
use crate::data::{Bounds, Primitive};
use crate::scene::{Decal, Object, ObjectId, Projection, View};
use crate::workspace::{Item, Pick, Role, Stage, Workspace};

/// A surface's direction is the mean over this many pixels around, so that the grain of a scan does not tilt a decal.
const SPREAD: f64 = 9.0;
/// A new decal's longer side is at most these shares of the view's height and of the model's size.
const SHARE_OF_VIEW: f64 = 0.3;
const SHARE_OF_MODEL: f64 = 0.25;

/// A point of an object's surface, in the world.
#[derive(Clone, Copy)]
pub struct Spot {
    pub object: ObjectId,
    pub position: DVec3,
    /// Of the side that is seen.
    pub normal: DVec3,
}

/// What is shown in a picture of some size.
#[derive(Clone, Copy)]
pub struct Aim<'a> {
    pub workspace: &'a Workspace,
    pub stage: &'a Stage,
    pub size: UVec2,
}

impl Aim<'_> {
    /// The nearest place at `pixel` that can take a decal, of the object `only` if that is given.
    pub fn spot(self, pixel: DVec2, only: Option<ObjectId>) -> Option<Spot> {
        let view = self.stage.view(self.size);
        let nearest = |pixel: DVec2, only: Option<ObjectId>| {
            let picks = self.workspace.pick(self.stage, self.size, pixel, Patience::none());
            let suits = |pick: &&Pick<'_>| {
                matches!(pick.drawable.role, Role::Skin | Role::Points) && only.is_none_or(|id| id == pick.item.id)
            };
            let spot = |pick: &Pick<'_>| Spot {
                object: pick.item.id,
                position: pick.world_position(),
                normal: normal(pick, &view),
            };
            picks.iter().find(suits).map(spot)
        };
        let middle = nearest(pixel, only)?;
        let around = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y]
            .map(|step| nearest(pixel + SPREAD * step, Some(middle.object)));
        // What lies beyond an edge is another face.
        let alike = around.iter().flatten().map(|spot| spot.normal).filter(|normal| normal.dot(middle.normal) > 0.5);
        Some(Spot {
            normal: alike.fold(middle.normal, |sum, normal| sum + normal).normalize_or(middle.normal),
            ..middle
        })
    }

    /// A decal at `spot` that is upright in the view, for a picture that is `aspect` times as wide as high.
    pub fn decal_at(self, spot: Spot, object: &Object, aspect: f64) -> Option<Decal> {
        let (item, view) = (self.stage.item(spot.object)?, self.stage.view(self.size));
        let (frame, nearness) = (Frame::of(item, object), view.eye.distance(spot.position) / view.distance());
        let seen = view.visible_height() * if view.projection == Projection::Perspective { nearness } else { 1.0 };
        let longer = (SHARE_OF_VIEW * seen).min(SHARE_OF_MODEL * item.bounds().diagonal());
        let width =
            Some(crate::base::to_digits(frame.length(longer) * aspect.min(1.0), 3)).filter(|width| *width > 0.0);
        let (normal, up) = (frame.normal(spot.normal), frame.direction(view.axes().y_axis));
        Some(Decal { position: Some(frame.point(spot.position)), normal, up, width, ..Decal::default() })
    }

    /// A decal that fills the view as far as its proportions let it, and falls on all of `item` that the camera sees.
    pub fn decal_from_view(self, item: &Item, object: &Object, aspect: f64) -> Decal {
        let (view, frame) = (self.stage.view(self.size), Frame::of(item, object));
        let room = self.stage.areas(self.size)[self.stage.main_index()].aspect();
        let reach = item.bounds().union(Bounds::of([view.target])).diagonal();
        Decal {
            position: Some(frame.point(view.target)),
            normal: frame.direction(view.axes().z_axis),
            up: frame.direction(view.axes().y_axis),
            width: Some(frame.length(view.visible_height() * aspect.min(room))),
            depth: Some(frame.length(reach)).filter(|depth| *depth > 0.0),
            distance: (view.projection == Projection::Perspective).then(|| frame.length(view.distance())),
        }
    }
}

/// The unit normal of the side that is seen, in the world. A point faces the viewer.
fn normal(pick: &Pick<'_>, view: &View) -> DVec3 {
    let back = view.axes().z_axis;
    let to_eye = if view.projection == Projection::Perspective {
        (view.eye - pick.world_position()).normalize_or(back)
    } else {
        back
    };
    let mesh = &pick.drawable.surface.model.mesh;
    if mesh.primitive != Primitive::Triangles {
        return to_eye;
    }
    let [a, b, c] = mesh.corners(pick.vertices()).map(|corner| corner.as_dvec3());
    let smooth = mesh.normals.as_ref().map(|normals| pick.blend(|vertex| normals[vertex as usize].as_dvec3()));
    let normal = pick.item.world_from_object.matrix3.inverse().transpose() * smooth.unwrap_or((b - a).cross(c - a));
    (normal * normal.dot(to_eye).signum()).normalize_or(to_eye)
}

/// From the world to the numbers of a [`Decal`] on one object.
#[derive(Clone, Copy)]
pub struct Frame {
    object_from_world: DAffine3,
    stretch: DVec3,
    exaggeration: f64,
}

impl Frame {
    pub fn of(item: &Item, object: &Object) -> Self {
        let exaggeration = if object.exaggeration == 0.0 { 1.0 } else { object.exaggeration };
        Self { object_from_world: item.world_from_object.inverse(), stretch: object.stretch(), exaggeration }
    }

    pub fn point(self, point: DVec3) -> DVec3 {
        self.object_from_world.transform_point3(point) / DVec3::new(1.0, 1.0, self.exaggeration)
    }

    pub fn direction(self, direction: DVec3) -> DVec3 {
        (self.object_from_world.transform_vector3(direction) * self.stretch).normalize_or(DVec3::Y)
    }

    pub fn normal(self, normal: DVec3) -> DVec3 {
        (self.object_from_world.matrix3.inverse().transpose() * normal / self.stretch).normalize_or(DVec3::Z)
    }

    pub fn length(self, length: f64) -> f64 {
        length * self.object_from_world.matrix3.determinant().abs().cbrt()
    }
}
