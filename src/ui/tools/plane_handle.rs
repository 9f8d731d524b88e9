//! A plane's handle: a disc that slides it, and an arrow that tilts it.
//!
//! It is drawn from the document, so it follows the pointer at once while the cut is rebuilt in the background.

use egui::{Color32, CursorIcon, Id, Painter, Pos2, Shape, Stroke, Ui, Vec2};
use glam::{DAffine3, DMat3, DVec2, DVec3};

use super::handle::{ACCENT, CASING, Grab, Lens, around, cased_line, drag_of, is_lit, on_screen};
use crate::data::Bounds;
use crate::scene::Projection;

/// The arrow's length when it is seen from the side, in points.
const ARROW: f32 = 76.0;
/// An arrow that points at the viewer is drawn this long, so that its tip can still be grabbed.
const SHORTEST_ARROW: f32 = 30.0;
const DISC: f64 = 17.0;
const TIP: f32 = 6.0;
/// A normal this near to an axis snaps to it.
const SNAP_DEGREES: f64 = 4.0;

#[derive(Default)]
pub struct PlaneHandle {
    /// As it was when the present drag began.
    grabbed: Option<Plane>,
    /// The disc and the arrow.
    lit: [bool; 2],
}

/// What the user did to a plane.
pub enum PlaneEdit {
    /// The normal is given only if it was tilted.
    Moved {
        point: DVec3,
        normal: Option<DVec3>,
    },
    Flipped,
}

/// A plane in its object's coordinates.
#[derive(Clone, Copy)]
pub struct Plane {
    point: DVec3,
    /// Of unit length.
    normal: DVec3,
    /// Of the model before it is cut.
    bounds: Bounds,
    world_from_object: DAffine3,
}

impl Plane {
    /// With no `point` it passes through the middle of `bounds`, the box around the model before it is cut.
    pub fn new(point: Option<DVec3>, normal: DVec3, bounds: Bounds, world_from_object: DAffine3) -> Option<Self> {
        let (middle, normal) = (bounds.center(), normal.try_normalize()?);
        let point = point.unwrap_or(middle);
        // A point that was typed in may lie anywhere in the plane, even out of sight.
        let aside = (point - middle).reject_from_normalized(normal);
        let point = if aside.length() > bounds.diagonal() { point - aside } else { point };
        world_from_object.inverse().is_finite().then_some(Self { point, normal, bounds, world_from_object })
    }

    fn world_point(&self) -> DVec3 {
        self.world_from_object.transform_point3(self.point)
    }

    fn world_normal(&self) -> DVec3 {
        (self.world_from_object.matrix3.inverse().transpose() * self.normal).normalize_or(DVec3::X)
    }

    /// Right, up and toward the eye, as seen at the handle.
    fn facing(&self, lens: &Lens<'_>) -> DMat3 {
        let axes = lens.view.axes();
        let back = match lens.view.projection {
            Projection::Perspective => (lens.view.eye - self.world_point()).normalize_or(axes.z_axis),
            Projection::Orthographic => axes.z_axis,
        };
        let right = axes.y_axis.cross(back).normalize_or(axes.x_axis);
        DMat3::from_cols(right, back.cross(right), back)
    }

    /// The normal in the terms of [`Plane::facing`].
    fn seen_normal(&self, lens: &Lens<'_>) -> DVec3 {
        self.facing(lens).transpose() * self.world_normal()
    }

    /// From the disc to the arrow's tip.
    fn arrow(&self, lens: &Lens<'_>) -> Vec2 {
        let seen = self.seen_normal(lens).truncate();
        on_screen(seen.normalize_or(DVec2::Y)) * (ARROW * seen.length() as f32).max(SHORTEST_ARROW)
    }

    /// The point of the plane after the disc was dragged. It stays within the model.
    fn slid(&self, lens: &Lens<'_>, [from, to]: [Pos2; 2]) -> DVec3 {
        let (origin, normal, aspect) = (self.world_point(), self.world_normal(), lens.area.aspect());
        let seen = self.seen_normal(lens);
        let distance = if seen.z.abs() > 0.96 {
            // Seen from the front, sliding hardly moves the disc, so the drag is measured along the drawn arrow.
            let share = (to - from).dot(self.arrow(lens).normalized()) / lens.rect().height();
            f64::from(share) * self.bounds.transformed(&self.world_from_object).diagonal()
        } else {
            // Where the pointer's ray meets the plane through the normal that faces the eye most.
            let facing = self.facing(lens).z_axis.reject_from_normalized(normal);
            let along = |position: Pos2| {
                let (start, direction) = lens.view.ray(lens.device(position), aspect, Bounds::of([origin]));
                let reach = (origin - start).dot(facing) / direction.dot(facing).min(-1e-6);
                (start + direction * reach - origin).dot(normal)
            };
            along(to) - along(from)
        };
        let step = self.world_from_object.inverse().transform_vector3(normal);
        let (offset, reach) =
            ((self.point - self.bounds.center()).dot(self.normal), self.normal.abs().dot(self.bounds.size()) / 2.0);
        let rate = step.dot(self.normal);
        self.point + step * ((offset + distance * rate).clamp(-reach, reach) - offset) / rate
    }

    /// The normal after the arrow's tip was dragged by `step` over the half of a ball that it was on.
    fn tilted(&self, lens: &Lens<'_>, step: Vec2, snaps: bool) -> DVec3 {
        let seen = self.seen_normal(lens);
        let across =
            (seen.truncate() + DVec2::new(step.x.into(), (-step.y).into()) / f64::from(ARROW)).clamp_length_max(1.0);
        let depth = (1.0 - across.length_squared()).max(0.0).sqrt().copysign(seen.z + 1e-9);
        let normal =
            (self.world_from_object.matrix3.transpose() * self.facing(lens) * across.extend(depth)).normalize();
        let axis = normal.abs().max_position();
        let is_near = snaps && normal[axis].abs() > SNAP_DEGREES.to_radians().cos();
        if is_near { DVec3::AXES[axis] * normal[axis].signum() + 0.0 } else { normal }
    }

    /// Where the plane meets a box a little larger than the model, in order around.
    fn outline(&self) -> Vec<DVec3> {
        let margin = 0.03 * self.bounds.diagonal();
        let corners = Bounds { min: self.bounds.min - margin, max: self.bounds.max + margin }.corners();
        let sides = (0..8).flat_map(|from| [1, 2, 4].map(|bit| (from, from | bit))).filter(|(from, to)| from != to);
        let crossing = |(from, to): (usize, usize)| {
            let [a, b] = [from, to].map(|corner| (corners[corner] - self.point).dot(self.normal));
            ((a < 0.0) != (b < 0.0)).then(|| corners[from].lerp(corners[to], a / (a - b)))
        };
        let mut points: Vec<_> = sides.filter_map(crossing).collect();
        let (middle, (x, y)) = (points.iter().sum::<DVec3>() / points.len() as f64, self.normal.any_orthonormal_pair());
        let angle = |point: &DVec3| (point - middle).dot(y).atan2((point - middle).dot(x));
        points.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
        points
    }

    fn paint_disc(&self, painter: &Painter, lens: &Lens<'_>, center: Pos2, color: Color32) {
        let seen = self.seen_normal(lens);
        let along = seen.truncate().normalize_or(DVec2::Y);
        // Seen edge on, it keeps some width to be grabbed by.
        let [narrow, wide] = [along * seen.z.abs().max(0.3), along.perp()].map(|axis| axis * DISC);
        let rim = |step: u32| {
            let (sin, cos) = (f64::from(step) / 40.0 * std::f64::consts::TAU).sin_cos();
            center + on_screen(wide * cos + narrow * sin)
        };
        let rim: Vec<_> = (0..40).map(rim).collect();
        painter.add(Shape::convex_polygon(rim.clone(), CASING, Stroke::new(4.0, CASING)));
        painter.add(Shape::convex_polygon(rim, color.gamma_multiply(0.45), Stroke::new(2.0, color)));
    }
}

impl PlaneHandle {
    /// `name` tells this handle from others, and is what screen readers call the plane.
    pub fn interact(&mut self, ui: &Ui, lens: &Lens<'_>, plane: Plane, name: &str) -> Option<PlaneEdit> {
        let grabbed = self.grabbed.take();
        let center = lens.position(plane.world_point()).filter(|&at| grabbed.is_some() || lens.rect().contains(at))?;
        let slide = Grab {
            name: &format!("Slide the {name}"),
            tip: &format!("Drag to slide the {name}."),
            cursor: CursorIcon::Grab,
        };
        let disc = slide.at(ui, Id::unique((name, "disc")), around(center, DISC as f32));
        let tip = format!(
            "Drag to tilt the {name}. It snaps to the axes unless you hold Shift.\nDouble-click to turn it around."
        );
        let tilt = Grab { name: &format!("Tilt the {name}"), tip: &tip, cursor: CursorIcon::Grab };
        let arrow = tilt.at(ui, Id::unique((name, "arrow")), around(center + plane.arrow(lens), 2.0 * TIP));
        self.lit = [&disc, &arrow].map(is_lit);

        let start = grabbed.unwrap_or(plane);
        let snaps = !ui.input(|input| input.modifiers.shift);
        let (point, normal) = match [&disc, &arrow].map(drag_of) {
            [Some(drag), _] => (start.slid(lens, drag), None),
            [_, Some([from, to])] => (start.point, Some(start.tilted(lens, to - from, snaps))),
            _ => return arrow.double_clicked().then_some(PlaneEdit::Flipped),
        };
        self.grabbed = Some(start);
        Some(PlaneEdit::Moved { point, normal })
    }

    /// The plane's outline, which belongs under the legend and labels.
    pub fn underlay(&self, ui: &Ui, lens: &Lens<'_>, plane: Plane) {
        let painter = ui.painter().with_clip_rect(lens.rect());
        let in_window = |point: DVec3| lens.position(plane.world_from_object.transform_point3(point));
        if let Some(outline) = plane.outline().into_iter().map(in_window).collect::<Option<Vec<_>>>() {
            // At rest it has no fill, which would falsify the colours of the cut.
            let is_lit = self.lit.contains(&true);
            let fill = if is_lit { ACCENT.gamma_multiply(0.12) } else { Color32::TRANSPARENT };
            painter.add(Shape::convex_polygon(outline.clone(), fill, Stroke::new(2.5, CASING.gamma_multiply(0.4))));
            painter.add(Shape::closed_line(outline, Stroke::new(1.0, ACCENT)));
        }
    }

    pub fn paint(&self, ui: &Ui, lens: &Lens<'_>, plane: Plane) {
        let Some(center) = lens.position(plane.world_point()) else { return };
        let painter = ui.painter().with_clip_rect(lens.rect());
        let [disc, arrow] = self.lit.map(|is_lit| if is_lit { Color32::WHITE } else { ACCENT });
        let along = plane.arrow(lens).normalized();
        let tip = center + plane.arrow(lens);
        let head =
            vec![tip + along * 1.5 * TIP, tip - (along - along.rot90()) * TIP, tip - (along + along.rot90()) * TIP];
        let paint_arrow = || {
            cased_line(&painter, vec![center, tip], 2.0, arrow);
            painter.add(Shape::closed_line(head.clone(), Stroke::new(2.0, CASING)));
            painter.add(Shape::convex_polygon(head.clone(), arrow, Stroke::NONE));
        };
        if plane.seen_normal(lens).z < 0.0 {
            paint_arrow();
            plane.paint_disc(&painter, lens, center, disc);
        } else {
            plane.paint_disc(&painter, lens, center, disc);
            paint_arrow();
        }
    }
}
