//! Opening pictures of any size.

use std::sync::Arc;

use image::imageops::{FilterType, resize};

use crate::data::picture::Picture;
use crate::data::{Channels, Image, PictureSource, Progress};
use crate::formats::{Fault, ReadError, Source, images};

/// How a picture is opened.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PictureOptions {
    /// Gives a filtered copy of this width and height.
    pub resample: Option<[u32; 2]>,
    /// Cuts the picture into cells even if it is small enough to hold whole.
    pub force_tiles: bool,
    pub purpose: Purpose,
}

/// Who looks at the picture, which decides what is worth preparing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// Any part may be wanted at any moment.
    #[default]
    Window,
    /// Only what one view needs is worked out.
    OneShot,
}

pub fn open(source: &PictureSource, options: &PictureOptions, progress: &Progress) -> Result<Arc<Picture>, ReadError> {
    let mut image = decode(source)?;
    progress.report(1.0).map_err(|cancelled| Fault::from(cancelled).in_file(source.name()))?;
    if let Some(size) = options.resample {
        image = resized(&image, size);
    }
    Ok(Arc::new(Picture::whole(image)))
}

fn decode(source: &PictureSource) -> Result<Image, ReadError> {
    let file = match source {
        PictureSource::File(path) => Source::open(path)?,
        PictureSource::Embedded { name, bytes } => Source::from_bytes(name, bytes.0.clone()),
        PictureSource::Masked { color, opacity } => {
            return Ok(masked(color.as_deref().map(decode).transpose()?, &decode(opacity)?));
        }
    };
    images::decode(&file).map_err(|fault| fault.in_file(file.path()))
}

fn masked(color: Option<Image>, opacity: &Image) -> Image {
    let [width, height] = [color.as_ref().unwrap_or(opacity)].map(|image| [image.width, image.height])[0];
    let opacity = resized(opacity, [width, height]);
    let texel = |(x, y)| {
        let [r, g, b, _] = color.as_ref().map_or([255; 4], |color| color.rgba(x, y));
        [r, g, b, opacity.rgba(x, y)[if opacity.channels.has_alpha() { 3 } else { 1 }]]
    };
    let pixels = (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).flat_map(texel).collect();
    Image { width, height, channels: Channels::Rgba, pixels }
}

fn resized(image: &Image, [width, height]: [u32; 2]) -> Image {
    let rgba = image::RgbaImage::from_fn(image.width, image.height, |x, y| image.rgba(x, y).into());
    let kept: &[usize] = [&[0][..], &[0, 3], &[0, 1, 2], &[0, 1, 2, 3]][image.channels.count() - 1];
    let resized = resize(&rgba, width, height, FilterType::Triangle);
    let pixels = resized.pixels().flat_map(|pixel| kept.iter().map(|&k| pixel[k])).collect();
    Image { width, height, channels: image.channels, pixels }
}
