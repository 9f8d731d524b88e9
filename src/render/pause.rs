//! Stopping a slow frame part way, so that the window stays alive.

use std::time::Instant;

use crate::gl::{Fence, Gl};

/// A software rasteriser takes some twenty milliseconds over this many triangles or lines at worst.
pub const STEP_SIZE: usize = 1 << 13;

/// When a slow frame stops for the moment.
pub struct Pause {
    pub deadline: Option<Instant>,
    unchecked: usize,
    last_step: Option<Fence>,
}

impl Pause {
    pub fn at(deadline: Option<Instant>) -> Self {
        Self { deadline, unchecked: 0, last_step: None }
    }

    /// Whether to stop, after slow work that asked for no drawing.
    pub fn is_past(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Whether to stop, after a pass over the whole picture. It waits for that pass.
    pub fn is_past_once_drawn(&self, gl: &Gl) -> bool {
        self.deadline.inspect(|_| gl.finish());
        self.is_past()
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
            // Waiting only for the step before lets this one be rasterised while the next is set up.
            std::mem::replace(&mut self.last_step, gl.fence()).into_iter().for_each(Fence::wait);
            Instant::now() >= deadline
        })
    }
}
