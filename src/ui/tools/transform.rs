//! The handle that moves, turns and scales the selected object about its middle.

use egui::{Color32, CursorIcon, Id, Painter, Pos2, Shape, Stroke, StrokeKind, Ui, Vec2, vec2};
use glam::{DAffine3, DQuat, DVec3};

use super::handle::{ACCENT, CASING, Grab, Lens, around, cased_line, cased_ring, drag_of, is_lit};
use crate::data::Bounds;
use crate::scene::{Object, ObjectId, Rotation};
use crate::ui::selection::Mode;
use crate::ui::{Context, Tool, Viewport};
use crate::workspace::Item;

/// An arrow's length when it is seen from the side, in points.
const ARROW: f64 = 90.0;
/// The radius of the arcs, as a share of that.
const ARC: f64 = 0.66;
/// A part that comes nearer than this to the middle could not be told from it, and is left out.
const NEAREST: f32 = 18.0;
const SCALE_KNOB: Vec2 = vec2(-62.0, -62.0);
const SNAP_DEGREES: f64 = 15.0;
const AXIS_COLORS: [Color32; 3] =
    [Color32::from_rgb(0xf0, 0x64, 0x64), Color32::from_rgb(0x72, 0xcc, 0x62), Color32::from_rgb(0x62, 0x96, 0xf8)];

#[derive(Default)]
pub struct TransformHandle {
    /// As it was when the present drag began.
    grabbed: Option<Placement>,
    lit: Option<Part>,
}

/// The axes are those of the object's parent, along which its `translate` is given.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
enum Part {
    Move(usize),
    Turn(usize),
    Scale,
    Middle,
}

const PARTS: [Part; 8] = {
    use Part::*;
    [Turn(0), Turn(1), Turn(2), Move(0), Move(1), Move(2), Scale, Middle]
};

#[derive(Clone, Copy)]
struct Placement {
    object: ObjectId,
    translate: DVec3,
    rotate: Rotation,
    scale: DVec3,
    /// In the world.
    pivot: DVec3,
    world_from_parent: DAffine3,
}

/// The point that shows at `position` and is as deep as `depth`.
pub(super) fn point_under(lens: &Lens<'_>, position: Pos2, depth: DVec3) -> DVec3 {
    let (start, direction) = lens.view.ray(lens.device(position), lens.area.aspect(), Bounds::of([depth]));
    let back = lens.view.axes().z_axis;
    start + direction * (depth - start).dot(back) / direction.dot(back)
}

impl Placement {
    fn of(context: &Context<'_>) -> Option<Self> {
        let (scene, shown) = (&*context.scene, context.shown());
        let object = scene.object(shown.edited().filter(|_| shown.mode == Mode::Transform)?.object)?;
        let bounds = shown.items_under(object.id()).into_iter().map(Item::bounds).reduce(Bounds::union)?;
        let parent = scene.parent_of(object.id());
        let world_from_parent = parent.map_or(DAffine3::IDENTITY, |id| scene.world_from_object(id, context.time));
        let (&Object { translate, rotate, scale, .. }, pivot) = (object, bounds.center());
        let placement = Self { object: object.id(), translate, rotate, scale, pivot, world_from_parent };
        (pivot.is_finite() && world_from_parent.inverse().is_finite()).then_some(placement)
    }

    /// An arrow in the world.
    fn arrow(&self, lens: &Lens<'_>, axis: usize) -> Option<DVec3> {
        let beside = point_under(lens, lens.position(self.pivot)? + Vec2::X * ARROW as f32, self.pivot);
        Some(self.world_from_parent.matrix3.col(axis).normalize() * beside.distance(self.pivot))
    }

    /// The point that is `share` of the way along the quarter circle about `axis`.
    fn on_arc(&self, lens: &Lens<'_>, axis: usize, share: f64) -> Option<Pos2> {
        let (sin, cos) = (share * std::f64::consts::FRAC_PI_2).sin_cos();
        let way = self.arrow(lens, (axis + 1) % 3)? * cos + self.arrow(lens, (axis + 2) % 3)? * sin;
        lens.position(self.pivot + ARC * way)
    }

    fn position(&self, lens: &Lens<'_>, part: Part) -> Option<Pos2> {
        let middle = lens.position(self.pivot)?;
        let at = match part {
            Part::Middle => return Some(middle),
            Part::Scale => middle + SCALE_KNOB,
            Part::Move(axis) => lens.position(self.pivot + self.arrow(lens, axis)?)?,
            Part::Turn(axis) => self.on_arc(lens, axis, 0.5)?,
        };
        (at.distance(middle) > NEAREST).then_some(at)
    }

    /// It once `part` has been dragged.
    fn dragged(self, lens: &Lens<'_>, part: Part, [from, to]: [Pos2; 2], snaps: bool) -> Option<Self> {
        let (middle, parent_from_world) = (lens.position(self.pivot)?, self.world_from_parent.inverse());
        let pivot = parent_from_world.transform_point3(self.pivot);
        let moved =
            |step: DVec3| Self { translate: self.translate + parent_from_world.transform_vector3(step), ..self };
        Some(match part {
            Part::Middle => moved(point_under(lens, middle + (to - from), self.pivot) - self.pivot),
            Part::Move(axis) => {
                let drawn = self.position(lens, part)? - middle;
                moved(self.arrow(lens, axis)? * f64::from((to - from).dot(drawn) / drawn.length_sq()))
            }
            Part::Scale => {
                let factor = f64::from((to.distance(middle) / from.distance(middle).max(1.0)).max(0.02));
                let factor = (factor * 100.0).round() / 100.0;
                Self { translate: pivot + (self.translate - pivot) * factor, scale: self.scale * factor, ..self }
            }
            Part::Turn(axis) => {
                let faces =
                    self.arrow(lens, axis)?.dot(lens.view.axes().z_axis) * self.world_from_parent.matrix3.determinant();
                let degrees = f64::from((from - middle).angle() - (to - middle).angle()).to_degrees() * faces.signum();
                let step = if snaps { SNAP_DEGREES } else { 1.0 };
                let turn = DQuat::from_axis_angle(DVec3::AXES[axis], ((degrees / step).round() * step).to_radians());
                let before = self.rotate.axis.try_normalize().map(|axis| axis * self.rotate.degrees.to_radians());
                let (axis, angle) = (turn * DQuat::from_scaled_axis(before.unwrap_or_default())).to_axis_angle();
                let tidy = |value: f64| (value * 1e9).round() / 1e9 + 0.0;
                let degrees = tidy((angle.to_degrees() + 180.0).rem_euclid(360.0) - 180.0);
                let rotate = Rotation { axis: axis.map(tidy), degrees };
                Self { translate: pivot + turn * (self.translate - pivot), rotate, ..self }
            }
        })
    }

    fn paint(&self, painter: &Painter, lens: &Lens<'_>, part: Part, is_lit: bool) -> Option<()> {
        let (middle, at, casing) = (lens.position(self.pivot)?, self.position(lens, part)?, Stroke::new(1.5, CASING));
        let color = match part {
            _ if is_lit => Color32::WHITE,
            Part::Move(axis) | Part::Turn(axis) => AXIS_COLORS[axis],
            Part::Scale | Part::Middle => ACCENT,
        };
        let along = (at - middle).normalized();
        match part {
            Part::Middle => cased_ring(painter, at, 7.0, color),
            Part::Scale => {
                painter.extend(Shape::dashed_line(&[middle + along * 9.0, at], Stroke::new(1.0, color), 3.0, 3.0));
                painter.rect(around(at, 5.0), 1.0, color, casing, StrokeKind::Outside);
            }
            Part::Move(_) => {
                cased_line(painter, vec![middle + along * 9.0, at], 2.0, color);
                let head =
                    vec![at + along * 9.0, at - (along - along.rot90()) * 6.0, at - (along + along.rot90()) * 6.0];
                painter.add(Shape::convex_polygon(head, color, casing));
            }
            Part::Turn(axis) => {
                let arc = (2..=14).filter_map(|step| self.on_arc(lens, axis, f64::from(step) / 16.0));
                cased_line(painter, arc.collect(), 1.5, color);
                painter.circle(at, 5.5, color, casing);
            }
        }
        Some(())
    }
}

impl Part {
    /// Its name and its tooltip.
    fn words(self) -> (String, &'static str) {
        let letter = |axis: usize| ["x", "y", "z"][axis];
        match self {
            Self::Middle => ("Move the object".into(), "Drag to move it across the view.\nglTranslate"),
            Self::Move(axis) => {
                (format!("Move along {}", letter(axis)), "Drag to move it along this axis.\nglTranslate")
            }
            Self::Turn(axis) => {
                (format!("Turn about {}", letter(axis)), "Drag round to turn it. Ctrl snaps to 15°.\nglRotate")
            }
            Self::Scale => ("Scale the object".into(), "Drag outward to enlarge it.\nglScale"),
        }
    }
}

impl Tool for TransformHandle {
    fn interact(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) -> bool {
        let (lens, grabbed) = (Lens::new(viewport, context.stage), self.grabbed.take());
        self.lit = None;
        let Some(start) = grabbed.or_else(|| Placement::of(context)) else { return false };
        for part in PARTS {
            let Some(at) = start.position(&lens, part).filter(|&at| lens.rect().contains(at)) else { continue };
            let (name, tip) = part.words();
            let grab = Grab { name: &name, tip, cursor: CursorIcon::Grab };
            let response = grab.at(ui, Id::unique(("transform", part)), around(at, 10.0));
            self.lit = is_lit(&response).then_some(part).or(self.lit);
            let Some(drag) = drag_of(&response) else { continue };
            self.grabbed = Some(start).filter(|_| !response.drag_stopped());
            if let Some(new) = start.dragged(&lens, part, drag, ui.input(|input| input.modifiers.command)) {
                context.edit(Some(new.object), |it| {
                    (it.translate, it.rotate, it.scale) = (new.translate, new.rotate, new.scale)
                });
            }
        }
        false
    }

    fn paint(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) {
        let (lens, Some(mut placement)) = (Lens::new(viewport, context.stage), Placement::of(context)) else { return };
        // The box around a turning object changes, and the pivot must not wander with it.
        if let Some(start) = self.grabbed.filter(|_| matches!(self.lit, Some(Part::Turn(_) | Part::Scale))) {
            placement.pivot = start.pivot;
        }
        let painter = ui.painter().with_clip_rect(lens.rect());
        PARTS.into_iter().for_each(|part| _ = placement.paint(&painter, &lens, part, self.lit == Some(part)));
    }
}
