//! Which object each tool acts on.

use super::Mode;
use crate::base::Handle;
use crate::data::picture::Picture;
use crate::filters::ShapeKind;
use crate::scene::{Object, ObjectId, Scene};
use crate::ui::Context;
use crate::ui::session::Session;
use crate::workspace::{Item, Stage};

/// All that decides which tools apply.
#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub scene: &'a Scene,
    pub stage: &'a Stage,
    pub mode: Mode,
    selected: Option<ObjectId>,
}

impl<'a> From<&'a Context<'_>> for Shown<'a> {
    fn from(context: &'a Context<'_>) -> Self {
        Self { scene: context.scene, stage: context.stage, mode: *context.mode, selected: context.selected_id() }
    }
}

impl<'a> From<&'a Session> for Shown<'a> {
    fn from(session: &'a Session) -> Self {
        let selected = session.selection.as_ref().map(|selection| selection.object);
        Self { scene: &session.document.scene, stage: &session.stage, mode: session.mode, selected }
    }
}

impl<'a> Shown<'a> {
    pub fn items(self) -> &'a [Item] {
        &self.stage.main_pane().items
    }

    pub fn any(self, test: impl Fn(&Item) -> bool) -> bool {
        self.items().iter().any(test)
    }

    /// Of the items that suit a tool, the selected one, or else the first.
    pub fn target(self, suits: impl Fn(&Item) -> bool) -> Option<&'a Item> {
        let selected = self.selected.and_then(|id| self.stage.item(id));
        selected.into_iter().chain(self.items()).find(|item| suits(item))
    }

    /// The selected surface, or else the only one.
    pub fn subject(self) -> Option<(&'a Item, &'a Object)> {
        let item = self.target(|item| self.items().len() == 1 || Some(item.id) == self.selected)?;
        Some((item, self.scene.object(item.id)?))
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
        self.target(|item| item.line_plot.is_some() && item.main.values.is_some())
    }
}

/// The first picture that `item` wears.
pub fn picture_of(item: &Item) -> Option<&Handle<Picture>> {
    item.main.materials.iter().flatten().find_map(|resolved| resolved.base.picture.as_ref())
}

fn is_pictured(item: &Item, kind: ShapeKind) -> bool {
    item.main.shape == Some(kind) && picture_of(item).is_some()
}
