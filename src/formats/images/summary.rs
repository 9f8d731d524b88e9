//! The figures that `drape info` gives for an image.

use super::ImageFile;
use crate::base::{Progress, Result};
use crate::data::picture::Region;
use crate::data::{Channels, Warning};
use crate::formats::Source;

/// The figures of an image file.
#[derive(Clone, Debug, PartialEq)]
pub struct ImageSummary {
    pub width: u32,
    pub height: u32,
    pub channels: Channels,
    /// From 0 to 255, with straight alpha.
    pub mean_rgba: [f64; 4],
    pub warnings: Vec<Warning>,
}

/// Reads every texel once, without holding the image if it can be streamed.
pub fn summarize(source: &Source) -> Result<ImageSummary> {
    let file = ImageFile::open(source)?;
    let ([width, height], channels) = (file.size(), file.raster.channels());
    let mut column_sums = vec![0u32; file.raster.size()[0] as usize * channels.count()];
    file.raster.for_each_row(&Progress::default(), &mut |_, row| {
        column_sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += u32::from(value));
    })?;
    let mean = |channel: usize| {
        let sum: u64 = column_sums[channel..].iter().step_by(channels.count()).map(|&sum| u64::from(sum)).sum();
        sum as f64 / Region::of_size(file.size()).area() as f64
    };
    let stored_channels = channels.to_rgba(&[0, 1, 2, 3]);
    let mean_rgba = stored_channels.map(|channel| if channel == 255 { 255.0 } else { mean(channel.into()) });
    Ok(ImageSummary { width, height, channels, mean_rgba, warnings: file.warnings })
}
