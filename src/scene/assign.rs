//! `--set KEY=VALUE`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use toml::{Table, Value};

use super::{Contour, Identity, Object, Scene, file, walk, walk_mut};
use crate::base::{Error, Result};
use crate::formats::Source;

/// One setting, by its dotted key.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    key: String,
    value: Value,
    /// The value as typed, for a setting that holds text which happens to look like a number.
    text: String,
}

impl FromStr for Assignment {
    type Err = Error;

    fn from_str(argument: &str) -> Result<Self> {
        let (key, text) = argument.split_once('=').ok_or("expected KEY=VALUE, as in camera.fov=30")?;
        let (key, text) = (key.trim(), text.trim());
        if key.split('.').count() > 2 * super::ranges::MAX_OBJECT_DEPTH + 8 {
            return Err("the key nests too deeply".into());
        }
        let value = match text.parse() {
            Ok(value) => value,
            Err(error) if text.starts_with(['[', '"', '\'']) => {
                return Err(toml::de::Error::message(&error).to_owned().into());
            }
            Err(_) => Value::from(text),
        };
        Ok(Self { key: key.to_owned(), value, text: text.to_owned() })
    }
}

impl std::fmt::Display for Assignment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}={}", self.key, self.text)
    }
}

impl Scene {
    /// Applies `assignments` in order, or none of them.
    ///
    /// A relative path is taken from the working folder, or from `scene_folder` if it is found only there.
    pub fn assign(&mut self, assignments: &[Assignment], scene_folder: Option<&Path>) -> Result<()> {
        if assignments.is_empty() {
            return Ok(());
        }
        // TOML holds only UTF-8, so other paths pass through it under their nearest spelling.
        let (mut scene, mut true_paths) = (self.clone(), HashMap::new());
        scene.for_each_path(|path| {
            if path.to_str().is_none() {
                let spelled = PathBuf::from(format!("{}#{}", path.display(), true_paths.len()));
                true_paths.insert(spelled.clone(), std::mem::replace(path, spelled));
            }
        });
        let mut table = Table::try_from(&scene).map_err(Error::new)?;
        for assignment in assignments {
            let attempt = |value: Value| {
                let mut table = table.clone();
                insert(&mut table, &assignment.key, value, assignments)?;
                let scene = table
                    .clone()
                    .try_into()
                    .map_err(|error: toml::de::Error| file::with_suggestion(error.message()))?;
                Ok((table, scene))
            };
            let as_text = |error: Error| attempt(Value::from(assignment.text.as_str())).map_err(|_: Error| error);
            (table, scene) = attempt(assignment.value.clone())
                .or_else(as_text)
                .map_err(|cause| format!("{}: {cause}", assignment.key))?;
        }
        file::check_version(&table)
            .and_then(|()| file::check_finite(&table))
            .and_then(|()| scene.check())
            .map_err(|invalid| invalid.to_string())?;
        scene.for_each_path(|path| {
            if let Some(true_path) = true_paths.remove(path) {
                *path = true_path;
            } else if path.is_relative() {
                let beside_scene =
                    scene_folder.filter(|folder| !Source::exists(path) && Source::exists(&folder.join(&*path)));
                *path = file::resolve(beside_scene.unwrap_or(Path::new(".")), path);
            }
        });
        // The objects keep their ids, and with them the data that is already loaded.
        let mut earlier = walk(&self.objects);
        // Levels that are given along with another field are meant for that field.
        let gives_levels = assignments.iter().any(|it| it.key.contains("threshold") || it.key.contains("extracts"));
        let edits_contour = assignments.iter().any(|it| it.key.contains("contour."));
        walk_mut(&mut scene.objects, &mut |object| {
            let before = earlier.next();
            object.identity = before.map_or_else(Identity::default, |before| before.identity);
            object.contour.take_if(|contour| contour.automatic && object.texture.file.is_some());
            let plotted = |object: &Object| object.contour.as_ref()?.named_quantity();
            if let Some((before, after)) =
                before.and_then(plotted).zip(plotted(object)).filter(|_| edits_contour && !gives_levels)
            {
                object.hold_levels(&before, &after);
            }
        });
        drop(earlier);
        if assignments.iter().any(|assignment| assignment.key == "animation.time") {
            scene.follow_clock();
        }
        if scene.camera.inside && !self.camera.inside {
            scene.follow_camera_inside(assignments.iter().any(|assignment| assignment.key == "camera.fov"));
        }
        *self = scene;
        Ok(())
    }
}

fn insert(root: &mut Table, key: &str, value: Value, all: &[Assignment]) -> Result<()> {
    let mut tree = Value::Table(std::mem::take(root));
    let mut node = &mut tree;
    let mut parent = String::new();
    for word in key.split('.') {
        if let Some(contour) = node.as_table_mut().filter(|_| parent.ends_with("contour.")) {
            let is_given = |name: &str| all.iter().any(|other| other.key.strip_prefix(&parent) == Some(name));
            clear_displaced(contour, word, &value, is_given);
        }
        // A list that is still empty is not in the table, and was just made as a table.
        if word.parse::<usize>().is_ok() && node.as_table().is_some_and(Table::is_empty) {
            *node = Value::Array(Vec::new());
        }
        node = match node {
            Value::Table(table) => table.entry(word).or_insert(Table::new().into()),
            Value::Array(items) => {
                let index = word.parse().ok().filter(|&index: &usize| index <= items.len());
                let index = index.ok_or_else(|| format!("`{word}` is not an index from 0 to {}", items.len()))?;
                items.extend((index == items.len()).then(|| Table::new().into()));
                &mut items[index]
            }
            _ => return Err(format!("`{}` has no key `{word}`", parent.trim_end_matches('.')).into()),
        };
        parent = format!("{parent}{word}.");
    }
    *node = value;
    *root = tree.try_into().map_err(|error: toml::de::Error| error.to_string())?;
    Ok(())
}

/// The contour as the window leaves it when `key` changes what is plotted, or `None` if it does not.
fn with_other_values(table: &Table, key: &str, value: &Value) -> Option<Table> {
    let mut changed = table.clone();
    changed.insert(key.to_owned(), value.clone());
    let (mut contour, wanted): (Contour, Contour) = (table.clone().try_into().ok()?, changed.try_into().ok()?);
    match key {
        "field" if contour.formula.is_some() || contour.distance_to.is_some() || wanted != contour => {
            contour.set_field(&wanted.field?)
        }
        _ if wanted == contour => return None,
        "formula" => contour.set_formula(wanted.formula?),
        "minus" => contour.set_minus(wanted.minus),
        "minus_step" => contour.set_minus_step(wanted.minus_step),
        "distance_to" => contour.set_distance_to(wanted.distance_to),
        "location" => contour.set_location(wanted.location),
        "component" => contour.set_component(wanted.component?),
        "scale" | "offset" => contour.set_conversion(wanted.scale, wanted.offset),
        _ => return None,
    }
    Table::try_from(contour).ok()
}

/// Removes the keys of a contour that would otherwise keep `key` from taking effect.
fn clear_displaced(contour: &mut Table, key: &str, value: &Value, is_given: impl Fn(&str) -> bool) {
    contour.remove("automatic");
    if let Some(mut edited) = with_other_values(contour, key, value) {
        edited.extend(std::mem::take(contour).into_iter().filter(|(name, _)| is_given(name)));
        *contour = edited;
    }
    let length = |value: Option<&Value>| value.and_then(Value::as_array).map(Vec::len);
    let colors_fit = length(contour.get("colors")).map(|count| count + 1) == length(Some(value));
    let (cleared, unless_given): (&[&str], &[&str]) = match key {
        "range" => (&["edges"], &["spacing"]),
        "edges" if colors_fit => (&["range"], &[]),
        "edges" => (&["range"], &["colors"]),
        "bands" => (&[], &["edges", "colors"]),
        "spacing" => (&[], &["edges"]),
        "color_map" => (&[], &["colors"]),
        _ => (&[], &[]),
    };
    for name in cleared.iter().chain(unless_given.iter().filter(|name| !is_given(name))) {
        contour.remove(*name);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Color;

    fn assigned(text: &str, arguments: &[&str]) -> Result<Scene> {
        let mut scene = Scene::parse(&format!("version = 1\n{text}")).unwrap();
        let assignments: Vec<_> = arguments.iter().map(|argument| argument.parse()).collect::<Result<_, _>>()?;
        scene.assign(&assignments, None).map(|()| scene)
    }

    #[test]
    fn values_are_toml_or_bare_words() {
        let sets = [
            "camera.fov=30",
            "background=#ff0000",
            "lights.1.intensity=2",
            "objects.0.contour.field=7",
            "objects.0.parts.0.name=lid",
        ];
        let scene = assigned("", &sets).unwrap();
        assert_eq!(
            (scene.camera.fov, scene.background, scene.lights[1].intensity),
            (30.0, Color([1.0, 0.0, 0.0, 1.0]), 2.0)
        );
        assert_eq!(scene.objects[0].contour.as_ref().unwrap().field.as_deref(), Some("7"));
        assert_eq!(scene.objects[0].parts[0].name, "lid");
    }

    #[test]
    fn range_and_edges_clear_each_other() {
        let contour = |sets: &[&str]| {
            assigned("[[objects]]\ncontour.range = [0, 1]", sets).unwrap().objects.remove(0).contour.unwrap()
        };
        let (edges, range) = ("objects.0.contour.edges=[1, 2, 5]", "objects.0.contour.range=[3, 4]");
        assert_eq!((contour(&[edges]).range, contour(&[edges]).edges), (None, Some(vec![1.0, 2.0, 5.0])));
        assert_eq!((contour(&[edges, range]).range, contour(&[edges, range]).edges), (Some([3.0, 4.0]), None));
    }

    #[test]
    fn another_field_loses_the_old_ones_title() {
        let title = |field: &str| {
            let text = "[[objects]]\ncontour = { field = 'x', title = 'Length' }";
            assigned(text, &[&format!("objects.0.contour.field={field}")])
                .unwrap()
                .objects
                .remove(0)
                .contour
                .unwrap()
                .title
        };
        assert_eq!((title("x").as_deref(), title("y")), (Some("Length"), None));
    }

    #[test]
    fn changing_what_is_plotted_does_as_the_window_does() {
        let text = "[[objects]]\ncontour = { field = 'u', component = 'x', edges = [0, 1, 2], hidden = [1], title = 'Shift', \
                    unit = 'mm', scale = 1000, location = 'point', color_map = 'turbo' }";
        let contour = |sets: &[&str]| {
            let sets: Vec<_> = sets.iter().map(|set| format!("objects.0.contour.{set}")).collect();
            assigned(text, &sets.iter().map(String::as_str).collect::<Vec<_>>())
                .unwrap()
                .objects
                .remove(0)
                .contour
                .unwrap()
        };
        type Edit = fn(&mut Contour);
        let edits: [(&str, Edit); 4] = [
            ("field=S", |contour| contour.set_field("S")),
            ("formula=2*x", |contour| contour.set_formula("2*x".into())),
            ("component=2", |contour| contour.set_component(crate::analysis::Component::Index(2))),
            ("scale=1", |contour| contour.set_conversion(1.0, 0.0)),
        ];
        for (set, edit) in edits {
            let mut in_window = contour(&[]);
            edit(&mut in_window);
            assert_eq!((contour(&[set]), &in_window.edges), (in_window.clone(), &None), "{set}");
        }
        let other = contour(&["field=S"]);
        assert_eq!(
            (other.component, other.scale, other.hidden, other.color_map),
            (None, 1.0, vec![], contour(&[]).color_map)
        );
        for sets in [["edges=[5, 6]", "field=S"], ["field=S", "edges=[5, 6]"]] {
            assert_eq!(contour(&sets).edges, Some(vec![5.0, 6.0]));
        }
        assert_eq!(contour(&["field=u"]), contour(&[]));
    }

    #[test]
    fn a_threshold_of_the_contoured_value_stays_on_its_field() {
        let threshold = |sets: &[&str]| {
            let scene = assigned("[[objects]]\ncontour.field = 'S'\nthreshold.range = [355e6, 400e6]", sets).unwrap();
            scene.objects[0].threshold.clone().map(|threshold| (threshold.field, threshold.range)).unwrap()
        };
        assert_eq!(threshold(&["objects.0.contour.field=U"]), (Some("S".into()), [355e6, 400e6]));
        assert_eq!(threshold(&["objects.0.contour.scale=1e-6"]), (None, [355.0, 400.0]));
        assert_eq!(threshold(&["objects.0.contour.field=U", "objects.0.threshold.range=[1, 2]"]), (None, [1.0, 2.0]));
    }

    #[cfg(unix)]
    #[test]
    fn a_path_that_is_not_utf_8_survives_and_is_named_when_saving() {
        use std::os::unix::ffi::OsStrExt;
        let file = PathBuf::from(std::ffi::OsStr::from_bytes(b"/data/r\xe9sultat.vtu"));
        let mut scene = Scene::default();
        scene.objects.push(Object { file: Some(file.clone()), ..Default::default() });
        scene.assign(&["camera.fov=30".parse().unwrap()], None).unwrap();
        assert_eq!(scene.objects[0].file, Some(file));
        assert!(scene.to_text(Path::new("/data/scene.toml")).unwrap_err().to_string().contains("sultat.vtu"));
    }

    #[test]
    fn a_picture_turns_off_only_automatic_contours() {
        let text = "[[objects]]\ncontour.automatic = true";
        let picture = "objects.0.texture.file=a.png";
        assert!(assigned(text, &[picture]).unwrap().objects[0].contour.is_none());
        assert!(assigned(text, &[picture, "objects.0.contour.bands=3"]).unwrap().objects[0].contour.is_some());
    }

    #[test]
    fn mistakes_name_the_key() {
        assert_eq!(
            assigned("", &["camera.fow=3"]).unwrap_err().cause(),
            "camera.fow: unknown key `fow`; did you mean `fov`?"
        );
        assert_eq!(assigned("", &["camera.fov=300"]).unwrap_err().cause(), "camera.fov: must be from 0.01 to 175");
        assert!(assigned("", &["lights.5.intensity=1"]).unwrap_err().cause().contains("index from 0 to 2"));
    }
}
