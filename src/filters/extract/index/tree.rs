//! A hierarchy of extents over a list.

use crate::base::interleave::prefetch;

const BRANCHES: usize = 4;

/// The extents of a list's items, of each run of four items, of each run of four of those, and so on.
#[derive(Debug)]
pub struct Tree<T> {
    levels: Vec<Vec<T>>,
}

impl<T: Copy> Tree<T> {
    pub fn new(leaves: Vec<T>, union: impl Fn(T, T) -> T) -> Self {
        let parents = |level: &Vec<T>| {
            let merged = level.chunks(BRANCHES).filter_map(|run| run.iter().copied().reduce(&union));
            (level.len() > 1).then(|| merged.collect())
        };
        Self { levels: std::iter::successors(Some(leaves), parents).collect() }
    }

    pub fn root(&self) -> Option<T> {
        self.levels.last()?.first().copied()
    }

    /// The items whose extents pass `test`, in order.
    #[inline]
    pub fn passing(&self, test: impl Fn(&T) -> bool) -> impl Iterator<Item = (usize, &T)> {
        self.search(self.levels.len() - 1, 0, test)
    }

    /// [`Tree::passing`] from the item `near` outward, which is quicker where what is sought lies close to it.
    #[inline]
    pub fn passing_around(&self, near: usize, test: impl Fn(&T) -> bool) -> impl Iterator<Item = (usize, &T)> {
        self.search(0, near, test)
    }

    /// Searches below the siblings that are above `item` at `level`, and then below those of each higher level.
    #[inline]
    fn search(&self, level: usize, mut item: usize, test: impl Fn(&T) -> bool) -> impl Iterator<Item = (usize, &T)> {
        const SHIFT: usize = BRANCHES.ilog2() as usize;
        let first_sibling = |level: usize, item: usize| item >> (SHIFT * level) & !(BRANCHES - 1);
        // A set of bits is made without branches, which would be unpredictable here.
        let passing = move |level: usize, item: usize| {
            let first = first_sibling(level, item);
            // The items are too many for the cache, and some of these will be wanted next.
            if level == 1 {
                (0..BRANCHES * BRANCHES).step_by(2).for_each(|at| prefetch(&self.levels[0], BRANCHES * first + at));
            }
            let siblings = self.levels[level][first..].iter().take(BRANCHES);
            siblings.rev().fold(0, |bits, extent| bits << 1 | u64::from(test(extent))) << (BRANCHES * level)
        };
        // Each level has a bit for each sibling that has passed and is still to be searched.
        let (mut pending, mut higher) = (passing(level, item), level + 1..self.levels.len());
        std::iter::from_fn(move || {
            loop {
                if pending == 0 {
                    let level = higher.next()?;
                    let searched = BRANCHES * level + (item >> (SHIFT * level)) % BRANCHES;
                    pending = passing(level, item) & !(1 << searched);
                    continue;
                }
                let bit = pending.trailing_zeros() as usize;
                let level = bit / BRANCHES;
                pending &= pending - 1;
                item = (first_sibling(level, item) + bit % BRANCHES) << (SHIFT * level);
                match level {
                    0 => return Some((item, &self.levels[0][item])),
                    _ => pending |= passing(level - 1, item),
                }
            }
        })
    }

    #[cfg(feature = "internals")]
    pub fn bytes(&self) -> usize {
        self.levels.iter().map(|level| size_of_val(&level[..])).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_from_anywhere_finds_each_item_that_passes_once() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in [0, 1, 2, 4, 5, 16, 17, 63, 300, 1025] {
            let values: Vec<u8> = (0..count).map(|_| random.u8(..)).collect();
            let tree = Tree::new(values.clone(), u8::max);
            for _ in 0..50 {
                let (least, near) = (random.u8(..), random.usize(..count.max(1)));
                let wanted: Vec<_> = values.iter().enumerate().filter(|(_, value)| **value >= least).collect();
                assert_eq!(tree.passing(|&greatest| greatest >= least).collect::<Vec<_>>(), wanted);
                let mut found: Vec<_> = tree.passing_around(near, |&greatest| greatest >= least).collect();
                found.sort_unstable();
                assert_eq!(found, wanted);
            }
        }
    }
}
