//! The kinds of image that cannot be streamed, through the `image` crate.

use std::io::{BufRead, Seek};

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use rayon::prelude::*;

use super::{ImageFile, Turn, check_length, check_unstreamed, truncated};
use crate::base::color::to_srgb;
use crate::base::{CHUNK, Error, Result};
use crate::data::picture::Region;
use crate::data::{Channels, Image};
use crate::formats::Source;

pub fn open(source: &Source, format: ImageFormat) -> Result<ImageFile> {
    let (image, exif) = read(source, format, decode)?;
    let image = if format == ImageFormat::Tga { super::tga::with_meant_alpha(image, source)? } else { image };
    Ok(ImageFile::new(image).with_exif(exif.as_deref()))
}

/// What `decode` makes of the file once its size has been checked, and its EXIF.
pub fn read<T>(
    source: &Source,
    format: ImageFormat,
    decode: impl FnOnce(Box<dyn ImageDecoder>) -> Result<T, ImageError>,
) -> Result<(T, Option<Vec<u8>>)> {
    let fault = |error| match error {
        ImageError::IoError(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => truncated(source),
        error => Error::new(error),
    };
    let mut decoder = decoder(source.reader(), format).map_err(fault)?;
    let size: [u32; 2] = decoder.dimensions().into();
    let (kind, least_bytes) = match format {
        // A packet of two bytes or more holds at most 128 texels.
        ImageFormat::Tga => ("a TGA", Region::of_size(size).area() / 64),
        ImageFormat::WebP => ("a WebP", riff_length(source)?),
        // A flat picture of half floats deflates to about a byte for 170 texels. This leaves room for lossy methods.
        ImageFormat::OpenExr => ("an EXR", Region::of_size(size).area() / 4096),
        // A run of two bytes holds one of the four channels of at most 127 texels.
        ImageFormat::Hdr => ("an HDR", Region::of_size(size).area() / 16),
        _ => ("an interlaced PNG", 0),
    };
    check_unstreamed(size, kind)?;
    check_length(source, size, least_bytes)?;
    let exif = decoder.exif_metadata().unwrap_or_default();
    Ok((decode(Box::new(decoder)).map_err(fault)?, exif))
}

/// The upright size, without decoding.
pub fn size(source: &Source, format: ImageFormat) -> Result<[u32; 2], ImageError> {
    let mut decoder = decoder(source.reader(), format)?;
    Ok(Turn::from(decoder.orientation()?).size(decoder.dimensions().into()))
}

fn riff_length(source: &Source) -> Result<u64> {
    let mut length = [0; 4];
    source.read_at(4, &mut length)?;
    Ok(u32::from_le_bytes(length).into())
}

pub fn decoder<'a>(bytes: impl BufRead + Seek + 'a, format: ImageFormat) -> Result<impl ImageDecoder + 'a, ImageError> {
    ImageReader::with_format(bytes, format).into_decoder()
}

pub fn decode(decoder: impl ImageDecoder) -> Result<Image, ImageError> {
    let image = DynamicImage::from_decoder(decoder)?;
    let (width, height) = (image.width(), image.height());
    let (channels, pixels) = match image.color().channel_count() {
        3 if let DynamicImage::ImageRgb32F(linear) = &image => (Channels::Rgb, encoded::<3>(linear)),
        4 if let DynamicImage::ImageRgba32F(linear) = &image => (Channels::Rgba, encoded::<4>(linear)),
        1 => (Channels::Luminance, image.into_luma8().into_raw()),
        2 => (Channels::LuminanceAlpha, image.into_luma_alpha8().into_raw()),
        3 => (Channels::Rgb, image.into_rgb8().into_raw()),
        _ => (Channels::Rgba, image.into_rgba8().into_raw()),
    };
    Ok(Image { width, height, channels, pixels })
}

/// Linear light as sRGB, with what is brighter than white cut off. EXR's colours are premultiplied by their alpha.
fn encoded<const N: usize>(linear: &[f32]) -> Vec<u8> {
    let encode = |texel: &[f32; N]| -> [u8; N] {
        let alpha = texel.get(3).copied().unwrap_or(1.0);
        let color = glam::Vec3::from_slice(texel) / if alpha > 0.0 { alpha } else { 1.0 };
        let srgb = to_srgb(color.extend(alpha));
        std::array::from_fn(|k| (srgb[k] * 255.0 + 0.5) as u8)
    };
    linear.as_chunks().0.par_iter().with_min_len(CHUNK).map(encode).collect::<Vec<_>>().into_flattened()
}
