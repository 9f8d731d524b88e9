//! Rectangles of texels.

use std::ops::Range;

use crate::data::{Channels, Image};

/// How many levels an image has, down to 1×1.
pub fn level_count([width, height]: [u32; 2]) -> u32 {
    width.max(height).ilog2() + 1
}

pub fn level_size(size: [u32; 2], level: u32) -> [u32; 2] {
    size.map(|side| (side >> level).max(1))
}

/// A rectangle of texels, from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

/// A region of one level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Patch {
    pub level: u32,
    pub region: Region,
}

impl Patch {
    /// All of one level of an image of `size`.
    pub fn whole_level(size: [u32; 2], level: u32) -> Self {
        Self { level, region: Region::of_size(level_size(size, level)) }
    }
}

impl Region {
    pub fn of_size([width, height]: [u32; 2]) -> Self {
        Self { x: 0, y: 0, width, height }
    }

    pub fn from_spans([columns, rows]: [Range<u32>; 2]) -> Self {
        Self { x: columns.start, y: rows.start, width: columns.len() as u32, height: rows.len() as u32 }
    }

    pub fn size(self) -> [u32; 2] {
        [self.width, self.height]
    }

    pub fn columns(self) -> Range<u32> {
        self.x..self.x + self.width
    }

    pub fn rows(self) -> Range<u32> {
        self.y..self.y + self.height
    }

    /// The columns for axis 0 and the rows for axis 1.
    pub fn span(self, axis: usize) -> Range<u32> {
        if axis == 0 { self.columns() } else { self.rows() }
    }

    pub fn area(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// The smallest region that holds both.
    pub fn union(self, other: Self) -> Self {
        self.combine(other, |a, b| a.start.min(b.start)..a.end.max(b.end))
    }

    /// What both hold, which may have no area.
    pub fn intersection(self, other: Self) -> Self {
        self.combine(other, |a, b| a.start.max(b.start)..a.end.min(b.end))
    }

    fn combine(self, other: Self, spans: impl Fn(Range<u32>, Range<u32>) -> Range<u32>) -> Self {
        Self::from_spans([0, 1].map(|axis| spans(self.span(axis), other.span(axis))))
    }

    /// The columns and rows of the blocks that this touches, in a grid of blocks of one size.
    pub fn blocks(self, block: [u32; 2]) -> Self {
        Self::from_spans(
            [0, 1].map(|axis| self.span(axis).start / block[axis]..self.span(axis).end.div_ceil(block[axis])),
        )
    }

    /// Every column and row inside, row by row.
    pub fn positions(self) -> impl Iterator<Item = [u32; 2]> {
        self.rows().flat_map(move |y| self.columns().map(move |x| [x, y]))
    }

    /// Where `columns` are among the bytes of one of this region's rows.
    pub fn bytes_of(self, columns: Range<u32>, channels: Channels) -> Range<usize> {
        (columns.start - self.x) as usize * channels.count()..(columns.end - self.x) as usize * channels.count()
    }
}

impl Channels {
    /// Whether any of these pixels has an alpha below 255.
    pub fn any_translucent(self, pixels: &[u8]) -> bool {
        let step = self.count();
        let least_alpha = |run: &[u8]| run.chunks_exact(step).fold(255, |least, pixel| least & pixel[step - 1]);
        self.has_alpha() && pixels.chunks(4096).any(|run| least_alpha(run) < 255)
    }
}

impl Image {
    /// An image whose bytes are all zero.
    pub fn blank([width, height]: [u32; 2], channels: Channels) -> Self {
        Self { width, height, channels, pixels: vec![0; width as usize * height as usize * channels.count()] }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.width, self.height]
    }

    pub fn row_bytes(&self) -> usize {
        self.width as usize * self.channels.count()
    }

    pub fn row(&self, y: u32) -> &[u8] {
        &self.pixels[y as usize * self.row_bytes()..][..self.row_bytes()]
    }

    pub fn row_mut(&mut self, y: u32) -> &mut [u8] {
        let row_bytes = self.row_bytes();
        &mut self.pixels[y as usize * row_bytes..][..row_bytes]
    }

    pub fn crop(&self, region: Region) -> Self {
        let mut part = Self::blank(region.size(), self.channels);
        part.paste(region, self, Region::of_size(self.size()));
        part
    }

    /// Copies what overlaps, where this image shows the region `here` of some larger one and `other` shows `there`.
    pub fn paste(&mut self, here: Region, other: &Self, there: Region) {
        let overlap = here.intersection(there);
        if overlap.area() > 0 {
            let [to, from] = [here, there].map(|region| region.bytes_of(overlap.columns(), self.channels));
            for y in overlap.rows() {
                self.row_mut(y - here.y)[to.clone()].copy_from_slice(&other.row(y - there.y)[from.clone()]);
            }
        }
    }
}
