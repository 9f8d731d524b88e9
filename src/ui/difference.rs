//! What an edit changed, in the keys of the scene file.

use serde::Serialize;
use toml::Value;

use crate::scene::{Object, ObjectId, Scene};

/// The settings that say which object one is, or that name what only its own model has.
const OWN_KEYS: [&str; 12] = [
    "name",
    "file",
    "search",
    "numbers",
    "shape",
    "children",
    "parts",
    "columns",
    "extracts",
    "probes",
    "rulers",
    "line_plot",
];
/// The tables that every object has, though they are left out while they hold only defaults.
const IMPLIED_TABLES: [&str; 6] = ["material", "texture", "rotate", "lines", "points", "chart"];

/// Names the first setting in which the scenes differ, such as "contour range".
pub fn name(before: &Scene, after: &Scene) -> Option<String> {
    // The camera and the clock may have moved as well, which is no part of the edit.
    let mut edited = before.clone();
    edited.take_work(after.clone());
    let mut keys = first_difference(Some(&value_of(before)?), Some(&value_of(&edited)?))?;
    if keys.len() > 1 {
        keys.retain(|key| key != "objects" && key != "children");
    }
    Some(keys.join(" ").replace('_', " ")).filter(|name| !name.is_empty())
}

fn first_difference(before: Option<&Value>, after: Option<&Value>) -> Option<Vec<String>> {
    match (before, after) {
        _ if before == after => None,
        (Some(Value::Table(before)), Some(Value::Table(after))) => before.keys().chain(after.keys()).find_map(|key| {
            Some([key.clone()].into_iter().chain(first_difference(before.get(key), after.get(key))?).collect())
        }),
        (Some(Value::Array(before)), Some(Value::Array(after))) if before.len() == after.len() => {
            before.iter().zip(after).find_map(|(before, after)| first_difference(Some(before), Some(after)))
        }
        _ => Some(Vec::new()),
    }
}

/// Makes in each of `others` the change that turned `before` into the object as it is now. One that the change does
/// not suit is left as it was.
pub fn repeat_edit(scene: &mut Scene, before: &Object, others: &[ObjectId]) {
    let after = scene.object(before.id()).map(Object::without_children).filter(|after| after != before);
    let Some((before, after)) = after.and_then(|after| value_of(before).zip(value_of(&after))) else { return };
    for &id in others {
        let Some(object) = scene.object_mut(id) else { continue };
        let Some(mut value) = value_of(&object.without_children()) else { continue };
        patch(&mut value, &before, &after, &OWN_KEYS);
        let Ok(edited) = value.try_into::<Object>() else { continue };
        let old = object.clone();
        *object = Object { identity: old.identity, children: old.children.clone(), ..edited };
        if scene.check().is_err() {
            scene.object_mut(id).into_iter().for_each(|object| object.clone_from(&old));
        }
    }
}

fn patch(target: &mut Value, before: &Value, after: &Value, skipped: &[&str]) {
    let (Value::Table(target), Value::Table(before), Value::Table(after)) = (target, before, after) else { return };
    let empty = Value::Table(toml::Table::new());
    for key in before.keys().chain(after.keys()).filter(|key| !skipped.contains(&key.as_str())) {
        match (before.get(key), after.get(key)) {
            (old, new) if old == new => {}
            (old, new) if !skipped.is_empty() && IMPLIED_TABLES.contains(&key.as_str()) => {
                patch(target.entry(key).or_insert(empty.clone()), old.unwrap_or(&empty), new.unwrap_or(&empty), &[]);
            }
            (Some(old @ Value::Table(_)), Some(new)) => {
                target.get_mut(key).into_iter().for_each(|it| patch(it, old, new, &[]))
            }
            (_, Some(new)) => _ = target.insert(key.clone(), new.clone()),
            (_, None) => _ = target.remove(key),
        }
    }
}

fn value_of(settings: &impl Serialize) -> Option<Value> {
    Value::try_from(settings).ok()
}
