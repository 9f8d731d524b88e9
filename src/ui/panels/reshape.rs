//! Ways of looking further into a result: exaggeration, deformation, time steps and a clipping plane.

use egui::Ui;
use glam::DVec3;

use crate::base::Waker;
use crate::data::{Bounds, ModelKind, Step};
use crate::filters::Deformation;
use crate::scene::{Clip, Deform, Object, StepChoice};
use crate::ui::extent::Extent;
use crate::ui::widgets::{ANY, Row, Scale, Section, Setting, XYZ};
use crate::workspace::{Content, Source};

pub fn show(ui: &mut Ui, object: &mut Object, content: &Content, extent: &mut Extent, waker: &Waker) {
    let source = &content.source;
    if source.step_count() > 1 {
        Section::open("Time step").show(ui, |ui| time_step(ui, object, source));
    }
    let is_data = matches!(source.model.kind, ModelKind::Result | ModelKind::Heights);
    Section::open_if("Deformation", is_data || object.exaggeration != 1.0).show(ui, |ui| {
        let scale = Scale::logarithmic(0.01..=100.0).typed(ANY).unit("×");
        Row::new("Exaggerate z", "Stretches heights in the drawing. Fields and areas keep their true values.").slider(
            ui,
            Setting::new(&mut object.exaggeration, 1.0),
            scale,
        );
        deformation(ui, &mut object.deform, content);
    });
    Section::open_if("Clipping plane", is_data || object.clip.is_some()).show(ui, |ui| {
        Row::new("Clip", "Cuts the model with a plane. The cut through a volume is filled and contoured.\nglClipPlane")
            .switch(ui, &mut object.clip, Clip::default());
        let bounds = object.clip.and_then(|_| extent.of(object, content, waker));
        let Some(clip) = &mut object.clip else { return };
        direction(ui, clip);
        bounds
            .into_iter()
            .for_each(|bounds| plane_position(ui, "Plane position", &mut clip.point, clip.normal, bounds));
    });
}

fn time_step(ui: &mut Ui, object: &mut Object, source: &Source) {
    // People count steps from 1, as the captions do.
    let held = if let Some(StepChoice::Number(step)) = object.step { Some(step + 1) } else { None };
    let mut chosen = held;
    Row::new("Hold at step", "Keeps this object at one step while others move on. Reset it to follow the clock again.")
        .named("Held step")
        .slider(ui, Setting::over(&mut chosen, source.step + 1), Scale::linear(1.0..=source.step_count() as f64));
    if chosen != held {
        object.step = chosen.map(|step| StepChoice::Number(step - 1));
    }
    Row::new("Showing", "The time, load case or mode of this step.").fact(ui, &source.caption().unwrap_or_default());
}

fn deformation(ui: &mut Ui, deform: &mut Option<Deform>, content: &Content) {
    let fields = content.source.model.fields.iter();
    let vectors = fields.filter(|field| Deformation::accepts(field));
    let mut options: Vec<_> =
        [(None, "Nothing")].into_iter().chain(vectors.map(|field| (Some(field.name.clone()), &*field.name))).collect();
    options.dedup();
    let mut field = deform.as_ref().map(|deform| deform.field.clone());
    let row = Row::new("Deform by", "Moves each point by a vector field, such as displacement.");
    if (options.len() > 1 || field.is_some()) && row.options(ui, &mut field, options) {
        let outline = deform.as_ref().is_none_or(|deform| deform.outline);
        *deform = field.map(|field| Deform { field, scale: None, outline, oscillate: true });
    }
    let Some(deform) = deform else { return };
    let in_use = content.deformation_scale.unwrap_or(1.0);
    Row::new(
        "Factor",
        "Multiplies the movement. Until you set it, it is a round number that makes the movement plain.",
    )
    .slider(ui, Setting::over(&mut deform.scale, in_use), Scale::logarithmic(0.01..=1e6).typed(ANY).unit("×"));
    Row::new("Outline", "Also draws the edges of the undeformed shape.").checkbox(ui, &mut deform.outline);
    if content.source.shown_step().is_some_and(Step::is_mode) {
        Row::new("Oscillate", "Swings the mode shape to and fro while the clock plays.")
            .checkbox(ui, &mut deform.oscillate);
    }
}

fn direction(ui: &mut Ui, clip: &mut Clip) {
    let sides = [
        (DVec3::X, "+x"),
        (DVec3::NEG_X, "−x"),
        (DVec3::Y, "+y"),
        (DVec3::NEG_Y, "−y"),
        (DVec3::Z, "+z"),
        (DVec3::NEG_Z, "−z"),
    ];
    let mut normal = clip.normal;
    Row::new("Remove", "Which side of the plane is cut away.").options(ui, &mut normal, sides);
    Row::new("Normal", "Points at the side that is cut away.").numbers(ui, &mut normal, XYZ, 0.01, ANY);
    if normal.try_normalize().is_some() {
        clip.normal = normal;
    }
}

/// With no `point`, the plane passes through the middle of `bounds`.
pub fn plane_position(ui: &mut Ui, name: &str, point: &mut Option<DVec3>, normal: DVec3, bounds: Bounds) {
    // Measured along the positive axis, the position reads as a coordinate whichever side is removed.
    let unit = normal.normalize_or(DVec3::X);
    let along = unit * unit[unit.abs().max_position()].signum();
    let (middle, reach) = (along.dot(bounds.center()), along.abs().dot(bounds.size()) / 2.0);
    let mut offset = point.map(|point| along.dot(point));
    let row = Row::new("Position", "Slides the plane along its normal.").named(name);
    if row.slider(ui, Setting::over(&mut offset, middle), Scale::linear(middle - reach..=middle + reach).typed(ANY)) {
        *point = offset.map(|offset| bounds.center() - along * middle + along * offset);
    }
}
