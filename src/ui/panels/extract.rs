//! The settings of what has been added to a result. They take the Surface panel while it is selected.

use egui::Ui;
use glam::DVec3;

use super::levels::{FindRange, Levels};
use super::{drawing, reshape};
use crate::base::{Choice, Memo, choice};
use crate::data::{Bounds, Model};
use crate::filters::extract::cell::is_vector;
use crate::scene::{ArrowsOn, Color, Extract, ExtractKind, FlowTexture, ObjectId, ranges};
use crate::ui::extent::Extent;
use crate::ui::widgets::{ANY, Row, Scale, Section, Setting, XYZ, buttons, warning};
use crate::ui::{Command, Context, Detail};

#[derive(Default)]
pub struct State {
    extent: Extent,
    ranges: Memo<FindRange>,
}

choice! {
    /// Where streamlines start.
    pub enum Seeding { #[default] Everywhere = "everywhere", Line = "line", Ball = "ball", Part = "part", Listed = "listed" }
}

pub fn show(ui: &mut Ui, context: &mut Context<'_>, id: ObjectId, detail: &Detail, state: &mut State) {
    let waker = context.workspace.waker();
    let Some((content, object)) = context.workspace.content(id).zip(context.scene.object_mut(id)) else { return };
    let model = &content.source.model;
    let contoured = object.contour.as_ref().map(|contour| contour.quantity(model));
    let mut levels = Levels { model, contoured, ranges: &mut state.ranges, waker };
    let has_slices = object.extracts.iter().any(|extract| extract.kind == ExtractKind::Slice);
    match detail {
        Detail::Extract(index) => {
            let bounds = state.extent.in_file(content, waker).unwrap_or(Bounds { min: DVec3::ZERO, max: DVec3::ONE });
            let Some(extract) = object.extracts.get_mut(*index) else { return };
            Section::open(&extract.kind.label()).show(ui, |ui| {
                match extract.kind {
                    ExtractKind::Slice => slice(ui, extract, bounds),
                    ExtractKind::Isosurface => levels.isosurface(ui, extract),
                    ExtractKind::Streamlines => streamlines(ui, extract, model, bounds),
                    ExtractKind::Arrows => arrows(ui, extract, model, has_slices),
                }
                color(ui, &mut extract.color);
            });
            let has_lines = extract.kind == ExtractKind::Streamlines;
            if has_lines {
                integration(ui, extract, bounds.diagonal().max(1e-30));
            }
            Section::open("Drawing").show(ui, |ui| {
                drawing::skin(ui, object);
                if has_lines {
                    drawing::lines(ui, &mut object.lines);
                }
            });
        }
        Detail::Threshold => {
            Section::open("Threshold")
                .show(ui, |ui| object.threshold.iter_mut().for_each(|it| levels.threshold(ui, it)));
        }
        Detail::FlowTexture => {
            Section::open("Flow texture")
                .show(ui, |ui| object.flow_texture.iter_mut().for_each(|it| flow(ui, it, model)));
        }
        Detail::Sets(_) => return,
    }
    let problem = detail.problem(object, content);
    ui.add_space(6.0);
    let [back, delete] = buttons(
        ui,
        [
            ("Object's settings", "Selects the object that this belongs to.", true),
            ("Delete", "The key is Delete.", true),
        ],
    );
    if back {
        *context.selection = Some(id.into());
    } else if delete {
        context.run(Command::Delete);
    }
    // Last, so that it moves no slider when it comes and goes during a drag.
    problem.into_iter().for_each(|problem| warning(ui, problem));
}

fn slice(ui: &mut Ui, extract: &mut Extract, bounds: Bounds) {
    let (_, mut normal) = extract.plane(bounds);
    let axes = [(DVec3::X, "x"), (DVec3::Y, "y"), (DVec3::Z, "z")];
    let is_turned = Row::new("Across", "The axis that the slice cuts through.").options(ui, &mut normal, axes)
        | Row::new("Normal", "Stands upright on the slice. Flux is counted along it.").numbers(
            ui,
            &mut normal,
            XYZ,
            0.01,
            ANY,
        );
    if is_turned && normal.try_normalize().is_some() {
        extract.normal = Some(normal);
    }
    reshape::plane_position(ui, "Slice position", &mut extract.point, normal, bounds);
    count(ui, extract, "How many slices there are, evenly spaced.", 32.0);
    let depth = bounds.size().dot(normal.normalize_or(DVec3::X).abs()).max(1e-30);
    let count = extract.count();
    ui.add_enabled_ui(count > 1, |ui| {
        Row::new("Spacing", "Between the slices of a stack. Until you set it, they fill the model.").slider(
            ui,
            Setting::over(&mut extract.spacing, depth / count as f64),
            Scale::logarithmic(depth / 256.0..=depth).typed(1e-30..=1e30),
        );
    });
}

fn count(ui: &mut Ui, extract: &mut Extract, tip: &str, slider_end: f64) {
    let scale = Scale::logarithmic(1.0..=slider_end).typed(1.0..=*extract.counts().end() as f64);
    Row::new("Count", tip).slider(ui, Setting::over(&mut extract.count, Extract::of(extract.kind).count()), scale);
}

fn vector_field(ui: &mut Ui, field: &mut Option<String>, model: &Model) -> bool {
    let mut names: Vec<_> = model.fields.iter().filter(|field| is_vector(field)).map(|field| &*field.name).collect();
    let mut seen = std::collections::HashSet::new();
    names.retain(|name| seen.insert(*name));
    let options = [(None, "Automatic")].into_iter().chain(names.into_iter().map(|name| (Some(name.to_owned()), name)));
    Row::new("Field", "Automatic takes the contoured field if it is a vector, and else the velocity.")
        .options(ui, field, options)
}

fn streamlines(ui: &mut Ui, extract: &mut Extract, model: &Model, bounds: Bounds) {
    if vector_field(ui, &mut extract.field, model) {
        extract.location = None;
    }
    count(ui, extract, "How many points the lines start from.", 1000.0);
    Row::new("Direction", "With the flow, against it, or both ways from each seed.").choice(ui, &mut extract.direction);
    let (diagonal, speed) = (bounds.diagonal().max(1e-30), bounds.diagonal() / 400.0);
    seeding(ui, extract, model, bounds);
    if let Some([start, end]) = &mut extract.line {
        Row::new("From", "One end of the line of seeds.").numbers(ui, start, XYZ, speed, ANY);
        Row::new("To", "The other end of the line of seeds.").numbers(ui, end, XYZ, speed, ANY);
    } else if let Some(center) = &mut extract.ball {
        Row::new("Centre", "The middle of the ball of seeds.").numbers(ui, center, XYZ, speed, ANY);
        let usual = Extract::of(extract.kind).radius(bounds);
        let scale = Scale::logarithmic(diagonal / 1000.0..=diagonal / 2.0).typed(1e-30..=1e30);
        Row::new("Radius", "Of the ball of seeds.").slider(ui, Setting::over(&mut extract.radius, usual), scale);
    } else if let Some(name) = &mut extract.patch {
        let names = model.sets.iter().map(|set| (set.name.clone(), &set.name));
        Row::new("Part", "The patch or set on which the lines start.").options(ui, name, names);
    }
}

fn integration(ui: &mut Ui, extract: &mut Extract, diagonal: f64) {
    Section::open_if("Integration", extract.length.is_some() || extract.tolerance.is_some()).show(ui, |ui| {
        Row::new("Limit length", "Ends each line after a distance.").switch(ui, &mut extract.length, diagonal / 2.0);
        if let Some(length) = &mut extract.length {
            let scale = Scale::logarithmic(diagonal / 100.0..=10.0 * diagonal).typed(1e-30..=1e30);
            Row::new("Length", "The most that a line runs each way.").slider(ui, length, scale);
        }
        Row::new("Tolerance", "The error allowed in one step, as a share of the model's diagonal.").slider(
            ui,
            Setting::over(&mut extract.tolerance, Extract::DEFAULT_TOLERANCE),
            Scale::logarithmic(Extract::TOLERANCES),
        );
    });
}

fn seeding(ui: &mut Ui, extract: &mut Extract, model: &Model, bounds: Bounds) {
    let mut seeding = match (extract.line, extract.ball, &extract.patch) {
        _ if !extract.seeds.is_empty() => Seeding::Listed,
        (Some(_), ..) => Seeding::Line,
        (_, Some(_), _) => Seeding::Ball,
        (.., Some(_)) => Seeding::Part,
        _ => Seeding::Everywhere,
    };
    let is_offered = |option: &Seeding| match option {
        Seeding::Part => !model.sets.is_empty(),
        Seeding::Listed => seeding == Seeding::Listed,
        _ => true,
    };
    let options: Vec<_> = Seeding::ALL.iter().copied().filter(is_offered).map(|it| (it, it.label())).collect();
    if !Row::new("Seeds", "Where the lines start. A line or a ball can be dragged in the view.").options(
        ui,
        &mut seeding,
        options,
    ) {
        return;
    }
    // A flow mostly runs along the longest side, so a line along the next longest crosses it.
    let mut size = bounds.size();
    size[bounds.size().max_position()] = 0.0;
    let half = 0.45 * size * DVec3::AXES[size.max_position()];
    let inlet = model.sets.iter().find(|set| set.name.to_lowercase().contains("inlet")).or(model.sets.first());
    extract.seeds.clear();
    extract.line = (seeding == Seeding::Line).then(|| [bounds.center() - half, bounds.center() + half]);
    extract.ball = (seeding == Seeding::Ball).then(|| bounds.center());
    extract.patch = inlet.filter(|_| seeding == Seeding::Part).map(|set| set.name.clone());
}

fn arrows(ui: &mut Ui, extract: &mut Extract, model: &Model, has_slices: bool) {
    if vector_field(ui, &mut extract.field, model) {
        extract.location = None;
    }
    let usual = if has_slices { ArrowsOn::Slices } else { ArrowsOn::Points };
    Row::new("On", "Where the arrows stand.").choice(ui, Setting::over(&mut extract.on, usual));
    count(ui, extract, "About how many arrows there are. They are spread evenly.", 5000.0);
    let scale = Scale::logarithmic(0.1..=10.0).typed(Extract::SCALES).unit("×");
    Row::new("Length", "Multiplies the length that suits their spacing.").slider(
        ui,
        Setting::over(&mut extract.scale, 1.0),
        scale,
    );
    Row::new("One length", "Shows only the direction.").checkbox(ui, &mut extract.uniform);
}

fn flow(ui: &mut Ui, flow: &mut FlowTexture, model: &Model) {
    let usual = FlowTexture::default();
    vector_field(ui, &mut flow.field, model);
    Row::new("Streak length", "In points on the screen.").slider(
        ui,
        Setting::new(&mut flow.length, usual.length),
        Scale::logarithmic(ranges::STREAK_POINTS),
    );
    Row::new("Contrast", "How much the streaks lighten and darken the bands.").slider(
        ui,
        Setting::new(&mut flow.contrast, usual.contrast),
        Scale::linear(ranges::FRACTION),
    );
}

fn color(ui: &mut Ui, color: &mut Option<Color>) {
    Row::new("One colour", "Draws it plain, in place of the contour's colours.").switch(ui, color, Color::grey(0.15));
    if let Some(color) = color {
        Row::new("Colour", "The colour of all of it.").color(ui, color);
    }
}
