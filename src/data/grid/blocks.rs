//! Squares of cells with the box around each, by which a view, a ray or a probe finds the heights that concern it.

use std::ops::RangeInclusive;

use glam::DVec3;
use rayon::prelude::*;

use super::HeightGrid;
use crate::base::{Progress, Result};
use crate::data::{Bounds, Numbers, Shared};

/// The cells along a block's side. Neighbouring blocks share the heights on their border.
pub const BLOCK: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    /// The first and the last that have a height.
    columns: [u32; 2],
    rows: [u32; 2],
    /// Before exaggeration.
    bounds: Bounds,
}

impl Block {
    pub fn height_range(&self) -> Option<[f64; 2]> {
        Some([self.bounds.min.z, self.bounds.max.z]).filter(|[low, high]| low <= high)
    }
}

/// The columns or rows of block number `block`, of `count` in all.
pub(super) fn span(block: usize, count: usize) -> RangeInclusive<usize> {
    block * BLOCK..=((block + 1) * BLOCK).min(count - 1)
}

/// The blocks row by row, without their x and y. Only the heights that are `shown` count, if that is given.
pub(super) fn measure(
    heights: &Numbers,
    shown: Option<&[bool]>,
    columns: usize,
    progress: &Progress,
) -> Result<Vec<Block>> {
    let count = heights.len() / columns;
    let block_row = |block: usize| {
        progress.check()?;
        let rows = span(block, count);
        let points = rows.start() * columns..(rows.end() + 1) * columns;
        Ok(match (heights, shown) {
            (_, Some(shown)) => {
                let height = |point: usize| if shown[point] { heights.get(point) } else { f64::NAN };
                measure_row(&points.map(height).collect::<Vec<_>>(), columns, rows)
            }
            (Numbers::F32(heights), None) => measure_row(&heights[points], columns, rows),
            (Numbers::F64(heights), None) => measure_row(&heights[points], columns, rows),
        })
    };
    let rows: Result<Vec<_>> = (0..(count - 1).div_ceil(BLOCK)).into_par_iter().map(block_row).collect();
    Ok(rows?.concat())
}

/// `heights` are those of `rows`.
fn measure_row<T: Copy + PartialOrd + From<f32> + Into<f64>>(
    heights: &[T],
    columns: usize,
    rows: RangeInclusive<usize>,
) -> Vec<Block> {
    let row_of = |row: usize| &heights[(row - rows.start()) * columns..][..columns];
    // Going down the columns side by side lets the compiler use vector instructions. NaN fails both comparisons.
    let (mut lows, mut highs) = (vec![T::from(f32::INFINITY); columns], vec![T::from(f32::NEG_INFINITY); columns]);
    for row in rows.clone() {
        for ((low, high), &height) in lows.iter_mut().zip(&mut highs).zip(row_of(row)) {
            *low = if height < *low { height } else { *low };
            *high = if height > *high { height } else { *high };
        }
    }
    let block = |block: usize| {
        let own = span(block, columns);
        let column_box = |column: usize| Bounds {
            min: DVec3::ZERO.with_z(lows[column].into()),
            max: DVec3::ZERO.with_z(highs[column].into()),
        };
        let has_height = |&row: &usize| row_of(row)[own.clone()].iter().any(|&height| !height.into().is_nan());
        Block {
            columns: ends(own.clone().filter(|&column| lows[column] <= highs[column])),
            rows: ends(rows.clone().filter(has_height)),
            bounds: own.clone().map(column_box).fold(Bounds::EMPTY, Bounds::union),
        }
    };
    (0..(columns - 1).div_ceil(BLOCK)).map(block).collect()
}

fn ends(mut indices: impl DoubleEndedIterator<Item = usize>) -> [u32; 2] {
    let first = indices.next().unwrap_or_default();
    [first as u32, indices.next_back().unwrap_or(first) as u32]
}

impl HeightGrid {
    /// `blocks` with the x and y that they have in this grid.
    pub(super) fn placed(&self, blocks: &[Block]) -> Shared<Block> {
        let placed = |block: &Block| {
            let Some([low, high]) = block.height_range() else { return *block };
            // A warped side bulges most near its middle.
            let [columns, rows] = [block.columns, block.rows].map(|[first, last]| [first, first.midpoint(last), last]);
            let places = columns.into_iter().flat_map(|c| rows.map(|r| self.place(c as usize, r as usize).extend(0.0)));
            let Bounds { min, max } = Bounds::of(places);
            Block { bounds: Bounds { min: min.with_z(low), max: max.with_z(high) }, ..*block }
        };
        blocks.iter().map(placed).collect::<Vec<_>>().into()
    }

    /// How many blocks there are along the columns and along the rows.
    pub fn block_counts(&self) -> [usize; 2] {
        self.size().map(|count| (count - 1).div_ceil(BLOCK))
    }

    /// The columns (axis 0) or rows (axis 1) of the blocks with the number `block` along that axis.
    pub fn block_span(&self, axis: usize, block: usize) -> RangeInclusive<usize> {
        span(block, self.size()[axis])
    }

    /// The place and box of each block that has heights and is not clipped away.
    pub fn blocks(&self) -> impl Iterator<Item = ([usize; 2], Bounds)> {
        let (stretch, rows) = (DVec3::new(1.0, 1.0, self.exaggeration), self.blocks.chunks(self.block_counts()[0]));
        let all = rows.enumerate().flat_map(|(y, row)| row.iter().enumerate().map(move |(x, block)| ([x, y], block)));
        let drawn = move |(at, block): (_, &Block)| {
            let [a, b] = [block.bounds.min * stretch, block.bounds.max * stretch];
            let bounds = block.height_range().map(|_| Bounds { min: a.min(b), max: a.max(b) })?;
            (!self.clips(bounds)).then_some((at, bounds))
        };
        all.filter_map(drawn)
    }

    /// The box around its heights, to within a cell where it is clipped.
    pub fn bounds(&self) -> Bounds {
        let (whole, cut): (Vec<_>, Vec<_>) = self.blocks().partition(|&(_, bounds)| self.past_clip(bounds)[1] <= 0.0);
        let mut all = whole.into_iter().map(|(_, bounds)| bounds).fold(Bounds::EMPTY, Bounds::union);
        for (block, own) in cut {
            let known = all;
            let matters = |bounds: Bounds| !self.clips(bounds) && known.union(bounds) != known;
            if matters(own) {
                let within =
                    |Bounds { min, max }| Bounds { min: min.clamp(own.min, own.max), max: max.clamp(own.min, own.max) };
                self.visit_cells(block, &matters, |_, bounds| all = all.union(within(bounds)));
            }
        }
        all
    }
}
