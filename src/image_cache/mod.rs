//! Opening pictures of any size. Small ones are held whole; large ones stream into a pyramid that spills to disk.

mod bases;
mod cache;
mod masked;
mod memory;
mod overview;
mod pass;
mod pyramid;
mod resample;
mod spill;
#[cfg(test)]
mod tests;
mod upright;

use std::sync::Arc;

use self::cache::{Cache, Stamp};
use self::pass::Pass;
use self::upright::Upright;
use crate::base::{Error, Progress, Result};
use crate::data::picture::{Patch, Picture, Region, level_count};
use crate::data::{PictureSource, Warning};
use crate::formats::Source;
use crate::formats::images::{self, ImageFile, MAX_UNSTREAMED_TEXELS};

const MAX_WHOLE_TEXELS: u64 = 4096 * 4096;
const MAX_WHOLE_SIDE: u32 = 8192;

/// How a picture is opened.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PictureOptions {
    /// Gives a filtered copy of this width and height.
    pub resample: Option<[u32; 2]>,
    /// Streams the picture even if it is small enough to hold whole.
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

/// Opens a picture.
///
/// A large one comes back as soon as its header and length have been checked, and goes on reading in the background:
/// see [`Picture::status`] and [`Picture::set_waker`].
pub fn open(source: &PictureSource, options: &PictureOptions, progress: &Progress) -> Result<Arc<Picture>> {
    open_with(source, options, Cache::of_user(), progress).map(Arc::new)
}

/// A picture's width and height, from its header alone.
pub fn size_of(source: &PictureSource) -> Result<[u32; 2]> {
    let bytes = bytes_of(source)?;
    images::size_of(&bytes).map_err(|fault| fault.in_file(bytes.path()))
}

fn open_with(source: &PictureSource, options: &PictureOptions, cache: Cache, progress: &Progress) -> Result<Picture> {
    let named = |fault: Error| fault.in_file(source.name());
    // The stamp is taken first, so that any later change to the file shows.
    let mut stamp = if let PictureSource::File(path) = source { Stamp::of(path) } else { None };
    let mut file = open_file(source, progress)?;
    let warning = |warning: &Warning| Warning::new(format!("{}: {}", source.name().display(), warning.message));
    let warnings = file.warnings.iter().map(warning).collect();
    if let Some(size) = options.resample.filter(|&size| size != file.size()) {
        (file, stamp) = (ImageFile::new(resample::upright(&file, size, progress).map_err(named)?), None);
    }
    let stored = Region::of_size(file.raster.size());
    let is_small = stored.area() <= MAX_WHOLE_TEXELS && stored.width.max(stored.height) <= MAX_WHOLE_SIDE;
    let picture = if is_small && !options.force_tiles {
        read_whole(&file, progress).map_err(named)?
    } else {
        let turn = file.turn;
        let stored = pyramid::Pyramid::start(source.name().into(), file, stamp, cache, options.purpose);
        Picture::tiled(Arc::new(Upright { stored, turn }))
    };
    Ok(picture.with_warnings(warnings))
}

/// Makes the mip levels while the image is being decoded.
fn read_whole(file: &ImageFile, progress: &Progress) -> Result<Picture> {
    let size = file.raster.size();
    let levels: Vec<_> = (0..level_count(size)).map(|level| Patch::whole_level(size, level)).collect();
    let stored = Pass::new(size, 0, levels.iter().copied()).capture(&*file.raster, &levels, progress)?;
    Ok(Picture::from_levels(stored.into_iter().map(|level| file.turn.apply(level)).collect()))
}

fn open_file(source: &PictureSource, progress: &Progress) -> Result<ImageFile> {
    if let PictureSource::Masked { color, opacity } = source {
        return masked::open(color.as_deref(), opacity, progress);
    }
    let bytes = bytes_of(source)?;
    ImageFile::open(&bytes).map_err(|fault| fault.in_file(bytes.path()))
}

/// Of a masked picture, those of its colours.
fn bytes_of(source: &PictureSource) -> Result<Source> {
    match source {
        PictureSource::File(path) => Source::open(path),
        PictureSource::Embedded { name, bytes } => Ok(Source::from_bytes(name, bytes.0.clone())),
        PictureSource::Masked { color, opacity } => bytes_of(color.as_ref().unwrap_or(opacity)),
    }
}

/// Whether an image of `size` may be made in memory.
fn fits_in_memory(size: [u32; 2]) -> bool {
    (1..=MAX_UNSTREAMED_TEXELS).contains(&Region::of_size(size).area())
        && size[0].max(size[1]) <= crate::formats::limits::MAX_IMAGE_SIDE
}
