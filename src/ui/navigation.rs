//! How the pointer and the keys move the camera and select.

use egui::{EventFilter, Key, PointerButton, Pos2, Ui};
use glam::{DMat3, DVec2, DVec3};

use super::command::{Side, Up};
use super::flight::Flight;
use super::hit::{SurfaceHit, hit};
use super::session::{Framing, Session};
use super::viewport::{ZOOM_PER_POINT, wheel_zoom};
use super::{Detail, Selection, Viewport};
use crate::data::Bounds;
use crate::scene::{Camera, ObjectId, Projection, Subject, View};
use crate::workspace::{Item, Role, subject_of};

/// The shape of picture that the examples are framed for.
const EXAMPLE_ASPECT: f64 = 1.6;
/// A little to the right of the front, and above it.
const CORNER: DVec3 = DVec3::new(0.55, 0.4, 1.0);
const RADIANS_PER_POINT: f64 = 0.007;
/// How far the pointer would move for one press of an arrow, or the wheel for one press of + or -.
const POINTS_PER_KEY: f32 = 25.0;

#[derive(Default)]
pub struct Navigation {
    flight: Option<Flight>,
    /// The point of a surface on which the present drag began.
    grabbed: Option<DVec3>,
    /// A click that waits for the index that finds what is under it.
    click: Option<Click>,
}

#[derive(Clone, Copy)]
struct Click {
    at: Pos2,
    is_double: bool,
    is_for_part: bool,
    /// It adds an object to the selection, or takes it out.
    is_adding: bool,
}

impl Navigation {
    #[cfg(feature = "internals")]
    pub fn is_busy(&self) -> bool {
        self.flight.is_some() || self.click.is_some()
    }

    pub fn is_flying(&self) -> bool {
        self.flight.is_some()
    }

    pub fn fly(&mut self, session: &Session, to: View) {
        self.flight = Some(Flight::new(session.document.scene.camera, session.view(), to));
    }

    /// The view that the camera has, or is on its way to.
    fn destination(&self, session: &Session) -> View {
        self.flight.as_ref().map_or_else(|| session.view(), |flight| flight.to)
    }

    /// Fits the object with all below it, or else the scene.
    pub fn fit(&mut self, session: &Session, object: Option<ObjectId>) {
        let mut view = self.destination(session);
        match object.and_then(|id| subject(session, id)) {
            _ if view.inside => {
                view.fov = Camera::in_panorama().fov;
                view.set_bearing([0.0; 2]);
            }
            Some(subject) => view.fit(&subject, session.aspect()),
            None => view = session.stage.fitted(view, session.viewport_size),
        }
        self.fly(session, view);
    }

    pub fn look_from(&mut self, session: &Session, side: Side) {
        let mut view = self.destination(session);
        let DMat3 { x_axis: right, y_axis: up, z_axis: front } = view.sides();
        view.look_from(match side {
            Side::Front => front,
            Side::Back => -front,
            Side::Right => right,
            Side::Left => -right,
            Side::Top => up,
            Side::Bottom => -up,
            Side::Isometric => front + right + up,
        });
        view.flat &= side == Side::Front;
        self.fly(session, view);
    }

    pub fn look_along(&mut self, session: &Session, axis: DVec3) {
        let mut view = self.destination(session);
        view.look_from(if view.axes().z_axis.abs_diff_eq(axis, 1e-6) { -axis } else { axis });
        view.flat &= view.axes().z_axis.abs_diff_eq(DVec3::Z, 1e-6);
        self.fly(session, view);
    }

    /// An axis stands the scene up on it, and shows it whole.
    pub fn set_up(&mut self, session: &mut Session, up: Up) {
        let mut view = self.destination(session);
        match up.axis() {
            Some(axis) => {
                (view.up, view.flat) = (axis, false);
                let sides = view.sides();
                view.look_from(if view.inside { sides.z_axis } else { sides * CORNER });
                view = session.stage.fitted(view, session.viewport_size);
            }
            None if up == Up::TowardViewer => view.make_top_view(),
            None => view.level(),
        }
        (session.document.scene.camera, self.flight) = (view.into(), None);
        if up.axis().is_none() {
            session.context().notify("Orbiting and the side views now follow this view");
        }
    }

    /// Carries on with whatever was begun in earlier frames. Says whether a click has changed the selection.
    pub fn advance(&mut self, session: &mut Session) -> bool {
        let (egui, mut has_selected) = (session.egui.clone(), false);
        match session.framing.take_if(|_| !session.stage.is_pending) {
            Some(Framing::Fit) => self.fit(session, None),
            Some(Framing::Example) => widen(session),
            None => {}
        }
        if let Some((click, hit)) = self.click.and_then(|click| Some((click, hit(session, click.at)?))) {
            self.click = None;
            if click.is_double {
                hit.into_iter().for_each(|hit| self.go_to(session, &hit));
            } else {
                let selection = |hit: SurfaceHit| match hit.role {
                    Role::Extract(index) => Selection::of_detail(hit.object, Detail::Extract(index)),
                    _ => Selection { part: hit.part.filter(|_| click.is_for_part), ..hit.object.into() },
                };
                session.selection = match (&session.selection, hit) {
                    (Some(before), Some(hit)) if click.is_adding => before.toggled(hit.object),
                    (_, hit) => hit.map(selection),
                };
                has_selected = true;
            }
            egui.request_repaint();
        }
        if self.flight.is_some() {
            self.flight.take_if(|flight| !flight.advance(&mut session.document.scene.camera, egui.time()));
            egui.request_repaint();
        }
        has_selected
    }

    /// Flies to the object if it is one of several and small in the view. Otherwise the point becomes the pivot.
    fn go_to(&mut self, session: &Session, hit: &SurfaceHit) {
        let mut view = session.view();
        if view.inside {
            view.look_from(view.eye - hit.point);
            return self.fly(session, view);
        }
        let is_far = |it: Subject| {
            let is_centred = it.bounds.center().distance(view.target) < 0.01 * it.radius;
            view.visible_height() > if is_centred { 4.0 } else { 1.5 } * it.radius / session.aspect().min(1.0)
        };
        if session.stage.main_pane().items.len() > 1 && subject(session, hit.object).is_some_and(is_far) {
            return self.fit(session, Some(hit.object));
        }
        slide_target_to_depth_of(&mut view, hit.point);
        (view.eye, view.target) = (view.eye + hit.point - view.target, hit.point);
        self.fly(session, view);
    }

    /// Drags and clicks.
    pub fn read_pointer(&mut self, ui: &Ui, viewport: &Viewport, session: &mut Session) {
        let response = &viewport.response;
        let (modifiers, origin) = ui.input(|input| (input.modifiers, input.pointer.press_origin()));
        if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            self.click = Some(Click {
                at,
                is_double: response.double_clicked(),
                is_for_part: modifiers.command,
                is_adding: modifiers.shift,
            });
        }
        let mut step = response.drag_delta();
        if response.drag_started() {
            self.grabbed = origin.and_then(|at| hit(session, at)).flatten().map(|hit| hit.point);
            // The pointer has moved a little before that counts as a drag.
            step = response.total_drag_delta().unwrap_or(step);
        }
        if step != egui::Vec2::ZERO {
            let is_pan = modifiers.shift || !response.dragged_by(PointerButton::Primary);
            self.drag(session, viewport, step, is_pan);
        }
    }

    /// The wheel, a pinch, and the keys while no other widget has them.
    pub fn read_wheel_and_keys(&mut self, ui: &Ui, viewport: &Viewport, session: &mut Session) {
        let response = &viewport.response;
        let (mut factor, at) = wheel_zoom(ui, response).unwrap_or((1.0, viewport.rect.center()));
        let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
        let is_free = ui.memory(|it| it.top_modal_layer().is_none() && it.focused().is_none_or(|id| id == response.id));
        let modifiers = ui.input(|input| input.modifiers);
        if is_free && !modifiers.command && !ui.ctx().any_popup_open() {
            let count = |key| ui.input(|input| input.num_presses(key)) as f32 * POINTS_PER_KEY;
            let step =
                egui::vec2(count(Key::ArrowRight) - count(Key::ArrowLeft), count(Key::ArrowDown) - count(Key::ArrowUp));
            if step != egui::Vec2::ZERO {
                self.grabbed = None;
                // From inside, an arrow turns the head, where a drag takes the picture along.
                self.drag(session, viewport, if session.view().inside { -step } else { step }, modifiers.shift);
                // Otherwise egui takes the arrow as a move of the focus to the first widget.
                ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
            }
            factor *=
                (2.0 * ZOOM_PER_POINT * f64::from(count(Key::Plus) + count(Key::Equals) - count(Key::Minus))).exp();
        }
        if factor != 1.0 {
            zoom(session, viewport, hit(session, at).flatten().map(|hit| hit.point), at, factor);
        }
    }

    fn drag(&self, session: &mut Session, viewport: &Viewport, step: egui::Vec2, is_pan: bool) {
        let (mut view, area) = (session.view(), session.stage.areas(viewport.size)[0]);
        let step = DVec2::new(step.x.into(), step.y.into());
        if view.inside {
            // The middle of the picture keeps pace with the pointer.
            let points = f64::from(area.size.y) / f64::from(viewport.pixels_per_point);
            let angles = step * view.visible_height() / view.distance() / points;
            view.orbit(angles.x, -angles.y);
        } else if is_pan || view.flat {
            let device =
                2.0 * step * f64::from(viewport.pixels_per_point) / area.size.as_dvec2() * DVec2::new(1.0, -1.0);
            // What was grabbed stays under the pointer.
            let nearness =
                self.grabbed.filter(|_| view.projection == Projection::Perspective).map(|it| depth(&view, it));
            view.pan(device * nearness.map_or(1.0, |depth| depth / view.distance()), area.aspect());
        } else {
            self.grabbed.into_iter().for_each(|point| keep_pivot_near(&mut view, point, &session.stage.subject));
            view.orbit(-step.x * RADIANS_PER_POINT, step.y * RADIANS_PER_POINT);
        }
        session.document.scene.camera = view.into();
    }
}

fn zoom(session: &mut Session, viewport: &Viewport, surface: Option<DVec3>, at: Pos2, factor: f64) {
    let (mut view, pixel) = (session.view(), viewport.to_pixel(at));
    let areas = session.stage.areas(viewport.size);
    let area = areas.iter().find(|area| area.contains(pixel)).unwrap_or(&areas[0]);
    let surface = surface.filter(|_| !view.inside);
    surface.into_iter().for_each(|point| keep_pivot_near(&mut view, point, &session.stage.subject));
    // Closer than this, f32 on the GPU runs out of digits. It is under a texel of the largest picture.
    let closest = 1e-5 * session.stage.subject.radius;
    let factor = factor.min((view.visible_height() / closest).max(1.0));
    view.zoom(factor, surface.unwrap_or_else(|| view.point_at(area.to_device(pixel), area.aspect())));
    session.document.scene.camera = view.into();
}

/// How far in front of the eye `point` is.
fn depth(view: &View, point: DVec3) -> f64 {
    (view.eye - point).dot(view.axes().z_axis)
}

/// Leaves the picture as it is.
fn slide_target_to_depth_of(view: &mut View, point: DVec3) {
    let shift = view.axes().z_axis * (view.distance() - depth(view, point));
    view.target += shift;
    if view.projection == Projection::Orthographic {
        view.eye += shift;
    }
}

/// Close up, a pivot far behind the surface would swing it out of sight, and the near plane could cut it.
fn keep_pivot_near(view: &mut View, surface: DVec3, subject: &Subject) {
    let mut seated = *view;
    slide_target_to_depth_of(&mut seated, surface);
    if seated.visible_height() < seated.target.distance(view.target).min(subject.radius) {
        *view = seated;
    }
}

/// The object with all below it, as it is placed now.
fn subject(session: &Session, id: ObjectId) -> Option<Subject> {
    let items = session.shown().items_under(id);
    (!items.is_empty()).then(|| subject_of(items.iter().map(|item| (&*item.content, item.world_from_object))))
}

/// The corners of a rectangle that holds the item in the picture, unless part of it is behind the eye.
pub fn extent(item: &Item, view: &View, aspect: f64) -> Option<[DVec2; 2]> {
    let around = |points: &[DVec3]| {
        points.iter().try_fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[low, high], &point| {
            view.project(point, aspect).map(|at| [low.min(at), high.max(at)])
        })
    };
    let place = item.world_from_object;
    let bounds = item.content.drawables().map(|data| data.surface.bounds).fold(Bounds::EMPTY, Bounds::union);
    let of_box = around(&bounds.corners().map(|corner| place.transform_point3(corner)))?;
    // The ball fits a round thing closer than its box does, and holds still while it spins.
    let ball = subject_of([(&*item.content, place)].into_iter());
    let (middle, axes) = (ball.bounds.center(), view.axes() * (1.04 * ball.radius));
    let of_ball = around(&[middle + axes.x_axis, middle - axes.x_axis, middle + axes.y_axis, middle - axes.y_axis])?;
    Some([of_box[0].max(of_ball[0]), of_box[1].min(of_ball[1])])
}

/// Backs the camera away from an example until a narrow viewport no longer cuts off its sides.
fn widen(session: &mut Session) {
    let (mut view, aspect) = (session.view(), session.aspect());
    let extents = session.stage.main_pane().items.iter().filter_map(|item| extent(item, &view, aspect));
    let overflow = extents.flatten().map(|corner| corner.x.abs()).fold(0.0, f64::max).min(EXAMPLE_ASPECT / aspect);
    if overflow > 1.0 && session.document.scene.camera.eye.is_some() {
        view.zoom(1.0 / overflow, view.target);
        session.document.scene.camera = view.into();
    }
}
