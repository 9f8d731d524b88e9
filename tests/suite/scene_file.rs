//! The scene format: that saved scenes keep opening, and that docs/scene.md tells the truth about it.

use std::collections::BTreeSet;
use std::path::Path;

use drape::base::{Patience, Result};
use drape::image_cache::Purpose;
use drape::scene::Scene;
use drape::workspace::Workspace;
use toml::Value;

const VERSION_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/version-1.toml");

fn parsed(text: &str) -> Value {
    Value::Table(text.parse().unwrap())
}

/// Every value below `value`, by its dotted key.
fn leaves(key: &str, value: &Value) -> Vec<(String, Value)> {
    let below = |(name, value): (String, &Value)| leaves(format!("{key}.{name}").trim_start_matches('.'), value);
    match value {
        Value::Table(table) => table.iter().map(|(name, value)| (name.clone(), value)).flat_map(below).collect(),
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).flat_map(below).collect()
        }
        _ => vec![(key.to_owned(), value.clone())],
    }
}

#[test]
fn the_version_1_scene_opens_whole_and_saves_with_nothing_lost() {
    let path = Path::new(VERSION_1);
    let scene = Scene::load(path).unwrap();
    let saved = leaves("", &parsed(&scene.to_text(path).unwrap()));
    for leaf in leaves("", &parsed(&std::fs::read_to_string(path).unwrap())) {
        assert!(saved.contains(&leaf), "{leaf:?} was lost");
    }
    let folder = tempfile::tempdir().unwrap();
    scene.save(&folder.path().join("copy.toml")).unwrap();
    assert_eq!(Scene::load(&folder.path().join("copy.toml")).unwrap(), scene);

    let stage = Workspace::headless(Purpose::OneShot).stage(&scene, 0.0, Patience::Forever);
    assert_eq!((stage.error(), stage.panes.len(), stage.main_pane().items.len()), (None, 2, 2));
}

#[test]
fn damaged_scenes_are_refused_or_pass_their_checks() {
    let (original, mut rng) = (std::fs::read_to_string(VERSION_1).unwrap(), fastrand::Rng::with_seed(9));
    let mut refused = 0;
    for _ in 0..300 {
        let mut letters: Vec<char> = original.chars().collect();
        let at = rng.usize(..letters.len());
        letters.splice(
            at..letters.len().min(at + rng.usize(..4)),
            rng.choice(["", "-", "9e99", "[", "0", "\""]).unwrap().chars(),
        );
        match Scene::parse(&letters.into_iter().collect::<String>()) {
            Ok(scene) => assert_eq!(Scene::parse(&toml::to_string(&scene).unwrap()).unwrap(), scene),
            Err(fault) => refused += usize::from(fault.to_string().starts_with("line ")),
        }
    }
    assert!(refused > 100);
}

fn quoted(text: &str) -> BTreeSet<&str> {
    text.split('`').skip(1).step_by(2).collect()
}

/// The default scene with `assignments`.
pub fn assigned(assignments: &[String]) -> Result<Scene> {
    let mut scene = Scene { lights: Vec::new(), ..Scene::default() };
    scene.assign(&assignments.iter().map(|text| text.parse().unwrap()).collect::<Vec<_>>(), None).map(|()| scene)
}

/// The names that Drape offers in place of the unknown one in `assignment`.
pub fn offered(assignment: String) -> BTreeSet<String> {
    let message = assigned(&[assignment])
        .err()
        .map(String::from)
        .filter(|message| message.contains(": unknown"))
        .unwrap_or_default();
    quoted(message.split_once("expected").map_or("", |(_, names)| names)).into_iter().map(str::to_owned).collect()
}

#[test]
fn the_reference_lists_every_key_value_and_default() {
    let page = |name| std::fs::read_to_string(format!("{}/docs/{name}.md", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let pages = ["scene", "scene-appearance", "scene-extracts", "scene-figure"].map(page);
    let sections: Vec<_> = pages.iter().flat_map(|page| page.split("\n##").skip(1)).collect();
    let tables: Vec<_> = sections.iter().map(|section| quoted(section.lines().next().unwrap()).pop_first()).collect();
    for (section, table) in sections.iter().zip(&tables) {
        let prefix = table.map_or(String::new(), |table| format!("{table}."));
        let rows: Vec<Vec<_>> = section
            .lines()
            .filter(|line| line.starts_with("| `"))
            .map(|line| line.split('|').map(str::trim).collect())
            .collect();
        let documented: BTreeSet<_> = rows.iter().map(|row| row[1].trim_matches('`').to_owned()).collect();
        assert_eq!(documented, offered(format!("{prefix}_=1")), "the keys of {table:?}");

        let empty: Vec<_> = table.iter().map(|table| format!("{table}={{}}")).collect();
        for row in rows {
            let key = format!("{prefix}{}", row[1].trim_matches('`'));
            if row[2].starts_with('`') {
                let with_default = [empty.clone(), vec![format!("{key}={}", row[2].trim_matches('`'))]].concat();
                assert_eq!(assigned(&with_default).unwrap(), assigned(&empty).unwrap(), "the default of {key}");
            }
            let words = row[2..].join(" ").replace('"', "");
            for value in offered(format!("{key}=_")) {
                assert!(quoted(&words).contains(value.as_str()), "{key} can be {value}");
            }
            // A table, or a list of them, needs a section unless it has the same keys as one that has.
            let keys = Some(offered(format!("{key}._=1")))
                .filter(|keys| !keys.is_empty())
                .unwrap_or_else(|| offered(format!("{key}.0._=1")));
            let has_section = tables.iter().flatten().any(|table| offered(format!("{table}._=1")) == keys);
            let are_listed_values = keys.iter().all(|value| quoted(&words).contains(value.as_str()));
            assert!(has_section || are_listed_values, "{key} has no section");
        }
    }
}
