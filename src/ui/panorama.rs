//! Offering to show a 360° picture from inside.

use super::Command;
use super::command::ToolCommand;
use super::messages::{Card, Topic};
use super::session::Session;
use super::tasks::Next;
use crate::scene::{Camera, Scene};

/// Whether the scene is only a flat picture with the proportions of a panorama.
fn is_flat_panorama(scene: &Scene) -> bool {
    scene.camera.flat && matches!(&scene.objects[..], [only] if only.may_be_panorama())
}

/// For a document that has just been opened. Someone who `was_inside` the last one is taken straight in.
pub fn offer(session: &mut Session, was_inside: bool) {
    let document = &session.document;
    if !(is_flat_panorama(&document.scene) && document.is_untouched()) {
        return;
    }
    if was_inside {
        return enter(session);
    }
    let globe: Next<Session> = Box::new(|session| session.context().run(Command::Tool(ToolCommand::Globe)));
    session.messages.offer(Card {
        topic: Topic::Panorama,
        text: "This picture is twice as wide as it is tall, as 360° pictures and world maps are.".to_owned(),
        buttons: vec![("Look around inside it", Box::new(enter)), ("Put it on a globe", globe)],
    });
}

/// It is only a way of looking at the file, so there is nothing to save afterward.
fn enter(session: &mut Session) {
    session.document.amend(|scene| {
        scene.objects.iter_mut().take(1).for_each(|object| object.make_panorama());
        scene.camera = Camera::in_panorama();
    });
}

pub fn withdraw_stale_offer(session: &mut Session) {
    if !is_flat_panorama(&session.document.scene) {
        session.messages.withdraw(Topic::Panorama);
    }
}
