//! Splitting points whose corners differ in uv, normal or colour.

use rayon::prelude::*;

/// Marks a vertex number that counts among the copies, whose place is known only once all points are.
const COPY: u32 = 1 << 31;
const UNUSED: u32 = u32::MAX;
const LAST: u32 = u32::MAX - 1;
/// Searching further would be quadratic at the tip of a cone, to save a few vertices.
const MAX_SEARCH: usize = 12;

#[derive(Clone, Copy)]
struct Variant<Key> {
    key: Key,
    /// The point's next copy.
    next: u32,
}

/// A vertex for each key that a point is used with. The first takes the point's own number, so most need no lookup.
#[derive(Default)]
pub struct Variants<Key> {
    firsts: Vec<Variant<Key>>,
    copies: Vec<Variant<Key>>,
    copied_points: Vec<u32>,
}

impl<Key: Copy + Default + PartialEq + Send + Sync> Variants<Key> {
    /// Makes room for this many points.
    pub fn cover(&mut self, point_count: usize) {
        self.firsts.resize(point_count.max(self.firsts.len()), Variant { key: Key::default(), next: UNUSED });
    }

    /// A provisional vertex number, which [`Variants::settle`] makes final.
    #[inline]
    pub fn vertex(&mut self, point: u32, key: Key) -> u32 {
        let first = &mut self.firsts[point as usize];
        if first.next == UNUSED {
            *first = Variant { key, next: LAST };
        }
        if first.key == key { point } else { self.copy(point, key) }
    }

    fn copy(&mut self, point: u32, key: Key) -> u32 {
        let first = &mut self.firsts[point as usize];
        let chain = std::iter::successors(Some(first.next), |&copy| Some(self.copies.get(copy as usize)?.next));
        let mut chain = chain.take(MAX_SEARCH).take_while(|&copy| copy != LAST);
        let known = chain.find(|&copy| self.copies[copy as usize].key == key);
        COPY | known.unwrap_or_else(|| {
            self.copies.push(Variant { key, next: first.next });
            self.copied_points.push(point);
            first.next = self.copies.len() as u32 - 1;
            first.next
        })
    }

    /// Numbers the copies after the points, and gives the point that each one copies.
    pub fn settle(&self, vertices: &mut [u32]) -> &[u32] {
        if !self.copies.is_empty() {
            let shift = COPY - self.firsts.len() as u32;
            let settle = |vertex: &mut u32| *vertex -= if *vertex >= COPY { shift } else { 0 };
            vertices.par_chunks_mut(1 << 16).for_each(|chunk| chunk.iter_mut().for_each(settle));
        }
        &self.copied_points
    }

    /// The key of each settled vertex. It is the default for a point that nothing uses.
    pub fn keys(&self) -> impl IndexedParallelIterator<Item = Key> {
        self.firsts.par_iter().chain(&self.copies).map(|variant| variant.key).with_min_len(1 << 14)
    }
}
