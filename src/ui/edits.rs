//! The changes to the scene that commands make.

use std::collections::HashSet;

use glam::DVec3;

use super::{Context, Selection};
use crate::base::Choice;
use crate::filters::{Shape, ShapeKind};
use crate::scene::{self, Color, MaterialSettings, Object, Scene};

pub fn toggle_visible(scene: &mut Scene, selection: &Selection) {
    let Some(object) = scene.object_mut(selection.object) else { return };
    match &selection.part {
        None => object.visible ^= true,
        Some(name) => object.edit_part(name, |part| part.visible = (part.visible != Some(false)).then_some(false)),
    }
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
