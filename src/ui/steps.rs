//! Which step of a result shows, and moving to another.

use std::collections::HashMap;

use super::Shown;
use crate::data::Step;
use crate::scene::{Object, ObjectId, Scene, StepChoice};
use crate::workspace::Item;

/// The result whose steps the bar under the viewport shows.
#[derive(Clone, Copy)]
pub struct Stepped {
    pub object: ObjectId,
    /// The one that is asked for, which may still be on its way.
    pub step: usize,
    pub count: usize,
    /// It stays at a mode while the clock swings it.
    pub is_held: bool,
    pub follows_clock: bool,
}

impl Stepped {
    /// Of the results that are not held at a step by hand, the selected one, or else the one with the most steps.
    pub fn of(shown: Shown<'_>) -> Option<Self> {
        let items = shown.stage.own_items().into_iter().map(|(_, item)| (item.id, item));
        let with_steps: HashMap<_, _> = items.filter(|(_, item)| item.content.source.step_count() > 1).collect();
        let stepped = |object: &Object| Self::of_item(shown.scene, object, with_steps.get(&object.id())?);
        let targets = shown.targets(|object| stepped(object).is_some());
        targets.into_iter().rev().filter_map(stepped).max_by_key(|stepped| stepped.count)
    }

    fn of_item(scene: &Scene, object: &Object, item: &Item) -> Option<Self> {
        let steps = &item.content.source.opened.timeline.as_ref().filter(|timeline| timeline.steps.len() > 1)?.steps;
        let (count, is_held) = (steps.len(), matches!(object.step, Some(StepChoice::Number(_))));
        let step = match object.step {
            Some(StepChoice::Number(step)) => step.min(count - 1),
            Some(StepChoice::Last) => count - 1,
            None => scene.animation.step_at(scene.animation.time, count),
        };
        let stepped = Self { object: object.id(), step, count, is_held, follows_clock: object.step.is_none() };
        (!is_held || steps.iter().any(Step::is_mode)).then_some(stepped)
    }

    /// Goes to `step` and stays there. At the last one, steps that a running solver adds then show by themselves.
    pub fn go_to(self, scene: &mut Scene, step: usize) {
        let step = step.min(self.count - 1);
        if !self.is_held {
            scene.follow_clock();
            (scene.animation.time, scene.animation.playing) = (step as f64 / scene.animation.steps_per_second, false);
        }
        let Some(object) = scene.object_mut(self.object) else { return };
        // Undo's earlier states come here too, in which it may have been held, or not.
        match (self.is_held, object.step) {
            (true, Some(StepChoice::Number(_))) => object.step = Some(StepChoice::Number(step)),
            (false, None) if step + 1 == self.count => object.step = Some(StepChoice::Last),
            _ => {}
        }
    }
}
