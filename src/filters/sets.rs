//! Disjoint sets of small whole numbers.

/// The numbers from 0, each at first in a set of its own.
pub struct Sets {
    /// Never above the number itself, so a set's root is its least member.
    parents: Vec<u32>,
    pub count: usize,
}

impl Sets {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect(), count }
    }

    pub fn reset(&mut self, count: usize) {
        self.parents.clear();
        self.parents.extend(0..count as u32);
        self.count = count;
    }

    #[inline]
    pub fn root(&mut self, mut member: u32) -> u32 {
        loop {
            let parent = self.parents[member as usize];
            let grandparent = self.parents[parent as usize];
            if parent == grandparent {
                return parent;
            }
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
    }

    #[inline]
    pub fn join(&mut self, a: u32, b: u32) {
        if self.parents[a as usize] != self.parents[b as usize] {
            let (a, b) = (self.root(a), self.root(b));
            self.parents[a.max(b) as usize] = a.min(b);
            self.count -= usize::from(a != b);
        }
    }

    /// Each number's set, with the sets numbered from 0.
    pub fn into_labels(self) -> Vec<u32> {
        let (mut labels, mut sets) = (self.parents, 0);
        for member in 0..labels.len() {
            let parent = labels[member] as usize;
            labels[member] = if parent == member { sets } else { labels[parent] };
            sets += u32::from(parent == member);
        }
        labels
    }
}
