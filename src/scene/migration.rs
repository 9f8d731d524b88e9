//! Keeping the look of scenes that earlier releases saved.

use toml::{Table, Value};

use super::{Object, Scene};
use crate::formats::{self, TableAs};

/// `text` is the file from which `scene` was read.
pub(super) fn apply(scene: &mut Scene, text: &Table) {
    keep_terrains(&mut scene.objects, text.get("objects"));
    if let Some(pinned) = &mut scene.compare.pinned {
        keep_terrains(
            &mut pinned.objects,
            text.get("compare").and_then(|compare| compare.get("pinned")?.get("objects")),
        );
    }
}

/// Drape 0.1.0 showed every table as heights. It wrote `exaggeration` for each object, and never `table`.
fn keep_terrains(objects: &mut [Object], text: Option<&Value>) {
    for (object, text) in objects.iter_mut().zip(text.and_then(Value::as_array).into_iter().flatten()) {
        let is_table =
            object.file.as_ref().is_some_and(|file| ["csv", "tsv", "txt", "xyz"].contains(&&*formats::extension(file)));
        if is_table && text.get("exaggeration").is_some() && text.get("table").is_none() {
            object.table = TableAs::Heights;
        }
        keep_terrains(&mut object.children, text.get("children"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_that_was_saved_as_a_terrain_stays_one() {
        let table = |keys: &str| {
            let scene =
                Scene::parse(&format!("version = 1\n[[objects]]\n[[objects.children]]\nfile = 'a.XYZ'\n{keys}"))
                    .unwrap();
            assert_eq!(Scene::parse(&toml::to_string(&scene).unwrap()).unwrap(), scene);
            scene.objects[0].children[0].table
        };
        assert_eq!([table("exaggeration = 1.0"), table("")], [TableAs::Heights, TableAs::Automatic]);
    }
}
