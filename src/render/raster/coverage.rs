//! The nearest triangle at the centre of each pixel, in a band of rows that one thread draws.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8, u32x8};
use glam::{U16Vec2, UVec2};

/// The columns and rows of a stamp, whose pixels are drawn together.
pub const STAMP: UVec2 = UVec2::new(4, 2);
/// A triangle's number shares 32 bits with the side of it that shows.
pub const MAX_TRIANGLES: usize = 1 << 31;

/// Its pixels are listed row by row, and fill one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Stamp {
    /// 1 where nothing shows.
    pub depths: [f32; 8],
    /// Twice the triangle's number, and one more for its back.
    pub tags: [u32; 8],
}

impl Stamp {
    /// Where each of its pixels lies from the first.
    pub const COLUMNS: [i32; 8] = [0, 1, 2, 3, 0, 1, 2, 3];
    pub const ROWS: [i32; 8] = [0, 0, 0, 0, 1, 1, 1, 1];

    /// Keeps the nearer of each pixel that is `covered`, and of equals the triangle that comes first, as `GL_LESS` does.
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, covered: mask32x8<S>, depths: f32x8<S>, tag: u32x8<S>) {
        let simd = depths.token();
        let (old, old_tags) = (f32x8::load_array(simd, self.depths), u32x8::load_array(simd, self.tags));
        let is_first = old_tags.simd_gt(tag);
        let shows = covered & (depths.simd_lt(old) | (depths.simd_eq(old) & is_first));
        // A choice between the two depths would compile to a masked store, which is very slow on AMD's processors.
        self.depths = *old.min(covered.select(depths, f32x8::splat(simd, 1.0)));
        self.tags = *shows.select(tag, old_tags);
    }
}

/// Its pixels count from the bottom left of all bands.
pub struct Coverage {
    /// They begin with a stamp.
    pub rows: Range<usize>,
    pub width: usize,
    stamps_across: usize,
    stamps: Vec<Stamp>,
}

impl Coverage {
    pub fn new(width: usize, rows: Range<usize>) -> Self {
        let (stamps_across, empty) = (width.div_ceil(STAMP.x as usize), Stamp { depths: [1.0; 8], tags: [0; 8] });
        Self { stamps: vec![empty; stamps_across * rows.len().div_ceil(STAMP.y as usize)], rows, width, stamps_across }
    }

    #[inline(always)]
    fn index(&self, column: usize, row: usize) -> usize {
        (row - self.rows.start) / STAMP.y as usize * self.stamps_across + column / STAMP.x as usize
    }

    /// The stamp that holds a pixel.
    #[inline(always)]
    pub fn stamp(&self, column: usize, row: usize) -> &Stamp {
        &self.stamps[self.index(column, row)]
    }

    #[inline(always)]
    pub fn stamp_mut(&mut self, column: usize, row: usize) -> &mut Stamp {
        let index = self.index(column, row);
        &mut self.stamps[index]
    }

    /// From the first to the last stamp in which one of `rows` shows something.
    pub fn covered_columns(&self, rows: Range<usize>) -> Range<usize> {
        let (mut first, mut end, shows) = (self.stamps_across, 0, |stamp: &Stamp| {
            stamp.depths.iter().fold(false, |shows, &depth| shows | (depth < 1.0))
        });
        for row in rows.step_by(STAMP.y as usize) {
            let stamps = &self.stamps[self.index(0, row)..][..self.stamps_across];
            first = stamps[..first].iter().position(shows).unwrap_or(first);
            end += stamps[end..].iter().rposition(shows).map_or(0, |last| last + 1);
        }
        first.min(end) * STAMP.x as usize..(end * STAMP.x as usize).min(self.width)
    }

    /// Whether each of its pixels from `first` to `last` already shows something nearer than `depth`.
    #[inline(always)]
    pub fn hides<S: Simd>(&self, simd: S, [first, last]: [U16Vec2; 2], depth: f32) -> bool {
        let (first, last) = (first.as_usizevec2(), last.as_usizevec2());
        let rows = (first.y - first.y % STAMP.y as usize).max(self.rows.start)..(last.y + 1).min(self.rows.end);
        for row in rows.step_by(STAMP.y as usize) {
            let mut furthest = f32x8::splat(simd, 0.0);
            for stamp in &self.stamps[self.index(first.x, row)..=self.index(last.x, row)] {
                furthest = furthest.max(f32x8::load_array(simd, stamp.depths));
            }
            if furthest.simd_ge(depth).any_true() {
                return false;
            }
        }
        true
    }
}
