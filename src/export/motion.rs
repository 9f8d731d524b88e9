//! What changes from frame to frame.

use std::f64::consts::TAU;

use super::{Exporter, MAX_FRAMES};
use crate::base::{Result, choice};
use crate::scene::{self, Scene, View};
use crate::workspace::Stage;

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
    }
}

impl Motion {
    /// The usual length of a turntable or of the clock's run.
    pub const FRAMES: u32 = 100;

    /// The usual rate.
    pub fn frames_per_second(self, scene: &Scene) -> f64 {
        if self == Self::Steps { scene.animation.steps_per_second } else { 25.0 }
    }

    /// What is most worth showing of a scene.
    pub fn suited_to(scene: &Scene, stage: &Stage) -> Self {
        if step_count(stage) > 1 {
            Self::Steps
        } else if scene::walk(&scene.objects).any(|object| object.spin.is_some() || object.swing.is_some()) {
            Self::Clock
        } else {
            Self::Turntable
        }
    }
}

fn step_count(stage: &Stage) -> usize {
    stage.main_pane().items.iter().map(|item| item.content.source.step_count()).max().unwrap_or(1)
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
        let (mut view, mut frames) = (stage.view(options.size), options.frames.unwrap_or(Motion::FRAMES));
        let rate = motion.frames_per_second(&self.scene);
        if motion == Motion::Turntable && stage.camera.is_fitted() {
            for turned in (0..36).map(|step| turned(view, f64::from(step) / 36.0)).collect::<Vec<_>>() {
                let fitted = stage.fitted(turned, options.size);
                view.eye = view.target + (view.eye - view.target) * (fitted.distance() / view.distance()).max(1.0);
                view.height = view.height.max(fitted.height);
            }
        } else if motion == Motion::Steps {
            let count = Some(step_count(stage)).filter(|&count| count > 1).ok_or("the scene has no time steps")?;
            frames = options.frames.unwrap_or(u32::MAX).min(count as u32);
            scene::walk_mut(&mut self.scene.objects, &mut |object| object.step = None);
        }
        if frames > MAX_FRAMES {
            return Err(format!("an animation has at most {MAX_FRAMES} frames").into());
        }
        self.options.frames = Some(frames);
        Ok(Sequence { motion, frames, frames_per_second: options.frames_per_second.unwrap_or(rate), view })
    }

    pub(super) fn frame(&mut self, sequence: &Sequence, index: u32) -> Result<Stage> {
        let share = f64::from(index) / f64::from(sequence.frames);
        self.progress.report(share as f32)?;
        let (index, clock) = (f64::from(index), self.scene.animation);
        let (time, view) = match sequence.motion {
            Motion::Turntable => (self.time(), turned(sequence.view, share)),
            Motion::Clock => (self.time() + index * clock.speed / sequence.frames_per_second, sequence.view),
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
