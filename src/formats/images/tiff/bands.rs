//! A TIFF's samples as the numbers that they are, for heights and other measurements.

use std::io::{self, Read};

use rayon::prelude::*;
use tiff::tags::Tag;

use super::Page;
use super::directory::Directories;
use crate::base::{Error, Progress, Result};
use crate::data::picture::Region;
use crate::formats::Source;

/// The bands of a TIFF's first image.
pub struct Bands {
    page: Page,
    /// GDAL's internal mask, which is 0 where there is no data.
    mask: Option<Page>,
    /// Which of the bands is alpha.
    pub alpha: Option<usize>,
}

impl Bands {
    pub fn open(source: &Source) -> Result<Self> {
        let mut directories = Directories::read(source)?;
        let page = directories.page(0)?;
        // The extra samples are the last ones. Kinds 1 and 2 are alpha.
        let extras = directories.tags(0).list(Tag::ExtraSamples)?;
        let from_last = extras.iter().rev().position(|kind| matches!(kind, 1 | 2));
        let alpha = from_last.and_then(|place| page.samples.count().checked_sub(place + 1)).filter(|&band| band > 0);
        Ok(Self { mask: directories.mask(page.size)?, page, alpha })
    }

    pub fn size(&self) -> [u32; 2] {
        self.page.size
    }

    pub fn count(&self) -> usize {
        self.page.samples.count()
    }

    /// Whether every sample is exactly an f32.
    pub fn fit_f32(&self) -> bool {
        self.page.samples.fit_f32()
    }

    /// Calls `store` on each of `targets`, row by row, with its sample of `band`. A chunk that was left out gives NaN.
    pub fn read<T: Send>(
        &self,
        band: usize,
        targets: &mut [T],
        store: impl Fn(&mut T, f64) + Sync,
        progress: &Progress,
    ) -> Result<()> {
        self.page.read_band(band, targets, &store, progress)
    }

    /// Calls `clear` on the targets that the mask or the alpha band hides.
    pub fn mask<T: Send>(&self, targets: &mut [T], clear: impl Fn(&mut T) + Sync, progress: &Progress) -> Result<()> {
        let store = |target: &mut T, opacity: f64| {
            if opacity <= 0.0 || opacity.is_nan() {
                clear(target);
            }
        };
        let masks = self.mask.iter().map(|mask| (mask, 0)).chain(self.alpha.map(|band| (&self.page, band)));
        { masks }.try_for_each(|(page, band)| page.read_band(band, targets, &store, progress))
    }
}

impl Page {
    fn read_band<T: Send>(
        &self,
        band: usize,
        targets: &mut [T],
        store: &(impl Fn(&mut T, f64) + Sync),
        progress: &Progress,
    ) -> Result<()> {
        let (grid, width) = (Region::of_size(self.size).blocks(self.chunk_size), self.size[0] as usize);
        let plane = self.samples.plane_of(band);
        if (self.chunks.len() as u64) < grid.area() * (plane as u64 + 1) {
            return Err(Error::new("the directory lists too few strips or tiles for its bands"));
        }
        let chunk_rows = targets.par_chunks_mut(width * self.chunk_size[1] as usize).enumerate();
        chunk_rows.try_for_each(|(chunk_row, targets)| {
            let mut bytes = vec![0; self.samples.row_bytes(self.chunk_size[0])];
            for position in (0..grid.width).map(|column| [column, chunk_row as u32]) {
                progress.report((progress.fraction() + 0.6 / grid.area() as f32).min(0.7))?;
                let (region, range) = (self.chunk_region(position), self.chunk_range(position, plane));
                let rows =
                    targets.chunks_exact_mut(width).map(|row| &mut row[region.x as usize..][..region.width as usize]);
                // GDAL leaves out tiles that hold no data.
                if range.is_empty() {
                    rows.flatten().for_each(|target| store(target, f64::NAN));
                    continue;
                }
                let fault = |error: io::Error| self.fault(position, &error);
                let size = [self.chunk_size[0], region.height];
                let mut stream = self.codec.open(&self.source, range, size, &self.samples).map_err(fault)?;
                // A decompressor is slow when it is asked for one short row at a time.
                let mut stream =
                    io::BufReader::with_capacity((bytes.len() * size[1] as usize).min(1 << 18), &mut stream);
                for row in rows {
                    progress.check()?;
                    stream.read_exact(&mut bytes).map_err(fault)?;
                    self.samples.store_numbers(&mut bytes, band, row, store);
                }
            }
            Ok(())
        })
    }
}
