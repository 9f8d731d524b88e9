//! Renumbering the points that triangles use.

use crate::base::set_bits;

/// Some of the numbers below a bound, in about a bit and a half for each, since a large grid's skin uses few.
pub struct Subset {
    words: Vec<u64>,
    /// How many members come before each word, and then how many there are.
    ranks: Vec<u32>,
}

impl Subset {
    pub fn new(bound: usize, members: &[u32]) -> Self {
        let mut words = vec![0_u64; bound.div_ceil(64)];
        members.iter().for_each(|&member| words[member as usize / 64] |= 1 << (member % 64));
        let mut ranks = vec![0; words.len() + 1];
        for (index, word) in words.iter().enumerate() {
            ranks[index + 1] = ranks[index] + word.count_ones();
        }
        Self { words, ranks }
    }

    pub fn len(&self) -> usize {
        self.ranks[self.words.len()] as usize
    }

    /// How many members are less than `member`.
    #[inline]
    pub fn rank(&self, member: u32) -> u32 {
        let index = member as usize / 64;
        self.ranks[index] + (self.words[index] & ((1 << (member % 64)) - 1)).count_ones()
    }

    /// In rising order.
    pub fn members(&self) -> Vec<u32> {
        let mut members = Vec::with_capacity(self.len());
        for (index, &word) in self.words.iter().enumerate() {
            members.extend(set_bits(word).map(|place| (index * 64 + place) as u32));
        }
        members
    }
}
