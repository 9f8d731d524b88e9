//! Copying one object's look, and pasting it onto others.

use std::cell::RefCell;

use crate::scene::{Object, ObjectId};
use crate::ui::Context;

thread_local! {
    /// It outlives the scene, so that a look can be pasted after another file is opened.
    static COPIED: RefCell<Option<Object>> = const { RefCell::new(None) };
}

pub fn copy_look(context: &mut Context<'_>) {
    let edited = context.shown().edited().and_then(|selection| context.scene.object(selection.object));
    match edited.filter(|object| !object.is_group()).map(Object::without_children) {
        Some(object) => {
            context.notify(format!("Copied the look of {}", object.label()));
            COPIED.set(Some(object));
        }
        None => context.notify("Select the object whose look you want to copy"),
    }
}

pub fn paste_look(context: &mut Context<'_>) {
    let Some(look) = COPIED.with_borrow(Clone::clone) else { return context.notify("No look has been copied") };
    let targets: Vec<_> = context.shown().targets(|_| true).into_iter().map(Object::id).collect();
    context.notify(format!("Pasted the look of {}", look.label()));
    targets.into_iter().for_each(|id| give_look(context, &look, id));
}

/// Says which fields the object lacks, if any.
pub(super) fn give_look(context: &mut Context<'_>, look: &Object, id: ObjectId) {
    let Some(object) = context.scene.object_mut(id) else { return };
    let lacking = object.take_look(look, context.workspace.model_of(object).as_deref());
    if !lacking.is_empty() {
        let text =
            format!("{} has no field {}, so that part of the look is left out", object.label(), lacking.join(" or "));
        context.notify(text);
    }
}
