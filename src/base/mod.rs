//! What every other module builds on: errors, background work, safe writing, colour and number text.

mod atomic;
mod choice;
pub mod color;
mod error;
mod formula;
mod in_order;
pub mod interleave;
mod job;
mod memo;
mod number_format;
pub mod number_text;
mod progress;
mod shared_list;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use atomic::*;
pub use choice::Choice;
pub(crate) use choice::choice;
pub use error::{Error, Failure, Place, Result};
pub use formula::{Formula, suggestion};
pub use in_order::make_in_order;
pub use job::{Handle, Job, Patience, Waker};
pub use memo::{Memo, Task};
pub use number_format::*;
pub use progress::Progress;
pub use shared_list::SharedList;

/// How many vertices, triangles or values are worth handing to another thread.
pub const CHUNK: usize = 1 << 14;

/// Locks `mutex` even if a job panicked while it held it, since the window must outlive any one job.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Spreads every bit of `number` over the result. This is SplitMix64 (Steele, Lea and Flood, with Stafford's constants).
#[inline]
pub fn mix_bits(number: u64) -> u64 {
    let bits = number.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// The places of the bits that are set, from the lowest.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then_some(bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(place)
    })
}
