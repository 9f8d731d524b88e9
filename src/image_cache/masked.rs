//! A picture whose alpha comes from another.

use std::sync::Arc;

use super::resample::resample;
use super::{fits_in_memory, open_file};
use crate::base::{Error, Progress, Result};
use crate::data::picture::Region;
use crate::data::{Channels, PictureSource};
use crate::formats::images::{BandSink, ImageFile, Raster};

/// The opacity that an image stands for: its alpha, or else its luminance.
struct Opacity(Arc<dyn Raster>);

/// `color`, or white, with the alpha of `opacity`. Both have one size.
struct Masked {
    color: Option<Arc<dyn Raster>>,
    opacity: Arc<dyn Raster>,
}

pub fn open(color: Option<&PictureSource>, opacity: &PictureSource, progress: &Progress) -> Result<ImageFile> {
    let mask = open_file(opacity, progress)?;
    if color == Some(opacity) && mask.raster.channels().has_alpha() {
        return Ok(mask);
    }
    let alpha = Opacity(mask.raster.clone());
    let Some(color) = color else {
        let raster = Arc::new(Masked { color: None, opacity: Arc::new(alpha) });
        return Ok(ImageFile { raster, reductions: Vec::new(), ..mask });
    };
    let file = open_file(color, progress)?;
    // Neither loses detail to the other, unless the opacity would not fit in memory.
    let both = [0, 1].map(|axis| file.size()[axis].max(mask.size()[axis]));
    let size = if fits_in_memory(both) { both } else { file.size() };
    let stored_size = file.turn.size(size);
    let colors = if size == file.size() {
        file.raster
    } else {
        Arc::new(resample(&*file.raster, stored_size, progress).map_err(|fault| fault.in_file(color.name()))?)
    };
    let opacity: Arc<dyn Raster> = if !fits_in_memory(size) && mask.size() == size && mask.turn == file.turn {
        Arc::new(alpha)
    } else {
        let held = resample(&alpha, mask.turn.size(size), progress).map_err(|fault| fault.in_file(opacity.name()))?;
        Arc::new(file.turn.inverse().apply(mask.turn.apply(held)))
    };
    let (raster, warnings) =
        (Arc::new(Masked { color: Some(colors), opacity }), [file.warnings, mask.warnings].concat());
    Ok(ImageFile { raster, reductions: Vec::new(), turn: file.turn, warnings })
}

impl Raster for Opacity {
    fn size(&self) -> [u32; 2] {
        self.0.size()
    }

    fn channels(&self) -> Channels {
        Channels::Luminance
    }

    fn granule(&self) -> [u32; 2] {
        self.0.granule()
    }

    fn read(&self, region: Region, sink: BandSink) -> Result<()> {
        let opacity = |texel: &[u8]| match *texel {
            // The weights of ITU-R BT.601, in 256.
            [r, g, b] => ((77 * u32::from(r) + 150 * u32::from(g) + 29 * u32::from(b) + 128) >> 8) as u8,
            _ => texel[texel.len() - 1],
        };
        self.0.read(region, &mut |band| sink(&mut band.chunks_exact(self.0.channels().count()).map(opacity).collect()))
    }
}

impl Masked {
    /// Joins a band of colour to the same band of opacity.
    fn join(&self, colors: Option<(&[u8], Channels)>, alphas: &[u8]) -> Vec<u8> {
        let step = self.channels().count();
        let mut band = vec![255; alphas.len() * step];
        for (index, (texel, &alpha)) in band.chunks_exact_mut(step).zip(alphas).enumerate() {
            if let Some((colors, channels)) = colors {
                texel.iter_mut().zip(&colors[index * channels.count()..]).for_each(|(to, from)| *to = *from);
            }
            texel[step - 1] = alpha;
        }
        band
    }
}

impl Raster for Masked {
    fn size(&self) -> [u32; 2] {
        self.opacity.size()
    }

    fn channels(&self) -> Channels {
        let is_colored = self.color.as_ref().is_some_and(|color| color.channels().count() >= 3);
        if is_colored { Channels::Rgba } else { Channels::LuminanceAlpha }
    }

    fn granule(&self) -> [u32; 2] {
        let color = self.color.as_ref().map_or([1, 1], |color| color.granule());
        [0, 1].map(|axis| color[axis].max(self.opacity.granule()[axis]))
    }

    fn read(&self, region: Region, sink: BandSink) -> Result<()> {
        let Some(color) = &self.color else {
            return self.opacity.read(region, &mut |alphas| sink(&mut self.join(None, alphas)));
        };
        // Both sources push their rows, so the opacity runs on a thread of its own.
        std::thread::scope(|scope| {
            let (sender, bands) = std::sync::mpsc::sync_channel(1);
            scope.spawn(move || {
                let sent =
                    self.opacity.read(region, &mut |band| sender.send(Ok(std::mem::take(band))).map_err(Error::new));
                sent.or_else(|fault| sender.send(Err(fault))).ok();
            });
            let mut alphas = Vec::new();
            color.read(region, &mut |colors| {
                let count = colors.len() / color.channels().count();
                while alphas.len() < count {
                    alphas.extend(bands.recv().map_err(Error::new)??);
                }
                sink(&mut self.join(Some((colors, color.channels())), alphas.drain(..count).as_slice()))
            })
        })
    }
}
