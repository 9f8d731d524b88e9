//! A hierarchy of extents over a list.

use crate::base::set_bits;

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

    /// Visits, in order, the items whose extents pass `test`, until `visit` returns true. Tells whether it did.
    #[inline]
    pub fn any(&self, test: impl Fn(&T) -> bool, mut visit: impl FnMut(usize, &T) -> bool) -> bool {
        self.any_among(self.levels.len() - 1, 0, None, &test, &mut visit)
    }

    /// [`Tree::any`] from the item `near` outward, which is quicker where what is sought lies close to it.
    #[inline]
    pub fn any_around(&self, near: usize, test: impl Fn(&T) -> bool, mut visit: impl FnMut(usize, &T) -> bool) -> bool {
        let ancestors = std::iter::successors(Some(near), |index| Some(index / BRANCHES));
        (0..self.levels.len()).zip(ancestors).any(|(level, index)| {
            self.any_among(level, index / BRANCHES * BRANCHES, (level > 0).then_some(index), &test, &mut visit)
        })
    }

    /// Searches the siblings from `first`, but for one that has been searched.
    fn any_among(
        &self,
        level: usize,
        first: usize,
        searched: Option<usize>,
        test: &impl Fn(&T) -> bool,
        visit: &mut impl FnMut(usize, &T) -> bool,
    ) -> bool {
        let extents = &self.levels[level];
        let siblings = extents[first..extents.len().min(first + BRANCHES)].iter();
        // A set of bits is made without branches, which would be unpredictable here.
        let passed = siblings.rev().fold(0, |bits, extent| bits << 1 | u64::from(test(extent)));
        set_bits(passed & !searched.map_or(0, |index| 1 << (index - first))).any(|place| match level {
            0 => visit(first + place, &extents[first + place]),
            _ => self.any_among(level - 1, (first + place) * BRANCHES, None, test, visit),
        })
    }

    #[cfg(feature = "internals")]
    pub fn bytes(&self) -> usize {
        self.levels.iter().map(|level| size_of_val(&level[..])).sum()
    }
}
