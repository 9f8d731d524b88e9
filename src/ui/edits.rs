//! The changes to the scene that commands make.

use std::collections::HashSet;

use glam::DVec3;

use super::{Context, Detail, Selection, parts};
use crate::base::Choice;
use crate::data::NamedSet;
use crate::filters::{Shape, ShapeKind};
use crate::scene::{self, Color, Extract, MaterialSettings, Object, ObjectId};
use crate::workspace::Workspace;

pub fn toggle_visible(context: &mut Context<'_>, selection: &Selection) {
    let sets = sets_of(context.workspace, selection.object);
    context.edit(Some(selection.object), |object| match (&selection.detail, &selection.part) {
        (Some(Detail::Sets(names)), _) => parts::toggle(object, sets, names),
        (Some(Detail::Extract(index)), _) => {
            object.extracts.get_mut(*index).into_iter().for_each(|it| it.visible ^= true)
        }
        (Some(Detail::Threshold), _) => object.threshold.iter_mut().for_each(|it| it.visible ^= true),
        (Some(Detail::FlowTexture), _) => object.flow_texture.iter_mut().for_each(|it| it.visible ^= true),
        (None, Some(name)) => {
            object.edit_part(name, |part| part.visible = (part.visible != Some(false)).then_some(false))
        }
        (None, None) => object.visible ^= true,
    });
    let is_visible = context.scene.object(selection.object).is_some_and(|object| object.visible);
    selection.others.iter().for_each(|&id| context.edit(Some(id), |object| object.visible = is_visible));
}

pub fn sets_of(workspace: &Workspace, id: ObjectId) -> &[NamedSet] {
    workspace.content(id).map_or(&[], |content| &content.source.model.sets)
}

pub fn isolate(context: &mut Context<'_>) {
    let Some(selection) = context.selection.clone() else { return };
    let sets = sets_of(context.workspace, selection.object);
    context.edit(Some(selection.object), |object| parts::isolate(object, sets, selection.sets()));
}

pub fn has_hidden_parts(object: &Object) -> bool {
    object.parts.iter().any(|part| part.visible == Some(false))
}

pub fn show_all_parts(context: &mut Context<'_>) {
    let targets: Vec<_> = context.shown().targets(has_hidden_parts).into_iter().map(Object::id).collect();
    targets.into_iter().for_each(|id| context.edit(Some(id), parts::show_all));
}

pub fn duplicate(context: &mut Context<'_>) {
    let Some(selection) = context.selection.as_mut() else { return };
    match (selection.extract(), context.scene.object_mut(selection.object)) {
        (Some(index), Some(object)) => {
            let original = &object.extracts[index];
            object
                .extracts
                .insert(index + 1, Extract { name: Some(format!("{} copy", original.label())), ..original.clone() });
            selection.detail = Some(Detail::Extract(index + 1));
        }
        _ => {
            let copies: Vec<_> = selection.objects().filter_map(|id| context.scene.duplicate(id)).collect();
            *context.selection =
                copies.split_first().map(|(&first, others)| Selection { others: others.to_vec(), ..first.into() });
        }
    }
}

/// After an extract, nothing is selected, so that a second press of the key does not take its object too.
pub fn delete(context: &mut Context<'_>) {
    let Some(Selection { object: id, detail, others, .. }) = context.selection.take() else { return };
    let Some(detail) = detail else {
        return others.into_iter().chain([id]).for_each(|id| _ = context.scene.remove(id));
    };
    context.edit(Some(id), |object| match detail {
        Detail::Extract(index) => _ = object.extracts.remove(index),
        Detail::Threshold => object.threshold = None,
        Detail::FlowTexture => object.flow_texture = None,
        Detail::Sets(_) => {}
    });
}

/// Adds `object` to the selected group, or else to the top level, and selects it.
pub fn add(context: &mut Context<'_>, object: Object) {
    let (id, group) = (object.id(), context.selected().filter(|selected| selected.is_group()).map(Object::id));
    context.scene.objects.push(object);
    context.scene.reparent(id, group);
    *context.selection = Some(id.into());
}

/// A shape goes beside what is there, at a like size, so that it neither hides nor is hidden.
pub fn add_shape(context: &mut Context<'_>, kind: ShapeKind) {
    // Light enough to show a picture's colours, and short of white, which the default lights would burn out.
    let pale = Some(Color::grey(0.8));
    let material = MaterialSettings { ambient: pale, diffuse: pale, ..MaterialSettings::default() };
    let mut object = Object { shape: Some(Shape::new(kind)), material, ..Object::default() };
    let bounds = context.stage.subject.bounds;
    if bounds.diagonal() > 0.0 {
        let sizes = context.stage.main_pane().items.iter().map(|item| item.bounds().size().max_element());
        // A power of two keeps the numbers in the panel tidy.
        let half_width = (sizes.fold(0.0, f64::max) / 2.0).log2().floor().exp2();
        let own_half_width = if kind == ShapeKind::Wave { 10.0 } else { 1.0 };
        object.scale = DVec3::splat(half_width / own_half_width);
        object.translate = bounds.center().with_x(bounds.max.x + 1.25 * half_width);
    }
    context.scene.camera.flat = false;
    add(context, object);
}

/// Gives every target the value after the first one's, and returns it.
fn step_all<C: Choice>(
    context: &mut Context<'_>,
    get: impl Fn(&Object) -> C,
    set: impl Fn(&mut Object, C),
) -> Option<C> {
    let targets = context.shown().targets(|_| true);
    let next = get(targets.first()?).next();
    let targets: HashSet<_> = targets.into_iter().map(Object::id).collect();
    scene::walk_mut(&mut context.scene.objects, &mut |object| {
        if targets.contains(&object.id()) {
            set(object, next);
        }
    });
    Some(next)
}

pub fn next_style(context: &mut Context<'_>) {
    if let Some(style) = step_all(context, |object| object.style, |object, style| object.style = style) {
        context.notify(style.label());
    }
}

pub fn next_texture_mode(context: &mut Context<'_>) {
    let part = context.selection.as_ref().and_then(|selection| selection.part.clone());
    let get = |object: &Object| {
        let own = object.parts.iter().find(|settings| Some(&settings.name) == part.as_ref());
        own.and_then(|settings| settings.texture.env).or(object.texture.env).unwrap_or_default()
    };
    let set = |object: &mut Object, mode| match &part {
        Some(name) => object.edit_part(name, |settings| settings.texture.env = Some(mode)),
        None => object.texture.env = Some(mode),
    };
    if let Some(mode) = step_all(context, get, set) {
        context.notify(format!("Texture mode: {}", mode.key()));
    }
}
