//! A page with GDAL's internal mask as its alpha. A JPEG-compressed orthophoto has no other way to mark its edges.

use super::Page;
use crate::base::Result;
use crate::data::Channels;
use crate::data::picture::Region;
use crate::formats::images::{BandSink, Raster};

pub struct Masked {
    /// It has no alpha of its own.
    pub page: Page,
    /// Grey, and of the page's size.
    pub mask: Page,
}

impl Raster for Masked {
    fn size(&self) -> [u32; 2] {
        self.page.size()
    }

    fn channels(&self) -> Channels {
        if self.page.channels() == Channels::Rgb { Channels::Rgba } else { Channels::LuminanceAlpha }
    }

    fn granule(&self) -> [u32; 2] {
        self.page.granule()
    }

    fn read(&self, region: Region, sink: BandSink) -> Result<()> {
        let (step, mut y, mut joined) = (self.page.channels().count(), region.y, Vec::new());
        self.page.read(region, &mut |band| {
            let height = (band.len() / step / region.width as usize) as u32;
            joined.resize(band.len() / step * (step + 1), 0);
            let mut texels = joined.chunks_exact_mut(step + 1).zip(band.chunks_exact(step));
            self.mask.read(Region { y, height, ..region }, &mut |alphas| {
                for (&alpha, (texel, color)) in alphas.iter().zip(&mut texels) {
                    texel[..step].copy_from_slice(color);
                    texel[step] = alpha;
                }
                Ok(())
            })?;
            y += height;
            sink(&mut joined)
        })
    }
}
