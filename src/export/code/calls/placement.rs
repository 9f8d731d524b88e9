//! The camera and the objects on the matrix stack.

use glam::{DVec3, EulerRot};

use crate::base::to_digits;
use crate::data::Bounds;
use crate::export::code::Line;
use crate::export::code::line::{call, number};
use crate::scene::{Object, Projection, View};

/// The object's own transform at `t` seconds, with `translate` in place of its own.
pub fn placement(object: &Object, translate: DVec3) -> Vec<Line> {
    let turn = |degrees: Option<String>, axis: DVec3| {
        degrees.filter(|_| axis != DVec3::ZERO).map(|degrees| call!(glRotated, degrees, axis.x, axis.y, axis.z))
    };
    let (text, scale) = (|value: f64| number(value as f32), object.scale);
    let lines = [
        (translate != DVec3::ZERO).then(|| call!(glTranslated, translate.x, translate.y, translate.z)),
        turn((object.rotate.degrees != 0.0).then(|| text(object.rotate.degrees)), object.rotate.axis),
        object
            .swing
            .and_then(|it| turn(Some(format!("{} * sine({} * t)", text(it.amplitude), text(it.rate))), it.axis)),
        object.spin.and_then(|it| turn(Some(format!("{} * t", text(it.rate))), it.axis)),
        (scale != DVec3::ONE).then(|| call!(glScaled, scale.x, scale.y, scale.z)),
    ];
    lines.into_iter().flatten().collect()
}

/// The projection, which holds `bounds` however the view is turned, and the camera's matrix. The program has the
/// picture's `aspect`, and the degrees `tilt` and `turn` that the user has dragged. Its world has its zero at `origin`.
pub fn camera(view: &View, bounds: Bounds, origin: DVec3) -> Vec<Line> {
    let reach = bounds.corners().into_iter().map(|corner| corner.distance(view.target)).filter(|it| it.is_finite());
    let (distance, reach) = (view.distance(), reach.fold(1e-3 * view.distance(), f64::max) * 1.1);
    let [near, far] = [distance - reach, distance + reach];
    let (function, near, top) = match view.projection {
        Projection::Orthographic => ("glOrtho", near, view.height / 2.0),
        Projection::Perspective => {
            let near = to_digits(near.max(distance / 200.0), 3);
            ("glFrustum", near, near * (view.fov.to_radians() / 2.0).tan())
        }
    };
    let [left, right] = [-top, top].map(|side| format!("{} * aspect", number(side as f32)));
    let mut lines = vec![
        call!(glMatrixMode, "GL_PROJECTION"),
        call!(glLoadIdentity),
        Line::call(function, &[&left, &right, &-top, &top, &near, &far]),
        call!(glMatrixMode, "GL_MODELVIEW"),
        call!(glLoadIdentity),
        Line::comment("Read from the last call up: bring the target to the origin, turn about it, and step back"),
        call!(glTranslated, 0.0, 0.0, -distance),
    ];
    let axes = view.axes();
    let ([roll, tilt, turn], up) = if axes.x_axis.z.abs() < 1e-9 && view.up.z.abs() > view.up.y.abs() {
        ([0.0, -axes.y_axis.z.atan2(axes.z_axis.z), -axes.x_axis.y.atan2(axes.x_axis.x)], DVec3::Z)
    } else {
        (axes.transpose().to_euler(EulerRot::ZXY).into(), DVec3::Y)
    };
    let degrees = |angle: f64| ((angle.to_degrees() * 1e6).round() / 1e6) as f32;
    lines.extend((degrees(roll) != 0.0).then(|| call!(glRotated, degrees(roll), 0.0, 0.0, 1.0)));
    lines.push(call!(glRotated, format!("{} + tilt", number(degrees(tilt))), 1.0, 0.0, 0.0));
    lines.push(call!(glRotated, format!("{} + turn", number(degrees(turn))), up.x, up.y, up.z));
    let back = origin - view.target;
    lines.extend((back != DVec3::ZERO).then(|| call!(glTranslated, back.x, back.y, back.z)));
    lines
}
