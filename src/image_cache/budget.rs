//! The memory that all of a workspace's pictures share.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::Purpose;
use super::memory::TileMemory;
use crate::base::{Progress, Result, lock};
use crate::data::picture::{Patch, Region, level_count};

const MEGATEXEL: u64 = 1 << 20;
/// A picture this small is held whole whatever is left, since its cells would take as much.
const SMALL_TEXELS: u64 = 512 * 512;
/// The largest overview fills a screen, and the smallest is one cell.
const OVERVIEW_TEXELS: std::ops::RangeInclusive<u64> = 256 * 256..=4 * MEGATEXEL;
/// One overview takes at most this part of what is left for them, so that any number of pictures fit.
const OVERVIEW_PARTS: u64 = 6;

/// A texel that is held whole takes about 9 bytes, with its coarser levels and its copy on the GPU. One of an overview
/// takes about 4.
pub struct Budget {
    whole: Allowance,
    overviews: Allowance,
    pub(super) tiles: Mutex<TileMemory>,
    /// For decoding pictures that are small enough to hold, each of which takes a moment.
    pub(super) decoders: Gate,
    /// For the passes over large pictures, which the others must not wait for.
    pub(super) builders: Gate,
}

impl Budget {
    /// A command draws once, so it gains little from holding pictures whole.
    pub fn new(purpose: Purpose) -> Arc<Self> {
        match purpose {
            Purpose::Window => Self::of_texels(68 * MEGATEXEL, 40 * MEGATEXEL),
            Purpose::OneShot => Self::of_texels(24 * MEGATEXEL, 30 * MEGATEXEL),
        }
    }

    pub fn of_texels(whole: u64, overviews: u64) -> Arc<Self> {
        let [whole, overviews] = [whole, overviews].map(|texels| Allowance(Arc::new(Mutex::new(texels as i64))));
        Arc::new(Self { whole, overviews, tiles: Mutex::default(), decoders: Gate::new(), builders: Gate::new() })
    }

    /// Room to hold a picture of `size` whole, if there is any.
    pub(super) fn hold_whole(&self, size: [u32; 2]) -> Option<Reservation> {
        let texels = Region::of_size(size).area();
        let reservation = self.whole.take(|left| if texels <= left.max(SMALL_TEXELS) { texels } else { 0 });
        (reservation.texels > 0).then_some(reservation)
    }

    /// The finest level of a streamed picture of `size` that may stay in memory.
    pub(super) fn hold_overview(&self, size: [u32; 2]) -> (u32, Reservation) {
        let mut level = 0;
        let reservation = self.overviews.take(|left| {
            level = first_level_within(
                size,
                (left / OVERVIEW_PARTS).clamp(*OVERVIEW_TEXELS.start(), *OVERVIEW_TEXELS.end()),
            );
            Patch::whole_level(size, level).region.area()
        });
        (level, reservation)
    }
}

/// The finest level that any overview of a picture of `size` has.
pub(super) fn finest_overview(size: [u32; 2]) -> u32 {
    first_level_within(size, *OVERVIEW_TEXELS.end())
}

fn first_level_within(size: [u32; 2], texels: u64) -> u32 {
    (0..level_count(size)).take_while(|&level| Patch::whole_level(size, level).region.area() > texels).count() as u32
}

/// The texels that are left. The small things that are always allowed can take it below zero.
#[derive(Clone)]
struct Allowance(Arc<Mutex<i64>>);

impl Allowance {
    /// Takes as many as `wanted` says when it is told how many are left.
    fn take(&self, wanted: impl FnOnce(u64) -> u64) -> Reservation {
        let mut left = lock(&self.0);
        let texels = wanted((*left).max(0) as u64) as i64;
        *left -= texels;
        Reservation { from: self.clone(), texels }
    }
}

/// Texels that go back to the budget when this is dropped.
pub(super) struct Reservation {
    from: Allowance,
    texels: i64,
}

impl Drop for Reservation {
    fn drop(&mut self) {
        *lock(&self.from.0) += self.texels;
    }
}

/// How many pictures are decoded at once.
pub(super) fn decoder_count() -> usize {
    rayon::current_num_threads().clamp(2, 4)
}

/// Lets only a few threads decode at once, since each has buffers that no budget counts.
pub(super) struct Gate {
    free: Mutex<usize>,
    freed: Condvar,
}

pub(super) struct Turn<'a>(&'a Gate);

impl Gate {
    fn new() -> Self {
        Self { free: Mutex::new(decoder_count()), freed: Condvar::new() }
    }

    pub fn enter(&self, progress: &Progress) -> Result<Turn<'_>> {
        let mut free = lock(&self.free);
        while *free == 0 {
            progress.check()?;
            free = self.freed.wait_timeout(free, Duration::from_millis(90)).unwrap_or_else(PoisonError::into_inner).0;
        }
        *free -= 1;
        Ok(Turn(self))
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        *lock(&self.0.free) += 1;
        self.0.freed.notify_one();
    }
}
