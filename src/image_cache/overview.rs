//! The coarse levels of a large picture, which stay in memory.

use crate::data::picture::{Glimpse, Patch, level_count, level_size};
use crate::data::{Channels, Image};

/// The levels from some level on, each filled from the top down.
pub struct Overview {
    first_level: u32,
    /// Each with its count of finished rows.
    levels: Vec<(Image, u32)>,
}

impl Overview {
    pub fn new(size: [u32; 2], channels: Channels, first_level: u32) -> Self {
        let blank = |level| (Image::blank(level_size(size, level), channels), 0);
        Self { first_level, levels: (first_level..level_count(size)).map(blank).collect() }
    }

    pub fn is_complete(&self) -> bool {
        self.levels.iter().all(|(image, rows)| *rows == image.height)
    }

    pub fn put_row(&mut self, level: u32, y: u32, row: &[u8]) {
        let (image, rows) = &mut self.levels[(level - self.first_level) as usize];
        image.row_mut(y).copy_from_slice(row);
        *rows = (y + 1).max(*rows);
    }

    /// `None` for a finer level. Rows that are still to come are opaque grey.
    pub fn peek(&self, Patch { level, region }: Patch) -> Option<Glimpse> {
        let (whole, rows) = &self.levels[level.checked_sub(self.first_level)? as usize];
        let mut image = whole.crop(region);
        let (step, finished) = (image.channels.count(), rows.saturating_sub(region.y).min(region.height));
        let (alpha, start) =
            (if image.channels.has_alpha() { 255 } else { 128 }, finished as usize * image.row_bytes());
        image.pixels[start..].fill(128);
        image.pixels[start..].chunks_exact_mut(step).for_each(|texel| texel[step - 1] = alpha);
        Some(Glimpse { image, is_final: finished == region.height })
    }
}
