//! Finding which of many boxes' contents is nearest to a point.

use glam::{Vec3, Vec4};
use rayon::prelude::*;

use crate::base::{CHUNK, Progress, Result};

/// Above this many levels the nearer branch is taken first. Within them, finding it costs more than it saves.
const UNORDERED_LEVELS: usize = 4;
/// The items below one node of those levels, which a byte can count.
const MOST_SWEPT: usize = 1 << (2 * UNORDERED_LEVELS);

/// Four boxes, laid out so that a point is tested against all of them at once.
#[derive(Clone, Copy)]
struct Node {
    min: [Vec4; 3],
    max: [Vec4; 3],
}

impl Node {
    /// A place that is left over holds a box that is infinitely far from everything.
    fn of(boxes: impl Iterator<Item = [Vec3; 2]>) -> Self {
        let mut node = Self { min: [Vec4::INFINITY; 3], max: [Vec4::NEG_INFINITY; 3] };
        for (place, [min, max]) in boxes.enumerate() {
            (0..3).for_each(|axis| (node.min[axis][place], node.max[axis][place]) = (min[axis], max[axis]));
        }
        node
    }

    fn bounds(&self) -> [Vec3; 2] {
        [self.min.map(Vec4::min_element).into(), self.max.map(Vec4::max_element).into()]
    }

    #[inline]
    fn squared_distances(&self, point: &[Vec4; 3]) -> Vec4 {
        let gap = |axis: usize| (self.min[axis] - point[axis]).max(point[axis] - self.max[axis]).max(Vec4::ZERO);
        let (x, y, z) = (gap(0), gap(1), gap(2));
        x * x + y * y + z * z
    }
}

/// A complete tree with four branches, so that node `i` of a level holds nodes `4i..4i + 4` of the level below.
pub struct Tree {
    /// The lowest holds the items' own boxes.
    levels: Vec<Vec<Node>>,
}

impl Tree {
    /// Puts `items` in the order in which [`Tree::search`] counts them. There must be at least one.
    pub fn new<T: Copy + Send + Sync>(
        items: &mut Vec<T>,
        bounds: impl Fn(&T) -> [Vec3; 2] + Sync,
        progress: &Progress,
    ) -> Result<Self> {
        let centred = |item: &T| (bounds(item).into_iter().sum::<Vec3>(), *item);
        let mut sorted: Vec<_> = items.par_iter().with_min_len(CHUNK).map(centred).collect();
        split(&mut sorted, progress)?;
        *items = sorted.into_iter().map(|(_, item)| item).collect();
        let lowest: Vec<_> = items.par_chunks(4).map(|four| Node::of(four.iter().map(&bounds))).collect();
        let above = |level: &Vec<Node>| {
            (level.len() > 1).then(|| level.chunks(4).map(|four| Node::of(four.iter().map(Node::bounds))).collect())
        };
        Ok(Self { levels: std::iter::successors(Some(lowest), above).collect() })
    }

    /// Calls `visit` for each item whose box is within `reach` of `point`. It gives the new reach.
    pub fn search(&self, point: Vec3, reach: f32, visit: &mut impl FnMut(usize) -> f32) {
        let point = point.to_array().map(Vec4::splat);
        self.descend(self.levels.len() - 1, 0, &point, &mut (reach * reach).min(f32::MAX), visit);
    }

    fn descend(
        &self,
        level: usize,
        node: usize,
        point: &[Vec4; 3],
        limit: &mut f32,
        visit: &mut impl FnMut(usize) -> f32,
    ) {
        if level < UNORDERED_LEVELS {
            return self.sweep(level, node, point, limit, visit);
        }
        let mut distances = self.levels[level][node].squared_distances(point);
        loop {
            let least = distances.min_element();
            if least > *limit {
                return;
            }
            let is_least = distances.cmpeq(Vec4::splat(least));
            let place = is_least.bitmask().trailing_zeros() as usize;
            distances[place] = f32::INFINITY;
            self.descend(level - 1, 4 * node + place, point, limit, visit);
        }
    }

    /// Lists the nodes within reach a level at a time, which takes no branch that the processor could mispredict.
    fn sweep(&self, top: usize, node: usize, point: &[Vec4; 3], limit: &mut f32, visit: &mut impl FnMut(usize) -> f32) {
        let ([mut nodes, mut below], mut count) = ([&mut [0_u8; MOST_SWEPT], &mut [0; MOST_SWEPT]], 1);
        for (depth, level) in self.levels[..=top].iter().rev().enumerate() {
            let level = &level[node << (2 * depth)..];
            for &at in &nodes[..std::mem::take(&mut count)] {
                let is_near = level[usize::from(at)].squared_distances(point).cmple(Vec4::splat(*limit)).bitmask();
                for place in 0..4 {
                    below[count % MOST_SWEPT] = 4 * at + place;
                    count += (is_near >> place & 1) as usize;
                }
            }
            (nodes, below) = (below, nodes);
        }
        for &at in &nodes[..count] {
            *limit = visit((node << (2 * top + 2)) + usize::from(at)).powi(2).min(*limit);
        }
    }
}

/// Halves the items across their longest side again and again, at the powers of two where the tree's nodes meet.
fn split<T: Send>(items: &mut [(Vec3, T)], progress: &Progress) -> Result<()> {
    if items.len() <= 4 {
        return Ok(());
    }
    let grow = |(min, max): (Vec3, Vec3), (center, _): &(Vec3, T)| (min.min(*center), max.max(*center));
    let (min, max) = items.iter().fold((Vec3::INFINITY, Vec3::NEG_INFINITY), grow);
    let (axis, middle) = ((max - min).max_position(), items.len().next_power_of_two() / 2);
    items.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (first, second) = items.split_at_mut(middle);
    if middle < CHUNK {
        return split(first, progress).and_then(|()| split(second, progress));
    }
    progress.check()?;
    let (first, second) = rayon::join(|| split(first, progress), || split(second, progress));
    first.and(second)
}
