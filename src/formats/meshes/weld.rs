//! Giving equal points one number.

use std::hash::{BuildHasher, Hash};
use std::hint::black_box;

use rustc_hash::FxBuildHasher;

const EMPTY: u32 = u32::MAX;
/// Points are looked up in batches of this many, so that their cache misses overlap.
const BATCH: usize = 64;

/// The distinct points seen so far, in order, with an open hash table of their numbers.
///
/// A `HashMap` takes more memory, and waits for each cache miss in turn.
pub struct Welder<Point> {
    pub points: Vec<Point>,
    slots: Vec<u32>,
}

impl<Point: Copy + Eq + Hash> Welder<Point> {
    pub fn with_capacity(count: usize) -> Self {
        Self { points: Vec::with_capacity(count), slots: vec![EMPTY; (3 * count).max(4 * BATCH).next_power_of_two()] }
    }

    /// The number of each of these points.
    pub fn numbers(&mut self, points: &[Point]) -> Vec<u32> {
        let mut numbers = Vec::with_capacity(points.len());
        for batch in points.chunks(BATCH) {
            if 2 * (self.points.len() + BATCH) > self.slots.len() {
                self.grow();
            }
            let mut homes = [0; BATCH];
            homes.iter_mut().zip(batch).for_each(|(home, point)| *home = self.home(point));
            if self.slots.len() > 1 << 16 {
                let candidates = homes.map(|home| self.slots[home] as usize);
                let last = self.points.len().saturating_sub(1);
                black_box(candidates.map(|number| self.points.get(number.min(last)).copied()));
            }
            numbers.extend(batch.iter().zip(homes).map(|(point, home)| self.number(point, home)));
        }
        numbers
    }

    fn home(&self, point: &Point) -> usize {
        FxBuildHasher.hash_one(point) as usize & (self.slots.len() - 1)
    }

    #[inline]
    fn number(&mut self, point: &Point, mut slot: usize) -> u32 {
        loop {
            match self.slots[slot] {
                EMPTY => {
                    self.slots[slot] = self.points.len() as u32;
                    self.points.push(*point);
                    return self.slots[slot];
                }
                number if self.points[number as usize] == *point => return number,
                _ => slot = (slot + 1) & (self.slots.len() - 1),
            }
        }
    }

    fn grow(&mut self) {
        let old = std::mem::replace(self, Self::with_capacity(self.slots.len()));
        self.numbers(&old.points);
    }
}
