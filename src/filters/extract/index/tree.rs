//! A hierarchy of extents over a list.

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
        let siblings = (first..).zip(self.levels[level][first..].iter().take(BRANCHES));
        siblings.filter(|&(index, extent)| Some(index) != searched && test(extent)).any(|(index, extent)| match level {
            0 => visit(index, extent),
            _ => self.any_among(level - 1, index * BRANCHES, None, test, visit),
        })
    }

    #[cfg(feature = "internals")]
    pub fn bytes(&self) -> usize {
        self.levels.iter().map(|level| size_of_val(&level[..])).sum()
    }
}
