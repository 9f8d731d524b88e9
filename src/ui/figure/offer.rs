//! Offering to compare a result that is dropped with the one that was there.

use super::look::give_look;
use crate::scene::{self, Compare, Object, ObjectId, Scene};
use crate::ui::messages::{Card, Topic};
use crate::ui::session::Session;
use crate::ui::tasks::Next;

/// The scene before a drop, if it showed a result.
#[derive(Clone)]
pub struct Earlier {
    scene: Scene,
    result: ObjectId,
}

fn is_result(object: &Object) -> bool {
    object.visible && object.file.is_some() && object.contour.is_some()
}

impl Earlier {
    pub fn of(session: &Session) -> Option<Self> {
        let result = session.shown().targets(is_result).first()?.id();
        let is_the_users = !(session.document.is_example() && session.document.is_untouched());
        is_the_users.then(|| Self { scene: session.document.scene.clone(), result })
    }

    /// After the drop, which either joined the scene or took its place.
    pub fn offer(self, session: &mut Session) {
        session.messages.withdraw(Topic::Compare);
        let scene = &session.document.scene;
        let new: Vec<_> = scene::walk(&scene.objects).filter(|it| self.scene.object(it.id()).is_none()).collect();
        let (Some(first), true) = (self.scene.object(self.result), new.iter().all(|it| is_result(it))) else { return };
        let ids: Vec<_> = new.iter().map(|object| object.id()).collect();
        if ids.is_empty() || new.iter().any(|it| it.contour.as_ref().is_some_and(|contour| !contour.automatic)) {
            return;
        }
        let text = format!("Compare {} with {}?", new[0].label(), first.label());
        if scene.object(self.result).is_some() {
            let is_joining = !scene.pane_objects().is_empty();
            // A result that lacks the plotted field is more likely another part of one model than another run.
            let field = first.contour.as_ref().and_then(|contour| contour.field.as_deref());
            let has_field = |object: &&Object| {
                session.workspace.model_of(object).is_some_and(|it| field.is_none_or(|name| it.field(name).is_some()))
            };
            let alike: Vec<_> = new.into_iter().filter(has_field).map(Object::id).collect();
            alike.into_iter().for_each(|id| give_look(&mut session.context(), first, id));
            if is_joining {
                return session.document.scene.add_panes_for(&ids);
            }
        }
        let answer = |is_difference: bool| -> Next<Session> {
            let (earlier, ids) = (self.clone(), ids.clone());
            Box::new(move |session| earlier.compare(session, &ids, is_difference))
        };
        let mut buttons = vec![("Side by side", answer(false))];
        buttons.extend((ids.len() == 1).then(|| ("Plot the difference", answer(true))));
        session.messages.offer(Card { topic: Topic::Compare, text, buttons });
    }

    fn compare(self, session: &mut Session, new: &[ObjectId], is_difference: bool) {
        let view = session.view();
        let mut context = session.context();
        if context.scene.object(self.result).is_none() {
            let dropped = std::mem::replace(context.scene, self.scene).objects;
            context.scene.objects.extend(dropped);
            let Some(first) = context.scene.object(self.result).cloned() else { return };
            new.iter().for_each(|&id| give_look(&mut context, &first, id));
        }
        let scene = &mut *context.scene;
        scene.compare = Compare::default();
        scene.panes.clear();
        scene.add_panes_for(&[&[self.result], new].concat());
        scene.camera = scene.camera.refitted(&view);
        *context.selection = Some(self.result.into());
        if let Some(other) = scene.panes.get(1).filter(|_| is_difference).and_then(|pane| pane.object.clone()) {
            scene.panes.clear();
            context.edit(new.first().copied(), |object| object.visible = false);
            context
                .edit(Some(self.result), |it| it.contour.iter_mut().for_each(|it| it.set_minus(Some(other.clone()))));
        }
    }
}
