//! A picture that the budget has no room for, which is decoded again whenever its fine levels are wanted.

use std::sync::Arc;

use super::budget::Budget;
use super::cache::Stamp;
use super::open_file_at;
use crate::base::{Progress, Result};
use crate::data::picture::Region;
use crate::data::{Channels, PictureSource};
use crate::formats::images::{BandSink, Raster, changed};

/// Between readings it holds neither an open file nor the texels of a format that cannot be streamed.
pub struct Reopened {
    pub source: PictureSource,
    pub resample: Option<[u32; 2]>,
    /// See [`versions`].
    pub versions: Vec<Option<u64>>,
    /// As it is stored.
    pub size: [u32; 2],
    pub channels: Channels,
    pub budget: Arc<Budget>,
}

/// Tells one state of a picture's files from every other.
pub fn versions(source: &PictureSource) -> Vec<Option<u64>> {
    source.leaves().into_iter().map(|leaf| Some(Stamp::of(leaf.name())?.key)).collect()
}

impl Raster for Reopened {
    fn size(&self) -> [u32; 2] {
        self.size
    }

    fn channels(&self) -> Channels {
        self.channels
    }

    fn granule(&self) -> [u32; 2] {
        self.size
    }

    fn read(&self, region: Region, sink: BandSink) -> Result<()> {
        let progress = Progress::default();
        let _turn = self.budget.decoders.enter(&progress)?;
        // The picture may have been closed during the wait, and an empty band lets the sink say so.
        sink(&mut Vec::new())?;
        let raster = open_file_at(&self.source, self.resample, &progress)?.raster;
        if (raster.size(), raster.channels()) != (self.size, self.channels) || versions(&self.source) != self.versions {
            return Err(changed());
        }
        raster.read(region, sink)
    }
}
