//! Texels that are decoded on demand.

use std::ops::Range;

use crate::base::{Progress, Result};
use crate::data::picture::Region;
use crate::data::{Channels, Image};

/// Takes some whole rows of a region. It may swap the buffer for another, whatever that holds.
pub type BandSink<'a> = &'a mut dyn FnMut(&mut Vec<u8>) -> Result<()>;

/// An image that can be read again and again, by any number of threads.
pub trait Raster: Send + Sync {
    fn size(&self) -> [u32; 2];

    fn channels(&self) -> Channels;

    /// The size of the blocks that decode independently. It is the image's own where reading starts at the top.
    fn granule(&self) -> [u32; 2];

    /// Gives the rows of `region` from the top down.
    fn read(&self, region: Region, sink: BandSink) -> Result<()>;

    /// Gives each row of the image with its number.
    fn for_each_row(&self, progress: &Progress, each: &mut dyn FnMut(u32, &[u8])) -> Result<()> {
        let [width, height] = self.size();
        let mut rows = 0..height;
        self.read(Region::of_size(self.size()), &mut |band| {
            band.chunks_exact(width as usize * self.channels().count())
                .zip(&mut rows)
                .for_each(|(row, y)| each(y, row));
            progress.report(rows.start as f32 / height as f32)
        })
    }

    fn read_whole(&self, progress: &Progress) -> Result<Image> {
        let mut image = Image::blank(self.size(), self.channels());
        self.for_each_row(progress, &mut |y, row| image.row_mut(y).copy_from_slice(row))?;
        Ok(image)
    }
}

/// How many rows of `row_bytes` make a band that stays in the processor's cache.
pub(super) fn band_rows(row_bytes: usize) -> u32 {
    ((1 << 20) / row_bytes).max(1) as u32
}

/// `rows` in runs of at most `step`.
pub(super) fn runs(rows: Range<u32>, step: u32) -> impl Iterator<Item = Range<u32>> {
    rows.clone().step_by(step as usize).map(move |top| top..rows.end.min(top + step))
}

/// Reads `region` from a source that can `fill` any band of its rows.
pub(super) fn read_bands(
    region: Region,
    channels: Channels,
    sink: BandSink,
    mut fill: impl FnMut(Range<u32>, &mut [u8]) -> Result<()>,
) -> Result<()> {
    let (row_bytes, mut band) = (region.width as usize * channels.count(), Vec::new());
    runs(region.rows(), band_rows(row_bytes)).try_for_each(|rows| {
        band.resize(rows.len() * row_bytes, 0);
        fill(rows, &mut band)?;
        sink(&mut band)
    })
}

/// Reads `region` of `raster` from a decoder that must start at the top. `fill` decodes the next full-width rows.
pub(super) fn read_from_top(
    raster: &impl Raster,
    region: Region,
    sink: BandSink,
    mut fill: impl FnMut(&mut [u8]) -> Result<()>,
) -> Result<()> {
    let whole = Region::of_size(raster.size());
    let (row_bytes, mut band) = (whole.width as usize * raster.channels().count(), Vec::new());
    let kept = whole.bytes_of(region.columns(), raster.channels());
    // A multiple of the height of a JPEG's blocks lets its decoder write straight into the band.
    for rows in runs(0..region.rows().end, band_rows(row_bytes).next_multiple_of(32)) {
        band.resize(rows.len() * row_bytes, 0);
        fill(&mut band)?;
        let skipped = region.y.saturating_sub(rows.start) as usize;
        let kept_rows = rows.len().saturating_sub(skipped);
        if kept_rows * kept.len() < band.len() {
            for row in 0..kept_rows {
                let from = (skipped + row) * row_bytes + kept.start;
                band.copy_within(from..from + kept.len(), row * kept.len());
            }
            band.truncate(kept_rows * kept.len());
        }
        // Even an empty band is given, so that the sink can call a halt.
        sink(&mut band)?;
    }
    Ok(())
}

impl Raster for Image {
    fn size(&self) -> [u32; 2] {
        [self.width, self.height]
    }

    fn channels(&self) -> Channels {
        self.channels
    }

    fn granule(&self) -> [u32; 2] {
        [1, 1]
    }

    fn read(&self, region: Region, sink: BandSink) -> Result<()> {
        let kept = Region::of_size(self.size()).bytes_of(region.columns(), self.channels);
        read_bands(region, self.channels, sink, |rows, band| {
            rows.zip(band.chunks_exact_mut(kept.len()))
                .for_each(|(y, to)| to.copy_from_slice(&self.row(y)[kept.clone()]));
            Ok(())
        })
    }
}
