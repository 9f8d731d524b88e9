//! Stopping a slow frame part way, so that the window stays alive.

use std::time::Instant;

use super::plan::STEP_SIZE;
use crate::gl::Gl;

/// When a slow frame stops for the moment.
pub struct Pause {
    pub deadline: Option<Instant>,
    unchecked: usize,
}

impl Pause {
    pub fn at(deadline: Option<Instant>) -> Self {
        Self { deadline, unchecked: 0 }
    }

    /// Whether to stop, now that `primitives` more have been asked for.
    pub fn is_due(&mut self, gl: &Gl, primitives: usize) -> bool {
        self.unchecked += primitives;
        if self.unchecked < STEP_SIZE {
            return false;
        }
        self.unchecked = 0;
        // A software rasteriser otherwise hoards triangles by the tens of megabytes, with its other threads idle.
        gl.flush();
        self.deadline.is_some_and(|deadline| {
            gl.finish();
            Instant::now() >= deadline
        })
    }
}
