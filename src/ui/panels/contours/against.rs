//! Plotting the difference from another result or step, or the distance to another model.

use egui::Ui;

use crate::scene::{self, Contour, Object, ObjectId, StepChoice};
use crate::ui::Context;
use crate::ui::widgets::Row;

#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Nothing,
    Minus(ObjectId),
    MinusStep,
    DistanceTo(ObjectId),
}

/// The row shows only where there is something to compare with. It can turn contours on.
pub fn show(ui: &mut Ui, context: &mut Context<'_>, id: ObjectId) {
    let (objects, workspace) = (&context.scene.objects, context.workspace);
    let Some((own, content)) = context.scene.object(id).zip(workspace.content(id)) else { return };
    let others = || scene::walk(objects).filter(|other| other.id() != id && !other.is_group());
    let mut options = vec![(Choice::Nothing, "Nothing".to_owned())];
    if own.contour.is_some() {
        let has_fields = |other: &&Object| workspace.model_of(other).is_none_or(|model| !model.fields.is_empty());
        options.extend(others().filter(has_fields).map(|it| (Choice::Minus(it.id()), format!("Minus {}", it.label()))));
        options.extend((content.source.step_count() > 1).then(|| (Choice::MinusStep, "Minus another step".to_owned())));
    }
    options.extend(others().map(|other| (Choice::DistanceTo(other.id()), format!("Distance to {}", other.label()))));
    let contour = own.contour.clone().unwrap_or_default();
    if options.len() == 1 && !contour.is_against_another() {
        return;
    }
    let find = |reference: &scene::ObjectRef| reference.find(objects, Some(id)).map_or(id, Object::id);
    let mut choice = match (&contour.distance_to, &contour.minus, contour.minus_step) {
        (Some(other), ..) => Choice::DistanceTo(find(other)),
        (_, Some(other), _) => Choice::Minus(find(other)),
        (.., Some(_)) => Choice::MinusStep,
        _ => Choice::Nothing,
    };
    let row = Row::new(
        "Compare with",
        "Plots the difference from another result or step, or the signed distance to another model's surface.",
    );
    let (selected, labels) =
        (options.iter().position(|it| it.0 == choice), options.iter().map(|it| &it.1).collect::<Vec<_>>());
    if let Some(index) =
        row.custom(ui, |ui, rect| row.list(ui, rect, &labels, selected)).filter(|&it| Some(it) != selected)
    {
        choice = options[index].0;
        choose(context, id, choice);
    }
    let subtracted = match choice {
        Choice::Minus(other) => context.scene.object(other).and_then(|other| workspace.model_of(other)),
        Choice::MinusStep => Some(content.source.opened.clone()),
        Choice::Nothing | Choice::DistanceTo(_) => None,
    };
    if let Some(timeline) = subtracted.and_then(|model| model.timeline.clone()).filter(|it| it.steps.len() > 1) {
        let same = (choice != Choice::MinusStep).then(|| (None, "At the same time".to_owned()));
        let steps = (0..timeline.steps.len()).map(|step| (Some(StepChoice::Number(step)), timeline.caption(step)));
        let (mut step, last) = (contour.minus_step, (Some(StepChoice::Last), "The last".to_owned()));
        if Row::new("Minus step", "The step that is subtracted.").options(
            ui,
            &mut step,
            same.into_iter().chain(steps).chain([last]),
        ) {
            super::data::edit(context, id, |contour| contour.set_minus_step(step));
        }
    }
}

fn choose(context: &mut Context<'_>, id: ObjectId, choice: Choice) {
    let other = if let Choice::Minus(other) | Choice::DistanceTo(other) = choice { Some(other) } else { None };
    let reference = other.and_then(|other| context.scene.refer_to(other));
    context.edit(Some(id), |object| {
        if object.contour.is_none() {
            object.contour = Some(Contour::default());
            super::data::whiten(&mut object.material);
        }
    });
    super::data::edit(context, id, |contour| match choice {
        Choice::DistanceTo(_) => contour.set_distance_to(reference),
        Choice::Minus(_) | Choice::MinusStep | Choice::Nothing => {
            contour.set_distance_to(None);
            contour.set_minus(reference);
            contour.set_minus_step((choice == Choice::MinusStep).then_some(StepChoice::Number(0)));
        }
    });
    // The two lie in one place, so the other would cover the plot.
    let is_in_the_way = !context.scene.is_side_by_side();
    if let Some(other) =
        other.and_then(|other| context.scene.object_mut(other)).filter(|it| is_in_the_way && it.visible)
    {
        other.visible = false;
        let text = format!("Hid {}, which would cover the plot", other.label());
        context.notify(text);
    }
}
