//! A look that differs from the scene's in a few settings, and finding those settings.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::base::{Error, Result};
use crate::scene::check::{Checked, Invalid, require};
use crate::scene::{Assignment, Display, Pinned, Scene, walk, walk_mut};

/// The keys under which panes can differ. The camera and the background are the whole picture's.
const PER_PANE: [&str; 5] = ["objects", "lights", "lighting", "fog", "display.diagnostic"];

/// One pane of a grid.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Variant {
    pub label: String,
    /// Each is `KEY=VALUE`, as for `--set`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub set: Vec<String>,
    /// Keys to leave out, before those are set.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unset: Vec<String>,
}

impl Variant {
    /// The variant in which `key` has `value`, labelled with that.
    pub(in crate::scene) fn setting(key: &str, value: &Value) -> Self {
        let words = if value.is_str() { value_words(value) } else { setting_words(key, Some(value)) };
        let mut letters = words.chars();
        let label = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        Self { label, set: vec![format!("{key}={value}")], unset: Vec::new() }
    }

    /// A variant for each of `edited`. Each gives every setting in which any of them differs from `base`, so that
    /// they stay apart when the scene is later edited.
    pub fn of_edits(base: &Pinned, edited: &[(String, Pinned)]) -> Vec<Self> {
        let (base, looks): (_, Vec<_>) = (as_value(base), edited.iter().map(|(_, look)| as_value(look)).collect());
        let mut keys: Vec<_> = looks.iter().flat_map(|look| differing_keys("", Some(&base), Some(look))).collect();
        keys.sort();
        keys.dedup_by(|later, earlier| is_within(later, earlier));
        let variant = |((label, _), look): (&(String, Pinned), &Value)| {
            let (given, absent): (Vec<_>, Vec<_>) = keys.iter().partition(|key| at(look, key).is_some());
            let set = given.into_iter().filter_map(|key| Some(format!("{key}={}", at(look, key)?))).collect();
            Self { label: label.clone(), set, unset: absent.into_iter().cloned().collect() }
        };
        edited.iter().zip(&looks).map(variant).collect()
    }

    /// `look` with these settings. Its objects keep their ids.
    pub fn apply(&self, look: &Pinned) -> Result<Pinned> {
        let mut scene = scene_of(look.clone());
        if !self.unset.is_empty() {
            let mut value = Value::try_from(&scene).map_err(Error::new)?;
            self.unset.iter().for_each(|key| remove(&mut value, key));
            scene = value.try_into().map_err(Error::new)?;
            let mut identities = walk(&look.objects).map(|object| object.identity);
            walk_mut(&mut scene.objects, &mut |object| object.identity = identities.next().unwrap_or_default());
        }
        scene.assign(&self.set.iter().map(|text| text.parse()).collect::<Result<Vec<_>>>()?, None)?;
        Ok(scene.pin())
    }

    pub(in crate::scene) fn for_each_path(&mut self, visit: &mut impl FnMut(&mut PathBuf)) {
        for assignment in &mut self.set {
            let Some((key, text)) = assignment.split_once('=') else { continue };
            let given: Value = text.trim().parse().unwrap_or_else(|_| text.trim().into());
            let mut value = given.clone();
            for_each_path_in(key.trim(), &mut value, visit);
            if value != given {
                *assignment = format!("{key}={value}");
            }
        }
    }

    pub(in crate::scene) fn check(&self) -> Checked {
        for text in &self.set {
            text.parse::<Assignment>().map_err(|error| Invalid { key: "set".into(), cause: error.to_string() })?;
            check_key(text.split('=').next().unwrap_or_default().trim(), "set")?;
        }
        self.unset.iter().try_for_each(|key| check_key(key, "unset"))
    }
}

impl Pinned {
    /// A few words on what `self` has that `other` has not, and the same for `other`. `None` if they are alike.
    pub fn differences(&self, other: &Self) -> Option<[String; 2]> {
        const NAMED: usize = 2;
        let looks = (self != other).then(|| [self, other].map(as_value))?;
        let keys = differing_keys("", Some(&looks[0]), Some(&looks[1]));
        Some(looks.each_ref().map(|look| {
            let mut words: Vec<_> = keys.iter().take(NAMED).map(|key| setting_words(key, at(look, key))).collect();
            words.extend((keys.len() > NAMED).then(|| format!("{} more", keys.len() - NAMED)));
            words.join(", ")
        }))
    }
}

/// Refuses a `key` that cannot differ between panes. The mistake is reported at the setting `name`.
pub(in crate::scene) fn check_key(key: &str, name: &str) -> Checked {
    let cause = format_args!("`{key}` is the same in all panes; they can differ in {}", PER_PANE.join(", "));
    require(PER_PANE.iter().any(|table| is_within(key, table)), name, cause)
}

/// Visits the file names in `value`, which is that of `key`.
pub(in crate::scene) fn for_each_path_in(key: &str, value: &mut Value, visit: &mut impl FnMut(&mut PathBuf)) {
    match value {
        Value::String(text) if matches!(key.rsplit('.').next(), Some("file" | "search")) => {
            let mut path = PathBuf::from(&*text);
            visit(&mut path);
            *text = path.to_string_lossy().into_owned();
        }
        Value::Array(items) => items.iter_mut().for_each(|item| for_each_path_in(key, item, visit)),
        Value::Table(table) => table.iter_mut().for_each(|(key, value)| for_each_path_in(key, value, visit)),
        _ => {}
    }
}

fn is_within(key: &str, table: &str) -> bool {
    key.strip_prefix(table).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn scene_of(Pinned { diagnostic, lighting, fog, lights, objects }: Pinned) -> Scene {
    Scene { display: Display { diagnostic, ..Display::default() }, lighting, fog, lights, objects, ..Scene::default() }
}

/// With the keys that it has in a scene. A look that TOML cannot hold, for a path that is not Unicode, is empty.
fn as_value(look: &Pinned) -> Value {
    Value::try_from(scene_of(look.clone())).unwrap_or_else(|_| Table::new().into())
}

fn at<'a>(value: &'a Value, key: &str) -> Option<&'a Value> {
    key.split('.')
        .try_fold(value, |value, word| word.parse::<usize>().map_or(value.get(word), |index| value.get(index)))
}

fn remove(value: &mut Value, key: &str) {
    match (key.split_once('.'), value) {
        (None, Value::Table(table)) => _ = table.remove(key),
        (None, _) => {}
        (Some((word, rest)), value) => {
            let below = if let Ok(index) = word.parse::<usize>() { value.get_mut(index) } else { value.get_mut(word) };
            below.into_iter().for_each(|below| remove(below, rest));
        }
    }
}

/// The dotted keys, from `key` down, at which `a` and `b` differ.
fn differing_keys(key: &str, a: Option<&Value>, b: Option<&Value>) -> Vec<String> {
    let below = |name: &str, a, b| differing_keys(format!("{key}.{name}").trim_start_matches('.'), a, b);
    // These tables are left out while they are empty, and so their absence says nothing of its own.
    let is_overrides = [".texture", ".material", ".environment"].iter().any(|table| key.ends_with(table))
        || key.contains(".material.maps");
    match (a, b) {
        _ if a == b => return Vec::new(),
        (Some(Value::Table(_)), Some(Value::Table(_))) => {}
        (Some(Value::Table(_)), None) | (None, Some(Value::Table(_))) if is_overrides => {}
        (Some(Value::Array(a)), Some(Value::Array(b))) if a.len() == b.len() && a.iter().all(Value::is_table) => {
            let pairs = a.iter().zip(b).enumerate();
            return pairs.flat_map(|(index, (a, b))| below(&index.to_string(), Some(a), Some(b))).collect();
        }
        _ => return vec![key.to_owned()],
    }
    let tables = [a, b].into_iter().flatten().filter_map(Value::as_table);
    let names: std::collections::BTreeSet<_> = tables.flat_map(Table::keys).collect();
    names.into_iter().flat_map(|name| below(name, a.and_then(|a| a.get(name)), b.and_then(|b| b.get(name)))).collect()
}

/// A setting and its value for a label, such as "min filter nearest" or "light 2 intensity 0.5".
fn setting_words(key: &str, value: Option<&Value>) -> String {
    let words: Vec<_> = key.split('.').collect();
    let owner = match words[..] {
        [.., "lights", index, _] => {
            index.parse().map(|index: usize| format!("light {} ", index.saturating_add(1))).ok()
        }
        [.., "layers", index, _] => {
            index.parse().map(|index: usize| format!("layer {} ", index.saturating_add(2))).ok()
        }
        [.., table @ ("fog" | "lighting" | "spot" | "combine" | "clip" | "environment"), _] => {
            Some(format!("{table} "))
        }
        [.., "maps", kind, _] => Some(format!("{kind} map ")),
        _ => None,
    };
    let name = owner.unwrap_or_default() + &words[words.len() - 1].replace('_', " ");
    let name = name.strip_suffix(" enabled").unwrap_or(&name);
    match value {
        None if key.ends_with(".enabled") => format!("{name} on"),
        None => format!("{name} not set"),
        Some(Value::Array(items)) if items.iter().any(Value::is_table) => format!("{name}: {}", items.len()),
        Some(value) => format!("{name} {}", value_words(value)),
    }
}

fn value_words(value: &Value) -> String {
    match value {
        Value::String(text) if text.contains(['/', '\\', '.']) => {
            text.rsplit(['/', '\\']).next().unwrap_or_default().to_owned()
        }
        Value::String(text) => text.replace('_', " "),
        Value::Boolean(false) => "off".to_owned(),
        Value::Boolean(true) | Value::Table(_) => "on".to_owned(),
        Value::Float(number) => crate::base::to_digits(*number, 3).to_string(),
        Value::Array(items) => format!("({})", items.iter().map(value_words).collect::<Vec<_>>().join(", ")),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn look(text: &str) -> Pinned {
        Scene::parse(&format!("version = 1\n{text}")).unwrap().pin()
    }

    #[test]
    fn variants_made_from_edits_give_those_edits_back() {
        let base = look("fog.end = 9\n[[objects]]\ntexture.env = 'add'\ncontour.bands = 4");
        let edits = [
            "[[objects]]\ntexture.env = 'add'",
            "fog.end = 3\n[[objects]]\nmaterial.shininess = 3\ncontour.edges = [0, 1, 3]",
            "fog.end = 9\nlights = []\n[[objects]]\nlayers = [{ lod_bias = 2 }]\ncontour.range = [1, 2]",
        ]
        .map(|text| (text.to_owned(), look(text)));
        for (variant, (_, wanted)) in Variant::of_edits(&base, &edits).iter().zip(&edits) {
            let made = variant.apply(&base).unwrap();
            assert_eq!((&made, made.objects[0].id()), (wanted, base.objects[0].id()), "{variant:?}");
        }
    }

    #[test]
    fn differences_are_put_in_words() {
        let a = look("[[lights]]\nintensity = 0.5\n[[objects]]");
        let b = look("[[lights]]\n[[objects]]\ntexture.min_filter = 'nearest'");
        let wanted = ["light 1 intensity 0.5, min filter not set", "light 1 intensity 1, min filter nearest"];
        assert_eq!((a.differences(&b).unwrap(), a.differences(&a)), (wanted.map(String::from), None));
    }
}
