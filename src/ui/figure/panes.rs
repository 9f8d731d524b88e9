//! The Side by side section of the View panel.

use egui::Ui;

use super::panel::{entry_heading, in_scope};
use crate::analysis::Component;
use crate::figure::automatic_label;
use crate::scene::{self, Compare, MAX_VARIANTS, ObjectId, PaneSettings, StepChoice};
use crate::ui::widgets::{Row, Setting, buttons, note};
use crate::ui::{Command, Context};
use crate::workspace::Item;

const AS_THE_SCENE: &str = "As the scene";

/// What panes can differ in.
#[derive(Clone, Copy)]
enum Kind {
    Objects,
    Steps,
    Fields,
}

/// The first two or more panes of this kind, if the scene has what that takes.
fn first_panes(kind: Kind, context: &Context<'_>) -> Option<Vec<PaneSettings>> {
    let item = context.shown().target(|item| item.plot.is_some());
    let blank = PaneSettings::default;
    match kind {
        // They are made once the objects have names that tell them apart.
        Kind::Objects => (shown_objects(context).len() > 1).then(Vec::new),
        Kind::Steps => {
            let source = &context.shown().target(|item| item.content.source.step_count() > 1)?.content.source;
            let other = if source.step == 0 { 1 } else { source.step };
            Some([0, other].map(|step| PaneSettings { step: Some(StepChoice::Number(step)), ..blank() }).into())
        }
        Kind::Fields => {
            let model = &item?.content.source.model;
            let plotted = item?.plot.as_ref()?.contour.quantity(model);
            let other = model.fields.iter().find(|field| field.name != plotted.field);
            let component = || Component::offered(plotted.field_in(model).filter(|it| it.components > 1)?).pop();
            let second = match other {
                Some(field) => PaneSettings { field: Some(field.name.clone()), ..blank() },
                None => PaneSettings { component: Some(component()?), ..blank() },
            };
            Some(vec![blank(), second])
        }
    }
}

fn shown_objects(context: &Context<'_>) -> Vec<ObjectId> {
    context.scene.objects.iter().filter(|object| object.visible).map(scene::Object::id).collect()
}

fn start(kind: Kind, context: &mut Context<'_>) -> bool {
    let Some(panes) = first_panes(kind, context) else { return false };
    let ids = if panes.is_empty() { shown_objects(context) } else { Vec::new() };
    (context.scene.panes, context.scene.compare) = (panes, Compare::default());
    context.scene.add_panes_for(&ids);
    context.scene.camera = context.scene.camera.refitted(&context.stage.view(context.viewport_size));
    true
}

/// Puts the objects side by side, or else the steps or the fields of the one that there is. Or goes back to one view.
pub fn toggle_side_by_side(context: &mut Context<'_>) {
    if context.scene.is_side_by_side() {
        context.scene.panes.clear();
        context.run(Command::Fit);
    } else if [Kind::Objects, Kind::Steps, Kind::Fields].into_iter().any(|kind| start(kind, context)) {
        context.notify("Choose what each pane shows under View › Side by side");
    } else {
        context.notify("Side by side needs two objects, or a result with several steps or fields");
    }
}

pub fn show(ui: &mut Ui, context: &mut Context<'_>) {
    if context.scene.panes.is_empty() {
        let kinds = [
            (Kind::Objects, "Objects", "Gives each object a pane of its own."),
            (Kind::Steps, "Steps", "Shows two steps of the result."),
            (Kind::Fields, "Fields", "Shows two fields of the result."),
        ];
        note(ui, "Labelled panes with one camera and one legend.");
        let clicked = buttons(ui, kinds.map(|(kind, label, tip)| (label, tip, first_panes(kind, context).is_some())));
        kinds.into_iter().zip(clicked).filter(|(_, it)| *it).for_each(|((kind, ..), _)| _ = start(kind, context));
        return;
    }
    let (count, scene) = (context.scene.panes.len(), &mut *context.scene);
    let sharing = [(None, "Automatic"), (Some(true), "One"), (Some(false), "Each")];
    let row = Row::new("Legends", "Automatic gives one legend to the panes whose values are of one kind.");
    row.options(ui, Setting::new(&mut scene.legend.shared, None), sharing);
    let columns =
        [(None, "Auto".to_owned())].into_iter().chain((1..=count as u32).map(|it| (Some(it), it.to_string())));
    Row::new("Columns", "How many panes are in a row.").options(
        ui,
        Setting::new(&mut scene.pane_columns, None),
        columns,
    );
    let removed = (0..count).filter(|&index| in_scope(ui, ("pane", index), |ui| pane(ui, context, index))).last();
    removed.into_iter().for_each(|index| context.scene.remove_pane(index));
    let [add, stop] = buttons(
        ui,
        [
            ("Add a pane", "Adds a copy of the last pane.", count < MAX_VARIANTS),
            ("One view", "Removes all panes.", true),
        ],
    );
    if let Some(last) = context.scene.panes.last().filter(|_| add).cloned() {
        context.scene.panes.push(PaneSettings { label: None, ..last });
    } else if stop {
        context.scene.panes.clear();
    }
}

/// Says whether it is to be removed.
fn pane(ui: &mut Ui, context: &mut Context<'_>, index: usize) -> bool {
    let (stage, name) = (context.stage, format!("Pane {}", index + 1));
    let is_removed = entry_heading(ui, &name, "What is left as the scene follows the other panels.");
    let shown = stage.panes.get(index).filter(|_| stage.is_side_by_side());
    let hint = shown.map_or(String::new(), |_| automatic_label(stage, index));
    let mut pane = context.scene.panes[index].clone();
    Row::new("Label", "Written over the pane.").named(&format!("{name} label")).text(ui, &mut pane.label, &hint);
    if scene::walk(&context.scene.objects).nth(1).is_some() {
        let rows = [
            (&mut pane.object, "Object", "All", "It shows here, and the other panes' objects do not."),
            (&mut pane.minus, "Minus", "Nothing", "Plots the difference from this object."),
        ];
        for (reference, label, none, tip) in rows {
            let objects = &context.scene.objects;
            let mut id = reference.as_ref().and_then(|it| it.find(objects, None).ok()).map(scene::Object::id);
            let named = scene::walk(objects).map(|object| (Some(object.id()), object.label()));
            let options: Vec<_> = [(None, none.to_owned())].into_iter().chain(named).collect();
            if Row::new(label, tip).named(&format!("{name} {}", label.to_lowercase())).options(ui, &mut id, options) {
                *reference = id.and_then(|id| context.scene.refer_to(id));
            }
        }
    }
    let items = shown.into_iter().flat_map(|pane| &pane.items);
    if let Some(item) =
        items.rev().max_by_key(|item| (item.content.contour.is_some(), item.content.source.step_count()))
    {
        values(ui, &mut pane, item, &name);
    }
    context.scene.panes[index] = pane;
    is_removed
}

fn values(ui: &mut Ui, pane: &mut PaneSettings, item: &Item, name: &str) {
    fn or_as_the_scene<T>(options: impl Iterator<Item = (T, String)>) -> impl Iterator<Item = (Option<T>, String)> {
        [(None, AS_THE_SCENE.to_owned())].into_iter().chain(options.map(|(value, label)| (Some(value), label)))
    }
    let model = &item.content.source.model;
    if let Some(timeline) = item.content.source.opened.timeline.as_ref().filter(|it| it.steps.len() > 1) {
        let steps = (0..timeline.steps.len()).map(|step| (StepChoice::Number(step), timeline.caption(step)));
        let steps = or_as_the_scene(steps.chain([(StepChoice::Last, "The last".to_owned())]));
        Row::new("Step", "The step that this pane stays at.").named(&format!("{name} step")).options(
            ui,
            &mut pane.step,
            steps,
        );
    }
    let Some(contour) = &item.content.contour else { return };
    let fields = or_as_the_scene(model.fields.iter().map(|field| (field.name.clone(), field.name.clone())));
    if Row::new("Field", "What this pane plots.").named(&format!("{name} field")).options(ui, &mut pane.field, fields) {
        pane.component = None;
    }
    if let Some(field) = contour.quantity(model).field_in(model).filter(|field| field.components > 1) {
        let components = or_as_the_scene(Component::offered(field).into_iter().map(|it| (it.clone(), it.label())));
        let row = Row::new("Component", "Which number of each vector or tensor is taken.");
        row.named(&format!("{name} component")).options(ui, &mut pane.component, components);
    }
    if pane.field.is_some() || pane.component.is_some() || pane.minus.is_some() || pane.title.is_some() {
        let row = Row::new("Legend title", "The title of this pane's legend, and so of the panes that share it.");
        row.named(&format!("{name} legend title")).text(ui, &mut pane.title, "Automatic");
    }
}
