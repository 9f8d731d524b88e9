//! The View panel's rows for the camera.

use egui::Ui;

use crate::scene::{Camera, Projection, View, ranges};
use crate::ui::command::Up;
use crate::ui::widgets::{ANY, Row, Scale, Setting, XYZ};
use crate::ui::{Command, Context};

/// What dragging in the viewport does.
#[derive(Clone, Copy, PartialEq)]
enum Dragging {
    Orbits,
    Pans,
    Looks,
}

pub fn show(ui: &mut Ui, context: &mut Context<'_>) {
    let mut view = context.stage.view_through(context.scene.camera, context.viewport_size);
    let camera = &mut context.scene.camera;
    dragging(ui, camera, view);
    if !camera.inside {
        projection(ui, camera, view);
    }
    lens(ui, camera, view);
    let speed = view.distance() / 200.0;
    let before = view.eye;
    let mut is_moved = Row::new("Eye", "Where the camera is.\ngluLookAt").numbers(ui, &mut view.eye, XYZ, speed, ANY);
    if view.inside {
        view.target += view.eye - before;
        let mut bearing = view.bearing().map(f64::to_degrees);
        let row = Row::new("Looks", "Degrees to the right of straight ahead, and above level.");
        if row.numbers(ui, &mut bearing, ["heading", "pitch"], 0.25, -360.0..=360.0) {
            view.set_bearing(bearing.map(f64::to_radians));
            is_moved = true;
        }
    } else {
        let row = Row::new("Target", "The point that it looks at and orbits.\ngluLookAt");
        is_moved |= row.numbers(ui, &mut view.target, XYZ, speed, ANY);
    }
    if is_moved && view.eye != view.target {
        *camera = view.into();
    }
    let mut up = Up::ALL.into_iter().find(|up| up.axis() == Some(view.up));
    let row = Row::new("Up", "Which way is up. Orbiting turns about it, and the side views follow it.\ngluLookAt");
    if row.options(ui, &mut up, Up::ALL.map(|up| (Some(up), up.label()))) {
        up.into_iter().for_each(|up| context.run(Command::SetUp(up)));
    }
}

fn dragging(ui: &mut Ui, camera: &mut Camera, view: View) {
    let mut dragging = match (view.inside, view.flat) {
        (true, _) => Dragging::Looks,
        (false, true) => Dragging::Pans,
        (false, false) => Dragging::Orbits,
    };
    let tip =
        "Pans is the flat view of a picture. Looks keeps the eye in its place, as inside a 360° picture or a room.";
    let choices = [(Dragging::Orbits, "Orbits"), (Dragging::Pans, "Pans"), (Dragging::Looks, "Looks")];
    if Row::new("Dragging", tip).options(ui, &mut dragging, choices) {
        let (flat, inside) = (dragging == Dragging::Pans, dragging == Dragging::Looks);
        let projection = if inside { Projection::Perspective } else { view.projection };
        *camera = if inside == view.inside {
            Camera { flat, ..*camera }
        } else {
            View { flat, inside, projection, ..view }.into()
        };
    }
}

fn projection(ui: &mut Ui, camera: &mut Camera, mut view: View) {
    let mut projection = camera.projection;
    if Row::new("Projection", "Orthographic keeps parallel lines parallel. The key is 5.\nglFrustum or glOrtho")
        .choice(ui, &mut projection)
    {
        view.set_projection(projection);
        // A camera that fits the scene goes on doing so.
        *camera = if camera.eye.is_some() { view.into() } else { Camera { projection, ..*camera } };
    }
}

fn lens(ui: &mut Ui, camera: &mut Camera, view: View) {
    if camera.inside || camera.projection == Projection::Perspective {
        let usual = if camera.inside { Camera::in_panorama() } else { Camera::default() };
        let scale = Scale::linear(5.0..=120.0).typed(ranges::FOV).unit("°");
        Row::new("Field of view", "The angle from the bottom of the picture to the top.\ngluPerspective").slider(
            ui,
            Setting::new(&mut camera.fov, usual.fov),
            scale,
        );
    } else {
        let mut height = [view.height];
        let row = Row::new("Height", "The world units from the bottom of the picture to the top.\nglOrtho");
        if row.numbers(ui, &mut height, ["shown"], view.height / 200.0, 1e-30..=1e30) {
            camera.height = Some(height[0]);
        }
    }
}
