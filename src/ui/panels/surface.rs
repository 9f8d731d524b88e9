//! The Surface panel.

use egui::Ui;
use glam::DVec3;

use super::{drawing, reshape, rulers, shape};
use crate::base::{Choice, format_value, to_digits};
use crate::data::{Bounds, Members, NamedSet, Primitive, SetKind};
use crate::filters::ShapeKind;
use crate::scene::{Object, ObjectId, Spin, Swing};
use crate::ui::extent::Extent;
use crate::ui::widgets::{ANY, Row, Scale, Section, Setting, XYZ, grouped, menu, note};
use crate::ui::{Command, Context};
use crate::workspace::Content;

pub fn show(ui: &mut Ui, context: &mut Context<'_>, id: Option<ObjectId>, extent: &mut Extent) {
    ui.add_space(4.0);
    add_shape(ui, context);
    let (workspace, radius) = (context.workspace, context.stage.subject.radius);
    let place = id.map(|id| context.scene.world_from_object(id, context.time)).unwrap_or_default();
    let Some(object) = id.and_then(|id| context.scene.object_mut(id)) else {
        return note(ui, "Click an object, in the view or in the list, to edit it.");
    };
    let content = workspace.content(object.id()).filter(|_| !object.is_group());
    if !object.rulers.is_empty() {
        Section::open("Rulers").show(ui, |ui| rulers::show(ui, object, place, context.stage));
    }
    if let Some(shape) = &mut object.shape {
        Section::open("Shape").show(ui, |ui| shape::show(ui, shape));
    }
    if !object.is_group() {
        Section::open("Drawing").show(ui, |ui| drawing::show(ui, object, content.map(|it| &**it)));
    }
    if let Some(content) = content {
        reshape::show(ui, object, content, extent, workspace.waker());
    }
    Section::open("Transform").show(ui, |ui| transform(ui, object, if radius > 0.0 { radius } else { 1.0 }));
    Section::open_if("Motion", object.spin.is_some() || object.swing.is_some()).show(ui, |ui| motion(ui, object));
    if let Some(content) = content {
        Section::open("Counts").show(ui, |ui| counts(ui, content));
    }
}

fn add_shape(ui: &mut Ui, context: &mut Context<'_>) {
    let row = Row::new("New object", "Adds a built-in shape to the scene.").named("Add a shape");
    let response = row.custom(ui, |ui, rect| {
        menu(ui, rect, "Add a shape…", |ui| {
            for &kind in ShapeKind::ALL {
                if ui.selectable_label(false, kind.label()).clicked() {
                    context.run(Command::AddShape(kind));
                }
            }
        })
    });
    row.describe(response);
}

fn transform(ui: &mut Ui, object: &mut Object, radius: f64) {
    Row::new("Position", "Moves the object.\nglTranslated").numbers(
        ui,
        Setting::new(&mut object.translate, DVec3::ZERO),
        XYZ,
        radius / 200.0,
        ANY,
    );
    Row::new("Rotation", "Turns the object about the axis below.\nglRotated").slider(
        ui,
        Setting::new(&mut object.rotate.degrees, 0.0),
        Scale::linear(-180.0..=180.0).typed(ANY).unit("°"),
    );
    axis(ui, "Rotation axis", &mut object.rotate.axis);
    let largest = object.scale.abs().max_element();
    let mut size = largest;
    let row = Row::new("Size", "Scales the object, keeping its proportions.\nglScaled");
    if row.slider(ui, Setting::new(&mut size, 1.0), Scale::logarithmic(0.05..=20.0).typed(1e-30..=1e30)) {
        object.scale = if largest > 0.0 { object.scale / largest * size } else { DVec3::splat(size) };
    }
    Row::new("Scale", "Scales each axis by itself. A negative value mirrors.\nglScaled").numbers(
        ui,
        Setting::new(&mut object.scale, DVec3::ONE),
        XYZ,
        0.01,
        ANY,
    );
}

fn axis(ui: &mut Ui, name: &str, axis: &mut DVec3) {
    Row::new("Axis", "The direction that it turns about.\nglRotated").named(name).numbers(
        ui,
        Setting::new(axis, DVec3::Y),
        XYZ,
        0.01,
        ANY,
    );
}

fn motion(ui: &mut Ui, object: &mut Object) {
    Row::new("Spin", "Turns the object steadily while the clock plays.").switch(ui, &mut object.spin, Spin::default());
    if let Some(spin) = &mut object.spin {
        let scale = Scale::linear(-180.0..=180.0).typed(ANY).unit("°/s");
        Row::new("Rate", "Degrees a second.").named("Spin rate").slider(
            ui,
            Setting::new(&mut spin.rate, Spin::default().rate),
            scale,
        );
        axis(ui, "Spin axis", &mut spin.axis);
    }
    let default = Swing::default();
    Row::new("Swing", "Turns the object to and fro, by amplitude × sin(rate × time).").switch(
        ui,
        &mut object.swing,
        default,
    );
    if let Some(swing) = &mut object.swing {
        Row::new("Amplitude", "The furthest that it turns.").slider(
            ui,
            Setting::new(&mut swing.amplitude, default.amplitude),
            Scale::linear(0.0..=90.0).typed(ANY).unit("°"),
        );
        Row::new("Rate", "Radians a second.").named("Swing rate").slider(
            ui,
            Setting::new(&mut swing.rate, default.rate),
            Scale::linear(0.0..=20.0).typed(ANY),
        );
        axis(ui, "Swing axis", &mut swing.axis);
    }
}

fn counts(ui: &mut Ui, content: &Content) {
    let (model, meshes) = (&content.source.model, content.drawables().map(|data| &data.surface.model.mesh));
    let of = |primitive| meshes.clone().filter(move |mesh| mesh.primitive == primitive);
    let of_kind = |primitive| content.drawables().filter(move |data| data.surface.model.mesh.primitive == primitive);
    let primitives = |primitive| of_kind(primitive).map(|data| data.primitive_count()).sum::<usize>();
    let (as_drawn, in_file) = ("As drawn.", "In the file, those inside the volume too.");
    let vertices = of(Primitive::Triangles).map(|mesh| mesh.positions.len()).sum();
    let vertices = model.large_grid().map_or(vertices, |_| model.links.point_count);
    // Such patches are only the boundary of the solver's cells.
    let patches = model.sets.iter().filter(|set| model.patches_are_extra && set.kind == SetKind::Patch);
    let size_of = |set: &NamedSet| {
        if let Members::Cells(runs) = &set.members { runs.iter().map(|run| run.len()).sum() } else { 0 }
    };
    let patch_faces: usize = patches.map(size_of).sum();
    let counts = [
        ("Triangles", as_drawn, primitives(Primitive::Triangles)),
        ("Vertices", "As drawn: a point on a seam or crease counts once for each side.", vertices),
        ("Segments", as_drawn, primitives(Primitive::Lines)),
        ("Points", as_drawn, primitives(Primitive::Points)),
        ("Nodes", in_file, model.cells.as_ref().map_or(0, |_| model.listed_points.unwrap_or(model.links.point_count))),
        ("Elements", in_file, model.cells.as_ref().map_or(0, |cells| cells.len().saturating_sub(patch_faces))),
    ];
    for (label, tip, count) in counts.into_iter().filter(|(.., count)| *count > 0) {
        Row::new(label, tip).fact(ui, &grouped(count));
    }
    let bounds = content.drawables().map(|data| data.surface.bounds).fold(Bounds::EMPTY, Bounds::union);
    let size = bounds.size().to_array().map(|side| format_value(to_digits(side.max(0.0), 4)));
    Row::new("Extent", "The box around what is drawn, before the transform.").fact(ui, &size.join(" × "));
}
