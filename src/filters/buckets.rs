//! Grouping by a small whole number, in linear time.

use std::ops::Range;

/// Items grouped by bucket, each bucket in the order in which its items came.
pub struct Buckets<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Buckets<T> {
    /// `entries` are pairs of a bucket below `count` and an item. They are gone through twice.
    pub fn new(count: usize, entries: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        // Two places along, a bucket's start serves as its cursor and ends up as its end.
        let mut starts = vec![0u32; count + 2];
        entries.clone().for_each(|(bucket, _)| starts[bucket as usize + 2] += 1);
        for bucket in 2..starts.len() {
            starts[bucket] += starts[bucket - 1];
        }
        let mut items = vec![T::default(); starts[count + 1] as usize];
        entries.for_each(|(bucket, item)| {
            let cursor = &mut starts[bucket as usize + 1];
            items[*cursor as usize] = item;
            *cursor += 1;
        });
        starts.pop();
        Self { starts, items }
    }

    #[inline]
    pub fn get(&self, bucket: usize) -> &[T] {
        &self.items[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
    }

    #[inline]
    pub fn get_mut(&mut self, bucket: usize) -> &mut [T] {
        &mut self.items[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
    }

    pub fn into_items(self) -> Vec<T> {
        self.items
    }

    /// Where each bucket is among all the items.
    pub fn ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.starts.windows(2).map(|ends| ends[0] as usize..ends[1] as usize)
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> {
        self.ranges().map(|range| &self.items[range])
    }
}
