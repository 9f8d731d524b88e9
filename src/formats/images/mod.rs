//! Pictures.

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::{Fault, Source};
use crate::data::{Channels, Image, Warning};

pub const EXTENSIONS: &[&str] = &["bmp", "png", "jpg", "jpeg", "tga", "tif", "tiff", "webp"];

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

/// Decodes a whole image, upright.
pub fn decode(source: &Source) -> Result<Image, Fault> {
    let reader = ImageReader::with_format(source.reader(), ImageFormat::Tga).with_guessed_format()?;
    let mut decoder = reader.into_decoder().map_err(Fault::new)?;
    let orientation = decoder.orientation().map_err(Fault::new)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(Fault::new)?;
    image.apply_orientation(orientation);
    let (width, height) = (image.width(), image.height());
    let (channels, pixels) = match image.color().channel_count() {
        1 => (Channels::Luminance, image.into_luma8().into_raw()),
        2 => (Channels::LuminanceAlpha, image.into_luma_alpha8().into_raw()),
        3 => (Channels::Rgb, image.into_rgb8().into_raw()),
        _ => (Channels::Rgba, image.into_rgba8().into_raw()),
    };
    Ok(Image { width, height, channels, pixels })
}

pub fn summarize(source: &Source) -> Result<ImageSummary, Fault> {
    let Image { width, height, channels, pixels } = decode(source)?;
    let mut sums = [0.0; 4];
    for pixel in pixels.chunks_exact(channels.count()) {
        sums.iter_mut().zip(channels.to_rgba(pixel)).for_each(|(sum, value)| *sum += f64::from(value));
    }
    let mean_rgba = sums.map(|sum| sum / f64::from(width) / f64::from(height));
    Ok(ImageSummary { width, height, channels, mean_rgba, warnings: Vec::new() })
}
