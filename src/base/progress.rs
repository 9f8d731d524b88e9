//! How far a long job has come, and whether anyone still wants it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use super::{Error, Result};

/// Shared between a job and whoever waits for it.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<State>);

#[derive(Debug, Default)]
struct State {
    fraction_bits: AtomicU32,
    cancelled: AtomicBool,
}

impl Progress {
    /// Records how much is done, from 0 to 1, and tells the job whether to go on.
    pub fn report(&self, fraction: f32) -> Result<()> {
        self.0.fraction_bits.store(fraction.to_bits(), Ordering::Relaxed);
        self.check()
    }

    /// Tells the job whether to go on. Long work asks at least every 100 ms.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.0.fraction_bits.load(Ordering::Relaxed))
    }

    pub fn cancel(&self) {
        self.0.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Ordering::Relaxed)
    }
}
