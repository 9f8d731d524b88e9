//! A decal's handle: its middle moves it over the surface, a corner sizes it, and a knob above it turns it.

use egui::{Color32, CursorIcon, Id, Pos2, Rect, Stroke, StrokeKind, Ui, Vec2};
use glam::{DAffine3, DQuat, DVec2, DVec3};

use super::handle::{ACCENT, CASING, Grab, Lens, around, cased_line, cased_ring, drag_of, is_lit};
use crate::base::to_digits;
use crate::data::Bounds;
use crate::filters::overlay::{Placement, Pose};
use crate::scene::{Decal, ObjectId, TextureSettings};
use crate::ui::aiming::{Aim, Frame};
use crate::ui::{Context, Tool, Viewport, layers};

const RING: f32 = 9.0;
const KNOB: f32 = 5.0;
/// From the middle of the top edge to the knob that turns it, in points.
const STALK: f32 = 22.0;
/// A turn this near to a multiple of 45 degrees snaps to it.
const SNAP_DEGREES: f64 = 3.0;
const CORNERS: [DVec2; 4] =
    [DVec2::new(0.5, -0.5), DVec2::new(0.5, 0.5), DVec2::new(-0.5, 0.5), DVec2::new(-0.5, -0.5)];

#[derive(Default)]
pub struct DecalHandle {
    /// As it was when the present drag began.
    grabbed: Option<Shown>,
    /// The middle, the corners and the knob.
    lit: [bool; 3],
}

/// The decal that is being edited, from the document, so that the handle follows the pointer at once.
#[derive(Clone, Copy)]
struct Shown {
    object: ObjectId,
    layer: usize,
    /// With the position, width and depth that are in effect.
    decal: Decal,
    pose: Pose,
    world_from_frame: DAffine3,
    frame: Frame,
}

impl Shown {
    fn of(ui: &Ui, context: &Context<'_>) -> Option<Self> {
        let (id, layer) = layers::handle_asked_for(ui.ctx())?;
        let (item, object) = (context.stage.item(id)?, context.scene.object(id)?);
        let settings = object.textures().nth(layer).filter(|settings| settings.enabled != Some(false))?;
        let placed = item.main.overlays.layers.iter().find(|placed| placed.unit == layer)?;
        let Placement::Decal(built) = &*placed.placement else { return None };
        let decal = settings.decal.unwrap_or_default().settled(&built.pose, object);
        let pose =
            decal.pose(settings.rotation.unwrap_or(0.0), built.pose.size.x / built.pose.size.y, object, Bounds::EMPTY);
        let world_from_frame = item.world_from_object * pose.object_from_frame();
        Some(Self { object: id, layer, decal, pose, world_from_frame, frame: Frame::of(item, object) })
    }

    /// The window's position of a point of the picture, in shares of its size from its middle.
    fn position(&self, lens: &Lens<'_>, shares: DVec2) -> Option<Pos2> {
        lens.position(self.world_from_frame.transform_point3((shares * self.pose.size).extend(0.0)))
    }

    /// The middle of the top edge, and the knob beyond it.
    fn stalk(&self, lens: &Lens<'_>) -> Option<[Pos2; 2]> {
        let (middle, top) = (self.position(lens, DVec2::ZERO)?, self.position(lens, DVec2::Y / 2.0)?);
        let outward = Some((top - middle).normalized()).filter(|it| it.length() > 0.5).unwrap_or(Vec2::UP);
        // A decal that fills the view has its knob inside it.
        let knob =
            [top + STALK * outward, top - STALK * outward].into_iter().find(|knob| lens.rect().contains(*knob))?;
        Some([top, knob])
    }

    /// Where the pointer's ray meets the decal's plane, from its middle.
    fn in_plane(&self, lens: &Lens<'_>, pointer: Pos2) -> Option<DVec2> {
        let middle = Bounds::of([self.world_from_frame.translation]);
        let (start, direction) = lens.view.ray(lens.device(pointer), lens.area.aspect(), middle);
        let frame_from_world = self.world_from_frame.inverse();
        let (start, direction) =
            (frame_from_world.transform_point3(start), frame_from_world.transform_vector3(direction));
        (direction.z.abs() > 0.02 * direction.length()).then(|| (start - direction * start.z / direction.z).truncate())
    }

    /// One that lies on the surface follows it. One that is projected from afar slides in its own plane.
    fn moved(&self, lens: &Lens<'_>, aim: Aim<'_>, [from, to]: [Pos2; 2]) -> Option<Decal> {
        if self.decal.depth.is_some() || self.decal.distance.is_some() {
            let step = self.in_plane(lens, to)? - self.in_plane(lens, from)?;
            let position = self.frame.point(self.world_from_frame.transform_point3(step.extend(0.0)));
            return Some(Decal { position: Some(position), ..self.decal });
        }
        let spot =
            aim.spot(lens.viewport.to_pixel(self.position(lens, DVec2::ZERO)? + (to - from)), Some(self.object))?;
        let normal = self.frame.normal(spot.normal);
        // Its top keeps pointing the same way, unless the surface now faces that way.
        let carried = DQuat::from_rotation_arc(self.decal.normal.normalize_or(DVec3::Z), normal) * self.decal.up;
        let up = if self.decal.up.normalize_or_zero().dot(normal).abs() < 0.95 { self.decal.up } else { carried };
        Some(Decal { position: Some(self.frame.point(spot.position)), normal, up, ..self.decal })
    }

    fn sized(&self, lens: &Lens<'_>, drag: [Pos2; 2]) -> Option<Decal> {
        let middle = self.position(lens, DVec2::ZERO)?;
        let [from, to] = drag.map(|pointer| f64::from(pointer.distance(middle).max(1.0)));
        Some(Decal { width: Some(to_digits(self.pose.size.x * to / from, 4)), ..self.decal })
    }

    fn turned(&self, lens: &Lens<'_>, [from, to]: [Pos2; 2], snaps: bool) -> Option<f64> {
        let step = self.in_plane(lens, from)?.try_normalize()?.angle_to(self.in_plane(lens, to)?.try_normalize()?);
        let degrees = (self.pose.rotation + step.to_degrees() + 180.0).rem_euclid(360.0) - 180.0;
        let nearest = (degrees / 45.0).round() * 45.0 + 0.0;
        Some(if snaps && (degrees - nearest).abs() < SNAP_DEGREES { nearest } else { (degrees * 10.0).round() / 10.0 })
    }
}

impl Tool for DecalHandle {
    fn interact(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) -> bool {
        let (lens, grabbed) = (Lens::new(viewport, context.stage), self.grabbed.take());
        let Some(shown) = Shown::of(ui, context) else { return false };
        let grab = |name: &str, tip, index: usize, at: Option<Pos2>, radius| {
            let at = at.filter(|&at| grabbed.is_some() || lens.rect().expand(KNOB).contains(at))?;
            Some(Grab { name, tip, cursor: CursorIcon::Grab }.at(ui, Id::unique((name, index)), around(at, radius)))
        };
        let corner = |(index, &shares): (usize, &DVec2)| {
            let name = if index == 0 { "Size the decal" } else { "Corner of the decal" };
            grab(name, "Drag to size the decal.", index, shown.position(&lens, shares), 2.0 * KNOB)
        };
        let corners: Vec<_> = CORNERS.iter().enumerate().filter_map(corner).collect();
        let tip = "Drag to turn the decal. It snaps to every 45° unless you hold Shift.";
        let knob = grab("Turn the decal", tip, 0, shown.stalk(&lens).map(|[_, knob]| knob), 2.0 * KNOB);
        let middle =
            grab("Move the decal", "Drag to move the decal.", 0, shown.position(&lens, DVec2::ZERO), RING + 3.0);
        self.lit = [middle.as_slice(), &corners, knob.as_slice()].map(|responses| responses.iter().any(is_lit));

        let (start, snaps) = (grabbed.unwrap_or(shown), !ui.input(|input| input.modifiers.shift));
        let aim = Aim { workspace: context.workspace, stage: context.stage, size: viewport.size };
        let (decal, rotation) =
            match [middle.as_slice(), &corners, knob.as_slice()].map(|it| it.iter().find_map(drag_of)) {
                [Some(drag), ..] => (start.moved(&lens, aim, drag), None),
                [_, Some(drag), _] => (start.sized(&lens, drag), None),
                [.., Some(drag)] => (None, start.turned(&lens, drag, snaps)),
                _ => return false,
            };
        self.grabbed = Some(start);
        let edit = |settings: &mut TextureSettings| {
            (settings.decal, settings.rotation) = (decal.or(settings.decal), rotation.or(settings.rotation));
        };
        context.edit(Some(start.object), |object| object.textures_mut().nth(start.layer).into_iter().for_each(edit));
        false
    }

    fn paint(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) {
        let (Some(shown), lens) = (Shown::of(ui, context), Lens::new(viewport, context.stage)) else { return };
        let painter = ui.painter().with_clip_rect(lens.rect());
        let [middle, corner, knob] = self.lit.map(|is_lit| if is_lit { Color32::WHITE } else { ACCENT });
        let casing = Stroke::new(1.0, CASING);
        if let Some(corners) = CORNERS.iter().map(|&shares| shown.position(&lens, shares)).collect::<Option<Vec<_>>>() {
            cased_line(&painter, [&corners[..], &corners[..1]].concat(), 1.0, ACCENT);
            for at in corners {
                painter.rect(
                    Rect::from_center_size(at, Vec2::splat(1.6 * KNOB)),
                    1.0,
                    corner,
                    casing,
                    StrokeKind::Outside,
                );
            }
        }
        if let Some([top, at]) = shown.stalk(&lens) {
            cased_line(&painter, vec![top, at], 1.0, ACCENT);
            painter.circle(at, KNOB, knob, casing);
        }
        shown.position(&lens, DVec2::ZERO).into_iter().for_each(|at| cased_ring(&painter, at, RING, middle));
    }
}
