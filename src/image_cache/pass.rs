//! One sweep over part of a level, which makes parts of coarser levels on the way.

use std::sync::mpsc;

use crate::base::{Error, Progress, Result};
use crate::data::Image;
use crate::data::picture::{Halver, Patch, Region, level_size};
use crate::formats::images::Raster;

/// How much may wait between the decoder and the halving.
const MAX_QUEUED_BYTES: usize = 16 << 20;

/// Takes row `y` of a patch.
pub type RowSink<'a> = &'a mut (dyn FnMut(Patch, u32, &[u8]) + Send);

/// For each level from the one that is read, the part that must be worked out.
pub struct Pass(Vec<Patch>);

impl Pass {
    /// Plans to make `wanted` from level `base` of an image of `size`. `wanted` is not empty and has no finer level.
    pub fn new(size: [u32; 2], base: u32, wanted: impl Iterator<Item = Patch> + Clone) -> Self {
        let top = wanted.clone().map(|patch| patch.level).max().expect("something is wanted");
        let mut stages = Vec::<Patch>::new();
        for level in (base..=top).rev() {
            let for_coarser = stages.last().map(|above| Halver::footprint(level_size(size, level), above.region));
            let here = wanted.clone().filter(|patch| patch.level == level).map(|patch| patch.region);
            stages.extend(here.chain(for_coarser).reduce(Region::union).map(|region| Patch { level, region }));
        }
        stages.reverse();
        Self(stages)
    }

    /// What is read of the base level.
    pub fn footprint(&self) -> Region {
        self.0[0].region
    }

    /// Decodes on this thread and halves on another. `sink` gets every row of every level.
    pub fn run(&self, base: &dyn Raster, progress: &Progress, sink: RowSink) -> Result<()> {
        let (first, channels) = (self.0[0], base.channels());
        let halver = |pair: &[Patch]| {
            let size = level_size(base.size(), pair[0].level - first.level);
            (Halver::new(size, channels, pair[0].region, pair[1].region), pair[1])
        };
        let mut halvers: Vec<_> = self.0.windows(2).map(halver).collect();
        let row_bytes = first.region.width as usize * channels.count();
        std::thread::scope(|scope| {
            let ((send_full, full), (send_spare, spare)) = (mpsc::channel::<Vec<u8>>(), mpsc::channel());
            scope.spawn(move || {
                let mut rows = first.region.rows();
                for band in full {
                    for (row, y) in band.chunks_exact(row_bytes).zip(&mut rows) {
                        sink(first, y, row);
                        halvers.iter_mut().try_fold((y, row), |(y, row), (halver, patch)| {
                            halver.push(y, row).inspect(|&(y, row)| sink(*patch, y, row))
                        });
                    }
                    send_spare.send(band).ok();
                }
            });
            let (mut queued, mut rows_done) = (0, 0);
            base.read(first.region, &mut |band| {
                (queued, rows_done) = (queued + band.len(), rows_done + band.len() / row_bytes);
                send_full.send(std::mem::take(band)).map_err(Error::new)?;
                let mut returned = spare.try_recv().ok();
                while returned.is_some() || queued > MAX_QUEUED_BYTES {
                    *band = returned.take().map_or_else(|| spare.recv(), Ok).map_err(Error::new)?;
                    queued -= band.len();
                }
                progress.report(rows_done as f32 / first.region.height as f32)
            })
        })
    }

    /// Runs the pass and keeps the patches that it was planned for.
    pub fn capture(&self, base: &dyn Raster, wanted: &[Patch], progress: &Progress) -> Result<Vec<Image>> {
        let mut images: Vec<_> =
            wanted.iter().map(|patch| Image::blank(patch.region.size(), base.channels())).collect();
        self.run(base, progress, &mut |stage, y, row| {
            for (&Patch { level, region }, image) in wanted.iter().zip(&mut images) {
                if level == stage.level && region.rows().contains(&y) {
                    let bytes = stage.region.bytes_of(region.columns(), image.channels);
                    image.row_mut(y - region.y).copy_from_slice(&row[bytes]);
                }
            }
        })?;
        Ok(images)
    }
}
