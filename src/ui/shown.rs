//! Which objects a command, a tool or a panel acts on.

use std::collections::HashSet;

use super::selection::{Mode, Selection};
use crate::base::Handle;
use crate::data::picture::Picture;
use crate::filters::ShapeKind;
use crate::scene::{self, Object, ObjectId, Scene};
use crate::workspace::{Item, Stage};

/// All that decides which commands apply, and to what.
#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub scene: &'a Scene,
    pub stage: &'a Stage,
    pub mode: Mode,
    pub selection: Option<&'a Selection>,
}

impl<'a> Shown<'a> {
    /// The one rule. Of the objects with a surface that suit a command, it acts on those that are selected or under
    /// the selection. If there are none, it acts on all that suit it.
    pub fn targets(self, suits: impl Fn(&Object) -> bool) -> Vec<&'a Object> {
        let among = |roots: &'a [Object]| -> Vec<_> {
            scene::walk(roots).filter(|object| !object.is_group() && suits(object)).collect()
        };
        let roots = self.selection.into_iter().flat_map(Selection::objects).filter_map(|id| self.scene.object(id));
        let selected: Vec<_> = roots.flat_map(|object| among(std::slice::from_ref(object))).collect();
        if selected.is_empty() { among(&self.scene.objects) } else { selected }
    }

    /// The first of the [`Shown::targets`] that is in sight, for a command that takes one object.
    pub fn target(self, suits: impl Fn(&Item) -> bool) -> Option<&'a Item> {
        let items = self.stage.own_items().into_iter().map(|(_, item)| item);
        let suitable: HashSet<_> = items.filter(|item| suits(item)).map(|item| item.id).collect();
        self.stage.item(self.targets(|object| suitable.contains(&object.id())).first()?.id())
    }

    /// The selection, or else the only surface that there is. It is what the panels edit, so it is never a guess.
    pub fn edited(self) -> Option<Selection> {
        match (self.selected(), &self.targets(|_| true)[..]) {
            (Some(_), _) => self.selection.cloned(),
            (None, [only]) => Some(only.id().into()),
            (None, _) => None,
        }
    }

    /// [`Shown::edited`] with its data, or the only object that is in sight.
    pub fn subject(self) -> Option<(&'a Item, &'a Object)> {
        let item = self.target(|item| self.items().len() == 1 || Some(item.id) == self.selected().map(Object::id))?;
        Some((item, self.scene.object(item.id)?))
    }

    pub fn selected(self) -> Option<&'a Object> {
        self.scene.object(self.selection?.object)
    }

    pub fn items(self) -> &'a [Item] {
        &self.stage.main_pane().items
    }

    /// The items of an object and of all below it.
    pub fn items_under(self, id: ObjectId) -> Vec<&'a Item> {
        let root = self.scene.object(id).map_or(&[][..], std::slice::from_ref);
        let ids: HashSet<_> = scene::walk(root).map(Object::id).collect();
        self.items().iter().filter(|item| ids.contains(&item.id)).collect()
    }

    pub fn any(self, test: impl Fn(&Item) -> bool) -> bool {
        self.stage.own_items().into_iter().any(|(_, item)| test(item))
    }

    /// A picture on a plane.
    pub fn plane(self) -> Option<&'a Item> {
        self.target(|item| is_pictured(item, ShapeKind::Plane))
    }

    /// A picture on a `kind` of shape that is alone in the scene, so that its shape may be changed for it.
    pub fn lone(self, kind: ShapeKind) -> Option<&'a Item> {
        self.target(|item| self.items().len() == 1 && is_pictured(item, kind))
    }

    pub fn line(self) -> Option<&'a Item> {
        self.target(|item| item.line_plot.is_some() && item.plot.is_some())
    }
}

/// The first picture on `item`.
pub fn picture_of(item: &Item) -> Option<&Handle<Picture>> {
    item.main.materials.iter().flatten().find_map(|resolved| resolved.base.picture.as_ref())
}

fn is_pictured(item: &Item, kind: ShapeKind) -> bool {
    item.main.shape == Some(kind) && picture_of(item).is_some()
}
