//! Pictures, read as streams of rows so that none need be held whole.

mod bmp;
pub mod georeference;
mod jpeg;
mod light;
mod png;
mod raster;
mod summary;
#[cfg(test)]
mod tests;
mod tga;
mod tiff;
mod turn;
mod whole;
pub(super) mod world_file;

use std::sync::Arc;

use image::ImageFormat;
use image::metadata::Orientation;
pub use light::read_light;
pub use raster::{BandSink, Raster};
pub use summary::summarize;
pub use turn::Turn;

pub(super) use self::tiff::Bands;
use super::Source;
use super::limits::MAX_IMAGE_SIDE;
use crate::base::{Error, Progress, Result};
use crate::data::{Image, Warning};

pub const EXTENSIONS: &[&str] = &["bmp", "png", "jpg", "jpeg", "tga", "tif", "tiff", "cog", "webp", "exr", "hdr"];

/// The most texels in an image that cannot be streamed and so is decoded whole.
pub const MAX_UNSTREAMED_TEXELS: u64 = 1 << 28;

/// An image file whose header has been checked.
pub struct ImageFile {
    /// The texels as they are stored.
    pub raster: Arc<dyn Raster>,
    /// Coarser levels that the file brings, each with its number.
    pub reductions: Vec<(u32, Arc<dyn Raster>)>,
    /// What turns the stored texels upright.
    pub turn: Turn,
    pub warnings: Vec<Warning>,
}

impl ImageFile {
    pub fn new(raster: impl Raster + 'static) -> Self {
        Self { raster: Arc::new(raster), reductions: Vec::new(), turn: Turn::default(), warnings: Vec::new() }
    }

    /// Finds the format from the content. Only TGA, which has no signature, is known by its extension.
    pub fn open(source: &Source) -> Result<Self> {
        Self::open_as(source, false)
    }

    /// As [`ImageFile::open`], but a TIFF is clear where it has no data, and its measurements run from black to white.
    pub fn open_map(source: &Source) -> Result<Self> {
        // A georeference describes the texels as they are stored.
        Ok(Self { turn: Turn::default(), ..Self::open_as(source, true)? })
    }

    fn open_as(source: &Source, is_map: bool) -> Result<Self> {
        match source.read_range(0, source.len().min(12))?.as_slice() {
            [] => Err(Error::new("the file is empty")),
            [b'B', b'M', ..] => bmp::open(source),
            [0x89, b'P', b'N', b'G', ..] => png::open(source),
            [0xff, 0xd8, 0xff, ..] => jpeg::open(source),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => tiff::open(source, is_map),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P'] => whole::open(source, ImageFormat::WebP),
            [0x76, 0x2f, 0x31, 0x01, ..] => whole::open(source, ImageFormat::OpenExr),
            [b'#', b'?', b'R', ..] => whole::open(source, ImageFormat::Hdr),
            _ if super::extension(source.path()) == "tga" => whole::open(source, ImageFormat::Tga),
            _ => Err(Error::at_byte(0, "the content is not that of a BMP, PNG, JPEG, TIFF, WebP, EXR or HDR image")),
        }
    }

    /// Width and height when upright.
    pub fn size(&self) -> [u32; 2] {
        self.turn.size(self.raster.size())
    }

    /// The whole image, upright.
    pub fn decode(&self, progress: &Progress) -> Result<Image> {
        Ok(self.turn.apply(self.raster.read_whole(progress)?))
    }

    fn with_exif(self, exif: Option<&[u8]>) -> Self {
        // Some programs copy the label that EXIF has in a JPEG into other formats.
        let exif = exif.map(|exif| exif.strip_prefix(b"Exif\0\0").unwrap_or(exif));
        Self { turn: exif.and_then(Orientation::from_exif_chunk).map_or(self.turn, Turn::from), ..self }
    }
}

/// An image's upright width and height. Opening decodes some kinds whole, and this does not.
pub fn size_of(source: &Source) -> Result<[u32; 2]> {
    let may_decode = |format: &ImageFormat| !matches!(format, ImageFormat::Bmp | ImageFormat::Jpeg | ImageFormat::Tiff);
    let format = ImageFormat::from_path(source.path()).ok().filter(may_decode);
    match format.and_then(|format| whole::size(source, format).ok()) {
        Some(size) => Ok(size),
        None => Ok(ImageFile::open(source)?.size()),
    }
}

fn check_size(size @ [width, height]: [u32; 2]) -> Result<[u32; 2]> {
    if width == 0 || height == 0 {
        Err(Error::new(format!("the header gives a size of {width}×{height}, which holds no texel")))
    } else if width.max(height) > MAX_IMAGE_SIDE {
        Err(Error::new(format!(
            "the header gives a size of {width}×{height}, and the limit is {MAX_IMAGE_SIDE} a side"
        )))
    } else {
        Ok(size)
    }
}

/// Refuses an image of a `kind` that must be decoded whole if it is too large for that.
fn check_unstreamed(size: [u32; 2], kind: &str) -> Result<()> {
    let [width, height] = check_size(size)?;
    if u64::from(width) * u64::from(height) <= MAX_UNSTREAMED_TEXELS {
        return Ok(());
    }
    Err(Error::new(format!(
        "{width}×{height} is over the limit of {} million texels for {kind}; save it as a tiled TIFF",
        MAX_UNSTREAMED_TEXELS / 1_000_000
    )))
}

/// Refuses a file that has fewer than `least_bytes`, which even the best compression would need for its size.
fn check_length(source: &Source, [width, height]: [u32; 2], least_bytes: u64) -> Result<()> {
    if source.len() >= least_bytes {
        return Ok(());
    }
    Err(Error::at_byte(source.len(), format!("the file ends early: it is too short for {width}×{height} texels")))
}

fn truncated(source: &Source) -> Error {
    Error::at_byte(source.len(), "the file ends early")
}

/// The nearest 8-bit value to a 16-bit one.
fn narrow(sample: u16) -> u8 {
    ((u32::from(sample) + 128) / 257) as u8
}

/// The colour that was multiplied by `alpha`.
fn straight(color: [u8; 3], alpha: u8) -> [u8; 3] {
    match u32::from(alpha) {
        0 => color,
        alpha => color.map(|value| ((u32::from(value) * 255 + alpha / 2) / alpha).min(255) as u8),
    }
}

/// Sample `index` of a row that packs `bits` (up to 16) for each, highest bit first.
fn packed_sample(row: &[u8], index: usize, bits: usize) -> u16 {
    let start = index * bits;
    let window = (0..3).fold(0, |window, k| window << 8 | u32::from(row.get(start / 8 + k).copied().unwrap_or(0)));
    (window >> (24 - start % 8 - bits) & ((1 << bits) - 1)) as u16
}

/// The fault of a file that is no longer what it was when it was opened.
pub fn changed() -> Error {
    Error::new("the file changed while it was being read")
}
