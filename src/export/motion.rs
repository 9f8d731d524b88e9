//! What changes from frame to frame.

use std::f64::consts::TAU;

use super::{Exporter, MAX_FRAMES};
use crate::base::{Result, choice};
use crate::data::Step;
use crate::scene::{self, Deform, Scene, StepChoice, View};
use crate::workspace::{Item, Stage};

choice! {
    /// What an animation shows.
    pub enum Motion {
        /// The camera goes once round the up axis, and the clock stands still.
        #[default]
        Turntable = "turntable",
        /// The scene plays as it does in the window.
        Clock = "clock",
        /// One frame for each time step of a result.
        Steps = "steps",
        /// A mode shape swings there and back once.
        Swing = "swing",
    }
}

impl Motion {
    /// The usual length of a turntable or of the clock's run.
    pub const FRAMES: u32 = 100;

    /// The usual length at a rate of `frames_per_second`.
    pub fn frames(self, stage: &Stage, frames_per_second: f64) -> u32 {
        match self {
            Self::Turntable | Self::Clock => Self::FRAMES,
            Self::Steps => step_count(stage) as u32,
            Self::Swing => ((Deform::PERIOD * frames_per_second).round() as u32).max(2),
        }
    }

    /// Whether the scene has what it would move.
    pub fn check(self, scene: &Scene, stage: &Stage) -> Result<()> {
        match self {
            Self::Steps if step_count(stage) < 2 => Err("the scene has no time steps".into()),
            Self::Swing if shown_modes(scene, stage).next().is_none() => {
                Err("the scene shows no deformed mode shape".into())
            }
            _ => Ok(()),
        }
    }

    /// The usual rate.
    pub fn frames_per_second(self, scene: &Scene) -> f64 {
        if self == Self::Steps { scene.animation.steps_per_second } else { 25.0 }
    }

    /// What is most worth showing of a scene.
    pub fn suited_to(scene: &Scene, stage: &Stage) -> Self {
        if shown_modes(scene, stage).any(|(deform, _)| deform.oscillate) {
            Self::Swing
        } else if step_count(stage) > 1 {
            Self::Steps
        } else if scene::walk(&scene.objects).any(|object| object.spin.is_some() || object.swing.is_some()) {
            Self::Clock
        } else {
            Self::Turntable
        }
    }
}

fn step_count(stage: &Stage) -> usize {
    stage.own_items().iter().map(|(_, item)| item.content.source.step_count()).max().unwrap_or(1)
}

/// The items that are deformed by a mode shape.
fn shown_modes<'a>(scene: &'a Scene, stage: &'a Stage) -> impl Iterator<Item = (&'a Deform, &'a Item)> {
    let modes =
        stage.main_pane().items.iter().filter(|item| item.content.source.shown_step().is_some_and(Step::is_mode));
    modes.filter_map(|item| Some((scene.object(item.id)?.deform.as_ref()?, item)))
}

/// An animation with every setting settled.
pub(super) struct Sequence {
    motion: Motion,
    pub frames: u32,
    pub frames_per_second: f64,
    /// The first frame's. A fitted camera would otherwise jump about as the subject changes.
    view: View,
}

impl Exporter<'_> {
    pub(super) fn sequence(&mut self, stage: &Stage) -> Result<Sequence> {
        let options = self.options;
        let usual = if options.frames.is_some() { Motion::Turntable } else { Motion::suited_to(&self.scene, stage) };
        let motion = options.motion.unwrap_or(usual);
        motion.check(&self.scene, stage)?;
        let frames_per_second = options.frames_per_second.unwrap_or(motion.frames_per_second(&self.scene));
        let usual_frames = motion.frames(stage, frames_per_second);
        let frames = options.frames.unwrap_or(usual_frames);
        let frames = if motion == Motion::Steps { frames.min(usual_frames) } else { frames };
        if frames > MAX_FRAMES {
            return Err(format!("an animation has at most {MAX_FRAMES} frames").into());
        }
        self.options.frames = Some(frames);
        self.ready_scene_for(motion, stage);
        let first = self.stage_at(if matches!(motion, Motion::Steps | Motion::Swing) { 0.0 } else { self.time() })?;
        self.settle_margins(&first)?;
        let size = self.page_size(stage);
        let stage = self.within_margins(stage, size);
        let mut view = stage.view(size);
        if motion == Motion::Turntable && stage.camera.is_fitted() {
            for turned in (0..36).map(|step| turned(view, f64::from(step) / 36.0)).collect::<Vec<_>>() {
                let fitted = stage.fitted(turned, size);
                view.eye = view.target + (view.eye - view.target) * (fitted.distance() / view.distance()).max(1.0);
                view.height = view.height.max(fitted.height);
            }
        }
        Ok(Sequence { motion, frames, frames_per_second, view })
    }

    /// Hands the clock what `motion` moves, and holds the rest still.
    fn ready_scene_for(&mut self, motion: Motion, stage: &Stage) {
        scene::walk_mut(&mut self.scene.objects, &mut |object| {
            match motion {
                Motion::Steps => object.step = None,
                Motion::Swing => {
                    object.step = stage.item(object.id()).map(|it| StepChoice::Number(it.content.source.step))
                }
                Motion::Turntable | Motion::Clock => return,
            }
            object.deform.iter_mut().for_each(|deform| deform.oscillate = motion == Motion::Swing);
        });
        if matches!(motion, Motion::Steps | Motion::Clock) {
            self.scene.play_steps();
        }
    }

    pub(super) fn frame(&mut self, sequence: &Sequence, index: u32) -> Result<Stage> {
        let share = f64::from(index) / f64::from(sequence.frames);
        self.progress.report(share as f32)?;
        let (index, clock) = (f64::from(index), self.scene.animation);
        let (time, view) = match sequence.motion {
            Motion::Turntable => (self.time(), turned(sequence.view, share)),
            Motion::Clock => (self.time() + index * clock.speed / sequence.frames_per_second, sequence.view),
            Motion::Swing => (share * Deform::PERIOD, sequence.view),
            Motion::Steps => (index / clock.steps_per_second, sequence.view),
        };
        Ok(Stage { camera: view.into(), ..self.stage_at(time)? })
    }
}

/// After `share` of a turn, in which the subject seems to go counter-clockwise from above.
fn turned(mut view: View, share: f64) -> View {
    view.orbit(-TAU * share, 0.0);
    view
}
