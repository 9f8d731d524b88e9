//! Cells in small groups of neighbours.

use std::ops::Range;

use glam::{Vec3, Vec3A};
use rayon::prelude::*;

use crate::base::interleave::prefetch;
use crate::base::{CHUNK, Progress, Result, set_bits};
use crate::data::Cells;
use crate::data::cells::{Grid, Topology, flatten, unflatten};

/// Cells along each side of a grid's block.
const BRICK: usize = 4;

#[derive(Debug)]
pub enum Blocks {
    /// Runs of `length` cells of `order`, which is that of a k-d tree's leaves.
    Listed { order: Vec<u32>, length: usize },
    /// A grid needs no list.
    Bricks(Grid),
}

impl Blocks {
    pub fn new(cells: &Cells, progress: &Progress) -> Result<Self> {
        let elements = match &cells.topology {
            Topology::Grid(grid) => return Ok(Self::Bricks(Grid { size: grid.size, hidden: None })),
            Topology::Listed(elements) => elements,
        };
        // Tetrahedra take little memory and overlap much, so more of them share a box.
        let length = if elements.connectivity.len() < 6 * cells.len() { 32 } else { 16 };
        let mut centers = vec![(Vec3::ZERO, 0); cells.len()];
        centers.par_chunks_mut(CHUNK).enumerate().try_for_each(|(run, centers)| {
            for (center, cell) in centers.iter_mut().zip(run * CHUNK..) {
                let nodes = elements.nodes(cell);
                let sum: Vec3 = nodes.iter().map(|&node| cells.point(node as usize)).sum();
                *center = (sum / nodes.len().max(1) as f32, cell as u32);
            }
            progress.check()
        })?;
        split(&mut centers, length, progress)?;
        Ok(Self::Listed { order: centers.iter().map(|&(_, cell)| cell).collect(), length })
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Listed { order, length } => order.len().div_ceil(*length),
            Self::Bricks(grid) => brick_counts(grid).iter().product(),
        }
    }

    /// Asks for what [`Blocks::any`] reads.
    #[inline]
    pub fn prefetch<T: Copy>(&self, block: usize, marks: &[T]) {
        let Self::Listed { order, length } = self else { return };
        for index in [block * length, block * length + length / 2, (block + 1) * length - 1] {
            prefetch(order, index);
            prefetch(marks, index);
        }
    }

    /// Visits the cells of a block whose marks pass `test`, until `visit` returns true. Tells whether it did.
    /// `marks` has one for each cell of `order`. The cells of a grid have none, and all pass.
    #[inline]
    pub fn any<T: Copy>(
        &self,
        block: usize,
        marks: &[T],
        test: impl Fn(T) -> bool,
        mut visit: impl FnMut(u32) -> bool,
    ) -> bool {
        match self {
            Self::Listed { order, length } => {
                let run = block * length..order.len().min((block + 1) * length);
                // Asking for the cells now lets that wait for memory overlap the wait for the marks.
                self.prefetch(block, marks);
                // A set of bits is made without branches, which would be unpredictable here.
                let passed = marks[run.clone()].iter().rev().fold(0, |bits, &mark| bits << 1 | u64::from(test(mark)));
                set_bits(passed).any(|place| visit(order[run.start + place]))
            }
            Self::Bricks(grid) => rows(brick(grid, block), grid.cell_size()).flatten().any(|cell| visit(cell as u32)),
        }
    }
}

/// The points of a grid's block, as runs.
pub fn brick_points(grid: &Grid, block: usize) -> impl Iterator<Item = Range<usize>> {
    let cells = brick(grid, block);
    rows([0, 1, 2].map(|axis| cells[axis].start..grid.size[axis].min(cells[axis].end + 1)), grid.size)
}

fn brick_counts(grid: &Grid) -> [usize; 3] {
    grid.cell_size().map(|cells| cells.div_ceil(BRICK))
}

fn brick(grid: &Grid, block: usize) -> [Range<usize>; 3] {
    let (place, size) = (unflatten(block, brick_counts(grid)), grid.cell_size());
    [0, 1, 2].map(|axis| place[axis] * BRICK..size[axis].min((place[axis] + 1) * BRICK))
}

/// The numbers of the places in a part of a box of `size`, as runs.
pub fn rows([i, j, k]: [Range<usize>; 3], size: [usize; 3]) -> impl Iterator<Item = Range<usize>> {
    let (start, end) = (i.start, i.end);
    k.flat_map(move |k| j.clone().map(move |j| flatten([start, j, k], size)..flatten([end, j, k], size)))
}

/// Parts the cells across their widest spread. The first part has a power of two of blocks, so that the runs of four
/// in a [`super::tree::Tree`] are compact too.
fn split(centers: &mut [(Vec3, u32)], length: usize, progress: &Progress) -> Result<()> {
    if centers.len() <= length {
        return Ok(());
    }
    let sample = centers.iter().step_by((centers.len() / 64) | 1).map(|&(center, _)| Vec3A::from(center));
    let (min, max) = sample.fold((Vec3A::INFINITY, Vec3A::NEG_INFINITY), |(min, max), at| (min.min(at), max.max(at)));
    let middle = centers.len().div_ceil(length).next_power_of_two() / 2 * length;
    match (max - min).max_position() {
        0 => centers.select_nth_unstable_by(middle, |a, b| a.0.x.total_cmp(&b.0.x)),
        1 => centers.select_nth_unstable_by(middle, |a, b| a.0.y.total_cmp(&b.0.y)),
        _ => centers.select_nth_unstable_by(middle, |a, b| a.0.z.total_cmp(&b.0.z)),
    };
    let (low, high) = centers.split_at_mut(middle);
    if middle < CHUNK {
        return split(low, length, progress).and(split(high, length, progress));
    }
    progress.check()?;
    let (low, high) = rayon::join(|| split(low, length, progress), || split(high, length, progress));
    low.and(high)
}
