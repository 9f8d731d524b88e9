//! Settings that name another object.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Object, ObjectId, Scene, walk, walk_mut};
use crate::base::{Result, suggestion};

/// An object of the same scene.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected an object's name or number")]
pub enum ObjectRef {
    /// Counted from 0 down the outliner, so groups and their children count.
    Number(usize),
    /// Its `name`, or else its file's.
    Name(String),
}

impl ObjectRef {
    /// The object that it means. A name that several have is refused, except that `asker` does not count among them.
    pub fn find<'a>(&self, objects: &'a [Object], asker: Option<ObjectId>) -> Result<&'a Object> {
        let name = match self {
            Self::Number(number) => {
                let missing = || format!("there is no object {number}; the scene has {}", walk(objects).count());
                return Ok(walk(objects).nth(*number).ok_or_else(missing)?);
            }
            Self::Name(name) => name,
        };
        let mut named: Vec<_> = walk(objects).filter(|object| object.label() == *name).collect();
        if named.len() > 1 {
            named.retain(|object| Some(object.id()) != asker);
        }
        match named[..] {
            [only] => Ok(only),
            [] => {
                let labels: Vec<_> = walk(objects).map(Object::label).collect();
                Err(format!("there is no object {self}{}", suggestion(name, labels.iter().map(String::as_str))).into())
            }
            _ => Err(format!("{} objects are called {self}; rename one, or give its number", named.len()).into()),
        }
    }
}

impl fmt::Display for ObjectRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Name(name) => write!(f, "\"{name}\""),
        }
    }
}

impl Scene {
    /// A reference that survives rearranging. An object that shares its label is first given a name of its own.
    pub fn refer_to(&mut self, id: ObjectId) -> Option<ObjectRef> {
        let object = self.object(id)?;
        let (label, file) = (object.label(), object.file.as_deref());
        let others: Vec<_> = walk(&self.objects).filter(|other| other.id() != id).collect();
        // Two runs usually differ in their folder.
        let folder = file.filter(|_| others.iter().all(|other| other.file.as_deref() != file));
        let in_folder = folder.and_then(|file| Some(format!("{}/{label}", file.parent()?.file_name()?.display())));
        let mut names = [label.clone()].into_iter().chain(in_folder).chain((2..).map(|n| format!("{label} {n}")));
        let name = names.find(|name| others.iter().all(|other| other.label() != *name))?;
        if name != label {
            self.rename(id, Some(name.clone()));
        }
        Some(ObjectRef::Name(name))
    }

    /// Renames an object in the settings that name it too.
    pub fn rename(&mut self, id: ObjectId, name: Option<String>) {
        let before = self.objects.clone();
        let Some(object) = self.object_mut(id) else { return };
        object.name = name;
        let label = object.label();
        let follow = |reference: &mut Option<ObjectRef>, asker: Option<ObjectId>| {
            let is_meant = reference.as_ref().is_some_and(|it| it.find(&before, asker).is_ok_and(|it| it.id() == id));
            if let Some(ObjectRef::Name(name)) = reference.as_mut().filter(|_| is_meant) {
                name.clone_from(&label);
            }
        };
        self.notes.iter_mut().for_each(|note| follow(&mut note.object, None));
        self.panes.iter_mut().flat_map(|pane| [&mut pane.object, &mut pane.minus]).for_each(|it| follow(it, None));
        walk_mut(&mut self.objects, &mut |object| {
            let asker = Some(object.id());
            let references = object.contour.iter_mut().flat_map(|it| [&mut it.minus, &mut it.distance_to]);
            references.for_each(|reference| follow(reference, asker));
        });
    }
}
